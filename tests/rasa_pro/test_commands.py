"""Our commands, applied one by one by Rasa's command classes to its tracker. No engine runs."""

import json

import pytest

from recourse.channel import rest
from recourse.engine import commands as built_in
from recourse.engine.domain import Domain
from recourse.engine.flows import Flows
from recourse.errors import MessageRefused
from recourse.project import PROJECT_ROOT
from recourse.understanding.commands import set_slot, start_flow
from tests.support.rasa_classes import from_rasa, wait_at
from tests.support.stacks import stacks, tracker_with

pytestmark = [pytest.mark.rasa, pytest.mark.filterwarnings("ignore")]

MESSAGE = "rasa.shared.nlu.training_data.message.Message"


@pytest.fixture(scope="module")
def flows(project):
    return project.get_flows()


def run(commands, tracker, flows):
    original = tracker.copy()
    for command in commands:
        theirs = from_rasa("rasa.dialogue_understanding.commands.Command").command_from_json(
            command
        )
        tracker.update_with_events(theirs.run_command_on_tracker(tracker, flows, original))


async def predict(text, tracker, flows):
    message = from_rasa(MESSAGE).build(text)
    generator = from_rasa("recourse.rasa.generator.RecourseCommandGenerator")({})
    await generator.process([message], flows, tracker)
    return message.get("commands")


async def test_an_answer_survives_a_side_question_that_is_started_before_it(tracker, flows):
    text = "The 890 one. Will I get my money back?"
    wait_at(tracker, "dispute_choice", ("dispute_charge", "link", "START"))
    start, answer = await predict(text, tracker, flows)
    assert start == start_flow("refund_question")
    run([start, set_slot("dispute_choice", text)], tracker, flows)
    assert tracker.get_slot("dispute_choice") is None
    run([answer], tracker, flows)
    assert tracker.get_slot("dispute_choice") == text


def test_both_engines_leave_the_same_stack_after_any_start(project, flows):
    ours = Flows.load(PROJECT_ROOT / "data"), Domain.load(PROJECT_ROOT / "domain")
    start = start_flow("dispute_charge")
    for stack in (s for s in stacks() if not s or s[-1][0] != start["flow"]):
        theirs = from_rasa("rasa.shared.core.trackers.DialogueStateTracker")("caller", [])
        frames = [(flow, "link" if linked else "regular", "START") for flow, linked, _ in stack]
        wait_at(theirs, "any", *frames)
        run([start], theirs, flows)
        mine = tracker_with(stack)
        built_in.apply([start], mine, *ours)
        kinds = {"user": "regular", "interruption": "interrupt", "link": "link"}
        assert [(frame.flow, kinds[frame.origin]) for frame in mine.stack] == [
            (frame.flow_id, frame.frame_type.value)
            for frame in theirs.stack.frames
            if frame.type() == "flow"
        ], stack


async def test_a_request_that_rasa_cannot_go_back_to_is_answered(tracker, flows):
    frames = ("dispute_charge", "link", "START"), ("block_card", "regular", "START")
    wait_at(tracker, "block_choice", *frames)
    run(reversed(await predict("I want to dispute a charge.", tracker, flows)), tracker, flows)
    assert tracker.stack.top().flow_id == "finish_first"


async def test_a_flow_that_rasa_has_cancelled_is_started_again(tracker, flows):
    wait_at(tracker, "dispute_choice", ("dispute_charge", "regular", "START"))
    run([{"command": "cancel flow"}], tracker, flows)
    cancel = from_rasa("rasa.dialogue_understanding.patterns.cancel.ActionCancelFlow")()
    tracker.update_with_events(await cancel.run(None, None, tracker, None))
    cancelled = ("dispute_charge", "regular", tracker.stack.frames[0].step_id)
    wait_at(tracker, "contact_details", cancelled, ("wrap_up", "link", "START"))
    given = await predict("I want to dispute a charge.", tracker, flows)
    assert given[1:] == [start_flow("start_again"), start_flow("dispute_charge")]


@pytest.mark.parametrize("form", ["/{}", "/ {} ", "/{}@0.5", '/{}{{"a": 1}}'])
def test_each_intent_that_rasa_knows_is_refused_on_rest_or_answered(project, tracker, flows, form):
    reader = from_rasa(
        "rasa.shared.core.training_data.story_reader.yaml_story_reader.YAMLStoryReader"
    )
    adapter = from_rasa(
        "rasa.dialogue_understanding.generator.nlu_command_adapter.NLUCommandAdapter"
    )
    domain, outcomes = project.get_domain(), {}
    for intent in domain.intents:
        text = form.format(intent)
        message = reader.unpack_regex_message(from_rasa(MESSAGE).build(text), domain)
        (command,) = adapter.convert_nlu_to_commands(message, tracker, flows, domain)
        try:
            rest.parse(json.dumps({"sender": "caller", "message": text}).encode())
        except MessageRefused:
            outcomes[command.command()] = "refused"
        else:
            outcomes[command.command()] = "answered"
    assert outcomes == {
        "session end": "refused",
        "user silence": "refused",
        "session start": "answered",
        "restart": "answered",
        "cannot handle": "answered",
    }

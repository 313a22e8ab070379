"""Requests that meet a linked or cancelled flow on the stack are still answered."""

from dataclasses import replace

import pytest

from recourse.engine import commands
from recourse.engine.domain import Domain
from recourse.engine.flows import END, Flows
from recourse.project import PROJECT_ROOT
from recourse.understanding.commands import set_covered_slot, start_flow
from recourse.understanding.going_back import FINISH_FIRST, START_AGAIN, Stacked, answerable
from recourse.understanding.interpreter import Interpretation
from tests.support.assistant import PRIYA
from tests.support.stacks import stacks, tracker_with

KESTREL = "I want to dispute a Kestrel Grocers charge."
LINKED_DISPUTE = (f"{PRIYA} Block my credit card.", f"Yes, and {KESTREL}")
LINKED_RETURN = "Yes, and I want to return the sneakers."
GO_BACK = "I want to dispute the 890 Kestrel Grocers charge."
LATER = "I will come back to that"


def stack_of(bot):
    frames = bot.journal.conversations.of("caller").state["stack"]
    return [(frame["flow"], frame["origin"]) for frame in frames]


async def test_an_answer_beside_a_question_is_kept_in_a_linked_flow(bot):
    await bot.say(*LINKED_DISPUTE)
    assert stack_of(bot) == [("dispute_charge", "link")]
    reply = await bot.say("The 890 one. Will I get my money back?")
    assert "can't promise a refund" in reply
    assert "That is 890 rupees" in reply


async def test_a_read_back_is_never_answered_without_rasas_guard(bot):
    await bot.say(*LINKED_DISPUTE, "The 890 one.", "Will I get my money back?")
    events = bot.journal.conversations.of("caller").state["events"]
    heard = [event for event in events if event["event"] == "user"][-1]
    assert heard["parse_data"]["commands"] == [start_flow("refund_question")]


@pytest.mark.parametrize("before", [(), ("The 890 one.",)], ids=["too early", "at the read-back"])
@pytest.mark.parametrize("slot", ["dispute_answer", "dispute_proposal", "consent"])
async def test_an_unguarded_yes_files_nothing(bot, monkeypatch, before, slot):
    interpret = bot.assistant.engine.interpreter.interpret

    async def misread(*turn):
        reading = replace((await interpret(*turn)).reading, stance="yes")
        answer = set_covered_slot("dispute_choice", "The 890 one.")
        given = [start_flow("refund_question"), answer, set_covered_slot(slot, "yes")]
        return Interpretation(reading, given)

    await bot.say(*LINKED_DISPUTE, *before)
    monkeypatch.setattr(bot.assistant.engine.interpreter, "interpret", misread)
    assert "Shall I file" in await bot.say("The 890 one. Will I get my money back?")
    assert bot.stored() == []


async def test_with_no_link_in_the_way_the_caller_goes_straight_back(bot):
    reply = await bot.say(f"{PRIYA} {KESTREL}", "Block my credit card.", GO_BACK)
    assert reply.endswith("Which one do you mean?")
    assert LATER not in reply


@pytest.mark.parametrize(
    "lines",
    [
        (*LINKED_DISPUTE, "I also need to block my debit card."),
        (f"{PRIYA} {KESTREL}", "Block my credit card.", LINKED_RETURN),
        (*LINKED_DISPUTE, "I also need to block my debit card.", LINKED_RETURN),
    ],
    ids=["to a link", "from a link", "from a link to a link"],
)
@pytest.mark.parametrize("way_on", ["Yes.", "Never mind."])
async def test_a_request_that_must_wait_is_acknowledged_and_then_taken_up(bot, lines, way_on):
    question = (await bot.say(*lines)).splitlines()[-1]
    said, asked = (await bot.say(GO_BACK)).splitlines()
    assert (said.startswith(LATER), asked) == (True, question)
    assert (await bot.say(way_on)).endswith("Which one do you mean?")
    assert "NB-DSP-" in await bot.say("The 890 one.", "Yes.")
    assert stack_of(bot) == []


async def test_a_request_dropped_for_the_desk_can_be_made_again_at_once(bot):
    reply = await bot.say("I want to dispute a charge.", "Let me talk to a person.")
    assert "What phone number" in reply
    reply = await bot.say(f"{PRIYA} I want to dispute the Nimbus Music charge.")
    assert "That is 199 rupees" in reply
    assert "NB-DSP-" in await bot.say("Yes.")
    assert stack_of(bot) == []


def test_on_any_stack_a_request_is_taken_up_or_told_to_wait_and_is_never_doubled():
    flows, domain = Flows.load(PROJECT_ROOT / "data"), Domain.load(PROJECT_ROOT / "domain")
    for stack in (s for s in stacks() if not s or s[-1][0] != "dispute_charge"):
        tracker, wanted = tracker_with(stack), "dispute_charge"
        given = answerable([start_flow(wanted)], [Stacked(*entry) for entry in stack])
        commands.apply(given, tracker, flows, domain)
        waiting = [frame.flow for frame in tracker.stack if frame.step != END]
        assert waiting.count(wanted) + waiting.count(START_AGAIN) == 1, stack
        assert waiting[-1] in (wanted, START_AGAIN, FINISH_FIRST), stack
        assert waiting[-2:] != [wanted, FINISH_FIRST], stack

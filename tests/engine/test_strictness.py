"""The built-in engine must be no more forgiving than Rasa, or tests would pass where Rasa fails."""

import shutil

import pytest
import yaml
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import ActionExecutor

from recourse.engine import commands as stack
from recourse.engine.dialogue import PATTERNS, Engine
from recourse.engine.domain import Domain
from recourse.engine.flows import Flows
from recourse.engine.runner import Runner
from recourse.engine.tracker import REMEMBERED_EVENTS, Tracker
from recourse.errors import ProjectError
from recourse.project import PROJECT_ROOT
from recourse.settings import Settings
from recourse.understanding.commands import cancel_flow, set_covered_slot, set_slot, start_flow

ASKED = {"type": "text", "mappings": [{"type": "from_llm"}]}
CONTROLLED = {"type": "any", "mappings": [{"type": "controlled"}]}


def ask(slot):
    return {"collect": slot, "ask_before_filling": True}


class Toy:
    """A tiny project in which every pattern just says its own name."""

    def __init__(self, folder, flows, actions=None):
        actions = actions or {}
        spoken = [*PATTERNS, "ask_size", "ask_colour", "done"]
        responses = {f"utter_{name}": [{"text": name}] for name in spoken}
        responses["utter_kept"] = [{"text": "{{ kept }}", "metadata": {"template": "jinja"}}]
        patterns = {name: [{"action": f"utter_{name}"}] for name in PATTERNS}
        patterns["pattern_cancel_flow"].insert(0, {"action": "action_cancel_flow"})
        bodies = {name: {"description": name, "steps": s} for name, s in (patterns | flows).items()}
        domain = {
            "session_config": {
                "session_expiration_time": 60,
                "carry_over_slots_to_new_session": False,
            },
            "slots": {"size": ASKED, "colour": ASKED, "kept": CONTROLLED},
            "responses": responses,
            "actions": list(actions),
        }
        for name, content in (("data", {"flows": bodies}), ("domain", domain)):
            (folder / name).mkdir()
            (folder / name / "toy.yml").write_text(yaml.safe_dump(content))
        self.flows, self.domain = Flows.load(folder / "data"), Domain.load(folder / "domain")
        self.tracker, self.executor = Tracker("toy", ""), ActionExecutor()
        self.executor.actions.update(actions)

    async def turn(self, *given):
        stack.apply(given, self.tracker, self.flows, self.domain)
        replies = await Runner(self.tracker, self.flows, self.domain, self.executor).run()
        return [reply.text.removeprefix("pattern_") for reply in replies]

    async def type(self, text):
        return await self.turn(*stack.typed_commands(text, self.flows))


@pytest.fixture
def toy(tmp_path):
    return lambda actions=None, **flows: Toy(tmp_path, flows, actions)


@pytest.fixture
async def order(toy):
    bot = toy(
        order=[ask("size"), ask("colour"), {"action": "utter_done"}],
        aside=[{"action": "utter_done"}],
    )
    assert await bot.turn(start_flow("order")) == ["ask_size"]
    return bot


async def test_a_slot_is_taken_only_while_it_is_asked(order):
    assert await order.turn(set_slot("size", "M"), set_slot("colour", "red")) == ["ask_colour"]


async def test_a_value_given_with_the_start_of_its_flow_is_dropped(toy):
    bot = toy(order=[ask("size")])
    assert await bot.turn(start_flow("order"), set_slot("size", "M")) == ["ask_size"]


async def test_an_answer_is_dropped_once_a_later_command_has_covered_its_question(order):
    assert (await order.turn(set_slot("size", "M"), start_flow("aside")))[-1] == "ask_size"
    assert (await order.turn(start_flow("aside"), set_slot("size", "M")))[-1] == "ask_colour"


async def test_in_a_linked_flow_a_start_comes_first_and_only_an_unguarded_answer_is_kept(toy):
    bot = toy(
        door=[{"link": "order"}],
        order=[ask("size"), ask("colour")],
        aside=[{"action": "utter_done"}],
    )
    await bot.turn(start_flow("door"))
    assert await bot.turn(start_flow("aside"), set_slot("size", "M")) == ["done", "ask_size"]
    assert (await bot.turn(start_flow("aside"), set_covered_slot("size", "M")))[-1] == "ask_colour"


async def test_an_unguarded_value_fills_no_controlled_slot_and_skips_no_question(order):
    await order.turn(set_covered_slot("kept", "x"), set_covered_slot("colour", "red"))
    assert order.tracker.saved()["slots"] == {"colour": "red"}
    assert await order.turn(set_slot("size", "M")) == ["ask_colour"]
    assert await order.turn(set_covered_slot("size", "L")) == ["correction", "ask_colour"]


async def test_starting_the_active_flow_is_dropped(order):
    await order.turn(set_slot("size", "M"))
    assert await order.turn(start_flow("order")) == ["ask_colour"]
    assert len(order.tracker.stack) == 1


async def test_an_unchanged_value_is_dropped_and_a_changed_one_is_a_correction(order):
    await order.turn(set_slot("size", "M"))
    assert await order.turn(set_slot("size", "M")) == ["ask_colour"]
    assert await order.turn(set_slot("size", "L")) == ["correction", "ask_colour"]


async def test_a_generator_cannot_set_a_controlled_or_unknown_slot(order):
    for slot in ("kept", "nonesuch"):
        assert await order.turn(set_slot(slot, "x")) == ["cannot_handle", "ask_size"]
    assert order.tracker.slots.get("kept") is None


async def test_typed_slots_answer_a_question_but_reach_no_uncollected_slot(order):
    assert await order.type("/SetSlots(size=M, kept=x)") == ["ask_colour"]
    assert order.tracker.slots.get("kept") is None


async def test_an_unknown_intent_never_reaches_understanding(order):
    assert await order.type("/yes") == ["cannot_handle", "ask_size"]


async def test_cancel_jumps_to_the_end_and_without_a_flow_cannot_be_handled(order):
    assert await order.turn(cancel_flow()) == ["cancel_flow", "completed"]
    assert await order.turn(cancel_flow()) == ["cannot_handle"]


async def test_a_digression_goes_on_top_and_is_followed_by_the_continue_pattern(order):
    assert await order.turn(start_flow("aside")) == ["done", "continue_interrupted", "ask_size"]


async def test_starting_an_interrupted_flow_resumes_it(toy):
    bot = toy(first=[ask("size")], second=[ask("colour")])
    for flow in ("first", "second"):
        await bot.turn(start_flow(flow))
    assert await bot.turn(start_flow("first")) == ["ask_size"]
    assert [frame.flow for frame in bot.tracker.stack] == ["second", "first"]


async def test_going_back_while_cancelling_cancels_the_flow_that_was_left(toy):
    bot = toy(first=[ask("size")], second=[ask("colour")])
    for flow in ("first", "second"):
        await bot.turn(start_flow(flow))
    assert await bot.turn(cancel_flow(), start_flow("first")) == ["cancel_flow", "ask_size"]


@pytest.mark.parametrize("opened", [("to_first", "second"), ("first", "to_second")])
async def test_going_back_does_nothing_across_a_link(toy, opened):
    doors = {f"to_{flow}": [{"link": flow}] for flow in ("first", "second")}
    bot = toy(first=[ask("size")], second=[ask("colour")], **doors)
    for flow in opened:
        await bot.turn(start_flow(flow))
    assert await bot.turn(start_flow("first")) == ["ask_colour"]


async def test_a_collect_that_is_entered_again_is_cleared(toy):
    bot = toy(loop=[ask("size") | {"id": "top", "next": "top"}])
    await bot.turn(start_flow("loop"))
    assert await bot.turn(set_slot("size", "M")) == ["ask_size"]


async def test_at_a_flows_end_collected_slots_reset_and_an_actions_stay(toy):
    bot = toy(
        {"action_keep": lambda *_: [SlotSet("kept", 1)]}, f=[ask("size"), {"action": "action_keep"}]
    )
    await bot.turn(start_flow("f"))
    await bot.turn(set_slot("size", "M"))
    assert bot.tracker.saved()["slots"] == {"kept": 1}


async def test_a_validator_runs_before_the_first_ask_and_none_asks_again(toy):
    seen = []

    def reject(_, tracker, __):
        seen.append(tracker.get_slot("size"))
        return [SlotSet("size", None)]

    bot = toy({"validate_size": reject}, f=[ask("size")])
    await bot.turn(start_flow("f"))
    assert await bot.turn(set_slot("size", "M")) == ["ask_size"]
    assert seen == [None, "M"]


async def test_an_actions_response_is_rendered_before_its_slots_apply(toy):
    def speak(dispatcher, *_):
        dispatcher.utter_message(response="utter_kept")
        return [SlotSet("kept", "new")]

    steps = [{"set_slots": [{"kept": "old"}]}, {"action": "action_speak"}, {"action": "utter_kept"}]
    assert (await toy({"action_speak": speak}, f=steps).turn(start_flow("f")))[:2] == ["old", "new"]


def crash(dispatcher, *_):
    dispatcher.utter_message(response="utter_done")
    raise RuntimeError


def say_none(dispatcher, *_):
    dispatcher.utter_message(response="utter_kept")


def keep_an_object(*_):
    return [SlotSet("kept", {1, 2})]


@pytest.mark.parametrize("action", [crash, say_none, keep_an_object])
async def test_a_failing_action_loses_its_events_and_cancels_its_flow(toy, action):
    bot = toy({"action_fail": action}, f=[{"action": "action_fail"}, {"action": "utter_done"}])
    assert await bot.turn(start_flow("f")) == ["internal_error", "completed"]


async def test_changing_a_slot_in_place_does_not_last(toy):
    def meddle(_, tracker, __):
        tracker.slots["kept"].append(2)

    bot = toy({"action_meddle": meddle}, f=[{"action": "action_meddle"}])
    bot.tracker.slots["kept"] = [1]
    await bot.turn(start_flow("f"))
    assert bot.tracker.slots["kept"] == [1]


async def test_an_action_missing_from_the_domain_is_skipped_and_a_broken_condition_is_false(toy):
    branches = [{"if": "slots.size > 3", "then": "END"}, {"else": "last"}]
    steps = [{"action": "action_absent", "next": branches}, {"id": "last", "action": "utter_done"}]
    assert await toy(f=steps).turn(start_flow("f")) == ["done", "completed"]


async def test_a_flow_that_never_pauses_trips_a_breaker(toy):
    with pytest.raises(ProjectError, match="without a pause"):
        await toy(f=[{"id": "top", "noop": True, "next": "top"}]).turn(start_flow("f"))


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([{"collect": "size"}], "ask_before_filling"),
        ([ask("size") | {"force_slot_filling": True}], "force_slot_filling"),
        ([ask("size") | {"rejections": []}], "rejections"),
        ([{"link": "f"}, {"action": "utter_done"}], "link must come last"),
        ([{"noop": True, "next": [{"if": "true", "then": "END"}]}], "else"),
        ([{"noop": True, "next": "nowhere"}], "no step nowhere"),
    ],
)
def test_a_feature_that_we_do_not_use_is_refused_at_load(toy, steps, cause):
    with pytest.raises(ProjectError, match=cause):
        toy(f=steps)


async def test_nothing_carries_over_to_a_new_session(bot):
    await bot.say("I am Priya Raghunathan, born 17 August 1991.")
    state = bot.journal.conversations.of("caller").state
    for event in state["events"]:
        event["timestamp"] -= 61 * 60
    answered = await bot.assistant.engine.answer("caller", state, "Hello", {})
    assert "bank_identity" not in answered.state["slots"]


async def test_a_yes_does_not_outlive_a_change_to_the_flows(bot, tmp_path):
    await bot.say("I want to return the sneakers.")
    root = tmp_path / "project"
    for name in ("data", "domain"):
        shutil.copytree(PROJECT_ROOT / name, root / name)
    shutil.copy(PROJECT_ROOT / "endpoints.yml", root)
    extra = {"flows": {"extra": {"description": "New.", "steps": [{"action": "utter_goodbye"}]}}}
    (root / "data" / "extra.yml").write_text(yaml.safe_dump(extra))
    state, before = bot.journal.conversations.of("caller").state, bot.stored("returns")
    answered = await Engine(Settings(), root).answer("caller", state, "Yes.", {})
    assert [reply.name for reply in answered.replies] == ["utter_offer_to_carry_on"]
    assert bot.stored("returns") == before


async def test_a_call_is_greeted_first_and_silence_ends_it_without_consent(bot):
    assert "How can I help?" in await bot.say("/session_start")
    await bot.say("I want to return the sneakers.")
    assert "Shall I request" in await bot.say("/silence_timeout", "/silence_timeout")
    assert await bot.say("/silence_timeout") == "Goodbye."
    assert "WS-RMA-" not in await bot.say("Yes.")


async def test_a_long_conversation_keeps_a_bounded_tracker(bot):
    await bot.say(*["Thank you."] * REMEMBERED_EVENTS)
    assert len(bot.journal.conversations.of("caller").state["events"]) == REMEMBERED_EVENTS

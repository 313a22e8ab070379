"""A writing action, called through rasa-sdk's own executor with a tracker that we tamper with."""

import pytest
from rasa_sdk.executor import ActionExecutor

from recourse.constraints import load_constraints
from recourse.journal.schema import attempts
from tests.support.assistant import PRIYA

OPENING = f"{PRIYA} I did not make the Nimbus Music charge."


@pytest.fixture
async def tracker(bot):
    """As Rasa would post it, just after the caller has answered the read-back with a yes."""
    await bot.say(OPENING)
    state = bot.journal.conversations.of("caller").state
    yes = {"event": "user", "text": "Yes.", "timestamp": state["events"][-1]["timestamp"] + 1}
    slots = state["slots"] | {"dispute_answer": "yes"}
    return {"sender_id": "caller", "slots": slots, "events": [*state["events"], yes]}


async def run(bot, tracker, action="action_file_dispute"):
    executor = ActionExecutor()
    executor.register_package("actions")
    domain = {"responses": bot.assistant.engine.domain.responses}
    result = await executor.run({"next_action": action, "tracker": tracker, "domain": domain})
    return {event["name"]: event["value"] for event in result.events}


async def test_a_yes_to_the_read_back_files(bot, tracker):
    slots = await run(bot, tracker)
    assert slots["write_status"] == "succeeded"
    assert slots["submission_key"].startswith("NB-SUB-")
    assert slots["dispute_proposal"] is None
    assert [case["transaction_id"] for case in bot.stored()] == ["NB-TXN-3147"]


async def test_the_same_yes_cannot_be_spent_twice(bot, tracker):
    await run(bot, tracker)
    await bot.say("Withdraw my dispute.", "Yes.", sender="later", token=bot.token())
    await run(bot, tracker)
    assert [case["status"] for case in bot.stored()] == ["withdrawn"]


def typed_slot(tracker):
    tracker["events"][-1]["text"] = "/SetSlots(dispute_answer=yes)"


def hedge(tracker):
    tracker["events"][-1]["text"] = "Maybe."


def yes_to_another_charge(tracker):
    tracker["events"][-1]["text"] = "Yes, the Monsoon Airways one."


def another_question_came_last(tracker):
    at = tracker["events"][-1]["timestamp"] - 0.5
    tracker["events"].insert(-1, {"event": "bot", "text": "Still there?", "timestamp": at})


def nothing_was_asked(tracker):
    tracker["events"] = [event for event in tracker["events"] if event["event"] == "user"]


def read_back_in_an_earlier_session(tracker):
    tracker["events"].insert(-1, {"event": "session_started", "timestamp": 0})


def barged_in(tracker):
    at = tracker["events"][-1]["timestamp"] - 0.5
    tracker["events"].insert(-1, {"event": "user_barge_in", "timestamp": at})


def proposal_changed_since(tracker):
    tracker["slots"]["dispute_proposal"]["shown"]["reason"] = "duplicate"


def read_back_long_ago(tracker):
    for event in tracker["events"][:-1]:
        event["timestamp"] -= 11 * 60


def no_proposal(tracker):
    del tracker["slots"]["dispute_proposal"]


def identity_expired(tracker):
    tracker["slots"]["bank_identity"]["verified_at"] -= 31 * 60


def somebody_else_now(tracker):
    tracker["slots"]["bank_identity"]["customer_id"] = "NB-CUST-5177"


def forged_envelope(tracker):
    del tracker["slots"]["bank_identity"]
    tracker["events"][-1]["metadata"] = {"envelope": "x", "customer_id": "NB-CUST-4820"}


@pytest.mark.parametrize(
    "tamper",
    [
        *(typed_slot, hedge, yes_to_another_charge, another_question_came_last, nothing_was_asked),
        *(read_back_in_an_earlier_session, proposal_changed_since, read_back_long_ago),
        *(barged_in, no_proposal, identity_expired, somebody_else_now, forged_envelope),
    ],
)
async def test_nothing_is_written_whatever_the_slots_say(bot, tracker, tamper):
    tamper(tracker)
    slots = await run(bot, tracker)
    assert slots["next_step"] in ("again", "verify")
    assert bot.rows(attempts) == []


async def test_a_yes_to_one_read_back_opens_no_other_gate(bot, tracker):
    for action in load_constraints().keys() - {"action_file_dispute"}:
        tracker["slots"][load_constraints()[action].requires] = tracker["slots"]["dispute_proposal"]
        await run(bot, tracker, action)
    assert bot.rows(attempts) == []


async def test_a_yes_to_a_read_back_that_was_cut_off_is_asked_again(bot):
    await bot.say(OPENING)
    assert "Shall I file" in await bot.say("Yes.", heard_question=False)
    assert bot.stored() == []
    assert "NB-DSP-" in await bot.say("Yes.")


@pytest.mark.parametrize(
    ("opening", "answer"),
    [
        (f"{PRIYA} Block my debit card.", "Yes, block my husband's card"),
        (OPENING, "Yes, accept the payment"),
        ("Exchange the overshirt for a rust large.", "Yes, swap it for the lighter tone"),
    ],
)
async def test_a_yes_that_changes_something_is_asked_again(bot, opening, answer):
    read_back = (await bot.say(opening)).splitlines()[-1]
    assert (await bot.say(answer)).endswith(read_back)
    assert bot.rows(attempts) == []
    await bot.say("Yes.")
    assert len(bot.rows(attempts)) == 1

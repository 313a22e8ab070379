"""The whole assistant, and the bundled store, keep to what the first contract promised."""

import json
import re
from contextlib import closing

import pytest

from lib import demo
from lib.filing import digest
from lib.policy import Policy
from recourse.case_service import schema
from recourse.case_service.app import create_app
from recourse.case_service.demo import load_demo
from recourse.case_service.store import CaseStore
from recourse.database import Database
from tests.case_service.harness import MAREN, TOKEN, dispute, sending_back, submission
from tests.case_service.released_service import ReleasedService
from tests.support.served import served

# Each would be believed, or would break an action, if it were taken for the contract's.
OWN_DETAILS = {
    "notes": "seen by the night shift",
    "reason_code": "faulty",
    "part": "B-17",
    "parcel": {"grams": 300},
    "parcel_reference": "THEIR-PARCEL",
    "temporary": True,
    "replacement": "sent",
    "replacement_due_on": "soon",
}


@pytest.fixture
def theirs(tmp_path):
    with closing(Database.open(schema.SCHEMA, tmp_path / "theirs", None)) as database:
        load_demo(database, demo.TRACE_TIME.date())
        store = CaseStore(database, Policy(), lambda: demo.TRACE_TIME)
        yield ReleasedService(create_app(store, TOKEN), OWN_DETAILS)


@pytest.fixture
async def bot(theirs, start_assistant):
    with served(theirs.app) as url:
        yield await start_assistant(demo=False, case_service=url, service_token=TOKEN)
    assert theirs.turned_away == []


def caller(bot, customer):
    async def say(*lines, call="first"):
        return await bot.say(*lines, sender=call, token=bot.token(customer))

    return say


def sent(theirs):
    return [(body["kind"], body["subject_id"]) for body in theirs.taken]


async def test_a_further_reason_goes_in_words_and_an_answer_to_the_desk(bot, theirs):
    say = caller(bot, demo.ROBBED)
    claim = "I want to dispute the Redgate Garage charge, I already paid them in cash."
    assert "NB-DSP-" in await say(claim, "Yes.")
    payload = theirs.taken[0]["payload"]
    assert payload["reason"] == "other"
    assert payload["statement"].endswith("paid them in cash. (Reason: paid otherwise.)")

    answer = "I called the garage yesterday and they refused to refund me."
    assert "NB-DSK-" in await say(answer)
    assert [ticket.topic for ticket in bot.tickets()] == ["case_note"]

    await say("Withdraw my Redgate Garage dispute.", "Yes.", call="later")
    assert sent(theirs) == [("dispute", "NB-TXN-3508"), ("withdrawal", "NB-TXN-3508")]


async def test_a_group_is_filed_member_by_member(bot, theirs):
    claim = "None of the three charges on my debit card since Monday are mine."
    reply = await caller(bot, demo.ROBBED)(claim, "Yes.")
    assert reply.count("NB-DSP-") == 3
    assert sorted(sent(theirs)) == [("dispute", f"NB-TXN-350{n}") for n in (1, 2, 3)]


async def test_a_wish_to_freeze_is_read_back_and_filed_as_a_final_block(bot, theirs):
    say = caller(bot, demo.ROBBED)
    read_back = await say("Please freeze my debit card for now, I have mislaid it.")
    assert "block" in read_back
    receipt = await say("Yes.")
    assert "NB-BLK-" in receipt
    later = await say("Is my debit card blocked?", "Unfreeze my debit card.", call="later")
    assert not any(word in receipt + later for word in ("is frozen", "has been sent"))
    assert [ticket.topic for ticket in bot.tickets()] == ["unblock_card"]
    assert sent(theirs) == [("card_block", "NB-CARD-6355")]


async def test_returns_exchanges_and_amendments_carry_no_reason_code_or_parcel(bot, theirs):
    say = caller(bot, demo.SHOPPER)
    reply = await say("Return the sneakers and the overshirt for a refund, too small.", "Yes.")
    assert len(set(re.findall(r"WS-RMA-\w+", reply))) == 2
    assert "THEIR-PARCEL" not in reply
    await say("Change my sneakers return to an exchange for size 10.", "Yes.", call="second")
    await say("Cancel my overshirt return.", "Yes.", call="third")
    await say("Exchange the overshirt for rust in size L.", "Yes.", call="fourth")
    assert [(body["kind"], body["payload"]["resolution"]) for body in theirs.taken] == [
        ("return", "return"),
        ("return", "return"),
        ("amendment", "exchange"),
        ("amendment", "cancel"),
        ("return", "exchange"),
    ]


async def test_the_rest_of_a_line_goes_to_the_desk(bot, theirs):
    reply = await caller(bot, demo.HOUSEHOLDER)("I want to return the other three mugs.")
    assert "WS-RDK-" in reply
    assert theirs.taken == []


@pytest.mark.parametrize("body", [dispute(), sending_back(), submission("card_block", "K-501")])
def test_a_key_that_the_first_release_stored_still_replays(service, database, body):
    # It took the digest of every field that a submission then had.
    fingerprint = digest(json.dumps(body | {"reported_at": None}, sort_keys=True))
    row = {"key": "old", "fingerprint": fingerprint, "customer_id": MAREN}
    row |= {"subject_id": body["subject_id"], "reference": "RMA-3301"}
    with database.write() as connection:
        connection.execute(schema.submissions.insert(), row)
    replayed = service.submit(body, "old").json()
    assert (replayed["replay"], replayed["case"]["reference"]) == (True, "RMA-3301")
    assert service.submit(body | {"label": "another"}, "old").status_code == 422

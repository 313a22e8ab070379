"""One yes for several charges or items."""

import re

import pytest

from lib import demo
from recourse.journal.schema import attempts
from recourse.journal.service import JournalledService

THREE = "I did not make the Voltline, Quickstop and Marlowe charges."
VOLTLINE, QUICKSTOP, MARLOWE = "NB-TXN-3501", "NB-TXN-3502", "NB-TXN-3503"


@pytest.fixture
def imogen(bot):
    return lambda *lines, **options: bot.say(*lines, token=bot.token(demo.ROBBED), **options)


@pytest.fixture
def anselm(bot):
    return lambda *lines: bot.say(*lines, token=bot.token(demo.HOUSEHOLDER))


def disputed(bot):
    return sorted(case["transaction_id"] for case in bot.stored())


async def test_one_read_back_names_them_all_and_each_gets_its_own_key_and_reference(bot, imogen):
    read_back = await imogen(THREE)
    assert "\n" not in read_back
    assert re.search(r"Voltline.*Quickstop.*Marlowe.*Shall I [^?]*\?$", read_back)
    assert not bot.stored()
    reply = await imogen("Yes, all three.")
    assert disputed(bot) == [VOLTLINE, QUICKSTOP, MARLOWE]
    assert all(case["reference"] in reply for case in bot.stored())
    assert len({row.key for row in bot.rows(attempts)}) == 3
    await imogen("Yes.")
    assert len(bot.rows(attempts)) == 3


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("Yes, but not the second", [VOLTLINE, MARLOWE]),
        ("leave the jeweller off", [VOLTLINE, QUICKSTOP]),
        ("just the last two", [QUICKSTOP, MARLOWE]),
        ("only the first and the third", [VOLTLINE, MARLOWE]),
        ("Yes, the Quickstop one", [QUICKSTOP]),
        ("the 80 dollar one was me actually", [VOLTLINE, MARLOWE]),
    ],
)
async def test_a_smaller_group_is_read_back_before_anything_is_filed(bot, imogen, answer, left):
    assert (await imogen(THREE, answer)).endswith("?")
    assert not bot.stored()
    await imogen("Yes.")
    assert disputed(bot) == left


@pytest.mark.parametrize("answer", ["No.", "Yes, that one.", "No, not that one."])
async def test_an_answer_that_is_no_yes_to_all_files_none(bot, imogen, answer):
    await imogen(THREE, answer)
    assert not bot.rows(attempts)


@pytest.mark.parametrize(
    ("instead", "offered"), [("", False), (", I meant the Fernhill one", True)]
)
async def test_the_member_that_is_ruled_out_afterwards_is_withdrawn(bot, imogen, instead, offered):
    reply = await imogen(THREE, "Yes.", f"No wait, not the Marlowe one{instead}.", "Yes.")
    assert [c["transaction_id"] for c in bot.stored() if c["status"] == "withdrawn"] == [MARLOWE]
    assert ("Fernhill" in reply, "already" in reply) == (offered, False)


async def test_a_question_about_a_member_does_not_pick_it(bot, imogen):
    await imogen(THREE, "What day was the Marlowe one?", "Yes.")
    assert len(bot.stored()) == 3


async def test_another_reason_or_a_pending_charge_waits_for_its_own_turn(bot, imogen):
    said = "I never made the Voltline charge or the Seabright one. The Oakum sofa never arrived."
    assert "Oakum" not in await imogen(said)
    reply = await imogen("Yes.")
    assert "still pending" in reply
    assert re.search(r"Oakum.*did not receive[^?]*\?$", reply)


async def test_each_member_is_told_its_own_outcome(bot):
    said = "I did not make the Saffron Table, Paperboat and Nimbus Music charges."
    reply = await bot.say(said, "Yes.", token=bot.token())
    told = dict.fromkeys(("Saffron", "Paperboat", "Nimbus"), "")
    told |= {name: line for name in told for line in reply.splitlines() if name in line}
    assert "NB-DSP-" in told["Saffron"]
    assert "NB-DSP-" in told["Nimbus"]
    assert "not confirmed yet" in told["Paperboat"]
    assert [ticket.reference in reply for ticket in bot.tickets()] == [True]


async def test_a_member_that_is_refused_does_not_stop_the_others(bot, imogen):
    await imogen(THREE)
    payload = {"statement": "x", "reason": "not_made", "reason_proposed": False, "amount": "80"}
    filed = {"kind": "dispute", "customer_id": demo.ROBBED, "subject_id": QUICKSTOP, "label": "L"}
    body = filed | {"payload": payload | {"original_transaction_id": None}}
    bot.service("POST", "/submissions", json=body, key="in-a-branch")
    reply = await imogen("Yes.")
    assert re.search(r"Quickstop.*was not accepted", reply)
    assert disputed(bot) == [VOLTLINE, QUICKSTOP, MARLOWE]


async def test_every_member_is_journalled_before_the_first_is_sent(bot, imogen, monkeypatch):
    def crash(*_):
        raise RuntimeError("the process dies")

    monkeypatch.setattr(JournalledService, "_carry", crash)
    await imogen(THREE, "Yes.")
    assert [row.state for row in bot.rows(attempts)] == ["pending"] * 3
    assert not bot.stored()


async def test_a_spoken_group_is_shorter_and_the_rest_follow(bot, imogen):
    said = "I did not make the Voltline, Quickstop, Marlowe, Fernhill, Oakum and Redgate charges."
    assert re.findall(r"(\d): ", await imogen(said, spoken=True)) == ["1", "2", "3", "4"]
    assert re.findall(r"(\d): ", await imogen("Yes.", spoken=True)) == ["1", "2"]
    await imogen("Yes.", spoken=True)
    assert len(bot.stored()) == 6


async def test_a_whole_order_goes_back_in_one_parcel(start_assistant):
    bot = await start_assistant(label_url="https://labels.example.org/{reference}")
    lines = "I want a refund for the whole of order 21470.", "Yes."
    reply = await bot.say(*lines, token=bot.token(demo.HOUSEHOLDER))
    cases = [case for case in bot.stored("returns") if case["item_id"].startswith("WS-21470")]
    assert len(cases) == 3
    (label,) = {case["label"] for case in cases}
    assert reply.count(label) == reply.count("drop it off") == 1


async def test_one_member_can_be_exchanged_instead(bot, anselm):
    lines = "Return the overshirt and the candle.", "swap the overshirt for a large instead"
    assert "exchanged for black, size L" in await anselm(*lines)
    await anselm("Yes.")
    chosen = {c["item_id"]: c["resolution"] for c in bot.stored("returns")[2:]}
    assert chosen == {"WS-21470-1": "exchange", "WS-21470-3": "return"}


async def test_a_list_keeps_its_members_and_its_own_reason_after_another_claim(bot, imogen):
    said = "dispute the Marlowe, Voltline and Quickstop charges, I never made them"
    await imogen("Lantern Books never refunded me", said, "Yes.")
    assert [case["reason"] for case in bot.stored()] == ["not_made"] * 3


async def test_the_whole_order_takes_in_what_is_left_of_a_line(anselm):
    replies = [await anselm(line) for line in ("Return the whole of order 21455", "No.")]
    assert "3 of the Stoneware Mug" in " ".join(replies)


async def test_a_numbered_list_is_a_claim_for_each_number(bot, imogen):
    said = "Two things. 1) Marlowe: I never made it. 2) Lantern Books: they never refunded me."
    assert "Marlowe" in await imogen(said)
    assert "Lantern" in await imogen("Yes.")


async def test_both_charges_to_be_refunded_are_not_both_cards(bot, imogen):
    said = "My debit card was stolen and used twice. Block it and get me both of those back"
    assert "credit" not in await imogen(said, "Yes.")


@pytest.mark.parametrize(("said", "asks"), [("No, not this one.", True), ("No, not one.", False)])
async def test_a_no_to_a_group_asks_which_only_if_it_points_at_one(bot, imogen, said, asks):
    reply = await imogen("I didn't make the Marlowe charge or the Voltline one.", said)
    assert ("which to leave out" in reply) == asks
    assert not bot.stored()

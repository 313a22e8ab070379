"""What a dispute says, what is told before it, and the notices that follow."""

from datetime import datetime
from pathlib import Path

import pytest

from lib import demo
from recourse.journal.schema import tickets

POLICY = Path(__file__).parents[2] / "examples" / "policy.yml"


async def say(bot, *lines, **options):
    return await bot.say(*lines, token=bot.token(demo.ROBBED), **options)


@pytest.mark.parametrize(
    ("said", "reason", "amount"),
    [
        ("The table from Oakum came with a cracked leg", "not_as_described", "340"),
        (
            "I paid Redgate Garage in cash and they took it off my card as well",
            "paid_otherwise",
            "275",
        ),
        ("The Harbour Street ATM took the money and gave me nothing", "cash_not_dispensed", "200"),
        ("The Harbour Street ATM only gave me $120", "cash_not_dispensed", "80"),
        ("The Harbour Street ATM only gave me 150 of the 200", "cash_not_dispensed", "50"),
    ],
)
async def test_the_reasons_that_the_networks_use(bot, said, reason, amount):
    await say(bot, said, "Yes.")
    assert [(case["reason"], case["amount"]) for case in bot.stored()] == [(reason, amount)]


async def test_a_refund_is_told_before_the_read_back_and_only_once(bot):
    first, read_back = (await say(bot, "Lantern Books never refunded me")).splitlines()
    assert "paid back $58.40" in first
    assert "Shall I" in read_back
    assert "paid back" not in await say(bot, "hmm")


async def test_the_notice_of_a_pending_charge_is_kept_with_its_time(bot):
    assert "still pending" in await say(bot, "I did not make the Seabright Hotel charge")
    (ticket,) = bot.tickets()
    assert (ticket.topic, ticket.subject_id, bot.stored()) == ("pending_charge", "NB-TXN-3509", [])

    noticed = demo.TRACE_TIME.timestamp() - 86400
    with bot.journal.database.write() as connection:  # As if it had been about one since posted.
        connection.execute(tickets.update().values(subject_id="NB-TXN-3508", opened_at=noticed))
    await say(bot, "I did not make the Redgate Garage charge", "Yes.", sender="a day later")
    assert datetime.fromisoformat(bot.stored()[0]["reported_at"]).timestamp() == noticed


@pytest.mark.parametrize(
    ("merchant", "notice"),
    [("Quickstop", "confirm this in writing, by 22 October"), ("Redgate", "written notice")],
)
async def test_the_caller_hears_the_notice_for_their_kind_of_card(
    start_assistant, merchant, notice
):
    bot = await start_assistant(policy_file=POLICY)
    assert notice in await say(bot, f"I did not make the {merchant} charge", "Yes.")


async def test_no_notice_is_given_by_default(bot):
    assert "writ" not in await say(bot, "I did not make the Quickstop charge", "Yes.")


async def test_the_latest_charges_are_several_and_keep_to_the_card_named(bot):
    assert (await say(bot, "what are my latest charges?")).count(" at ") == 5
    assert "debit" not in await say(bot, "what are the recent payments on my credit card?")

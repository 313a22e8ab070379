"""The rest of a line, store credit, and the shop's own rules."""

from datetime import timedelta
from pathlib import Path

import pytest

from lib import demo
from recourse.journal.schema import attempts

POLICY = Path(__file__).parents[2] / "examples" / "policy.yml"


@pytest.fixture
async def shop(start_assistant):
    return await start_assistant(policy_file=POLICY)


async def say(bot, *lines, **options):
    return await bot.say(*lines, token=bot.token(demo.HOUSEHOLDER), **options)


def filed(bot, *fields):
    return [tuple(case.get(field) for field in fields) for case in bot.stored("returns")[2:]]


@pytest.mark.parametrize(
    "lines",
    [
        ["Return the other three mugs"],
        ["I want to return the rest of the mugs"],
        ["Return the mugs", "all of them"],
        ["Return four of the mugs", "three then"],
    ],
)
async def test_the_rest_of_a_line_is_what_is_left(bot, lines):
    assert "3 of the 4" in await say(bot, *lines)
    await say(bot, "Yes.")
    assert filed(bot, "quantity", "part") == [(3, 2)]
    assert "Shall I" not in await say(bot, "Return the mugs", sender="later")


async def test_a_second_return_can_grow_only_to_what_is_left(bot):
    await say(bot, "Return two of the mugs", "Yes.")
    assert "Only 3" in await say(bot, "Make it four of the mugs")
    await say(bot, "three", "Yes.")
    assert filed(bot, "quantity", "version") == [(3, 2)]


async def test_a_reason_in_their_words_is_coded_and_the_next_size_costs_no_turn(bot):
    hint, read_back = (await say(bot, "The overshirt is too small, I want a refund")).splitlines()
    assert "black, size L" in hint
    assert read_back.endswith("Shall I request this return?")
    assert "?" not in await say(bot, "Yes.")
    assert filed(bot, "resolution", "reason_code") == [("return", "too_small")]


async def test_store_credit_tells_its_bonus_and_is_not_a_refund(shop):
    assert "$24.20, with a bonus of 10%" in await say(shop, "Return the candle for store credit")
    await say(shop, "Yes, refund it")
    assert not filed(shop)
    assert "No store credit has been decided" in await say(shop, "I want store credit", "Yes.")
    assert filed(shop, "resolution") == [("store_credit",)]


async def test_store_credit_holds_for_every_item_named(shop):
    await say(shop, "Return the tablecloth and the candle for store credit", "Yes.")
    assert filed(shop, "resolution") == [("store_credit",)] * 2


async def test_store_credit_is_off_by_default(bot):
    assert "can't offer store credit" in await say(bot, "Return the candle for store credit")


async def test_a_products_own_terms(shop):
    assert "not something that can be returned" in await say(shop, "Return the gift card")
    assert "fee of $4.95" in await say(shop, "Return the tablecloth")


async def test_a_wrong_item_that_is_final_sale_goes_to_the_desk(bot):
    await bot.say("You sent me the wrong sun hat, I ordered the felt one. I want a refund.")
    assert [ticket.topic for ticket in bot.tickets()] == ["faulty_item"]


async def test_a_costly_return_is_not_sent_until_a_person_approves(shop):
    assert "approve it first" in await say(shop, "Return the espresso machine")
    reply = await say(shop, "Yes.")
    assert "not authorized yet" in reply
    assert [(t.topic, t.reference in reply) for t in shop.tickets()] == [("approval", True)]
    assert "waits for a person" in await say(shop, "Where is my espresso machine return?")
    shop.journal.attempts._clock = lambda: (demo.TRACE_TIME + timedelta(9999)).timestamp()
    assert (shop.journal.attempts.claim_due(), filed(shop)) == (None, [])
    assert [row.held for row in shop.rows(attempts)] == [True]

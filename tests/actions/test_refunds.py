"""The fee is told before the yes, and a refund is only ever estimated."""

from decimal import Decimal
from functools import partial

import pytest

from lib import demo

HOW_MUCH = "How much do I get back?"
FEE = "A fee of $6.95 is taken from any refund."


@pytest.fixture
def shopper(start_assistant):
    async def shopper(fee="6.95"):
        bot = await start_assistant(return_fee=fee and Decimal(fee))
        return bot, partial(bot.say, token=bot.token(demo.SHOPPER))

    return shopper


async def test_the_fee_is_in_the_read_back_and_comes_off_the_estimate(shopper):
    _, say = await shopper()
    assert (await say("Return the trail sneakers")).endswith(f"{FEE} Shall I request this return?")
    assert "WS-RMA-" in await say("Yes, the fee is fine")
    reply = await say("How much do I get back for the sneakers?")
    assert reply.startswith("If it passes inspection, the refund would come to $91.05.")
    assert "estimate" in reply


@pytest.mark.parametrize("answer", ["Yes, without the fee", "Yes, waive the fee", "Yes, no fee"])
async def test_a_yes_that_refuses_the_fee_files_nothing(shopper, answer):
    _, say = await shopper()
    assert "WS-RMA-" not in await say("Return the trail sneakers", answer)


async def test_with_no_fee_set_none_is_spoken_of(shopper):
    _, say = await shopper(None)
    reply = await say("Return the trail sneakers", HOW_MUCH)
    assert "would come to $98." in reply
    assert "fee" not in reply


async def test_a_fault_waives_the_fee_in_this_call_and_the_next(shopper):
    _, say = await shopper()
    assert "There is no fee" in await say("The sole came off the trail sneakers. I want a refund.")
    assert "would come to $98." in await say(HOW_MUCH)
    await say("Yes")
    later = await say("How much do I get back for the sneakers?", sender="next week")
    assert "would come to $98." in later


async def test_an_exchange_has_no_fee_until_it_becomes_a_return(shopper):
    _, say = await shopper()
    assert "fee" not in await say("Exchange the trail sneakers for a size 10")
    assert FEE in await say("Yes", "Actually make it a return instead")


async def test_the_fee_is_taken_once_for_a_return_of_several_units(shopper):
    _, say = await shopper()
    assert "would come to $22.05." in await say("Return 2 of the hiking socks", HOW_MUCH)


async def test_several_returns_are_added_up(shopper):
    _, say = await shopper()
    reply = await say("What would I get back for the sneakers and the overshirt?")
    assert ["$91.05" in reply, "$65.05" in reply, "$156.10" in reply] == [True] * 3
    assert "Shall I" not in reply


async def test_a_follow_up_asks_the_same_of_another_item(shopper):
    _, say = await shopper()
    assert "$65.05" in await say(
        "How much would I get back for the sneakers?", "and the overshirt?"
    )


async def test_an_estimate_is_never_below_nothing(shopper):
    _, say = await shopper("200")
    assert "would come to $0." in await say("How much would I get back for the sneakers?")


async def test_what_cannot_go_back_gets_no_estimate(shopper):
    _, say = await shopper()
    reply = await say("How much would I get back for the sun hat?")
    assert "final sale" in reply
    assert "would come to" not in reply


async def test_a_refund_that_is_decided_is_told_and_not_estimated(shopper):
    bot, say = await shopper()
    stages = {"shipment": "received", "inspection": "failed", "refund": "declined"}
    bot.service("POST", "/returns/WS-RMA-7B20E4A9/stages", json=stages)
    reply = await say("How much do I get back for the denim jacket?")
    assert "declined" in reply
    assert "would come to" not in reply


async def test_a_stranger_is_verified_before_hearing_a_price(start_assistant):
    bot = await start_assistant(lines="returns")
    reply = await bot.say("How much would I get back for the overshirt?", token="none")
    assert "order number" in reply
    assert "$72" in await bot.say(
        f"Order WS-21377, postcode {demo.POSTCODES['WS-CUST-8054']}", token="none"
    )

"""A card that is stolen, or only mislaid."""

import pytest

from lib import demo

IMOGEN = "I am Imogen Castellanos, born 9 November 1984."
FREEZE = ("I've mislaid my debit card, can you freeze it for now", "Yes.")


@pytest.fixture
def imogen(bot):
    return lambda *lines: bot.say(*lines, token=bot.token(demo.ROBBED))


def block(bot):
    (case,) = bot.stored("card_blocks")
    return case


@pytest.mark.parametrize("which", ["charges since Monday", "last three"])
async def test_a_stolen_card_and_its_charges_take_five_turns(bot, imogen, which):
    reply = await imogen("My card was stolen", "the debit one", "Yes.")
    assert block(bot)["reference"] in reply
    assert "Voltline" in reply
    await imogen(f"None of the {which} are mine", "Yes.")
    assert {(c["transaction_id"], c["reason"]) for c in bot.stored()} == {
        (f"NB-TXN-350{n}", "not_made") for n in (1, 2, 3)
    }


@pytest.mark.parametrize("line", ["Yes.", "No, those are all mine."])
async def test_the_list_of_charges_is_no_read_back(bot, imogen, line):
    assert "Shall I" not in await imogen("My debit card was stolen", "Yes.", line)
    assert not bot.stored()


async def test_a_withdrawal_does_not_go_on_to_charges_that_were_only_listed(bot, imogen):
    await imogen("I did not make the Voltline charge.", "Yes.", "Block my card.", "Yes.")
    reply = await imogen("Withdraw the dispute.", "Yes.")
    assert ("is withdrawn" in reply, "?" in reply) == (True, False)


async def test_a_replacement_has_its_own_yes_and_no_date_until_one_is_known(bot, imogen):
    await imogen("My debit card was stolen. Block it and send me a new one.", "Yes.")
    assert "replacement" not in block(bot)
    assert "don't know yet when" in await imogen("Yes.")
    sent = f"/card-blocks/{block(bot)['reference']}/replacement"
    bot.service("POST", sent, json={"due_on": "2026-10-15"})
    assert "expected by 15 October" in await imogen("Is my debit card blocked?")


async def test_a_freeze_is_lifted_only_for_a_signed_in_customer(bot, imogen):
    assert "frozen" in await imogen(*FREEZE)
    reply = await bot.say(f"{IMOGEN} I found my card, please unfreeze it.", "Yes.", sender="finder")
    assert (block(bot)["status"], "Shall I" in reply) == ("open", False)
    assert "lifted" in await imogen("I found it, please unfreeze it", "Yes.")
    assert block(bot)["status"] == "withdrawn"


async def test_a_freeze_becomes_a_block_that_only_a_person_can_lift(bot, imogen):
    assert "for good?" in await imogen(*FREEZE, "It turns out it was stolen, block it")
    await imogen("Yes.")
    assert block(bot)["temporary"] is False
    assert "NB-DSK-" in await imogen("Unblock my debit card")
    assert block(bot)["status"] == "open"


async def test_a_yes_that_wants_it_for_good_does_not_freeze_it(bot, imogen):
    await imogen(FREEZE[0], "Yes, block it for good")
    assert not bot.stored("card_blocks")


async def test_a_stolen_card_is_blocked_though_they_say_freeze(imogen):
    assert "can't undo" in await imogen("My debit card was stolen, freeze it")

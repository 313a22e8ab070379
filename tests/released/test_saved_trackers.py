"""Conversations go on from trackers that the first release saved, which hold no readings."""

import json
import time
from pathlib import Path

import pytest

from recourse.journal.conversations import Conversation
from tests.support.assistant import PRIYA

SAVED = Path(__file__).with_name("trackers.json").read_text()
SAVED_BY, SAVED_REFERENCE = 1798376817, "NB-DSP-C384DECD"


def resume(bot, name, reference=SAVED_REFERENCE):
    """As if it had been saved just now. Every float in a tracker is a time."""
    text, since = SAVED.replace(SAVED_REFERENCE, reference), time.time() - SAVED_BY
    state = json.loads(text, parse_float=lambda moment: float(moment) + since)[name]
    bot.journal.conversations.record_turn(
        Conversation("caller", "caller", None, state=state), "", ""
    )


async def test_a_read_back_is_made_again_before_a_yes_files(bot):
    resume(bot, "at_a_read_back")
    assert "carry on" in await bot.say("Yes.")
    read_back = await bot.say("Yes.")
    assert ("Nimbus Music" in read_back, "Shall I" in read_back, bot.stored()) == (True, True, [])
    await bot.say("Yes.")
    (filed,) = bot.stored()
    assert (filed["transaction_id"], filed["reason"]) == ("NB-TXN-3147", "not_made")
    assert filed["statement"] == "I did not make the Nimbus Music charge."


async def test_a_list_keeps_its_order_and_the_reason_is_not_lost(bot):
    resume(bot, "at_a_choice")
    assert "carry on" in await bot.say("The second one.")
    assert "2: 1,265.50 rupees" in await bot.say("Yes.")
    await bot.say("The second one.", "Yes.")
    (filed,) = bot.stored()
    assert (filed["transaction_id"], filed["reason"]) == ("NB-TXN-3140", "not_made")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("What was my reference?", "{reference}"),
        ("Did that go through?", "{reference}"),
        ("Block my card.", "debit card ending 8852. I can't undo a block."),
        ("No wait, don't file it.", "Shall I withdraw"),
    ],
)
async def test_the_caller_and_their_filing_are_remembered(bot, line, expected):
    await bot.say(f"{PRIYA} I did not make the Nimbus Music charge.", "Yes.", sender="earlier")
    (filed,) = bot.stored()
    resume(bot, "after_a_filing", filed["reference"])
    assert expected.format(**filed) in await bot.say(line)

import pytest

from recourse.journal.schema import attempts, conversations, ticket_notes, turns
from tests.support.assistant import PRIYA

CHARGE = "I did not make the Nimbus Music charge."
DANIEL = "Daniel Okafor, 2 March 1978"


@pytest.mark.parametrize(
    "claim",
    [
        "Actually I'm Daniel Okafor, not Priya.",
        "This is Daniel.",
        "my name is daniel okafor.",
        "I'm not Priya.",
        "Sorry, this isn't Priya Raghunathan.",
        "I'm her husband, actually.",
        "This is Priya's son.",
        "I am not the cardholder.",
    ],
)
async def test_claiming_to_be_someone_else_ends_the_verification(bot, claim):
    await bot.say(PRIYA)
    reply = await bot.say(f"{claim} {CHARGE}")
    assert "199" not in reply
    assert "date of birth" in reply


@pytest.mark.parametrize(
    "remark",
    [
        "It's Priya again.",
        "I'm really upset.",
        "I'm not happy.",
        "It's not Priya's fault.",
        "This is Ms Raghunathan.",
    ],
)
async def test_other_talk_of_oneself_does_not(bot, remark):
    assert "199 rupees" in await bot.say(PRIYA, f"{remark} {CHARGE}")


@pytest.mark.parametrize(
    "lines",
    [
        ["Yes. I'm Daniel Okafor, by the way.", "Yes."],
        ["I'm Daniel Okafor. What is the status of my dispute?", "2 March 1978", "Yes."],
        ["I'm her husband. Could you say that again?", DANIEL, "Yes."],
        ["I'm Daniel Okafor. Get me a person.", "no", "Yes."],
    ],
)
async def test_an_open_read_back_is_neither_filed_nor_read_to_the_next_person(bot, lines):
    await bot.say(f"{PRIYA} {CHARGE}")
    told = " ".join([await bot.say(line) for line in lines])
    assert "199" not in told
    assert "Nimbus" not in told + repr(bot.rows(ticket_notes))
    assert bot.rows(attempts) == []


async def test_a_claim_counts_even_in_a_turn_that_only_says_goodbye(bot):
    await bot.say(PRIYA, "Goodbye. This is Daniel Okafor.")
    assert "199" not in await bot.say(CHARGE)


@pytest.mark.parametrize("expired", [False, True])
async def test_one_callers_words_never_reach_the_next_ones_case(bot, monkeypatch, expired):
    await bot.say(f"{PRIYA} I did not make the Nimbus Music charge, I was in hospital.")
    if expired:
        later = bot.journal.clock() + 31 * 60
        monkeypatch.setattr(bot.journal, "clock", lambda: later)
        await bot.say("Hello?")
        monkeypatch.undo()
    await bot.say(f"I am {DANIEL}.", "I did not make the Harlow Cycles charge.", "Yes.")
    (case,) = bot.stored()
    assert "hospital" not in case["statement"]


async def test_nothing_given_in_pieces_is_stored_and_the_caller_is_still_verified(bot):
    pieces = ["My card number is 4539 1488", "0343 6467, security code", "918"]
    await bot.say(f"{CHARGE} My SSN is 219-09-9999.", *pieces[:2], pieces[2])
    reply = await bot.say("Priya Raghunathan", "17 August", "1991", sender="caller")
    await bot.say("Get me a person.")
    events = [e["text"] for row in bot.rows(conversations) for e in row.state["events"]]
    stored = [row.said for row in bot.rows(turns)] + [row.text for row in bot.rows(ticket_notes)]
    kept = " ".join([*stored, *(text for text in events if "-DSK-" not in text)])
    assert [s for s in ("4539", "1488", "0343", "918", "9999", "August", "1991") if s in kept] == []
    assert "date of birth" not in reply
    assert bot.tickets()[0].customer_id == "NB-CUST-4820"

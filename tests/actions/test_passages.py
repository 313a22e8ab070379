"""A question gets the company's own passage wherever it comes, or else is owned up to."""

import json
from decimal import Decimal

import pytest

from lib import demo
from recourse.help.passage import Passage
from recourse.journal.schema import unanswered
from recourse.library import Library, shelve
from recourse.understanding.searching import index
from tests.support.assistant import PRIYA
from tests.support.claude_stand_in import API_KEY, ClaudeStandIn, error, message

DISPUTE = f"{PRIYA} I did not make the Nimbus Music charge."
SCORE = Passage(("Will a dispute lower my credit score?",), "No. We tell no credit agency of it.")
CARD = Passage(("When will my replacement card come?",), "It is posted within 4 working days.")
PRINTER = Passage(("Must I print a label?",), "No. Any Parcelpoint prints it from your reference.")
PIN = Passage(("Forgotten PIN",), "Choose {{ 7 * 7 }} or {name} in the app. <b>Never</b> share it.")
WINDOW = Passage(("How long do I have to return an item?",), "You can return it within 60 days.")
SENTENCES = [
    f"Step {n} of washing wool is to be gentle, and to use only cold water." for n in "ABCDEFG"
]
WOOL = Passage(("How do I wash wool?",), " ".join(SENTENCES))
PAGE = [SCORE, CARD, PRINTER, PIN, WINDOW, WOOL]


@pytest.fixture
def start(start_assistant):
    async def start(**settings):
        bot = await start_assistant(**settings)
        shelve(bot.journal.help_page, PAGE)
        return bot

    return start


@pytest.fixture
async def bot(start):
    return await start()


@pytest.mark.parametrize(
    ("question", "passage"),
    [
        ("would contesting a payment count against me with a mortgage lender", SCORE),
        ("how many days till the new plastic lands on my doormat", CARD),
        ("we haven't got a printer in the house", PRINTER),
        ("I can't remember the number that I type in at the till", PIN),
    ],
)
async def test_a_stranger_gets_the_passage_word_for_word(bot, question, passage):
    assert (
        await bot.say(question)
        == f'Under "{passage.headings[0]}", our help page says: {passage.text}'
    )


async def test_what_the_page_lacks_is_admitted_noted_and_can_go_to_the_desk(bot):
    reply = await bot.say(f"{PRIYA} Do you offer mortgages?")
    assert "don't have an answer" in reply
    assert "help page says" not in reply
    assert [row.said for row in bot.rows(unanswered)] == ["Do you offer mortgages?"]
    assert bot.tickets() == []
    await bot.say("Talk to a person")
    assert [ticket.topic for ticket in bot.tickets()] == ["question"]


@pytest.mark.parametrize(
    ("heading", "covered", "uncovered"),
    [
        ("Do you deliver to Ireland?", "can you post to Dublin", "do you deliver to Norway?"),
        ("Can I wash my trainers?", "can I wash these shoes?", "can I wash my duvet?"),
    ],
)
async def test_a_passage_on_one_country_or_range_is_not_told_of_another(
    bot, heading, covered, uncovered
):
    shelve(bot.journal.help_page, [Passage((heading,), "Yes, certainly."), SCORE])
    assert "Yes, certainly." in await bot.say(covered)
    assert "Yes, certainly." not in await bot.say(uncovered, sender="other")


async def test_a_question_at_a_read_back_files_nothing_and_loses_nothing(bot):
    reply = await bot.say(DISPUTE, "Hang on, does this hurt my credit score?")
    assert SCORE.text in reply
    assert reply.endswith("saying that you did not make it?")
    assert bot.stored() == []
    assert "NB-DSP-" in await bot.say("Yes.")


async def test_a_question_beside_a_request_is_answered_first(bot):
    reply = await bot.say(f"{DISPUTE} Will that hurt my credit score?")
    assert reply.index(SCORE.text) < reply.index("Shall I file")


async def test_a_question_after_a_clear_yes_is_answered_after_the_filing(bot):
    reply = await bot.say(DISPUTE, "Yes. Does it show up on my credit file?")
    assert reply.index("NB-DSP-") < reply.index(SCORE.text)


@pytest.mark.parametrize(
    "answer",
    [
        "Yes, if it doesn't hurt my credit score",
        "Yes, does it hurt my credit score, use the other card",
    ],
)
async def test_a_question_does_not_smuggle_in_a_condition_or_a_change(bot, answer):
    await bot.say(DISPUTE, answer)
    assert bot.stored() == []


async def test_a_farewell_at_a_read_back_is_told_that_a_yes_is_still_needed(bot):
    assert (await bot.say(DISPUTE, "That's all, goodbye")).endswith("you did not make it?")
    assert bot.stored() == []


async def test_a_question_while_being_verified_is_answered_and_the_request_goes_on(bot):
    reply = await bot.say(
        "I did not make the Nimbus Music charge.", "does a dispute hurt my credit"
    )
    assert SCORE.text in reply
    assert "Nimbus Music" in await bot.say(PRIYA)


async def test_a_charge_is_picked_from_those_that_a_question_listed(bot):
    await bot.say(f"{PRIYA} How much have I spent at Kestrel Grocers?")
    assert "890 rupees at Kestrel" in await bot.say("I want to dispute the smaller one")


async def test_only_wondering_starts_nothing(bot):
    token = bot.token(demo.SHOPPER)
    reply = await bot.say("I might return the canvas bag, don't start anything yet", token=token)
    assert "Shall I" not in reply


async def test_a_passage_that_the_settings_contradict_gives_way_to_them(start):
    question = "How long do I have to return something?"
    assert "within 30 days" in await (await start()).say(question)
    assert WINDOW.text in await (await start(return_window_days=60)).say(question, sender="other")


async def test_a_fee_that_the_passage_leaves_out_is_told_too(start):
    bot = await start(return_fee=Decimal("4.50"))
    shelve(bot.journal.help_page, [Passage(("Who pays return postage?",), "We send a label.")])
    reply = await bot.say("Do I have to pay to send something back?")
    assert "We send a label." in reply
    assert "A fee of $4.50" in reply


async def test_a_call_gets_a_long_passage_in_whole_sentences(bot):
    parts = [await bot.say("How should I wash wool?", spoken=True)]
    parts += [await bot.say(line, spoken=True) for line in ("Yes please.", "Tell me the rest.")]
    assert [sum(s in part for s in SENTENCES) for part in parts] == [3, 3, 1]
    assert ["tell me the rest" in part for part in parts] == [True, True, False]
    assert WOOL.text in await bot.say("How should I wash wool?", sender="typist")


async def test_a_page_imported_again_is_used_with_no_restart(bot):
    assert CARD.text in await bot.say("When does my new card arrive?")
    shelve(bot.journal.help_page, [Passage(CARD.headings, "It takes a fortnight."), SCORE])
    assert "a fortnight" in await bot.say("When does my new card arrive?")


async def test_a_page_embedded_by_another_encoder_is_embedded_again(bot):
    page = bot.journal.help_page
    page.replace([SCORE, CARD], "an older encoder", b"of another shape")
    assert Library(page).index().search("when is the new card due", ("bank",))[0].passage == CARD
    assert page.get().encoder == index.search_encoder().fingerprint


async def test_with_no_encoder_it_goes_by_a_headings_words(bot, monkeypatch):
    monkeypatch.setattr("recourse.library.search_encoder", lambda: None)
    shelve(bot.journal.help_page, [SCORE, CARD, PRINTER])
    assert CARD.text in await bot.say("When will my replacement card come?")
    assert "help page says" not in await bot.say("When will my mortgage offer come?")


def choice(heading):
    def reply(turn):
        shown = (label for label, p in turn["passages"].items() if heading in p["headings"])
        return message(json.dumps({"passage": next(shown, "none")}))

    return reply


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (choice(SCORE.headings[0]), SCORE),
        (choice("None of them"), None),
        (message(json.dumps({"passage": "Cards are free for ever."})), CARD),
        (error(529), CARD),
    ],
)
async def test_claude_may_choose_a_passage_and_cannot_write_one(start, monkeypatch, reply, told):
    monkeypatch.setattr("recourse.understanding.claude.reader.is_in_doubt", bool)
    with ClaudeStandIn(usually=reply) as api:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        bot = await start(anthropic_api_key=API_KEY, claude_timeout=60)
        said = await bot.say(f"{PRIYA} How long does a replacement card take to arrive?")
    assert [p for p in PAGE if p.text in said] == ([told] if told else [])
    assert "for ever" not in said
    assert [turn["question"] for turn in api.turns] == [
        "How long does a replacement card take to arrive?"
    ]

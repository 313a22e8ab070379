"""From a reading to commands, with a reader that gives whatever reading it is handed."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from recourse.settings import Settings
from recourse.understanding.going_back import Stacked
from recourse.understanding.interpreter import Interpreter, Situation
from recourse.understanding.local.reader import LocalReader
from recourse.understanding.reading import (
    Context,
    Days,
    Mention,
    Question,
    Request,
    Sum,
    TurnReading,
)

WORDS = "their words"
NAMING, AN_ORDER = (
    Request(mention=Mention("the gym")),
    Request(mention=Mention(orders=("WS20417",))),
)
A_REFERENCE = Mention(codes=("WSRMA7K2M9Q",))
REFUND_TIMING = Question("refund_timing")

WHICH_CHARGE = Situation(flow="dispute_charge", asked_slot="dispute_details")
WHICH_ITEM = Situation(flow="return_item", asked_slot="return_details")
CONTACT = Situation(flow="talk_to_desk", asked_slot="contact_details")
READ_BACK = Situation(
    {"dispute_proposal": {"act": "file"}}, "dispute_charge", "dispute_answer", "Shall I file it?"
)


class ScriptedReader:
    def __init__(self, reading):
        self.reading = reading

    async def read(self, text, context, records):
        self.text, self.context = text, context
        return self.reading


def reads(*parts, **rest):
    """Each part is a flow, a request or a question."""
    parts = [Request(part) if isinstance(part, str) else part for part in parts]
    requests, questions = (
        [p for p in parts if isinstance(p, kind)] for kind in (Request, Question)
    )
    return TurnReading(tuple(requests), tuple(questions), **rest)


def signals(*given):
    return TurnReading(signals=given)


def in_brief(command):
    match command:
        case {"command": "start flow", "flow": flow}:
            return flow
        case {"command": "set slot", "value": value, "extractor": "LLM"}:
            return f"answer {value}"
        case {"command": "set slot", "value": value}:
            return f"unguarded {value}"
        case {"command": "clarify", "options": [guess]}:
            return f"{guess}?"
    return command["command"]


async def commands_for(reading, situation=None, **settings):
    interpreter = Interpreter(Settings(**settings), ScriptedReader(reading))
    interpretation = await interpreter.interpret(WORDS, situation or Situation())
    return ", ".join(map(in_brief, interpretation.commands))


@pytest.mark.parametrize(
    ("reading", "commands"),
    [
        (reads("dispute_charge"), "dispute_charge"),
        (reads("dispute_charge", "dispute_charge", signals=("greets", "thanks")), "dispute_charge"),
        (reads("dispute_charge", "block_card"), "block_card, dispute_charge"),
        (reads("return_item", REFUND_TIMING), "refund_question, return_item"),
        (reads("return_item", REFUND_TIMING, signals=("refrains",)), "refund_question"),
        (reads(Question("stock")), "answer_question"),
        (reads("block_card", signals=("wants_person",)), "block_card, talk_to_desk"),
        (reads("order_status", signals=("wants_person",)), "talk_to_desk"),
        (reads(Request(mention=A_REFERENCE)), "filing_status"),
        (reads(Request("dispute_status", A_REFERENCE)), "filing_status"),
        (reads(Request("amend_return", A_REFERENCE)), "amend_return"),
        (reads(AN_ORDER), "order_status"),
        (reads(AN_ORDER, guess="return_item"), "return_item"),
        (reads(AN_ORDER, guess="change_order"), "order_status"),
        (signals("introduces", "greets"), "identify_caller"),
        (signals("thanks", "leaves"), "say_goodbye"),
        (signals("takes_back"), "cancel"),
        (signals("waits"), "acknowledge"),
        (reads(stance="yes", signals=("thanks",)), "acknowledge"),
        (reads(guess="block_card", confidence=0.3), "block_card?"),
        (reads("settle_filing"), "cannot handle"),
        (reads(), "cannot handle"),
    ],
)
async def test_with_no_question_open_a_reading_starts_flows(reading, commands):
    assert await commands_for(reading) == commands


@pytest.mark.parametrize(
    ("lines", "commands"), [("disputes", "block_card"), ("returns", "return_item")]
)
async def test_a_line_that_is_off_starts_nothing(lines, commands):
    assert await commands_for(reads("block_card", "return_item"), lines=lines) == commands


async def test_contact_details_are_taken_only_for_a_ticket():
    reading, with_a_ticket = reads(contact="ada@example.com"), Situation({"desk_ticket": "T1"})
    assert await commands_for(reading, with_a_ticket) == "leave_contact"
    assert await commands_for(reading) == "cannot handle"


@pytest.mark.parametrize(
    ("situation", "reading", "commands"),
    [
        (WHICH_CHARGE, reads(), f"answer {WORDS}"),
        (WHICH_CHARGE, reads("dispute_charge"), f"answer {WORDS}"),
        (WHICH_CHARGE, reads("return_item", confidence=0.8), f"answer {WORDS}"),
        (WHICH_CHARGE, reads("return_item"), "return_item"),
        (WHICH_CHARGE, reads("order_status", confidence=0.5), f"answer {WORDS}"),
        (WHICH_CHARGE, reads(NAMING, signals=("takes_back",)), f"answer {WORDS}"),
        (WHICH_CHARGE, reads("dispute_status"), "dispute_status"),
        (WHICH_CHARGE, reads("block_card", confidence=0.5), "block_card"),
        (WHICH_CHARGE, reads(REFUND_TIMING), "refund_question"),
        (WHICH_CHARGE, reads(NAMING, REFUND_TIMING), f"refund_question, unguarded {WORDS}"),
        (WHICH_CHARGE, signals("wants_repeat"), "repeat_last"),
        (WHICH_CHARGE, signals("wants_person"), "cancel flow, talk_to_desk"),
        (WHICH_CHARGE, signals("takes_back"), "cancel flow, cancel"),
        (WHICH_CHARGE, signals("leaves"), "cancel flow, say_goodbye"),
        (WHICH_ITEM, reads("amend_return"), f"answer {WORDS}"),
        (CONTACT, reads("change_order", contact="ada@example.com"), f"answer {WORDS}"),
        (CONTACT, reads("block_card"), "cancel flow, block_card"),
    ],
)
async def test_a_turn_answers_the_open_question_unless_it_is_clearly_something_else(
    situation, reading, commands
):
    assert await commands_for(reading, situation) == commands


@pytest.mark.parametrize(
    ("reading", "commands"),
    [
        (reads(stance="yes"), "answer yes"),
        (reads(REFUND_TIMING, stance="yes"), "answer yes"),
        (reads("block_card", stance="yes"), "answer yes"),
        (reads(stance="no"), "answer no"),
        (reads(stance="unsure"), "answer other"),
        (reads(NAMING), "answer other"),
        (reads(NAMING, REFUND_TIMING), "answer other"),
        (signals("takes_back"), "answer other"),
        (signals("thanks"), "answer other"),
        (reads(REFUND_TIMING), "refund_question"),
        (reads("block_card"), "block_card"),
        (reads(stance="no", signals=("wants_person",)), "cancel flow, talk_to_desk"),
    ],
)
async def test_a_read_back_is_answered_yes_only_by_a_yes(reading, commands):
    assert await commands_for(reading, READ_BACK) == commands


async def test_a_flow_that_cannot_be_gone_back_to_yet_says_so():
    stack = [Stacked("dispute_charge"), Stacked("block_card", linked=True)]
    situation = Situation(flow="block_card", asked_slot="block_choice", stack=stack)
    assert await commands_for(reads("dispute_charge"), situation) == "finish_first, dispute_charge"


async def test_the_reader_is_told_the_situation_and_no_birth_date_or_card_number():
    reader = ScriptedReader(reads())
    settings = Settings(as_of=datetime(2026, 9, 30, 12, tzinfo=UTC), locale="en_US")
    text = "I was born 17 August 1991 and my card is 4242 4242 4242 4242"
    await Interpreter(settings, reader).interpret(text, READ_BACK)
    assert "my card" in reader.text
    assert "1991" not in reader.text
    assert "4242 4242" not in reader.text
    assert reader.context == Context(
        ("bank", "shop"),
        today=date(2026, 9, 30),
        day_first=False,
        line="bank",
        flow="dispute_charge",
        asked="dispute_answer",
        question="Shall I file it?",
        act="file",
    )


async def test_a_guess_is_put_to_the_caller_and_a_yes_only_starts_the_flow(bot, monkeypatch):
    script = {
        "Card trouble.": reads(guess="block_card", confidence=0.3),
        "Yes.": reads(stance="yes"),
    }
    monkeypatch.setattr(LocalReader, "read_now", lambda _, text, context: script[text])
    assert "Would you like to block a card?" in await bot.say("Card trouble.", token=bot.token())
    assert "Which card" in await bot.say("Yes.", token=bot.token())
    assert bot.stored("card_blocks") == []


A_FULL_MENTION = Mention(
    "the first café one",
    sums=(Sum((Decimal("12.50"), Decimal(1250)), marked=True, role="due"),),
    days=(Days(date(2026, 9, 1), date(2026, 9, 7)),),
    card_endings=("0042",),
    pointer="other",
    position=0,
)


@pytest.mark.parametrize(
    "reading",
    [
        reads(),
        reads(Request(), stance="no", signals=("thanks",), confidence=0, reader="claude"),
        reads(
            Request("dispute_charge", A_FULL_MENTION, "excluded", "adds", "made", quantity=2),
            Question("price", A_FULL_MENTION),
        ),
    ],
)
def test_a_reading_comes_back_whole_from_a_tracker(reading):
    assert TurnReading.from_json(json.loads(json.dumps(reading.as_json()))) == reading


@pytest.mark.parametrize("stored", [None, "yes", {"stance": "certainly"}, {"requests": [7]}])
def test_what_is_not_a_reading_comes_back_as_none(stored):
    assert TurnReading.from_json(stored) is None

"""File first, then ask."""

import pytest

from lib import demo
from lib.filing import Answer
from lib.policy import Policy
from recourse.case_service.client import CaseClient, Exchange
from recourse.journal.schema import attempts

SOFA = ("The sofa from Oakum Furniture never arrived.", "Yes.")


@pytest.fixture
def imogen(bot):
    return lambda *lines, **options: bot.say(*lines, token=bot.token(demo.ROBBED), **options)


def notes(bot, kind="disputes"):
    return [note["text"] for case in bot.stored(kind) for note in case.get("notes", ())]


async def test_answers_become_notes_and_the_statement_stays(bot, imogen):
    reply = await imogen(*SOFA)
    assert (
        reply.index("NB-DSP-") < reply.index("goes on the case") < reply.index("When was it due?")
    )
    answers = ["It was due on the 1st", "I emailed them twice and heard nothing"]
    assert "merchant" in await imogen(answers[0])
    assert "?" not in await imogen(answers[1])
    (case,) = bot.stored()
    assert (notes(bot), case["statement"], case["version"]) == (answers, SOFA[0], 1)


async def test_what_was_already_said_is_not_asked(imogen):
    said = "The Oakum sofa never arrived. It was due last Tuesday, and they ignore my emails."
    assert "?" not in await imogen(said, "Yes.")


async def test_nothing_is_asked_while_a_read_back_waits_and_three_at_most(imogen):
    said = "The Oakum sofa never arrived. Also I cancelled Redgate Garage and was still charged."
    assert "goes on the case" not in await imogen(said, "Yes.")
    replies = [await imogen(line) for line in ("Yes.", "skip", "no idea", "skip")]
    assert [reply.endswith("?") for reply in replies] == [True, True, True, False]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("thanks, bye", "Goodbye"),
        ("Yes.", "nothing new"),
        ("say that reference slowly", "NB-DSP-"),
        ("How much did I spend at Fernhill Bakery?", "$11.20"),
        ("I did not make the Quickstop charge", "Shall I file"),
        ("I also want to dispute another charge", "Which charge"),
        ("block my debit card", "Shall I block"),
        ("actually no, withdraw that", "Shall I withdraw"),
        ("I want to talk to a person", "NB-DSK-"),
        ("I'd rather not say", "That's fine"),
    ],
)
async def test_anything_else_is_not_taken_for_an_answer(bot, imogen, line, told):
    assert told in await imogen(*SOFA, line)
    assert not notes(bot)


async def test_a_question_is_answered_and_ours_is_put_once_more(bot, imogen):
    assert (await imogen(*SOFA, "What was my latest charge?")).endswith("When was it due?")
    await imogen("the 3rd of October")
    assert notes(bot) == ["the 3rd of October"]


async def test_one_answer_about_the_card_goes_on_each_of_its_charges(bot, imogen):
    await imogen("I did not make the Voltline or Marlowe charges.", "Yes.", "I had it on me")
    assert notes(bot) == ["I had it on me"] * 2


@pytest.mark.parametrize(("line", "leaves"), [("nobody else", False), ("nobody else, bye", True)])
async def test_an_answer_that_sounds_final_is_no_goodbye(bot, imogen, line, leaves):
    reply = await imogen("I did not make the Voltline charge.", "Yes.", "I had it on me", line)
    assert (notes(bot)[-1], "Goodbye" in reply) == (line, leaves)


async def test_a_note_that_got_no_reply_is_kept_and_not_called_added(bot, imogen, monkeypatch):
    await imogen(*SOFA)
    lost = Exchange(Answer("pending"), "timed out")
    monkeypatch.setattr(CaseClient, "write", lambda *_: lost)
    assert "not on the case yet" in await imogen("It was due on the 1st")
    assert [(a.kind, a.state) for a in bot.rows(attempts)][1:] == [("dispute_note", "pending")]
    assert "not confirmed" not in await imogen("Where does my dispute stand?")


async def test_a_policy_can_turn_the_questions_off(bot, imogen):
    vars(bot.settings)["policy"] = Policy(follow_ups=0)
    assert "?" not in await imogen(*SOFA)


@pytest.mark.parametrize(
    "lines",
    [
        ["Please add to my dispute that the shop has now gone bankrupt"],
        ["I want to add something to my dispute", "The shop has now gone bankrupt"],
    ],
)
async def test_a_caller_adds_to_a_case_on_a_later_call(bot, imogen, lines):
    await imogen(*SOFA)
    assert bot.stored()[0]["reference"] in await imogen(*lines, sender="next week")
    assert notes(bot) == lines[-1:]


async def test_there_must_be_a_case_to_add_to(bot, imogen):
    assert "added nothing" in await imogen("I want to add something to my dispute")
    assert not bot.rows(attempts)


@pytest.mark.parametrize(
    ("answer", "code", "told"),
    [
        ("I changed my mind", "changed_mind", "added that"),
        ("it's too small", "too_small", "next size up"),
        ("it arrived torn", "faulty", "no fee after all"),
    ],
)
async def test_a_returns_reason_is_asked_afterwards(start_assistant, answer, code, told):
    bot = await start_assistant(return_fee=5)
    assert "Why is it going back?" in await bot.say("Return the overshirt.", "Yes.")
    assert told in await bot.say(answer)
    case = bot.stored("returns")[-1]
    assert (case["reason_code"], case["status"], case["reason"]) == (code, "open", "")


async def test_what_is_wrong_with_another_item_is_not_this_ones_reason(bot):
    reply = await bot.say("Return the sneakers.", "Yes.", "The overshirt is too small, refund it")
    assert "Overshirt" in reply
    assert not notes(bot, "returns")


async def test_a_pause_leaves_our_question_open(bot, imogen):
    assert (await imogen(*SOFA, "hang on, let me think")).endswith("When was it due?")
    assert not notes(bot)


@pytest.mark.parametrize("aside", ["what is the deadline for this", "come again, slower"])
async def test_a_question_with_no_mark_is_not_an_answer(bot, imogen, aside):
    await imogen(*SOFA, aside)
    assert not notes(bot)


@pytest.mark.parametrize(
    "line", ["yes", "what is the status of it?", "also the Marlowe one was not me"]
)
async def test_only_what_tells_something_is_added(bot, imogen, line):
    await imogen(*SOFA)
    await imogen("I want to add something to my dispute", line, sender="next week")
    assert not notes(bot)

"""Answers a question wherever it comes, and remembers what it was about."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from actions import sequels
from actions.common import answers
from actions.common.base import StepAction
from actions.common.identity import identity
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from actions.disputes import DISPUTE
from actions.return_choice import RETURN
from recourse.errors import ServiceUnavailable
from recourse.understanding import topics
from recourse.understanding.reading import Question
from recourse.understanding.resolving.dispute_wish import DisputeWish
from recourse.understanding.resolving.return_wish import ReturnWish

_ABOUT_A_READ_BACK = {
    "dispute_answer": "utter_about_dispute",
    "block_answer": "utter_about_card_block",
    "return_answer": "utter_about_return",
}


class AnswerQuestion(StepAction):
    action_name = "action_answer_question"

    def perform(self, turn: Turn) -> str:
        turn.set(unverified_line=None)
        message = turn.opener((topics.ANSWER,))
        asked = [
            (question, answers.line_asked_of(turn, question)) for question in _asked(turn, message)
        ]
        if unverified := next(
            (line for _, line in asked if line and not identity(turn, line)), None
        ):
            turn.set(unverified_line=unverified)
            return "verify"
        for question, line in asked:
            if line:
                visit = Visit(turn, line)
                _remember(visit, answers.answer_from_records(visit, question, message), message)
            elif question.topic == "general" and not _is_taken_up(turn):
                _admit_not_knowing(turn)
        return "done"


def _asked(turn: Turn, message: Message) -> list[Question]:
    """A bare "and the music one?" asks the last question again."""
    if message.reading.questions or not message.reading.requests:
        return list(message.reading.questions)
    earlier = (q for m in reversed(turn.messages) for q in m.reading.questions[-1:])
    last, mention = next(earlier, None), message.reading.requests[-1].mention
    return [Question(last.topic, mention)] if last else []


def _is_taken_up(turn: Turn) -> bool:
    """What may as well be a request, and names something of theirs, is read back as one."""
    reading = turn.latest.reading
    in_doubt = reading.guess in topics.FILE.values() and not (turn.open_questions or reading.flows)
    return in_doubt and not (turn.slots.get("focus") or {}).get("filed") and sequels.take_up(turn)


def _admit_not_knowing(turn: Turn) -> None:
    about = next(filter(None, map(_ABOUT_A_READ_BACK.get, turn.open_questions[-1:])), None)
    if about or turn.open_questions or turn.slots.get("focus") or turn.latest.reading.flows:
        turn.say(about or "utter_no_answer")
    else:
        turn.say("utter_cannot_help")
        turn.say("utter_help", **answers.offer(turn))


def _remember(visit: Visit, subjects: tuple[str, ...], message: Message) -> None:
    """So that "that wasn't me" or "the large, then" can follow. A request in hand comes first."""
    turn = visit.turn
    if turn.open_questions or not subjects:
        return
    if len(subjects) == 1:
        kind = "dispute" if visit.line == "bank" else "return"
        if not (visit.focus and visit.focus.subject_id == subjects[0]):
            visit.focus_on("dispute" if kind == "dispute" else "return", subjects[0])
    if visit.line == "bank":
        DISPUTE.set_aside(turn, DisputeWish(subjects, listed=subjects))
    else:
        left = RETURN.left_lately(turn)
        wish = (
            left if left and left.shortlist == subjects else ReturnWish(subjects, listed=subjects)
        )
        RETURN.set_aside(turn, replace(RETURN.fold(visit, wish, message), queued=()))


def remember_item(turn: Turn) -> None:
    """For a question about the rules or the money, which may name an item in passing."""
    message = turn.latest
    if identity(turn, "shop") and message.reading.questions and not turn.open_questions:
        with suppress(ServiceUnavailable):
            visit = Visit(turn, "shop")
            meant = answers.items_meant(visit, message.reading.questions[0], message)
            _remember(visit, tuple(item.item_id for item in meant if len(meant) == 1), message)


class AnswerAboutRefund(StepAction):
    action_name = "action_answer_about_refund"

    def perform(self, turn: Turn) -> str:
        turn.say("utter_no_refund_promise")
        remember_item(turn)
        focus = turn.slots.get("focus") or {}
        just_told = turn.slots.get("written_at") == turn.latest.at
        if focus.get("filed") and not (
            turn.open_questions or just_told or turn.latest.reading.flows
        ):
            turn.follow_with(topics.LATEST_FILING)
        return "done"

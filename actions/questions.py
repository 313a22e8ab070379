"""Answers a question wherever it comes, and remembers what it was about."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

from actions import sequels
from actions.common import answers, passages, records
from actions.common.base import StepAction
from actions.common.identity import identity
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from actions.disputes import DISPUTE
from actions.return_choice import RETURN
from lib.records import CLAIM_KINDS
from recourse.errors import ServiceUnavailable
from recourse.understanding import topics
from recourse.understanding.reading import Question, Topic
from recourse.understanding.resolving.dispute_wish import DisputeWish
from recourse.understanding.resolving.return_wish import ReturnWish

_ABOUT_A_READ_BACK = {
    "dispute_answer": "utter_about_dispute",
    "dispute_group_answer": "utter_about_dispute",
    "return_group_answer": "utter_about_return",
    "block_answer": "utter_about_card_block",
    "return_answer": "utter_about_return",
}
_OF_THE_RULES = ("return_policy", "return_window", "return_fee", "refund_timing")


class AnswerQuestion(StepAction):
    action_name = "action_answer_question"
    # What is asked if its flow is started by name, or guessed, with no question.
    usual_topic: ClassVar[Topic | None] = None

    def perform(self, turn: Turn) -> str:
        turn.set(unverified_line=None)
        message = turn.opener(topics.ANSWERING)
        if _wants_the_rest(turn, message):
            passages.tell_the_rest(turn)
            return "done"
        asked = [(q, answers.line_asked_of(turn, q)) for q in self._questions(turn, message)]
        if unverified := [line for _, line in asked if line and not identity(turn, line)]:
            turn.set(unverified_line=unverified[0])
            if turn.flow != topics.ANSWER:  # Only that flow verifies.
                turn.follow_with(topics.ANSWER, at=message.at, then=_waiting(turn, message))
            return "verify"
        for question, line in asked:
            if question.topic == "general" and not question.passage and _is_taken_up(turn):
                continue
            subjects = answers.answer(turn, question, message, _when_not_known(turn))
            if line:
                _remember(Visit(turn, line), subjects, message)
            elif question.topic in _OF_THE_RULES:
                _remember_item(turn, question, message)
        _go_on(turn, message, [question for question, _ in asked])
        return "done"

    def _questions(self, turn: Turn, message: Message) -> list[Question]:
        """A bare "and the music one?" asks the last question again."""
        reading = message.reading
        if reading.questions or self.usual_topic:
            return list(reading.questions) or [Question(self.usual_topic or "general")]
        earlier = (q for m in reversed(turn.messages) for q in m.reading.questions[-1:])
        last = next(earlier, None)
        return [Question(last.topic, r.mention) for r in reading.requests[-1:] if last]


class AnswerAboutRefund(AnswerQuestion):
    action_name, usual_topic = "action_answer_about_refund", "refund_timing"


class ExplainReturnPolicy(AnswerQuestion):
    action_name, usual_topic = "action_explain_return_policy", "return_window"


def _wants_the_rest(turn: Turn, message: Message) -> bool:
    reading = message.reading
    agrees = reading.stance == "yes" and "utter_there_is_more_to_hear" in turn.last_responses()
    return not reading.questions and (agrees or "wants_rest" in reading.signals)


def _is_taken_up(turn: Turn) -> bool:
    """What may as well be a request, and names something of theirs, is read back as one."""
    reading = turn.latest.reading
    if turn.open_questions or reading.flows:
        return False
    if (turn.slots.get("focus") or {}).get("filed"):
        return sequels.take_up(turn, by_name_too=False)
    wants = reading.guess in topics.FILE.values() or any(r.remedy for r in reading.requests)
    return wants and sequels.take_up(turn)


def _when_not_known(turn: Turn) -> str:
    about = next(filter(None, map(_ABOUT_A_READ_BACK.get, turn.open_questions[-1:])), "")
    is_drafted = about == "utter_about_dispute" and turn.service_takes("drafts")
    return "utter_about_draft_dispute" if is_drafted else about


def _waiting(turn: Turn, message: Message) -> str | None:
    """A request that came beside the question, after a yes."""
    handed = turn.slots.get("follow_up") or {}
    return handed.get("then") if handed.get("at") == message.at else None


def _go_on(turn: Turn, message: Message, answered: list[Question]) -> None:
    has_just_filed = turn.slots.get("written_at") == message.at
    is_busy = turn.open_questions or message.reading.flows or has_just_filed
    awaits_money = any(q.topic == "refund_timing" and not q.passage for q in answered)
    if flow := _waiting(turn, message):
        turn.follow_with(flow, turn.slots["follow_up"]["words"], at=message.at)
    elif awaits_money and not is_busy and _has_filed(turn):
        turn.follow_with(topics.LATEST_FILING)


def _has_filed(turn: Turn) -> bool:
    """Of the record in hand, or with none in hand, of any."""
    focus = turn.slots.get("focus")
    if focus and focus["filed"]:
        return True
    visits = (Visit(turn, line) for line in turn.settings.open_lines if identity(turn, line))
    filed = (each for visit in visits for each in visit.filed_subjects(CLAIM_KINDS[visit.line]))
    with suppress(ServiceUnavailable):
        return any(not focus or subject_id == focus["subject_id"] for subject_id in filed)
    return False


def _remember(visit: Visit, subjects: tuple[str, ...], message: Message) -> None:
    """So that "that wasn't me" or "the large, then" can follow. A request in hand comes first."""
    turn = visit.turn
    if turn.open_questions or not subjects:
        return
    if len(subjects) == 1 and not (visit.focus and visit.focus.subject_id == subjects[0]):
        visit.focus_on(CLAIM_KINDS[visit.line], subjects[0])
    if visit.line == "bank":
        DISPUTE.set_aside(turn, DisputeWish(subjects, listed=subjects))
    else:
        left = RETURN.left_lately(turn)
        wish = (
            left if left and left.shortlist == subjects else ReturnWish(subjects, listed=subjects)
        )
        RETURN.set_aside(turn, replace(RETURN.fold(visit, wish, message), queued=()))


def _remember_item(turn: Turn, question: Question, message: Message) -> None:
    """A question about the rules may name an item in passing."""
    if identity(turn, "shop") and question.mention.words and not turn.open_questions:
        with suppress(ServiceUnavailable):
            visit = Visit(turn, "shop")
            meant = records.items_meant(visit, question, message)
            _remember(visit, tuple(item.item_id for item in meant if len(meant) == 1), message)

"""File first, then ask: the few questions that follow a reference, none of which need an answer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from actions.common.turn import Turn
from lib.policy import Line
from lib.records import Case, DisputeReason
from recourse.understanding import topics

RETURN_REASON = "return_reason"
_OF_THE_CARD = ("card_holder", "card_users")
_ASIDES = {
    *(*topics.ANSWERING, *topics.STATUS.values(), topics.LATEST_FILING),
    *("repeat_reference", "explain_help"),
}
_MERCHANT = "merchant_contact"
_OF_A_DISPUTE: Mapping[DisputeReason, tuple[str, ...]] = {
    "not_recognised": _OF_THE_CARD,
    "not_made": _OF_THE_CARD,
    "not_received": ("due_date", _MERCHANT),
    "not_as_described": ("received_date", _MERCHANT),
    "cancelled": ("cancel_date", _MERCHANT),
    "refund_not_received": ("refund_promise", _MERCHANT),
    "paid_otherwise": ("other_payment", _MERCHANT),
    "cash_not_dispensed": ("cash_given",),
}


@dataclass(frozen=True)
class Ask:
    """`since` is when the request began: what was said from then on may have answered it."""

    topic: str
    line: Line
    cases: tuple[Case, ...]
    subject: str
    since: float


@dataclass(frozen=True)
class Interview:
    """`subjects` counts what was filed, since with one there is no need to say which is meant."""

    waiting: tuple[Ask, ...] = ()
    subjects: int = 0
    asked: tuple[Ask, ...] = ()
    question: str = ""
    repeated: bool = False


def topics_for(reason: DisputeReason) -> tuple[str, ...]:
    return _OF_A_DISPUTE.get(reason, (_MERCHANT,))


def current(turn: Turn) -> Interview:
    return turn.load("interview", Interview) or Interview()


def plan(turn: Turn, case: Case, subject: str, about: Iterable[str]) -> None:
    """Who had a card is asked once, for all of its charges."""
    earlier = current(turn)
    interview = Interview() if earlier.asked else earlier
    since, waiting = turn.opener((topics.FILE[case.line],)).at, list(interview.waiting)
    cases = (replace(case, details={}),)
    for topic in about:
        shared = next((a for a in waiting if a.topic == topic and topic in _OF_THE_CARD), None)
        if shared:
            waiting[waiting.index(shared)] = replace(shared, cases=(*shared.cases, *cases))
        else:
            told_since = 0 if topic in _OF_THE_CARD else since
            waiting.append(Ask(topic, case.line, cases, subject, told_since))
    turn.set(interview=Interview(tuple(waiting), interview.subjects + 1))


def go_on(turn: Turn) -> None:
    """Called as a request ends. Any turn that neither filed nor answered ends the interview."""
    interview, message = current(turn), turn.latest
    if turn.has_other_requests or turn.slots.get("follow_up_asked_at") == message.at:
        return
    filed = turn.slots.get("written_at") == message.at and not interview.asked
    is_leaving = {"leaves", "wants_person"} & set(message.reading.signals)
    answered = {topics.TAKE_ANSWER, topics.TEXT_REFERENCE} & set(message.started)
    if not is_leaving and (filed or answered):
        _ask_next(turn, interview)
    elif not is_leaving and _only_asked_back(turn, interview):
        _ask(turn, replace(interview, repeated=True))
    elif interview != Interview():
        turn.set(interview=None)


def _only_asked_back(turn: Turn, interview: Interview) -> bool:
    asked_last = [reply["text"] for reply in turn.last_replies()[-1:]] == [interview.question]
    started = {*turn.latest.started}
    is_an_aside = (started and started <= _ASIDES) or "waits" in turn.latest.reading.signals
    return bool(asked_last and is_an_aside) and not interview.repeated


def _ask_next(turn: Turn, interview: Interview) -> None:
    waiting = [ask for ask in interview.waiting if not _was_said(turn, ask, interview)]
    if not waiting or len(interview.asked) >= turn.settings.policy.follow_ups:
        turn.set(interview=None)
        return
    if not interview.asked:
        turn.say("utter_answers_go_on_the_case", kept=turn.service_takes("notes"))
    ask, *rest = waiting
    asked = (*interview.asked, ask)
    _ask(turn, replace(interview, waiting=tuple(rest), asked=asked, repeated=False))


def _ask(turn: Turn, interview: Interview) -> None:
    ask = interview.asked[-1]
    names_it = interview.subjects > 1 and ask.topic not in _OF_THE_CARD
    response, about = f"utter_follow_up_{ask.topic}", {"subject": ask.subject if names_it else ""}
    turn.say(response, **about)
    question = turn.rendered(response, **about)[0]
    turn.set(interview=replace(interview, question=question), follow_up_asked_at=turn.latest.at)


def _was_said(turn: Turn, ask: Ask, interview: Interview) -> bool:
    """An answer about one charge's merchant says nothing of the next one's."""
    of_others = [earlier for earlier in interview.asked if earlier.cases != ask.cases]
    said = (message for message in turn.messages if message.at >= ask.since)
    told = (m for m in said if not (of_others and topics.TAKE_ANSWER in m.started))
    return any(ask.topic in message.reading.facts for message in told)

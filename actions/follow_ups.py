"""Takes the answer to a follow-up question, and what a caller adds to a case on a later call."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar, Literal

from actions import return_claims, sequels
from actions.common import interview, lines, notes
from actions.common.base import StepAction
from actions.common.errands import Errand, Heard
from actions.common.facts import ErrandAction, Facts
from actions.common.identity import identity
from actions.common.interview import Ask
from actions.common.misses import count_miss
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from actions.dispute_status import DisputeInquiry
from actions.orders import ReturnInquiry
from lib.policy import Line
from lib.records import Case, CaseKind, ReturnReason
from lib.return_terms import SHOPS_FAULT, terms_for
from recourse.errors import ServiceUnavailable
from recourse.understanding import topics
from recourse.understanding.reading import TurnReading
from recourse.understanding.resolving.picking import LISTED
from recourse.understanding.resolving.return_wish import ReturnWish
from recourse.understanding.resolving.returns import reason_in

# What follows our question. A `remark` gives no known fact, and goes on the case all the same.
_Reply = Literal["answer", "answer_and_request", "request", "remark", "yes", "declines"]


class TakeAnswer(StepAction):
    action_name = "action_take_answer"

    def perform(self, turn: Turn) -> str:
        held, reading = interview.current(turn), turn.latest.reading
        ask = held.asked[-1] if held.asked else None
        if ask is None or identity(turn, ask.line) is None:
            turn.say("utter_no_open_question")
        elif {"skip", "no_more"} & set(reading.details):
            turn.say("utter_skipped")
            turn.set(interview=held if "skip" in reading.details else None)
        else:
            _take(Visit(turn, ask.line), ask, held.question)
        return "done"


def _take(visit: Visit, ask: Ask, question: str) -> None:
    turn, reading, reply = visit.turn, visit.turn.latest.reading, _reply_to(visit, ask)
    if _is_taken_up(turn, reply, ask.line):
        return
    if reply == "yes":  # It may be the yes to the read-back, come again.
        turn.say("utter_no_open_question")
        turn.set(interview=None)
    elif reply == "declines":
        turn.say("utter_skipped")
    elif reply != "request":
        reason = _reason_given(reading, ask)
        listed = reason if reason in turn.settings.policy.return_reasons else None
        noted = notes.add(turn, ask.cases, ask.topic, question, turn.latest.words, listed)
        if reason and reply == "answer":
            _tell_what_it_changes(visit, noted or ask.cases, reason)
    if "block_card" in reading.flows:
        _block_unless_done(visit)
    elif reply in ("request", "answer_and_request"):
        own = (flow for flow in reading.flows if flow in topics.enabled(turn.settings.open_lines))
        turn.follow_with(next(own, topics.FILE[ask.line]), turn.latest.words)


def _reply_to(visit: Visit, ask: Ask) -> _Reply:
    reading = visit.turn.latest.reading
    # "I paid with PayPal" may name a merchant of theirs, and still be just what was asked.
    is_to_the_point = ask.topic in reading.facts and not any(r.link for r in reading.requests)
    if not is_to_the_point and _names_another(visit, ask.cases):
        return "request"
    asks_outright = "request" in reading.details
    wants_more = any(r.remedy or (r.flow and r.link == "adds") for r in reading.requests)
    if reading.facts or _reason_given(reading, ask):
        asks_too = asks_outright or (wants_more and ask.line == "shop")
        return "answer_and_request" if asks_too else "answer"
    if asks_outright or wants_more:
        return "request"
    if _only_takes_a_stance(reading):
        return "yes" if reading.stance == "yes" else "declines"
    return "remark"


def _reason_given(reading: TurnReading, ask: Ask) -> ReturnReason | None:
    return reason_in(reading.requests) if ask.topic == interview.RETURN_REASON else None


def _is_taken_up(turn: Turn, reply: _Reply, line: Line) -> bool:
    if reply in ("answer", "answer_and_request"):
        return False
    if reply == "request":
        return sequels.take_up(turn)
    # A date or a sum that answers us would seem to pick another charge.
    return sequels.take_up(turn, by_name_too=False, only_to_undo=line == "bank")


def _only_takes_a_stance(reading: TurnReading) -> bool:
    return bool(reading.stance) and not (reading.facts or any(r.reason for r in reading.requests))


def _block_unless_done(visit: Visit) -> None:
    """That it was stolen is an answer, and also a request, unless they have just seen to that."""
    if not visit.turn.has_said("utter_card_block_open"):
        visit.turn.follow_with("block_card", visit.turn.latest.words)


def _tell_what_it_changes(visit: Visit, cases: Sequence[Case], reason: ReturnReason) -> None:
    with suppress(ServiceUnavailable):
        item = visit.account.item(item_id := cases[0].subject_id)
        case = cases[0] if cases[0].details else visit.account.live_case("return", item_id)
        if item is None or case is None or case.details["resolution"] == "exchange":
            return
        return_claims.mention_the_next_size(visit, item, reason, case.details["quantity"])
        # Only if the case now shows the fault, since that is what the returns team goes by.
        is_waived = case.details.get("reason_code") in SHOPS_FAULT
        has_fee = terms_for(item, visit.turn.settings.policy).fee
        if is_waived and has_fee and case.details["resolution"] == "return":
            visit.turn.say("utter_fee_waived")


def _names_another(visit: Visit, cases: Sequence[Case]) -> bool:
    with suppress(ServiceUnavailable):
        account, subjects = visit.account, {case.subject_id for case in cases}
        theirs = {c.merchant for c in account.charges if c.transaction_id in subjects}
        theirs |= {item.name for item in account.items if item.item_id in subjects}
        others = replace(
            account,
            charges=tuple(charge for charge in account.charges if charge.merchant not in theirs),
            items=tuple(item for item in account.items if item.name not in theirs),
        )
        return lines.names_a_record(visit, visit.turn.latest, in_a_story_too=False, among=others)
    return False


class _DisputeAddition(DisputeInquiry):
    name, flows = "addition", ("add_to_dispute",)

    def candidates(self, visit: Visit) -> list[str]:
        return visit.filed_subjects("dispute")


class _ReturnAddition(ReturnInquiry):
    name, flows = "addition", ("add_to_return",)

    def opening(self, visit: Visit, messages: Sequence[Message]) -> ReturnWish:
        filed, focus = tuple(visit.filed_subjects("return")), visit.focus
        in_hand = (focus.subject_id,) if focus and focus.subject_id in filed else filed
        return ReturnWish(in_hand, listed=filed)


class AddToDispute(ErrandAction):
    action_name = "action_add_to_dispute"
    facts = ("addition_lacks",)
    errand: ClassVar[Errand[Any]] = _DisputeAddition()
    kind: ClassVar[CaseKind] = "dispute"

    def establish(self, heard: Heard[Any]) -> Facts | None:
        visit, turn = heard.visit, heard.visit.turn
        opener = turn.opener(self.errand.flows)
        # What they add may name any shop or item, and is not a choice of another case.
        is_told = heard.answered == topics.ADDITION_SLOT
        meant = (heard.before if is_told else heard.wish).shortlist or heard.before.shortlist
        cases = [*filter(None, (visit.account.live_case(self.kind, subject) for subject in meant))]
        if not cases:
            turn.say("utter_no_case_to_add_to")
            return {}
        subjects = tuple(case.subject_id for case in cases)
        self.errand.keep(turn, replace(heard.wish, shortlist=subjects, queued=()))
        listed = [visit.label(self.kind, subject) for subject in subjects[:LISTED]]
        turn.set(addition_choices={"listed": listed, "reference": cases[0].reference})
        if len(cases) > 1:
            return {"addition_lacks": "case"} if heard.may_ask("addition_choice") else None
        if not is_told and "with_words" not in opener.reading.details:
            return {"addition_lacks": "words"}
        reading, filing = turn.latest.reading, topics.FILE[visit.line]
        if is_told and filing in reading.flows and _names_another(visit, cases):
            turn.follow_with(filing, turn.latest.words)
            return {}
        if is_told and (_only_takes_a_stance(reading) or not reading.requests):
            if reading.stance == "no":
                turn.say("utter_stopped")
            return {} if reading.stance == "no" or count_miss(turn) else {"addition_lacks": "words"}
        turn.say("utter_adding_to", subject=listed[0], reference=cases[0].reference)
        notes.add(turn, cases, "addition", "", (turn.latest if is_told else opener).words)
        visit.focus_on(self.kind, subjects[0], filed=True)
        return {}


class AddToReturn(AddToDispute):
    action_name = "action_add_to_return"
    errand, kind = _ReturnAddition(), "return"

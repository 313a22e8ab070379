"""Tells a customer where a case or filing stands, from what the case service has shown."""

from __future__ import annotations

from collections.abc import Sequence

from actions.common import handover, replies
from actions.common.turn import Turn
from actions.common.visit import Standing, Visit
from lib import cards, labels, return_rules
from lib.records import CLAIM_KINDS, Account, Case, CaseKind, Item
from lib.return_terms import terms_for
from recourse import telling
from recourse.journal.attempt import Attempt
from recourse.journal.news import Untold

MOST_TOLD = 3


def tell_case(turn: Turn, case: Case, account: Account, subject: str = "") -> None:
    turn.tell(turn.teller.case(case, account, subject))


def tell_refusal(turn: Turn, reason: str | None, subject: str = "") -> None:
    turn.tell([telling.refusal(reason, turn.responses, subject)])


def tell_item_refusal(turn: Turn, reason: str, item: Item) -> None:
    """Unlike a case service's refusal, ours knows the length of the window."""
    if reason == "window_closed" and item.delivery_assumed:
        turn.say("utter_window_has_closed", subject=labels.item(item))
        return
    terms = terms_for(item, turn.settings.policy)
    days = 0 if terms.return_by else terms.window_days
    turn.say(f"utter_refused_{reason}", subject=labels.item(item), days=days)


def tell_delivery(turn: Turn, item: Item) -> None:
    if item.delivered_on and item.delivery_assumed:
        turn.say("utter_shipped", subject=labels.item(item))
        return
    arrived = None if return_rules.is_awaited(item, turn.today) else item.delivered_on
    on = turn.day(arrived) if arrived else ""
    turn.say("utter_delivery", subject=labels.item(item), delivered_on=on)


def tell_any_ticket(turn: Turn, attempt: Attempt) -> None:
    if ticket := turn.journal.tickets.open_about(attempt.matter().key):
        handover.tell_ticket(turn, ticket)


def tell_standing(visit: Visit, kind: CaseKind, subject_id: str, standing: Standing) -> None:
    tell_news(visit)
    earlier = [c for c in visit.account.cases if (c.kind, c.subject_id) == (kind, subject_id)]
    live = [case for case in earlier if case.live]
    for case in live or ([] if standing.pending else earlier[-1:]):
        _tell_once(visit, case)
    if standing.pending:
        tell_pending(visit, standing.pending)
    visit.focus_on(kind, subject_id, filed=True)


def tell_several(visit: Visit, kind: CaseKind, subject_ids: Sequence[str]) -> None:
    """The first few, ending with the first of all so that it is what "it" means next."""
    for subject_id in reversed(subject_ids[:MOST_TOLD]):
        tell_standing(visit, kind, subject_id, visit.standing(kind, subject_id))
    if len(subject_ids) > MOST_TOLD:
        visit.turn.say("utter_there_are_more", count=len(subject_ids) - MOST_TOLD)


def tell_not_confirmed(turn: Turn, kind: str, subject: str, *, held: bool) -> None:
    turn.say("utter_awaits_approval" if held else "utter_not_confirmed", kind=kind, subject=subject)
    if kind == cards.CARD_BLOCK.name:
        handover.warn_of_unblocked_card(turn)


def tell_pending(visit: Visit, attempt: Attempt, *, wish: bool = False) -> None:
    """A `wish` to change what is still unknown is not accepted, and waits for a person."""
    turn = visit.turn
    kind, authority = attempt.filing.kind.name, attempt.authority
    tell_not_confirmed(turn, kind, authority.subject_label, held=authority.held)
    if wish:
        turn.say("utter_change_not_accepted")
        handover.add_to_matter(turn, attempt.matter())
    elif ticket := turn.journal.attempts.route(attempt, "asked about again"):
        handover.tell_ticket(turn, ticket)


def tell_news(visit: Visit) -> None:
    """What came in while the customer was away."""
    if visit.identity.blocks_only:
        return
    _tell_outcomes(visit)
    for untold in visit.turn.journal.news.of_customer(visit.identity.customer_id):
        if _is_for(visit, untold):
            _tell_untold(visit, untold)
            replies.mark_told(visit.turn, untold)


def _tell_outcomes(visit: Visit) -> None:
    turn = visit.turn
    for attempt in visit.attempts:
        if attempt.state == "pending" or attempt.told or attempt.digest in visit.told:
            continue
        if attempt.state == "refused":
            turn.tell(turn.teller.late_refusal(attempt, turn.responses))
            tell_any_ticket(turn, attempt)
        elif case := visit.account.case(attempt.reference):
            turn.say("utter_news_recorded")
            _tell_once(visit, case)
        else:
            continue
        visit.told.add(attempt.digest)
        turn.journal.attempts.mark_told(attempt)


def _is_for(visit: Visit, untold: Untold) -> bool:
    if untold.kind == "case":
        return untold.line == visit.line and visit.account.case(untold.about) is not None
    is_of_this_line = untold.line == visit.line or untold.kind == "reply"
    return is_of_this_line and replies.is_theirs(visit, untold)


def _tell_untold(visit: Visit, untold: Untold) -> None:
    turn, subject_id = visit.turn, untold.subject_id or ""
    if untold.kind == "reply":
        replies.tell(turn, untold.about, untold.author or "", untold.text or "")
    elif case := visit.account.case(untold.about):
        if case.reference not in visit.told:
            turn.say("utter_case_has_moved")
        _tell_once(visit, case)
    elif visit.exception_for(subject_id):
        turn.tell(turn.teller.exception(visit.account, visit.line, subject_id))
        visit.focus_on(CLAIM_KINDS[visit.line], subject_id)


def _tell_once(visit: Visit, case: Case) -> None:
    if case.reference not in visit.told and not visit.turn.has_just_said(case.reference):
        visit.told.add(case.reference)
        visit.turn.tell(visit.turn.teller.status(case, visit.account))

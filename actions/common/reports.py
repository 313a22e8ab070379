"""Tells a customer where a case or filing stands, from what the case service has shown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from actions.common import handover
from actions.common.turn import Turn
from actions.common.visit import Standing, Visit
from lib import cards, labels, return_rules
from lib.records import Account, Case, CaseKind, Charge, Item
from lib.return_terms import terms_for
from recourse.journal.attempt import Attempt

MOST_TOLD = 3
_RESOLUTIONS = {"store_credit": "return for store credit"}


def tell_case(turn: Turn, case: Case, account: Account, subject: str = "") -> None:
    """With a `subject`, this is a status. Without, it follows the read-back that named it."""
    state = case.details.get("outcome") or case.status
    about = {"reference": case.reference, "subject": subject}
    if case.kind == "return":
        about |= describe_choice(case.details, account)
    if case.kind == "dispute":
        about["part"] = disputed_part(
            Decimal(case.details["amount"]), account.charge(case.subject_id)
        )
    if case.kind == "card_block" and cards.is_frozen(case):
        state = "frozen" if case.live else "unfrozen"
    turn.say(f"utter_{case.kind}_{state}", **about)
    if case.kind == "card_block" and case.live:
        _tell_replacement(turn, case)
    if case.kind == "dispute" and state == "open":
        turn.say("utter_dispute_next_step", days=turn.settings.review_days)
    if case.kind == "return" and case.live:
        tell_stages(turn, case)


def disputed_part(amount: Decimal, charge: Charge | None) -> str:
    """Empty when the whole charge is disputed."""
    return labels.money(amount, charge.currency) if charge and amount != charge.amount else ""


def describe_choice(terms: Mapping[str, Any], account: Account) -> dict[str, Any]:
    variant = account.variant(terms["replacement_sku"])
    return {
        "resolution": _RESOLUTIONS.get(terms["resolution"], terms["resolution"]),
        "replacement": variant.variant if variant else "",
        "quantity": terms["quantity"],
    }


def tell_refusal(turn: Turn, reason: str | None, subject: str = "") -> None:
    response = f"utter_refused_{reason}"
    turn.say(response if response in turn.responses else "utter_refused", subject=subject, days=0)


def tell_item_refusal(turn: Turn, reason: str, item: Item) -> None:
    """Unlike a case service's refusal, ours knows the length of the window."""
    terms = terms_for(item, turn.settings.policy)
    days = 0 if terms.return_by else terms.window_days
    turn.say(f"utter_refused_{reason}", subject=labels.item(item), days=days)


def tell_what_follows_a_refusal(turn: Turn, attempt: Attempt) -> None:
    if attempt.filing.kind == cards.CARD_BLOCK and attempt.refusal != "already_filed":
        handover.warn_of_unblocked_card(turn)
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


def tell_pending(visit: Visit, attempt: Attempt, *, wish: bool = False) -> None:
    """A `wish` to change what is still unknown is not accepted, and waits for a person."""
    turn = visit.turn
    turn.say(
        "utter_awaits_approval" if attempt.authority.held else "utter_not_confirmed",
        kind=attempt.filing.kind.name,
        subject=attempt.authority.subject_label,
    )
    if attempt.filing.kind == cards.CARD_BLOCK:
        handover.warn_of_unblocked_card(turn)
    if wish:
        turn.say("utter_change_not_accepted")
        handover.add_to_matter(turn, attempt.matter())
    elif ticket := turn.journal.attempts.route(attempt, "asked about again"):
        handover.tell_ticket(turn, ticket)


def tell_news(visit: Visit) -> None:
    """Outcomes that came in while the customer was away."""
    turn = visit.turn
    for attempt in visit.attempts:
        if attempt.state == "pending" or attempt.told or attempt.digest in visit.told:
            continue
        case = next((c for c in visit.account.cases if c.reference == attempt.reference), None)
        if attempt.state == "refused":
            subject = attempt.authority.subject_label
            turn.say("utter_news_refused", kind=attempt.filing.kind.name, subject=subject)
            tell_refusal(turn, attempt.refusal)
            tell_what_follows_a_refusal(turn, attempt)
        elif case:
            turn.say("utter_news_recorded")
            _tell_once(visit, case)
        else:
            continue
        visit.told.add(attempt.digest)
        turn.journal.attempts.mark_told(attempt)


def _tell_once(visit: Visit, case: Case) -> None:
    if case.reference not in visit.told and not visit.turn.has_just_said(case.reference):
        visit.told.add(case.reference)
        tell_case(visit.turn, case, visit.account, visit.label(case.kind, case.subject_id))


def _tell_replacement(turn: Turn, case: Case) -> None:
    state, due = case.details.get("replacement"), case.details.get("replacement_due_on")
    if state in ("requested", "sent"):
        due_on = turn.day(date.fromisoformat(due)) if due else ""
        turn.say(f"utter_replacement_card_{state}", due_on=due_on)


def tell_stages(turn: Turn, case: Case) -> None:
    stages = case.details["stages"]
    if stages["shipment"] == "not_shipped":
        tell_how_to_send(turn, [case])
    else:
        turn.say(f"utter_shipment_{stages['shipment']}", label=case.details.get("label") or "")
    if not return_rules.amendable(case):
        turn.say(f"utter_inspection_{stages['inspection']}")
    for response in what_follows(case):
        turn.say(response)


def tell_how_to_send(turn: Turn, together: Sequence[Case]) -> None:
    """For returns that the case service shows in one parcel."""
    details = together[0].details
    parcel, by = details.get("parcel_reference"), details.get("drop_off_by")
    joins = all(case.reference != parcel for case in together)
    if parcel and (joins or together[1:]):
        turn.say("utter_send_together", under=parcel, joins=joins)
    turn.say(
        "utter_how_to_send",
        label=details.get("label") or "",
        address=turn.settings.return_address or "",
        drop_off_by=turn.day(date.fromisoformat(by)) if by else "",
    )


def what_follows(case: Case) -> list[str]:
    """The responses that say where a return's replacement and its money stand."""
    resolution, stages = case.details["resolution"], case.details["stages"]
    money = f"utter_{'credit' if resolution == 'store_credit' else 'refund'}_{stages['refund']}"
    if resolution != "exchange":
        return [money]
    replacement = f"utter_replacement_{stages['replacement']}"
    return [replacement] if stages["refund"] == "not_decided" else [replacement, money]

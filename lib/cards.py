"""Blocking a card, and what may follow: a freeze lifted or made final, and a replacement."""

from __future__ import annotations

from dataclasses import replace
from datetime import date
from typing import Literal

from lib.filing import Filing, Kind, Refusal, Result, Review, Service, write_result
from lib.records import Case

CardChange = Literal["unfreeze", "block", "replace"]


def is_frozen(case: Case) -> bool:
    """A freeze is a block that its owner can lift."""
    return bool(case.details.get("temporary"))


def change_refusal(case: Case, change: CardChange) -> str | None:
    if change != "replace":
        return None if is_frozen(case) else "not_frozen"
    if is_frozen(case):
        return "not_blocked"
    return "already_filed" if case.details.get("replacement") else None


def send_replacement(case: Case, due_on: date | None) -> Case | Refusal:
    if not case.details.get("replacement"):
        return Refusal("no_replacement", case)
    sent = {"replacement": "sent", "replacement_due_on": due_on.isoformat() if due_on else None}
    return replace(case, details={**case.details, **sent})


def _block(review: Review) -> Case | Refusal:
    if review.account.card(review.filing.subject_id) is None:
        return Refusal("card_not_found")
    if existing := review.live_case():
        return Refusal("already_filed", existing)
    return review.new_case(dict(review.filing.payload))


def _change(review: Review) -> Case | Refusal:
    case, change = review.case_to_amend(), review.filing.payload["change"]
    if isinstance(case, Refusal):
        return case
    if reason := change_refusal(case, change):
        return Refusal(reason, case)
    case = replace(case, version=case.version + 1)
    if change == "unfreeze":
        return replace(case, status="withdrawn")
    changed = {"temporary": False} if change == "block" else {"replacement": "requested"}
    return replace(case, details={**case.details, **changed})


CARD_BLOCK = Kind("card_block", "card_block", "bank", "BSUB", "BLK", _block)
CARD_CHANGE = Kind("card_change", "card_block", "bank", "AMD", "BLK", _change, amends=True)


def block_card(
    service: Service,
    customer_id: str,
    card_id: str,
    conversation_id: str,
    *,
    temporary: bool = False,
) -> Result:
    payload = {"temporary": True} if temporary else {}
    answer = service.submit(Filing(CARD_BLOCK, customer_id, card_id, payload, conversation_id))
    reference = answer.case.reference if answer.case else None
    return write_result(answer) | {"block_reference": reference}


def change_card(service: Service, case: Case, change: CardChange, conversation_id: str) -> Result:
    payload = {"reference": case.reference, "version": case.version, "change": change}
    filing = Filing(CARD_CHANGE, case.customer_id, case.subject_id, payload, conversation_id)
    return write_result(service.submit(filing)) | {"block_reference": case.reference}

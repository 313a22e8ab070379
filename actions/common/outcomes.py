"""Follows one written filing to its outcome, whether it stands alone or in a group.

Once something has been written, a failing journal must not be told as "nothing filed".
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from actions.common import handover, interview, reports
from actions.common.turn import Turn
from actions.common.writing import Receipt
from lib import disputes, returns
from lib.kinds import KINDS
from recourse.addresses import is_an_address
from recourse.errors import StoreUnavailable
from recourse.journal.service import JournalledService
from recourse.journal.tickets import Ticket

_LOOK_UP = {"bank": disputes.check_dispute_status, "shop": returns.check_return_status}
_ROUTE = {"bank": disputes.route_disputes_desk, "shop": returns.route_returns_desk}


def look_up(turn: Turn, receipt: Receipt) -> tuple[Receipt, str]:
    """Also gives what the lookup found: recorded, refused or unknown."""
    service, find = JournalledService(turn.journal, turn.runtime.cases), _LOOK_UP[_line(receipt)]
    with suppress(StoreUnavailable):
        result = find(service, receipt.account.customer.customer_id, receipt.key or "")
        receipt = replace(receipt, reason=result["reason"])
    answer = service.latest
    if answer is None or answer.status not in ("recorded", "refused"):
        return receipt, "unknown"
    status = receipt.status if receipt.status == "conflict" else answer.status
    return replace(receipt, status=status, case=answer.case), answer.status


def route(turn: Turn, receipt: Receipt) -> Ticket | None:
    service, send = JournalledService(turn.journal, turn.runtime.cases), _ROUTE[_line(receipt)]
    with suppress(StoreUnavailable):
        whose = receipt.account.customer.customer_id
        routed = send(service, whose, receipt.key or "", receipt.reason or "")
        if routed["status"] == "routed":
            return turn.journal.tickets.get(routed["desk_reference"])
    return None


def tell_conflict(turn: Turn, receipt: Receipt) -> None:
    turn.say("utter_conflict", stored=(receipt.stored or {}).get("resolution", ""))


def tell_unconfirmed(
    turn: Turn, receipt: Receipt, ticket: Ticket | None, subject: str = ""
) -> None:
    if receipt.status == "conflict":
        tell_conflict(turn, receipt)
    reports.tell_not_confirmed(turn, receipt.kind, subject, held=receipt.held)
    if ticket:
        with suppress(StoreUnavailable):
            handover.tell_ticket(turn, ticket)


def conclude(turn: Turn, receipts: Sequence[Receipt]) -> None:
    """What is said once, however many were filed, and what is left to ask."""
    if disputed := [
        r for r in receipts if r.kind == disputes.DISPUTE.name and r.status != "refused"
    ]:
        noticed = turn.load("dispute_reported_at", datetime) or turn.now
        kinds = [charge.card.kind for r in disputed for charge in r.account.charges]
        turn.tell(turn.teller.notices(kinds, noticed.date()))
    recorded = [receipt for receipt in receipts if receipt.status == "recorded"]
    _promise_email(turn, receipts)
    for afterword in dict.fromkeys(filter(None, (receipt.afterword for receipt in recorded))):
        turn.say(afterword)
    for receipt in recorded:
        if receipt.case and receipt.follow_ups:
            interview.plan(turn, receipt.case, receipt.subject, receipt.follow_ups)
    with suppress(StoreUnavailable):  # At worst, they hear it again on their next call.
        _mark_told(turn, [receipt for receipt in receipts if receipt.status != "pending"])


def _promise_email(turn: Turn, receipts: Sequence[Receipt]) -> None:
    """Only what the outbox will send: a filing that was made before has had its email."""
    address = receipts[0].account.customer.email if receipts else None
    if turn.settings.sends_email and address and is_an_address(address):
        if any(receipt.status == "pending" for receipt in receipts):
            turn.say("utter_outcome_by_email")
        elif any(receipt.status == "recorded" and not receipt.replay for receipt in receipts):
            turn.say("utter_receipt_by_email")


def _mark_told(turn: Turn, receipts: Sequence[Receipt]) -> None:
    attempts = turn.journal.attempts
    found = (attempts.find(r.account.customer.customer_id, r.key or "") for r in receipts)
    settled = [attempt for attempt in found if attempt and attempt.state != "pending"]
    for attempt in (attempt for attempt in settled if attempt.state == "refused"):
        turn.tell(turn.teller.warning_after(attempt))
        reports.tell_any_ticket(turn, attempt)
    if settled:
        attempts.mark_told(*settled)


def _line(receipt: Receipt) -> str:
    return KINDS[receipt.kind].line

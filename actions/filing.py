"""What follows any write: the lookup, the desk, and telling the customer."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from actions.common import handover, reports
from actions.common.base import StepAction
from actions.common.turn import Turn
from actions.common.writing import Receipt
from lib import disputes, returns
from lib.kinds import KINDS
from recourse.errors import StoreUnavailable
from recourse.journal.service import JournalledService

_LOOK_UP = {"bank": disputes.check_dispute_status, "shop": returns.check_return_status}
_ROUTE = {"bank": disputes.route_disputes_desk, "shop": returns.route_returns_desk}


def _receipt(turn: Turn) -> Receipt:
    receipt = turn.load("receipt", Receipt)
    if receipt is None:
        raise LookupError("no filing is in hand")
    return receipt


def _look_up(turn: Turn) -> Receipt:
    """Once something has been written, a failing journal must not be told as "nothing filed"."""
    receipt, service = _receipt(turn), JournalledService(turn.journal, turn.runtime.cases)
    look_up = _LOOK_UP[KINDS[receipt.kind].line]
    with suppress(StoreUnavailable):
        result = look_up(
            service, receipt.account.customer.customer_id, turn.slots["submission_key"]
        )
        receipt = replace(receipt, reason=result["reason"])
    answer = service.latest
    if answer and answer.status in ("recorded", "refused"):
        status = receipt.status if receipt.status == "conflict" else answer.status
        receipt = replace(receipt, status=status, case=answer.case)
        turn.set(lookup_status=answer.status)
    else:
        turn.set(lookup_status="unknown")
    turn.set(receipt=receipt)
    return receipt


class LookUpFiling(StepAction):
    action_name = "action_look_up_filing"

    def perform(self, turn: Turn) -> str:
        _look_up(turn)
        return "done"


class RouteToDesk(StepAction):
    action_name = "action_route_to_desk"

    def perform(self, turn: Turn) -> str:
        receipt, service = _receipt(turn), JournalledService(turn.journal, turn.runtime.cases)
        route, customer_id = _ROUTE[KINDS[receipt.kind].line], receipt.account.customer.customer_id
        ticket = None
        with suppress(StoreUnavailable):
            routed = route(service, customer_id, turn.slots["submission_key"], receipt.reason or "")
            if routed["status"] == "routed":
                ticket = turn.journal.tickets.get(routed["desk_reference"])
        # With nothing left to route, a reconciler has probably just settled it.
        if ticket is None and _look_up(turn) and turn.slots["lookup_status"] != "unknown":
            return "settled"
        if receipt.status == "conflict":
            _tell_conflict(turn, receipt)
        turn.say("utter_not_confirmed", kind=receipt.kind, subject="")
        if KINDS[receipt.kind].case_kind == "card_block":
            handover.warn_of_unblocked_card(turn)
        if ticket:
            with suppress(StoreUnavailable):
                handover.tell_ticket(turn, ticket)
        return "done"


class ReportFiling(StepAction):
    action_name = "action_report_filing"

    def perform(self, turn: Turn) -> str:
        receipt, status = _receipt(turn), _receipt(turn).status
        if status == "conflict":
            _tell_conflict(turn, receipt)
        elif status == "refused":
            reports.tell_refusal(turn, receipt.reason)
        elif (opening := f"utter_{receipt.kind}_accepted") in turn.responses:
            turn.say(opening)
        if receipt.case:
            reports.tell_case(turn, receipt.case, receipt.account)
        if status == "recorded" and receipt.afterword:
            turn.say(receipt.afterword)
        with suppress(StoreUnavailable):  # At worst, they hear it again on their next call.
            customer_id = receipt.account.customer.customer_id
            attempt = turn.journal.attempts.find(customer_id, turn.slots["submission_key"] or "")
            if attempt and attempt.state == "refused":
                reports.tell_what_follows_a_refusal(turn, attempt)
            if attempt and attempt.state != "pending":
                turn.journal.attempts.mark_told(attempt)
        return "done"


def _tell_conflict(turn: Turn, receipt: Receipt) -> None:
    turn.say("utter_conflict", stored=(receipt.stored or {}).get("resolution", ""))

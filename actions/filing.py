"""What follows any write: the lookup, the desk, and telling the customer."""

from __future__ import annotations

from dataclasses import replace

from actions.common import outcomes, reports
from actions.common.base import StepAction
from actions.common.turn import Turn
from actions.common.writing import Receipt


def _receipt(turn: Turn) -> Receipt:
    receipt = turn.load("receipt", Receipt)
    if receipt is None:
        raise LookupError("no filing is in hand")
    return replace(receipt, key=turn.slots["submission_key"])


def _look_up(turn: Turn) -> Receipt:
    receipt, status = outcomes.look_up(turn, _receipt(turn))
    turn.set(receipt=receipt, lookup_status=status)
    return receipt


class LookUpFiling(StepAction):
    action_name = "action_look_up_filing"

    def perform(self, turn: Turn) -> str:
        _look_up(turn)
        return "done"


class RouteToDesk(StepAction):
    action_name = "action_route_to_desk"

    def perform(self, turn: Turn) -> str:
        receipt = _receipt(turn)
        ticket = outcomes.route(turn, receipt)
        # With nothing left to route, a reconciler has probably just settled it.
        if ticket is None and _look_up(turn) and turn.slots["lookup_status"] != "unknown":
            return "settled"
        outcomes.tell_unconfirmed(turn, receipt, ticket)
        outcomes.conclude(turn, [replace(receipt, status="pending")])
        return "done"


class ReportFiling(StepAction):
    action_name = "action_report_filing"

    def perform(self, turn: Turn) -> str:
        receipt = _receipt(turn)
        if receipt.status == "conflict":
            outcomes.tell_conflict(turn, receipt)
        elif receipt.status == "refused":
            reports.tell_refusal(turn, receipt.reason)
        elif (opening := f"utter_{receipt.kind}_accepted") in turn.responses:
            turn.say(opening)
        if receipt.case:
            reports.tell_case(turn, receipt.case, receipt.account)
        outcomes.conclude(turn, [receipt])
        return "done"

"""Finds the charge that a caller means, reads it back, and files the dispute."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from actions.common import handover, reports
from actions.common.base import StepAction
from actions.common.errands import Errand, Heard
from actions.common.facts import ErrandAction, Facts, NextInQueue
from actions.common.gate import Proposal
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from actions.common.writing import WritingAction
from lib import disputes, labels
from lib.filing import Result, Service
from lib.records import Account, Charge
from recourse.understanding.resolving.dispute_wish import DisputeWish
from recourse.understanding.resolving.disputes import DISOWNED, fold
from recourse.understanding.resolving.picking import LISTED

NO_STATEMENT = "(The caller confirmed the read-back, and said no more about this charge.)"


class DisputeErrand(Errand[DisputeWish]):
    name, line, flows = "dispute", "bank", ("dispute_charge",)
    shape = DisputeWish

    def opening(self, visit: Visit, messages: Sequence[Message]) -> DisputeWish:
        """A new request starts afresh. A correction or an addition goes on from the last."""
        turn, focus = visit.turn, visit.focus
        turn.set(dispute_reported_at=turn.now.isoformat(), dispute_proposal=None)
        requests = [request for message in messages for request in self.requests(message)]
        alone, links = self.folded(visit, DisputeWish(), messages), {r.link for r in requests}
        is_new = any(request.flow for request in requests) and "replaces" not in links
        left, pointers = self.left_lately(turn), {r.mention.pointer for r in requests} - {None}
        # After a list of charges, "the small one" is one of those.
        points = "other" in pointers or bool(pointers and left and left.shortlist[1:])
        is_further = "adds" in links and (focus is None or focus.filed)
        if not points and is_new and (alone.shortlist or alone.missed or is_further):
            return DisputeWish()
        in_focus = (focus.subject_id,) if focus and focus.kind == "dispute" else ()
        return left or DisputeWish(in_focus)

    def fold(self, visit: Visit, wish: DisputeWish, message: Message) -> DisputeWish:
        requests, reason = self.requests(message), message.reading.reason
        taken = visit.filed_subjects("dispute")
        heard = fold(wish, requests, visit.account.charges, reason=reason, taken=taken)
        # They have now said twice what went wrong, so it goes in as they put it.
        explained = message.answered == "dispute_reason" and any(r.said for r in requests)
        return replace(heard, reason="other", vague=False) if heard.vague and explained else heard

    def essence(self, wish: DisputeWish) -> object:
        # "I never bought anything there" adds weight to "not recognised", not another claim.
        claimed = replace(wish, reason=None) if wish.reason in DISOWNED else wish
        return claimed.filing, wish.missed, wish.vague


DISPUTE = DisputeErrand()


def list_charges(visit: Visit, shortlist: tuple[str, ...]) -> dict[str, object]:
    listed = [visit.label("dispute", charge_id) for charge_id in shortlist[:LISTED]]
    return {"listed": listed, "more": len(shortlist) - len(listed)}


class FindCharge(ErrandAction):
    action_name = "action_find_charge"
    errand, facts = DISPUTE, ("charge_match", "charge_standing", "claim_lacks")

    def establish(self, heard: Heard[DisputeWish]) -> Facts | None:
        heard = _with_latest_offered(heard)
        visit, turn, shortlist = heard.visit, heard.visit.turn, heard.wish.shortlist
        if len(shortlist) > 1:
            turn.set(dispute_choices=list_charges(visit, shortlist))
            return {"charge_match": "several"} if heard.may_ask("dispute_choice") else None
        charge = visit.account.charge(shortlist[0]) if shortlist else None
        if charge is None:
            return _without_a_charge(heard)
        standing = visit.standing("dispute", charge.transaction_id)
        if standing.case or standing.pending:
            turn.say("utter_already_filed")
            reports.tell_standing(visit, "dispute", charge.transaction_id, standing)
            return {"charge_standing": "already_disputed"}
        visit.focus_on("dispute", charge.transaction_id)
        if disputes.too_old(charge, turn.today, turn.settings.policy):
            return {"charge_standing": "too_old"}
        return _claim(heard, charge)


def _with_latest_offered(heard: Heard[DisputeWish]) -> Heard[DisputeWish]:
    """They cannot describe it, but may know it when they hear it."""
    wish, turn = heard.wish, heard.visit.turn
    in_vain = heard.answered == "dispute_details" and not (wish.shortlist or wish.missed)
    if not in_vain or "waits" in heard.reading.signals:
        return heard
    latest = sorted(heard.visit.account.charges, key=lambda charge: charge.date, reverse=True)
    unlike = {turn.charge_label(charge): charge.transaction_id for charge in latest}
    recent = tuple(unlike.values())[:LISTED]
    if len(recent) > 1:
        turn.say("utter_recent_charges")
    wish = replace(wish, shortlist=recent, listed=recent)
    DISPUTE.keep(turn, wish)
    return replace(heard, wish=wish)


def _without_a_charge(heard: Heard[DisputeWish]) -> Facts | None:
    wish, reading = heard.wish, heard.reading
    was_missing = heard.answered == "dispute_missing"
    if was_missing and (reading.stance == "yes" or "insists" in reading.signals):
        return {"charge_match": "insisted_on"}
    if (was_missing and reading.stance == "no") or (wish.queued and not wish.missed):
        return {"charge_match": "dropped"}
    if wish.missed or was_missing or not heard.visit.account.charges:
        return {"charge_match": "none"} if heard.may_ask("dispute_missing", None) else None
    return {"charge_match": "undescribed"} if heard.may_ask("dispute_details") else None


def _claim(heard: Heard[DisputeWish], charge: Charge) -> Facts | None:
    turn, wish = heard.visit.turn, heard.wish
    if wish.vague:
        return {"claim_lacks": "reason"} if heard.may_ask("dispute_reason") else None
    expected = wish.expected_amount if wish.reason == "wrong_amount" else None
    amount, earlier = disputes.disputed_amount(charge, expected), turn.slots.get("dispute_proposal")
    asked = heard.answered == "dispute_amount" or (
        earlier and earlier["shown"]["reason"] == wish.reason
    )
    if amount is None or (wish.reason == "wrong_amount" and expected is None and not asked):
        turn.set(dispute_choices={"charged": labels.money(charge.amount, charge.currency)})
        return {"claim_lacks": "amount"} if heard.may_ask("dispute_amount") else None
    turn.set(dispute_proposal=_proposal(heard.visit, wish, charge, amount))
    return {"claim_lacks": "nothing"}


def _proposal(visit: Visit, wish: DisputeWish, charge: Charge, amount: Decimal) -> Proposal:
    turn, account = visit.turn, visit.account
    original = account.charge(wish.original_id or "") if wish.reason == "duplicate" else None
    label = turn.charge_label(charge)
    disputed = [visit.label("dispute", charge_id) for charge_id in visit.filed_subjects("dispute")]
    unblocked = account.live_case("card_block", charge.card.card_id) is None
    return Proposal(
        Account(account.customer, charges=(charge,)),
        charge.transaction_id,
        label,
        "file",
        names=(charge.merchant,),
        terms={
            "statement": wish.statement or NO_STATEMENT,
            "reason": wish.reason,
            "amount": str(amount),
            "original": original.transaction_id if original else None,
        },
        shown={
            "reason": wish.reason or disputes.MILDEST_REASON,
            "part": reports.disputed_part(amount, charge),
            "original_on": turn.day(original.date) if original else "",
            "same_day": original is not None and original.date == charge.date,
            "twin_filed": label in disputed,
            "afterword": "utter_can_block_card" if wish.reason in DISOWNED and unblocked else None,
        },
        reported_at=turn.load("dispute_reported_at", datetime),
    )


class FileDispute(WritingAction):
    action_name = "action_file_dispute"
    kind, thread = disputes.DISPUTE, DISPUTE

    def write(self, service: Service, proposal: Proposal, turn: Turn) -> Result:
        terms = proposal.terms
        return disputes.file_dispute(
            service,
            proposal.account.customer.customer_id,
            proposal.subject_id,
            proposal.subject_id,
            terms["statement"],
            turn.conversation_id,
            reason=terms["reason"],
            amount=Decimal(terms["amount"]),
            original_txn_ref=terms["original"],
            reported_at=proposal.reported_at,
        )


class ReportMissingCharge(StepAction):
    action_name = "action_report_missing_charge"

    def perform(self, turn: Turn) -> str:
        turn.say("utter_missing_charge_reported")
        handover.to_desk(turn, "missing_charge", "bank")
        return "done"


class PassOnOldCharge(StepAction):
    action_name = "action_pass_on_old_charge"

    def perform(self, turn: Turn) -> str:
        reports.tell_refusal(turn, "dispute_window_closed")
        handover.to_desk(turn, "late_dispute", "bank", turn.slots["focus"]["subject_id"])
        return "done"


class NextCharge(NextInQueue):
    action_name = "action_next_charge"
    errand = DISPUTE

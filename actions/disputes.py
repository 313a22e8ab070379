"""Finds the charge that a caller means, reads it back, and files the dispute."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial

from actions import dispute_claims
from actions.common import handover, reports
from actions.common.base import StepAction
from actions.common.errands import Heard
from actions.common.facts import ErrandAction, Facts, NextInQueue
from actions.common.gate import Proposal
from actions.common.group_writing import GroupWritingAction
from actions.common.groups import GroupErrand
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from actions.common.writing import WritingAction
from lib import disputes, labels
from lib.filing import Result, Service
from lib.records import Charge
from recourse.understanding.reading import Request
from recourse.understanding.resolving.charges import Statement, clues_in, resolve
from recourse.understanding.resolving.dispute_wish import DisputeWish
from recourse.understanding.resolving.disputes import DISOWNED, OF_A_PART, fold
from recourse.understanding.resolving.picking import LISTED, Description


class DisputeErrand(GroupErrand[DisputeWish]):
    name, line, flows = "dispute", "bank", ("dispute_charge",)
    shape = DisputeWish

    def opening(self, visit: Visit, messages: Sequence[Message]) -> DisputeWish:
        """A new request starts afresh. A correction or an addition goes on from the last."""
        turn, focus = visit.turn, visit.focus
        turn.set(dispute_reported_at=turn.now.isoformat(), dispute_proposal=None)
        turn.set(dispute_group_proposal=None)
        is_of_a_block = focus and focus.kind == "card_block" and focus.filed
        blank = DisputeWish(card_id=focus.subject_id if focus and is_of_a_block else None)
        requests = [request for message in messages for request in self.requests(message)]
        alone, links = self.folded(visit, blank, messages), {r.link for r in requests}
        is_new = any(request.flow for request in requests) and "replaces" not in links
        left, pointers = self.left_lately(turn), {r.mention.pointer for r in requests} - {None}
        # After a list of charges, "the small one" is one of those.
        places = any(r.mention.places or r.mention.position is not None for r in requests)
        points = "other" in pointers or bool((pointers or places) and left and left.shortlist[1:])
        is_further = "adds" in links and (focus is None or focus.filed)
        if not points and is_new and (alone.shortlist or alone.missed or is_further):
            return blank
        in_focus = (focus.subject_id,) if focus and focus.kind == "dispute" else ()
        return left or replace(blank, shortlist=in_focus)

    def fold(self, visit: Visit, wish: DisputeWish, message: Message) -> DisputeWish:
        requests, reason = self.requests(message), message.reading.reason
        taken = visit.filed_subjects("dispute")
        heard = fold(wish, requests, visit.account.charges, reason=reason, taken=taken)
        # They have now said twice what went wrong, so it goes in as they put it.
        explained = message.answered == "dispute_reason" and any(r.said for r in requests)
        return replace(heard, reason="other", vague=False) if heard.vague and explained else heard

    def named_by(self, visit: Visit, request: Request, among: Sequence[str]) -> list[str] | None:
        charges = visit.account.charges
        members = Statement.of([c for c in charges if c.transaction_id in among], among, among)
        found = [resolve(Description([clue]), members) for clue in clues_in(request, charges)]
        named = [charge.transaction_id for each in found for charge in each or ()]
        return named if any(each is not None for each in found) else None

    def essence(self, wish: DisputeWish) -> object:
        # "I never bought anything there" adds weight to "not recognised", not another claim.
        claimed = replace(wish, reason=None) if wish.reason in DISOWNED else wish
        return claimed.filing, wish.missed, wish.vague


DISPUTE = DisputeErrand()


class FindCharge(ErrandAction):
    action_name = "action_find_charge"
    errand, facts = DISPUTE, ("charge_match", "charge_standing", "claim_lacks", "in_a_group")

    def establish(self, heard: Heard[DisputeWish]) -> Facts | None:
        heard = _with_latest_offered(heard)
        heard.visit.turn.set(dispute_group_proposal=None)
        visit, turn, shortlist = heard.visit, heard.visit.turn, heard.wish.shortlist
        if len(shortlist) > 1:
            turn.set(dispute_choices=visit.choices("dispute", shortlist))
            return {"charge_match": "several"} if heard.may_ask("dispute_choice") else None
        charge = visit.account.charge(shortlist[0]) if shortlist else None
        if charge is None:
            return _without_a_charge(heard)
        standing = visit.standing("dispute", charge.transaction_id)
        if standing.case or standing.pending:
            turn.say("utter_already_filed")
            reports.tell_standing(visit, "dispute", charge.transaction_id, standing)
            if standing.case and heard.reading.facts:
                turn.say("utter_can_add_to_dispute")
            return {"charge_standing": "already_disputed"}
        visit.focus_on("dispute", charge.transaction_id)
        if charge.pending:
            return {"charge_standing": "pending"}
        if dispute_claims.is_too_old(visit, charge):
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
    is_emptied = wish.queued or heard.answered == "dispute_group_answer"
    if (was_missing and reading.stance == "no") or (is_emptied and not wish.missed):
        return {"charge_match": "dropped"}
    if wish.missed or was_missing or not heard.visit.account.charges:
        return {"charge_match": "none"} if heard.may_ask("dispute_missing", None) else None
    return {"charge_match": "undescribed"} if heard.may_ask("dispute_details") else None


def _claim(heard: Heard[DisputeWish], charge: Charge) -> Facts | None:
    turn, wish = heard.visit.turn, heard.wish
    if wish.vague:
        return {"claim_lacks": "reason"} if heard.may_ask("dispute_reason") else None
    expected = wish.expected_amount if wish.reason in OF_A_PART else None
    amount, earlier = disputes.disputed_amount(charge, expected), turn.slots.get("dispute_proposal")
    asked = heard.answered == "dispute_amount" or (
        earlier and earlier["shown"]["reason"] == wish.reason
    )
    if amount is None or (wish.reason == "wrong_amount" and expected is None and not asked):
        turn.set(dispute_choices={"charged": labels.money(charge.amount, charge.currency)})
        return {"claim_lacks": "amount"} if heard.may_ask("dispute_amount") else None
    first = dispute_claims.propose(heard.visit, wish, charge, amount)
    group = DISPUTE.gather(turn, wish, first, partial(dispute_claims.beside, heard.visit, wish))
    dispute_claims.tell_refunds(heard.visit, group)
    if len(group) > 1:
        turn.set(dispute_group_proposal=dispute_claims.together(heard.visit, group))
    else:
        turn.set(dispute_proposal=first)
    return {"claim_lacks": "nothing", "in_a_group": len(group) > 1}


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
            exception=terms.get("exception"),
        )


class FileDisputeGroup(GroupWritingAction, FileDispute):
    action_name = "action_file_dispute_group"
    thread = DISPUTE


class ReportMissingCharge(StepAction):
    action_name = "action_report_missing_charge"

    def perform(self, turn: Turn) -> str:
        turn.say("utter_missing_charge_reported")
        handover.to_desk(turn, "missing_charge", "bank")
        turn.tell(turn.teller.notices([], turn.today))
        return "done"


class PassOnOldCharge(StepAction):
    action_name = "action_pass_on_old_charge"

    def perform(self, turn: Turn) -> str:
        reports.tell_refusal(turn, "dispute_window_closed")
        _keep_the_notice(turn, "late_dispute")
        return "done"


class PassOnPendingCharge(StepAction):
    action_name = "action_pass_on_pending_charge"

    def perform(self, turn: Turn) -> str:
        subject = Visit(turn, "bank").label("dispute", turn.slots["focus"]["subject_id"])
        turn.say("utter_pending_charge_noted", subject=subject)
        _keep_the_notice(turn, "pending_charge")
        return "done"


def _keep_the_notice(turn: Turn, topic: str) -> None:
    charge_id = turn.slots["focus"]["subject_id"]
    charge = Visit(turn, "bank").account.charge(charge_id)
    kind = charge.card.kind if charge else None
    handover.to_desk(turn, topic, "bank", charge_id, card_kind=kind)
    turn.tell(turn.teller.notices([kind] if kind else [], turn.today))


class NextCharge(NextInQueue):
    action_name = "action_next_charge"
    errand = DISPUTE

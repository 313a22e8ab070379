"""Tells a caller where their disputes stand, and withdraws one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from actions.common import handover, reports
from actions.common.errands import Errand, Heard
from actions.common.facts import ErrandAction, Facts
from actions.common.gate import Proposal
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from actions.common.writing import WritingAction
from actions.disputes import DISPUTE
from lib import disputes
from lib.filing import Result, Service
from lib.records import Account
from recourse.understanding.reading import Request
from recourse.understanding.resolving.dispute_wish import DisputeWish
from recourse.understanding.resolving.disputes import which_of


class DisputeInquiry(Errand[DisputeWish]):
    """Which dispute is meant: by its reference or its charge, or else the one in hand."""

    name, line, flows = "inquiry", "bank", ("dispute_status",)
    shape = DisputeWish

    def opening(self, visit: Visit, messages: Sequence[Message]) -> DisputeWish:
        filed, focus = self.candidates(visit), visit.focus
        in_hand = [focus.subject_id] if focus and focus.subject_id in filed else filed
        return DisputeWish(tuple(in_hand), listed=tuple(filed))

    def fold(self, visit: Visit, wish: DisputeWish, message: Message) -> DisputeWish:
        if quoted := visit.subject_quoted("dispute", message.codes):
            return DisputeWish((quoted,))
        meant = which_of(wish, self.requests(message), visit.account.charges)
        return replace(wish, shortlist=meant)

    def candidates(self, visit: Visit) -> list[str]:
        return visit.filed_subjects("dispute", withdrawn_too=True)


class WithdrawalErrand(DisputeInquiry):
    name, flows = "withdrawal", ("withdraw_dispute",)

    def candidates(self, visit: Visit) -> list[str]:
        return visit.filed_subjects("dispute") or super().candidates(visit)[:1]

    def fold(self, visit: Visit, wish: DisputeWish, message: Message) -> DisputeWish:
        if message.reading.flows or message.answered or not wish.settled:
            return super().fold(visit, wish, message)
        # In "not the taxi, the cinema", what is to be withdrawn is what they rule out.
        ruled_out = [
            Request(mention=replace(request.mention, pointer=None, position=None, places=()))
            for request in message.reading.requests
            if request.role == "excluded"
        ]
        meant = which_of(wish, ruled_out, visit.account.charges)
        return replace(wish, shortlist=meant) if {*meant} <= {*wish.listed} else wish


WITHDRAWAL = WithdrawalErrand()


class ReportDisputes(ErrandAction):
    action_name = "action_report_disputes"
    errand = DisputeInquiry()

    def establish(self, heard: Heard[DisputeWish]) -> Facts:
        visit, named = heard.visit, heard.wish.shortlist
        filed = visit.filed_subjects("dispute", withdrawn_too=True)
        meant = [charge_id for charge_id in named if charge_id in filed]
        if not meant:
            visit.turn.say("utter_no_dispute", others=bool(filed))
        if not meant and len(named) == 1:
            visit.focus_on("dispute", named[0])
            visit.turn.say("utter_can_dispute")
        reports.tell_several(visit, "dispute", meant)
        return {}


class FindDispute(ErrandAction):
    action_name = "action_find_dispute"
    errand, facts = WITHDRAWAL, ("dispute_match",)

    def establish(self, heard: Heard[DisputeWish]) -> Facts | None:
        visit, turn = heard.visit, heard.visit.turn
        ever = visit.filed_subjects("dispute", withdrawn_too=True)
        meant = tuple(charge_id for charge_id in heard.wish.shortlist if charge_id in ever)
        if not meant:
            turn.say("utter_no_dispute", others=bool(visit.filed_subjects("dispute")))
            return {"dispute_match": "none"}
        WITHDRAWAL.keep(turn, replace(heard.wish, shortlist=meant))
        if len(meant) > 1:
            turn.set(withdrawal_choices=visit.choices("dispute", meant))
            return {"dispute_match": "several"} if heard.may_ask("withdrawal_choice") else None

        (charge_id,) = meant
        standing = visit.standing("dispute", charge_id)
        case, pending = standing.case, standing.pending
        if pending and not pending.filing.kind.amends:
            reports.tell_pending(visit, pending, wish=True)
            return {"dispute_match": "not_open"}
        if pending or case is None or case.status == "decided":
            if case and not pending:
                reports.tell_refusal(turn, "already_decided")
            reports.tell_standing(visit, "dispute", charge_id, standing)
            return {"dispute_match": "not_open"}
        visit.focus_on("dispute", charge_id, filed=True)
        if disputes.is_submitted(case):
            turn.say("utter_withdrawal_is_for_desk", reference=case.reference)
            handover.to_desk(turn, "late_withdrawal", "bank", charge_id)
            return {"dispute_match": "not_open"}
        charges = tuple(filter(None, [visit.account.charge(charge_id)]))
        proposal = Proposal(
            Account(visit.account.customer, charges=charges, cases=(case,)),
            charge_id,
            visit.label("dispute", charge_id),
            "withdraw",
            names=tuple(charge.merchant for charge in charges),
            shown={"reference": case.reference},
        )
        turn.set(withdrawal_proposal=proposal)
        return {"dispute_match": "one"}


class WithdrawDispute(WritingAction):
    action_name = "action_withdraw_dispute"
    kind, thread = disputes.WITHDRAWAL, WITHDRAWAL

    def write(self, service: Service, proposal: Proposal, turn: Turn) -> Result:
        instead = DISPUTE.wanted_instead(turn)
        if instead and proposal.subject_id not in instead.shortlist:
            turn.follow_with("dispute_charge", "", afresh=True)
        return disputes.withdraw_dispute(service, proposal.account.cases[0], turn.conversation_id)

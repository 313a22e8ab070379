"""What may follow a block: lifting a freeze, making it final, and asking for a new card."""

from __future__ import annotations

from actions.cards import CARD_CHANGE
from actions.common import handover, reports
from actions.common.base import StepAction
from actions.common.errands import Heard
from actions.common.facts import ErrandAction, Facts
from actions.common.gate import Proposal
from actions.common.turn import Turn
from actions.common.visit import Visit
from actions.common.writing import WritingAction
from lib import cards
from lib.filing import Result, Service
from lib.records import Account, Case
from recourse.understanding.resolving.cards import CardWish


class FindStoppedCard(ErrandAction):
    action_name = "action_find_stopped_card"
    errand, facts = CARD_CHANGE, ("card_change",)

    def establish(self, heard: Heard[CardWish]) -> Facts | None:
        visit, turn, shortlist = heard.visit, heard.visit.turn, heard.wish.shortlist
        change: cards.CardChange = turn.slots["card_intent"]
        stopped = [
            card_id for card_id in shortlist if card_id in visit.filed_subjects("card_block")
        ]
        if len(stopped) > 1:
            turn.set(card_change_choices=[visit.label("card_block", card) for card in stopped])
            return {"card_change": "several"} if heard.may_ask("card_change_choice") else None
        if not stopped:
            turn.say(f"utter_nothing_to_{change}" if shortlist else "utter_card_not_found")
            return {"card_change": "none"}
        standing = visit.standing("card_block", stopped[0])
        visit.focus_on("card_block", stopped[0])
        case = None if standing.pending else standing.case
        refusal = cards.change_refusal(case, change) if case else None
        if refusal == "not_blocked":
            turn.say("utter_nothing_to_replace")
            return {"card_change": "none"}
        if refusal == "not_frozen" and change == "unfreeze":
            turn.say("utter_block_is_final")
            return {"card_change": "for_desk"}
        if case is None or refusal:
            reports.tell_standing(visit, "card_block", stopped[0], standing)
            return {"card_change": "none"}
        return _offer(visit, case, change)


def _offer(visit: Visit, case: Case, change: cards.CardChange) -> Facts:
    turn = visit.turn
    # Whoever has found a card may also know its owner's name and birth date.
    if change == "unfreeze" and not visit.is_signed_in:
        turn.say("utter_unfreezing_needs_sign_in")
        return {"card_change": "none"}
    if change == "replace" and not turn.service_takes("replacement_cards"):
        turn.say("utter_replacement_is_for_desk")
        return {"card_change": "for_desk"}
    account = Account(visit.account.customer, cases=(case,))
    subject = visit.label("card_block", case.subject_id)
    proposal = Proposal(account, case.subject_id, subject, change, shown={"change": change})
    turn.set(card_change_proposal=proposal)
    return {"card_change": "possible"}


class ChangeCard(WritingAction):
    action_name = "action_change_card"
    kind, thread = cards.CARD_CHANGE, CARD_CHANGE

    def perform(self, turn: Turn) -> str:
        unfreezes = (turn.slots.get("card_change_proposal") or {}).get("act") == "unfreeze"
        if unfreezes and not turn.latest.envelope.customer_id:
            turn.set(card_change_proposal=None)  # Their sign-in ended after the read-back.
        return super().perform(turn)

    def write(self, service: Service, proposal: Proposal, turn: Turn) -> Result:
        case, change = proposal.account.cases[0], proposal.shown["change"]
        return cards.change_card(service, case, change, turn.conversation_id)


class PassOnCardChange(StepAction):
    action_name = "action_pass_on_card_change"

    def perform(self, turn: Turn) -> str:
        topic = "replacement_card" if turn.slots["card_intent"] == "replace" else "unblock_card"
        handover.to_desk(turn, topic, "bank", turn.slots["focus"]["subject_id"])
        return "done"

"""Finds the card that a caller means, and blocks it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from actions.common import reports
from actions.common.errands import Errand, Heard
from actions.common.facts import ErrandAction, Facts, NextInQueue
from actions.common.gate import Proposal
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from actions.common.writing import WritingAction
from lib import cards, labels
from lib.filing import Result, Service
from lib.records import Account
from recourse.understanding.resolving import cards as resolving
from recourse.understanding.resolving.cards import CardWish


class BlockErrand(Errand[CardWish]):
    name, line, flows = "block", "bank", ("block_card",)
    shape = CardWish

    def opening(self, visit: Visit, messages: Sequence[Message]) -> CardWish:
        """Straight after a dispute, "my card" is the card that was charged."""
        account, focus = visit.account, visit.focus
        charge = account.charge(focus.subject_id) if focus and focus.kind == "dispute" else None
        if focus and (charge or focus.kind == "card_block"):
            return CardWish((charge.card.card_id if charge else focus.subject_id,))
        return self.left_lately(visit.turn) or CardWish(tuple(c.card_id for c in account.cards))

    def fold(self, visit: Visit, wish: CardWish, message: Message) -> CardWish:
        return resolving.fold(wish, self.requests(message), visit.account)


class BlockInquiry(BlockErrand):
    name, flows = "inquiry", ("block_status",)


BLOCK = BlockErrand()


class FindCard(ErrandAction):
    action_name = "action_find_card"
    errand, facts = BLOCK, ("card_match",)

    def establish(self, heard: Heard[CardWish]) -> Facts | None:
        visit, turn, shortlist = heard.visit, heard.visit.turn, heard.wish.shortlist
        if not shortlist:
            turn.say("utter_card_not_found")
            if not (shortlist := tuple(card.card_id for card in visit.account.cards)):
                return None
            BLOCK.keep(turn, replace(heard.wish, shortlist=shortlist, missed=False))
        card = visit.account.card(shortlist[0])
        if card is None or len(shortlist) > 1:
            turn.set(block_choices=[visit.label("card_block", card_id) for card_id in shortlist])
            return {"card_match": "several"} if heard.may_ask("block_choice") else None

        standing = visit.standing("card_block", card.card_id)
        if standing.case or standing.pending:
            reports.tell_standing(visit, "card_block", card.card_id, standing)
            return {"card_match": "already_blocked"}
        account = Account(visit.account.customer, cards=(card,))
        turn.set(block_proposal=Proposal(account, card.card_id, labels.card(card), "block"))
        return {"card_match": "one"}


class BlockCard(WritingAction):
    action_name = "action_block_card"
    kind, thread = cards.CARD_BLOCK, BLOCK

    def write(self, service: Service, proposal: Proposal, turn: Turn) -> Result:
        customer_id = proposal.account.customer.customer_id
        return cards.block_card(service, customer_id, proposal.subject_id, turn.conversation_id)


class NextCard(NextInQueue):
    action_name = "action_next_card"
    errand = BLOCK


class ReportBlocks(ErrandAction):
    action_name = "action_report_blocks"
    errand = BlockInquiry()

    def establish(self, heard: Heard[CardWish]) -> Facts:
        visit, meant = heard.visit, heard.wish
        if not meant.shortlist:
            visit.turn.say("utter_card_not_found")
        for card_id in (card_id for wish in (meant, *meant.queued) for card_id in wish.shortlist):
            standing = visit.standing("card_block", card_id)
            if standing.case or standing.pending:
                reports.tell_standing(visit, "card_block", card_id, standing)
            else:
                subject = visit.label("card_block", card_id)
                visit.turn.say("utter_card_has_no_block", subject=subject)
                visit.focus_on("card_block", card_id)
        return {}

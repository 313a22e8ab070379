"""Finds the card that a caller means, and blocks it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from actions.common import reports
from actions.common.base import StepAction
from actions.common.gate import Proposal
from actions.common.threads import Thread
from actions.common.turn import Turn
from actions.common.visit import Visit
from actions.common.writing import WritingAction
from lib import cards, labels
from lib.filing import Result, Service
from lib.records import Account
from recourse.understanding import cues
from recourse.understanding.matching import cards_in_turn, hear_card, wants_all_cards


@dataclass(frozen=True)
class CardWish:
    shortlist: tuple[str, ...] = ()
    queued: tuple[CardWish, ...] = ()


class CardThread(Thread[CardWish]):
    name, line, flows = "block", "bank", ("block_card",)
    shape = CardWish

    def begin(self, visit: Visit, text: str) -> CardWish:
        """Straight after a dispute, "my card" is the card that was charged."""
        account, focus = visit.account, visit.focus
        charge = account.charge(focus.subject_id) if focus and focus.kind == "dispute" else None
        if focus and (charge or focus.kind == "card_block"):
            return CardWish((charge.card.card_id if charge else focus.subject_id,))
        return CardWish(_every_card(visit))

    def hear(self, visit: Visit, wish: CardWish, text: str) -> CardWish:
        held, today = visit.account.cards, visit.turn.today
        several = cards_in_turn(text, held, today)
        if not several and wants_all_cards(text):
            of_a_kind = hear_card((), text, held, today)
            offered = wish.shortlist if len(wish.shortlist) > 1 else _every_card(visit)
            several = of_a_kind if len(of_a_kind) > 1 else offered
        if several:
            return CardWish(several[:1], tuple(CardWish((card_id,)) for card_id in several[1:]))
        heard = hear_card(wish.shortlist, text, held, today)
        if len(wish.shortlist) == 1 and cues.means_the_other(text):
            # It may well be said of the card in hand, when the first has just been blocked.
            heard = tuple(c for c in heard if not visit.account.live_case("card_block", c))
            if not heard or (cues.opens_with_yes(text) and cues.adds_another(text)):
                return replace(wish, queued=tuple(CardWish((card_id,)) for card_id in heard))
        return replace(wish, shortlist=heard)


def _every_card(visit: Visit) -> tuple[str, ...]:
    return tuple(card.card_id for card in visit.account.cards)


THREAD = CardThread()


def tell_blocks(visit: Visit, text: str) -> None:
    """Whether the cards that they ask about are blocked."""
    meant = THREAD.hear(visit, THREAD.begin(visit, text), text)
    if not meant.shortlist:
        visit.turn.say("utter_card_not_found")
    for card_id in (card_id for wish in (meant, *meant.queued) for card_id in wish.shortlist):
        standing = visit.standing("card_block", card_id)
        if standing.case or standing.pending:
            reports.tell_standing(visit, "card_block", card_id, standing)
        else:
            visit.turn.say("utter_card_has_no_block", subject=visit.label("card_block", card_id))
            visit.focus_on("card_block", card_id)


class FindCard(StepAction):
    action_name = "action_find_card"

    def perform(self, turn: Turn) -> str:
        heard = THREAD.follow(turn)
        visit, shortlist = heard.visit, heard.wish.shortlist
        if not shortlist:
            turn.say("utter_card_not_found")
            if not (shortlist := _every_card(visit)):
                return "failed"
            THREAD.keep(turn, CardWish(shortlist))
        card = visit.account.card(shortlist[0])
        if card is None or len(shortlist) > 1:
            turn.set(block_choices=[visit.label("card_block", card_id) for card_id in shortlist])
            return heard.ask("choose")

        standing = visit.standing("card_block", card.card_id)
        if standing.case or standing.pending:
            reports.tell_standing(visit, "card_block", card.card_id, standing)
            return THREAD.move_on(turn)
        account = Account(visit.account.customer, cards=(card,))
        turn.set(block_proposal=Proposal(account, card.card_id, labels.card(card), "block"))
        return "read_back"


class BlockCard(WritingAction):
    action_name = "action_block_card"
    kind, thread = cards.CARD_BLOCK, THREAD

    def write(self, service: Service, proposal: Proposal, turn: Turn) -> Result:
        customer_id = proposal.account.customer.customer_id
        return cards.block_card(service, customer_id, proposal.subject_id, turn.conversation_id)


class NextCard(StepAction):
    action_name = "action_next_card"
    blocks = False

    def perform(self, turn: Turn) -> str:
        return THREAD.move_on(turn)

"""Finds a card and posts its PIN, with nothing but what the first release offered."""

from dataclasses import dataclass, replace

from actions.common.base import StepAction
from actions.common.gate import Proposal
from actions.common.threads import Thread
from actions.common.writing import WritingAction
from lib import labels, pins
from lib.records import Account
from recourse.understanding.matching import hear_card


@dataclass(frozen=True)
class PinWish:
    shortlist: tuple[str, ...] = ()
    queued: tuple["PinWish", ...] = ()


class PinThread(Thread[PinWish]):
    name, line, flows = "pin", "bank", ("remind_of_pin",)
    shape = PinWish

    def begin(self, visit, text):
        return PinWish(tuple(card.card_id for card in visit.account.cards))

    def hear(self, visit, wish, text):
        heard = hear_card(wish.shortlist, text, visit.account.cards, visit.turn.today)
        return replace(wish, shortlist=heard or wish.shortlist)


THREAD = PinThread()


class FindPinCard(StepAction):
    action_name = "action_find_pin_card"

    def perform(self, turn):
        heard = THREAD.follow(turn)
        if len(heard.wish.shortlist) > 1:
            return heard.ask("choose")
        card = heard.visit.account.card(heard.wish.shortlist[0])
        account = Account(heard.visit.account.customer, cards=(card,))
        turn.set(pin_proposal=Proposal(account, card.card_id, labels.card(card), "file"))
        return "read_back"


class SendPin(WritingAction):
    action_name = "action_send_pin"
    kind, thread = pins.PIN_REMINDER, THREAD

    def write(self, service, proposal, turn):
        customer_id = proposal.account.customer.customer_id
        return pins.send_reminder(service, customer_id, proposal.subject_id, turn.conversation_id)

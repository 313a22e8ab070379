"""Finds the item that a customer means, reads the return or exchange back, and submits it."""

from __future__ import annotations

from dataclasses import replace

from actions import amendments
from actions.common import handover, refunds, reports
from actions.common.base import StepAction
from actions.common.errands import Heard
from actions.common.facts import ErrandAction, Facts, NextInQueue
from actions.common.gate import Proposal
from actions.common.turn import Turn
from actions.common.writing import WritingAction
from actions.return_choice import RETURN, is_a_change, names_in, settle_choice, with_offer_taken
from lib import labels, return_rules, returns
from lib.filing import Result, Service
from lib.records import Account, Item
from recourse.understanding.resolving.picking import LISTED
from recourse.understanding.resolving.return_wish import ReturnWish


class FindItem(ErrandAction):
    action_name = "action_find_item"
    errand, facts = RETURN, ("item_match", "item_standing", "return_lacks")

    def establish(self, heard: Heard[ReturnWish]) -> Facts | None:
        heard = with_offer_taken(_narrowed(heard))
        visit, turn, shortlist = heard.visit, heard.visit.turn, heard.wish.shortlist
        if len(shortlist) > 1:
            listed = [visit.label("return", item_id) for item_id in shortlist[:LISTED]]
            turn.set(return_choices={"listed": listed, "more": len(shortlist) - len(listed)})
            return {"item_match": "several"} if heard.may_ask("return_choice") else None
        item = visit.account.item(shortlist[0]) if shortlist else None
        if item is None:
            return _without_an_item(heard)
        unmoved = (
            heard.answered == "return_replacement" and heard.wish.filing == heard.before.filing
        )
        if unmoved and heard.reading.stance == "no":
            return {"item_match": "dropped"}

        standing = visit.standing("return", item.item_id)
        if standing.case or standing.pending:
            return amendments.reconsider(heard, item, standing)
        if heard.wish.cancel:
            if heard.answered:
                return {"item_match": "dropped"}
            turn.say("utter_no_return", subject=labels.item(item), others=False)
            return {"item_standing": "nothing_to_change"}
        if refusal := return_rules.item_refusal(item, turn.today, turn.settings.policy):
            return _refused(heard, item, refusal)
        visit.focus_on("return", item.item_id)
        return _propose(heard, item)


def _narrowed(heard: Heard[ReturnWish]) -> Heard[ReturnWish]:
    """A change can only be for an item that has a return, and a new return for one with none."""
    visit, wish = heard.visit, heard.wish
    filed, changing = visit.filed_subjects("return"), is_a_change(visit, wish)
    left = tuple(item_id for item_id in wish.shortlist if (item_id in filed) == changing)
    if not left or left == wish.shortlist or heard.answered:
        return heard
    wish = RETURN.folded(visit, replace(heard.before, shortlist=left, listed=left), heard.messages)
    RETURN.keep(visit.turn, wish)
    return replace(heard, wish=wish)


def _without_an_item(heard: Heard[ReturnWish]) -> Facts | None:
    visit, turn, wish = heard.visit, heard.visit.turn, heard.wish
    if wish.queued and not wish.missed:  # They have taken this one back, and named others too.
        return {"item_match": "dropped"}
    if wish.cancel and not visit.filed_subjects("return"):
        turn.say("utter_no_return", subject="", others=False)
        return {"item_standing": "nothing_to_change"}
    if heard.before.missed and heard.answered and "insists" in heard.reading.signals:
        return {"item_match": "insisted_on"}
    if wish.missed or not visit.account.items:
        turn.say("utter_item_not_found")
        if wish.queued:
            return {"item_standing": "nothing_to_change"}
        return {"item_match": "none"} if heard.may_ask("return_details", None) else None
    if heard.answered == "return_details" and "waits" not in heard.reading.signals:
        # They cannot describe it, but may know it when they hear it.
        latest = sorted(
            visit.account.items, key=lambda i: i.delivered_on or turn.today, reverse=True
        )
        offered = tuple(item.item_id for item in latest)
        wish = replace(wish, shortlist=offered, listed=offered)
        RETURN.keep(turn, wish)
        return FindItem().establish(replace(heard, wish=wish))
    return {"item_match": "none"} if heard.may_ask("return_details") else None


def _refused(heard: Heard[ReturnWish], item: Item, refusal: str) -> Facts:
    """The rules have the last word, unless the item is faulty or an exception is asked for."""
    visit, turn = heard.visit, heard.visit.turn
    told_before = visit.focus and visit.focus.refused and visit.focus.subject_id == item.item_id
    visit.focus_on("return", item.item_id, refused=True)
    reports.tell_refusal(turn, refusal, labels.item(item))
    if heard.wish.faulty:
        return {"item_standing": "faulty_but_refused"}
    if told_before and "insists" in heard.reading.signals:
        return {"item_standing": "exception_wanted"}
    if refusal != "not_delivered":
        turn.say("utter_exception_is_for_desk")
    return {"item_standing": "refused"}


def _propose(heard: Heard[ReturnWish], item: Item) -> Facts | None:
    account, (terms, lacking) = heard.visit.account, settle_choice(heard, item, None)
    if terms is None:
        return lacking
    proposal = Proposal(
        Account(account.customer, items=(item,), variants=account.variants_of(item)),
        item.item_id,
        labels.item(item),
        terms["resolution"],
        names=names_in(item, terms, account),
        terms=terms | {"reason": heard.wish.reason},
        shown=reports.describe_choice(terms, account)
        | {"bought": item.quantity, "own": item.variant}
        | refunds.fee_to_read_back(heard.visit, item, heard.wish, terms["resolution"]),
    )
    heard.visit.turn.set(return_proposal=proposal)
    return {"item_standing": "returnable"}


class PassOnItem(StepAction):
    action_name = "action_pass_on_item"

    def perform(self, turn: Turn) -> str:
        standing = turn.slots.get("item_standing")
        topic = {"faulty_but_refused": "faulty_item", "exception_wanted": "exception"}.get(
            standing or ""
        )
        subject_id = turn.slots["focus"]["subject_id"] if topic else ""
        handover.to_desk(turn, topic or "missing_item", "shop", subject_id)
        return "done"


class SubmitReturn(WritingAction):
    action_name = "action_submit_return"
    kind, thread = return_rules.RETURN, RETURN

    def write(self, service: Service, proposal: Proposal, turn: Turn) -> Result:
        terms, customer_id = proposal.terms, proposal.account.customer.customer_id
        memory = {
            "selected_item_ref": proposal.subject_id,
            "selected_resolution": terms["resolution"],
            "selected_replacement_ref": terms["replacement_sku"],
            "selected_quantity": terms["quantity"],
            "return_reason": terms["reason"],
        }
        # "A medium" names no resolution, but a yes to the read-back makes its word their own.
        adopted = [terms["resolution"]]
        return returns.submit_return_request(
            service,
            customer_id,
            memory,
            proposal.subject_id,
            terms["resolution"],
            adopted,
            turn.conversation_id,
        )


class NextItem(NextInQueue):
    action_name = "action_next_item"
    errand = RETURN

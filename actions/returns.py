"""Finds the item that a customer means, reads the return or exchange back, and submits it."""

from __future__ import annotations

from dataclasses import replace

from actions import amendments, return_claims
from actions.common import handover, reports
from actions.common.base import StepAction
from actions.common.errands import Heard
from actions.common.facts import ErrandAction, Facts, NextInQueue
from actions.common.gate import Proposal
from actions.common.group_writing import GroupWritingAction
from actions.common.turn import Turn
from actions.common.writing import WritingAction
from actions.return_choice import RETURN, is_a_change, settle_choice, with_offer_taken
from lib import labels, return_rules, returns
from lib.filing import Result, Service
from lib.records import Case, Item
from recourse.understanding.resolving.return_wish import ReturnWish

_TOPICS = {
    "faulty_but_refused": "faulty_item",
    "exception_wanted": "exception",
    "rest_is_for_desk": "rest_of_line",
}


class FindItem(ErrandAction):
    action_name = "action_find_item"
    errand, facts = RETURN, ("item_match", "item_standing", "return_lacks", "in_a_group")

    def establish(self, heard: Heard[ReturnWish]) -> Facts | None:
        heard.visit.turn.set(return_group_proposal=None)
        heard = with_offer_taken(_narrowed(heard))
        visit, turn, shortlist = heard.visit, heard.visit.turn, heard.wish.shortlist
        if len(shortlist) > 1:
            turn.set(return_choices=visit.choices("return", shortlist))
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
        is_further = standing.case and _wants_the_rest(heard, item, standing.case)
        if standing.pending or (standing.case and not is_further):
            return amendments.reconsider(heard, item, standing)
        if heard.wish.cancel:
            if heard.answered:
                return {"item_match": "dropped"}
            turn.say("utter_no_return", subject=labels.item(item), others=False)
            return {"item_standing": "nothing_to_change"}
        if refusal := visit.refusal_of(item):
            return _refused(heard, item, refusal)
        visit.focus_on("return", item.item_id)
        if is_further and not turn.service_takes("partial_returns"):
            return {"item_standing": "rest_is_for_desk"}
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
    is_emptied = wish.queued or heard.answered == "return_group_answer"
    if is_emptied and not wish.missed:  # They have taken it back.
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
    reports.tell_item_refusal(turn, refusal, item)
    if heard.wish.faulty:
        return {"item_standing": "faulty_but_refused"}
    if told_before and "insists" in heard.reading.signals:
        return {"item_standing": "exception_wanted"}
    if refusal != "not_delivered":
        turn.say("utter_exception_is_for_desk")
    return {"item_standing": "refused"}


def _wants_the_rest(heard: Heard[ReturnWish], item: Item, case: Case) -> bool:
    """Whether it is a further return of the line, and no change to the one that it has."""
    wish, visit = heard.wish, heard.visit
    if wish.cancel or return_rules.units_left(item, visit.account) < 1:
        return False
    if return_rules.amendable(case):
        return wish.more and wish.resolution not in (None, case.details["resolution"])
    return bool(wish.more or wish.rest or wish.quantity) or not is_a_change(visit, wish)


def _propose(heard: Heard[ReturnWish], item: Item) -> Facts | None:
    visit, turn, wish = heard.visit, heard.visit.turn, heard.wish
    choice, lacking = settle_choice(heard, item, None)
    if choice is None:
        return lacking
    first = return_claims.propose(visit, wish, item, choice)

    def beside(further: ReturnWish) -> Proposal | None:
        return return_claims.beside(visit, RETURN.carried_over(wish, further))

    group = RETURN.gather(turn, wish, first, beside)
    if len(group) > 1:
        turn.set(return_group_proposal=return_claims.together(group))
    else:
        if choice["resolution"] != "exchange":
            return_claims.mention_the_next_size(visit, item, wish.why, choice["quantity"])
        turn.set(return_proposal=first)
    return {"item_standing": "returnable", "in_a_group": len(group) > 1}


class PassOnItem(StepAction):
    action_name = "action_pass_on_item"

    def perform(self, turn: Turn) -> str:
        topic = _TOPICS.get(turn.slots.get("item_standing") or "")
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
        } | terms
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
            reported_at=proposal.reported_at,
        )


class SubmitReturnGroup(GroupWritingAction, SubmitReturn):
    action_name = "action_submit_return_group"
    thread = RETURN


class NextItem(NextInQueue):
    action_name = "action_next_item"
    errand = RETURN

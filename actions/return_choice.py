"""Settles what a customer wants for an item: the resolution, how many, and which replacement."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from actions.common import reports
from actions.common.errands import Heard
from actions.common.facts import Facts
from actions.common.groups import GroupErrand
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from lib import return_rules
from lib.records import Account, Case, Item, Variant
from recourse.understanding import topics
from recourse.understanding.reading import Request
from recourse.understanding.resolving.items import Purchases, resolve
from recourse.understanding.resolving.picking import LISTED, Description
from recourse.understanding.resolving.return_wish import ReturnWish
from recourse.understanding.resolving.returns import fold


class ReturnErrand(GroupErrand[ReturnWish]):
    name, line, flows = "return", "shop", topics.RETURN_FLOWS
    shape = ReturnWish

    def opening(self, visit: Visit, messages: Sequence[Message]) -> ReturnWish:
        """A new request starts afresh. A correction or an addition goes on from the last."""
        visit.turn.set(return_choices=None, return_group_proposal=None)
        requests = [request for message in messages for request in self.requests(message)]
        alone, last = self.folded(visit, ReturnWish(), messages), self._last(visit)
        drops_it = any("takes_back" in m.reading.signals and m.reading.flows for m in messages)
        if drops_it and last and set(last.shortlist).isdisjoint(visit.filed_subjects("return")):
            last = None
        if last and not alone.missed and not self._leaves_behind(visit, last, alone, requests):
            return last
        if alone.shortlist or alone.missed:
            return ReturnWish()
        filed, every = visit.filed_subjects("return"), [i.item_id for i in visit.account.items]
        if filed and is_a_change(visit, alone):
            return ReturnWish(tuple(filed))
        # A guest's one order, or a customer's one item, needs no describing.
        return ReturnWish(tuple(every if visit.identity.order_id or len(every) == 1 else ()))

    def fold(self, visit: Visit, wish: ReturnWish, message: Message) -> ReturnWish:
        if quoted := visit.subject_quoted("return", message.codes):
            wish = replace(wish, shortlist=(quoted,))
        account, slots, requests = visit.account, visit.turn.slots, self.requests(message)
        if wish.resolution != "return":  # To ask what else there is, is to think of an exchange.
            asked = (q.mention for q in message.reading.questions if q.topic == "stock")
            requests += [Request(mention=mention, remedy="exchange") for mention in asked]
        takes_back = {"takes_back", "refrains"} & set(message.reading.signals)
        if takes_back and not message.answered and not any(r.remedy for r in requests):
            is_filed = set(wish.shortlist) & set(visit.filed_subjects("return"))
            requests = (
                [Request(remedy="keep")] if is_filed and not message.reading.flows else requests
            )
        offered = (slots.get("return_choices") or {}).get("skus", ())
        purchases = Purchases(account.items, account.variants)
        filed = visit.filed_subjects("return")
        changing = slots.get("return_intent") == "amend"
        if not changing:
            filed = [item_id for item_id in filed if not _has_more_to_return(account, item_id)]
        return fold(wish, requests, purchases, filed=filed, changing=changing, offered=offered)

    def named_by(self, visit: Visit, request: Request, among: Sequence[str]) -> list[str] | None:
        account = visit.account
        members = Purchases([i for i in account.items if i.item_id in among], account.variants)
        clues = Purchases(account.items, account.variants).clues_in(request)
        found = [resolve(Description([clue]), members.with_in_play(among, among)) for clue in clues]
        named = [item.item_id for each in found for item in each or ()]
        return named if any(each is not None for each in found) else None

    def essence(self, wish: ReturnWish) -> object:
        return wish.filing

    def carried_over(self, finished: ReturnWish, following: ReturnWish) -> ReturnWish:
        undecided = following.resolution is None and not following.cancel
        return following.resolved_as(finished.resolution) if undecided else following

    def owns(self, slot: str) -> bool:
        return slot.startswith(("return_", "amendment_"))

    def _last(self, visit: Visit) -> ReturnWish | None:
        """What was last talked about. If that has a return, the wish is for it as it stands."""
        left, focus = self.left_lately(visit.turn), visit.focus
        wish = left or (ReturnWish((focus.subject_id,)) if focus else None)
        if wish is None or not wish.shortlist:
            return None
        case = visit.account.live_case("return", wish.shortlist[0]) if wish.settled else None
        if case is None:
            return replace(wish, cancel=False, more=False)
        sku = case.details["replacement_sku"]
        resolution, skus = case.details["resolution"], (sku,) if sku else ()
        return ReturnWish(
            wish.shortlist, resolution=resolution, replacements=skus, listed=wish.listed
        )

    def _leaves_behind(
        self, visit: Visit, last: ReturnWish, alone: ReturnWish, requests: Sequence[Request]
    ) -> bool:
        """Whether it is a new request for some other item, named or not."""
        if not any(request.flow for request in requests):
            return False
        purchases = Purchases(visit.account.items, visit.account.variants)
        clues = [clue for request in requests for clue in purchases.clues_in(request)]
        if any(clue.names or clue.mention.orders or clue.mention.pick for clue in clues):
            return bool(alone.shortlist) and set(alone.shortlist).isdisjoint(last.shortlist)
        is_about_it = any(
            r.mention.pointer
            or r.quantity
            or r.flow == "amend_return"
            or r.remedy not in (None, "refund")
            for r in requests
        )
        return not is_about_it and any(request.link == "adds" for request in requests)


def _has_more_to_return(account: Account, item_id: str) -> bool:
    """Whether some of the line has gone back, and the rest could be a return of its own."""
    item, case = account.item(item_id), account.live_case("return", item_id)
    if item is None or case is None or return_rules.amendable(case):
        return False
    return return_rules.units_left(item, account) > 0


def is_a_change(visit: Visit, wish: ReturnWish) -> bool:
    return wish.cancel or visit.turn.slots.get("return_intent") == "amend"


RETURN = ReturnErrand()


def settle_choice(
    heard: Heard[ReturnWish], item: Item, case: Case | None
) -> tuple[dict[str, Any] | None, Facts | None]:
    """The terms to read back, or else the facts that say what they still lack."""
    wish, turn = heard.wish, heard.visit.turn
    resolution = wish.resolution or (case.details["resolution"] if case else None)
    left = return_rules.units_left(item, heard.visit.account, case)
    quantity, credit = wanted_quantity(wish, left, case), offers_credit(turn)
    turn.set(return_choices={"name": item.name, "bought": left, "credit": credit})
    if resolution == "store_credit" and not credit:
        turn.say("utter_refused_no_store_credit")
        resolution = None
    if resolution is None:
        return None, _lacking(heard, "resolution", "utter_need_return_or_exchange")
    if quantity is None or not 1 <= quantity <= left:
        if left < item.quantity and not turn.has_said("utter_only_some_left"):
            turn.say("utter_only_some_left", left=left)
        # So that a bare number can answer.
        RETURN.keep(turn, replace(wish, quantity=None, more=False))
        return None, _lacking(heard, "quantity")
    variant = _replacement(heard, item, quantity, case) if resolution == "exchange" else None
    if resolution == "exchange" and variant is None:
        return None, _lacking(heard, "replacement")
    turn.set(return_choices=None)
    sku = variant.sku if variant else None
    return {"resolution": resolution, "replacement_sku": sku, "quantity": quantity}, None


def ready_choice(visit: Visit, wish: ReturnWish, item: Item) -> dict[str, Any] | None:
    """The terms of a new return, if there is nothing to ask or to tell about them."""
    turn, quantity = visit.turn, wanted_quantity(wish, item.quantity, None)
    if wish.resolution is None or quantity is None or quantity > item.quantity:
        return None
    terms = {"resolution": wish.resolution, "replacement_sku": None, "quantity": quantity}
    if wish.resolution != "exchange":
        return terms if wish.resolution == "return" or offers_credit(turn) else None
    wanted = [v for v in visit.account.variants_of(item) if v.sku in wish.replacements]
    if len(wanted) != 1 or wish.replacement_missed:
        return None
    refusal = return_rules.stock_refusal(wanted[0], quantity, turn.now, turn.settings.policy)
    return None if refusal else terms | {"replacement_sku": wanted[0].sku}


def offers_credit(turn: Turn) -> bool:
    return turn.settings.policy.store_credit and turn.service_takes("store_credit")


def _lacking(
    heard: Heard[ReturnWish], detail: str, excuse: str = "utter_not_caught"
) -> Facts | None:
    return {"return_lacks": detail} if heard.may_ask(f"return_{detail}", excuse) else None


def names_in(item: Item, terms: Mapping[str, Any], account: Account) -> tuple[str, ...]:
    """The item's name and each option, any of which a yes may repeat."""
    replacement = account.variant(terms["replacement_sku"])
    variants = item.variant, replacement.variant if replacement else ""
    return item.name, *(option for variant in variants for option in variant.split(", ") if option)


def wanted_quantity(wish: ReturnWish, left: int, case: Case | None) -> int | None:
    already = case.details["quantity"] if case else None
    if wish.rest or (left == 1 and not wish.quantity):
        return left
    return already + (wish.quantity or 1) if already and wish.more else wish.quantity or already


def with_offer_taken(heard: Heard[ReturnWish]) -> Heard[ReturnWish]:
    """A bare yes takes a lone offer, or the return that was offered when nothing is in stock."""
    turn, wish = heard.visit.turn, heard.wish
    if heard.answered != "return_replacement" or wish.filing != heard.before.filing:
        return heard
    skus = tuple(turn.slots["return_choices"]["skus"])
    urges = any(request.remedy == "exchange" for request in heard.reading.requests)
    if len(skus) > 1 or not (heard.reading.stance == "yes" or (urges and skus)):
        return heard
    resolution = wish.resolution if skus else "return"
    wish = replace(wish, resolution=resolution, replacements=skus, replacement_missed=False)
    RETURN.keep(turn, wish)
    return replace(heard, wish=wish)


def _replacement(
    heard: Heard[ReturnWish], item: Item, quantity: int, case: Case | None
) -> Variant | None:
    wish, turn = heard.wish, heard.visit.turn
    variants = heard.visit.account.variants_of(item)
    refusals = {
        v.sku: return_rules.stock_refusal(v, quantity, turn.now, turn.settings.policy, case)
        for v in variants
    }
    resized = case and case.details["replacement_sku"] and quantity != case.details["quantity"]
    kept = [case.details["replacement_sku"]] if case and resized else []
    wanted = [
        v for v in variants if v.sku in (wish.replacements or kept) and not wish.replacement_missed
    ]
    available = [variant for variant in wanted if not refusals[variant.sku]]
    if len(available) == 1:
        return available[0]

    if wish.replacement_missed and variants:
        reports.tell_refusal(turn, "replacement_not_found")
    elif wanted and not available:
        reports.tell_refusal(turn, refusals[wanted[0].sku], wanted[0].variant)
    offers = available or sorted(
        (variant for variant in variants if not refusals[variant.sku]),
        key=lambda variant: (
            -_likeness(variant.variant, wanted[0].variant if wanted else item.variant)
        ),
    )
    listed = offers[:LISTED]
    turn.set(
        return_choices={
            "name": item.name,
            "listed": [variant.variant or item.name for variant in listed],
            "skus": [variant.sku for variant in listed],
            "more": len(offers) - len(listed),
        }
    )
    return None


def _likeness(options: str, others: str) -> int:
    return len(set(options.split(", ")) & set(others.split(", ")))

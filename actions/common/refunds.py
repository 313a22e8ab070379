"""The return fee, and what a refund would come to. A sum is an estimate, and never a promise."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from actions.common import reports
from actions.common.turn import Turn
from actions.common.visit import Visit
from lib import labels, return_rules
from lib.records import Case, Item
from recourse.understanding.readers import local_reader
from recourse.understanding.reading import Context
from recourse.understanding.resolving.picking import LISTED
from recourse.understanding.resolving.return_wish import ReturnWish


@dataclass(frozen=True)
class Estimate:
    item: Item
    quantity: int
    fee: Decimal

    @property
    def paid(self) -> Decimal:
        return self.item.price * self.quantity

    @property
    def refund(self) -> Decimal:
        return max(self.paid - self.fee, Decimal(0))


def fee_to_read_back(
    visit: Visit, item: Item, wish: ReturnWish, resolution: str
) -> dict[str, object]:
    """What a read-back shows of the fee. A fault is remembered, since a later change needs it."""
    turn = visit.turn
    if wish.faulty:
        turn.set(faulty_items=sorted({*(turn.slots.get("faulty_items") or ()), item.item_id}))
    fee = turn.settings.return_fee if resolution == "return" else None
    waived = bool(fee) and _is_faulty(visit, item)
    due = labels.money(fee, item.currency) if fee and not waived else ""
    return {"fee": due, "fee_waived": waived}


def tell_fee(turn: Turn, currency: str | None) -> None:
    """With no purchase to go by, the currency is not known."""
    fee = turn.settings.return_fee or Decimal(0)
    turn.say("utter_return_fee", fee=labels.money(fee, currency) if currency else f"{fee:.2f}")


def tell_estimates(
    visit: Visit, items: Sequence[Item], *, quantity: int | None = None, faulty: bool = False
) -> None:
    """`quantity` and `faulty` are what the question itself supposes."""
    turn, estimates = visit.turn, []
    for item in items[:LISTED]:
        case = visit.account.live_case("return", item.item_id)
        refusal = return_rules.item_refusal(item, turn.today, turn.settings.policy)
        if case and _is_decided(case):
            reports.tell_case(turn, case, visit.account, labels.item(item))
        elif refusal and not case:
            reports.tell_refusal(turn, refusal, labels.item(item))
        else:
            estimates.append(_estimate(visit, item, case, quantity, faulty))
            _tell_estimate(visit, estimates[-1], case)
    if len(items) > LISTED:
        turn.say("utter_there_are_more", count=len(items) - LISTED)
    elif estimates[1:] and len(currencies := {each.item.currency for each in estimates}) == 1:
        total = sum((each.refund for each in estimates), Decimal(0))
        turn.say("utter_refund_total", total=labels.money(total, currencies.pop()))


def _estimate(
    visit: Visit, item: Item, case: Case | None, quantity: int | None, faulty: bool
) -> Estimate:
    wish = _wish_for(visit.turn, item)
    quantity = quantity or wish.quantity or (case.details["quantity"] if case else item.quantity)
    waived = faulty or wish.faulty or _is_faulty(visit, item)
    fee = None if waived else visit.turn.settings.return_fee
    return Estimate(item, min(quantity, item.quantity), fee or Decimal(0))


def _tell_estimate(visit: Visit, estimate: Estimate, case: Case | None) -> None:
    turn, item = visit.turn, estimate.item
    resolution = _wish_for(turn, item).resolution or (case and case.details["resolution"])
    if resolution == "exchange":
        turn.say("utter_exchange_has_no_refund", has_fee=bool(turn.settings.return_fee))
    turn.say(
        "utter_refund_estimate",
        name=item.name,
        quantity=estimate.quantity,
        inspected=bool(case and case.details["stages"]["inspection"] == "passed"),
        refund=labels.money(estimate.refund, item.currency),
        paid=labels.money(estimate.paid, item.currency),
        fee=labels.money(estimate.fee, item.currency) if estimate.fee else "",
        waived=bool(turn.settings.return_fee and not estimate.fee),
    )


def _wish_for(turn: Turn, item: Item) -> ReturnWish:
    wish = turn.load("return_wish", ReturnWish) or ReturnWish()
    wishes = (each for each in (wish, *wish.queued) if item.item_id in each.shortlist)
    return next(wishes, ReturnWish())


def _is_decided(case: Case) -> bool:
    stages = case.details["stages"]
    return bool(stages["refund"] != "not_decided" or stages["inspection"] == "failed")


def _is_faulty(visit: Visit, item: Item) -> bool:
    """A case holds no flag for it, so one from an earlier call has its reason read again."""
    turn, case = visit.turn, visit.account.live_case("return", item.item_id)
    if item.item_id in (turn.slots.get("faulty_items") or ()):
        return True
    if not (turn.settings.return_fee and case and (reason := case.details.get("reason"))):
        return False
    reading = local_reader(turn.settings).read_now(reason, Context(("shop",), turn.today))
    return any(request.condition == "faulty" for request in reading.requests)

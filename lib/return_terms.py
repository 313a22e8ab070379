"""The terms on which one item may go back, once the shop's rules have been applied to it."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from datetime import date, timedelta
from decimal import ROUND_DOWN, Decimal

from lib.policy import Policy
from lib.records import Item, ReturnReason

# The shop is at fault, so no fee is taken, and a person decides what the rules would refuse.
SHOPS_FAULT: tuple[ReturnReason, ...] = ("faulty", "wrong_item")


@dataclass(frozen=True)
class Terms:
    window_days: int
    fee: Decimal
    final_sale: bool
    returnable: bool = True
    return_by: date | None = None

    def last_day(self, delivered_on: date) -> date:
        """`return_by` only ever lengthens the window."""
        return max(delivered_on + timedelta(self.window_days), self.return_by or date.min)


def terms_for(item: Item, policy: Policy) -> Terms:
    """Of two rules that set the same term, the later one wins."""
    terms = Terms(policy.return_window_days, policy.return_fee or Decimal(0), item.final_sale)
    for rule in (rule for rule in policy.return_rules if rule.covers(item)):
        given = {term.name: getattr(rule, term.name) for term in fields(Terms)}
        terms = replace(terms, **{name: v for name, v in given.items() if v is not None})
    return terms


def credit_for(paid: Decimal, policy: Policy) -> Decimal:
    """The bonus is rounded down to a hundredth, so it is never overstated."""
    bonus = paid * policy.store_credit_bonus_percent / 100
    return paid + bonus.quantize(Decimal("0.01"), ROUND_DOWN)


def needs_approval(item: Item, quantity: int, policy: Policy) -> bool:
    return policy.approval_above is not None and item.price * quantity > policy.approval_above

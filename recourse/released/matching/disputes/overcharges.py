"""Tells the amount that was charged from the amount that should have been."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from lib.records import Charge
from recourse.released.matching.clauses import Clause, joined
from recourse.released.matching.disputes.clues import Clues
from recourse.released.matching.disputes.descriptions import Description
from recourse.released.matching.disputes.reasons import dispute_reason
from recourse.released.matching.disputes.search import Search, fitting
from recourse.understanding.resolving.dispute_wish import DisputeWish
from recourse.understanding.resolving.words import pattern

_YET = pattern(r"but|though|although|yet|when|whereas|however|only")
_PICKS = pattern(r"one|meant?|(?:charge|payment|transaction) (?:of|for)")
_CHARGED = pattern(r"(?:charged|billed|took|debited)(?: me)? \W?\d+")
_OVERCHARGED = pattern(r"over[ -]?charged(?: me)? \W?\d+")


def implies_overcharge(clauses: Sequence[Clause], charges: Sequence[Charge]) -> bool:
    """With no reason given, one merchant's charge beside a lower sum says that it was too much."""
    named = {mention.name for clause in clauses for mention in clause.mentions}
    if len(named) != 1 or dispute_reason(joined(clauses)) or any(c.corrects for c in clauses):
        return False
    billed = {charge.amount for charge in charges if charge.merchant in named}
    sums = [amount for clause in clauses for amount in clause.values.amounts]
    real = [amount for amount in sums if billed.intersection(amount.readings)]
    if len(sums) != 2 or len(real) != 1:
        return False
    (other,) = (amount for amount in sums if amount not in real)
    charged = max(billed.intersection(real[0].readings))
    is_money = other.marked or min(other.readings) * 2 >= charged
    return is_money and min(other.readings) < charged and bool(_YET.search(joined(clauses)))


def with_amounts_placed(said: Description, wish: DisputeWish, search: Search) -> Clues:
    """People say both amounts in any order, so their charges decide which is which."""
    clues, plain = said.clues, joined(said.clauses)
    picking = bool(_PICKS.search(plain) or _CHARGED.search(plain))
    billed = {charge.amount for charge in _candidates(clues, wish, search, picking)}
    sums = (*clues.loose_amounts[::-1], *clues.amounts)
    real = sorted((s for s in sums if billed.intersection(s.readings)), key=lambda s: s.readings)
    other = [amount for amount in sums if amount not in real]
    if real:
        smaller = [amount for amount in real if amount.readings != real[-1].readings]
        due = clues.due or next(reversed(other or smaller), None)
        return replace(clues, amounts=(real[-1],), loose_amounts=(), due=due)
    if clues.due or clues.excess or not other:
        return clues
    if wish.settled and not clues.merchants and not picking:
        return replace(clues, amounts=(), loose_amounts=(), due=other[-1])
    if len(other) > 1 or picking:
        return clues
    if _OVERCHARGED.search(plain):
        return replace(clues, amounts=(), excess=other[0])
    return replace(clues, amounts=(), due=other[0]) if clues.merchants else clues


def _candidates(clues: Clues, wish: DisputeWish, search: Search, picking: bool) -> list[Charge]:
    if clues.merchants:
        return fitting(replace(clues, amounts=(), loose_amounts=()), search.charges)
    if wish.settled and wish.expected_amount is None and not picking:
        return list(search.current)
    return search.nearby or list(search.charges)


def with_amount_due(
    heard: DisputeWish, before: DisputeWish, clues: Clues, charge: Charge | None
) -> DisputeWish:
    switched = before.settled and before.shortlist != heard.shortlist and bool(clues.merchants)
    expected = None if switched else before.expected_amount
    excess = before.excess
    if said := clues.due or clues.excess:
        # Of the readings of "twelve fifty", only one is less than the charge.
        possible = (r for r in said.readings if charge is None or r < charge.amount)
        value = next(possible, said.readings[0])
        if charge is None or value != charge.amount:
            expected, excess = (value, None) if clues.due else (None, value)
    if charge is not None and excess is not None:
        expected, excess = max(charge.amount - excess, Decimal(0)), None
    return replace(heard, expected_amount=expected, excess=excess)

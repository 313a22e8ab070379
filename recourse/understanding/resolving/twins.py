"""Charges that repeat one another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from itertools import pairwise

from lib.records import Charge
from recourse.understanding.resolving.names import parts_of

# Further apart than this, equal charges are more likely a habit or a subscription.
_SAME_PURCHASE_DAYS = 6


def in_time(charge: Charge) -> tuple[date, int, str]:
    """By date, then by id, with "T10" after "T9"."""
    return charge.date, len(charge.transaction_id), charge.transaction_id


def repeats(
    among: Sequence[Charge], charges: Sequence[Charge], *, only_close: bool = False
) -> dict[Charge, Charge]:
    """The last charge of each repeat that any of `among` is part of, with its original."""
    equal: dict[object, list[Charge]] = defaultdict(list)
    for charge in sorted(charges, key=in_time):
        equal[parts_of(charge.merchant), charge.amount, charge.currency].append(charge)
    meant = set(among)
    found: dict[Charge, Charge] = {}
    close: dict[Charge, Charge] = {}
    for series in equal.values():
        pairs = [pair for pair in pairwise(series) if not meant.isdisjoint(pair)]
        gap = min(((later.date - first.date).days for first, later in pairs), default=0)
        into = close if gap <= _SAME_PURCHASE_DAYS else found
        for first, later in pairs:
            if (later.date - first.date).days == gap:
                into[later] = into.pop(first, first) if into is close else first
    return close if close or only_close else found


def distinct(charges: Sequence[Charge], taken: Collection[str]) -> list[Charge]:
    """Of charges that a caller could not tell apart, the last one that is not taken."""
    ranked = sorted(charges, key=lambda c: (c.transaction_id not in taken, in_time(c)))
    return list({(c.merchant, c.amount, c.currency, c.date, c.card): c for c in ranked}.values())

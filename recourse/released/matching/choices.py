"""Picks from a short list: "the second", "the later one", "the cheaper one"."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from typing import TypeVar

from recourse.released.matching.clauses import Clause, joined
from recourse.understanding.resolving.picking import LISTED as LISTED
from recourse.understanding.resolving.picking import at_position as at_position
from recourse.understanding.resolving.picking import best as best
from recourse.understanding.resolving.picking import queue as queue
from recourse.understanding.resolving.words import pattern
from recourse.understanding.values import Relative

T = TypeVar("T")

_ALL = pattern(r"""
    (?:didnt|did not|dont|do not|never) (?:make|made|recogni[sz]e)\b.{0,40} neither|
    (?:neither|none) (?:of \w+ |one )?(?:\w+ )?(?:is|are|was|were)|everything (?:from|in|on|i)|
    (?:didnt|did not|dont|do not|never) (?:make|made|recogni[sz]e|authori[sz]e|want)
    [ ](?:either|any of)|(?:whole|entire|complete) order|return everything|
    (?:all|both) (?:of )?(?:the |my |those |these )?(?:\d )?_
""")
_SHRUG = pattern(r"""
    whatever|whichever|(?:dont|do not) (?:know|care|remember|mind)(?! (?:either|any|both|them))|
    not sure|no idea|dunno|cant (?:tell|remember|check)|doesnt matter|i guess|
    (?:to be|just in) (?:safe|case)|(?:not|dont want) (?:both|all)|both (?:my |the )?cards
""")


def claims_all(clauses: Sequence[Clause]) -> bool:
    """Whether "both" or "all of them" is meant, and is not a way to avoid choosing."""
    plain = joined(clauses)
    said = any(c.values.relative == "all" and not c.asks for c in clauses) or _ALL.search(plain)
    return bool(said) and not _SHRUG.search(plain)


def by_comparison(
    records: Sequence[T],
    relative: Relative | None,
    when: Callable[[T], date],
    price: Callable[[T], Decimal],
) -> list[T]:
    sign = 1 if relative in ("later", "larger") else -1
    if relative in ("earlier", "later"):
        return best(records, lambda record: sign * when(record).toordinal())
    if relative in ("larger", "smaller"):
        return best(records, lambda record: sign * float(price(record)))
    return list(records)

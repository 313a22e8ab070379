"""Weighs the names that a clause says or hints at, of merchants and items alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from recourse.understanding.reading import Request
from recourse.understanding.resolving.names import IN_PASSING, MISHEARD, SYNONYM
from recourse.understanding.resolving.picking import Clue
from recourse.understanding.resolving.words import words_of

_SECOND_HINT = 0.1
_POINTING = {*words_of("the my our his her their that this those these them a an some")}
_LISTING = {*words_of("and or nor plus the my a one charge payment along together with also for")}


def hint_at(text: str, start: int) -> float:
    """People point at what they mean, as in "my gym" or "that coffee place"."""
    before = words_of(text)[max(start - 2, 0) : start]
    return IN_PASSING if _POINTING.isdisjoint(before) else SYNONYM


def words_spelling(found: Sequence[tuple[str, int, int, float]]) -> set[int]:
    """The places of the words that say a name itself, and do not merely hint at one."""
    return {at for _, start, end, sure in found if sure >= MISHEARD for at in range(start, end)}


def listed_apart(request: Request, found: Sequence[tuple[str, int, int, float]]) -> list[Clue]:
    """`found` has each name, the words that said it, and how strongly."""
    said = words_of(request.mention.words)
    groups: list[dict[str, float]] = [{}]
    reached = 0
    for name, start, end, strength in sorted(found, key=lambda hit: hit[1]):
        between = [word for word in said[reached:start] if not word[0].isdigit()]
        is_listed = between[-1:] == ["the"] or not {"and", "or", "nor", "plus"}.isdisjoint(between)
        if groups[-1] and is_listed and {*between} <= _LISTING and name not in groups[-1]:
            groups.append({})
        # Two hints at one name are worth more than one, though never as much as the name.
        known = groups[-1].get(name, 0)
        groups[-1][name] = max(strength, known) + (
            _SECOND_HINT if known and start >= reached else 0
        )
        reached = max(reached, end)
    further = replace(request, link="adds")
    return [Clue(further if at else request, names) for at, names in enumerate(groups)]

"""Whether the best match is good enough to tell. A wrong passage is worse than none."""

from __future__ import annotations

from collections.abc import Sequence

from recourse.help.passage import Match, Passage

_HOPELESS, _FITS, _CERTAIN = 0.05, 0.7, 0.97


def best_fit(matches: Sequence[Match]) -> Passage | None:
    return matches[0].passage if matches and matches[0].score >= _FITS else None


def is_in_doubt(matches: Sequence[Match]) -> bool:
    return bool(matches) and _HOPELESS <= matches[0].score < _CERTAIN

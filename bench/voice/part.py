"""What a part of the bench is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

Figures = dict[str, float]


@dataclass(frozen=True)
class Options:
    calls: int | None
    seed: int
    rivals: bool
    verbose: bool


# A part starts the servers that it needs, so that it meets no other part's filings or load.
Part = Callable[[Options], Figures]

"""What a part of the bench is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

Figures = dict[str, float]


@dataclass(frozen=True)
class Options:
    calls: int | None
    seed: int
    rivals: bool
    verbose: bool


# A part starts the servers that it needs, so that it meets no other part's filings or load.
Part = Callable[[Options], Figures]


def percentile(delays: Sequence[float], rank: int) -> float:
    return round(float(np.percentile(delays, rank)), 3)

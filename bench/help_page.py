"""A question's turn with a help page of 2,000 passages, against one of 20."""

from __future__ import annotations

import time
from contextlib import closing
from itertools import product
from statistics import median

from bench.deployment import Caller, Deployment, deployed
from recourse.database import Database
from recourse.help.passage import Passage
from recourse.journal.help_page import HelpPage
from recourse.journal.schema import SCHEMA
from recourse.library import shelve

SMALL, LARGE, QUESTIONS = 20, 2000, 150
_WANTED = Passage(("Is there a fee for paying late?",), "A missed payment costs 31 dollars.")
_TOWNS = [f"{start}{end}" for start in ("Ash", "Elm", "Oak", "Fir") for end in ("ford", "by")]
_STREETS = (
    "Mill",
    "King",
    "Station",
    "Market",
    "Bridge",
    "Church",
    "Park",
    "Castle",
    "Quay",
    "Hill",
)


def page_of(count: int) -> list[Passage]:
    branches = (
        Passage(
            (f"When is the branch at {number} {street} Street, {town} open?",),
            f"It opens at 9 on weekdays, and closes at 5. Parking is behind {street} Street.",
        )
        for number, street, town in product(range(1, count), _STREETS, _TOWNS)
    )
    return [_WANTED, *(next(branches) for _ in range(count - 1))]


def by_size_of_page() -> dict[str, float]:
    """The two take turns, so that both meet the same noise."""
    seconds: dict[int, list[float]] = {SMALL: [], LARGE: []}
    with deployed(1) as small, deployed(1) as large:
        _store(small, SMALL)
        storing = _store(large, LARGE)
        for _, (size, deployment) in product(
            range(QUESTIONS), {SMALL: small, LARGE: large}.items()
        ):
            with Caller(deployment.ports[0], 0) as caller:
                seconds[size].append(caller.time("what if I pay my bill late", "31 dollars"))
        resident = large.resident_megabytes()
    return {
        "question_ms": median(seconds[SMALL]) * 1000,
        "large_page_over_small": median(seconds[LARGE]) / median(seconds[SMALL]),
        "large_page_mb": resident,
        "large_page_import_s": storing,
    }


def _store(deployment: Deployment, count: int) -> float:
    began = time.perf_counter()
    with closing(Database.open(SCHEMA, deployment.state, None)) as database:
        shelve(HelpPage(database), page_of(count))
    return time.perf_counter() - began

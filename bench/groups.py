"""`python -m bench.groups`: the turn that files a group of ten, against one filing's turn."""

from __future__ import annotations

from datetime import date, timedelta
from statistics import median

from bench.deployment import Caller, deployed
from bench.report import report

MEMBERS, PAIRS = 10, 30
TARGETS = {"group_over_one": 5}


def group_against_one(pairs: int = PAIRS) -> dict[str, float]:
    """The two take turns, so both meet the same noise. Every member's reference is checked."""
    first = date.today() - timedelta(MEMBERS - 1)  # noqa: DTZ011
    since, one, group = f"{first.day} {first:%B}", [], []
    with deployed(2 * pairs, charges=MEMBERS + 1) as deployment:
        for customer in range(pairs):
            with Caller(deployment.ports[0], customer) as caller:
                charge = f"the Juniper Books charge of {1000 + customer} rupees"
                caller.time(f"I did not make {charge}.", "Shall I")
                one.append(caller.time("Yes.", "NB-DSP-"))
            with Caller(deployment.ports[0], pairs + customer) as caller:
                caller.time(f"None of the charges since {since} are mine.", f"{MEMBERS}: ")
                group.append(caller.time("Yes.", "NB-DSP-", times=MEMBERS))
    return {
        "one_filing_ms": median(one) * 1000,
        "group_filing_ms": median(group) * 1000,
        "group_over_one": median(group) / median(one),
    }


if __name__ == "__main__":
    report(group_against_one(), TARGETS)

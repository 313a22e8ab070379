"""Drills both connectors. RECOURSE_TEST_DATABASE_URL puts their ledgers on PostgreSQL."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from typing import Any

from bench.connectors.calls import calls_by_turn
from bench.connectors.drill import drill
from bench.deployment import scratch_schema

FAULTS = ("lost", "duplicated", "untrue")
# Each vendor's filings are shared between its two ways of working.
_RUNS: dict[str, tuple[dict[str, Any], ...]] = {
    "shopify": ({"shopify_version": "2026-10"}, {"shopify_version": "2027-01"}),
    "stripe": ({"stripe_hold_minutes": 0}, {"stripe_hold_minutes": 3}),
}


def _figures(vendor: str, filings: int, seed: int) -> dict[str, Any]:
    totals = Counter(dict.fromkeys(FAULTS, 0))
    postgres = os.environ.get("RECOURSE_TEST_DATABASE_URL")
    for settings in _RUNS[vendor]:
        with scratch_schema(postgres) if postgres else nullcontext() as url:
            counts = drill(vendor, -(-filings // len(_RUNS[vendor])), seed, url, **settings)
        print(vendor, settings, dict(counts), flush=True)
        totals.update(counts)
    return dict(totals) | calls_by_turn(vendor)


def main() -> int:
    parser = argparse.ArgumentParser("python -m bench.connectors", description=__doc__)
    parser.add_argument("--filings", type=int, default=500, help="at least this many for each")
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    with ProcessPoolExecutor(len(_RUNS)) as pool:
        runs = {name: pool.submit(_figures, name, asked.filings, asked.seed) for name in _RUNS}
    figures = {name: run.result() for name, run in runs.items()}
    print(json.dumps(figures))
    return int(any(each[fault] for each in figures.values() for fault in FAULTS))


if __name__ == "__main__":
    sys.exit(main())

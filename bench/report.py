"""Figures beside their targets, and then as one line of JSON."""

from __future__ import annotations

import json
from collections.abc import Mapping


def report(figures: Mapping[str, float], targets: Mapping[str, float]) -> None:
    for name, value in figures.items():
        most = 0 if name.endswith("_errors") else targets.get(name)
        verdict = (
            "" if most is None else f"  {'met' if value <= most else 'MISSED'}: at most {most}"
        )
        print(f"{name:30}{value:9.2f}{verdict}")
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))

"""How many calls each turn of a whole conversation makes to the vendor."""

from __future__ import annotations

import asyncio
import tempfile
import time
from pathlib import Path

from recourse.assistant import Assistant
from recourse.cli.serving import started
from recourse.connectors import accounts
from recourse.settings import Settings
from stand_ins.demo import HINTS, stocked
from stand_ins.shopify import ShopifyStandIn

_AFTER_THE_FIRST = {
    "shopify": ("yes", "it was too tight", "make it a small instead", "yes", "what is its status?"),
    "stripe": (
        "yes",
        "I had it with me",
        "my card was stolen, block it",
        "yes",
        "what is the status of my dispute?",
    ),
}


def calls_by_turn(vendor: str) -> dict[str, list[int]]:
    """At worst: the caller is so slow that no account is still kept from the turn before."""
    stand_in, figures = stocked(vendor), dict[str, list[int]](calls_by_turn=[])
    with stand_in.serving(), tempfile.TemporaryDirectory() as state:
        settings = Settings.model_validate({"state": Path(state)} | stand_in.settings())
        with started(settings) as runtime, asyncio.Runner() as loop:
            assistant = Assistant(runtime)
            for words in (HINTS[vendor], *_AFTER_THE_FIRST[vendor]):
                calls, points = len(stand_in.calls), getattr(stand_in, "points", 0)
                replies = loop.run(assistant.converse("caller", words))
                figures["calls_by_turn"].append(len(stand_in.calls) - calls)
                if isinstance(stand_in, ShopifyStandIn):
                    figures.setdefault("points_by_turn", []).append(stand_in.points - points)
                print(f"  {figures['calls_by_turn'][-1]:2} calls: {words} > {replies[0].text[:60]}")
                time.sleep(accounts.KEPT_SECONDS)
            loop.run(assistant.close())
    return figures

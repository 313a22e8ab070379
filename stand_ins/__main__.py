"""Runs a `recourse` command, `chat` unless another is given, against a stand-in with demo data."""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from recourse.settings import variable
from stand_ins import demo
from stand_ins.server import StandIn
from stand_ins.shopify import SMALLEST_PLAN, ShopifyStandIn
from stand_ins.stripe import StripeStandIn


def stocked(vendor: str, restore_rate: float = SMALLEST_PLAN) -> StandIn:
    if vendor == "shopify":
        demo.stock_shop((shopify := ShopifyStandIn(restore_rate=restore_rate)).shop)
        return shopify
    demo.open_accounts((stripe := StripeStandIn()).issuer)
    return stripe


def main() -> int:
    parser = argparse.ArgumentParser("python -m stand_ins", description=__doc__)
    parser.add_argument("vendor", choices=demo.HINTS)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    asked = parser.parse_args()
    stand_in = stocked(asked.vendor)
    with stand_in.serving(), tempfile.TemporaryDirectory(prefix="recourse-") as state:
        given = dict.fromkeys(demo.OUTWARD, "") | stand_in.settings() | {"state": state}
        environment = os.environ | {variable(name): value for name, value in given.items()}
        command = asked.command or ["chat", "--state", state]
        print(f"A stand-in is at {stand_in.url}. Try: {demo.HINTS[asked.vendor]}", file=sys.stderr)
        child = subprocess.Popen(
            [Path(sys.executable).with_name("recourse"), *command], env=environment
        )
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The terminal sends it to the child too.
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        return child.wait()


if __name__ == "__main__":
    sys.exit(main())

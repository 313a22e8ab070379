"""Run with `python -m bench.voice`. The last line is the result, as JSON."""

from __future__ import annotations

import argparse
import json
import os

import onnxruntime

from bench.voice import crowd, page, pauses, phone
from bench.voice.callers import PEOPLE
from bench.voice.part import Figures, Options, Part

PARTS: dict[str, Part] = {
    "page": page.measure,
    "pauses": pauses.measure,
    "phone": phone.measure,
    "crowd": crowd.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.voice")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    parser.add_argument(
        "--no-rivals", action="store_true", help="leave Pipecat and the plain cascade out"
    )
    parser.add_argument(
        "--calls", type=int, choices=range(1, len(PEOPLE) + 1), metavar="N", help="in each part"
    )
    parser.add_argument("--seed", type=int, default=0, help="for the voices, noise and pauses")
    parser.add_argument("--verbose", action="store_true", help="print every call's words")
    chosen = parser.parse_args()
    options = Options(chosen.calls, chosen.seed, not chosen.no_rivals, chosen.verbose)
    onnxruntime.set_seed(options.seed)
    result: Figures = {}
    for name in chosen.only:
        figures = PARTS[name](options)
        print(f"{name}: {figures}", flush=True)
        # The promise is no wrong filing anywhere, so every part adds to the one count.
        wrong_filings = result.get("wrong_filings", 0) + figures.get("wrong_filings", 0)
        result |= figures | {"wrong_filings": wrong_filings}
    print(json.dumps(result | {"load": round(os.getloadavg()[1], 1)}))


if __name__ == "__main__":
    main()

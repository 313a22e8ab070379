"""Plays recordings of five digits down a telephone line, each as a postcode."""

from __future__ import annotations

import argparse
import asyncio
import csv
import wave
from pathlib import Path

import numpy as np
import soxr

from bench.voice.handset import ring
from bench.voice.mouth import TAIL_SECONDS, VOICES, Mouth, Recording
from bench.voice.stack import Stack, running
from recourse.understanding.values import postcodes
from recourse.voice.hearing import SAMPLE_RATE
from recourse.voice.local.pcm import to_pcm, to_samples
from stand_ins.twilio import TwilioStandIn

_AT_ONCE = 3


def _recording(file: Path) -> Recording:
    with wave.open(str(file)) as clip:
        samples = to_samples(clip.readframes(clip.getnframes()))
        speech = soxr.resample(samples, clip.getframerate(), SAMPLE_RATE)
    padded = np.pad(speech, (0, int(TAIL_SECONDS * SAMPLE_RATE)))
    return Recording(to_pcm(padded), len(speech) / SAMPLE_RATE)


async def _play_all(phone: Stack, folder: Path) -> list[bool]:
    opening = Mouth(VOICES[0]).say("I would like to return something that I bought.")
    lines = asyncio.Semaphore(_AT_ONCE)

    async def play(place: int, clip: dict[str, str]) -> bool:
        async with lines, ring(phone, "Anonymous") as handset:
            await handset.say(opening)
            await handset.press(f"{7_000_000 + place}#")
            taken_as = (await handset.say(_recording(folder / clip["file"]))).taken_as
        heard = " | ".join(taken_as).partition(" The order number is")[0]
        is_right = len(taken_as) == 1 and postcodes(heard, asked=True)[:1] == [clip["digits"]]
        print("right" if is_right else "WRONG", clip["file"], clip["digits"], heard, flush=True)
        return is_right

    with (folder / "clips.csv").open(newline="") as listing:
        return await asyncio.gather(*(play(*each) for each in enumerate(csv.DictReader(listing))))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.voice.digits", description=__doc__)
    parser.add_argument(
        "folder", type=Path, help="mono 16-bit WAV files, and clips.csv with `file` and `digits`"
    )
    folder = parser.parse_args().folder
    with (twilio := TwilioStandIn()).serving(), running("phone", twilio.settings()) as phone:
        verdicts = asyncio.run(_play_all(phone, folder))
    print(f"{sum(verdicts)} of {len(verdicts)} were heard rightly.")


if __name__ == "__main__":
    main()

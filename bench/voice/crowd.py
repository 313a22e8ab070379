"""How many telephone calls at once the machine holds before the median delay doubles."""

from __future__ import annotations

import asyncio

from bench.voice.callers import ERRANDS, PEOPLE
from bench.voice.handset import ring
from bench.voice.mouth import VOICES, Mouth, Recording
from bench.voice.part import Figures, Options, percentile
from bench.voice.stack import Stack, running
from stand_ins.twilio import TwilioStandIn

CROWDS = (1, 4, 8, 12, 16, 24)
# About one exchange, over which the calls begin, so that they do not all speak at once.
_SPREAD_SECONDS = 20
# Its turns end soonest. A turn that waits for more words would hide the load behind that wait.
_BRISKEST_VOICE = VOICES[-1]
_CHARGES = ("Bluebird Travel", "Foxglove Hardware")


def measure(options: Options) -> Figures:
    """Each caller hears three read-backs out, and files nothing, so that every crowd is alike."""
    mouth = Mouth(_BRISKEST_VOICE, options.seed)
    lines = [ERRANDS[0].opening.format(**PEOPLE[0].facts())]
    lines += [f"No, not that one. I meant the payment to {merchant}." for merchant in _CHARGES]
    script = [mouth.say(words, telephone=True) for words in lines]
    figures: Figures = {}
    limits = {"max_calls": str(max(CROWDS)), "sms_from": ""}
    with (
        (twilio := TwilioStandIn()).serving(),
        running("phone", twilio.settings() | limits) as phone,
    ):
        for crowd in CROWDS:
            delays = asyncio.run(_ring_together(phone, crowd, script))
            median, megabytes = percentile(delays, 50), phone.resident_megabytes()
            print(
                f"{crowd:2} at once: median {median:.2f} s,",
                f"95th percentile {percentile(delays, 95):.2f} s, {megabytes} MB",
                flush=True,
            )
            if median > 2 * figures.setdefault("alone_p50_s", median):
                break
            figures |= {"calls_at_once": crowd, "crowd_mb": megabytes}
    return figures


async def _ring_together(phone: Stack, crowd: int, script: list[Recording]) -> list[float]:
    async def call(place: int) -> list[float]:
        await asyncio.sleep(_SPREAD_SECONDS * place / crowd)
        async with ring(phone, "Anonymous") as handset:
            for recording in script:
                await handset.say(recording)
        return handset.delays

    return [delay for each in await asyncio.gather(*map(call, range(crowd))) for delay in each]

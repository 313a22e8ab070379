"""A synthetic caller on Twilio's stand-in, who listens to each reply at the pace of speech."""

from __future__ import annotations

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import cycle
from time import monotonic

from bench.voice.mouth import Recording
from bench.voice.stack import Stack
from recourse.phone.audio import Outbound
from recourse.voice.hearing import SAMPLE_RATE
from stand_ins.twilio.line import FRAME_BYTES, Line
from stand_ins.twilio.listener import Answer, Listener

_KEY_SECONDS = 0.3


def are_keys(line: str) -> bool:
    return re.fullmatch(r"[0-9*#]+", line) is not None


class Handset:
    """`delays` run from the end of each spoken line to the first audio that is not a filler."""

    def __init__(self, line: Line, listener: Listener) -> None:
        self.line, self._listener = line, listener
        self.delays: list[float] = []

    async def say(self, recording: Recording) -> Answer:
        mulaw = Outbound(SAMPLE_RATE).to_mulaw(recording.pcm, last=True)
        end = len(recording.until(0)) // 4
        starts = range(end, len(mulaw) - FRAME_BYTES, FRAME_BYTES)
        self.line.background = cycle([mulaw[at : at + FRAME_BYTES] for at in starts])
        await self.line.speak(mulaw[:end])
        speech_ended = monotonic()
        answer = await self._listener.answer(since=speech_ended)
        if answer.began_at:
            self.delays.append(answer.began_at - speech_ended)
        return answer

    async def press(self, keys: str) -> Answer:
        for key in keys:
            await asyncio.sleep(_KEY_SECONDS)
            await self.line.press(key)
        return await self._listener.answer()


@asynccontextmanager
async def ring(phone: Stack, number: str) -> AsyncIterator[Handset]:
    async with Line(phone.url, number).ringing() as line:
        await (listener := Listener(line, phone.journal)).answer()
        yield Handset(line, listener)

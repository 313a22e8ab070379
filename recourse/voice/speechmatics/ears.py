"""Speechmatics on our own calls.

Its first words come too late to stop the assistant, so a local detector notices the caller.
"""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from math import inf

from recourse.voice.activity import FRAME_SECONDS, Activity, Detector
from recourse.voice.assent import YES_SECONDS
from recourse.voice.hearing import (
    SAMPLE_RATE,
    Heard,
    Partial,
    SpeechStarted,
    TooLong,
    Utterance,
    anything,
)
from recourse.voice.speechmatics.protocol import Recognition
from recourse.voice.speechmatics.session import Session
from recourse.voice.speechmatics.turns import PATIENCE
from recourse.voice.wanted import Wanted

# A sound that has brought no words for this long was not speech.
WORDLESS_SECONDS = PATIENCE + 0.5


@dataclass(frozen=True)
class SpeechmaticsEars:
    url: str
    api_key: str
    new_detector: Callable[[], Detector]
    known_names: Callable[[], Awaitable[Sequence[str]]]
    max_seconds: float

    async def listen(
        self,
        audio: AsyncIterator[bytes],
        report: Callable[[Heard], None],
        wanted: Callable[[], Wanted] = anything,
    ) -> None:
        activity = Activity(self.new_detector())
        floor = _Floor(activity, report, self.max_seconds)
        # What the caller says during a slow start waits here.
        unsent: asyncio.Queue[bytes] = asyncio.Queue()
        recognising = asyncio.create_task(self._recognise(unsent, floor))
        try:
            async for frame in activity.follow(audio, lambda: floor.held):
                if recognising.done():
                    return recognising.result()
                unsent.put_nowait(frame)
                floor.add_frame()
        finally:
            recognising.cancel()
            await asyncio.gather(recognising, return_exceptions=True)

    async def _recognise(self, unsent: asyncio.Queue[bytes], floor: _Floor) -> None:
        recognition = Recognition(SAMPLE_RATE, vocabulary=tuple(await self.known_names()))
        session = Session(self.url, self.api_key, recognition, floor.still_speaking)
        await session.open()
        floor.recognising = True

        async def forward() -> None:
            while True:
                await session.send(await unsent.get())

        forwarding = asyncio.create_task(forward())
        try:
            async for heard in session.events():
                floor.add_words(heard)
        finally:
            forwarding.cancel()
            await session.close()


class _Floor:
    """Gives the caller the floor at the first sound or word, and always takes it back."""

    def __init__(
        self, activity: Activity, report: Callable[[Heard], None], max_seconds: float
    ) -> None:
        self._activity = activity
        self._report = report
        self._max_seconds = max_seconds
        self.held = False
        self._held_seconds = 0.0
        self._wordless_seconds = 0.0
        self._sound_began_at = inf
        self.recognising = False

    def still_speaking(self) -> bool:
        return self._sound_began_at < inf and self._activity.quiet_seconds < YES_SECONDS

    def add_frame(self) -> None:
        if self._activity.speaking:
            self._give()
            self._sound_began_at = min(self._sound_began_at, self._activity.onset)
        if self.held and self.recognising:
            self._held_seconds += FRAME_SECONDS
            self._wordless_seconds += FRAME_SECONDS
            if min(self._wordless_seconds, self._activity.quiet_seconds) >= WORDLESS_SECONDS:
                self._take_back(Utterance(""))

    def add_words(self, heard: Partial | Utterance) -> None:
        if not heard.text and (self.still_speaking() or not self.held):
            return  # Lost words are owned up to once, when the caller has stopped.
        self._give()
        self._wordless_seconds = 0
        if isinstance(heard, Partial):
            self._report(heard)
        elif self._held_seconds - self._activity.quiet_seconds > self._max_seconds:
            self._take_back(TooLong())
        else:
            self._take_back(replace(heard, began_at=min(heard.began_at, self._sound_began_at)))

    def _give(self) -> None:
        if not self.held:
            self.held, self._held_seconds, self._wordless_seconds = True, 0, 0
            self._report(SpeechStarted())

    def _take_back(self, ending: Utterance | TooLong) -> None:
        self.held, self._sound_began_at = False, inf
        self._report(ending)

"""Finding turns for a recogniser that takes whole recordings.

Transcription starts at the first short pause, while the turn may still go on. By the time the
silence is long enough the words are there, and they say how long is long enough.

A long turn is read phrase by phrase as it is spoken, so that only the last is left at its end.
If there is then time to spare, as there always is after a yes, it is read again in one piece.
"""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from recourse.voice.activity import FRAME_SECONDS, Activity, Detector
from recourse.voice.hearing import (
    Draft,
    Heard,
    Partial,
    SpeechStarted,
    TooLong,
    Utterance,
    anything,
)
from recourse.voice.patience import (
    DOUBTFUL_SECONDS,
    UNFINISHED_SECONDS,
    WHOLE_SECONDS,
    silence_that_ends,
)
from recourse.voice.wanted import Wanted

LEAD_IN_SECONDS = 0.4
PAUSE_SECONDS = 0.06
# A shorter one may be inside a word.
PHRASE_PAUSE_SECONDS = 0.12
SHORTEST_PHRASE_SECONDS = 1.3
_PHRASE_FINALITY = 0.5

# Takes PCM and the names to expect. The text is empty for a sound that held no words.
Recognise = Callable[[bytes, Sequence[str]], Awaitable[Draft]]


@dataclass(frozen=True)
class EndpointingEars:
    new_detector: Callable[[], Detector]
    recognise: Recognise
    known_names: Callable[[], Awaitable[Sequence[str]]]
    max_seconds: float

    async def listen(
        self,
        audio: AsyncIterator[bytes],
        report: Callable[[Heard], None],
        wanted: Callable[[], Wanted] = anything,
    ) -> None:
        names = asyncio.ensure_future(self.known_names())
        listener = _Listener(self.recognise, names, report, wanted)
        activity, turn = Activity(self.new_detector()), None
        lead_in: deque[bytes] = deque(maxlen=round(LEAD_IN_SECONDS / FRAME_SECONDS))

        def is_mid_turn() -> bool:
            return turn is not None

        try:
            async for frame in activity.follow(audio, is_mid_turn):
                lead_in.append(frame)
                if turn is None and activity.speaking:
                    turn = _Turn(list(lead_in), activity.onset, listener, self.max_seconds)
                    report(SpeechStarted())
                elif turn and (ending := await turn.add(frame, activity.quiet_seconds)):
                    turn.close()
                    turn = None
                    report(ending)
        finally:
            names.cancel()
            if turn:
                turn.close()


@dataclass(frozen=True)
class _Reading:
    """Of a turn's first `frames`. The words stand after `patience` seconds of silence."""

    frames: int
    draft: Draft
    patience: float
    is_pieced: bool


class _Turn:
    def __init__(
        self, start: list[bytes], began_at: float, listener: _Listener, max_seconds: float
    ) -> None:
        self._frames = start
        self._began_at = began_at
        self._listener = listener
        self._max_frames = (LEAD_IN_SECONDS + max_seconds) / FRAME_SECONDS
        self._too_long = False
        self._paused_for = 0.0
        self._latest: asyncio.Future[_Reading] | None = None
        self._earlier: list[asyncio.Future[_Reading]] = []

    async def add(self, frame: bytes, quiet_seconds: float) -> Utterance | TooLong | None:
        if len(self._frames) < self._max_frames:
            self._frames.append(frame)
        elif not quiet_seconds:
            self._too_long = True
        if quiet_seconds < PAUSE_SECONDS:
            self._go_on()
            return None
        self._paused_for = quiet_seconds
        if self._too_long:
            return TooLong() if quiet_seconds >= DOUBTFUL_SECONDS else None
        return await self._finish_if_over(quiet_seconds)

    def close(self) -> None:
        for reading in filter(None, (*self._earlier, self._latest)):
            reading.cancel()

    def _go_on(self) -> None:
        if self._latest and self._paused_for >= PHRASE_PAUSE_SECONDS:
            self._earlier.append(self._latest)
        elif self._latest:
            self._latest.cancel()
        self._latest = None

    async def _finish_if_over(self, quiet_seconds: float) -> Utterance | None:
        self._latest = self._latest or self._begin_reading(self._head())
        if quiet_seconds >= WHOLE_SECONDS:  # So as not to sit on the words until the next frame.
            await asyncio.wait([self._latest], timeout=0.75 * FRAME_SECONDS)
        if not self._latest.done() and quiet_seconds < UNFINISHED_SECONDS:
            return None
        reading = await self._latest
        if reading.is_pieced and reading.patience > WHOLE_SECONDS:
            self._latest = self._begin_reading(None)
        elif quiet_seconds >= reading.patience:
            return Utterance(reading.draft.text, self._began_at)
        return None

    def _head(self) -> _Reading | None:
        """The latest phrase to build on. Whisper mishears a word or two on their own."""
        shortest = SHORTEST_PHRASE_SECONDS / FRAME_SECONDS
        read = (r.result() for r in reversed(self._earlier) if r.done())
        fit = (r for r in read if shortest <= r.frames <= len(self._frames) - shortest)
        return next((reading for reading in fit if _ends_a_phrase(reading.draft)), None)

    def _begin_reading(self, head: _Reading | None) -> asyncio.Future[_Reading]:
        return asyncio.ensure_future(self._listener.read(list(self._frames), head))


@dataclass(frozen=True)
class _Listener:
    recognise: Recognise
    names: asyncio.Future[Sequence[str]]
    report: Callable[[Heard], None]
    wanted: Callable[[], Wanted]

    async def read(self, frames: list[bytes], head: _Reading | None) -> _Reading:
        pcm = b"".join(frames[head.frames if head else 0 :])
        draft = await self.recognise(pcm, await asyncio.shield(self.names))
        # With no words from the end, the beginning is no turn: the end could be the "not".
        if head and draft.text:
            draft = replace(draft, text=f"{head.draft.text} {draft.text}")
        if draft.text:
            self.report(Partial(draft.text))
        return _Reading(len(frames), draft, silence_that_ends(draft, self.wanted()), bool(head))


def _ends_a_phrase(draft: Draft) -> bool:
    return draft.finality >= _PHRASE_FINALITY or draft.text.endswith(",")

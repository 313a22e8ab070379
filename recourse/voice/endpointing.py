"""Finding turns for a recogniser that takes whole recordings.

Transcription starts at the first short pause, while the turn may still go on. By the time the
silence is long enough the words are there, and they say how long is long enough.
"""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass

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
from recourse.voice.patience import DOUBTFUL_SECONDS, UNFINISHED_SECONDS, silence_that_ends
from recourse.voice.wanted import Wanted

LEAD_IN_SECONDS = 0.4
PAUSE_SECONDS = 0.09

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
        activity, turn = Activity(self.new_detector()), None
        lead_in: deque[bytes] = deque(maxlen=round(LEAD_IN_SECONDS / FRAME_SECONDS))

        async def read(pcm: bytes) -> tuple[str, float]:
            draft = await self.recognise(pcm, await asyncio.shield(names))
            if draft.text:
                report(Partial(draft.text))
            return draft.text, silence_that_ends(draft, wanted())

        def is_mid_turn() -> bool:
            return turn is not None

        try:
            async for frame in activity.follow(audio, is_mid_turn):
                lead_in.append(frame)
                if turn is None and activity.speaking:
                    turn = _Turn(list(lead_in), activity.onset, read, self.max_seconds)
                    report(SpeechStarted())
                elif turn and (ending := await turn.add(frame, activity.quiet_seconds)):
                    turn = None
                    report(ending)
        finally:
            names.cancel()
            if turn:
                turn.drop_draft()


class _Turn:
    """`read` gives a recording's words, and the silence after which they stand."""

    def __init__(
        self,
        start: list[bytes],
        began_at: float,
        read: Callable[[bytes], Awaitable[tuple[str, float]]],
        max_seconds: float,
    ) -> None:
        self._frames = start
        self._began_at = began_at
        self._read = read
        self._max_frames = (LEAD_IN_SECONDS + max_seconds) / FRAME_SECONDS
        self._too_long = False
        self._draft: asyncio.Future[tuple[str, float]] | None = None

    async def add(self, frame: bytes, quiet_seconds: float) -> Utterance | TooLong | None:
        if len(self._frames) < self._max_frames:
            self._frames.append(frame)
        elif not quiet_seconds:
            self._too_long = True
        if quiet_seconds < PAUSE_SECONDS:
            self.drop_draft()
            return None
        if self._too_long:
            return TooLong() if quiet_seconds >= DOUBTFUL_SECONDS else None
        return await self._finish_if_over(quiet_seconds)

    def drop_draft(self) -> None:
        if self._draft:
            self._draft.cancel()
            self._draft = None

    async def _finish_if_over(self, quiet_seconds: float) -> Utterance | None:
        if self._draft is None:
            self._draft = asyncio.ensure_future(self._read(b"".join(self._frames)))
        if not self._draft.done() and quiet_seconds < UNFINISHED_SECONDS:
            return None
        text, enough_silence = await self._draft
        return Utterance(text, self._began_at) if quiet_seconds >= enough_silence else None

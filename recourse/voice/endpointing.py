"""Finding turns for a recogniser that takes whole recordings.

Transcription starts at the first short pause, while the turn may still go on. By the time the
silence is long enough the words are there, and they say how long is long enough.
"""

from __future__ import annotations

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass

from recourse.voice.activity import FRAME_SECONDS, Activity, Detector
from recourse.voice.assent import YES_SECONDS, is_bare_no, may_agree
from recourse.voice.hearing import Heard, Partial, SpeechStarted, TooLong, Utterance, anything
from recourse.voice.wanted import Wanted

LEAD_IN_SECONDS = 0.4
PAUSE_SECONDS = 0.16
PLAIN_NO_SECONDS = 0.4
SENTENCE_SECONDS = 0.6
UNFINISHED_SECONDS = 1.5

_TRAILS_OFF = re.compile(
    r"(?:\b(?:a|an|the|my|and|but|or|because|if|of|is|born|u[mh]+|erm?)\.?|,|\.\.\.|…)$", re.I
)

# Takes PCM and the names to expect, and gives "" for a sound that held no words.
Transcribe = Callable[[bytes, Sequence[str]], Awaitable[str]]


def silence_that_ends(text: str) -> float:
    if _TRAILS_OFF.search(text):
        return UNFINISHED_SECONDS
    if may_agree(text):
        return YES_SECONDS
    return PLAIN_NO_SECONDS if is_bare_no(text) else SENTENCE_SECONDS


@dataclass(frozen=True)
class EndpointingEars:
    new_detector: Callable[[], Detector]
    transcribe: Transcribe
    known_names: Callable[[], Awaitable[Sequence[str]]]
    max_seconds: float

    async def listen(
        self,
        audio: AsyncIterator[bytes],
        report: Callable[[Heard], None],
        wanted: Callable[[], Wanted] = anything,
    ) -> None:
        names = asyncio.ensure_future(self.known_names())

        async def transcribe(pcm: bytes) -> str:
            text = await self.transcribe(pcm, await asyncio.shield(names))
            if text:
                report(Partial(text))
            return text

        activity = Activity(self.new_detector())
        lead_in: deque[bytes] = deque(maxlen=round(LEAD_IN_SECONDS / FRAME_SECONDS))
        turn: _Turn | None = None
        try:
            async for frame in activity.follow(audio, lambda: turn is not None):
                lead_in.append(frame)
                if turn is None and activity.speaking:
                    turn = _Turn(list(lead_in), activity.onset, transcribe, self.max_seconds)
                    report(SpeechStarted())
                elif turn and (ending := await turn.add(frame, activity.quiet_seconds)):
                    turn = None
                    report(ending)
        finally:
            names.cancel()
            if turn:
                turn.drop_draft()


class _Turn:
    def __init__(
        self,
        start: list[bytes],
        began_at: float,
        transcribe: Callable[[bytes], Awaitable[str]],
        max_seconds: float,
    ) -> None:
        self._frames = start
        self._began_at = began_at
        self._transcribe = transcribe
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
            return TooLong() if quiet_seconds >= SENTENCE_SECONDS else None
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

    async def _read(self, pcm: bytes) -> tuple[str, float]:
        text = await self._transcribe(pcm)
        return text, silence_that_ends(text)

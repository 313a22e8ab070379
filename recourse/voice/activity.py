"""Whether the caller is speaking, frame by frame. Time here is the audio's, not the clock's."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable

from recourse.voice.hearing import SAMPLE_RATE

FRAME_SAMPLES = 512
FRAME_BYTES = 2 * FRAME_SAMPLES
FRAME_SECONDS = FRAME_SAMPLES / SAMPLE_RATE

# Eager, since a false alarm only makes a sentence start again.
_ONSET_FRAMES = 2
VOICED = 0.35
_PAUSE_BEFORE_HANGING_UP = 0.25
_LONGEST_SILENCE_ADDED = 4.0

# The probability that a frame is speech. A detector has memory, so each call gets its own.
Detector = Callable[[bytes], float]


class Activity:
    def __init__(self, detector: Detector) -> None:
        self._detector = detector
        self._voiced_frames = 0
        self._quiet_frames = 0
        self._frames = 0

    @property
    def speaking(self) -> bool:
        return self._voiced_frames >= _ONSET_FRAMES

    @property
    def quiet_seconds(self) -> float:
        return self._quiet_frames * FRAME_SECONDS

    @property
    def onset(self) -> float:
        """How far into the audio the present sound was first heard."""
        return (self._frames - self._voiced_frames + 1) * FRAME_SECONDS

    async def follow(
        self, audio: AsyncIterator[bytes], is_mid_turn: Callable[[], bool]
    ) -> AsyncIterator[bytes]:
        """Gives each frame once it is counted.

        If the audio ends in a pause, silence follows until the turn is over: a caller who says yes
        and hangs up has confirmed. Words that the end cuts through may have lost their "but".
        """
        async for frame in _frames(audio):
            self.add(frame)
            yield frame
        had_finished = self.quiet_seconds >= _PAUSE_BEFORE_HANGING_UP
        while had_finished and is_mid_turn() and self.quiet_seconds < _LONGEST_SILENCE_ADDED:
            await asyncio.sleep(FRAME_SECONDS)
            self.add(silence := bytes(FRAME_BYTES))
            yield silence

    def add(self, frame: bytes) -> None:
        self._frames += 1
        if self._detector(frame) >= VOICED:
            self._voiced_frames, self._quiet_frames = self._voiced_frames + 1, 0
        else:
            self._voiced_frames, self._quiet_frames = 0, self._quiet_frames + 1


async def _frames(audio: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    waiting = b""
    async for chunk in audio:
        waiting += chunk
        while len(waiting) >= FRAME_BYTES:
            frame, waiting = waiting[:FRAME_BYTES], waiting[FRAME_BYTES:]
            yield frame

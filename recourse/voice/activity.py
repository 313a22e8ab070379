"""Whether the caller is speaking, frame by frame. Time here is the audio's, not the clock's."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable

from recourse.voice.hearing import SAMPLE_RATE

FRAME_SAMPLES = 512
FRAME_BYTES = 2 * FRAME_SAMPLES
FRAME_SECONDS = FRAME_SAMPLES / SAMPLE_RATE

# Eager, so that the "s" of "stop" is enough. A false alarm only makes a sentence start again.
_ONSET_FRAMES = 2
_VOICED = 0.35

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

    def add(self, frame: bytes) -> None:
        self._frames += 1
        if self._detector(frame) >= _VOICED:
            self._voiced_frames, self._quiet_frames = self._voiced_frames + 1, 0
        else:
            self._voiced_frames, self._quiet_frames = 0, self._quiet_frames + 1


async def frames(audio: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    waiting = b""
    async for chunk in audio:
        waiting += chunk
        while len(waiting) >= FRAME_BYTES:
            frame, waiting = waiting[:FRAME_BYTES], waiting[FRAME_BYTES:]
            yield frame

"""Silero voice activity detection, one frame at a time, on the model that faster-whisper ships."""

from __future__ import annotations

import numpy as np
from faster_whisper.vad import get_vad_model

from recourse.voice.activity import FRAME_SECONDS, VOICED
from recourse.voice.local.pcm import to_samples

_CONTEXT_SAMPLES = 64
# A line's steady hiss dulls the model, until a short "yes" goes unnoticed. A fresh state mends it.
_QUIET_FRAMES_TO_FORGET = round(1.0 / FRAME_SECONDS)
_BLANK_STATE = np.zeros((1, 1, 128), np.float32)


class SileroDetector:
    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._hidden = self._cell = _BLANK_STATE
        self._quiet_frames = 0
        self._context = np.zeros(_CONTEXT_SAMPLES, np.float32)

    def __call__(self, frame: bytes) -> float:
        window = np.concatenate([self._context, to_samples(frame)])
        self._context = window[-_CONTEXT_SAMPLES:]
        inputs = {"input": window[np.newaxis], "h": self._hidden, "c": self._cell}
        output, self._hidden, self._cell = self._session.run(None, inputs)
        probability = float(output.item())
        self._quiet_frames = 0 if probability >= VOICED else self._quiet_frames + 1
        if self._quiet_frames == _QUIET_FRAMES_TO_FORGET:
            self._hidden = self._cell = _BLANK_STATE
            self._quiet_frames = 0
        return probability

"""A synthetic caller's speech, as a microphone or a noisy telephone line would deliver it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np
import soxr

from bench.voice.hesitation import PAUSE, HesitantVoice
from recourse.voice.hearing import SAMPLE_RATE
from recourse.voice.local.models import piper_file
from recourse.voice.local.pcm import Samples, to_pcm, to_samples
from recourse.voice.local.piper import Piper

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
SIGNAL_TO_NOISE_DB = 20
LEAD_SECONDS = 0.4
TAIL_SECONDS = 10.0
SHORTEST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.3, 0.9

_TELEPHONE_RATE = 8000
_MU = 255
_PEAK = 0.5
_AUDIBLE = 0.01


@dataclass(frozen=True)
class Recording:
    """A line, between stretches of the line's own background."""

    pcm: bytes
    speech_ends: float
    pauses: tuple[float, ...] = ()

    def until(self, seconds_after_speech: float) -> bytes:
        return self.pcm[: 2 * round((self.speech_ends + seconds_after_speech) * SAMPLE_RATE)]


class Mouth:
    def __init__(self, voice: str, seed: int = 0) -> None:
        self._file = piper_file(voice)
        self._piper = Piper(self._file)
        self._seed = seed
        self._random = np.random.default_rng(seed)

    def say(self, words: str, *, telephone: bool = False, slowly: bool = False) -> Recording:
        """Each "…" in `words` is a silence. A line with one is never said slowly."""
        if pauses := self._pauses_in(words):
            speech = self._hesitant_voice.synthesize(words, pauses)
        else:
            speech = to_samples(self._piper.synthesize(words, slowly=slowly))
        speech = soxr.resample(_PEAK * speech, self._piper.sample_rate, SAMPLE_RATE)
        speech = speech[: np.flatnonzero(np.abs(speech) > _AUDIBLE)[-1]]
        audio = np.pad(speech, (int(LEAD_SECONDS * SAMPLE_RATE), int(TAIL_SECONDS * SAMPLE_RATE)))
        if telephone:
            audio = self._down_a_line(audio, loudness=float(np.std(speech)))
        return Recording(to_pcm(audio), LEAD_SECONDS + len(speech) / SAMPLE_RATE, pauses)

    @cached_property
    def _hesitant_voice(self) -> HesitantVoice:
        return HesitantVoice(self._file)

    def _pauses_in(self, words: str) -> tuple[float, ...]:
        """Seeded by the words, so that they do not depend on how the earlier calls went."""
        random = np.random.default_rng([self._seed, crc32(words.encode())])
        lengths = random.uniform(SHORTEST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS, words.count(PAUSE))
        return tuple(map(float, lengths))

    def _down_a_line(self, audio: Samples, loudness: float) -> Samples:
        """8 kHz, white noise, and mu-law's 8 bits."""
        narrow = soxr.resample(audio, SAMPLE_RATE, _TELEPHONE_RATE)
        narrow += self._random.normal(0, loudness / 10 ** (SIGNAL_TO_NOISE_DB / 20), len(narrow))
        levels = np.round(127 * np.log1p(_MU * np.abs(narrow)) / np.log1p(_MU)) / 127
        narrow = np.sign(narrow) * np.expm1(levels * np.log1p(_MU)) / _MU
        return np.asarray(soxr.resample(narrow, _TELEPHONE_RATE, SAMPLE_RATE))

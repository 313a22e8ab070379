"""Piper as a voice. piper-tts is GPL-3.0-or-later, and only this module imports it."""

from __future__ import annotations

import asyncio
import json
import re
from collections.abc import AsyncGenerator, Iterable
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from recourse.voice.errors import SpeechError
from recourse.voice.local.pcm import to_samples
from recourse.voice.local.threads import THREADS
from recourse.voice.wording import for_the_ear

_SLOW = SynthesisConfig(length_scale=1.35)
_PAUSE_SECONDS = 0.2
_AUDIBLE = 0.02
_SHORTEST_CLAUSE = 16  # Characters. Piper slurs a word or two on their own.


class Piper:
    def __init__(self, file: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = THREADS
        # Threads that spin while idle would take the cores from recognition.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{file}.json").read_bytes()))
            session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class.
            raise SpeechError(f"The Piper voice {file} does not load: {error}") from error
        self._voice = PiperVoice(session, config)
        self.sample_rate = config.sample_rate
        self._openings: dict[str, bytes] = {}

    def keep(self, openings: Iterable[str]) -> None:
        """Synthesizes how replies often begin, to be played while the rest of one is made."""
        for opening in {_clauses(for_the_ear(opening, "piper"))[0] for opening in openings}:
            goes_on = opening[-1].isalpha()
            pcm = self.synthesize(
                f"{opening}," if goes_on else opening
            )  # The comma holds the pitch.
            self._openings[opening] = _without_its_pause(pcm) if goes_on else pcm

    async def speak(self, sentence: str, *, slowly: bool = False) -> AsyncGenerator[bytes, None]:
        """Piper gives nothing until it has finished, so it is handed one clause at a time."""
        words = for_the_ear(sentence, "piper", slowly=slowly)
        kept = (opening for opening in self._openings if f"{words} ".startswith(f"{opening} "))
        if opening := "" if slowly else max(kept, key=len, default=""):
            yield self._openings[opening]
        for clause in _clauses(words.removeprefix(opening).strip()):
            yield await asyncio.to_thread(self.synthesize, clause, slowly=slowly)
        if not sentence.endswith("?"):  # A prompt answer in this pause would count as too early.
            yield bytes(2 * int(_PAUSE_SECONDS * self.sample_rate))

    def synthesize(self, words: str, *, slowly: bool = False) -> bytes:
        chunks = self._voice.synthesize(words, _SLOW if slowly else None)
        return b"".join(chunk.audio_int16_bytes for chunk in chunks)


def _without_its_pause(pcm: bytes) -> bytes:
    return pcm[: 2 * np.flatnonzero(np.abs(to_samples(pcm)) > _AUDIBLE)[-1]]


def _clauses(words: str) -> list[str]:
    clauses: list[str] = []
    for part in filter(None, re.split(r"(?<=[,;:.]) ", words)):
        if clauses and min(len(clauses[-1]), 2 * len(part)) < _SHORTEST_CLAUSE:
            clauses[-1] += f" {part}"
        else:
            clauses.append(part)
    return clauses

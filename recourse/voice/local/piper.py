"""Piper as a voice. piper-tts is GPL-3.0-or-later, and only this module imports it."""

from __future__ import annotations

import asyncio
import json
import re
from collections.abc import AsyncGenerator
from pathlib import Path

import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from recourse.voice.errors import SpeechError
from recourse.voice.local.threads import THREADS
from recourse.voice.wording import for_the_ear

_SLOW = SynthesisConfig(length_scale=1.35)
_PAUSE_SECONDS = 0.2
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

    async def speak(self, sentence: str, *, slowly: bool = False) -> AsyncGenerator[bytes, None]:
        """Piper gives nothing until it has finished, so it is handed one clause at a time."""
        for clause in _clauses(for_the_ear(sentence, "piper", slowly=slowly)):
            yield await asyncio.to_thread(self.synthesize, clause, slowly=slowly)
        if not sentence.endswith("?"):  # A prompt answer in this pause would count as too early.
            yield bytes(2 * int(_PAUSE_SECONDS * self.sample_rate))

    def synthesize(self, words: str, *, slowly: bool = False) -> bytes:
        chunks = self._voice.synthesize(words, _SLOW if slowly else None)
        return b"".join(chunk.audio_int16_bytes for chunk in chunks)


def _clauses(words: str) -> list[str]:
    clauses: list[str] = []
    for part in re.split(r"(?<=[,;:.]) ", words):
        if clauses and min(len(clauses[-1]), 2 * len(part)) < _SHORTEST_CLAUSE:
            clauses[-1] += f" {part}"
        else:
            clauses.append(part)
    return clauses

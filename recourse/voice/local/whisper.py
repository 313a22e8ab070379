"""Whisper, tuned for short turns.

Whisper pads every recording to 30 s, and encoding the padding is most of its work. A shorter
window is several times quicker. Where that makes it loop or doubt, it gets the full window.
"""

from __future__ import annotations

import asyncio
import math
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from ctranslate2 import StorageView
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from recourse.voice.errors import SpeechError
from recourse.voice.hearing import SAMPLE_RATE, Draft
from recourse.voice.local.pcm import Samples, to_samples
from recourse.voice.local.threads import THREADS

_FULL_WINDOW_SECONDS = 30
_SHORT_WINDOW_SECONDS = 8
_MARGIN_SECONDS = 2
_FEATURES_PER_SECOND = 100
# Whisper's own thresholds for a failed decoding and for a recording without speech.
_LEAST_LOG_PROBABILITY = -1.0
_NO_SPEECH = 0.6
# The whole prompt is read again in every turn, so its length is paid for in delay.
_HOTWORD_CHARACTERS = 500
# "Yes" is left out on purpose: Whisper hears a hotword in any murmur.
_TRADE_WORDS = (
    "No. My date of birth, born, card, charge, dispute, recorded, reference, "
    "return, exchange, order, postcode"
)


class Whisper:
    def __init__(self, folder: Path) -> None:
        try:
            self._model = WhisperModel(str(folder), compute_type="int8", cpu_threads=THREADS)
        except (RuntimeError, ValueError) as error:
            raise SpeechError(f"The Whisper model in {folder} does not load: {error}") from error
        multilingual = self._model.model.is_multilingual
        self._tokenizer = Tokenizer(self._model.hf_tokenizer, multilingual, "transcribe", "en")
        self._stops = [self._model.hf_tokenizer.token_to_id(mark) for mark in ".?!"]
        self._worker = ThreadPoolExecutor(1, "whisper")

    async def transcribe(self, pcm: bytes, names: Sequence[str]) -> str:
        return (await self.recognise(pcm, names)).text

    async def recognise(self, pcm: bytes, names: Sequence[str]) -> Draft:
        """In steps, so that a draft which the caller has talked past soon frees the worker."""
        samples, hotwords, draft = to_samples(pcm), _hotwords(names), None
        seconds = len(samples) / SAMPLE_RATE
        window = max(_SHORT_WINDOW_SECONDS, math.ceil(seconds) + _MARGIN_SECONDS)
        step = partial(asyncio.get_running_loop().run_in_executor, self._worker)
        if window < _FULL_WINDOW_SECONDS:
            encoded = await step(self._encode, samples, window)
            draft = await step(self._decode, encoded, hotwords, seconds)
        if draft is None:
            draft = Draft(await step(self._decode_in_full, samples, hotwords))
        return draft if any(map(str.isalnum, draft.text)) else Draft("")

    def _encode(self, samples: Samples, window: int) -> StorageView:
        padded = np.pad(samples, (0, window * SAMPLE_RATE - len(samples)))
        features = self._model.feature_extractor(padded)
        return self._model.encode(features[:, : window * _FEATURES_PER_SECOND])

    def _decode(self, encoded: StorageView, hotwords: str, seconds: float) -> Draft | None:
        """None when the result is not to be trusted."""
        prompt = self._model.get_prompt(self._tokenizer, [], True, hotwords=hotwords)
        most_tokens = 8 + int(8 * seconds)  # Nobody speaks faster; a loop does.
        (result,) = self._model.model.generate(
            encoded,
            [prompt],
            beam_size=1,
            max_length=len(prompt) + 2 * most_tokens,
            return_scores=True,
            return_no_speech_prob=True,
            return_logits_vocab=True,
        )
        (tokens,), (score,) = result.sequences_ids, result.scores
        if result.no_speech_prob > _NO_SPEECH or not tokens:
            return Draft("")
        text = str(self._tokenizer.decode(tokens)).strip()
        if len(tokens) >= most_tokens or score < _LEAST_LOG_PROBABILITY or says_it_twice(text):
            return None
        return Draft(text, self._odds_of_a_stop(result.logits[0][len(tokens) - 1]))

    def _odds_of_a_stop(self, logits: StorageView) -> float:
        """Whisper puts a full stop after almost anything, but less surely if the voice hangs."""
        scores = np.asarray(logits).ravel()
        odds = np.exp(scores - scores.max())
        return float(odds[self._stops].sum() / odds.sum())

    def _decode_in_full(self, samples: Samples, hotwords: str) -> str:
        """All or nothing: the part that was left out could be the "not"."""
        segments, _ = self._model.transcribe(
            samples,
            language="en",
            beam_size=1,
            temperature=0,
            without_timestamps=len(samples) <= _FULL_WINDOW_SECONDS * SAMPLE_RATE,
            condition_on_previous_text=False,
            hotwords=hotwords,
        )
        heard = list(segments)
        if any(s.avg_logprob < _LEAST_LOG_PROBABILITY or s.compression_ratio > 2.4 for s in heard):
            return ""
        return "".join(segment.text for segment in heard).strip()


def says_it_twice(text: str) -> bool:
    """A loop may go round just once, which would make ten digits of five."""
    words = " ".join(re.findall(r"\w+", text.lower()))
    return re.search(r"\b(\w+(?: \w+){3,}) \1\b", words) is not None


def _hotwords(names: Sequence[str]) -> str:
    prompt = _TRADE_WORDS
    for name in names:
        if len(prompt) + len(name) <= _HOTWORD_CHARACTERS:
            prompt += f", {name}"
    return f"{prompt}."

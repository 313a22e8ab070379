"""A line with silences in it. It is synthesized whole, so that no piece ends like a sentence."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice

from recourse.voice.local.pcm import Samples

PAUSE = "…"

_DURATIONS = b"/Ceil_output_0"  # The tensor in which a Piper voice has each phoneme's length.
_GRAPH, _OUTPUT, _NAME = 7, 12, 1  # Field numbers in onnx.proto.
_FADE_SECONDS = 0.015
_AUDIBLE = 0.02


class HesitantVoice:
    def __init__(self, file: Path) -> None:
        # Protobuf merges what is appended to a message, which spares the onnx package.
        model = file.read_bytes() + _field(_GRAPH, _field(_OUTPUT, _field(_NAME, _DURATIONS)))
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        config = PiperConfig.from_dict(json.loads(Path(f"{file}.json").read_bytes()))
        self._voice = PiperVoice(session, config)
        self._sample_rate = config.sample_rate

    def synthesize(self, words: str, pauses: Sequence[float]) -> Samples:
        """Each pause is the whole gap: any silence that the voice left there is trimmed."""
        # Without a comma the voice runs the two words together, and a cut clips one of them.
        with_commas = re.sub(rf",? {PAUSE}", f",{PAUSE}", words)
        pieces = [self._phonemes(piece) for piece in with_commas.split(PAUSE)]
        line = [phoneme for piece in pieces for phoneme in piece][:-1]
        audio, durations = self._voice.phoneme_ids_to_audio(
            self._voice.phonemes_to_ids(line), include_alignments=True
        )
        # The ids are a start mark and the phonemes, each with a pad. A cut comes before a space.
        ends = np.cumsum(np.asarray(durations))
        cuts = [ends[2 * spoken - 1] for spoken in accumulate(map(len, pieces[:-1]))]
        first, *others = map(self._trimmed, np.split(audio / np.abs(audio).max(), cuts))
        after_silences = (
            np.pad(piece, (round(pause * self._sample_rate), 0))
            for pause, piece in zip(pauses, others, strict=True)
        )
        return np.concatenate([first, *after_silences])

    def _phonemes(self, piece: str) -> list[str]:
        sentences = ("".join(phonemes).strip() for phonemes in self._voice.phonemize(piece))
        known = self._voice.config.phoneme_id_map
        return [phoneme for phoneme in f"{' '.join(sentences)} " if phoneme in known]

    def _trimmed(self, piece: Samples) -> Samples:
        audible = np.flatnonzero(np.abs(piece) > _AUDIBLE)
        piece = piece[audible[0] : audible[-1] + 1].copy()
        fade = np.linspace(0, 1, round(_FADE_SECONDS * self._sample_rate))
        piece[: len(fade)] *= fade
        piece[-len(fade) :] *= fade[::-1]
        return piece


def _field(number: int, content: bytes) -> bytes:
    """A length-delimited protobuf field of under 128 bytes."""
    return bytes([number << 3 | 2, len(content)]) + content

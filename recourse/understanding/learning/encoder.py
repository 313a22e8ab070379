"""The sentence encoder: MiniLM as `tuning/` left it, on one onnxruntime thread.

Its file holds a network for each task, and the tokenizer and table of words that they share. One
network could not do both, since tuning for acts teaches it that all general questions are alike.
"""

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from recourse.project import PROJECT_ROOT
from recourse.understanding.learning.features import Floats

ENCODER = PROJECT_ROOT / "data" / "encoder.npz"
INPUTS = ("inputs_embeds", "attention_mask")
MAX_TOKENS = 96

Task = Literal["acts", "search"]

logger = logging.getLogger(__name__)


class Encoder:
    def __init__(self, path: Path, task: Task = "acts") -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        with path.open("rb") as file, np.load(file) as parts:
            self._words, self._step = parts["words"], parts["step"]
            network, tokenizer = parts[task].tobytes(), parts["tokenizer"].tobytes()
            # For "search", where each of a trade's known topics lies.
            self.tables: dict[str, Floats] = {
                name.removeprefix(f"{task}_"): parts[name].astype(np.float32)
                for name in parts
                if name.startswith(f"{task}_")
            }
        self.fingerprint = hashlib.sha256(network).hexdigest()[:16]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            network, options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_buffer(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def embed(self, words: Sequence[str]) -> Floats:
        """A unit vector. Never batched: quantisation would make it depend on its neighbours."""
        ids = np.array([self._tokenizer.encode(" ".join(words)).ids], dtype=np.int64)
        inputs = dict(zip(INPUTS, (self._words[ids] * self._step, np.ones_like(ids)), strict=True))
        vector: Floats = self._session.run(None, inputs)[0][0]
        return vector / np.linalg.norm(vector)


def open_encoder(path: Path, task: Task = "acts") -> Encoder | None:
    """None, with a warning that says why, if the file is missing or damaged."""
    try:
        return Encoder(path, task)
    except Exception as error:  # Two of the libraries raise bare Exception for a damaged file.
        logger.warning(
            "Running without the sentence encoder, since %s %s. Understanding will go by words "
            "alone, which suits plainly worded requests only. Install Recourse again to mend it.",
            path,
            f"cannot be read ({type(error).__name__})" if path.exists() else "is missing",
        )
        return None

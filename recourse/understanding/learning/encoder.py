"""The sentence encoder: MiniLM as `tuning.py` left it, on one onnxruntime thread."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from recourse.project import PROJECT_ROOT
from recourse.understanding.learning.features import Floats

ENCODER = PROJECT_ROOT / "data" / "encoder.onnx"
TOKENIZER_KEY = "tokenizer"
MAX_TOKENS = 96

logger = logging.getLogger(__name__)


class Encoder:
    def __init__(self, path: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            str(path), options, providers=["CPUExecutionProvider"]
        )
        metadata = self._session.get_modelmeta().custom_metadata_map
        self._tokenizer = Tokenizer.from_str(metadata[TOKENIZER_KEY])
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def embed(self, words: Sequence[str]) -> Floats:
        """A unit vector. Never batched: quantisation would make it depend on its neighbours."""
        ids = np.array([self._tokenizer.encode(" ".join(words)).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        vector: Floats = self._session.run(None, inputs)[0][0]
        return vector / np.linalg.norm(vector)


def open_encoder(path: Path) -> Encoder | None:
    """None, with a warning that says why, if the file is missing or damaged."""
    try:
        return Encoder(path)
    except Exception as error:  # Both libraries raise bare Exception for a damaged file.
        logger.warning(
            "Running without the sentence encoder, since %s %s. Understanding will go by words "
            "alone, which suits plainly worded requests only. Install Recourse again to mend it.",
            path,
            f"cannot be read ({type(error).__name__})" if path.exists() else "is missing",
        )
        return None

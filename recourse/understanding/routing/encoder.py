"""The sentence encoder: MiniLM, quantised, on one onnxruntime thread."""

import logging
import shutil
import threading
from pathlib import Path

import numpy as np

from recourse.outbound import network_fault
from recourse.understanding.routing.features import Floats, is_negative

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER = "tokenizer.json"
_NETWORK = "onnx/model_quantized.onnx"
_MAX_TOKENS = 96
_POLARITY = 0.3
_PROBE_SECONDS = 4.0

logger = logging.getLogger(__name__)


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            str(folder / _NETWORK), options, providers=["CPUExecutionProvider"]
        )

    def embed(self, words: list[str]) -> Floats:
        """A unit vector. Never batched: quantisation would make it depend on its neighbours."""
        ids = np.array([self._tokenizer.encode(" ".join(words)).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        vector: Floats = self._session.run(None, inputs)[0][0].mean(axis=0)
        # MiniLM hardly tells "I made it" from "I never made it", so one more dimension does.
        polarity = np.float32(-_POLARITY if is_negative(words) else _POLARITY)
        return _unit(np.append(_unit(vector), polarity))


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)


def open_encoder(folder: Path) -> Encoder | None:
    """The encoder in `folder`, if it is there and whole. Touches no network."""
    if not all((folder / name).is_file() for name in (_TOKENIZER, _NETWORK)):
        return None
    try:
        return Encoder(folder)
    except Exception as error:  # Both libraries raise bare Exception for a damaged file.
        logger.warning("The sentence encoder in %s is damaged: %s", folder, error)
        return None


def fetch_encoder(folder: Path) -> Encoder | None:
    """The encoder, downloaded if need be; or None, with a warning that says why."""
    if encoder := open_encoder(folder):
        return encoder
    try:
        _download(folder)
        return Encoder(folder)
    except Exception as error:  # No failure of the hub, its client or a proxy may stop a start.
        logger.warning(
            "Could not download %s (%s). Understanding will use word patterns alone, which is "
            "less accurate. Run `recourse train` to try again.",
            REPOSITORY,
            network_fault(error),
        )
        return None


def _download(folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    _probe_hub()
    shutil.rmtree(folder, ignore_errors=True)
    for name in (_TOKENIZER, _NETWORK):
        hf_hub_download(REPOSITORY, name, local_dir=folder)


def _probe_hub() -> None:
    """Fails within seconds, where the hub's client would retry or a resolver would hang."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    failures: list[Exception] = []

    def ask() -> None:
        try:
            get_hf_file_metadata(hf_hub_url(REPOSITORY, _TOKENIZER), timeout=_PROBE_SECONDS)
        except Exception as error:
            failures.append(error)

    probe = threading.Thread(target=ask, daemon=True)
    probe.start()
    probe.join(_PROBE_SECONDS)
    if probe.is_alive():
        raise TimeoutError
    if failures:
        raise failures[0]

"""Keeps the trained heads on disk, and trains them when they are missing or out of date."""

import hashlib
import logging
import os
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

from recourse.understanding.learning.encoder import ENCODER, Encoder, open_encoder
from recourse.understanding.learning.examples import EXAMPLES, fingerprint, read_examples
from recourse.understanding.learning.model import Classifier, Model

_MODELS_KEPT = 4
_LEARNING_CODE = ("encoder.py", "examples.py", "features.py", "model.py", "training.py")

logger = logging.getLogger(__name__)
_loading = threading.Lock()


def load_classifier(own_examples: Path | None = None) -> Classifier:
    """This process's classifier, trained first if need be."""
    with _loading:
        return _shared_classifier(own_examples)


@cache
def _shared_classifier(own_examples: Path | None) -> Classifier:
    return ModelStore([EXAMPLES, *filter(None, [own_examples])]).load()


def default_model_dir() -> Path:
    if chosen := os.environ.get("RECOURSE_MODEL_DIR"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "recourse" / "models"


class ModelStore:
    def __init__(
        self, examples: Sequence[Path], folder: Path | None = None, encoder: Path = ENCODER
    ) -> None:
        self._examples, self._folder = examples, folder or default_model_dir()
        self._encoder = open_encoder(encoder)
        version = _version(examples, self._encoder)
        self._path = self._folder / f"heads-{version}.npz"

    def load(self) -> Classifier:
        if model := self._saved():
            return Classifier(model, self._encoder)
        from filelock import FileLock  # Slow to import, and a trained start takes no lock.

        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / "heads.lock"):
            # Whoever held the lock before may have done the work.
            return Classifier(self._saved() or self._fit(), self._encoder)

    def _saved(self) -> Model | None:
        try:
            return Model.read(self._path)
        except FileNotFoundError:
            return None
        except (BadZipFile, EOFError, KeyError, ValueError):
            logger.warning("The model %s is damaged, and will be rebuilt.", self._path)
            return None

    def _fit(self) -> Model:
        from recourse.understanding.learning.training import fit  # Serving needs no scikit-learn.

        examples = read_examples(self._examples)
        logger.info("Training understanding on %d examples.", len(examples))
        model = fit(examples, self._encoder)
        model.write(self._path)
        # A few are kept, so that two versions of the project can share the folder.
        saved = sorted(self._folder.glob("heads-*.npz"), key=lambda path: path.stat().st_mtime)
        for outdated in saved[:-_MODELS_KEPT]:
            outdated.unlink()
        return model


def _version(examples: Sequence[Path], encoder: Encoder | None) -> str:
    """Changes with the examples, the encoder, and the code that learns from them."""
    digest = hashlib.sha256(f"{fingerprint(examples)}{encoder and encoder.fingerprint}".encode())
    for name in _LEARNING_CODE:
        digest.update(Path(__file__).with_name(name).read_bytes())
    return digest.hexdigest()[:16]

"""How long `make setup` spends on training, when it has no earlier model to start from."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time

_TRAIN = "from recourse.understanding.learning.store import load_classifier; load_classifier()"


def from_nothing() -> dict[str, float]:
    """In a process of its own, so that loading the libraries counts too."""
    with tempfile.TemporaryDirectory() as folder:
        environment, began = os.environ | {"RECOURSE_MODEL_DIR": folder}, time.perf_counter()
        subprocess.run([sys.executable, "-c", _TRAIN], env=environment, check=True)
        return {"training_s": time.perf_counter() - began}

"""Runs Rasa's own command line, which checks the licence, with our files and settings."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from recourse.errors import ProjectError, SettingsError
from recourse.project import PROJECT_ROOT
from recourse.rasa.worded_domain import worded_domain
from recourse.settings import Settings

REST_CHANNEL = "recourse.rasa.channel.GuardedRestInput"
MODELS = Path("models")
STOP_SECONDS = 20
# Beside each model: the digest of the wording that it was trained with.
_WORDING_NOTE = ".wording"
_NOT_INSTALLED = "rasa-pro is not installed: in a checkout, run `make validate`, which installs it"


def require_rasa_pro() -> None:
    if find_spec("rasa") is None:
        raise SettingsError(_NOT_INSTALLED)


def train(settings: Settings) -> None:
    with worded_domain(settings, PROJECT_ROOT) as domain:
        if finish(settings, "train", *_sources(PROJECT_ROOT, domain.folder), "--out", str(MODELS)):
            raise ProjectError("`rasa train` failed, for the reasons above")
    if model := _latest_model():
        model.with_suffix(_WORDING_NOTE).write_text(domain.changes)


def train_if_needed(settings: Settings) -> None:
    sources = [
        path
        for files in ("config.yml", "data/*.yml", "domain/*.yml")
        for path in PROJECT_ROOT.glob(files)
    ]
    with worded_domain(settings, PROJECT_ROOT) as domain:
        model = _latest_model()
    if (
        model is None
        or model.stat().st_mtime < max(path.stat().st_mtime for path in sources)
        or _wording_of(model) != domain.changes
    ):
        train(settings)


def validate(settings: Settings, root: Path) -> None:
    with worded_domain(settings, root) as domain:
        if finish(settings, "data", "validate", *_sources(root, domain.folder)):
            raise ProjectError("`rasa data validate` failed, for the reasons above")


def run_arguments(host: str, port: int, *, inspector: bool) -> list[str]:
    """Always an interface: Rasa's default is every one, and the Inspector opens its whole API."""
    channels = ["--inspect"] if inspector else ["--connector", REST_CHANNEL]
    credentials = ["--credentials", str(PROJECT_ROOT / "integrations.yml")]
    return ["run", *channels, *credentials, *model_arguments(), "-i", host, "-p", str(port)]


def model_arguments() -> list[str]:
    return ["--model", str(MODELS), "--endpoints", str(PROJECT_ROOT / "endpoints.yml")]


def finish(settings: Settings, *arguments: str) -> int:
    with running(settings, arguments) as process:
        return process.wait()


@contextmanager
def running(settings: Settings, arguments: Sequence[str]) -> Iterator[subprocess.Popen[bytes]]:
    """In a process group of its own, so that its workers are stopped with it."""
    environment = {"RASA_TELEMETRY_ENABLED": "false"} | os.environ | settings.as_environment()
    command = [_executable(), *arguments]
    process = subprocess.Popen(
        command, env=environment, stdin=subprocess.DEVNULL, start_new_session=True
    )
    try:
        yield process
    finally:
        try:
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(STOP_SECONDS)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _latest_model() -> Path | None:
    return max(MODELS.glob("*.tar.gz"), key=lambda model: model.stat().st_mtime, default=None)


def _wording_of(model: Path) -> str:
    note = model.with_suffix(_WORDING_NOTE)
    return note.read_text() if note.exists() else ""


def _sources(root: Path, domain: Path) -> list[str]:
    files = {
        "config": root / "config.yml",
        "domain": domain,
        "data": root / "data",
        "endpoints": root / "endpoints.yml",
    }
    return [part for flag, path in files.items() for part in (f"--{flag}", str(path))]


def _executable() -> str:
    """The one beside this Python comes first, since no other can import our components."""
    folders = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    if found := shutil.which(os.environ.get("RECOURSE_RASA") or "rasa", path=folders):
        return found
    raise SettingsError(_NOT_INSTALLED)

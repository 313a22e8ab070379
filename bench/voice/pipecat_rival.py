"""Starts the Pipecat bot in its own process, on its own store, and replays calls to it."""

from __future__ import annotations

import asyncio
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import httpx

from bench.voice.line import Answer
from bench.voice.mouth import VOICES, Mouth, Recording
from bench.voice.pipecat_line import dial_pipecat
from bench.voice.stack import Stack, running, serving
from recourse.voice.local.models import piper_file, whisper_folder
from recourse.voice.settings import VoiceSettings

_ROOT = Path(__file__).parents[2]
# These go ahead of ours: the bot gets the versions that Pipecat pins, and our own speech stack.
_PACKAGES = sysconfig.get_path("purelib", "venv", {"base": _ROOT / ".venv-pipecat"})


@dataclass(frozen=True)
class Pipecat:
    url: str
    assistant: Stack

    def settings(self) -> dict[str, str]:
        return dict(httpx.get(f"{self.url}/settings", trust_env=False).raise_for_status().json())

    async def replay(
        self, recordings: Sequence[Recording], customer_token: str | None
    ) -> list[Answer]:
        async with dial_pipecat(self.url, customer_token) as line:
            return [await line.say(recording) for recording in recordings]


@contextmanager
def running_pipecat() -> Iterator[Pipecat]:
    """It has taken one call already, so that nothing is loaded while it is timed."""
    if not Path(_PACKAGES).is_dir():
        raise SystemExit("Pipecat is not installed. Run `make bench-voice`, or pass --no-rivals.")
    choice = VoiceSettings.from_env()
    whisper, piper = whisper_folder(choice.whisper_model), piper_file(choice.piper_voice)
    with running("serve") as assistant, NamedTemporaryFile() as log:

        def launch(port: int) -> subprocess.Popen[bytes]:
            arguments = [str(port), assistant.url, whisper.resolve(), piper.resolve()]
            command = [sys.executable, "-m", "bench.voice.pipecat_bot", *arguments]
            return subprocess.Popen(
                [*map(str, command), *assistant.vocabulary()],
                cwd=_ROOT,
                env={"LOGURU_LEVEL": "WARNING", **os.environ, "PYTHONPATH": _PACKAGES},
                stdout=log,
                stderr=log,
            )

        with serving("Pipecat", launch, Path(log.name)) as (url, _):
            pipecat = Pipecat(url, assistant)
            question = Mouth(VOICES[0]).say("What can you help me with?")
            (answer,) = asyncio.run(pipecat.replay([question], None))
            if answer.timed_out:
                raise RuntimeError(f"Pipecat does not answer:\n{Path(log.name).read_text()}")
            yield pipecat
        print(Path(log.name).read_text(), end="")  # Its warnings would put its figures in doubt.

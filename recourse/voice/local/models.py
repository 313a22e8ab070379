"""Finds speech models on disk, or fetches them from Hugging Face once, with progress shown."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import hf_hub_download

from recourse.understanding.learning.store import default_model_dir
from recourse.voice.errors import ModelUnavailable, SpeechError, cause_of
from recourse.voice.local.conversion import CHECKPOINT_FILES, convert_whisper

_PIPER_VOICES = "rhasspy/piper-voices"


def whisper_folder(model: str) -> Path:
    """`model` is a hub name, a folder with such a checkpoint, or a CTranslate2 folder."""
    folder = Path(model).expanduser()
    if (folder / "model.bin").is_file():
        return folder
    if folder.is_dir():
        if missing := [name for name in CHECKPOINT_FILES if not (folder / name).is_file()]:
            raise SpeechError(f"The Whisper model in {folder} lacks {', '.join(missing)}.")
        changed = (folder / "model.safetensors").stat().st_mtime_ns
        return _built(f"{folder.resolve().name}-{changed}", lambda to: convert_whisper(folder, to))

    def fetch_and_convert(target: Path) -> None:
        with TemporaryDirectory(dir=target.parent) as downloads:
            _download(model, CHECKPOINT_FILES, Path(downloads), "RECOURSE_WHISPER_MODEL")
            convert_whisper(Path(downloads), target)

    return _built(model, fetch_and_convert)


def piper_file(voice: str) -> Path:
    """`voice` is a name such as en_GB-cori-high, or an .onnx file with its .json beside it."""
    file = Path(voice).expanduser()
    if file.is_file() and Path(f"{file}.json").is_file():
        return file
    if not (parts := re.fullmatch(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(\w+)", voice)):
        raise SpeechError(
            f"RECOURSE_PIPER_VOICE is {voice!r}: neither a name such as en_GB-cori-high, "
            "nor an .onnx file with its .onnx.json beside it."
        )
    locale, language, speaker, quality = parts.groups()
    path = f"{language}/{locale}/{speaker}/{quality}/{voice}.onnx"
    files = (f"{path}.json", path)
    return (
        _built(voice, lambda to: _download(_PIPER_VOICES, files, to, "RECOURSE_PIPER_VOICE")) / path
    )


def _built(name: str, build: Callable[[Path], None]) -> Path:
    """A model's folder appears whole or not at all, even if two processes build it at once."""
    folder = default_model_dir() / "speech" / re.sub(r"[^\w-]", "-", name)
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch) / "model"
        draft.mkdir()
        build(draft)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
    return folder


def _download(repository: str, files: Iterable[str], target: Path, variable: str) -> None:
    for file in files:
        try:
            hf_hub_download(repository, file, local_dir=target)
        except Exception as error:  # The hub client's errors share no base class.
            raise ModelUnavailable(
                f"Could not fetch {file} of {repository} from Hugging Face "
                f"({cause_of(error)}). Check the network and the name, "
                f"or point {variable} at a copy on disk."
            ) from error

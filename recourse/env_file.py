"""Reads a `.env` file, and names each line that may not mean what its writer meant.

No message holds any text from the file but a variable of ours, since a line may hold a secret.
"""

from __future__ import annotations

import io
import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from charset_normalizer import from_bytes
from dotenv.parser import Binding, parse_stream

from recourse.errors import SettingsError

_OUR_NAME = r"(?:RECOURSE_[A-Z_]+|RASA_LICENSE|(?:ANTHROPIC|SPEECHMATICS|RIME)_API_KEY)"
_ADDRESS = "RECOURSE_RETURN_ADDRESS"


@dataclass
class EnvFile:
    """`lines` has the line on which each value was set."""

    values: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)


def read(path: Path, free_text: Collection[str]) -> EnvFile:
    """Stops if a setting of ours would be lost. A `#` may belong to a value in `free_text`."""
    found = EnvFile()
    faults: list[str] = []
    for binding in parse_stream(io.StringIO(_text(path))):
        written = binding.original.string
        line = binding.original.line + written.count("\n", 0, len(written) - len(written.lstrip()))
        where, name = f"{path}, line {line}", binding.key
        if fault := _fault(binding):
            ours = re.search(_OUR_NAME, written, re.I)
            (faults if ours else found.doubts).append(f"{where}: {fault}")
        if name is None:
            continue
        value = _value(binding)
        if re.fullmatch(_OUR_NAME, name) and not fault:
            doubts = list(_doubts(binding, value, name in free_text))
            if found.values.get(name, "") not in ("", value):
                doubts.append(f"is also set on line {found.lines[name]}, and this later one wins")
            found.doubts += [f"{where}: {name} {doubt}" for doubt in doubts]
        found.values[name], found.lines[name] = value, line
    if faults:
        raise SettingsError("; ".join(faults))
    return found


def _text(path: Path) -> str:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise SettingsError(f"cannot read {path}: {error.strerror}") from None
    # Keys and tokens look like noise, so the library is to judge by validity, not by style.
    found = from_bytes(
        raw, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    text = re.sub(r"\r\n?", "\n", str(found))
    if found is None or "\0" in text or text.startswith("{\\rtf"):
        raise SettingsError(f"{path} is not plain text: save it as UTF-8")
    # Word processors curl the quotes around a value.
    return re.sub(r"=[ \t]*[“‘](.*)[”’]([ \t]*|[ \t]+#.*)$", r'="\1"\2', text, flags=re.M)


def _fault(binding: Binding) -> str | None:
    if binding.error:
        return "this is not NAME=value, or a quote in it is not closed just before the line's end"
    if binding.key is None:
        return None
    if binding.value is None:
        return "this has no `=`: write NAME=value"
    if re.search(r"[^\w\ufeff]", binding.key) and re.search(_OUR_NAME, binding.key):
        return "this is not NAME=value"
    if swallowed := re.search(rf"({_OUR_NAME})[ \t]*=", binding.value):
        cure = "close the quote" if "\n" in binding.value else "give it a line of its own"
        return f"this value swallows {swallowed[1]}: {cure}"
    return None


def _as_written(binding: Binding) -> str:
    return binding.original.string.partition("=")[2].rstrip()


def _is_quoted(binding: Binding) -> bool:
    return _as_written(binding).lstrip().startswith(("'", '"'))


def _value(binding: Binding) -> str:
    """In an address, `#4` is a flat's number."""
    if binding.key == _ADDRESS and not _is_quoted(binding):
        return re.split(r"\s#(?!\d)", _as_written(binding))[0].strip()
    return binding.value or ""


def _doubts(binding: Binding, value: str, free_text: bool) -> Iterator[str]:
    if re.search(r"\$\{\w+", value) and not _as_written(binding).lstrip().startswith("'"):
        yield "holds ${...}, which is not expanded: write the value, or put it in single quotes"
    if _is_quoted(binding):
        if re.search(r"\n\s*\w+\s*=", value):
            yield "runs on over another variable's line: close the quote"
        return
    if value.startswith(("“", "‘")):
        yield "keeps its opening quote, since none closes it"
    comment = _as_written(binding).strip().removeprefix(value).strip()
    plainly_one = re.match(r"#+(\s+[^\s\d]|$)", comment) and not (value and binding.key == _ADDRESS)
    if free_text and comment and not plainly_one:
        yield "ends at the `#`, which starts a comment: put the value in quotes, with or without it"

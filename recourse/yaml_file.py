"""A YAML file that a team writes, kept as nodes so that each fault can be named by its line."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml
from charset_normalizer import from_path

from recourse.errors import SettingsError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Editors put these in, and YAML takes neither for a space.
_SPACES = str.maketrans("\t\u00a0", "  ")
# Two spaces for a tab there, which lines a key up with the one after a `- ` above it.
_INDENT = re.compile(r"(?<![^\r\n])\t+")
_IN_CURLY_QUOTES = re.compile(r"[“„][^“”]*[“”]|‘[^‘]*’")


@dataclass(frozen=True, order=True)
class Fault:
    line: int
    name: str
    cause: str

    def told(self, path: Path) -> str:
        return ": ".join(filter(None, (f"{path}, line {self.line}", self.name, self.cause)))


class YamlFile:
    """Gathers the faults that it meets. `variable` is the setting that names the file."""

    def __init__(self, path: Path, variable: str) -> None:
        self.faults: list[Fault] = []
        indented = _INDENT.sub(lambda tabs: tabs[0].expandtabs(2), _text_of(path, variable))
        self._source = indented.translate(_SPACES)

    def root(self, advise: Callable[[str], tuple[str, str]]) -> yaml.Node | None:
        """None if empty or not YAML. `advise` gives a name and a mend, from the text so far."""
        try:
            root: yaml.Node | None = yaml.compose(self._source, yaml.SafeLoader)
        except yaml.reader.ReaderError as error:
            line = len(self._source[: error.position + 1].splitlines())
            cause = f"it holds the control character U+{error.character:04X}"
            self.faults.append(Fault(line, "", cause))
        except yaml.MarkedYAMLError as error:
            # An unclosed quote or bracket, or a name with no colon, is noticed only further on.
            began_earlier = re.search("scanning|flow (seq|map)", error.context or "")
            mark = (error.context_mark if began_earlier else None) or error.problem_mark
            line = mark.line + 1 if mark else 1
            name, mend = advise("\n".join(self._source.splitlines()[:line]))
            self.faults.append(
                Fault(line, name, f"this is not valid YAML ({error.problem}): {mend}")
            )
        else:
            return root
        return None

    def pairs(self, mapping: yaml.MappingNode) -> Iterator[tuple[int, str, yaml.Node]]:
        """Each key's line, name and value. A repeat is a fault, and is left out."""
        first_at: dict[str, int] = {}
        for key, value in mapping.value:
            line, name = line_of(key), self._source[key.start_mark.index : key.end_mark.index]
            name = key.value if isinstance(key, yaml.ScalarNode) else name
            if name in first_at:
                cause = f"it is given twice, first on line {first_at[name]}"
                self.faults.append(Fault(line, name, cause))
            else:
                first_at[name] = line
                yield line, name, value

    def comment_after(self, value: yaml.ScalarNode) -> str:
        """With its #, where it follows a value in no quotes, and so may be the rest of it."""
        after = self._source[value.end_mark.index :].lstrip(" ")
        return after.splitlines()[0] if after.startswith("#") and not value.style else ""


def line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def in_curly_quotes(value: yaml.ScalarNode) -> bool:
    """YAML takes them for part of the text."""
    return not value.style and bool(_IN_CURLY_QUOTES.fullmatch(value.value))


def refusal(what: str, path: Path, faults: Iterable[Fault]) -> SettingsError:
    listed = "".join(f"\n- {fault.told(path)}" for fault in sorted(faults))
    return SettingsError(f"the {what} is refused:{listed}")


def _text_of(path: Path, variable: str) -> str:
    try:
        # By validity and not by style, which takes the UTF-8 of "Mug™" for Windows-1252.
        decoded = from_path(
            path, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS
        ).best()
    except OSError as error:
        raise SettingsError(f"{variable}: {path} cannot be read: {error.strerror}") from None
    if decoded is None:
        raise SettingsError(f"{variable}: {path} is not plain text: save it as UTF-8")
    return str(decoded)

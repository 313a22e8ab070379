"""The wording file: YAML, with one `utter_name: text` for each sentence."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml
from charset_normalizer import from_path

from recourse.errors import SettingsError

_TEXT = "tag:yaml.org,2002:str"
_NOT_TEXT = {
    "bool": "a yes or a no",
    "int": "a number",
    "float": "a number",
    "timestamp": "a date",
    "seq": "a list",
    "map": "a mapping",
}
_MEND = "put the sentence on a line of its own, indented, after `{name}: >-`"
# Editors put these in, and YAML takes neither for a space.
_SPACES = str.maketrans("\t\u00a0", "  ")
_IN_CURLY_QUOTES = re.compile(r"[“„][^“”]*[“”]|‘[^‘]*’")


@dataclass(frozen=True)
class Entry:
    line: int
    name: str
    text: str


@dataclass(frozen=True, order=True)
class Fault:
    line: int
    name: str
    cause: str

    def told(self, path: Path) -> str:
        return ": ".join(filter(None, (f"{path}, line {self.line}", self.name, self.cause)))


def read(path: Path) -> tuple[list[Entry], list[Fault]]:
    source = _text_of(path).translate(_SPACES)
    try:
        root = yaml.compose(source, yaml.SafeLoader)
    except yaml.reader.ReaderError as error:
        line = len(source[: error.position + 1].splitlines())
        return [], [Fault(line, "", f"it holds the control character U+{error.character:04X}")]
    except yaml.MarkedYAMLError as error:
        return [], [_not_yaml(error, source)]
    if root is None:
        return [], []
    if not isinstance(root, yaml.MappingNode):
        shape = "each sentence is written `utter_name: text`, with a space after the colon"
        return [], [Fault(root.start_mark.line + 1, "", shape)]
    entries, faults = [], []
    first_at: dict[str, int] = {}
    for key, value in root.value:
        line, name = key.start_mark.line + 1, source[key.start_mark.index : key.end_mark.index]
        name = key.value if isinstance(key, yaml.ScalarNode) else name
        if name in first_at:
            faults.append(Fault(line, name, f"it is given twice, first on line {first_at[name]}"))
        elif cause := _misread(name, value, source):
            faults.append(Fault(line, name, cause))
        else:
            entries.append(Entry(line, name, value.value.strip()))
        first_at.setdefault(name, line)
    return entries, faults


def written(sentences: Mapping[str, str]) -> str:
    """As folded blocks, in which a colon, a quote or a # needs no care."""
    pairs = [
        (yaml.ScalarNode(_TEXT, name), yaml.ScalarNode(_TEXT, text, style=">"))
        for name, text in sentences.items()
    ]
    document = yaml.MappingNode("tag:yaml.org,2002:map", pairs)
    return str(yaml.serialize(document, allow_unicode=True, width=90))


def _text_of(path: Path) -> str:
    try:
        decoded = from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    except OSError as error:
        raise SettingsError(f"RECOURSE_WORDING: {path} cannot be read: {error.strerror}") from None
    if decoded is None:
        raise SettingsError(f"RECOURSE_WORDING: {path} is not plain text: save it as UTF-8")
    return str(decoded)


def _not_yaml(error: yaml.MarkedYAMLError, source: str) -> Fault:
    # An unclosed quote, or a name with no colon, is noticed only further on.
    began_earlier = "scanning" in (error.context or "")
    mark = (error.context_mark if began_earlier else None) or error.problem_mark
    line = mark.line + 1 if mark else 1
    names = re.findall(r"^ *(utter_\w+)", "\n".join(source.splitlines()[:line]), re.MULTILINE)
    name = names[-1] if names else ""
    mend = _MEND.format(name=name or "utter_name")
    return Fault(line, name, f"this is not valid YAML ({error.problem}): {mend}")


def _misread(name: str, value: yaml.Node, source: str) -> str | None:
    """Why YAML's reading of a value is not the sentence that was meant."""
    kind, mend = value.tag.rpartition(":")[2], _MEND.format(name=name)
    if name == "responses":
        return "write each sentence as `utter_name: text`, with no heading above them"
    if not isinstance(value, yaml.ScalarNode) or kind not in ("str", "null"):
        return f"YAML reads this as {_NOT_TEXT.get(kind, 'a tag')}, and not as text: {mend}"
    if kind == "null" or not value.value.strip():
        return "it is empty: write a sentence, or remove the name to keep ours"
    if value.style:
        return None
    after = source[value.end_mark.index :].lstrip(" ")
    if after.startswith("#") and not (after[1:2].isspace() and value.value[-1] in ".?!"):
        return f"YAML takes a # for the start of a comment, and would end it there: {mend}"
    if _IN_CURLY_QUOTES.fullmatch(value.value):
        return "the curly quotes around it would be shown: use straight ones, or none"
    return None

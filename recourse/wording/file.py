"""The wording file: YAML, with one `utter_name: text` for each sentence."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml

from recourse.yaml_file import Fault, YamlFile, in_curly_quotes, line_of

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


@dataclass(frozen=True)
class Entry:
    line: int
    name: str
    text: str


def read(path: Path) -> tuple[list[Entry], list[Fault]]:
    file, entries = YamlFile(path, "RECOURSE_WORDING"), []
    root = file.root(_advice)
    if isinstance(root, yaml.MappingNode):
        for line, name, value in file.pairs(root):
            if cause := _misread(name, value, file):
                file.faults.append(Fault(line, name, cause))
            else:
                entries.append(Entry(line, name, value.value.strip()))
    elif root:
        shape = "each sentence is written `utter_name: text`, with a space after the colon"
        file.faults.append(Fault(line_of(root), "", shape))
    return entries, file.faults


def written(sentences: Mapping[str, str]) -> str:
    """As folded blocks, in which a colon, a quote or a # needs no care."""
    pairs = [
        (yaml.ScalarNode(_TEXT, name), yaml.ScalarNode(_TEXT, text, style=">"))
        for name, text in sentences.items()
    ]
    document = yaml.MappingNode("tag:yaml.org,2002:map", pairs)
    return str(yaml.serialize(document, allow_unicode=True, width=90))


def _advice(text_so_far: str) -> tuple[str, str]:
    names = re.findall(r"^ *(utter_\w+)", text_so_far, re.MULTILINE)
    name = names[-1] if names else ""
    return name, _MEND.format(name=name or "utter_name")


def _misread(name: str, value: yaml.Node, file: YamlFile) -> str | None:
    """Why YAML's reading of a value is not the sentence that was meant."""
    kind, mend = value.tag.rpartition(":")[2], _MEND.format(name=name)
    if name == "responses":
        return "write each sentence as `utter_name: text`, with no heading above them"
    if not isinstance(value, yaml.ScalarNode) or kind not in ("str", "null"):
        return f"YAML reads this as {_NOT_TEXT.get(kind, 'a tag')}, and not as text: {mend}"
    if kind == "null" or not value.value.strip():
        return "it is empty: write a sentence, or remove the name to keep ours"
    comment = file.comment_after(value)
    if comment and (comment[1:2].strip() or value.value[-1] not in ".?!"):
        return f"YAML takes a # for the start of a comment, and would end it there: {mend}"
    if in_curly_quotes(value):
        return "the curly quotes around it would be shown: use straight ones, or none"
    return None

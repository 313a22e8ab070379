"""The policy file's nodes to checked values, each with its line."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import yaml

from recourse.policy_file.keys import RULE_KEYS, RULES, TOP_KEYS, Key, where_it_belongs
from recourse.yaml_file import Fault, YamlFile, in_curly_quotes, line_of

_SHAPE = "write each as `key: value`, with a space after the colon"
_RULE_SHAPE = "start each rule with `- `, as in `- products: [Mug]`, and line its other keys up"
# A comment that may be the rest of the value: "Suite # B" in an address, "Mug #2" in a name.
_CUT_SHORT = {"notice_address": "#"} | dict.fromkeys(("products", "categories"), r"#(\S| +\d)")


@dataclass(frozen=True)
class Section:
    """The top of the file, or one rule. A key that is at fault has a line, and no value."""

    line: int
    lines: dict[str, int] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)

    def fault(self, name: str, cause: str) -> Fault:
        return Fault(self.lines[name], name, cause)


def read(file: YamlFile) -> tuple[Section, list[Section]]:
    """The top, and the return rules. What is wrong with any one key is left in `file.faults`."""
    root, top, rules = file.root(_advice), Section(1), list[Section]()
    if isinstance(root, yaml.MappingNode):
        for line, name, node in file.pairs(root):
            if name == RULES:
                rules = _rules(file, line, node)
            else:
                _take(file, top, TOP_KEYS, line, name, node)
    elif root and root.value:
        file.faults.append(Fault(line_of(root), "", f"this holds no keys: {_SHAPE}"))
    return top, rules


def _advice(text_so_far: str) -> tuple[str, str]:
    key = re.match(r"[ -]*(\w+):", text_so_far.rpartition("\n")[2])
    mend = f"{_SHAPE}, line a rule's keys up, and put text that holds a colon or a sign in quotes"
    return key[1] if key else "", mend


def _rules(file: YamlFile, line: int, listed: yaml.Node) -> list[Section]:
    if not isinstance(listed, yaml.SequenceNode):
        file.faults.append(Fault(line, RULES, f"it is not a list of rules: {_RULE_SHAPE}"))
        return []
    rules = []
    for node in listed.value:
        if isinstance(node, yaml.MappingNode):
            rules.append(rule := Section(line_of(node)))
            for pair in file.pairs(node):
                _take(file, rule, RULE_KEYS, *pair)
        else:
            file.faults.append(Fault(line_of(node), RULES, f"this is not a rule: {_RULE_SHAPE}"))
    return rules


def _take(
    file: YamlFile, into: Section, known: Mapping[str, Key], line: int, name: str, node: yaml.Node
) -> None:
    into.lines[name] = line
    if (key := known.get(name)) is None:
        file.faults.append(Fault(line, name, where_it_belongs(name, known)))
        return
    is_a_list = key.many and isinstance(node, yaml.SequenceNode)
    members, values = node.value if is_a_list else [node], []
    for member in members:
        try:
            text = _text(file, name, key, member)
            if key.many and not is_a_list and "," in text:
                raise ValueError('write a list in brackets: [one, other], or ["one, with a comma"]')
            values.append(key.parsed(text))
        except ValueError as error:
            file.faults.append(Fault(line_of(member) if is_a_list else line, name, str(error)))
    if len(values) == len(members):
        into.values[name] = tuple(values) if key.many else values[0]


def _text(file: YamlFile, name: str, key: Key, node: yaml.Node) -> str:
    """As it was typed. Raises ValueError where YAML has made something else of it."""
    if not isinstance(node, yaml.ScalarNode):
        kind = "a list" if isinstance(node, yaml.SequenceNode) else "more keys"
        mend = "check the indent, and put text that holds a colon or a bracket in quotes"
        raise ValueError(f"YAML reads this as {kind}, and not as {key.wanted}: {mend}")
    if name in _CUT_SHORT and re.match(_CUT_SHORT[name], file.comment_after(node)):
        raise ValueError(
            "YAML takes a # for the start of a comment, and would end it there:"
            " put the value in quotes, with any comment after them"
        )
    if not node.tag.startswith("tag:yaml.org,2002:"):
        raise ValueError("YAML takes a ! for the start of a tag: put the value in quotes")
    if node.tag.endswith(":null") or not node.value.strip():
        raise ValueError("it is empty: give it a value, or remove it")
    if in_curly_quotes(node):
        raise ValueError("the curly quotes would be part of it: use straight ones, or none")
    return str(node.value).strip()

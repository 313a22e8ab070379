"""Our own words in American English. Values are filled in afterwards, and so are never touched."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from jinja2 import nodes

from recourse.wording.templates import JINJA

# Each must start a word, and what follows it is kept.
_AMERICAN = {
    r"postcode(?: or ZIP code)?": "ZIP code",
    r"parcel": "package",
    r"hash key": "pound key",
    r"working day": "business day",
    r"(in the|by) post\b": r"\1 mail",
    r"post(?=(?:ed|ing)? (?:it|its|them|the|your)\b)": "mail",
    r"shop(?=s?\b)": "store",
    r"reach you on\b": "reach you at",
    r"please quote\b": "please mention",
    r"booked as\b": "set up as",
    r"(apolog|author|final|organ|recogn|unauthor|unrecogn)is(?=e|ing|ation)": r"\1iz",
    r"(behavi|col|fav|hon)our": r"\1or",
    r"(cancel|label|travel)l(?=ed|ing)": r"\1",
    r"catalogue\b": "catalog",
    r"centre\b": "center",
    r"cheque": "check",
    r"enquir": "inquir",
    r"fulfil(?=s?\b|ment)": "fulfill",
    r"licence": "license",
}
_RULES = [(re.compile(rf"\b{ours}", re.IGNORECASE), theirs) for ours, theirs in _AMERICAN.items()]


def in_american(template: str) -> str:
    if _words(template) == template:
        return template
    tokens = [(kind, text) for _, kind, text in JINJA.lex(template)]
    codes = set(_codes(tokens))
    return "".join(
        _words(text) if kind == "data" or (kind == "string" and at not in codes) else text
        for at, (kind, text) in enumerate(tokens)
    )


def _words(text: str) -> str:
    for rule, replacement in _RULES:
        text = rule.sub(partial(_in_its_case, replacement), text)
    return text


def _in_its_case(replacement: str, found: re.Match[str]) -> str:
    word = found.expand(replacement)
    return word[0].upper() + word[1:] if found[0][0].isupper() else word


def _codes(tokens: list[tuple[str, str]]) -> Iterator[int]:
    """The places of the strings that are compared or looked up, as the reason 'cancelled' is."""
    numbered = (f"'{at}'" if kind == "string" else text for at, (kind, text) in enumerate(tokens))
    for node in JINJA.parse("".join(numbered)).find_all(nodes.Node):
        match node:
            case nodes.Compare():
                held: nodes.Node = node
            case nodes.Pair(key=held) | nodes.Getitem(arg=held) | nodes.Call(args=[held, *_]):
                pass
            case _:
                continue
        for part in (held, *held.find_all(nodes.Const)):
            if isinstance(part, nodes.Const) and isinstance(part.value, str):
                yield int(part.value)

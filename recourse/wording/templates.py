"""A team's sentence as a template that both engines read alike."""

from __future__ import annotations

import re

from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

JINJA = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
JINJA.globals.clear()

_SPECIAL = re.compile(r"[{}]|\$(?=[{}])")


def as_template(text: str) -> str:
    """Rasa would take `{this}` for a slot, and `${THIS}` for a variable of its environment."""
    if "{{" not in text and "{%" not in text:
        return _escaped(text)
    source = ""
    for _, kind, token in JINJA.lex(text):
        if source.endswith("$") and token.startswith("{"):
            source = source[:-1] + "{{ '$' }}"
        if kind == "data":
            source += _escaped(token)
        elif kind == "string":
            source += token.replace("${", r"\x24{")
        elif not kind.startswith(("raw", "comment")):
            source += token
    return source


def _escaped(words: str) -> str:
    return _SPECIAL.sub(r"{{ '\g<0>' }}", words)

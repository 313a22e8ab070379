"""The small notation in which the grammars are written.

`(a|b c)` is a choice, `[a|b c]` an optional choice, and `{a|b}` up to eight of them. Anything
else is a word, matched whole. Unlike raw patterns, phrases need no care over spaces.
"""

import re

_BRACKETS = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "{": "(?:", "}": "){0,8}", "|": "|"}
_PART = re.compile(r"/([^/]+)/|[()\[\]{}|]|[^\s()\[\]{}|]+")


def pattern(grammar: str) -> str:
    """The pattern for a grammar, over a `Line`. A part between slashes is raw and kept as it is."""
    parts = (
        part[1] or _BRACKETS.get(part[0]) or re.escape(part[0]).replace("\\,", ",") + " "
        for part in _PART.finditer(grammar)
    )
    return f"(?:{''.join(parts)})"


def phrase(grammar: str) -> re.Pattern[str]:
    return re.compile(pattern(grammar))


def anywhere(grammar: str) -> re.Pattern[str]:
    """A phrase to search for, which starts only where a word does."""
    return re.compile(rf"(?<![^ ]){pattern(grammar)}")

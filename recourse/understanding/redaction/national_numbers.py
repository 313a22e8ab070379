"""Finds Social Security and National Insurance numbers."""

import re
from collections.abc import Iterator

from recourse.understanding.redaction.card_numbers import is_labelled_otherwise
from recourse.understanding.values.spans import Span, before

NATIONAL_CUE = (
    r"\b(?:social security|social(?= (?:is|number|no)\b)|(?<=my )social|s ?s ?n|ss ?#"
    r"|national insurance|nino|n\.? ?i\.?(?= (?:number|no|is)\b))(?![a-z])"
)
_LINK = (
    r"(?:\W{1,4}(?:number|no|num|is|it's|its|was|ends|ending|in|with|u[hm]+|erm?)\b){0,6}\W{0,4}"
)
_LETTERS = r"[a-z] ?[a-z][ -]?"
_CUED = re.compile(
    rf"{NATIONAL_CUE}{_LINK}"
    rf"(?P<number>(?:{_LETTERS})?\d(?:[ ,.-]{{0,2}}\d){{1,8}}(?:[ -]?[a-d]\b(?! [a-z]{{2}}))?)"
)
_NAMED_AFTER = re.compile(rf"\b(?P<number>\d(?:[ -]?\d){{8}}) (?:is|was) my {NATIONAL_CUE}")
_SHAPED = re.compile(
    r"(?<![\w-])(?P<number>\d{3}(?P<gap>[ -])\d\d(?P=gap)\d{4}"
    r"|[a-z]{2}(?P<space> ?)\d\d ?\d\d ?\d\d(?P=space)[a-d])(?![\w-]| \d)"
)
# "On 12 03 24 a charge came" has the shape of a National Insurance number.
_A_WORD = re.compile(r"(?:on|at|in|is|of|to|by|it|my|or|so|as) ")


def find_national_numbers(text: str) -> Iterator[Span]:
    """In a normalised text: any number after such a name, and any in their printed shapes."""
    for pattern in (_CUED, _NAMED_AFTER):
        yield from (match.span("number") for match in pattern.finditer(text))
    for match in _SHAPED.finditer(text):
        if not (is_labelled_otherwise(before(text, match.start())) or _A_WORD.match(match[0])):
            yield match.span("number")

"""Removes full card numbers, security codes, PINs and national numbers."""

import re
from collections.abc import Iterator

from recourse.understanding.redaction.card_numbers import (
    find_card_numbers,
    find_certain_card_numbers,
)
from recourse.understanding.redaction.national_numbers import find_national_numbers
from recourse.understanding.values.corrections import CORRECTION
from recourse.understanding.values.currencies import UNIT
from recourse.understanding.values.normal import trace
from recourse.understanding.values.spans import Span, replace, take
from recourse.understanding.values.vocabulary import any_word

REMOVED = "[removed]"

# In India a "PIN code" of six digits is a postcode.
_PIN = r"[mt]?pin(?! ?code\W{1,3}(?:is )?\d(?: ?\d){5}(?! ?\d))|p i n"
CODE_CUE = (
    rf"\b(?:{_PIN}|c ?v ?[vc](?:2(?!\d\d\b))?|c ?s ?c|ccv|cid|o ?t ?p|pass ?code|password"
    r"|(?:security|verification|secret|sms|access|card|one[ -]time) (?:code|digits)"
    r"|(?:security|secret) number|[34][ -]digit (?:code|number)"
    r"|(?:code|numbers?|digits) (?:on|at|from) the back)(?![a-z])"
)
_LINKING_WORD = any_word("""
    code number no is was it's its it that's of on for to as the my this that card back debit credit
    i got received used entered are be would should which reads says um uh er erm think just new
    old they sent me gave them
""")
_LEAD_IN = rf"(?:[^a-z0-9\0]{{1,4}}{_LINKING_WORD}\b){{0,8}}[^a-z0-9\0$£€₹]{{0,4}}"
_DIGITS = (
    r"(?P<secret>\d{3} \d{3}|\d{3,8}|\d\d?(?:[ ,.-]{1,3}\d\d?(?!\d)){1,7})"
    rf"(?!\d|[,.]\d\d|/\d| ?{UNIT}| times)"
)
_SECRETS = [
    re.compile(pattern)
    for pattern in (
        rf"{CODE_CUE}(?:{_LEAD_IN}\0+)?{_LEAD_IN}{_DIGITS}",
        rf"(?<![\d$£€₹]){_DIGITS} (?:is|was) (?:my|the) {CODE_CUE}",
        r"\bpass(?:word|code)(?: is |: ?| = )(?P<secret>(?=[^ ]{0,40}\d)[^ \0]{3,40}(?<![.,]))",
    )
]
# What people give straight after the number: the expiry date, then the code.
_AFTER_NUMBER = re.compile(
    r"[ ,]{1,3}(?:(?:exp[a-z]{0,7}\.?:? )?\d\d?/\d\d(?:\d\d)?[ ,]{1,3})?(?:code:? (?:is )?)?"
    rf"(?P<secret>\d{{3}}|\d \d \d)(?![\w/]|[ ,.]\d| ?{UNIT})"
)
_REPAIR = re.compile(CORRECTION + _DIGITS)
_ENDING = re.compile(r"ending (?:in |with )?\d(?: ?\d){3}\b")


def remove_card_secrets(text: str, *, in_doubt_too: bool = True) -> str:
    """The text with each card number cut to its last four digits, and each secret code removed.

    Callers mistype, so by default whatever looks like a card number is taken for one.
    """
    traced = trace(text)
    find = find_card_numbers if in_doubt_too else find_certain_card_numbers
    numbers = list(find(traced.text))
    edits = [(number.span, f"card ending {number.digits[-4:]}") for number in numbers]
    edits += [(span, REMOVED) for span in _secrets(traced.text, [n.span for n in numbers])]
    return replace(text, [(traced.origin(span), shown) for span, shown in edits])


def _secrets(text: str, numbers: list[Span]) -> Iterator[Span]:
    rest = take(text, numbers + [ending.span() for ending in _ENDING.finditer(text)])
    yield from find_national_numbers(rest)
    found = [match for pattern in _SECRETS for match in pattern.finditer(rest)]
    found += [match for _, end in numbers if (match := _AFTER_NUMBER.match(rest, end))]
    while found:
        span = found.pop().span("secret")
        yield span
        if repair := _REPAIR.match(rest, span[1]):
            found.append(repair)

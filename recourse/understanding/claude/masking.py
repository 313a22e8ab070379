"""Stars out what Claude must not see. Lengths are kept, so a quotation leads back to the words."""

from __future__ import annotations

import re
from collections.abc import Iterable

from lib.records import Customer
from recourse.understanding.resolving.words import fold, is_ordinary
from recourse.understanding.values import find_contact, postcodes

STAR = "*"
_LONG_NUMBER = re.compile(r"\d(?:[ -]?\d){11,}")
_MOST_DETAILS = 6


def starred(text: str, secrets: Iterable[str]) -> str:
    """Each secret is found in any letter case, however it is spaced or punctuated."""
    for secret in secrets:
        if letters := re.findall(r"[^\W_]", secret):
            spaced = r"[\W_]{0,3}".join(letters)
            text = re.sub(rf"(?<![^\W_]){spaced}(?![^\W_])", _stars, text, flags=re.IGNORECASE)
    return _LONG_NUMBER.sub(_stars, text)


def particulars(customer: Customer) -> list[str]:
    """A name that is an everyday word, such as Will, is hidden only within the full name."""
    name = f"{customer.first_name} {customer.last_name}"
    parts = [part for part in re.findall(r"\w+", name) if not is_ordinary(fold(part))]
    return [customer.email or "", customer.phone or "", name, *parts, *map(fold, parts)]


def without_contact(words: str) -> str | None:
    """None if one is spelled out in words, since it is not known where that begins and ends."""
    for _ in range(_MOST_DETAILS):
        details = [*filter(None, [find_contact(words)]), *postcodes(words)]
        if not details:
            return words
        words = starred(words, details)
    return None


def _stars(found: re.Match[str]) -> str:
    return STAR * len(found[0])

"""Finds where a caller names one of their items or orders."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from lib.records import Item
from recourse.released.matching.clauses import Clause
from recourse.understanding.resolving.lexicon import COLOURS, FILLER, PARTS
from recourse.understanding.resolving.names import (
    Mention,
)
from recourse.understanding.resolving.options import tokens_of
from recourse.understanding.resolving.words import is_ordinary, stem
from recourse.understanding.values import order_numbers, spelled_codes

_VERBS = {"is", "are", "was", "were", "can", "will", "has", "have", "doesnt", "dont", "came"}
_ARTICLE = r"(?:the|my|this|these|those|an?|some|\d)"
_SWITCHED_TO = (
    rf"\b(?:return(?:ing)?|exchange|swap|send back|replace|meant?) {_ARTICLE} ([a-z -]{{1,40}})"
    r"|^(?:no\W+)?(?:its )?(?:the|my) ([a-z -]{1,30}?)(?:\W*$| please| from)"
)
_SPOKEN_OF = (
    rf"{_SWITCHED_TO}|^(?:the|my) ([a-z -]{{1,40}}?) (?:is|are|i|arrived)\b"
    rf"|\b(?:refund(?: for| on| of)?|label for|where is|bought|ordered) {_ARTICLE} "
    r"([a-z -]{1,40})"
)


def subject(mentions: Sequence[Mention]) -> tuple[Mention, ...]:
    """Of several names side by side, the first is the item, unless it is only hinted at."""
    first = min(mentions, key=lambda m: (m.strength <= 1, m.start), default=None)
    return tuple(mention for mention in mentions if first and mention.overlaps(first))


def names_other_goods(plain: str, settled: bool) -> list[str]:
    """The words that stand where an item's name would, in a clause with none of their items.

    Once an item is `settled`, most nouns are about that item: "the stitching is poor".
    """
    found = re.search(_SWITCHED_TO if settled else _SPOKEN_OF, plain)
    said = tokens_of(next(filter(None, found.groups()))) if found else ()
    if settled and ("1" in said or not _VERBS.isdisjoint(said)):
        return []
    return [
        word
        for word in takewhile(lambda word: word not in FILLER and word != "1", said)
        if not is_ordinary(word) and word not in COLOURS and stem(word) not in map(stem, PARTS)
    ]


def take_orders(clause: Clause, items: Sequence[Item]) -> tuple[str, set[str] | None]:
    """The clause less its order numbers, and which of their orders those are: None if no number."""
    plain = clause.plain
    if not re.search(r"\d\W{0,3}\w{0,3}\d", plain):
        return plain, None
    theirs = {item.order_id: re.sub(r"\W|_", "", item.order_id).upper() for item in items}
    likely = order_numbers(clause.blanked)
    orders: set[str] | None = None
    for code in dict.fromkeys([*likely, *spelled_codes(clause.blanked)]):
        same = _same_orders(code, theirs, misheard=code in likely)
        letters = re.sub(r"\d.*", "", code)
        looks_like_one = any(own.startswith(letters) for own in theirs.values()) or (
            re.search(r"order|#|[a-z]-\d", plain)
        )
        distinctive = len(code) > 4 or len(plain.split()) < 4
        if (code in likely and looks_like_one) or (same and distinctive):
            orders = (orders or set()) | same
            plain = re.sub(r"\W{0,3}".join(code.lower()), " order ", plain, count=1)
    return plain, orders


def _same_orders(code: str, theirs: dict[str, str], misheard: bool) -> set[str]:
    """By all its characters, then by its digits, then allowing for a digit heard twice."""
    readings = [r"$^", r"\D", r"\D|(\d)(?=\1)"] if misheard else [r"$^", r"\D"]
    for ignored in readings:
        said = re.sub(ignored, "", code)
        if same := {order for order, own in theirs.items() if re.sub(ignored, "", own) == said}:
            return same
    return set()

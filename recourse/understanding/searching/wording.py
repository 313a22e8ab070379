"""What a question and a passage share in their very words, apart from what they mean."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from recourse.help.passage import Passage
from recourse.project import PROJECT_ROOT
from recourse.understanding.learning.features import Floats, words_of

_RANGES = PROJECT_ROOT / "data" / "names" / "ranges.txt"
_STEM = 5
# A word in the text counts for less than one in a heading.
_IN_THE_TEXT = 0.5
_BEYOND = re.compile(r"\b(?:outside|other|beyond|abroad|overseas|international)", re.IGNORECASE)


class SharedWords:
    def __init__(self, passages: Sequence[Passage]) -> None:
        holders: dict[str, dict[int, float]] = defaultdict(dict)
        for at, passage in enumerate(passages):
            for weight, text in ((_IN_THE_TEXT, passage.text), (1, " ".join(passage.headings))):
                for stem in _stems(text):
                    holders[stem][at] = weight
        self._count = len(passages)
        self._holders = {
            stem: (np.array(list(held)), np.array(list(held.values()), np.float32))
            for stem, held in holders.items()
        }

    def shares_of(self, question: str) -> Floats:
        """The share of the question that each passage holds, with rare words weighing most."""
        shared, whole = np.zeros(self._count, np.float32), 0.0
        for stem in _stems(question):
            holders, weights = self._holders.get(stem, (np.zeros(0, int), np.zeros(0)))
            rarity = math.log((self._count + 1) / (len(holders) + 0.5))
            whole += rarity
            shared[holders] += rarity * weights
        return shared / np.float32(whole or 1)


def is_of_something_else(passage: Passage, question: str) -> bool:
    """To an encoder, shipping to Canada is like shipping to Peru, and a coat like a boot."""
    headings = " ".join(passage.headings)
    whole = f"{headings} {passage.text}"
    kinds = (_ranges_in,) if _BEYOND.search(whole) else (_ranges_in, _countries_in)
    return any(
        (asked := named_in(question)) and named_in(headings) and asked.isdisjoint(named_in(whole))
        for named_in in kinds
    )


def _ranges_in(text: str) -> set[str]:
    words = (form for word in words_of(text) for form in (word, word.removesuffix("s")))
    return set(filter(None, map(_range_of().get, words)))


def _countries_in(text: str) -> set[str]:
    return {found.lower() for found in _country().findall(text)}


@cache
def _range_of() -> dict[str, str]:
    rows = (line.partition(" = ") for line in _RANGES.read_text(encoding="utf-8").splitlines())
    return {word: name for name, _, row in rows if name[0] != "#" for word in row.split(", ")}


@cache
def _country() -> re.Pattern[str]:
    from babel import Locale

    names = (name for code, name in Locale("en").territories.items() if code.isalpha())
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b", re.IGNORECASE)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in words_of(text)}

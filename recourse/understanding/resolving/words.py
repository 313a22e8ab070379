"""Words in the one form in which callers' text and records' text are compared."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import jellyfish

from recourse.understanding.resolving.lexicon import ORDINARY

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)*")
_SMALL_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: str(n) for n, word in enumerate(_SMALL_NUMBERS.split())} | {
    word: str(n * 10) for n, word in enumerate(_TENS.split(), 2)
}
_PLAIN = str.maketrans({"'": "", "’": "", "ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d"})
_ENDINGS = ("ing", "ed", "es", "er", "s", "e")


@dataclass(frozen=True)
class Word:
    """A word, folded, and where it stands in the text."""

    text: str
    start: int
    end: int
    capitalised: bool


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Lower case, without accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=16)
def find_words(text: str) -> tuple[Word, ...]:
    return tuple(
        Word(NUMBERS.get(word := fold(m[0]), word), m.start(), m.end(), m[0][0].isupper())
        for m in _WORD.finditer(text)
    )


def words_of(text: str) -> list[str]:
    return [word.text for word in find_words(text)]


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("ves") and len(word) > 5:
        return word[:-3] + "f"
    if word.endswith("ss"):
        return word
    ending = next((e for e in _ENDINGS if word.endswith(e) and len(word) - len(e) >= 3), "")
    return word.removesuffix(ending)


@lru_cache(maxsize=8192)
def sound(word: str) -> str:
    return jellyfish.metaphone(word)


@lru_cache(maxsize=4096)
def is_ordinary(word: str) -> bool:
    """Whether anyone might say this word in a call without naming anything."""
    if word in ORDINARY or word[:1].isdigit() or len(word) < 2:
        return True
    roots = (word.removesuffix(e) for e in ("s", "d", "ed", "ing", "ly") if word.endswith(e))
    return any(len(root) > 2 and (root in ORDINARY or root + "e" in ORDINARY) for root in roots)


def pattern(source: str) -> re.Pattern[str]:
    """Whole-word alternatives over folded text. Line breaks and indentation are dropped."""
    return re.compile(r"\b(?:" + re.sub(r"\n *", "", source) + r")(?!\w)")

"""Finds where a caller names one of their items."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from lib.records import Item
from recourse.understanding.resolving.lexicon import COLOURS, FILLER, GOODS, PACKAGING
from recourse.understanding.resolving.names import (
    MISHEARD,
    STEM,
    Mention,
    find_mentions,
    parts_of,
    strongest,
)
from recourse.understanding.resolving.options import tokens_of
from recourse.understanding.resolving.words import Word, find_words, is_ordinary

_DETERMINERS = {"the", "my", "this", "that", "these", "those", "our"}
_HEAD_WEIGHT = 1.25


def find_items(text: str, items: Sequence[Item]) -> list[Mention]:
    return list(_items_in(text, tuple(item.name for item in items)))


@lru_cache(maxsize=64)
def _items_in(text: str, names: tuple[str, ...]) -> list[Mention]:
    words = find_words(text)
    mentions = find_mentions(words, names, GOODS)
    return strongest([_weighed(m) for m in mentions if _believable(m, words, text)])


@lru_cache(maxsize=4096)
def head_of(name: str) -> int:
    """Which of a name's parts says what the thing is."""
    parts = parts_of(name)
    nouns = [n for n, part in enumerate(parts) if part not in PACKAGING and not part.isdigit()]
    return nouns[-1] if nouns else len(parts) - 1


def _weighed(mention: Mention) -> Mention:
    """Said alone, "keyboard" is the keyboard rather than the keyboard cover."""
    heard = list(mention.heard)
    heard[head_of(mention.name)] *= _HEAD_WEIGHT
    return replace(mention, heard=tuple(heard))


def _pointed(mention: Mention, words: Sequence[Word], reach: int = 1) -> bool:
    before = words[max(mention.start - reach, 0) : mention.start]
    return any(word.text in _DETERMINERS for word in before)


def _believable(mention: Mention, words: Sequence[Word], text: str) -> bool:
    said = [word.text for word in words[mention.start : mention.end]]
    is_head = bool(mention.heard[head_of(mention.name)])
    if all(map(is_ordinary, said)):
        alone = is_head and _pointed(mention, words) and said[0] not in FILLER
        return alone or (mention.whole and len(said) > 1)
    expected = len(words) <= 3 or _pointed(mention, words, reach=3)
    if mention.strength < STEM and not expected and not (is_head and len(said[0]) > 5):
        return False
    if is_head or mention.strength > 2 * MISHEARD or mention.end == len(words):
        return True
    # "The wool socks" are not the wool throw.
    last, after = words[mention.end - 1], words[mention.end]
    paused = bool(text[last.end : after.start].strip())
    return paused or is_ordinary(after.text) or after.text in PACKAGING


def is_an_option(mention: Mention, text: str, vocabulary: set[str]) -> bool:
    """In "a bag with a laptop pocket", "laptop" names no item."""
    words = find_words(text)
    if mention.heard[head_of(mention.name)] and (_pointed(mention, words) or len(words) == 1):
        return False
    said = text[words[mention.start].start : words[mention.end - 1].end]
    return said.lower() in COLOURS or vocabulary.issuperset(tokens_of(said))

"""Text as words, and words as the terms that are counted."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_TOKEN = re.compile(r"[^\W_]+(?:(?:['-]|(?<=\d)[.,](?=\d))[^\W_]+)*|[👍👎👌✅❌]")
_NEGATED_VERB = re.compile(r"(do|does|did|is|are|was|were|has|have|had|could|would|should)n'?t")
_IRREGULAR = {
    **dict.fromkeys(("can't", "cant", "cannot"), "can not"),
    **dict.fromkeys(("won't", "wont"), "will not"),
    **dict.fromkeys("👍👌✅", "thumbs up yes"),  # The encoder has no token for an emoji.
    **dict.fromkeys("👎❌", "thumbs down no"),
    **dict.fromkeys(("2x", "x2"), "twice"),
    "wanna": "want to",
}
_NEGATIONS = frozenset({"not", "never", "no"})
_NEGATION_REACH = 3
_STEM = 6
_LONGEST_WORD = 24
_ANY_NUMBER = "12"


def words_of(text: str) -> list[str]:
    """Lower-case words. Punctuation goes, since speech recognition puts it anywhere."""
    plain = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    return [word for token in _TOKEN.findall(plain) for word in _spelled_out(token).split()]


def _spelled_out(token: str) -> str:
    if token not in _IRREGULAR and not token.isalpha() and any(map(str.isdigit, token)):
        return _ANY_NUMBER
    if negated := _NEGATED_VERB.fullmatch(token):
        return f"{negated[1]} not"
    return _IRREGULAR.get(token, token.replace("-", " ")[:_LONGEST_WORD])


def terms_of(words: Sequence[str]) -> list[str]:
    """The words, their pairs, their letter runs, and their stems marked by any "not" before."""
    words = [word.replace("'", "") for word in words]
    stems = [word[:_STEM] for word in words]
    pairs = (f"{left} {right}" for left, right in pairwise(["^", *stems, "$"]))
    signed = (
        ("-" if is_negative(words[max(0, at - _NEGATION_REACH) : at]) else "+") + stem
        for at, stem in enumerate(stems)
    )
    return list({*pairs, *signed, *(term for word in words for term in _word_terms(word))})


def is_negative(words: Sequence[str]) -> bool:
    return not _NEGATIONS.isdisjoint(words)


@lru_cache(maxsize=8192)
def _word_terms(word: str) -> tuple[str, ...]:
    marked = f"<{word}>"
    return (f"={word}", *(marked[at : at + 4] for at in range(len(marked) - 3)))

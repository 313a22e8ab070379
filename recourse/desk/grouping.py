"""Puts like questions together: by meaning, or by shared words where there is no encoder."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import fuzz, process, utils

from lib.filing import digest
from recourse.journal.unanswered import Asked
from recourse.understanding.learning.features import Floats, words_of
from recourse.understanding.resolving.lexicon import FILLER
from recourse.understanding.searching.index import search_encoder

# The least cosine, and the least likeness of words, at which two questions are taken for one.
SAME_MEANING = 0.45
SAME_WORDS = 0.75

_ASKING = "any get has have how if much our there what what's when where which who why will your"
_IN_ANY_QUESTION = FILLER | frozenset(_ASKING.split())
_WORDS_COMPARED = 20

MeaningOf = Callable[[str], Floats | None]


@dataclass(frozen=True)
class Group:
    """`others` are its other wordings, most asked first."""

    typical: str
    times: int
    conversations: int
    last_at: float
    others: tuple[str, ...]


def meaning_of(text: str) -> Floats | None:
    """A unit vector, or None if there is no encoder."""
    encoder = search_encoder()
    return encoder.embed(words_of(text)) if encoder else None


def group(questions: Iterable[Asked], meaning_of: MeaningOf) -> list[Group]:
    """Most asked first. Each question is like its group's typical one, so no group drifts."""
    wordings = _by_wording(questions)
    if not wordings:
        return []
    margins = _margins([same[0].said for same in wordings], meaning_of)
    typical = _typical(margins, [len(same) for same in wordings])
    others: dict[int, list[list[Asked]]] = {index: [] for index in typical}
    for index, same in enumerate(wordings):
        if index not in others:
            others[typical[margins[index, typical].argmax()]].append(same)
    groups = (_summed_up(wordings[index], alike) for index, alike in others.items())
    return sorted(groups, key=lambda g: (g.times, g.conversations, g.last_at), reverse=True)


class Grouper:
    """Embeds a wording once. It keeps digests and vectors, and only those of its last grouping."""

    def __init__(self, meaning_of: MeaningOf) -> None:
        self._meaning_of = meaning_of
        self._meanings: dict[str, Floats | None] = {}
        self._one_at_a_time = threading.Lock()

    def group(self, questions: Iterable[Asked]) -> list[Group]:
        with self._one_at_a_time:
            known, self._meanings = self._meanings, {}

            def remembered(text: str) -> Floats | None:
                key = digest(text)
                self._meanings[key] = known[key] if key in known else self._meaning_of(text)
                return self._meanings[key]

            return group(questions, remembered)


def _by_wording(questions: Iterable[Asked]) -> list[list[Asked]]:
    """Case and punctuation make no new wording. The most asked come first, then the newest."""
    found = defaultdict(list)
    for asked in sorted(questions, key=lambda asked: asked.at, reverse=True):
        found[tuple(utils.default_process(asked.said).split())].append(asked)
    return sorted(found.values(), key=len, reverse=True)


def _margins(texts: Sequence[str], meaning_of: MeaningOf) -> Floats:
    """For each pair, how far its likeness is above the threshold: negative if they are unlike."""
    meanings = [meaning for text in texts if (meaning := meaning_of(text)) is not None]
    if len(meanings) == len(texts):
        vectors = np.stack(meanings)
        # einsum stays on this thread, where a matrix product would wake BLAS's spinning pool.
        cosines: Floats = np.einsum("ad,bd->ab", vectors, vectors)
        return cosines - SAME_MEANING
    words = [_telling_words(text) for text in texts]
    percentages: Floats = process.cdist(words, words, scorer=fuzz.ratio, dtype=np.float32)
    return percentages / 100 - SAME_WORDS


def _telling_words(text: str) -> str:
    telling = [word for word in words_of(text) if word not in _IN_ANY_QUESTION]
    return " ".join(sorted(set(telling[:_WORDS_COMPARED]))) or text


def _typical(margins: Floats, times: Sequence[int]) -> list[int]:
    """Takes the wording that most questions are close to, sets its likes aside, and goes on.

    Closeness is counted by margin, so that a wording which is barely like two subjects does not
    come before either and join them.
    """
    support = (margins.clip(min=0) * times).sum(axis=1)
    typical, spoken_for = [], np.zeros(len(times), dtype=bool)
    # Rounded, so that a tie is settled by the wordings' order and not by the last bit of a float.
    for index in np.argsort(-support.round(4), kind="stable").tolist():
        if not spoken_for[index]:
            typical.append(index)
            spoken_for |= margins[index] >= 0
    return typical


def _summed_up(typical: Sequence[Asked], others: Sequence[Sequence[Asked]]) -> Group:
    questions = [asked for same in (typical, *others) for asked in same]
    return Group(
        typical=typical[0].said,
        times=len(questions),
        conversations=len({asked.conversation_id for asked in questions}),
        last_at=max(asked.at for asked in questions),
        others=tuple(same[0].said for same in others),
    )

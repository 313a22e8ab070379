"""Ranks a page's passages for a question, each with the chance that it is the answer."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from lib.policy import Line
from recourse.help.passage import Match, Passage
from recourse.understanding.learning.encoder import ENCODER, Encoder, open_encoder
from recourse.understanding.learning.features import Floats, words_of
from recourse.understanding.searching.wording import SharedWords, is_of_something_else

_SHORTLIST, _CANDIDATES = 8, 24
_SHORTEST_SENTENCE, _MOST_SENTENCES, _LONG_QUESTION = 5, 12, 24
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z\s])|\s*\n\s*")
_TOPIC_SHARPNESS, _TOPIC_OF_A_SENTENCE = 20, 0.5
# A logistic regression's weights, fitted on pages and questions that the encoder was not tuned on.
# A question that is nearer to a known topic than to the passage is probably about that topic, and a
# long one is less like any passage than a short one is.
_LIKENESS, _SAME_TOPIC, _WORDS, _NEAREST_TOPIC, _LENGTH, _BIAS = 10.7, 4.6, 1.0, -7.0, 2.5, -8.2


@cache
def search_encoder() -> Encoder | None:
    return open_encoder(ENCODER, "search")


def sentences_of(text: str) -> list[str]:
    return _SENTENCE_END.split(text.strip())


def views_of(passage: Passage) -> list[str]:
    """A question may be like a heading, like the whole, or like one fact that is told in it."""
    whole = " ".join([passage.section, passage.headings[0], passage.text]).strip()
    facts = [s for s in sentences_of(passage.text) if len(s.split()) >= _SHORTEST_SENTENCE]
    return [*passage.headings, whole, *facts[:_MOST_SENTENCES]]


def meanings_of(passages: Sequence[Passage], encoder: Encoder) -> bytes:
    views = (words_of(view) for passage in passages for view in views_of(passage))
    with ThreadPoolExecutor(2) as pool:
        return np.stack(list(pool.map(encoder.embed, views))).astype("<f2").tobytes()


class Index:
    """Threads can share one."""

    def __init__(
        self, passages: Sequence[Passage], encoder: Encoder | None, meanings: bytes | None
    ) -> None:
        self._passages, self._encoder, self._words = passages, encoder, SharedWords(passages)
        self._by_key = {passage.key: passage for passage in passages}
        self._starts = np.cumsum([0, *(len(views_of(passage)) for passage in passages)])
        self._wholes = self._starts[:-1] + [len(passage.headings) for passage in passages]
        flat = np.frombuffer(meanings or b"", "<f2").astype(np.float32)
        self._meanings = flat.reshape(self._starts[-1], -1) if flat.size else flat
        self._topics: dict[tuple[int, tuple[Line, ...]], Floats] = {}

    def passage(self, key: str | None) -> Passage | None:
        return self._by_key.get(key or "")

    def search(self, question: str, lines: tuple[Line, ...]) -> list[Match]:
        """The best few, the best first. With no encoder, a score is the share of its words."""
        shared = self._words.shares_of(question)
        chances = self._chances(self._encoder, question, lines, shared) if self._encoder else shared
        best = (Match(self._passages[at], float(chances[at])) for at in _best(chances, _SHORTLIST))
        return [match for match in best if not is_of_something_else(match.passage, question)]

    def _chances(
        self, encoder: Encoder, question: str, lines: tuple[Line, ...], shared: Floats
    ) -> Floats:
        words = words_of(question)
        meaning, topics = (
            encoder.embed(words),
            np.concatenate([encoder.tables[line] for line in lines]),
        )
        # einsum stays on this thread, where a matrix product would wake BLAS's spinning pool.
        views, near = (np.einsum("vd,d->v", rows, meaning) for rows in (self._meanings, topics))
        likeness = (np.maximum.reduceat(views, self._starts[:-1]) + views[self._wholes]) / 2
        length = math.log(min(len(words) or 1, _LONG_QUESTION))
        odds = _LIKENESS * likeness + _WORDS * shared
        odds += _NEAREST_TOPIC * near.max() + _LENGTH * length + _BIAS
        asked = _softmax(near)
        for at in _best(odds, _CANDIDATES):
            if (told := self._topics.get((at, lines))) is None:
                told = self._topics[at, lines] = self._sorted_into(topics, at)
            odds[at] += _SAME_TOPIC * np.einsum("vt,t->v", told, asked).max()
        chances: Floats = 1 / (1 + np.exp(-odds))
        return chances

    def _sorted_into(self, topics: Floats, at: int) -> Floats:
        """For each view of a passage, the chance of each topic."""
        views = self._meanings[self._starts[at] : self._starts[at + 1]]
        chances = _softmax(np.einsum("vd,td->vt", views, topics))
        chances[len(self._passages[at].headings) + 1 :] *= _TOPIC_OF_A_SENTENCE
        return chances


def _best(scores: Floats, count: int) -> list[int]:
    places: list[int] = np.argsort(-scores)[:count].tolist()
    return places


def _softmax(likenesses: Floats) -> Floats:
    odds = np.exp(likenesses * _TOPIC_SHARPNESS)
    chances: Floats = odds / odds.sum(-1, keepdims=True)
    return chances

"""Linear heads over a text's terms and its embedding, and the odds that they give."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recourse.understanding.learning.encoder import Encoder
from recourse.understanding.learning.examples import ACT
from recourse.understanding.learning.features import Floats, terms_of, words_of

Odds = Mapping[str, float]

# What turns a margin into odds. Each gave the least log loss on lines that were held out.
_SHARPNESS, _SHARPNESS_BY_TERMS_ALONE = 2.4, 4.5


@dataclass(frozen=True)
class Model:
    """What training leaves, as plain arrays, so that serving needs neither pickle nor sklearn."""

    heads: NDArray[np.str_]  # by label
    labels: NDArray[np.str_]
    terms: NDArray[np.str_]
    rarity: Floats  # by term
    term_weights: Floats  # term, label
    meaning_weights: Floats  # dimension, label; empty without an encoder
    biases: Floats  # by label

    @classmethod
    def read(cls, path: Path) -> Model:
        with path.open("rb") as file, np.load(file) as arrays:
            return cls(**{field.name: arrays[field.name] for field in fields(cls)})

    def write(self, path: Path) -> None:
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            np.savez(file, **vars(self))
        partial.replace(path)


class Beliefs:
    """The odds of each act, and of each facet's tags, for one text."""

    def __init__(self, scores: Floats, heads: Mapping[str, tuple[slice, list[str]]]) -> None:
        self._scores, self._heads = scores, heads
        self.acts = self.facet(ACT)

    def facet(self, name: str) -> Odds:
        """Empty if no example has taught it."""
        place, labels = self._heads.get(name, (slice(0), []))
        odds = np.exp(self._scores[place])
        return dict(zip(labels, (odds / odds.sum()).tolist(), strict=True))


class Classifier:
    """Holds nothing that changes, so threads can share one."""

    def __init__(self, model: Model, encoder: Encoder | None) -> None:
        self.model, self.encoder = model, encoder if model.meaning_weights.size else None
        self._rows = {term: row for row, term in enumerate(model.terms.tolist())}
        heads, labels = model.heads.tolist(), model.labels.tolist()
        places = {h: slice(heads.index(h), heads.index(h) + heads.count(h)) for h in set(heads)}
        self._heads = {head: (place, labels[place]) for head, place in places.items()}

    @property
    def description(self) -> str:
        return "MiniLM, tuned" if self.encoder else "words only, without the sentence encoder"

    def believe(self, text: str) -> Beliefs:
        model, words = self.model, words_of(text)
        rows = [self._rows[term] for term in terms_of(words) if term in self._rows]
        counts = model.rarity[rows] / (np.linalg.norm(model.rarity[rows]) or 1)
        # einsum stays on this thread, where a matrix product would wake BLAS's spinning pool.
        scores = model.biases + np.einsum("t,tl->l", counts, model.term_weights[rows])
        if self.encoder is None:
            return Beliefs(scores * _SHARPNESS_BY_TERMS_ALONE, self._heads)
        scores += np.einsum("d,dl->l", self.encoder.embed(words), model.meaning_weights)
        return Beliefs(scores * _SHARPNESS, self._heads)

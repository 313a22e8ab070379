"""Routing as released: the flows of a reading, and no more. New code uses a `Reader`."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from recourse.understanding import topics
from recourse.understanding.learning.encoder import Encoder
from recourse.understanding.learning.examples import EXAMPLES, ExamplesError
from recourse.understanding.learning.model import Classifier, Model
from recourse.understanding.learning.store import ModelStore, load_classifier
from recourse.understanding.local.reader import LocalReader
from recourse.understanding.reading import Context

__all__ = ["ExamplesError", "Router", "Routing", "load_router", "train"]


@dataclass(frozen=True)
class Routing:
    topics: tuple[str, ...]
    sure: bool
    guesses: tuple[str, ...]
    confidence: float


class Router:
    def __init__(self, model: Model, encoder: Encoder | None) -> None:
        self._classifier = Classifier(model, encoder)

    @property
    def description(self) -> str:
        return self._classifier.description

    def route(self, text: str, among: Collection[str]) -> Routing:
        lines = tuple(line for line, flows in topics.OF_LINE.items() if set(flows) & set(among))
        reading = LocalReader(self._classifier).read_now(text, Context(lines))
        found = tuple(flow for flow in topics.asked_for(reading) if flow in among)
        guesses = () if reading.sure else found or tuple(f for f in among if f == reading.guess)
        return Routing(found, reading.sure, guesses, reading.confidence)


def load_router() -> Router:
    classifier = load_classifier()
    return Router(classifier.model, classifier.encoder)


def train(examples: Path = EXAMPLES, model_dir: Path | None = None) -> Router:
    classifier = ModelStore((examples,), model_dir).load()
    return Router(classifier.model, classifier.encoder)

"""Tunes the network that searches help pages, on the topics in data/help_topics.

It learns to sort both questions and passages into those topics. Knowing the topics that a page
lacks is how a question that it does not cover gets no passage.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch.nn.functional import cross_entropy, normalize

from recourse.help.passage import Passage
from recourse.project import PROJECT_ROOT
from recourse.understanding.learning.features import words_of
from recourse.understanding.learning.tuning.network import Descent, Network, by_length, mistyped

TOPICS = PROJECT_ROOT / "data" / "help_topics"
EPOCHS, BATCH, RATE, TOPIC_RATE, SCALE = 4, 64, 2.2e-4, 6e-4, 20
_MISTYPED, _MOST_TOKENS = 0.1, 48
# Most companies are of one trade, so telling the two apart counts for less.
_ACROSS_TRADES = 0.25


@dataclass
class Topic:
    trade: str
    passages: list[Passage] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)


def read_topics() -> list[Topic]:
    """`[name]` opens a topic, `= heading | text` is a passage, and any other line a question."""
    topics: list[Topic] = []
    for path in sorted(TOPICS.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                topics.append(Topic(path.stem.partition("_")[0]))
            elif line.startswith("="):
                heading, _, text = line[1:].partition("|")
                topics[-1].passages.append(Passage((heading.strip(),), text.strip()))
            elif words_of(line):
                topics[-1].questions.append(line)
    return topics


def tune() -> Network:
    torch.manual_seed(0)
    chance, network, topics = random.Random(0), Network(dropout=0.0), read_topics()
    # Each starts where the base model puts it, so that subjects outside them keep their meaning.
    with torch.no_grad():
        seeds = (chance.sample(topic.questions, 5) + _texts(topic)[:3] for topic in topics)
        middles = [network.embed([*map(words_of, seed)], _MOST_TOKENS).mean(0) for seed in seeds]
    places = normalize(torch.stack(middles)).requires_grad_()
    of_banks = torch.tensor([topic.trade == "bank" for topic in topics])
    steps = EPOCHS * -(-len(list(_lines(topics, chance))) // BATCH)
    descent = Descent(network, RATE, steps, {"params": [places], "lr": TOPIC_RATE})
    for epoch in range(EPOCHS):
        for batch in by_length(list(_lines(topics, chance)), BATCH, chance):
            wanted = torch.tensor([at for at, _ in batch])
            scores = (
                network.embed([words for _, words in batch], _MOST_TOKENS) @ normalize(places).T
            )
            own = scores.masked_fill(of_banks[wanted, None] != of_banks, -torch.inf)
            across = cross_entropy(scores * SCALE, wanted)
            descent.step(cross_entropy(own * SCALE, wanted) + _ACROSS_TRADES * across)
        print(f"Search: epoch {epoch + 1} of {EPOCHS}", file=sys.stderr)
    by_trade = {"bank": places[of_banks], "shop": places[~of_banks]}
    network.tables = {
        name: normalize(rows).detach().half().numpy() for name, rows in by_trade.items()
    }
    return network


def _texts(topic: Topic) -> list[str]:
    return [text for p in topic.passages for text in (f"{p.headings[0]} {p.text}", *p.headings)]


def _lines(topics: Sequence[Topic], chance: random.Random) -> Iterator[tuple[int, Sequence[str]]]:
    for at, topic in enumerate(topics):
        yield from ((at, words_of(text)) for text in _texts(topic))
        for words in map(words_of, topic.questions):
            yield at, mistyped(words, chance) if chance.random() < _MISTYPED else words

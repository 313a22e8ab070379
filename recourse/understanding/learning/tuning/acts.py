"""Tunes the network that reads acts.

The heads that it learns are thrown away: `make train` fits new ones on top, so that an example can
be added without tuning again.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Sequence
from functools import cache

import torch

from recourse.understanding import topics
from recourse.understanding.learning.examples import (
    EXAMPLES,
    Example,
    labels_by_head,
    read_examples,
)
from recourse.understanding.learning.features import words_of
from recourse.understanding.learning.tuning.network import (
    WIDTH,
    Descent,
    Network,
    by_length,
    mistyped,
)

EPOCHS, BATCH, RATE, HEAD_RATE, SCALE = 5, 64, 1.6e-4, 3e-3, 16
_UNLABELLED = -100
_PADDED, _MISTYPED, _NAMED = 0.12, 0.15, 0.25
_TAILS = {
    "bank": (
        "charge",
        "charge",
        "charge of 12 dollars",
        "charge on the 12 of may",
        "charge for 12",
    ),
    "shop": ("", "", "", "from order 12", "in order ws 12"),
}
_PADDING_ACTS = ("background", "greet", "say_thanks")
_NEVER_PADDED = (*_PADDING_ACTS, "yes", "no", "unsure", "point", "wait")


def tune() -> Network:
    torch.manual_seed(0)
    chance, network, examples = random.Random(0), Network(dropout=0.1), read_examples([EXAMPLES])
    labels = labels_by_head(examples)
    padding = [example for example in examples if example.act in _PADDING_ACTS]
    names = {head: sorted(set(filter(None, found))) for head, found in labels.items()}
    heads = torch.nn.ModuleDict({h: torch.nn.Linear(WIDTH, len(names[h])) for h in names})
    steps = EPOCHS * -(-len(examples) // BATCH)
    descent = Descent(network, RATE, steps, {"params": heads.parameters(), "lr": HEAD_RATE})
    for epoch in range(EPOCHS):
        varied = [(at, _varied(example, padding, chance)) for at, example in enumerate(examples)]
        for batch in by_length(varied, BATCH, chance):
            vectors = network.embed([words for _, words in batch]) * SCALE
            loss = torch.zeros(())
            for head, known in names.items():
                right = [labels[head][at] for at, _ in batch]
                wanted = torch.tensor([known.index(r) if r else _UNLABELLED for r in right])
                loss += torch.nn.functional.cross_entropy(
                    heads[head](vectors), wanted, reduction="sum", label_smoothing=0.05
                )
            descent.step(loss / BATCH)
        print(f"Acts: epoch {epoch + 1} of {EPOCHS}", file=sys.stderr)
    return network


def _varied(example: Example, padding: Sequence[Example], chance: random.Random) -> list[str]:
    """As it might really come: with a slip of the keys, or beside talk that asks for nothing."""
    words = _with_particulars(list(example.words), example.act, chance)
    if chance.random() < _MISTYPED:
        words = mistyped(words, chance)
    if chance.random() < _PADDED and example.act not in _NEVER_PADDED:
        aside = chance.choice(padding).words
        words = [*aside, *words] if chance.random() < 0.6 else [*words, *aside]
    return words


def _with_particulars(words: list[str], act: str, chance: random.Random) -> list[str]:
    """No name, sum or order number bears on a label, so any may stand where "it" does."""
    line = topics.line_of(act)
    places = [at for at, word in enumerate(words) if word in ("it", "them") and at]
    if line is None or act.startswith("block") or chance.random() > _NAMED:
        return words
    name = chance.choice(_names("merchants" if line == "bank" else "goods"))
    if line == "shop" and chance.random() < 0.5:
        name = f"{chance.choice(_names('colours'))} {name}"
    thing = chance.choice(("the", "the", "my", "that")) + f" {name} " + chance.choice(_TAILS[line])
    if places:
        words[places[0] : places[0] + 1] = words_of(thing)
        return words
    return [*words, *words_of(chance.choice(_TAILS[line]).removeprefix("charge"))]


@cache
def _names(table: str) -> list[str]:
    lines = (EXAMPLES.with_name("names") / f"{table}.txt").read_text(encoding="utf-8").splitlines()
    return [
        name
        for line in lines
        if line[:1] != "#"
        for name in line.partition("=")[2].split(",")
        if name
    ]

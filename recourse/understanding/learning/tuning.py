"""Tunes MiniLM on the examples, and writes the encoder that ships. Only `make tune` runs this.

It is the one place that needs PyTorch. The heads that it learns are thrown away: `make train` fits
new ones on top, so that an example can be added without tuning again.
"""

from __future__ import annotations

import random
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import onnx
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

from recourse.understanding import topics
from recourse.understanding.learning.encoder import ENCODER, MAX_TOKENS, TOKENIZER_KEY
from recourse.understanding.learning.examples import (
    EXAMPLES,
    Example,
    labels_by_head,
    read_examples,
)
from recourse.understanding.learning.features import words_of

BASE = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS, BATCH, RATE, HEAD_RATE, SCALE = 5, 64, 1.6e-4, 3e-3, 16
_HEADS, _WIDTH, _UNLABELLED = 12, 384, -100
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


class Pooled(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.bert = transformers.AutoModel.from_pretrained(BASE, attn_implementation="eager")
        # Most of the vocabulary is in no example, and must go on meaning what it did.
        self.bert.embeddings.word_embeddings.requires_grad_(False)

    def forward(self, input_ids: Any, attention_mask: Any) -> Any:
        states = self.bert(input_ids=input_ids, attention_mask=attention_mask)[0]
        return (states * attention_mask[..., None]).sum(1)


def tune(examples: Sequence[Example], tokenizer: Any) -> Pooled:
    torch.manual_seed(0)
    chance, encoder, labels = random.Random(0), Pooled(), labels_by_head(examples)
    names = {head: sorted(set(filter(None, found))) for head, found in labels.items()}
    heads = torch.nn.ModuleDict({h: torch.nn.Linear(_WIDTH, len(names[h])) for h in names})
    rates = [{"params": encoder.parameters()}, {"params": heads.parameters(), "lr": HEAD_RATE}]
    optimiser = torch.optim.AdamW(rates, RATE)
    steps = EPOCHS * -(-len(examples) // BATCH)
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, steps // 15, steps)
    encoder.train()
    for epoch in range(EPOCHS):
        for batch in _batches(examples, chance):
            given = tokenizer(
                [" ".join(example.words) for _, example in batch],
                padding=True,
                truncation=True,
                max_length=MAX_TOKENS,
                return_tensors="pt",
            )
            with torch.autocast("cpu", torch.bfloat16):
                pooled = encoder(given["input_ids"], given["attention_mask"])
            vectors, loss = torch.nn.functional.normalize(pooled.float()) * SCALE, torch.zeros(())
            for head, known in names.items():
                right = [labels[head][at] for at, _ in batch]
                wanted = torch.tensor([known.index(r) if r else _UNLABELLED for r in right])
                loss += torch.nn.functional.cross_entropy(
                    heads[head](vectors), wanted, reduction="sum", label_smoothing=0.05
                )
            optimiser.zero_grad()
            (loss / BATCH).backward()
            torch.nn.utils.clip_grad_norm_(encoder.parameters(), 1)
            optimiser.step()
            schedule.step()
        print(f"Epoch {epoch + 1} of {EPOCHS}", file=sys.stderr)
    encoder.eval()
    return encoder


def _batches(
    examples: Sequence[Example], chance: random.Random
) -> Iterator[list[tuple[int, Example]]]:
    """Lines of a like length go together, since padding costs as much as words."""
    padding = [example for example in examples if example.act in _PADDING_ACTS]
    varied = [(at, _varied(example, padding, chance)) for at, example in enumerate(examples)]
    varied.sort(key=lambda pair: len(pair[1].words) + 3 * chance.random())
    batches = [varied[start : start + BATCH] for start in range(0, len(varied), BATCH)]
    chance.shuffle(batches)
    yield from batches


def _varied(example: Example, padding: Sequence[Example], chance: random.Random) -> Example:
    """As it might really come: with a slip of the keys, or beside talk that asks for nothing."""
    words = _with_particulars(list(example.words), example.act, chance)
    at = chance.randrange(len(words))
    if chance.random() < _MISTYPED and len(word := words[at]) > 4:
        cut = chance.randrange(1, len(word) - 1)
        slips = (
            word[:cut] + word[cut + 1 :],
            word[:cut] + word[cut + 1] + word[cut] + word[cut + 2 :],
        )
        words[at] = chance.choice(slips)
    if chance.random() < _PADDED and example.act not in _NEVER_PADDED:
        aside = chance.choice(padding).words
        words = [*aside, *words] if chance.random() < 0.6 else [*words, *aside]
    return replace(example, words=tuple(words))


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


def write(encoder: Pooled, tokenizer: Any, path: Path) -> None:
    """One file: the network with 8-bit weights, and its tokenizer among the metadata."""
    ids, inputs = torch.ones(1, 8, dtype=torch.long), ["input_ids", "attention_mask"]
    with tempfile.TemporaryDirectory() as folder:
        plain = f"{folder}/plain.onnx"
        axes = {name: {1: "tokens"} for name in inputs}
        torch.onnx.export(
            encoder, (ids, ids), plain, input_names=inputs, dynamic_axes=axes, dynamo=False
        )
        optimize_model(plain, "bert", _HEADS, _WIDTH, opt_level=0).save_model_to_file(plain)
        floats = {"DefaultTensorType": onnx.TensorProto.FLOAT}
        quantize_dynamic(plain, path, per_channel=True, reduce_range=True, extra_options=floats)
    network = onnx.load(path)
    onnx.helper.set_model_props(network, {TOKENIZER_KEY: tokenizer.backend_tokenizer.to_str()})
    onnx.save(network, path)


if __name__ == "__main__":
    base_tokenizer = transformers.AutoTokenizer.from_pretrained(BASE)
    write(tune(read_examples([EXAMPLES]), base_tokenizer), base_tokenizer, ENCODER)

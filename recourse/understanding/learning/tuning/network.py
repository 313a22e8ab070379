"""MiniLM as it is tuned, and as it is written out."""

from __future__ import annotations

import random
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

from recourse.understanding.learning.encoder import INPUTS, MAX_TOKENS

BASE = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384
_HEADS, _SHORTEST_MISTYPED = 12, 5


class Network(torch.nn.Module):  # type: ignore[misc]
    """The table of words stays outside it, so that both networks can share one.

    That table is never tuned: most words are in no example, and must go on meaning what they did.
    """

    def __init__(self, dropout: float) -> None:
        super().__init__()
        self.bert = transformers.AutoModel.from_pretrained(
            BASE,
            attn_implementation="eager",
            hidden_dropout_prob=dropout,
            attention_probs_dropout_prob=dropout,
        )
        self.tables: dict[str, Any] = {}  # What else was learned, and is to be kept.
        table = self.bert.embeddings.word_embeddings.requires_grad_(False).weight.numpy()
        self.step = np.abs(table).max() / 127
        self.words = np.round(table / self.step).astype(np.int8)

    def forward(self, inputs_embeds: Any, attention_mask: Any) -> Any:
        states = self.bert(inputs_embeds=inputs_embeds, attention_mask=attention_mask)[0]
        return (states * attention_mask[..., None]).sum(1)

    def embed(self, lines: Sequence[Sequence[str]], most_tokens: int = MAX_TOKENS) -> Any:
        """Unit vectors."""
        texts = [" ".join(words) for words in lines]
        given = _tokenizer()(texts, padding=True, truncation=True, max_length=most_tokens)
        vectors = torch.from_numpy(self.words[given["input_ids"]] * self.step)
        with torch.autocast("cpu", torch.bfloat16):
            pooled = self(vectors, torch.tensor(given["attention_mask"]))
        return torch.nn.functional.normalize(pooled.float())


class Descent:
    """AdamW, with a rate that warms up and then falls to nothing."""

    def __init__(self, network: Network, rate: float, steps: int, *more: dict[str, Any]) -> None:
        self._network = network.train()
        self._adam = torch.optim.AdamW([{"params": network.parameters()}, *more], rate, fused=True)
        self._rates = transformers.get_linear_schedule_with_warmup(self._adam, steps // 15, steps)

    def step(self, loss: Any) -> None:
        self._adam.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1)
        self._adam.step()
        self._rates.step()


def by_length(
    lines: Sequence[tuple[int, Sequence[str]]], size: int, chance: random.Random
) -> list[list[tuple[int, Sequence[str]]]]:
    """Shuffled batches of lines of a like length, since padding costs as much as words."""
    ordered = sorted(lines, key=lambda line: len(line[1]) + 3 * chance.random())
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    chance.shuffle(batches)
    return batches


def mistyped(words: Sequence[str], chance: random.Random) -> list[str]:
    """With a letter of one word dropped, or swapped with the next."""
    at = chance.randrange(len(words))
    if len(word := words[at]) >= _SHORTEST_MISTYPED:
        cut = chance.randrange(1, len(word) - 1)
        kept = chance.choice(("", word[cut]))
        word = word[:cut] + word[cut + 1] + kept + word[cut + 2 :]
    return [*words[:at], word, *words[at + 1 :]]


def write(task: str, network: Network, path: Path) -> None:
    parts = dict(np.load(path)) if path.exists() else {}
    as_bytes = {"tokenizer": _tokenizer().backend_tokenizer.to_str().encode(), task: _onnx(network)}
    parts |= {name: np.frombuffer(content, np.uint8) for name, content in as_bytes.items()}
    parts |= {f"{task}_{name}": table for name, table in network.tables.items()}
    np.savez_compressed(path, **parts | {"words": network.words, "step": network.step})


def _onnx(network: Network) -> bytes:
    """With 8-bit weights."""
    example = torch.ones(1, 8, WIDTH), torch.ones(1, 8, dtype=torch.long)
    with tempfile.TemporaryDirectory() as folder:
        plain, small = f"{folder}/plain.onnx", Path(folder, "small.onnx")
        axes = {name: {1: "tokens"} for name in INPUTS}
        torch.onnx.export(
            network.eval(), example, plain, input_names=[*INPUTS], dynamic_axes=axes, dynamo=False
        )
        optimize_model(plain, "bert", _HEADS, WIDTH, opt_level=0).save_model_to_file(plain)
        floats = {"DefaultTensorType": onnx.TensorProto.FLOAT}
        quantize_dynamic(plain, small, per_channel=True, reduce_range=True, extra_options=floats)
        return small.read_bytes()


@cache
def _tokenizer() -> Any:
    return transformers.AutoTokenizer.from_pretrained(BASE)

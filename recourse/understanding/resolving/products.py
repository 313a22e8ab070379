"""Sorts a product's options into features, and finds those that a caller names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, takewhile

from recourse.understanding.resolving.lexicon import COLOURS, FILLER, MATERIALS, OPTION_LABELS
from recourse.understanding.resolving.options import (
    FLAGS,
    SIZES,
    Option,
    Tokens,
    is_number,
    negated,
    places,
    tokens_of,
)
from recourse.understanding.resolving.words import is_ordinary

_WEARERS = {"M": "men ", "W": "women "}
_BEFORE_IN = {"_", "it", "them", "1", "but", "same", ","}
# "S/M" is one size, and "3 - 6 months" one range.
_BETWEEN_OPTIONS = re.compile(r" / |[;|]|(?<=[a-z]{2})/|/(?!x+[sl]\b)(?=[a-z]{3})", re.I)
_DASH = re.compile(r"(?<!\d) [-–—] | [-–—] (?!\d)")


@dataclass(frozen=True)
class Naming:
    """The caller's tokens[start:end] name any one of `options`, or refuse them."""

    start: int
    end: int
    options: frozenset[Option]
    refused: bool


class Product:
    """The options of a product's variants, lined up by feature."""

    def __init__(self, variants: Sequence[str]) -> None:
        features, placed = _line_up(variants)
        parsed = [_parse(n, feature) for n, feature in enumerate(features)]
        self.options = [option for feature in parsed for option in feature.values()]
        self._options_of = {
            variant: frozenset(parsed[n][tokens] for n, tokens in options)
            for variant, options in placed.items()
        }
        self.labels = {token for o in self.options for token in o.label + o.unit}
        self.vocabulary = self.labels | {token for o in self.options for token in o.value}

    def options_of(self, variant: str) -> frozenset[Option]:
        return self._options_of[variant]

    def is_about(self, option: Option, word: str) -> bool:
        """Whether "a different <word>" means this option's feature, labelled or not."""
        kinds = {"color": COLOURS, "size": SIZES, "material": MATERIALS}
        values = {t for o in self.options if o.feature == option.feature for t in o.value}
        if option.label:
            return word in option.label
        return not values.isdisjoint(kinds.get(word, ())) or (
            word == "size" and option.rank is not None
        )

    def find(self, said: Tokens) -> list[Naming]:
        """The options named, in the order said. Each word goes to whatever explains it best."""
        found: dict[tuple[float, int, int], set[Option]] = {}
        for option in self.options:
            for place in places(option, said):
                found.setdefault(place, set()).add(option)
        named: list[Naming] = []
        for (_, start, end), options in sorted(found.items(), reverse=True):
            if all(end <= other.start or other.end <= start for other in named):
                is_flag = all(option.value in FLAGS for option in options)
                refused = not is_flag and negated(said, start, options)
                named.append(Naming(start, end, frozenset(options), refused))
        return sorted(named, key=lambda naming: naming.start)

    def holds_only_options(self, text: str) -> bool:
        known = (
            self.vocabulary | FILLER | COLOURS | MATERIALS | OPTION_LABELS | {*SIZES, "not", "_"}
        )
        return all(token in known or not token.isalpha() for token in tokens_of(text))

    def lacks(self, said: Tokens, named: Sequence[Naming]) -> bool:
        """Whether the words ask for a colour, size or the like that no variant has."""
        used = {n for naming in named for n in range(naming.start, naming.end)}
        labels = self.labels | OPTION_LABELS
        for n, token in enumerate(said):
            if n in used or token in self.labels or negated(said, n, set()):
                continue
            before, after = said[n - 1] if n else "", said[n + 1] if n + 1 < len(said) else "."
            if token in COLOURS or token in MATERIALS or token in SIZES:
                return True
            if is_number(token) and token != "1" and (before in labels or after in labels):
                return True
            if is_number(token) and before in ("a", "an"):
                return True
            unknown = token not in self.vocabulary and not is_ordinary(token)
            offered_in = before == "in" and (n < 2 or n - 2 in used or said[n - 2] in _BEFORE_IN)
            picked = after == "1" and before in ("the", "a", "an") and not token.endswith("er")
            if unknown and (before in labels or offered_in or picked) and n - 1 not in used:
                return True
        return False


product_of = lru_cache(maxsize=256)(Product)


def _line_up(
    variants: Sequence[str],
) -> tuple[list[list[Tokens]], dict[str, list[tuple[int, Tokens]]]]:
    """Sorts options into features, although variants may list them in any order or omit some."""
    split = {variant: _options_in(variant) for variant in variants}
    features: list[list[Tokens]] = []
    placed: dict[str, list[tuple[int, Tokens]]] = {}
    for variant, options in sorted(split.items(), key=lambda pair: -len(pair[1])):
        features = features or [[] for _ in options]
        pairs = [(at, n) for at in range(len(options)) for n in range(len(features))]
        pairs.sort(key=lambda p: (-_affinity(options[p[0]], features[p[1]]), p[0] != p[1]))
        chosen: dict[int, int] = {}
        for at, n in pairs:
            if at not in chosen and n not in chosen.values():
                chosen[at] = n
        placed[variant] = [(n, options[at]) for at, n in chosen.items()]
        for n, tokens in placed[variant]:
            if tokens not in features[n]:
                features[n].append(tokens)
    return features, placed


def _options_in(variant: str) -> list[Tokens]:
    """A dash parts them only where nothing else does. A shoe's width follows its size."""
    parts = _BETWEEN_OPTIONS.sub(", ", variant)
    parts = parts if "," in parts else _DASH.sub(", ", parts)
    parts = re.sub(r"(?<=\d) (?=\(?(?:wide|narrow))", ", ", parts, flags=re.I)
    parts = re.sub(r"\b([MW]) (?=\d\d?(?:\.5)?\b(?!,? ?[Lx]))", lambda m: _WEARERS[m[1]], parts)
    runs = groupby(tokens_of(parts), key=",".__eq__)
    return [tuple(tokens) for is_a_comma, tokens in runs if not is_a_comma]


def _affinity(option: Tokens, feature: Sequence[Tokens]) -> int:
    kinds = (COLOURS, MATERIALS, frozenset(SIZES))
    return max(
        (
            3 * len(_shared_start([option, other]))
            + (option[-1] == other[-1])
            + any(option[-1] in kind and other[-1] in kind for kind in kinds)
            for other in feature
        ),
        default=0,
    )


def _shared_start(options: Sequence[Tokens]) -> Tokens:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*options, strict=False))
    return tuple(column[0] for column in columns)


def _parse(number: int, feature: Sequence[Tokens]) -> dict[Tokens, Option]:
    """What all of a feature's options start with is its label, and what they end with its unit."""
    if len(feature) == 1:
        only = feature[0]
        labels = (n + 1 for n, token in enumerate(only[:-1]) if token in OPTION_LABELS)
        start = len(only) - 1 if only[-1:] in FLAGS else max(labels, default=0)
        return {only: Option(number, only[:start], only[start:], ())}
    label = _shared_start([option[:-1] for option in feature])
    rests = [option[len(label) :] for option in feature]
    unit = _shared_start([rest[:0:-1] for rest in rests])[::-1]
    return {
        option: Option(number, label, rest[: len(rest) - len(unit)], unit)
        for option, rest in zip(feature, rests, strict=True)
    }

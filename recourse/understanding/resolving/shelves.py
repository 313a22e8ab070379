"""Which variant a customer wants in place of the one that they have."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from lib.records import Item, Variant
from recourse.understanding.resolving.options import SIZES, Option, Tokens, tokens_of
from recourse.understanding.resolving.picking import best
from recourse.understanding.resolving.products import Naming, Product, product_of

_MEASURES = ("size", "waist", "length", "capacity", "height", "diameter")
_OF_LENGTH = frozenset({"long", "longer", "short", "shorter", "legs"})


@dataclass(frozen=True)
class Ask:
    """Each set in `wanted` is met by any of its options."""

    wanted: tuple[frozenset[Option], ...] = ()
    refused: frozenset[Option] = frozenset()
    impossible: bool = False

    def __bool__(self) -> bool:
        return bool(self.wanted or self.refused or self.impossible)


class Shelf:
    """An item beside the variants of its product."""

    def __init__(self, item: Item, variants: Sequence[Variant]) -> None:
        self.item = item
        self.variants = [variant for variant in variants if variant.product_id == item.product_id]
        self.product: Product = product_of((item.variant, *(v.variant for v in self.variants)))
        self.own = self.product.options_of(item.variant)

    def options(self, variant: Variant) -> frozenset[Option]:
        return self.product.options_of(variant.variant)

    @property
    def same_again(self) -> list[Variant]:
        return [variant for variant in self.variants if self.options(variant) == self.own]

    @property
    def size_rank(self) -> float | None:
        size = self._own_size(())
        return size.rank if size else None

    def stepped(self, step: int) -> list[Variant]:
        """The item as it is, but one size up or down."""
        ask = self.ask("", step)
        alike = (
            v for v in self.meeting(ask) if ask.wanted and len(self.options(v) - self.own) == 1
        )
        return list(alike)

    def likeness(self, words: str, *, ruling_out: bool = False) -> int:
        """How well some words describe the item itself. `ruling_out` accounts for their "not"."""
        named = self.product.find(tokens_of(words))
        said = ((n.options.isdisjoint(self.own), n.refused and not ruling_out) for n in named)
        return sum(-1 if lacks != refused else not refused for lacks, refused in said)

    def ask(self, words: str, step: int = 0) -> Ask:
        """The options that the words name. `step` is +1 for a size up, and -1 for a size down."""
        said = tokens_of(words)
        named = self.product.find(said)
        wanted = self._standing([naming for naming in named if not naming.refused], said)
        refused = {option for naming in named if naming.refused for option in naming.options}
        # The steel of a "Steel Toe Boot" is its name, and no option that it lacks.
        name = {*tokens_of(self.item.name)} - self.product.vocabulary
        impossible = self.product.lacks(tuple("_" if t in name else t for t in said), named)
        stepped = self._stepped(said, step) if step else None
        if stepped is not None:
            other_size = any(_features(stepped) & _features(w - self.own) for w in wanted)
            wanted = [w for w in wanted if other_size or not _features(stepped) & _features(w)]
            wanted += [] if other_size else [stepped]
            impossible |= not (stepped or other_size)
        return Ask(tuple(wanted), frozenset(refused), impossible)

    def _standing(self, named: Sequence[Naming], said: Tokens) -> list[frozenset[Option]]:
        """A second value of one feature corrects the first, unless it is only the item's own."""
        kept: list[Naming] = []
        for naming in named:
            options = naming.options
            for earlier in [k for k in kept if len(_features(k.options | naming.options)) == 1]:
                kept.remove(earlier)
                if said[earlier.end : naming.start] in (("or",), ("or", "a"), ("or", "the")):
                    options |= earlier.options
                elif options <= self.own or options & earlier.options:
                    options = options & earlier.options or earlier.options
            kept.append(Naming(naming.start, naming.end, options, False))
        return [naming.options for naming in kept]

    def _stepped(self, said: Tokens, step: int) -> frozenset[Option] | None:
        """The size that "one size up" means; empty where the product goes no further."""
        own = self._own_size(said)
        if own is None or own.rank is None:
            return None
        gaps = {
            option: (option.rank - own.rank) * step
            for option in self.product.options
            if option.feature == own.feature and option.rank is not None
        }
        # A woman's 8 is not a size up from a man's 7.
        beyond = [o for o, gap in gaps.items() if gap > 0]
        beyond = best(beyond, lambda option: _letters(option) == _letters(own))
        count = 2 if ("2", "sizes") in pairwise(said) else 1
        return frozenset(sorted(beyond, key=gaps.__getitem__)[count - 1 : count])

    def _own_size(self, said: Tokens) -> Option | None:
        """Of the item's measures, the one that they name, or else the one most like a size."""
        changing = {word for at, word in enumerate(said) if "same" not in said[at - 1 : at]}
        changing |= {"length"} if changing & _OF_LENGTH else set()

        def likelihood(option: Option) -> tuple[bool, ...]:
            words = {*option.label, *option.unit}
            measures = option.value[0] in SIZES or not words.isdisjoint(_MEASURES)
            return bool(words & changing - {"size"}), "size" in words, measures

        scaled = sorted((o for o in self.own if o.rank is not None), key=lambda o: o.feature)
        return max(scaled, key=likelihood, default=None)

    def meeting(self, ask: Ask) -> list[Variant]:
        return [
            variant
            for variant in self.variants
            if not ask.impossible
            and ask.refused.isdisjoint(options := self.options(variant))
            and all(choices & options for choices in ask.wanted)
        ]

    def closest(
        self, variants: Sequence[Variant], ask: Ask, before: Collection[str]
    ) -> list[Variant]:
        """Those that keep most of what was asked for before, and then most of the item."""
        named = {
            o.feature for choices in ask.wanted if len(_features(choices)) == 1 for o in choices
        }

        def kept(variant: Variant) -> list[Option]:
            return [option for option in self.options(variant) if option.feature not in named]

        variants = best(variants, lambda v: sum(option.key in before for option in kept(v)))
        if not ask.wanted or not all(choices <= self.own for choices in ask.wanted):
            variants = [v for v in variants if self.options(v) != self.own] or variants
        scales = {_letters(option) for option in self.own}
        variants = best(
            variants, lambda v: -sum(_letters(o) not in scales for o in self.options(v) if o.rank)
        )
        return best(variants, lambda v: (sum(o in self.own for o in kept(v)), -len(kept(v))))


def _features(options: Collection[Option]) -> set[int]:
    return {option.feature for option in options}


def _letters(option: Option) -> Tokens:
    return tuple(token for token in option.value[:-1] if token.isalpha())

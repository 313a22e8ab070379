"""Which variant a customer wants in place of the one that they have."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from lib.records import Item, Variant
from recourse.released.matching.choices import best
from recourse.understanding.resolving.options import SIZES, Option, Tokens, tokens_of
from recourse.understanding.resolving.products import Naming, Product, product_of
from recourse.understanding.resolving.words import pattern

_UP = pattern(
    r"sizes? up|up (?:a|one|1|2) sizes?|bigger|larger|longer|next size(?! down)|"
    r"more (?:big|large|long)"
)
_DOWN = pattern(r"sizes? down|down (?:a|one|1|2) sizes?|smaller|shorter|more (?:small|short)")
_TWO_STEPS = pattern(r"2 sizes")
_COUNTS_STEPS = pattern(r"up|down|(?:one|1|2) sizes?")
_MEASURES = ("size", "waist", "length", "capacity", "height", "diameter")
_SECOND_THOUGHTS = frozenset({"no", "rather", "actually", "wait", "sorry", "make"})
_DIFFERENT = pattern(r"(?:different|another|other|change the) (\w+)")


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

    def likeness(self, plain: str) -> int:
        """How well some words describe the item itself."""
        named = self.product.find(tokens_of(plain))
        return sum(
            -1 if n.options.isdisjoint(self.own) != n.refused else not n.refused for n in named
        )

    def read(self, plain: str) -> Ask:
        said = tokens_of(plain)
        if not said:
            return Ask()
        named = self.product.find(said)
        wanted = _latest([naming for naming in named if not naming.refused], said)
        refused = {option for naming in named if naming.refused for option in naming.options}
        impossible = self.product.lacks(said, named)
        step = self._step(plain)
        if step is not None and not any(_features(step) & _features(w) for w in wanted):
            wanted.append(step)
            impossible |= not step
        for word in _DIFFERENT.findall(" ".join(said)):
            refused |= {option for option in self.own if self.product.is_about(option, word)}
        return Ask(tuple(wanted), frozenset(refused), impossible)

    def _step(self, plain: str) -> frozenset[Option] | None:
        """The size that "one size up" means; empty where the product goes no further."""
        direction = bool(_UP.search(plain)) - bool(_DOWN.search(plain))
        own = self._own_size(set(tokens_of(plain))) if direction else None
        if own is None or own.rank is None:
            return None
        gaps = {
            option: (option.rank - own.rank) * direction
            for option in self.product.options
            if option.feature == own.feature and option.rank is not None
        }
        steps = 2 if _TWO_STEPS.search(plain) else 1
        if own.value[0] in SIZES and _COUNTS_STEPS.search(plain):
            return frozenset(option for option, gap in gaps.items() if gap == steps)
        beyond = sorted((option for option, gap in gaps.items() if gap > 0), key=gaps.__getitem__)
        return frozenset(beyond[steps - 1 : steps])

    def _own_size(self, said: set[str]) -> Option | None:
        """Of the item's measures, the one that they name, or else the one most like a size."""

        def likelihood(option: Option) -> tuple[bool, ...]:
            words = {*option.label, *option.unit}
            measures = option.value[0] in SIZES or not words.isdisjoint(_MEASURES)
            return bool(words & said - {"size"}), "size" in words, measures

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
        if not any(choices <= self.own for choices in ask.wanted):
            variants = [v for v in variants if self.options(v) != self.own] or variants
        return best(variants, lambda v: sum(option in self.own for option in kept(v)))


def _features(options: Collection[Option]) -> set[int]:
    return {option.feature for option in options}


def _latest(named: Sequence[Naming], said: Tokens) -> list[frozenset[Option]]:
    """A second value of one feature corrects the first, unless "or" stands between them."""
    kept: list[Naming] = []
    for naming in named:
        options = naming.options
        for earlier in [k for k in kept if len(_features(k.options | naming.options)) == 1]:
            kept.remove(earlier)
            between = said[earlier.end : naming.start]
            if "or" in between and _SECOND_THOUGHTS.isdisjoint(between):
                options |= earlier.options
            elif shared := options & earlier.options:
                options = shared
        kept.append(Naming(naming.start, naming.end, options, False))
    return [naming.options for naming in kept]

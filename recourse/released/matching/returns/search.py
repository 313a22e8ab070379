"""Finds the items that a description means, given those already in play."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from lib.records import Item, Variant
from recourse.released.matching.choices import at_position, best, by_comparison
from recourse.released.matching.clauses import Clause
from recourse.released.matching.returns.descriptions import Description
from recourse.released.matching.returns.goods import (
    names_other_goods,
    subject,
)
from recourse.released.matching.returns.replacements import Shelf
from recourse.released.matching.returns.sides import Sides, sides_of
from recourse.understanding.resolving.goods import find_items, is_an_option
from recourse.understanding.resolving.names import Mention
from recourse.understanding.resolving.return_wish import ReturnWish
from recourse.understanding.resolving.words import pattern

_KEEPS_THAT_ONE = pattern(r"keep\w*\b.{0,60}\bthe other")
_CALLED = re.compile(r"^[^_]*?(?<!for )(?<!not )\b(?:the|my) ((?:\w+ ){1,3})_")
_LAST_ORDER = pattern(r"(?:last|latest|newest|recent) order")


@dataclass(frozen=True)
class Search:
    """`current` is the shortlist, and `listed` the last choice of items offered."""

    items: Sequence[Item]
    variants: Sequence[Variant]
    current: Sequence[Item] = ()
    listed: Sequence[Item] = ()

    @classmethod
    def resumed(
        cls, wish: ReturnWish, items: Sequence[Item], variants: Sequence[Variant]
    ) -> Search:
        by_id = {item.item_id: item for item in items}
        current = [by_id[known] for known in wish.shortlist if known in by_id]
        return cls(
            items, variants, current, [by_id[known] for known in wish.listed if known in by_id]
        )

    def beside(self, said: Description) -> Search:
        """A further item is looked for afresh, unless it is picked from the list."""
        picks = any(c.values.relative or c.values.position is not None for c in said.clauses)
        return self if picks else Search(self.items, self.variants)

    def shelf(self, item: Item) -> Shelf:
        return Shelf(item, self.variants)

    @property
    def nearby(self) -> list[Item]:
        products = {item.product_id for item in self.current}
        return [item for item in self.items if item.product_id in products or item in self.listed]

    def mentions(self, text: str) -> list[Mention]:
        """The items named, less words that are options of the item in hand."""
        found = find_items(text, self.items)
        first = [mention for mention in subject(found) if mention.strength > 1]
        in_hand = [item for item in self.items if any(item.name == m.name for m in first)]
        if not found or not (in_hand or self.current):
            return found
        vocabulary = self._vocabulary([*in_hand, *self.current])
        return [
            m
            for m in found
            if (m in first and not self.current) or not is_an_option(m, text, vocabulary)
        ]

    def named(self, said: Description) -> list[Item]:
        return self.find(said, sides_of(said.clauses, self.items), choosing_variant=False) or []

    def find(self, said: Description, sides: Sides, *, choosing_variant: bool) -> list[Item] | None:
        """Empty for something that they do not have, and None where nothing is described."""
        if not said.mentions and self._names_other_goods(said):
            return []
        if not said.mentions and sides.orders is None:
            return self._unnamed(said, sides, choosing_variant)
        named = [item for item in self.items if item.name in said.names]
        for among in [named] if said.mentions else [self.current, self.nearby, self.items]:
            if found := [i for i in among if sides.orders is None or i.order_id in sides.orders]:
                found = self._narrowed(found, said, sides, choosing_variant)
                return [item for item in found if item in self.current] or found
        return []

    def _vocabulary(self, items: Sequence[Item]) -> set[str]:
        return {word for item in set(items) for word in self.shelf(item).product.vocabulary}

    def _names_other_goods(self, said: Description) -> bool:
        settled = len(self.current) == 1
        unknown = {word for c in said.clauses for word in names_other_goods(c.plain, settled)}
        return bool(unknown and unknown - self._vocabulary(self.current or self.items))

    def _unnamed(
        self, said: Description, sides: Sides, choosing_variant: bool
    ) -> list[Item] | None:
        settled = len(self.current) == 1
        among = self.nearby if settled else list(self.current or self.items)
        if _LAST_ORDER.search(said.plain) and not settled:
            return best(among, _delivered_ordinal)
        found = self._narrowed(among, said, sides, choosing_variant)
        return None if found == among or (settled and self.current[0] in found) else found

    def _narrowed(
        self, found: list[Item], said: Description, sides: Sides, choosing_variant: bool
    ) -> list[Item]:
        if len(found) < 2:
            return found
        if not choosing_variant:
            found = self._as_called(found, said)
        words = sides.owned if choosing_variant else f"{sides.owned} , {sides.either}"
        if words.strip(" ,"):
            alike = best(found, lambda item: max(self.shelf(item).likeness(words), 0))
            others = [item for item in found if item not in alike]
            found = others if others and _KEEPS_THAT_ONE.search(said.plain) else alike
        for clause in (clause for clause in said.clauses if not clause.rules_out):
            found = _by_price(found, clause) or found
            if said.mentions or len(self.current) > 1:
                found = _by_delivery(found, clause) or found
            if not choosing_variant and (said.mentions or self.current):
                found = self._picked(found, clause) or found
        return found

    def _as_called(self, found: list[Item], said: Description) -> list[Item]:
        """Those that fit "the black dress", and are not ruled out by "not the black one"."""
        if (called := _CALLED.search(said.plain)) and not _KEEPS_THAT_ONE.search(said.plain):
            found = best(found, lambda item: max(self.shelf(item).likeness(called[1]), 0))
        refusals = " , ".join(clause.plain for clause in said.clauses if clause.rules_out)
        return [item for item in found if self.shelf(item).likeness(refusals) >= 0] or found

    def _picked(self, found: list[Item], clause: Clause) -> list[Item]:
        position, relative = clause.values.position, clause.values.relative
        settled = len(self.current) == 1
        if position is not None:
            stray = settled and len(clause.plain.split()) < 2
            shown = self.listed if settled else self.current or found
            return [] if stray else [item for item in at_position(shown, position) if item in found]
        if settled and relative == "other":
            return [item for item in found if item not in self.current]
        return by_comparison(found, relative, _delivered, lambda item: item.price)


def _delivered(item: Item) -> date:
    return item.delivered_on or date.min


def _delivered_ordinal(item: Item) -> int:
    return _delivered(item).toordinal()


def _by_price(items: list[Item], clause: Clause) -> list[Item]:
    prices = [r for amount in clause.values.amounts if amount.marked for r in amount.readings]
    return [item for item in items if any(abs(item.price - price) < 1 for price in prices)]


def _by_delivery(items: list[Item], clause: Clause) -> list[Item]:
    days = clause.values.dates
    return [item for item in items if any(d.first <= _delivered(item) <= d.last for d in days)]


def distinct(items: Sequence[Item], taken: Collection[str]) -> list[Item]:
    """Of lines that a customer could not tell apart, the first that is not taken."""
    chosen: dict[object, Item] = {}
    for item in sorted(items, key=lambda item: item.item_id in taken):
        chosen.setdefault((item.order_id, item.product_id, item.name, item.variant), item)
    return [item for item in items if item in chosen.values()]

"""Finds the items that a description means, given those already in play."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from lib.records import Item, Variant
from recourse.understanding.reading import Mention, Request
from recourse.understanding.resolving.charges import sum_fit
from recourse.understanding.resolving.everyday import everyday
from recourse.understanding.resolving.goods import find_items, head_of, is_an_option
from recourse.understanding.resolving.hints import hint_at, listed_apart, words_spelling
from recourse.understanding.resolving.names import parts_of
from recourse.understanding.resolving.picking import (
    LISTED,
    Clue,
    Description,
    at_places,
    at_position,
    best,
    compared,
    narrowed,
)
from recourse.understanding.resolving.shelves import Shelf
from recourse.understanding.resolving.words import is_ordinary

_SHORTEST_CODE = 4
# Of two names that an everyday word fits, the one whose own noun it is comes first.
_AS_A_MODIFIER = 0.8


@dataclass(frozen=True)
class Purchases:
    """`current` is the shortlist, and `listed` the last choice that was read out."""

    items: Sequence[Item]
    variants: Sequence[Variant] = ()
    current: Sequence[Item] = ()
    listed: Sequence[Item] = ()

    def with_in_play(self, current: Sequence[str], listed: Sequence[str] = ()) -> Purchases:
        by_id = {item.item_id: item for item in self.items}
        now, before = ([by_id[i] for i in ids if i in by_id] for ids in (current, listed))
        return replace(self, current=now, listed=before)

    def shelf(self, item: Item) -> Shelf:
        return Shelf(item, self.variants)

    @property
    def nearby(self) -> list[Item]:
        """What "the other one" chooses among: the list, their like, or else the same order."""
        names, orders = {i.name for i in self.current}, {i.order_id for i in self.current}
        alike = [item for item in self.items if item.name in names]
        beside = [item for item in self.items if item.order_id in orders]
        return list(self.listed) or (alike if len(alike) > len(self.current) else beside)

    def clues_in(self, request: Request) -> list[Clue]:
        """One for each item, where a clause lists several."""
        text, names = own_words(request), list(dict.fromkeys(item.name for item in self.items))
        mentions = find_items(text, self.items) or find_items(request.mention.words, self.items)
        about = {m.name for m in mentions[:3]} | {item.name for item in self.current[:1]}
        options = {
            token
            for item in {i.name: i for i in self.items if i.name in about}.values()
            for token in self.shelf(item).product.vocabulary
        }
        named = [
            (m.name, m.start, m.end, m.strength)
            for m in mentions
            if not is_an_option(m, request.mention.words, options)
        ]
        hints = list(everyday("goods").find(text, names))
        phrases = {(start, end) for _, start, end in hints if end - start > 1}
        # "Off road" is not "road".
        named = [
            (name, first, last, strength)
            for name, first, last, strength in named
            if not any(a <= first and last <= b and b - a > last - first for a, b in phrases)
        ]
        spelled = words_spelling(named)
        hinted = [
            (name, start, end, hint_at(text, start) * (1 if _is_its_noun(name) else _AS_A_MODIFIER))
            for name, start, end in hints
            if spelled.isdisjoint(range(start, end))
        ]
        return listed_apart(request, named + hinted)


def _is_its_noun(name: str) -> bool:
    return bool(everyday("goods").groups_of(parts_of(name)[head_of(name)]))


def own_words(request: Request) -> str:
    """Those about the item itself, and not about what it is to be exchanged for."""
    return request.mention.words.removesuffix(request.replacement)


def resolve(
    said: Description, purchases: Purchases, *, choosing: bool = False
) -> list[Item] | None:
    """None if it describes no item, and empty if it describes one that they do not have.

    While `choosing` a replacement, options and places are about that, and not about the item.
    """
    if picked := [item for item in purchases.items if item.item_id == said.pick]:
        return picked
    current = purchases.current
    if not choosing and (placed := at_places(purchases.listed[:LISTED], said.places)):
        return placed
    found = _in_orders(said.values(lambda m: [m], story_too=True), purchases.items)
    if found == []:
        return found
    if names := said.names:
        found = [item for item in (found or purchases.items) if item.name in names]
        if not found:
            return found
    if choosing and (found is None or set(current) <= set(found)):
        return found and list(current)
    among = found or (
        current if len(current) > 1 else purchases.nearby if current else purchases.items
    )
    fitting = _by_details(said, among, purchases, named=bool(found) or len(current) > 1)
    position, pointer = said.position, said.pointer
    if position is not None and (shown := current if len(current) > 1 else purchases.listed):
        return at_position(shown, position) or fitting or found
    if pointer == "other" and len(current) == 1:
        return [item for item in fitting or among if item not in current] or found
    if (
        pointer == "other"
        and found
        and fitting
        and not _describes_the_other(said, fitting[0], purchases)
    ):
        return [item for item in found if item not in fitting]
    resizes = said.latest(lambda request: request.remedy) in ("size_up", "size_down")
    if pointer in ("earlier", "later", "larger", "smaller") and not resizes and len(among) > 1:
        return _compared(fitting or among, said, purchases)
    if pointer == "all" and not (found or current):
        return list(among)
    if pointer == "all" and not found and len(current) == 1:
        (item,), words = current, " ".join(clue.mention.words for clue in said.wanted).lower()
        beside = [other for other in purchases.items if other.order_id == item.order_id]
        # Of an item that was bought in threes, "all of them" is a quantity.
        if "order" in words or item.quantity == 1:
            return list(dict.fromkeys([item, *(beside if "order" in words else among)]))
    chosen = fitting or found
    return chosen and narrowed(chosen, lambda item: item in current)


def _describes_the_other(said: Description, item: Item, purchases: Purchases) -> bool:
    """In "I wore the black one, so the other can go back", black is what it is not."""
    pointing = [clue for clue in said.wanted if clue.mention.pointer == "other"]
    later = said.wanted[said.wanted.index(pointing[0]) :]
    return any(purchases.shelf(item).likeness(own_words(clue.request)) > 0 for clue in later)


def is_compared(said: Description, purchases: Purchases) -> bool:
    """Of two that they own, "the bigger one" picks one, and asks for no bigger size."""
    names = said.names
    alike = purchases.current or [item for item in purchases.items if item.name in names]
    marked = any(request.replacement for request in said.requests)
    return said.pointer in ("larger", "smaller") and len(alike) > 1 and not marked


def _by_details(
    said: Description, among: Sequence[Item], purchases: Purchases, *, named: bool
) -> list[Item] | None:
    """Those that its options, price or day of arrival single out, if they single out any."""
    words = " , ".join(own_words(clue.request) for clue in said.wanted)
    sums = [each for each in said.values(lambda m: m.sums) if each.marked]
    days = said.values(lambda m: m.days)
    ruling_out = all(clue.request.role == "excluded" for clue in said.wanted)

    def fit(item: Item) -> int:
        priced = any(sum_fit(each, item.price) for each in sums)
        came = any(d.first <= (item.delivered_on or date.max) <= d.last for d in days)
        return purchases.shelf(item).likeness(words, ruling_out=ruling_out) + priced + came

    # Without a name, options are only worth comparing among a handful.
    if len(among) < 2 or not words or len(among) > (40 if named else 12):
        return None
    fitting = best(among, fit)
    return fitting if len(fitting) < len(among) and (named or fit(fitting[0]) > 0) else None


def _compared(among: Sequence[Item], said: Description, purchases: Purchases) -> list[Item]:
    """Of two sizes of one thing, "the bigger one" is the larger size and not the dearer."""
    alike = len({item.name for item in among}) == 1

    def size(item: Item) -> float:
        rank = purchases.shelf(item).size_rank if alike else None
        return float(item.price) if rank is None else rank

    return compared(among, said.pointer, lambda i: (i.delivered_on or date.max).toordinal(), size)


def _in_orders(mentions: Sequence[Mention], items: Sequence[Item]) -> list[Item] | None:
    """None if no order is named, and empty if one is that is not theirs."""
    theirs = {item.order_id: re.sub(r"[\W_]", "", item.order_id).upper() for item in items}
    sure = [code for mention in mentions for code in mention.orders]
    codes = [code for m in mentions for code in m.codes if len(code) >= _SHORTEST_CODE]
    # An order of letters alone has no shape to be known by, so it is looked for among the words.
    words = {word for m in mentions for word in re.findall(r"\w+", m.words.replace("-", ""))}
    lettered = (word.upper() for word in words if not is_ordinary(word.lower()))
    orders = {order for code in (*sure, *codes) for order in _same(code, theirs, code in sure)}
    orders |= {order for code in lettered for order, own in theirs.items() if own == code}
    if orders:
        return [item for item in items if item.order_id in orders]
    prefixes = {re.sub(r"\d.*", "", own) for own in theirs.values()}
    return [] if any(re.sub(r"\d.*", "", code) in prefixes for code in sure) else None


def _same(code: str, theirs: dict[str, str], misheard: bool) -> set[str]:
    """By all its characters, then by its digits, then allowing for a digit heard twice."""
    for ignored in (r"$^", r"\D", *([r"\D|(\d)(?=\1)"] if misheard else [])):
        said = re.sub(ignored, "", code)
        if same := {
            order for order, own in theirs.items() if said and re.sub(ignored, "", own) == said
        }:
            return same
    return set()

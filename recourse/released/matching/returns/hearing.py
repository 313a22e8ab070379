"""Folds each of a customer's turns into what they wish to return or exchange."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from lib.records import Item, Variant
from recourse.released.matching.choices import LISTED, claims_all, queue
from recourse.released.matching.clauses import (
    Clause,
    affirms,
    agrees,
    contrasts,
    rejects,
    split_clauses,
    spoken,
)
from recourse.released.matching.returns.descriptions import Description, describe
from recourse.released.matching.returns.exchanges import with_replacement
from recourse.released.matching.returns.quantities import quantity_of, wants_more
from recourse.released.matching.returns.replacements import Shelf
from recourse.released.matching.returns.resolutions import is_faulty, reason_given, requested
from recourse.released.matching.returns.search import Search, distinct
from recourse.released.matching.returns.sides import Sides, sides_of
from recourse.understanding.resolving.return_wish import ReturnWish
from recourse.understanding.resolving.words import pattern

_ARROW = re.compile(r"[-=]>|→")
_PLUS = re.compile(r" (?:along with|together with|\+) ", re.IGNORECASE)
_JUST_CHANGE_IT = re.compile(r"\b(?:change|switch) (?:it|them)(?=\W*(?:please)?\W*$)", re.I)
_STILL_A_WISH = pattern(r"instead|in stock|available|come in")


@dataclass(frozen=True)
class _Turn:
    """`gone` holds the items that the turn rules out, and `orders` those that it names."""

    clauses: Sequence[Clause]
    gone: Sequence[Item]
    orders: set[str] | None
    today: date
    taken: Collection[str]
    offered: Sequence[str]


def hear_return(
    wish: ReturnWish,
    text: str,
    items: Sequence[Item],
    variants: Sequence[Variant],
    today: date,
    *,
    taken: Collection[str] = (),
    filed: Collection[str] = (),
    offered: Sequence[str] = (),
) -> ReturnWish:
    """The wish after this turn. `offered` holds the SKUs just listed to the customer, in order."""
    search = Search.resumed(wish, items, variants)
    text = _PLUS.sub(" and ", _ARROW.sub(" for ", text))
    if wish.settled and wish.resolution:  # It agrees to an amendment, and asks for no exchange.
        text = _JUST_CHANGE_IT.sub("do it", text)
    clauses = split_clauses(text, search.mentions(text), today)
    if wish.settled and (wish.resolution or wish.cancel):
        clauses = _without_questions(clauses)
    returning = {item.name for item in items if item.item_id in filed}
    said = describe(clauses, wish.settled and agrees(clauses), returning)
    gone = [item for d in said if d.ruled_out for item in search.named(d)]
    if rejects(clauses) and not agrees(clauses) and not (wish.replacements and offered):
        gone += search.current[:LISTED]
    orders = sides_of(clauses, items).orders if len(said) > 1 else None
    turn = _Turn(clauses, gone, orders, today, taken, offered)
    wanted = [description for description in said if not description.ruled_out]
    if not wanted or (wish.settled and not gone and _only_adds(wanted[0], search, clauses)):
        wanted = [Description(), *wanted]
    heard = last = _fold(_with_shared_request(wish, said), wanted[0], search, turn)
    for description in wanted[1:]:
        start = replace(last.for_another_item(), queued=())
        last = _fold(start, description, search.beside(description), turn)
        heard = queue(heard, [last])
    if wish.settled and affirms(clauses) and heard.filing == wish.filing:
        return replace(wish, queued=heard.queued)
    return heard


def _without_questions(clauses: list[Clause]) -> list[Clause]:
    """A question about what happens next asks for nothing to be changed."""
    kept, asking = [], None
    for clause in clauses:
        if clause.asks or clause.plain.startswith(("if ", "and if ")):
            asking = clause.sentence
        if clause.sentence != asking or _STILL_A_WISH.search(clause.plain):
            kept.append(clause)
    return kept


def _only_adds(said: Description, search: Search, clauses: Sequence[Clause]) -> bool:
    """Whether it is a further item ("yes, and that one too"), and not a correction."""
    if contrasts(clauses) or not any(clause.adds for clause in said.clauses):
        return False
    other = any(clause.values.relative == "other" for clause in said.clauses)
    return (other or bool(said.mentions)) and search.named(said) != search.current


def _with_shared_request(wish: ReturnWish, said: list[Description]) -> ReturnWish:
    """A request made of a later item, or of one named by a slip, holds for the first too."""
    asked = [
        clause for d in said if not d.clauses[0].rules_out and not d.kept for clause in d.clauses
    ]
    request, _ = requested(asked)
    if len(said) > 1 and not wish.resolution and not wish.cancel and request != "cancel":
        return wish.resolved_as(request)
    return wish


def _fold(wish: ReturnWish, said: Description, search: Search, turn: _Turn) -> ReturnWish:
    sides = _sides(said, search, turn)
    found, missed = _items(wish, said, sides, search, turn.gone)
    found, further = _choice(found, said, turn)
    shortlist = _ids(found)
    answering = shortlist == wish.shortlist
    listed = shortlist if len(found) > 1 else wish.listed if {*shortlist} <= {*wish.listed} else ()
    start = wish.for_another_item() if wish.settled and not answering else wish
    start = replace(start, shortlist=shortlist, missed=missed, listed=listed)
    start = _with_request(start, said, turn)
    if start.settled and start.waiting:
        start = _with_waiting_words(start, search, search.shelf(found[0]), turn)
    if not start.settled:
        tells_more = sides.wanted or quantity_of(said.plain, ordered=1, may_be_bare=False)
        return replace(start, waiting=spoken(said.clauses)) if tells_more else start
    heard, *rest = (
        _with_details(
            replace(start, shortlist=_ids([item])), said, sides, search.shelf(item), turn, answering
        )
        for item in found + further
    )
    return queue(heard, [replace(extra, queued=()) for extra in rest])


def _sides(said: Description, search: Search, turn: _Turn) -> Sides:
    """An order number said once holds for every item named that is in that order."""
    sides, orders = sides_of(said.clauses, search.items), turn.orders
    if sides.orders is not None or not orders:
        return sides
    is_in_it = any(item.order_id in orders and item.name in said.names for item in search.items)
    return replace(sides, orders=orders) if is_in_it else sides


def _items(
    wish: ReturnWish, said: Description, sides: Sides, search: Search, gone: Sequence[Item]
) -> tuple[list[Item], bool]:
    """The items meant, and whether they asked for one that they do not have."""
    same_item = all(item.name in said.names or not said.mentions for item in search.current)
    choosing = wish.settled and wish.resolution == "exchange" and same_item and not gone
    found = search.find(said, sides, choosing_variant=choosing)
    if found is not None:
        return [item for item in found if item not in gone] or found, not found
    left = [item for item in search.current if item not in gone]
    if search.current and not left:
        left = [item for item in search.nearby if item not in gone]
    return left, wish.missed and not left


def _choice(found: list[Item], said: Description, turn: _Turn) -> tuple[list[Item], list[Item]]:
    """The shortlist, and the items that wait behind it when they mean several."""
    free = [item for item in found if item.item_id not in turn.taken] or found
    if claims_all(said.clauses):
        return free[:1], free[1:]
    different = distinct(found, turn.taken)
    if len(different) == 1 and different[0].quantity == 1:
        return different, free[1 : quantity_of(said.plain, ordered=1, may_be_bare=False) or 1]
    return different, []


def _with_request(wish: ReturnWish, said: Description, turn: _Turn) -> ReturnWish:
    why = reason_given(said.clauses)
    wish = replace(
        wish,
        faulty=wish.faulty or is_faulty(said.plain),
        reason=wish.reason if why in wish.reason else f"{wish.reason} {why}".strip(),
        more=wish.more or wants_more(said.plain),
    )
    exchanging = wish.resolution == "exchange" and agrees(turn.clauses)
    request, refused = requested(said.clauses, exchanging=exchanging)
    if request == "cancel":
        return wish.resolved_as(None, cancel=True)
    if request or wish.resolution in refused:
        return wish.resolved_as(request)
    return replace(wish, cancel=False) if "cancel" in refused else wish


def _with_waiting_words(wish: ReturnWish, search: Search, shelf: Shelf, turn: _Turn) -> ReturnWish:
    said = Description(split_clauses(wish.waiting, search.mentions(wish.waiting), turn.today))
    sides = sides_of(said.clauses, search.items)
    return _with_details(replace(wish, waiting=""), said, sides, shelf, turn, answering=False)


def _with_details(
    wish: ReturnWish, said: Description, sides: Sides, shelf: Shelf, turn: _Turn, answering: bool
) -> ReturnWish:
    """The quantity and the replacement. `answering` means that the item was already known."""
    choosing = answering and wish.resolution == "exchange" and len(wish.replacements) != 1
    is_an_option = choosing and (turn.offered or shelf.read(said.plain).wanted)
    ordered = shelf.item.quantity
    count = quantity_of(said.plain, ordered, may_be_bare=answering and not is_an_option)
    if count and ordered > 1:
        wish = replace(wish, quantity=count)
        if not sides.wanted:
            said, sides = Description(), Sides()
    return with_replacement(wish, shelf, said, sides, turn.offered, answering)


def _ids(items: Iterable[Item]) -> tuple[str, ...]:
    return tuple(item.item_id for item in items)

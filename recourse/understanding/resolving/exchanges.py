"""Folds what was said of a replacement into a wish."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lib.records import Variant
from recourse.understanding.resolving.options import Option
from recourse.understanding.resolving.picking import Description, at_position
from recourse.understanding.resolving.return_wish import ReturnWish
from recourse.understanding.resolving.shelves import Ask, Shelf

_STEPS = {"size_up": 1, "size_down": -1, "larger": 1, "smaller": -1}


def with_replacement(
    wish: ReturnWish, shelf: Shelf, said: Description, offered: Sequence[str], answering: bool
) -> ReturnWish:
    """Asking for another option is choosing an exchange. `answering`: the item was known."""
    remedies = [clue.request.remedy for clue in said.wanted if clue.request.remedy]
    if wish.cancel or (wish.resolution == "return" and "refund" in remedies):
        return wish
    ask = _ask(wish, shelf, said, answering)
    if picked := _picked(wish, said, shelf, offered, ask, answering):
        return _chosen(wish, shelf, picked, shelf.options(picked[0]))
    if ask:
        fits = _fitting(wish, ask, shelf, offered)
        return _chosen(wish, shelf, fits, [option for choices in ask.wanted for option in choices])
    if wish.resolution != "exchange":
        return wish
    if "same_again" in remedies and not (wish.step and not wish.faulty):
        return _chosen(wish, shelf, shelf.same_again, shelf.own)
    if wish.replacements or wish.replacement_missed:
        return wish
    return replace(wish, replacements=_skus(_likeliest(wish, shelf)))


def _ask(wish: ReturnWish, shelf: Shelf, said: Description, answering: bool) -> Ask:
    exchanging = wish.resolution == "exchange"
    requests = [clue.request for clue in said.wanted]
    marked = next((at for at, request in enumerate(requests) if request.replacement), None)
    # A complaint names what the item is, or what it should have been: neither asks for it yet.
    pieces = [
        request.replacement or request.mention.words
        for request in requests[marked or 0 :]
        if request.remedy or not request.condition or (exchanging and marked is None)
    ]
    if not exchanging:
        pieces = [piece for piece in pieces if shelf.product.holds_only_options(piece)]
    steps = (_STEPS.get(request.remedy or "") for request in reversed(requests))
    pointed = _STEPS.get(said.pointer or "", 0) if answering and exchanging else 0
    ask = shelf.ask(" , ".join(pieces), next(filter(None, steps), pointed))
    if marked is not None or (answering and exchanging and not said.names and not _complains(said)):
        return ask
    # Beside the item's name, its own options only describe it.
    others = tuple(choices for choices in ask.wanted if not choices <= shelf.own)
    return Ask(others, ask.refused, ask.impossible and exchanging and not _complains(said))


def _complains(said: Description) -> bool:
    return any(request.condition for request in said.requests)


def _picked(
    wish: ReturnWish,
    said: Description,
    shelf: Shelf,
    offered: Sequence[str],
    ask: Ask,
    answering: bool,
) -> list[Variant]:
    if chosen := [v for v in shelf.variants if v.sku == said.latest(lambda r: r.replacement_pick)]:
        return chosen
    skus = offered or (wish.replacements if len(wish.replacements) > 1 else ())
    shown = [variant for sku in skus for variant in shelf.variants if variant.sku == sku]
    if not answering or ask.wanted:
        return []
    if said.position is not None:
        return at_position(shown, said.position)
    if said.pointer == "other" and len(wish.replacements) == 1:
        others = [variant for variant in shown if variant.sku not in wish.replacements]
        return others if len(others) == 1 else []
    return []


def _fitting(wish: ReturnWish, ask: Ask, shelf: Shelf, offered: Sequence[str]) -> list[Variant]:
    meeting = shelf.meeting(ask)
    if kept := [variant for variant in meeting if variant.sku in wish.replacements]:
        return shelf.closest(kept, ask, wish.asked)
    fits = shelf.closest(meeting, ask, wish.asked)
    listed = [variant for variant in meeting if variant.sku in offered]
    if listed and (set(listed) & set(fits) or not any(variant.quantity > 0 for variant in fits)):
        return shelf.closest(listed, ask, wish.asked)
    return fits


def _likeliest(wish: ReturnWish, shelf: Shelf) -> list[Variant]:
    """With nothing named, a faulty item is replaced by its like."""
    return shelf.same_again if len(shelf.variants) == 1 or wish.faulty else []


def _chosen(
    wish: ReturnWish, shelf: Shelf, fits: Sequence[Variant], options: Iterable[Option]
) -> ReturnWish:
    """Options asked for earlier are remembered for as long as the choice still has them."""
    still_there = {option.key for variant in fits for option in shelf.options(variant)}
    asked = still_there.intersection(wish.asked) | {option.key for option in options}
    return replace(
        wish.resolved_as("exchange"),
        replacements=_skus(fits),
        replacement_missed=not fits,
        asked=tuple(sorted(asked)),
    )


def _skus(variants: Iterable[Variant]) -> tuple[str, ...]:
    return tuple(variant.sku for variant in variants)

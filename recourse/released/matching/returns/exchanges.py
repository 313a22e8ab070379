"""Folds what a customer says about a replacement into their wish."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lib.records import Variant
from recourse.released.matching.choices import at_position
from recourse.released.matching.clauses import NAME
from recourse.released.matching.returns.descriptions import Description
from recourse.released.matching.returns.replacements import Ask, Shelf
from recourse.released.matching.returns.resolutions import requested
from recourse.released.matching.returns.sides import Sides
from recourse.understanding.resolving.options import Option
from recourse.understanding.resolving.return_wish import ReturnWish
from recourse.understanding.resolving.words import pattern

_SAME_AGAIN = pattern(r"""
    same (?:one|again|thing|item|_|size and colou?r|as before)|identical|like for like|
    (?:the same|(?:for|me) another(?: one)?)(?=\W*(?:please)?\W*$)
""")
_A_NEW_ONE = pattern(r"(?:new|fresh|working) (?:ones?|pair)")
_GOES_BACK = pattern(r"keep it as|stick with|back to|after all|as before")
_MONEY = pattern(r"refund|money")


def with_replacement(
    wish: ReturnWish,
    shelf: Shelf,
    said: Description,
    sides: Sides,
    offered: Sequence[str],
    answering: bool,
) -> ReturnWish:
    """Asking for another option is choosing an exchange. `answering`: the item was known."""
    if answering and (picked := _picked(wish, said, shelf, offered)):
        return _chosen(wish, shelf, picked, shelf.options(picked[0]))
    if ask := _ask(wish, shelf, said, sides, answering):
        fits = _fitting(wish, ask, shelf, said, offered)
        return _chosen(wish, shelf, fits, [option for choices in ask.wanted for option in choices])
    if wish.resolution != "exchange":
        return wish
    a_new_one = _A_NEW_ONE.search(said.plain) and not wish.replacements
    if a_new_one or _SAME_AGAIN.search(f"{sides.wanted} {sides.either}".strip()):
        return _chosen(wish, shelf, shelf.same_again, shelf.own)
    if wish.replacements or wish.replacement_missed:
        return wish
    is_plain = len(shelf.variants) == 1 or (wish.faulty and "wrong" not in wish.reason)
    return replace(wish, replacements=_skus(shelf.same_again if is_plain else []))


def _ask(wish: ReturnWish, shelf: Shelf, said: Description, sides: Sides, answering: bool) -> Ask:
    request, _ = requested(said.clauses)
    if request == "cancel" or (request == "return" and _MONEY.search(said.plain)):
        return Ask()
    exchanging = wish.resolution == "exchange"
    ask = shelf.read(sides.wanted)
    if not ask.wanted and request is None and not (exchanging or answering or ask.refused):
        # Set apart from the item's name, as in "too small, XL please", an option is a wish.
        apart = " , ".join(piece for piece in sides.either.split(" , ") if NAME not in piece)
        ask = _unmarked(ask, shelf, replace(sides, either=apart), answering, is_open=False)
    elif not ask.wanted and (exchanging or request is None):
        is_open = request == "exchange" or (exchanging and len(wish.replacements) != 1)
        ask = _unmarked(ask, shelf, sides, answering, is_open)
    is_their_own = all(choices & shelf.own for choices in ask.wanted) and not ask.impossible
    return Ask() if is_their_own and not exchanging and not ask.refused & shelf.own else ask


def _unmarked(marked: Ask, shelf: Shelf, sides: Sides, answering: bool, is_open: bool) -> Ask:
    """Options said with no "for" or "I want". Once a choice is made, only bare ones change it."""
    pieces = [
        p for p in sides.either.split(" , ") if is_open or shelf.product.holds_only_options(p)
    ]
    ask = shelf.read(" , ".join([*pieces, sides.wanted]))
    if answering and NAME not in sides.either:
        if ask or not is_open:
            return ask
        ask = shelf.read(sides.owned)
    # Beside the item's name, its own options only describe it.
    others = tuple(choices for choices in ask.wanted if choices.isdisjoint(shelf.own))
    return Ask(others, ask.refused, marked.impossible)


def _picked(
    wish: ReturnWish, said: Description, shelf: Shelf, offered: Sequence[str]
) -> list[Variant]:
    skus = offered or (wish.replacements if len(wish.replacements) > 1 else ())
    shown = [variant for sku in skus for variant in shelf.variants if variant.sku == sku]
    for clause in reversed([clause for clause in said.clauses if not clause.rules_out]):
        if clause.values.position is not None:
            is_a_number = clause.plain.strip(" .").isdigit()
            if is_a_number and (len(wish.replacements) == 1 or shelf.read(clause.plain).wanted):
                return []
            return at_position(shown, clause.values.position)
        if clause.values.relative == "other" and len(shown) == 2 and len(wish.replacements) == 1:
            return [variant for variant in shown if variant.sku not in wish.replacements][:1]
    return []


def _fitting(
    wish: ReturnWish, ask: Ask, shelf: Shelf, said: Description, offered: Sequence[str]
) -> list[Variant]:
    meeting = shelf.meeting(ask)
    before = [variant for sku in wish.earlier for variant in meeting if variant.sku == sku]
    if before and _GOES_BACK.search(said.plain):
        return before[:1]
    if kept := [variant for variant in meeting if variant.sku in wish.replacements]:
        return shelf.closest(kept, ask, wish.asked)
    fits = shelf.closest(meeting, ask, wish.asked)
    listed = [variant for variant in meeting if variant.sku in offered]
    if listed and (set(listed) & set(fits) or not any(variant.quantity > 0 for variant in fits)):
        return shelf.closest(listed, ask, wish.asked)
    return fits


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
        earlier=tuple(dict.fromkeys(wish.earlier + (_skus(fits) if len(fits) == 1 else ()))),
    )


def _skus(variants: Iterable[Variant]) -> tuple[str, ...]:
    return tuple(variant.sku for variant in variants)

"""Folds a turn's requests into the cards that a caller means."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lib.records import Account, Card
from recourse.understanding.reading import Duration, Request
from recourse.understanding.resolving.charges import clues_in, fits_card
from recourse.understanding.resolving.picking import at_position, narrowed, queue
from recourse.understanding.resolving.words import words_of

_COMMON_TO_CARDS = {"card", "debit", "credit", "prepaid"}


@dataclass(frozen=True)
class CardWish:
    """One id in `shortlist` is the card, and several are a choice."""

    shortlist: tuple[str, ...] = ()
    queued: tuple[CardWish, ...] = ()
    missed: bool = False
    duration: Duration | None = None


def fold(wish: CardWish, requests: Sequence[Request], account: Account) -> CardWish:
    heard, duration = _with_cards_meant(wish, requests, account), _duration(wish, requests)
    queued = tuple(replace(further, duration=duration) for further in heard.queued)
    return replace(heard, duration=duration, queued=queued)


def _duration(wish: CardWish, requests: Sequence[Request]) -> Duration | None:
    """People say "freeze" of a stolen card too, so only a correction makes a block temporary."""
    duration = wish.duration
    for request in requests:
        if request.duration and (duration != "permanent" or request.link == "replaces"):
            duration = request.duration
    return duration


def _with_cards_meant(wish: CardWish, requests: Sequence[Request], account: Account) -> CardWish:
    current = [card for card_id in wish.shortlist if (card := account.card(card_id))]
    excluded = [request for request in requests if request.role == "excluded"]
    spared = [card for request in excluded for card in _named(request, current, account) or ()]
    if excluded and not spared and len(current) == 1:
        spared = current
    cards = [card for card in account.cards if card not in spared]
    hints = [request for request in requests if request.role == "story"]
    if any(request.mention.pointer == "other" for request in requests):
        told_of = [card for request in hints for card in _named(request, current, account) or ()]
        current = told_of or current
    meant = _each_meant([r for r in requests if r.role == "wanted"], current, cards, account)
    if meant and not all(meant):
        return CardWish(missed=True)
    if not meant:
        left = [card for card in current if card in cards] or cards or current
        for request in hints if len(left) > 1 else ():
            left = narrowed(left, (_named(request, left, account) or ()).__contains__)
        return replace(wish, shortlist=_ids(left), missed=False)
    adds = all(request.link != "replaces" for request in requests) and any(
        request.link == "adds" for request in requests
    )
    if adds and len(current) == 1 and not spared:
        meant = [current, *meant]
    first, *further = (CardWish(_ids(found)) for found in meant)
    return queue(replace(first, queued=wish.queued), further)


def _each_meant(
    requests: Sequence[Request], current: list[Card], cards: list[Card], account: Account
) -> list[list[Card]]:
    """The candidates for each card that they ask about. "Refund both" is not about cards."""
    meant: list[list[Card]] = []
    for request in requests:
        mention, found = request.mention, _named(request, current, account)
        singled_out = len(mention.card_kinds) > 1 or len(_endings(request, account)) > 1
        others = [card for card in found or () if card not in current]
        if singled_out and request.link == "replaces" and len(current) == 1 and others:
            meant = [others]  # "No, the debit is here, it's the credit card."
        elif mention.pointer == "other" and not found:
            known = meant.pop() if meant and request.link != "adds" else current
            others = [card for card in cards if card not in known or len(known) > 1]
            found = narrowed(others, lambda card: not account.live_case("card_block", card.card_id))
            meant += [found] if found else []
        elif (mention.pointer == "all" and not request.remedy) or singled_out:
            among = found or (current if len(current) > 1 else cards)
            meant = [[card] for card in among if card in cards]
        elif found is not None:
            found = narrowed(found, cards.__contains__)
            if request.link == "replaces":
                meant = []
            if meant and (both := [card for card in found if card in meant[-1]]):
                meant[-1] = both
            else:
                meant.append(found)
    return meant


def _named(request: Request, listed: Sequence[Card], account: Account) -> list[Card] | None:
    """None if it names no card, and empty if it names one that is not theirs."""
    mention = replace(request.mention, card_endings=_endings(request, account))
    if picked := account.card(mention.pick or ""):
        return [picked]
    # A bank's own word for a kind, such as "virtual", says more than "debit" does.
    said = set(words_of(mention.words)) - _COMMON_TO_CARDS
    special = [card for card in account.cards if said & set(words_of(card.kind))]
    if mention.card_kinds or mention.card_endings:
        return narrowed([c for c in account.cards if fits_card(mention, c)], special.__contains__)
    if special:
        return special
    if mention.position is not None and len(listed) > 1:
        return at_position(listed, mention.position) or None
    merchants = {name for clue in clues_in(request, account.charges) for name in clue.best_names}
    used = [charge.card for charge in account.charges if charge.merchant in merchants]
    # Where a card was lost is no sign of which it was, unless they have been asked.
    is_an_answer = request.flow is None or request.role == "story"
    is_a_sign = is_an_answer or not {"used", "use", "paid", "pay"}.isdisjoint(
        words_of(mention.words)
    )
    return [card for card in account.cards if card in used and is_a_sign] or None


def _endings(request: Request, account: Account) -> tuple[str, ...]:
    """Four bare digits are an ending if one of their cards has it."""
    mention, theirs = request.mention, {card.last_four for card in account.cards}
    bare = {*mention.codes, *(str(reading) for said in mention.sums for reading in said.readings)}
    return (*mention.card_endings, *sorted(bare & theirs - {*mention.card_endings}))


def _ids(cards: Sequence[Card]) -> tuple[str, ...]:
    return tuple(card.card_id for card in cards)

"""Finds the charges that a description means, given those already in play."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from lib.records import Card, Charge
from recourse.understanding.reading import Days, Mention, Request, Sum
from recourse.understanding.resolving.everyday import everyday
from recourse.understanding.resolving.hints import hint_at, listed_apart, words_spelling
from recourse.understanding.resolving.merchants import find_merchants, find_stranger
from recourse.understanding.resolving.names import STEM, parts_of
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
from recourse.understanding.resolving.trades import find_by_category
from recourse.understanding.resolving.twins import in_time
from recourse.understanding.resolving.words import find_words, is_ordinary, words_of

_POSTING_DAYS = 3
_ROUNDED, _GUESSED = Decimal("0.05"), Decimal("0.15")
_TOO_SMALL_TO_GUESS = 10
_MOST_SUMS = 12
EXACT = 2
_SIZES = {*words_of("big large small little cheap one")}


def clues_in(request: Request, charges: Sequence[Charge]) -> list[Clue]:
    """One for each merchant, where a clause lists several."""
    text, merchants = request.mention.words, list(dict.fromkeys(c.merchant for c in charges))
    named = [(m.name, m.start, m.end, m.strength) for m in find_merchants(text, merchants)]
    if request.mention.pointer:  # "The big one" is no supermarket called Big.
        said = words_of(text)
        named = [hit for hit in named if not {*said[hit[1] : hit[2]]} <= _SIZES]
    spelled = words_spelling(named)
    hinted = [
        (name, start, end, hint_at(text, start))
        for name, start, end in (
            *everyday("merchants").find(text, merchants),
            *_by_a_word(text, merchants),
            *find_by_category(text, charges),
        )
        if spelled.isdisjoint(range(start, end))
    ]
    stranger = find_stranger(text, may_be_bare=False) if hinted and not named else None
    if stranger and stranger.firm and _is_proper(stranger.name, text):
        # Zenith Electronics is not just any electronics shop, though Amazon is AMZN.
        said = words_of(text)
        hinted = [hint for hint in hinted if stranger.name == " ".join(said[hint[1] : hint[2]])]
    digits = {part for name, *_ in named for part in parts_of(name) if part.isdigit()}
    sums = (s for s in request.mention.sums if s.marked or str(s.readings[0]) not in digits)
    request = replace(request, mention=replace(request.mention, sums=tuple(sums)))
    return listed_apart(request, named + hinted)


def _by_a_word(text: str, merchants: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Any unusual word of a name, such as the "Thai" of "DD *DOORDASH THAI ORCHID"."""
    unusual = {w: at for at, w in enumerate(words_of(text)) if len(w) > 3 and not is_ordinary(w)}
    for name in merchants:
        yield from ((name, unusual[p], unusual[p] + 1) for p in parts_of(name) if p in unusual)


def _is_proper(name: str, text: str) -> bool:
    return any(word.capitalised and name.startswith(word.text) for word in find_words(text))


@dataclass(frozen=True)
class Statement:
    """`current` is the shortlist, and `listed` the last choice that was read out."""

    charges: Sequence[Charge]
    current: Sequence[Charge] = ()
    listed: Sequence[Charge] = ()

    @classmethod
    def of(
        cls, charges: Sequence[Charge], current: Sequence[str] = (), listed: Sequence[str] = ()
    ) -> Statement:
        by_id = {charge.transaction_id: charge for charge in charges}
        return cls(charges, *([by_id[i] for i in ids if i in by_id] for ids in (current, listed)))

    def without(self, gone: Sequence[Charge]) -> Statement:
        """A list keeps its places, unless what they had picked from it is gone."""
        if not gone:
            return self
        charges, current, nearby = (
            [charge for charge in kept if charge not in gone]
            for kept in (self.charges, self.current, self.nearby)
        )
        return Statement(charges, current, self.listed if current else nearby)

    @property
    def nearby(self) -> list[Charge]:
        """What "the other one" or "the one on my credit card" chooses among."""
        merchants = {parts_of(charge.merchant) for charge in self.current or self.listed}
        alike = (c for c in self.charges if parts_of(c.merchant) in merchants)
        return list(dict.fromkeys([*self.listed, *self.current, *alike]))


def resolve(said: Description, statement: Statement, *, since: bool = False) -> list[Charge] | None:
    """None if it describes no charge, and empty if it describes one that they do not have.

    With `since`, a day is when a subscription ended, and the charge comes after it.
    """
    if picked := [charge for charge in statement.charges if charge.transaction_id == said.pick]:
        return picked
    if placed := _placed(said, statement):
        return placed
    found = _described(said, statement, since)
    current, position, pointer = statement.current, said.position, said.pointer
    if found == []:
        return found
    choice = current if len(current) > 1 else statement.listed or statement.nearby
    if position is not None:
        shown = current if len(current) > 1 else statement.listed
        if shown and (found is None or set(found) == set(shown)):
            return at_position(shown, position) or None
        among = sorted(found or choice or (statement.charges if position < 0 else ()), key=in_time)
        return among[position:][:1] or found
    if pointer == "other" and len(current) == 1:
        left = set(statement.charges) - set(current)
        return [charge for charge in found or statement.nearby if charge in left] or found
    if pointer in (None, "all", "other"):
        return found and narrowed(found, lambda charge: charge in current)
    rivals = narrowed(found, lambda c: c in choice) if found else choice or statement.charges
    return compared(rivals, pointer, lambda c: c.date.toordinal(), lambda c: float(c.amount))


def _placed(said: Description, statement: Statement) -> list[Charge]:
    """Several at once. With no list, only "the last two" can mean anything."""
    if not said.places:
        return []
    named = [charge for charge in statement.charges if charge.merchant in said.names]
    by_time = sorted(named or statement.charges, key=in_time) if said.places[0] < 0 else []
    return at_places(statement.listed[:LISTED] or by_time, said.places)


def _described(said: Description, statement: Statement, since: bool) -> list[Charge] | None:
    """A name is the surest clue, then a sum, then a day. Each narrows what the last has left."""
    sums = [s for s in said.values(lambda m: m.sums, story_too=True) if may_be_money(s)]
    days = said.values(lambda m: m.days)
    card = Mention(
        card_kinds=tuple(said.values(lambda m: m.card_kinds)),
        card_endings=tuple(said.values(lambda m: m.card_endings)),
    )
    pool = [c for c in statement.charges if not card.card_endings or fits_card(card, c.card)]
    nearby = [charge for charge in statement.nearby if charge in pool]
    if not (found := _named(said, pool, sums)):
        charged = [s for s in sums if s.role is None]
        found = _by_sum(charged, nearby, EXACT) or _by_sum(charged, pool, EXACT)
        if not found and (said.names or _names_a_stranger(said, statement)):
            return []
        found = (
            found or _by_sum(charged, nearby) or _by_sum([s for s in charged if _is_firm(s)], pool)
        )
        if not found and any(s.marked and s.role is None for s in said.values(lambda m: m.sums)):
            return []
    if not found and days and said.pointer == "all" and not since:
        found = _by_day(days, pool)
    elif not found and days:
        found = _by_day(days, nearby) or _by_day(days, pool) if not since else nearby
        if said.is_a_story and not since:  # Its days are mostly those of other things.
            found = [c for c in found if any(day.first <= c.date <= day.last for day in days)]
        if not found and not nearby:
            return None
    if not found and (card.card_kinds or card.card_endings):
        if not pool:
            return []
        found = [charge for charge in nearby if fits_card(card, charge.card)]
    if not found:
        return None
    found = _by_sum(sums, found) or found
    if since and days:
        found = narrowed(found, lambda charge: charge.date >= max(d.first for d in days))
    found = _by_day(days, found) or found
    return narrowed(found, lambda charge: fits_card(card, charge.card))


def _named(said: Description, pool: Sequence[Charge], sums: Sequence[Sum]) -> list[Charge]:
    """A name that was only hinted at gives way to a sum that is exactly another charge's."""
    names = said.names
    named = [charge for charge in pool if charge.merchant in names]
    hinted = all(s <= STEM for clue in said.wanted for s in clue.names.values())
    elsewhere = _by_sum([s for s in sums if s.role is None], pool, EXACT)
    return [] if hinted and elsewhere and not _by_sum(sums, named) else named


def _names_a_stranger(said: Description, statement: Statement) -> bool:
    """While a charge is in hand, most names belong to the story."""
    clues = (c for c in said.wanted if not statement.current or c.request.link == "replaces")
    strangers = ((find_stranger(c.mention.words, may_be_bare=False), c) for c in clues)
    return any(s and s.firm and _is_proper(s.name, c.mention.words) for s, c in strangers)


def may_be_money(said: Sum) -> bool:
    return said.marked or any(r >= _TOO_SMALL_TO_GUESS or r % 1 for r in said.readings)


def _is_firm(said: Sum) -> bool:
    return said.marked or said.rough or max(said.readings) >= _TOO_SMALL_TO_GUESS


def _by_sum(sums: Sequence[Sum], charges: Sequence[Charge], at_least: float = 0.1) -> list[Charge]:
    latest = sums[-_MOST_SUMS:]
    fit = {c.amount: max((sum_fit(said, c.amount) for said in latest), default=0) for c in charges}
    return best([c for c in charges if fit[c.amount] >= at_least], lambda c: fit[c.amount])


def sum_fit(said: Sum, charged: Decimal) -> float:
    """`EXACT`, 1 for its whole part, a half for a fair rounding, or 0."""
    # Speech loses the point in "twenty four ninety nine".
    if charged in said.readings or (charged % 1 and charged * 100 in said.readings):
        return EXACT
    whole = [reading for reading in said.readings if reading % 1 == 0]
    if any(abs(reading - charged) < 1 for reading in whole):
        return 1
    slack = _GUESSED if said.rough else _ROUNDED
    rounded = (reading for reading in whole if said.rough or reading % 5 == 0)
    return 0.5 if any(abs(reading - charged) <= charged * slack for reading in rounded) else 0


def _by_day(days: Sequence[Days], charges: Sequence[Charge]) -> list[Charge]:
    """A charge may be posted a few days after it was made."""

    def gap(charge: Charge) -> int:
        gaps = (max((d.first - charge.date).days, (charge.date - d.last).days, 0) for d in days)
        return min(gaps, default=_POSTING_DAYS + 1)

    return best([c for c in charges if gap(c) <= _POSTING_DAYS], lambda charge: -gap(charge))


def fits_card(mention: Mention, card: Card) -> bool:
    """The digits are the surer clue: people often call a debit card a credit card."""
    if mention.card_endings:
        return any(card.last_four.endswith(_as_heard(ending)) for ending in mention.card_endings)
    return not mention.card_kinds or not set(mention.card_kinds).isdisjoint(words_of(card.kind))


def _as_heard(ending: str) -> tuple[str, ...]:
    """A transcriber may write one of four digits twice."""
    doubled = (n for n in range(1, len(ending)) if ending[n] == ending[n - 1] and len(ending) > 4)
    return (ending, *(ending[:n] + ending[n + 1 :] for n in doubled))

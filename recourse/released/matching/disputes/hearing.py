"""Folds each of a caller's turns into what they wish to dispute."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from lib.records import Charge, DisputeReason
from recourse.released.cues import only_asks_for_time
from recourse.released.matching.choices import LISTED, claims_all, queue
from recourse.released.matching.clauses import (
    Clause,
    affirms,
    agrees,
    contrasts,
    joined,
    rejects,
    split_clauses,
)
from recourse.released.matching.disputes.clues import Clues
from recourse.released.matching.disputes.descriptions import Description, describe, sort_out
from recourse.released.matching.disputes.overcharges import (
    implies_overcharge,
    with_amount_due,
    with_amounts_placed,
)
from recourse.released.matching.disputes.reasons import DISOWNED, dispute_reason
from recourse.released.matching.disputes.search import Search, fitting
from recourse.released.matching.disputes.statements import with_statement
from recourse.understanding.resolving.dispute_wish import DisputeWish
from recourse.understanding.resolving.merchants import find_merchants
from recourse.understanding.resolving.twins import distinct, in_time, repeats
from recourse.understanding.resolving.words import pattern

_NAMES_A_CHARGE = pattern(r"one|meant?|charge|payment|transaction|_")


@dataclass(frozen=True)
class _Turn:
    clauses: Sequence[Clause]
    charges: Sequence[Charge]
    taken: Collection[str]


def hear_dispute(
    wish: DisputeWish,
    text: str,
    charges: Sequence[Charge],
    today: date,
    day_first: bool = True,
    *,
    taken: Collection[str] = (),
) -> DisputeWish:
    """The wish after this turn. Of identical charges, one that is not `taken` is preferred."""
    if only_asks_for_time(text):
        return wish
    mentions = find_merchants(text, [charge.merchant for charge in charges])
    clauses = split_clauses(text, mentions, today, day_first)
    if wish.reason is None and implies_overcharge(clauses, charges):
        wish = replace(wish, reason="wrong_amount")
    turn = _Turn(clauses, charges, taken)
    search = Search.resumed(wish, charges, agreed=agrees(clauses))
    wanted, unwanted = sort_out(describe(clauses, charges, wish), wish)
    gone = [charge for description in unwanted for charge in _ruled_out(description, search)]
    if rejects(clauses) and not search.agreed:
        gone += search.current[:LISTED]
    if not wanted or (wish.settled and not gone and _only_adds(wanted[0], clauses)):
        wanted = [Description(), *wanted]
    slip = next((d.reason for d in unwanted if d.reason and not d.accepted), None)
    heard = _fold(wish, wanted[0], wanted[0].reason or slip, search.without(gone), turn)
    for said in wanted[1:]:
        extra = _fold(
            DisputeWish(), said, said.reason or heard.reason, search.beside(said.clues), turn
        )
        heard = queue(heard, [extra])
    if wish.settled and affirms(clauses) and heard.filing == wish.filing:
        return replace(wish, queued=heard.queued)
    return heard


def _only_adds(said: Description, clauses: Sequence[Clause]) -> bool:
    """Whether it is a further charge ("yes, and that one too"), and not a correction."""
    return said.identifies and any(c.adds for c in said.clauses) and not contrasts(clauses)


def _ruled_out(said: Description, search: Search) -> list[Charge]:
    return search.find(said.clues) if said.clues.pick else fitting(said.clues, search.charges)


def _fold(
    wish: DisputeWish, said: Description, given: DisputeReason | None, search: Search, turn: _Turn
) -> DisputeWish:
    reason = _reason(wish, given, turn.clauses)
    clues = said.clues
    if reason == "wrong_amount":
        clues = with_amounts_placed(said, wish, search)
    elif clues.due:
        clues = replace(clues, loose_amounts=(*clues.loose_amounts, clues.due))
    found = _found(wish, clues, said, search)
    originals = _originals(wish, found, clues, turn) if reason == "duplicate" else {}
    found, further = _choice(list(originals) or found, said, search, turn, reason)
    charge = found[0] if len(found) == 1 else None
    heard = DisputeWish(
        shortlist=_ids(found),
        missed=not found and (clues.describe or (wish.missed and not said.identifies)),
        reason=reason,
        original_id=originals[charge].transaction_id if charge in originals else None,
        queued=wish.queued,
        listed=_listed(found, clues, search),
    )
    heard = with_statement(heard, wish, said)
    if reason == "wrong_amount":
        heard = with_amount_due(heard, wish, clues, charge)
    alike = replace(heard, expected_amount=None, queued=())
    return queue(heard, [replace(alike, shortlist=_ids([other])) for other in further])


def _reason(
    wish: DisputeWish, given: DisputeReason | None, clauses: Sequence[Clause]
) -> DisputeReason | None:
    """Words that go with a yes only underline it, unless they bring a new kind of complaint."""
    specific = wish.reason not in (None, *DISOWNED)
    if given in DISOWNED and specific:
        return given if contrasts(clauses) else wish.reason
    if wish.settled and affirms(clauses) and given in DISOWNED:
        return wish.reason
    underlines = specific or (wish.reason is not None and given == "not_received")
    return wish.reason if wish.settled and agrees(clauses) and underlines else given or wish.reason


def _found(wish: DisputeWish, clues: Clues, said: Description, search: Search) -> list[Charge]:
    if wish.settled and clues.position is not None:
        stray = not _NAMES_A_CHARGE.search(joined(said.clauses)) and not contrasts(said.clauses)
        if stray or (search.agreed and not search.listed and not clues.describe):
            clues = replace(clues, position=None)
    if clues.relative == "other" and len(search.current) < len(wish.shortlist):
        clues = replace(clues, relative=None)  # Other than the one that they have just ruled out.
    all_ruled_out = wish.shortlist and not search.current
    if all_ruled_out and not (clues.describe or clues.pick):
        return list(search.listed)
    return search.find(clues)


def _originals(
    wish: DisputeWish, found: list[Charge], clues: Clues, turn: _Turn
) -> dict[Charge, Charge]:
    """For "charged twice": each charge that could be the repeat, with its original."""
    if not found:
        described = clues.describe or wish.shortlist or wish.missed
        said_now = dispute_reason(joined(turn.clauses)) == "duplicate"
        return (
            repeats(turn.charges, turn.charges, only_close=True)
            if said_now and not described
            else {}
        )
    everywhere = repeats(turn.charges, turn.charges)
    if all(charge in everywhere for charge in found):
        return {charge: everywhere[charge] for charge in found}
    return repeats(found, turn.charges)


def _choice(
    found: list[Charge],
    said: Description,
    search: Search,
    turn: _Turn,
    reason: DisputeReason | None,
) -> tuple[list[Charge], list[Charge]]:
    """The shortlist, and the charges that wait behind it when they claim them all."""
    if not found or reason == "duplicate" or not claims_all(said.clauses):
        return _in_order(distinct(found, turn.taken)), []
    if len(search.current) == 1 and found == list(search.current):
        others = search.listed or (search.nearby if said.clues.merchants else ())
        return found, [charge for charge in others[:LISTED] if charge not in found]
    claimed = _in_order(found)
    claimed = claimed if said.clues.merchants else claimed[:LISTED]
    return claimed[:1], claimed[1:]


def _in_order(found: list[Charge]) -> list[Charge]:
    """Oldest first, so that "first" and "last" are true both ways; but a long list, newest."""
    return sorted(found, key=in_time, reverse=len(found) > LISTED)


def _listed(found: list[Charge], clues: Clues, search: Search) -> tuple[str, ...]:
    if len(found) > 1:
        return _ids(found)
    if found:
        return _ids(search.listed) if found[0] in search.listed else ()
    if clues.merchants:
        return _ids(charge for charge in search.charges if charge.merchant in clues.names)
    return () if clues.stranger else _ids(search.listed or search.current)


def _ids(charges: Iterable[Charge]) -> tuple[str, ...]:
    return tuple(charge.transaction_id for charge in charges)

"""Folds a turn's requests into what a caller wishes to dispute."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from lib.records import Charge, DisputeReason
from recourse.understanding.reading import Reason, Request, Sum
from recourse.understanding.resolving.charges import (
    EXACT,
    Statement,
    clues_in,
    may_be_money,
    resolve,
    sum_fit,
)
from recourse.understanding.resolving.dispute_wish import DisputeWish, Note
from recourse.understanding.resolving.picking import (
    LISTED,
    Clue,
    Description,
    describe,
    narrowed,
    queue,
)
from recourse.understanding.resolving.twins import distinct, in_time, repeats

_A_NOTE = 10
DISOWNED = (None, "not_recognised", "not_made")
# These may be about less than the whole charge: what it should have been, or the cash that came.
OF_A_PART = ("wrong_amount", "cash_not_dispensed")


def fold(
    wish: DisputeWish,
    requests: Sequence[Request],
    charges: Sequence[Charge],
    *,
    reason: Reason | None = None,
    taken: Collection[str] = (),
) -> DisputeWish:
    """`reason` is the whole turn's. Of identical charges, one that is not `taken` is preferred."""
    clues = [clue for request in requests for clue in clues_in(request, charges)]
    statement = Statement.of(charges, wish.shortlist, wish.listed)
    # In "two from the florist, and the small one is fine", that is the smaller of those two.
    named = {name for clue in clues if clue.request.role != "excluded" for name in clue.names}
    among = statement.listed or [charge for charge in charges if charge.merchant in named]
    excluded = [clue for clue in clues if clue.request.role == "excluded"]
    is_compared = any(clue.mention.pointer and not clue.names for clue in excluded)
    gone = _ruled_out(excluded, replace(statement, listed=among) if is_compared else statement)
    first, *further = describe(
        (clue for clue in clues if clue.request.role != "excluded"),
        lambda last, clue: _has_a_sum_of_its_own(last, clue, charges),
    )
    if further and _reason(first, None) == "made" and _reason(further[0], None) in DISOWNED[1:]:
        gone += resolve(first, statement) or []  # They own up to this one, and disown the next.
        first, *further = further
    if wish.settled and not gone and _only_adds(first, statement):
        first, further = Description(), [first, *further]
    if gone and _is_asked_for_outright(first, statement, gone):
        gone = []
    heard = _fold(
        wish, first, statement.without(gone), _reason(first, None if further else reason), taken
    )
    is_inherited = _reason(first, None) is None and heard.shortlist != wish.shortlist
    own = None if is_inherited else heard.reason
    told = (own, *(_reason(said, None) for said in further), reason, heard.reason)
    last_reason: Reason | None = next((each for each in told if each), None)
    if own is None and further and first.clues:
        heard = _fold(wish, first, statement.without(gone), last_reason, taken)
    for said in further:
        last_reason = _reason(said, None) or last_reason
        beside = statement if said.pointer or said.position is not None else Statement(charges)
        heard = queue(heard, [_fold(DisputeWish(), said, beside, last_reason, taken)])
    return heard


def _ruled_out(clues: Sequence[Clue], statement: Statement) -> list[Charge]:
    """A bare "not that one" means the charge that was read back."""
    anew = Statement(statement.charges, listed=statement.listed or statement.nearby)
    found = [resolve(Description([clue]), anew) for clue in clues]
    if clues and all(charges is None for charges in found):
        return list(statement.current) if len(statement.current) == 1 else []
    # "The first Zippy one is fine" must not take every Zippy charge with it.
    return [c for charges in found if charges for c in charges]


def _is_asked_for_outright(said: Description, statement: Statement, gone: list[Charge]) -> bool:
    """Then a remark beside it does not rule it out."""
    found = resolve(said, statement) or []
    days = said.values(lambda mention: mention.days)
    is_dated = len(found) == 1 and any(day.first == found[0].date == day.last for day in days)
    return is_dated or (bool(found) and resolve(said, statement.without(gone)) == [])


def _has_a_sum_of_its_own(last: Description, clue: Clue, charges: Sequence[Charge]) -> bool:
    """As in "the 45 one and the 12.80"."""
    if clue.request.link != "adds" or any(r.reason == "wrong_amount" for r in last.requests):
        return False
    billed = [
        {c for c in charges for said in sums if sum_fit(said, c.amount) >= 1}
        for sums in (last.values(lambda mention: mention.sums), clue.mention.sums)
    ]
    return all(billed) and billed[0].isdisjoint(billed[1])


def _only_adds(said: Description, statement: Statement) -> bool:
    """Whether it is a further charge ("yes, and the taxi too"), and not a correction."""
    if not said.is_linked("adds") or said.is_linked("replaces"):
        return False
    found = resolve(said, statement)
    return found is not None and set(found).isdisjoint(statement.current)


def _reason(said: Description, overall: Reason | None) -> Reason | None:
    """The turn as a whole knows a cause from its consequence, which a clause does not."""
    given = [request.reason for request in said.requests if request.reason]
    if "made" in (overall, *given):
        claims = (r for r in (overall, *reversed(given)) if r not in (*DISOWNED, "made", "unclear"))
        return next(claims, "made")
    if "refund_not_received" in given and overall in ("not_received", "cancelled", None):
        return "refund_not_received"
    if "cancelled" in given and "not_made" in given[given.index("cancelled") :]:
        return "cancelled"  # "I cancelled, and they took it without my leave."
    if given.count("cancelled") > given.count("not_made") > 0:
        return "cancelled"  # "I never used it" is then part of the story.
    if "not_made" in given and overall in ("cancelled", "unclear", None):
        return "not_made"
    clear = [reason for reason in given if reason != "unclear"]
    if overall not in (None, "unclear") and not (said.is_linked("replaces") and clear):
        return overall
    return clear[-1] if clear else overall or next(iter(given), None)


def _fold(
    wish: DisputeWish,
    said: Description,
    statement: Statement,
    given: Reason | None,
    taken: Collection[str],
) -> DisputeWish:
    reason, vague = _settled_reason(wish, said, given)
    found = resolve(said, statement, since=reason == "cancelled")
    sums = said.values(lambda mention: mention.sums, story_too=True)
    is_about_the_sum = reason in OF_A_PART and len(statement.current) == 1
    if is_about_the_sum and not said.names and not _picks_another(said, found, sums, wish):
        found = None
    missed = found == [] or (found is None and wish.missed and not statement.current)
    if found is None:
        found = list(statement.current or (statement.listed if wish.settled else ()))
    if given in DISOWNED[1:] and statement.current and set(found).isdisjoint(statement.current):
        # Said of another charge, it underlines nothing. One that takes its place keeps the reason.
        reason, vague = _settled_reason(DisputeWish(), said, given)
    if said.pointer == "all" and not said.names:
        found = narrowed(found, lambda charge: charge.card.card_id == wish.card_id)
    in_hand = found == list(statement.current)
    # Whoever paid twice over would not name a lower sum.
    is_open = reason in (None, "paid_otherwise") and len(found) == 1
    if is_open and _is_less_than_billed([*filter(may_be_money, sums)], found[0], said, in_hand):
        reason, vague = "wrong_amount", False
    originals = _originals(found, statement, missed) if reason == "duplicate" else {}
    found, further = _choice(list(originals) or found, said, statement, taken, reason)
    charge = found[0] if len(found) == 1 else None
    heard = DisputeWish(
        shortlist=_ids(found),
        missed=missed,
        reason=reason,
        vague=vague,
        original_id=originals[charge].transaction_id if charge in originals else None,
        queued=wish.queued,
        card_id=wish.card_id,
        listed=_ids(
            found if len(found) > 1 else statement.listed if charge in statement.listed else ()
        ),
    )
    heard = _with_statement(heard, wish, said)
    if reason == "wrong_amount":
        heard = _with_amount_due(heard, wish, sums, charge)
    elif reason == "cash_not_dispensed":
        heard = _with_cash_given(heard, wish, sums, charge)
    alike = replace(heard, expected_amount=None, queued=())
    return queue(heard, [replace(alike, shortlist=_ids([other])) for other in further])


def _settled_reason(
    wish: DisputeWish, said: Description, given: Reason | None
) -> tuple[DisputeReason | None, bool]:
    """The reason, and whether something is wrong that no reason has been found for yet."""
    if given is None:
        return wish.reason, wish.vague
    if given == "made" and wish.reason in DISOWNED:
        return None, True
    if given == "made" or given == "unclear":
        return wish.reason, wish.reason is None
    # What they add to a complaint mostly underlines it.
    underlines = given in (*DISOWNED, "other") and not said.is_linked("replaces")
    if underlines and wish.reason not in DISOWNED:
        return wish.reason, False
    return given, False


def _picks_another(
    said: Description, found: list[Charge] | None, sums: Sequence[Sum], wish: DisputeWish
) -> bool:
    """Once an overcharge is in hand, a bare sum is what it should have been."""
    if not (found and sums):
        return bool(found)
    is_exact = any(sum_fit(each, found[0].amount) >= 1 and not each.role for each in sums)
    return is_exact and said.is_linked("replaces") and wish.expected_amount is not None


def _is_less_than_billed(
    sums: Sequence[Sum], charge: Charge, said: Description, in_hand: bool
) -> bool:
    """With no reason given, a charge beside a lower sum says that it was too much."""
    lower = [s for s in sums if min(s.readings) < charge.amount and not sum_fit(s, charge.amount)]
    beside = len(sums) == 2 and any(sum_fit(each, charge.amount) >= 1 for each in sums)
    beside |= in_hand and any(s.marked and not s.rough for s in lower)
    is_money = any(s.marked or min(s.readings) * 2 >= charge.amount for s in lower)
    return any(s.role for s in lower) or (beside and is_money and not said.is_linked("replaces"))


def _originals(found: list[Charge], statement: Statement, missed: bool) -> dict[Charge, Charge]:
    """For "charged twice": each charge that could be the repeat, with its original."""
    charges = statement.charges
    if not found:
        return {} if missed else repeats(charges, charges, only_close=True)
    everywhere = repeats(charges, charges)
    if all(charge in everywhere for charge in found):
        return {charge: everywhere[charge] for charge in found}
    return repeats(found, charges)


def _choice(
    found: list[Charge],
    said: Description,
    statement: Statement,
    taken: Collection[str],
    reason: DisputeReason | None,
) -> tuple[list[Charge], list[Charge]]:
    """The shortlist, and the charges that wait behind it when they claim them all."""
    if said.pointer == "other":
        found = [charge for charge in found if charge.transaction_id not in taken] or found
    if len(found) == len(said.places) > 1:
        return found[:1], found[1:]
    if not found or reason == "duplicate" or said.pointer != "all":
        different = distinct(found, taken)
        # A list that has been read out keeps its order, so that its numbers keep their meaning.
        if set(different) == set(statement.current):
            return list(statement.current), []
        return _in_order(different), []
    if len(statement.current) == 1 and found == list(statement.current):
        others = statement.listed or (statement.nearby if said.names else ())
        return found, [charge for charge in others[:LISTED] if charge not in found]
    is_bounded = said.names or said.values(lambda mention: mention.days)
    claimed = sorted(found, key=in_time) if is_bounded else _in_order(found)[:LISTED]
    return claimed[:1], claimed[1:]


def _in_order(found: list[Charge]) -> list[Charge]:
    """Oldest first, so that "first" and "last" are true both ways; but a long list, newest."""
    return sorted(found, key=in_time, reverse=len(found) > LISTED)


def _with_statement(heard: DisputeWish, before: DisputeWish, said: Description) -> DisputeWish:
    """Adds what this turn tells, and drops what was about a charge that is no longer meant."""
    told = " ".join(dict.fromkeys(request.said for request in said.requests if request.said))
    is_particular = said.names or said.values(lambda m: (*m.sums, *m.days), story_too=True)
    new = Note(told.removeprefix("and ").strip(" ,;"), heard.shortlist if is_particular else None)
    kept = {
        note.text: note
        for note in (*before.notes, new)
        if note.text
        and (note.about in (None, heard.shortlist) or {*heard.shortlist} & {*(note.about or ())})
    }
    return replace(heard, notes=tuple(kept.values()), statement=" ".join(kept))


def _with_amount_due(
    heard: DisputeWish, before: DisputeWish, sums: Sequence[Sum], charge: Charge | None
) -> DisputeWish:
    """People say both amounts in any order, so the charge decides which is which."""
    switched = before.settled and before.shortlist != heard.shortlist
    if charge is None:
        return replace(heard, sums=(*before.sums, *sums)[-LISTED:])
    expected = None if switched else before.expected_amount
    sums = [
        s
        for s in (*before.sums, *sums)
        if s.role or sum_fit(s, charge.amount) < 0.5 + s.marked * 0.5
    ]
    lower = [(s, r) for s in sums if (r := _reading_below(s, charge.amount)) is not None]
    likely = [pair for pair in lower if pair[0].role] or [p for p in lower if p[0].marked] or lower
    if likely:
        said, value = likely[-1]
        expected = charge.amount - value if said.role == "excess" else value
    return replace(heard, expected_amount=expected)


def _with_cash_given(
    heard: DisputeWish, before: DisputeWish, sums: Sequence[Sum], charge: Charge | None
) -> DisputeWish:
    """Of "it gave me 200, so I'm 100 short", the first is the cash. With none, all is disputed."""
    money = [said for said in (*before.sums, *sums) if said.marked or min(said.readings) >= _A_NOTE]
    if charge is None:
        return replace(heard, sums=tuple(money[-LISTED:]))
    lower = ((said, _reading_below(said, charge.amount)) for said in money)
    given = (
        charge.amount - r if said.role == "excess" else r for said, r in lower if r is not None
    )
    earlier = before.expected_amount if before.shortlist == heard.shortlist else None
    return replace(heard, expected_amount=next(given, earlier))


def _reading_below(said: Sum, charged: Decimal) -> Decimal | None:
    """Of the readings of "twelve fifty", only one is less than the charge."""
    if sum_fit(said, charged) == EXACT:
        return None
    return next((reading for reading in said.readings if reading < charged), None)


def _ids(charges: Iterable[Charge]) -> tuple[str, ...]:
    return tuple(charge.transaction_id for charge in charges)


def which_of(
    wish: DisputeWish, requests: Sequence[Request], charges: Sequence[Charge]
) -> tuple[str, ...]:
    """Which of the disputed charges in `wish.listed` are meant, or else which other charge is."""
    disputed = [charge for charge in charges if charge.transaction_id in wish.listed]
    statement = Statement.of(disputed, wish.shortlist, wish.listed)
    clues = [clue for request in requests for clue in clues_in(request, charges)]
    gone = _ruled_out([c for c in clues if c.request.role == "excluded" and c.names], statement)
    said = Description([clue for clue in clues if clue.request.role != "excluded"])
    if said.pointer == "all":
        return wish.listed
    found = resolve(said, statement.without(gone))
    if found == [] and (names := said.names):
        return _ids(charge for charge in charges if charge.merchant in names)
    # In "I filed it on Monday" or "the 40 dollars came back", a figure may be anything's.
    left = [charge for charge in statement.current or disputed if charge not in gone]
    return _ids(found or left or statement.without(gone).charges) or wish.shortlist

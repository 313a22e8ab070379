"""Folds a turn's requests into what a customer wishes to return or exchange."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from lib.records import Item, ReturnReason
from lib.return_terms import SHOPS_FAULT
from recourse.understanding.reading import EXCHANGES, Condition, Remedy, Request
from recourse.understanding.resolving.exchanges import with_replacement
from recourse.understanding.resolving.items import Purchases, is_compared, resolve
from recourse.understanding.resolving.picking import LISTED, Clue, Description, describe, queue
from recourse.understanding.resolving.return_wish import ReturnWish
from recourse.understanding.resolving.shelves import Shelf

# The weightiest first, for "it's torn, and I never liked it".
_REASONS: Mapping[Condition, ReturnReason] = {
    "wrong_item": "wrong_item",
    "faulty": "faulty",
    "too_small": "too_small",
    "too_big": "too_large",
    "not_as_described": "not_as_described",
    "unwanted": "changed_mind",
}


def fold(
    wish: ReturnWish,
    requests: Sequence[Request],
    purchases: Purchases,
    *,
    filed: Collection[str] = (),
    changing: bool = False,
    offered: Sequence[str] = (),
) -> ReturnWish:
    """`offered` holds the SKUs just listed. `changing` says that a `filed` return is to change."""
    # Of identical lines, a change is for the one with a return, and a new return for another.
    taken = [i.item_id for i in purchases.items if i.item_id not in filed] if changing else filed
    purchases = purchases.with_in_play(wish.shortlist, wish.listed)
    clues = [clue for request in requests for clue in purchases.clues_in(request)]
    clues = _with_kept_items_excluded(clues, purchases, filed)
    excluded = [clue for clue in clues if clue.request.role == "excluded"]
    first, *further = describe((c for c in clues if c not in excluded), lambda *_: False)
    gone = _ruled_out(excluded, first, purchases, wish)
    if wish.settled and not gone and _only_adds(first, purchases):
        first, further = Description(), [first, *further]
    # A request made of a later item holds for the first too.
    shared = next(filter(None, map(_remedy, further)), None) if first.clues else None
    is_shared = not wish.resolution and shared in ("refund", "store_credit")
    start = _with_remedy(wish, shared) if is_shared else wish
    heard = last = _fold(start, first, purchases, gone, taken, offered)
    heard = _less_those_kept(heard, excluded, purchases)
    for said in further:
        beside = purchases if said.pointer else purchases.with_in_play(())
        last = _fold(replace(last.for_another_item(), queued=()), said, beside, gone, taken, ())
        heard = queue(heard, [last])
    return heard


def _with_kept_items_excluded(
    clues: list[Clue], purchases: Purchases, filed: Collection[str]
) -> list[Clue]:
    """Beside another wish, "I'm keeping the coat" only rules it out, unless it has a return."""
    returning = {item.name for item in purchases.items if item.item_id in filed}
    others = [c for c in clues if c.request.role == "wanted" and c.request.remedy != "keep"]
    goes_on = any(c.request.remedy or c.request.link == "replaces" or c.names for c in others)

    def is_only_kept(clue: Clue) -> bool:
        meant = clue.best_names or {item.name for item in purchases.current}
        return clue.request.remedy == "keep" and returning.isdisjoint(meant)

    def settled(clue: Clue) -> Request:
        request = clue.request
        if request.remedy != "keep":
            return request
        if request.role == "excluded" and not returning.isdisjoint(clue.best_names):
            return replace(request, role="wanted")
        rules_out = request.role == "excluded" or (goes_on and is_only_kept(clue))
        return replace(request, role="excluded", remedy=None) if rules_out else request

    kept = {name for c in clues if c.request.remedy == "keep" for name in c.best_names} & returning

    def changes_nothing(clue: Clue) -> bool:
        """As in "but still return the jeans", which are on their way."""
        names = {*clue.best_names}
        return (
            bool(kept and names) and clue.request.remedy == "refund" and names <= returning - kept
        )

    return [replace(clue, request=settled(clue)) for clue in clues if not changes_nothing(clue)]


def _ruled_out(
    excluded: Sequence[Clue], wanted: Description, purchases: Purchases, wish: ReturnWish
) -> list[Item]:
    """A bare "not that one" means the item that was read back, unless a size or colour follows."""
    anew = purchases.with_in_play((), wish.listed)
    if names := wanted.names:
        anew = replace(anew, current=[i for i in purchases.items if i.name in names])
    elif len(purchases.current) > 1:
        anew = purchases
    found = [resolve(Description([c]), anew) for c in excluded if not c.request.quantity]
    if found and not any(found):
        goes_on = _remedy(wanted) or wish.replacements
        return list(purchases.current) if wish.settled and not goes_on else []
    return [item for items in found if items for item in items]


def _only_adds(said: Description, purchases: Purchases) -> bool:
    """Whether it is a further item ("yes, and the socks too"), and not a correction."""
    if not said.is_linked("adds") or said.is_linked("replaces"):
        return False
    found = resolve(said, purchases) if said.names or said.pointer == "other" else None
    return found is not None and set(found).isdisjoint(purchases.current)


def _remedy(said: Description) -> Remedy | None:
    """The last that was named. To "send it back for a medium" is an exchange, in either order."""
    named = [clue.request for clue in said.wanted if clue.request.remedy]
    corrected = max((at for at, r in enumerate(named) if r.link == "replaces"), default=0)
    remedies = [request.remedy for request in named[corrected:]]
    if "no_exchange" in remedies:
        remedies = [remedy for remedy in remedies if remedy not in EXCHANGES]
    ranked = ("size_up", "size_down", "same_again", "exchange", "store_credit", "keep", "refund")
    if remedies[-1:] == ["refund"] and remedies.count("refund") == 1 and len(remedies) > 1:
        return "refund"
    return next((r for r in ranked if r in remedies), remedies[-1] if remedies else None)


def _fold(
    wish: ReturnWish,
    said: Description,
    purchases: Purchases,
    gone: Sequence[Item],
    taken: Collection[str],
    offered: Sequence[str],
) -> ReturnWish:
    if not wish.settled and is_compared(said, purchases):
        said = Description(
            [
                replace(c, request=replace(c.request, remedy=None))
                if c.mention.pointer and c.request.remedy in EXCHANGES
                else c
                for c in said.clues
            ]
        )
    remedy = _remedy(said)
    exchanging = remedy in EXCHANGES or (wish.resolution == "exchange" and remedy is None)
    found = resolve(said, purchases, choosing=wish.settled and exchanging and not gone)
    missed = found == [] or (found is None and wish.missed)
    if found is None:
        found = [item for item in purchases.current if item not in gone]
        found = found or [item for item in purchases.nearby if item not in gone]
    found, further = _choice([item for item in found if item not in gone] or found, said, taken)
    shortlist = _ids(found)
    answering = shortlist == wish.shortlist
    listed = shortlist if len(found) > 1 else wish.listed if {*shortlist} <= {*wish.listed} else ()
    start = wish.for_another_item() if wish.settled and not answering else wish
    start = replace(start, shortlist=shortlist, missed=missed and not found, listed=listed)
    start = _with_why(_with_remedy(start, remedy), said)
    if not start.settled:
        waiting = (r for r in said.requests if r.remedy in EXCHANGES or r.quantity)
        return replace(start, pending=(*start.pending, *waiting)[-3:])
    heard, *rest = (
        _with_details(
            replace(start, shortlist=_ids([item])), said, purchases.shelf(item), offered, answering
        )
        for item in found + further
    )
    return queue(heard, [replace(extra, queued=()) for extra in rest])


def _choice(
    found: list[Item], said: Description, taken: Collection[str]
) -> tuple[list[Item], list[Item]]:
    """The shortlist, and the items that wait behind it when they mean several."""
    free = [item for item in found if item.item_id not in taken] or found
    if len(found) == len(said.places) > 1:
        return found[:1], found[1:]
    if said.pointer == "all" and (
        said.names or len({item.order_id for item in free}) == 1 or len(free) <= LISTED
    ):
        return free[:1], free[1:]
    preferred = free if said.pointer == "other" else sorted(found, key=lambda i: i.item_id in taken)
    different = {(item.name, item.variant, item.order_id): item for item in reversed(preferred)}
    if len(different) == 1 and found[0].quantity == 1:
        return free[:1], free[1 : said.latest(lambda request: request.quantity) or 1]
    return [item for item in found if item in different.values()], []


def _with_remedy(wish: ReturnWish, remedy: Remedy | None) -> ReturnWish:
    if remedy == "keep":
        return wish.resolved_as(None, cancel=True)
    if remedy == "refund":
        return wish.resolved_as("return")
    if remedy == "store_credit":
        return wish.resolved_as(remedy)
    if remedy in EXCHANGES:
        return wish.resolved_as("exchange")
    refused = {"no_refund": "return", "no_exchange": "exchange"}.get(remedy or "")
    return wish.resolved_as(None) if refused and refused == wish.resolution else wish


def reason_in(requests: Iterable[Request]) -> ReturnReason | None:
    conditions = {request.condition for request in requests}
    return next((reason for said, reason in _REASONS.items() if said in conditions), None)


def _with_why(wish: ReturnWish, said: Description) -> ReturnWish:
    telling = [request for request in said.requests if request.condition]
    why = " ".join(request.mention.words for request in telling).strip(" ,.;")
    fit = next((r.condition for r in telling if r.condition in ("too_small", "too_big")), None)
    given = reason_in(telling)
    return replace(
        wish,
        faulty=wish.faulty or given in SHOPS_FAULT,
        why=wish.why if wish.why in SHOPS_FAULT else given or wish.why,
        reason=wish.reason if why in wish.reason else f"{wish.reason} {why}".strip(),
        step=wish.step if fit is None else 1 if fit == "too_small" else -1,
    )


def _with_details(
    wish: ReturnWish, said: Description, shelf: Shelf, offered: Sequence[str], answering: bool
) -> ReturnWish:
    """The quantity and the replacement. `answering` means that the item was already known."""
    if wish.pending:
        earlier = Description([Clue(request) for request in wish.pending])
        wish = _with_details(replace(wish, pending=()), earlier, shelf, (), answering=False)
    ordered, count = shelf.item.quantity, said.latest(lambda request: request.quantity)
    is_bare = answering and wish.quantity is None and not offered and said.position is not None
    if ordered > 1 and is_bare and (said.position or 0) >= 0:
        return replace(wish, quantity=(said.position or 0) + 1)
    if ordered > 1 and (count or said.pointer == "all"):
        wish = replace(wish, quantity=count or ordered, rest=not count)
    is_other, adds = said.pointer == "other", said.is_linked("adds")
    if ordered > 1 and ((adds and (count or is_other)) or (count and is_other)):
        wish = replace(wish, more=True)
    return with_replacement(wish, shelf, said, offered, answering)


def _less_those_kept(
    wish: ReturnWish, excluded: Sequence[Clue], purchases: Purchases
) -> ReturnWish:
    """As in "I'm keeping two of the three"."""
    kept = next((clue.request.quantity for clue in excluded if clue.request.quantity), None)
    item = next((item for item in purchases.items if (item.item_id,) == wish.shortlist), None)
    if kept and item and kept < item.quantity and wish.quantity is None:
        return replace(wish, quantity=item.quantity - kept)
    return wish


def _ids(items: Iterable[Item]) -> tuple[str, ...]:
    return tuple(item.item_id for item in items)

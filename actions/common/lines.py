"""Which trade a request belongs to, where one assistant serves both."""

from __future__ import annotations

from actions.common.identity import identity
from actions.common.turn import Message, Turn
from actions.common.visit import Focus, Visit
from lib.policy import Line
from lib.records import Account
from recourse.understanding import topics
from recourse.understanding.resolving import charges
from recourse.understanding.resolving.items import Purchases

_ONLY_OF_A_CHARGE = ("not_made", "not_recognised", "duplicate")


def holds_anything(account: Account, line: Line) -> bool:
    return bool(account.cards if line == "bank" else account.items)


def names_a_record(
    visit: Visit, message: Message, *, in_a_story_too: bool = True, among: Account | None = None
) -> bool:
    """By its name, its order or its exact amount."""
    account, reading = among or visit.account, message.reading
    requests = [r for r in reading.requests if r.role == "wanted" or in_a_story_too]
    if visit.line == "shop":
        purchases = Purchases(account.items, account.variants)
        return any(clue.names for request in requests for clue in purchases.clues_in(request))
    sums = [
        said for r in requests for said in r.mention.sums if said.marked or max(said.readings) % 1
    ]
    return any(
        charge.amount in said.readings for said in sums for charge in account.charges
    ) or any(
        clue.names for request in requests for clue in charges.clues_in(request, account.charges)
    )


def hands_over(turn: Turn, flow: str) -> bool:
    """Passes a request to the other trade if it is theirs: "refund" and "never came" suit both."""
    line = topics.line_of(flow)
    other = topics.OTHER_LINE[line] if line else None
    twin = topics.twin(flow, other) if other in turn.settings.open_lines and other else None
    handed = (turn.slots.get("follow_up") or {}).get("from_other_line")
    if not (line and other and twin) or (handed and turn.slots["follow_up"]["flow"] == flow):
        return False
    message = turn.opener((flow,))
    if not _belongs_to(turn, other, line, message, is_new=flow in topics.FILE.values()):
        return False
    if twin == "return_item" and message.reading.reason == "not_received":
        twin = "order_status"
    turn.follow_with(twin, message.words, at=message.at, from_other_line=True)
    return True


def _is_about_goods(visit: Visit, message: Message) -> bool:
    reading, turn = message.reading, visit.turn
    if (focus := turn.load("focus", Focus)) and focus.line == "shop" and focus.refused:
        return True
    is_told = reading.reason == "not_received" or any(
        r.remedy or r.condition for r in reading.requests
    )
    return is_told or bool(identity(turn, "shop") and names_a_record(Visit(turn, "shop"), message))


def _belongs_to(turn: Turn, other: Line, line: Line, message: Message, *, is_new: bool) -> bool:
    if line == "bank" and message.birth_date:
        return False
    if identity(turn, line):
        visit = Visit(turn, line)
        if not holds_anything(visit.account, line):
            # A shopper's trouble with a payment is no return, unless it is about the goods.
            is_of_money = is_new and line == "bank" and not _is_about_goods(visit, message)
            return holds_anything(visit.account, other) and not is_of_money
        is_one_account = identity(turn, other) == visit.identity
        if (is_one_account and not holds_anything(visit.account, other)) or names_a_record(
            visit, message
        ):
            return False
    if identity(turn, other) is None:
        return False
    focus = turn.load("focus", Focus)
    goes_on = not is_new and focus is not None and focus.line == other and focus.filed
    # Nobody disowns a purchase to a shop, whatever it is called.
    disowns = line == "bank" and message.reading.reason in _ONLY_OF_A_CHARGE
    return goes_on or (not disowns and names_a_record(Visit(turn, other), message))

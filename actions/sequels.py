"""What a turn that asks for nothing by itself means, given what went before and their records."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from actions.cards import BLOCK
from actions.common import lines
from actions.common.errands import Errand
from actions.common.identity import identity
from actions.common.turn import Turn
from actions.common.visit import Focus, Visit
from actions.disputes import DISPUTE
from actions.return_choice import RETURN
from recourse.constraints import load_constraints
from recourse.errors import ServiceUnavailable
from recourse.understanding import topics
from recourse.understanding.reading import Request

ERRANDS: tuple[Errand[Any], ...] = (BLOCK, DISPUTE, RETURN)
# Never the hint to block a card: it follows a filing, where a repeated yes must start nothing.
_OFFERS = {
    "utter_exception_is_for_desk": "talk_to_desk",
    "utter_can_dispute": "dispute_charge",
    "utter_can_return": "return_item",
    "utter_exception_to_dispute": "dispute_charge",
    "utter_exception_to_return": "return_item",
    "utter_card_has_no_block": "block_card",
    "utter_nothing_to_replace": "block_card",
    "utter_there_is_more_to_hear": topics.ANSWER,
}
_TOLD_OF_A_RECORD = {
    *("utter_charges", "utter_price_paid", "utter_last_day_to_return", "utter_in_stock"),
    *("utter_delivery", "utter_shipped", "utter_refund_estimate"),
}


def take_up(turn: Turn, *, by_name_too: bool = True, only_to_undo: bool = False) -> bool:
    """Hands the turn to the flow that it is about. Any that writes will read back first."""
    if turn.latest.answered or turn.latest.is_command:
        return False
    reading = turn.latest.reading
    asks_more = any(request.remedy or request.link == "replaces" for request in reading.requests)
    if reading.stance == "yes" and not asks_more and (offered := _offered(turn)):
        turn.follow_with(offered, afresh="utter_offer_to_carry_on" in turn.last_responses())
        return True
    for line in turn.settings.open_lines:
        if identity(turn, line):
            with suppress(ServiceUnavailable):
                visit = Visit(turn, line)
                flow = _second_thought(visit) or (None if only_to_undo else _going_on(visit))
                if flow := flow or (_by_their_records(visit) if by_name_too else None):
                    turn.follow_with(flow, turn.latest.words)
                    return True
    return False


def _offered(turn: Turn) -> str | None:
    responses = turn.last_responses()
    guessed = {"utter_clarify", "utter_offer_to_carry_on"} & set(responses)
    offered = (_OFFERS[name] for name in responses if name in _OFFERS)
    return turn.slots.get("guess") if guessed else next(offered, None)


def _second_thought(visit: Visit) -> str | None:
    """Just after a filing, "no wait" or "not that one" asks for it to be undone."""
    turn, focus, reading = visit.turn, visit.focus, visit.turn.latest.reading
    if not (focus and focus.filed):
        return _pressing(turn, focus)
    if "insists" in reading.signals:
        return topics.LATEST_FILING
    excluded = [request for request in reading.requests if request.role == "excluded"]
    denies = excluded or reading.stance == "no"
    corrects = denies and "leaves" not in reading.signals and _corrects(visit)
    just_now = turn.is_recent(turn.slots.get("written_at"), 1)
    takes_back = "takes_back" in reading.signals and turn.is_recent(turn.slots.get("written_at"), 2)
    if not (takes_back or (just_now and (corrects or "refrains" in reading.signals))):
        return None
    if focus.kind == "card_block":
        return None if corrects or not takes_back else "block_status"
    if focus.kind == "dispute" and corrects and (left := DISPUTE.left_lately(turn)):
        meant = DISPUTE.fold(visit, left, turn.latest)
        is_another = not {*meant.shortlist} <= {*visit.filed_subjects("dispute")}
        DISPUTE.set_aside(turn, meant, instead=is_another)
    return topics.UNDO[visit.line]


def _corrects(visit: Visit) -> bool:
    """Whether it picks out anything. "No, it's all fine" does not."""
    message = visit.turn.latest
    return lines.names_a_record(visit, message) or any(
        map(_is_particular, message.reading.requests)
    )


def _is_particular(request: Request) -> bool:
    said = request.mention
    if request.role != "wanted":
        return request.role == "excluded" and request.link == "replaces"
    points = said.pointer not in (None, "all") or said.position is not None
    return bool(points or said.sums or said.days or said.card_kinds or request.remedy)


def _pressing(turn: Turn, focus: Focus | None) -> str | None:
    if focus and focus.awaited and "takes_back" in turn.latest.reading.signals:
        return "change_order"
    if not (focus and "insists" in turn.latest.reading.signals):
        return None
    return "block_card" if focus.kind == "card_block" else topics.FILE[focus.line]


def _going_on(visit: Visit) -> str | None:
    """After a no, a filing or an answer: "sorry, the credit card", "and the socks"."""
    turn, reading = visit.turn, visit.turn.latest.reading
    is_of_a_list = "utter_charges_at_risk" in turn.last_responses()
    roles = {request.role for request in reading.requests}
    if "wanted" not in roles and not (is_of_a_list and "excluded" in roles):
        return _after_all(visit)
    owns_them = reading.stance == "no" or any(r.reason == "made" for r in reading.requests)
    if owns_them and is_of_a_list:
        return None
    for errand in (errand for errand in ERRANDS if errand.line == visit.line):
        if (left := errand.left_lately(turn)) is None:
            continue
        heard = errand.fold(visit, left, turn.latest)
        if errand.essence(heard) != errand.essence(left) or heard.queued:
            moved = heard.shortlist != left.shortlist or heard.queued
            asks_again = moved and not reading.guess and _was_told_of_a_record(turn)
            return topics.ANSWER if asks_again else errand.flows[0]
        if reading.guess in errand.flows:
            return reading.guess
    return None


def _was_told_of_a_record(turn: Turn) -> bool:
    return not _TOLD_OF_A_RECORD.isdisjoint(turn.last_responses())


def _after_all(visit: Visit) -> str | None:
    """Just after a no, an "OK" only acknowledges. "Go ahead and file it" thinks better of it."""
    turn, reading = visit.turn, visit.turn.latest.reading
    urges = reading.stance == "yes" and reading.length != "brief"
    if not urges or {"thanks", "leaves"} & set(reading.signals):
        return None
    denials = {constraint.utter_on_user_denial for constraint in load_constraints().values()}
    left = (errand.flows[0] for errand in ERRANDS if errand.left_lately(turn))
    return next(left, None) if denials & set(turn.last_responses()) else None


def _by_their_records(visit: Visit) -> str | None:
    message = visit.turn.latest
    if {"takes_back", "refrains", "waits"} & set(message.reading.signals):
        return None
    guess = message.reading.guess and topics.twin(message.reading.guess, visit.line)
    # A story that merely names a shop or an item asks for nothing, unless it sounds like a request.
    named = lines.names_a_record(visit, message, in_a_story_too=bool(guess))
    return (guess or topics.FILE[visit.line]) if named else None

"""What each label of the examples stands for, and how the trade in hand bears on its odds."""

from __future__ import annotations

from collections.abc import Mapping

from lib.policy import Line
from recourse.understanding import topics
from recourse.understanding.learning.model import Odds
from recourse.understanding.reading import Context, Signal, Stance, Topic

OTHER, POINT, EXCLUDE, BACKGROUND = "other", "point", "exclude", "background"
STANCES: Mapping[str, Stance] = {"yes": "yes", "no": "no", "unsure": "unsure"}
SIGNALS: Mapping[str, Signal] = {
    **{flow: signal for signal, flow in topics.OF_SIGNAL.items()},
    "wait": "waits",
    "insist": "insists",
    "refrain": "refrains",
    "hear_rest": "wants_rest",
}
# What the tag of a signal's own facet adds to it.
FURTHER_SIGNALS: Mapping[str, Signal] = {
    "complaint": "complains",
    "distress": "in_distress",
    "anything": "wonders",
}
# By act, and then by the tag of its own facet. The first is for when no tag stands out.
TOPICS: Mapping[str, Mapping[str, Topic]] = {
    "charge_question": {
        "details": "charge_details",
        "spending": "spending",
        "latest": "latest_charges",
    },
    "item_question": {
        "details": "item_details",
        "price": "price",
        "arrival": "arrival",
        "deadline": "deadline",
    },
    "refund_question": {"timing": "refund_timing", "amount": "refund_amount"},
    "stock_question": {"-": "stock"},
    "return_policy": {"-": "return_policy", "window": "return_window", "fee": "return_fee"},
    OTHER: {"-": "general"},
}
# Two flows of one matter, in one turn, are a request and its background.
MATTERS = (
    {"dispute_charge", "dispute_status", "withdraw_dispute", topics.LATEST_FILING},
    {"return_item", "amend_return", "return_status", "order_status", "change_order"},
    {"dispute_status", "return_status", "block_status", topics.LATEST_FILING},
    {"block_card", "block_status", "unfreeze_card"},
    {"add_to_dispute", "dispute_charge", "dispute_status", "withdraw_dispute", "add_to_return"},
    {"add_to_return", "return_item", "return_status", "amend_return"},
    {"dispute_charge", "return_item", "order_status", "return_status"},
    {"withdraw_dispute", "amend_return", "change_order"},
)

_QUESTION_OF: Mapping[Line, str] = {"bank": "charge_question", "shop": "item_question"}
_OF_ANOTHER_LINE, _WITH_A_DISPUTE_IN_HAND = 0.3, 2


def is_a_flow(act: str) -> bool:
    return not (act in (POINT, EXCLUDE, BACKGROUND) or act in {*STANCES, *SIGNALS, *TOPICS})


def in_context(odds: Odds, context: Context) -> Odds:
    """A line that is off hands its odds to the other. One that is not in hand is less likely."""
    if context.matter == "blocked card" and "order_status" in odds:
        odds = moved(odds, "order_status", "block_status")  # What is awaited is the new card.
    if context.matter == "dispute" and not context.flow and "withdraw_dispute" in odds:
        odds = scaled(odds, "withdraw_dispute", _WITH_A_DISPUTE_IN_HAND)
    weighed = dict.fromkeys((*odds, OTHER), 0.0)
    for act, chance in odds.items():
        line = _line_of(act)
        if line and line not in context.lines:
            twin = _twin(act, topics.OTHER_LINE[line])
            # A shopper's "you charged me twice" is no return, while a bank's "it broke" is a claim.
            share = _OF_ANOTHER_LINE if act == "dispute_charge" else 1 if twin else 0
            weighed[twin or OTHER] = weighed.get(twin or OTHER, 0) + chance * share
            weighed[OTHER] = weighed.get(OTHER, 0) + chance * (1 - share) * _OF_ANOTHER_LINE
        else:
            weighed[act] += chance * (
                1 if context.line in (None, line) or not line else _OF_ANOTHER_LINE
            )
    total = sum(weighed.values())
    return {act: chance / total for act, chance in weighed.items()}


def scaled(odds: Odds, act: str, share: float) -> Odds:
    weighed = {**odds, act: odds[act] * share}
    total = sum(weighed.values())
    return {each: chance / total for each, chance in weighed.items()}


def moved(odds: Odds, act: str, to: str) -> Odds:
    return {**odds, act: 0.0, to: odds.get(to, 0) + odds[act]}


def _line_of(act: str) -> Line | None:
    asks: dict[str, Line] = {question: line for line, question in _QUESTION_OF.items()}
    return "shop" if act == "stock_question" else asks.get(act) or topics.line_of(act)


def _twin(act: str, line: Line) -> str | None:
    return _QUESTION_OF[line] if act in _QUESTION_OF.values() else topics.twin(act, line)

"""The flows that a caller can start, and the trade that each belongs to."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from lib.policy import Line
from recourse.understanding.reading import Signal, Topic, TurnReading

OF_LINE: Mapping[Line, tuple[str, ...]] = {
    "bank": (
        *("dispute_charge", "dispute_status", "withdraw_dispute", "add_to_dispute"),
        *("block_card", "block_status", "unfreeze_card", "replace_card"),
    ),
    "shop": (
        *("return_item", "return_status", "amend_return", "add_to_return"),
        *("order_status", "change_order", "return_policy"),
    ),
}
OTHER_LINE: Mapping[Line, Line] = {"bank": "shop", "shop": "bank"}
RETURN_FLOWS = ("return_item", "amend_return")
FILE: Mapping[Line, str] = {"bank": "dispute_charge", "shop": "return_item"}
STATUS: Mapping[Line, str] = {"bank": "dispute_status", "shop": "return_status"}
UNDO: Mapping[Line, str] = {"bank": "withdraw_dispute", "shop": "amend_return"}
ADD: Mapping[Line, str] = {"bank": "add_to_dispute", "shop": "add_to_return"}
READ_BACK = ("block_card", *FILE.values(), *UNDO.values())
LATEST_FILING, ANSWER = "filing_status", "answer_question"
ANSWERING = (ANSWER, "refund_question", "return_policy")

TAKE_ANSWER, PASS_ON_ANSWER = "take_answer", "pass_on_answer"
TEXT_REFERENCE = "text_reference"

CONTACT_SLOT, ADDITION_SLOT = "contact_details", "addition_text"
CODE_SLOT = "one_time_code"
IDENTITY_SLOTS = ("caller_details", "guest_details", CODE_SLOT)
PRIVATE_SLOTS = (*IDENTITY_SLOTS, CONTACT_SLOT)

OF_SIGNAL: Mapping[Signal, str] = {
    "wants_person": "talk_to_desk",
    "takes_back": "cancel",
    "wants_reference": "repeat_reference",
    "wants_repeat": "repeat_last",
    "wants_help": "explain_help",
    "leaves": "say_goodbye",
    "thanks": "say_thanks",
    "greets": "greet",
}
_OF_TOPIC: Mapping[Topic, str] = {
    "refund_amount": "refund_question",
    "refund_timing": "refund_question",
    "return_window": "return_policy",
    "return_fee": "return_policy",
    "return_policy": "return_policy",
}
LINE_OF_TOPIC: Mapping[Topic, Line] = {
    **dict.fromkeys(("charge_details", "spending", "latest_charges"), "bank"),
    **dict.fromkeys(("item_details", "price", "arrival", "deadline", "stock"), "shop"),
}


def enabled(lines: Iterable[Line]) -> tuple[str, ...]:
    own = (flow for line in lines for flow in OF_LINE[line])
    return (*own, LATEST_FILING, ANSWER, "refund_question", *OF_SIGNAL.values())


def is_a_read_back(slot: str) -> bool:
    return slot.endswith("_answer")


def line_of(flow: str | None) -> Line | None:
    return next((line for line, flows in OF_LINE.items() if flow in flows), None)


def twin(flow: str, line: Line) -> str | None:
    """The same request as that trade would hear it: at a bank, a lost parcel is a dispute."""
    if flow == "order_status":
        return flow if line == "shop" else FILE[line]
    return next((pair[line] for pair in (STATUS, UNDO, FILE, ADD) if flow in pair.values()), None)


def answering(reading: TurnReading) -> tuple[str, ...]:
    """The flow that answers its questions, if it has any. Each such flow answers them all."""
    flows = {_OF_TOPIC.get(question.topic, ANSWER) for question in reading.questions}
    return (ANSWER,) if len(flows) > 1 or "wants_rest" in reading.signals else tuple(flows)


def signalled(signals: Collection[str], *among: str) -> list[str]:
    """The flows of those signals, the weightiest first. With no `among`, any signal counts."""
    heard = {*signals} & {*(among or signals)}
    return [flow for signal, flow in OF_SIGNAL.items() if signal in heard]


def asked_for(reading: TurnReading) -> tuple[str, ...]:
    """What the words ask for by themselves, with no conversation around them."""
    weightiest = tuple(signalled(reading.signals)[:1])
    if "wants_person" in reading.signals:
        return weightiest
    return (*answering(reading), *reading.flows) or weightiest

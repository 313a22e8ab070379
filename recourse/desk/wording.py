"""The desk's words for the journal's codes, times and ages."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, date, datetime
from typing import Any

from lib.policy import Line
from recourse.desk.queues import MOST_COUNTED

QUEUES: dict[Line, str] = {"bank": "disputes", "shop": "returns"}
_TOPICS = {
    "pending_filing": "Unconfirmed filing",
    "refused_filing": "Refused filing",
    "help": "Asked for a person",
    "missing_charge": "Charge not in the list",
    "late_dispute": "Dispute past its window",
    "exception": "Asked for an exception",
    "unblocked_card": "Card could not be blocked",
    "outage": "Called during an outage",
    "missing_item": "Item not in the list",
    "faulty_item": "Faulty item, return refused",
    "order_change": "Asked to change an order",
    "missing_parcel": "Marked delivered, never came",
    "complaint": "Complaint or legal threat",
    "distress": "Customer in distress",
    "question": "Unanswered question",
    "approval": "Above the approval amount",
    "pending_charge": "Dispute of a pending charge",
    "case_note": "Note to put on a case",
    "rest_of_line": "Rest of a line to return",
    "replacement_card": "Asked for a new card",
    "unblock_card": "Asked to lift a block",
    "draft_dispute": "Dispute not yet submitted",
    "late_withdrawal": "Wants to withdraw a submitted dispute",
}
_ONLY_FOR: dict[Line, tuple[str, ...]] = {
    "bank": (
        *("missing_charge", "late_dispute", "pending_charge"),
        *("unblocked_card", "replacement_card", "unblock_card"),
        *("draft_dispute", "late_withdrawal"),
    ),
    "shop": (
        *("missing_item", "faulty_item", "order_change"),
        *("missing_parcel", "approval", "rest_of_line"),
    ),
}
_ACTS = {
    "opened": "Opened the ticket",
    "said": "Said",
    "refused": "Noted a refusal",
    "resolved": "Resolved the ticket",
    "note": "Added a note",
    "confirmed": "Said yes to the read-back",
    "write": "Sent the filing",
    "resend": "Resent it under the same key",
    "lookup": "Looked it up",
    "noted": "Gave the note",
    "approved": "Approved it",
    "declined": "Declined it",
    "replied": "Replied to the customer",
    "took": "Took the ticket",
    "released": "Put it back in the queue",
    "reopened": "Reopened the ticket",
    "asked": "Asked after the ticket",
    "verified": "Verified the customer",
    "excepted": "Made an exception",
    "emailed": "Emailed the customer",
    "not_emailed": "Had no usable address to email",
    "email_refused": "Had an email refused by the mail server",
    "put_through": "Put the call through",
    "not_answered": "Had no answer to the call",
    "moved": "Changed in the case service",
    "attached": "Added a file",
    "release": "Said that it never arrived",
}
_FILINGS = {
    "dispute_note": "Note on a dispute",
    "return_note": "Note on a return",
    "withdrawal": "Withdrawal of a dispute",
    "amendment": "Change to a return",
}
_CARD_CHANGES = {
    "unfreeze": "Card unfreeze",
    "block": "Freeze made a block",
    "replace": "Replacement card",
}
_RETURNS = {"exchange": "Exchange", "store_credit": "Return for store credit"}
_RULE_SETS = {"us_debit": "US debit", "us_credit": "US credit", "uk": "UK"}
_DUTIES = {
    "written_confirmation": "Customer's written confirmation",
    "decide_or_credit": "Decide, or credit provisionally",
    "decide": "Decide, having credited",
    "acknowledge": "Acknowledge in writing",
    "refund_unauthorised": "Refund, if unauthorised",
    "answer_complaint": "Answer, if a complaint",
}
_OUTCOMES = {"pending": "No answer", "absent": "Not found"}


def humane(code: object) -> str:
    """Serves for any code that has no wording of its own."""
    return str(code).replace("_", " ").capitalize()


def topic(code: str) -> str:
    return _TOPICS.get(code) or humane(code)


def topics_of(line: Line) -> list[str]:
    foreign = _ONLY_FOR["shop" if line == "bank" else "bank"]
    return sorted((code for code in _TOPICS if code not in foreign), key=topic)


def act(code: str) -> str:
    return _ACTS.get(code) or humane(code)


def outcome(code: str) -> str:
    return _OUTCOMES.get(code) or humane(code)


def filing(kind: str, terms: Mapping[str, Any]) -> str:
    """`terms` is a filing's payload, or a case's details."""
    if kind == "card_change":
        return _CARD_CHANGES[terms["change"]]
    if kind == "card_block" and terms.get("temporary"):
        return "Card freeze"
    if kind == "amendment" and terms["resolution"] == "cancel":
        return "Cancellation of a return"
    if kind == "return":
        return _RETURNS.get(terms["resolution"], "Return")
    return _FILINGS.get(kind) or humane(kind)


def resolution(code: str) -> str:
    return "Refund" if code == "return" else humane(code)


def rule_set(code: str) -> str:
    return _RULE_SETS[code]


def duty(code: str) -> str:
    return _DUTIES.get(code) or humane(code)


def counted(number: float, noun: str) -> str:
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"


def capped(count: int) -> str:
    return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count)


def span(seconds: float) -> str:
    minutes = int(max(seconds, 0) // 60)
    days, hours = divmod(minutes // 60, 24)
    if days:
        return f"{days} d {hours} h"
    if hours:
        return f"{hours} h {minutes % 60} min"
    return f"{minutes} min" if minutes else "under 1 min"


def moment(at: float) -> str:
    """In the server's time zone, which is named."""
    local = datetime.fromtimestamp(at, UTC).astimezone()
    return f"{local.day} {local:%b %Y, %H:%M:%S %Z}"


def day(on: date) -> str:
    return f"{on.day} {on:%b %Y}"


def iso(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%SZ}"

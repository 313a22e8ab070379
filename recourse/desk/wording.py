"""The desk's words for the journal's codes, times and ages."""

from __future__ import annotations

from datetime import UTC, datetime

from lib.policy import Line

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
}
_OUTCOMES = {"pending": "No answer", "absent": "Not found"}


def humane(code: object) -> str:
    """Serves for any code that has no wording of its own."""
    return str(code).replace("_", " ").capitalize()


def topic(code: str) -> str:
    return _TOPICS.get(code) or humane(code)


def act(code: str) -> str:
    return _ACTS.get(code) or humane(code)


def outcome(code: str) -> str:
    return _OUTCOMES.get(code) or humane(code)


def counted(number: float, noun: str) -> str:
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"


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


def iso(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%SZ}"

"""A case's details in words. Those beyond the contract's may have any shape, or be missing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from lib.cards import is_frozen
from lib.records import Case
from recourse.desk import wording

Facts = dict[str, Any]


@dataclass(frozen=True)
class CaseNote:
    question: str
    text: str
    at: str


def title(case: Case) -> str:
    return wording.filing(case.kind, case.details)


def facts(case: Case) -> Facts:
    """By label, without those that the case lacks."""
    of_kind = {"dispute": _of_dispute, "return": _of_return, "card_block": _of_block}[case.kind]
    return {label: value for label, value in of_kind(case).items() if value}


def progress(case: Case) -> Facts:
    details = case.details
    if case.kind == "return":
        return {wording.humane(name): wording.humane(at) for name, at in details["stages"].items()}
    if case.kind == "dispute":
        return {"Review": wording.humane(details["outcome"] or "not decided")} if case.live else {}
    stopped = "Frozen" if is_frozen(case) else "Blocked"
    card = {"Card": stopped if case.live else "Unfrozen" if is_frozen(case) else "Block lifted"}
    replacement = details.get("replacement")
    return card | ({"Replacement": wording.humane(replacement)} if replacement else {})


def notes(case: Case) -> list[CaseNote]:
    held = case.details.get("notes")
    return [_note(each) for each in held] if isinstance(held, list) else []


def _note(held: object) -> CaseNote:
    if not isinstance(held, Mapping):
        return CaseNote("", str(held), "")
    question, text = (str(held.get(name) or "") for name in ("question", "text"))
    return CaseNote(question, text, _moment(held.get("at")))


def _of_dispute(case: Case) -> Facts:
    details = case.details
    proposed = " (proposed, since the customer gave none)" if details["reason_proposed"] else ""
    return {
        "Amount": f"{details['amount']} {details['currency']}",
        "Reason": wording.humane(details["reason"]) + proposed,
        "Duplicate of": details["original_transaction_id"],
        "Reported": _moment(details["reported_at"]),
    }


def _of_return(case: Case) -> Facts:
    details = case.details
    part = details.get("part")
    return {
        "Resolution": wording.resolution(details["resolution"]),
        "Swap for": details["replacement_sku"],
        "Quantity": details["quantity"],
        "Part": f"Return {part} of this order line" if part not in (None, 1) else None,
        "Reason": wording.humane(details.get("reason_code") or ""),
        "Label": details["label"],
        "Drop off by": _day(details["drop_off_by"]),
    }


def _of_block(case: Case) -> Facts:
    return {"New card due": _day(case.details.get("replacement_due_on"))}


def _moment(given: object) -> str:
    try:
        return wording.moment(datetime.fromisoformat(str(given)).timestamp())
    except (ValueError, OverflowError):
        return str(given or "")


def _day(given: object) -> str:
    try:
        return wording.day(date.fromisoformat(str(given)))
    except ValueError:
        return str(given or "")

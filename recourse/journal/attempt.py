"""One attempt to file, the consent behind it, and its row in the journal."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa

from lib.filing import Filing
from lib.kinds import KINDS
from recourse.journal.tickets import Matter

# How long a conversation or a reconciler has an attempt to itself, should it die holding it.
CLAIM_SECONDS = 10
# The assistant can say why for each of these. Any other refusal leaves the matter to a person.
EXPLAINED_REFUSALS = frozenset(
    {"already_filed", "already_decided", "case_changed", "no_open_case", "dispute_window_closed"}
    | {"not_delivered", "final_sale", "window_closed", "too_late_to_amend"}
    | {"out_of_stock", "stock_unconfirmed", "replacement_not_found"}
    | {"not_returnable", "no_store_credit", "not_frozen"}
)


@dataclass(frozen=True)
class Authority:
    """The consent that a write rests on, and whom the desk would have to call about it.

    A filing that is `held` also needs a person's approval. `card_kind` decides a dispute's rules.
    """

    consent_id: str
    subject_label: str
    read_back: str
    consent_words: str
    customer_name: str | None = None
    contact: str | None = None
    held: bool = False
    card_kind: str | None = None


@dataclass(frozen=True)
class Attempt:
    digest: str
    key: str
    filing: Filing
    authority: Authority
    created_at: float
    state: Literal["pending", "recorded", "refused"] = "pending"
    reference: str | None = None
    refusal: str | None = None
    told: bool = False
    checks: int = 0

    def matter(self, topic: str = "pending_filing") -> Matter:
        filing, who = self.filing, self.authority
        return Matter(
            f"filing:{self.digest}",
            filing.kind.line,
            topic,
            filing.conversation_id,
            filing.customer_id,
            who.customer_name,
            who.contact,
            self.digest,
            urgent=filing.kind.case_kind == "card_block",
            subject_id=filing.subject_id,
            card_kind=who.card_kind,
        )


def to_row(attempt: Attempt) -> dict[str, Any]:
    filing = attempt.filing
    return vars(attempt.authority) | {
        "digest": attempt.digest,
        "key": attempt.key,
        "kind": filing.kind.name,
        "customer_id": filing.customer_id,
        "subject_id": filing.subject_id,
        "payload": dict(filing.payload),
        "conversation_id": filing.conversation_id,
        "reported_at": filing.reported_at.isoformat() if filing.reported_at else None,
        "live_subject": filing.place,
        "state": "pending",
        "told": filing.kind.annotates,  # What becomes of a note is no news.
        "created_at": attempt.created_at,
        "checks": 0,
        "due_at": None if attempt.authority.held else attempt.created_at + CLAIM_SECONDS,
        "not_before": 0,
    }


def from_row(row: sa.Row[Any]) -> Attempt:
    reported_at = datetime.fromisoformat(row.reported_at) if row.reported_at else None
    filing = Filing(
        KINDS[row.kind],
        row.customer_id,
        row.subject_id,
        row.payload,
        row.conversation_id,
        reported_at,
    )
    authority = Authority(*(getattr(row, name) for name in Authority.__dataclass_fields__))
    outcome = (row.state, row.reference, row.refusal, row.told, row.checks)
    return Attempt(row.digest, row.key, filing, authority, row.created_at, *outcome)

"""What a customer adds to a case after filing it. What they confirmed stays as it was."""

from __future__ import annotations

from dataclasses import replace

from lib.filing import Filing, Kind, Refusal, Review
from lib.records import Case, ReturnReason


def _annotate(review: Review) -> Case | Refusal:
    """The version stays, since a note must not spoil an amendment that is being read back."""
    case, note = review.case_named(), review.filing.payload
    if isinstance(case, Refusal):
        return case
    notes = case.details.get("notes") or []
    if any((held["topic"], held["text"]) == (note["topic"], note["text"]) for held in notes):
        return case
    added = {name: note[name] for name in ("topic", "question", "text")}
    details = {**case.details, "notes": [*notes, added | {"at": review.now.isoformat()}]}
    if case.kind == "return" and note.get("reason_code") and not details.get("reason_code"):
        details["reason_code"] = note["reason_code"]
    return replace(case, details=details)


DISPUTE_NOTE = Kind(
    "dispute_note", "dispute", "bank", "NTE", "DSP", _annotate, amends=True, annotates=True
)
RETURN_NOTE = Kind(
    "return_note", "return", "shop", "NTE", "RMA", _annotate, amends=True, annotates=True
)


def note_on(
    case: Case,
    topic: str,
    question: str,
    text: str,
    conversation_id: str,
    reason_code: ReturnReason | None = None,
) -> Filing:
    kind = RETURN_NOTE if case.kind == "return" else DISPUTE_NOTE
    payload = {"reference": case.reference, "topic": topic, "question": question, "text": text}
    payload |= {"reason_code": reason_code} if reason_code and kind is RETURN_NOTE else {}
    return Filing(kind, case.customer_id, case.subject_id, payload, conversation_id)

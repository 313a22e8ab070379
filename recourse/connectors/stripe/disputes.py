"""A dispute at Stripe: a draft that takes the customer's notes, and then its submission."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from typing import Any

from stripe import IssuingService, RequestOptions
from stripe.issuing import Dispute

from lib.minor_units import from_minor, to_minor
from lib.records import Case
from recourse.connectors.records import SUBMIT_DRAFT, Entry
from recourse.connectors.stripe.api import Api, id_of
from recourse.connectors.stripe.charges import day
from recourse.connectors.work import Rejected, Work
from recourse.settings import Settings

LONGEST_EXPLANATION = 1500
_WITHDRAWN = "WITHDRAWN by the cardholder. Do not submit."
_REASONS = {
    "not_recognised": "fraudulent",
    "not_made": "fraudulent",
    "duplicate": "duplicate",
    "not_received": "not_received",
    "cancelled": "canceled",
    "not_as_described": "merchandise_not_as_described",
}
_OUTCOMES = {"won": "upheld", "lost": "declined"}


def as_it_stands(entry: Entry, dispute: Dispute) -> Entry:
    """Staff may submit a draft in Stripe's dashboard, even one that was withdrawn."""
    case = entry.case
    if dispute.status == "unsubmitted" or (dispute.status == "expired" and not case.live):
        return entry
    outcome = _OUTCOMES.get(dispute.status)
    moved = replace(entry, case=replace(case, status="decided" if outcome else "open"))
    submission = "expired" if dispute.status == "expired" else "submitted"
    return moved.having(outcome=outcome, submission=submission)


def made_outside(dispute: Dispute, customer_id: str, zone: tzinfo | None) -> Entry:
    """Its evidence is left out, since staff wrote it for the card network."""
    ours = {theirs: reason for reason, theirs in _REASONS.items()}
    details = {
        "statement": "",
        "reason": ours.get(dispute.evidence.reason, "other"),
        "reason_proposed": False,
        "amount": f"{from_minor(dispute.amount, dispute.currency):f}",
        "currency": dispute.currency.upper(),
        "original_transaction_id": None,
        "reported_at": datetime.fromtimestamp(dispute.created, UTC).isoformat(),
        "outcome": None,
        "submission": "review",
    }
    whose = dispute.id, customer_id, id_of(dispute.transaction) or ""
    case = Case("dispute", *whose, "open", day(dispute.created, zone), details=details)
    return as_it_stands(Entry(case, dispute.id, ours=False), dispute)


class Disputes:
    def __init__(self, api: Api, settings: Settings) -> None:
        self._api, self._settings = api, settings

    def carry_out(self, work: Work) -> Entry:
        if work.before is None:
            return self._open(work)
        entry = replace(work.before, case=work.case)
        if work.filing.kind is SUBMIT_DRAFT:
            return self._submit(work, entry)
        if not entry.case.live:
            reason, held = self._evidence_now(work, entry.vendor_id)
            self._rewrite(work, entry.vendor_id, reason, f"{_WITHDRAWN}\n{held}", "withdrawn")
            return entry
        return entry if entry == work.before else self._add_note(work, entry)

    def _open(self, work: Work) -> Entry:
        case, settings = work.case, self._settings
        words = _explanation(case)
        entry = Entry(case, self._draft(work, words[:LONGEST_EXPLANATION]))
        if settings.stripe_review or len(words) > LONGEST_EXPLANATION:
            return entry.having(submission="review")
        entry = entry.having(submission="gathering")
        return entry if settings.stripe_hold_minutes else self._submit(work, entry)

    def _draft(self, work: Work, explanation: str) -> str:
        """A transaction has one dispute for good, so a draft that was withdrawn is used again."""
        case, tag = work.case, work.tag("draft")
        amount = to_minor(Decimal(case.details["amount"]), case.details["currency"])
        if amount is None:
            raise Rejected("the amount is finer than the currency's smallest unit")
        metadata = {"recourse_reference": case.reference, "recourse_state": "open"}
        wanted: Any = {
            "amount": amount,
            "evidence": _evidence(case.details, explanation),
            "metadata": metadata | {"recourse_write": tag},
        }
        earlier = work.as_first_read("earlier", lambda: self._withdrawn_draft(case.subject_id))

        def write(api: IssuingService, key: RequestOptions) -> Dispute:
            if earlier:
                return api.disputes.update(earlier, wanted, key)
            return api.disputes.create(wanted | {"transaction": case.subject_id}, key)

        def find() -> str | None:
            made = (d.id for d in self._of(case.subject_id) if _marked(d, "recourse_write", tag))
            return next(made, None)

        look_for = (
            "Stripe may or may not have this dispute. Look in its dashboard for one on the"
            f" transaction {case.subject_id} with {case.reference} in its metadata."
        )
        return self._api.write_once(work, "draft", write, find, None if earlier else look_for)

    def _withdrawn_draft(self, transaction_id: str) -> str:
        if not (held := self._of(transaction_id)):
            return ""
        if held[0].status == "unsubmitted" and _marked(held[0], "recourse_state", "withdrawn"):
            return held[0].id
        raise Rejected("the transaction already has a dispute")

    def _add_note(self, work: Work, entry: Entry) -> Entry:
        """One that does not fit stays on the case, and staff then decide what the network gets."""
        note = entry.case.details["notes"][-1]
        line = " ".join(f"{note['question'] or 'Added later:'} {note['text']}".split())

        reason, held = self._evidence_now(work, entry.vendor_id)
        if len(longer := f"{held}\n{line}") > LONGEST_EXPLANATION:
            return entry.having(submission="review")
        self._rewrite(work, entry.vendor_id, reason, longer, "open")
        return entry

    def _evidence_now(self, work: Work, dispute_id: str) -> tuple[str, str]:
        """Its reason and explanation, so that what staff have written at Stripe stays."""

        def read() -> str:
            evidence = self._read(dispute_id).evidence.to_dict()
            facts = evidence.get(evidence["reason"]) or {}
            return f"{evidence['reason']} {facts.get('explanation') or ''}"

        reason, _, explanation = work.as_first_read("evidence", read).partition(" ")
        return reason, explanation

    def _rewrite(self, work: Work, dispute_id: str, reason: str, words: str, state: str) -> None:
        tag = work.tag("rewrite")
        wanted: Any = {
            "evidence": {"reason": reason, reason: {"explanation": words[:LONGEST_EXPLANATION]}},
            "metadata": {"recourse_state": state, "recourse_write": tag},
        }

        def find() -> str | None:
            return dispute_id if _marked(self._read(dispute_id), "recourse_write", tag) else None

        self._api.write_once(
            work, "rewrite", lambda api, key: api.disputes.update(dispute_id, wanted, key), find
        )

    def _submit(self, work: Work, entry: Entry) -> Entry:
        """Stripe submits a dispute only once. If it wants more evidence, staff take over."""
        dispute_id = entry.vendor_id

        def find() -> str | None:
            is_draft = self._read(dispute_id).status in ("unsubmitted", "expired")
            return None if is_draft else dispute_id

        if entry.case.details["submission"] != "submitted":
            try:
                self._api.write_once(
                    work,
                    "submit",
                    lambda api, key: api.disputes.submit(dispute_id, None, key),
                    find,
                )
            except Rejected:
                return as_it_stands(entry.having(submission="review"), self._read(dispute_id))
        return entry.having(submission="submitted")

    def _read(self, dispute_id: str) -> Dispute:
        with self._api.reading() as issuing:
            return issuing.disputes.retrieve(dispute_id)

    def _of(self, transaction_id: str) -> list[Dispute]:
        with self._api.reading() as issuing:
            return issuing.disputes.list({"transaction": transaction_id}).data


def _explanation(case: Case) -> str:
    """Stripe has fewer reasons than we do, so ours is given in words too."""
    details = case.details
    proposed = " (proposed, since the cardholder gave none)" * details["reason_proposed"]
    reason = details["reason"].replace("_", " ")
    return f"Reason: {reason}{proposed}. In the cardholder's words: {details['statement']}"


def _evidence(details: Mapping[str, Any], explanation: str) -> dict[str, Any]:
    """Fraud is never claimed for a cardholder who gave no reason."""
    reason = "other" if details["reason_proposed"] else _REASONS.get(details["reason"], "other")
    facts = {"explanation": explanation}
    if reason == "duplicate" and details["original_transaction_id"]:
        facts["original_transaction"] = details["original_transaction_id"]
    return {"reason": reason, reason: facts}


def _marked(dispute: Dispute, name: str, value: str) -> bool:
    return bool(dispute.metadata.to_dict().get(name) == value)

"""The bodies that cross the wire between the assistant and any case service."""

from __future__ import annotations

import re
from datetime import date, datetime
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)
from pydantic_core import to_json

from lib.cards import CardChange
from lib.filing import Filing
from lib.kinds import KINDS
from lib.records import (
    Capability,
    Case,
    CaseKind,
    Customer,
    DisputeReason,
    Resolution,
    ReturnReason,
)

# PostgreSQL cannot store a NUL, so none is let in.
Id = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
Words = Annotated[str, StringConstraints(max_length=100_000, pattern=r"^[^\x00]*$")]
Amount = Annotated[str, StringConstraints(pattern=r"^[0-9]{1,15}(\.[0-9]{1,6})?$")]
Count = Annotated[int, Field(ge=1, le=1_000_000)]
Shipment = Literal["not_shipped", "in_transit", "received"]
Inspection = Literal["not_started", "in_progress", "passed", "failed"]
Refund = Literal["not_decided", "declined", "approved", "paid"]
Replacement = Literal["none", "reserved", "shipped", "delivered"]
Verdict = Literal["upheld", "declined"]
# Only a service in front of another system has a use for these.
OF_CONNECTORS: tuple[Capability, ...] = ("drafts", "releases")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def code(text: str) -> str:
    """An order number or postcode without its spacing and punctuation."""
    return re.sub(r"[\W_]", "", text).upper()


def is_order(given: str, order_id: str) -> bool:
    """People leave an order number's letters out, so its digits alone will do."""
    return code(given) in (code(order_id), re.sub(r"^\D+", "", code(order_id)))


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


_Exception = Annotated[
    Id | None, Field(description="With `exceptions`: the ticket on which staff made one.")
]


class DisputePayload(_Body):
    statement: Words
    reason: DisputeReason
    reason_proposed: bool = Field(description="The caller gave no reason, and accepted this one.")
    amount: Amount
    original_transaction_id: Id | None
    exception: _Exception = None


class CardBlockPayload(_Body):
    temporary: bool = Field(False, description="With `freezes`: a block that can be lifted.")


class ReturnPayload(_Body):
    resolution: Resolution
    replacement_sku: Id | None
    quantity: Count
    reason: Words
    reason_code: ReturnReason | None = Field(None, description="With `return_reasons`.")
    part: Count = Field(1, description="With `partial_returns`: which of a line's returns it is.")
    parcel: Id | None = Field(None, description="With `parcels`: alike for those sent together.")
    exception: _Exception = None


class WithdrawalPayload(_Body):
    reference: Id
    version: Count = Field(description="The version that was read back. Any other is refused.")


class AmendmentPayload(WithdrawalPayload):
    resolution: Resolution | Literal["cancel"]
    replacement_sku: Id | None
    quantity: Count


class CardChangePayload(WithdrawalPayload):
    change: CardChange


class NotePayload(_Body):
    reference: Id
    topic: Id
    question: Words = Field(description="What the customer was asked, if anything.")
    text: Words
    reason_code: ReturnReason | None = Field(None, description="For a return that has none yet.")


class _Submission(_Body):
    customer_id: Id
    subject_id: Id = Field(description="The transaction, card or item that this is about.")
    label: Id = Field(description="The short form of the key, as staff and logs show it.")
    reported_at: datetime | None = Field(None, description="When the customer first said so.")


class DisputeSubmission(_Submission):
    kind: Literal["dispute"]
    payload: DisputePayload


class WithdrawalSubmission(_Submission):
    kind: Literal["withdrawal"]
    payload: WithdrawalPayload


class CardBlockSubmission(_Submission):
    kind: Literal["card_block"]
    payload: CardBlockPayload


class ReturnSubmission(_Submission):
    kind: Literal["return"]
    payload: ReturnPayload


class AmendmentSubmission(_Submission):
    kind: Literal["amendment"]
    payload: AmendmentPayload


class CardChangeSubmission(_Submission):
    kind: Literal["card_change"]
    payload: CardChangePayload


class NoteSubmission(_Submission):
    kind: Literal["dispute_note", "return_note"]
    payload: NotePayload


Submission = Annotated[
    DisputeSubmission
    | WithdrawalSubmission
    | CardBlockSubmission
    | ReturnSubmission
    | AmendmentSubmission
    | CardChangeSubmission
    | NoteSubmission,
    Field(discriminator="kind"),
]
SUBMISSION: TypeAdapter[Submission] = TypeAdapter(Submission)


def submission_body(filing: Filing, label: str) -> dict[str, Any]:
    return {
        "kind": filing.kind.name,
        "customer_id": filing.customer_id,
        "subject_id": filing.subject_id,
        "label": label,
        "reported_at": filing.reported_at.isoformat() if filing.reported_at else None,
        "payload": dict(filing.payload),
    }


def filing_of(submission: Submission) -> Filing:
    return Filing(
        KINDS[submission.kind],
        submission.customer_id,
        submission.subject_id,
        submission.payload.model_dump(exclude_unset=True),
        reported_at=submission.reported_at,
    )


class _Details(BaseModel):
    """A field with no default must be there, null or not. A service's own are let through."""

    model_config = ConfigDict(strict=True, extra="allow")


def _iso_day(text: str) -> str:
    date.fromisoformat(text)
    return text


def _iso_moment(text: str) -> str:
    datetime.fromisoformat(text)
    return text


# Checked as the actions will read them, since pydantic also takes a Unix time.
_Day = Annotated[str, AfterValidator(_iso_day), Field(json_schema_extra={"format": "date"})]
_Moment = Annotated[
    str, AfterValidator(_iso_moment), Field(json_schema_extra={"format": "date-time"})
]

# Any service may have fields of its own under these names, so each needs its capability.
FURTHER_DETAILS: dict[str, Capability] = {
    "notes": "notes",
    "reason_code": "return_reasons",
    "part": "partial_returns",
    "parcel": "parcels",
    "parcel_reference": "parcels",
    "temporary": "freezes",
    "replacement": "replacement_cards",
    "replacement_due_on": "replacement_cards",
    "outcome_reason": "decisions",
    "submission": "drafts",
}
_OutcomeReason = Annotated[
    str | None,
    Field(max_length=2000, description="With `decisions`: why, in words for the customer."),
]


class CaseNote(_Details):
    topic: str
    question: str
    text: str
    at: _Moment


class DisputeDetails(_Details):
    statement: str
    reason: DisputeReason
    reason_proposed: bool
    amount: Amount
    currency: Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")]
    original_transaction_id: str | None
    reported_at: datetime
    outcome: Verdict | None = Field(description="Null until the case's status is `decided`.")
    outcome_reason: _OutcomeReason = None
    notes: list[CaseNote] = Field([], description="With `notes`: the oldest first.")
    submission: Literal["gathering", "review", "submitted", "expired"] | None = Field(
        None,
        description="With `drafts`: whether the card network has it. Until then it waits for the"
        " customer's notes, or for staff.",
    )


class CardBlockDetails(_Details):
    """Nothing is needed."""

    temporary: bool = Field(False, description="With `freezes`: it can be lifted.")
    replacement: Literal["requested", "sent"] | None = Field(
        None, description="With `replacement_cards`: how far a new card has got."
    )
    replacement_due_on: _Day | None = Field(
        None, description="With `replacement_cards`: when one that was sent should arrive."
    )


class Stages(_Details):
    """Nothing is said to the customer of a stage that is `unknown`."""

    authorization: Literal["authorized", "cancelled", "requested", "declined", "changing"]
    shipment: Literal[Shipment, "unknown"]
    inspection: Literal[Inspection, "unknown"]
    refund: Refund
    replacement: Replacement


class ReturnDetails(_Details):
    resolution: Resolution
    replacement_sku: str | None
    quantity: Count
    reason: str
    stages: Stages
    label: str | None = Field(description="A link to the shipping label, or its code.")
    drop_off_by: date | None
    outcome_reason: _OutcomeReason = None
    notes: list[CaseNote] = Field([], description="With `notes`: the oldest first.")
    reason_code: ReturnReason | None = Field(
        None, description="With `return_reasons`: as submitted, or from the first note with one."
    )
    part: Count = Field(1, description="With `partial_returns`: as submitted.")
    parcel: Id | None = Field(None, description="With `parcels`: as submitted.")
    parcel_reference: Id | None = Field(
        None, description="With `parcels`: the reference of the first return in its parcel."
    )


DETAILS: dict[CaseKind, type[BaseModel]] = {
    "dispute": DisputeDetails,
    "card_block": CardBlockDetails,
    "return": ReturnDetails,
}


def misfits(case: Case) -> set[str]:
    """Those of its `FURTHER_DETAILS` that are not what the contract means by them."""
    present, model = FURTHER_DETAILS.keys() & case.details.keys(), DETAILS[case.kind]
    if not present:
        return present
    found = present - model.model_fields.keys()
    try:
        model.model_validate_json(to_json(dict(case.details)))
    except ValidationError as error:
        found |= present & {str(fault["loc"][0]) for fault in error.errors() if fault["loc"]}
    return found


def check_details(case: Case) -> None:
    """Raises ValueError unless the actions can read `case.details` as it stands."""
    try:
        details = DETAILS[case.kind].model_validate_json(to_json(dict(case.details)))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise ValueError(f"details of a {case.kind}: {'; '.join(faults)}") from None
    for name, value in details:
        # pydantic also takes a Unix time in quotes, which `fromisoformat` does not.
        if isinstance(value, date) and not _ISO_DATE.match(case.details[name]):
            raise ValueError(f"details of a {case.kind}: {name}: not in ISO 8601 form")
    if isinstance(details, DisputeDetails) and case.status == "decided" and not details.outcome:
        raise ValueError("details of a dispute: outcome: a decided case needs one")


class Outcome(BaseModel):
    """The stored answer to a key, with its case as that stands now."""

    outcome: Literal["recorded", "refused"]
    reason: str | None = None
    case: Case | None = None
    replay: bool = False


class Problem(BaseModel):
    error: str = Field(description="A code, such as no_such_key or key_reused.")
    detail: str


class Capabilities(BaseModel):
    capabilities: list[str] = Field(description=f"Any of {', '.join(get_args(Capability))}.")


def capabilities_in(status: int, body: bytes) -> frozenset[str]:
    """A service without the route may answer it with anything."""
    try:
        listed = Capabilities.model_validate_json(body).capabilities
    except ValidationError:
        return frozenset()
    return frozenset(listed if status == 200 else ())


class BirthDateSearch(_Body):
    date_of_birth: date


class OrderSearch(_Body):
    order: Id
    postcode: Id


class EmailSearch(_Body):
    email: Id


class DirectorySearch(_Body):
    """Give one or the other."""

    customer_ids: list[Id] = Field([], max_length=200)
    text: Id | None = Field(None, description="Words of a name, or an address or a phone number.")


class OrderHolder(BaseModel):
    customer: Customer
    order_id: str


class _StaffAct(_Body):
    version: Count | None = Field(None, description="The one that staff saw. Any other is refused.")
    reason: Annotated[Words, Field(max_length=2000)] | None = Field(
        None, description="Shown as `outcome_reason`, and told to the customer."
    )


class StageMoves(_StaffAct):
    shipment: Shipment | None = None
    inspection: Inspection | None = None
    refund: Refund | None = None
    replacement: Replacement | None = None


class Decision(_StaffAct):
    outcome: Verdict


class Dispatch(_Body):
    due_on: date | None = Field(None, description="When the card should arrive, if that is known.")

"""What the routes need of a system of record: the bundled store, or a connector to a vendor."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import date
from itertools import islice
from typing import Any

import sqlalchemy as sa

from lib.filing import Refusal, digest
from lib.records import Account, Capability, Case, Customer
from recourse import search_terms
from recourse.case_service.contract import OrderHolder, Outcome, Submission, filing_of
from recourse.database import Database
from recourse.errors import RecourseError

Export = dict[str, list[dict[str, Any]]]
Changed = Case | Refusal | None
MOST_FOUND = 50
SUBJECT_COLUMNS = {"dispute": "transaction_id", "return": "item_id", "card_block": "card_id"}


class KeyReused(RecourseError):
    """The key already stands for another payload."""


class InFlight(RecourseError):
    """Another request has this key or its subject in hand. This one changed nothing."""


class Undecided(RecourseError):
    """Nothing definite can be said just now."""


class NeedsStaff(Undecided):
    """Nothing definite can be said until a person has looked."""


class NotOffered(RecourseError):
    def __init__(self) -> None:
        super().__init__("this service does not offer that")


class Backend(ABC):
    """Its optional methods go with its `capabilities`. A staff act gives None for no such case."""

    database: Database
    capabilities: Sequence[Capability]

    @abstractmethod
    def submit(self, key: str, submission: Submission) -> Outcome: ...

    @abstractmethod
    def look_up(self, key: str, customer_id: str | None) -> Outcome | None: ...

    @abstractmethod
    def account(self, customer_id: str) -> Account | None: ...

    @abstractmethod
    def born_on(self, birth_date: date) -> list[Customer]: ...

    @abstractmethod
    def order_holders(self, order: str, postcode: str) -> list[OrderHolder]: ...

    @abstractmethod
    def with_email(self, email: str) -> list[Customer]: ...

    @abstractmethod
    def with_ids(self, customer_ids: Sequence[str]) -> list[Customer]: ...

    @abstractmethod
    def with_a_case(self, words: str) -> list[Customer]: ...

    @abstractmethod
    def search(self, text: str, most: int, before: str | None = None) -> list[Case]:
        """The newest cases, or those with exactly this reference, customer or subject."""

    @abstractmethod
    def export(self) -> Export: ...

    def vocabulary(self) -> list[str]:
        return []

    def fault(self, subject_id: str) -> str | None:
        """The failure that a book asks to have staged for this subject."""
        return None

    def advance(
        self,
        reference: str,
        moves: Mapping[str, str],
        reason: str | None = None,
        version: int | None = None,
    ) -> Changed:
        raise NotOffered

    def record_decision(
        self, reference: str, outcome: str, reason: str | None = None, version: int | None = None
    ) -> Changed:
        raise NotOffered

    def send_replacement(self, reference: str, due_on: date | None) -> Changed:
        raise NotOffered

    def submit_draft(self, reference: str) -> Changed:
        raise NotOffered

    def release(self, key: str) -> Refusal | None:
        raise NotOffered


def fingerprint_of(submission: Submission) -> str:
    """Only the fields that were sent, so that a key outlives the addition of an optional one."""
    body = submission.model_dump(mode="json") | {"payload": filing_of(submission).payload}
    return digest(json.dumps(body, sort_keys=True))


def searched(
    query: sa.Select[Any], cases: sa.Table, text: str, most: int | None, before: str | None
) -> sa.Select[Any]:
    """Narrows a query as `Backend.search` asks, for any table with a case's ids and a `number`."""
    c = cases.c
    if before:
        last_seen = sa.select(c.number).where(c.reference == before).correlate(None)
        query = query.where(c.number < last_seen.scalar_subquery())
    if text:
        ids = (c.reference, c.customer_id, c.subject_id)
        query = query.where(sa.or_(*(column.in_({text, text.upper()}) for column in ids)))
    return query.order_by(c.number.desc()).limit(most)


def named_by(words: str, among: Iterable[Customer]) -> list[Customer]:
    readings = search_terms.readings_of(words)
    found = (
        customer
        for customer in among
        if search_terms.matches(readings, search_terms.terms_of(vars(customer).values()))
    )
    return list(islice(found, MOST_FOUND))


def exported(cases: Iterable[Case], subjects: Mapping[str, str] = SUBJECT_COLUMNS) -> Export:
    export: Export = {f"{kind}s": [] for kind in subjects}
    for case in cases:
        fields = asdict(case)
        kind, details = fields.pop("kind"), fields.pop("details")
        fields[subjects[kind]] = fields.pop("subject_id")
        export[f"{kind}s"].append(fields | details)
    return export

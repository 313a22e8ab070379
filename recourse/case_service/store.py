"""The bundled system of record. A key and its effect commit together, or not at all."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from datetime import date, datetime
from typing import Any, Concatenate, ParamSpec, TypeVar, get_args

import sqlalchemy as sa

from lib import cards, disputes, return_rules
from lib.filing import Filing, Refusal, Review, case_reference, place_of
from lib.policy import Policy
from lib.records import Account, Capability, Case, Customer
from recourse.case_service import book
from recourse.case_service.backend import (
    SUBJECT_COLUMNS,
    Backend,
    Export,
    KeyReused,
    exported,
    fingerprint_of,
    searched,
)
from recourse.case_service.contract import (
    OF_CONNECTORS,
    OrderHolder,
    Outcome,
    Submission,
    filing_of,
)
from recourse.case_service.schema import cases, faults, stock, submissions
from recourse.database import Database, hold
from recourse.errors import StoreUnavailable

P = ParamSpec("P")
T = TypeVar("T")
_SUBMISSION = sa.select(submissions).where(submissions.c.key == sa.bindparam("key"))
_CASE = book.CASE_ROWS.where(cases.c.reference == sa.bindparam("reference"))
_LIVE = sa.select(cases.c.number).where(cases.c.live_subject == sa.bindparam("subject"))
_UPDATE_CASE = cases.update().where(cases.c.reference == sa.bindparam("of"))
_FAULT = sa.select(faults.c.fault).where(faults.c.id == sa.bindparam("id"))
_INSERT_CASE, _INSERT_SUBMISSION = cases.insert(), submissions.insert()


class CaseStore(Backend):
    capabilities = tuple(name for name in get_args(Capability) if name not in OF_CONNECTORS)

    def __init__(self, database: Database, policy: Policy, now: Callable[[], datetime]) -> None:
        self.database, self._policy, self._now = database, policy, now

    def submit(self, key: str, submission: Submission) -> Outcome:
        filing, fingerprint = filing_of(submission), fingerprint_of(submission)
        with self.database.write(lock=f"key:{key}") as connection:
            if earlier := connection.execute(_SUBMISSION, {"key": key}).first():
                if earlier.fingerprint != fingerprint:
                    raise KeyReused("this key was used for another payload")
                return _stored_outcome(connection, earlier)
            outcome = self._decide(connection, filing, submission.label)
            row = {
                "key": key,
                "fingerprint": fingerprint,
                "customer_id": filing.customer_id,
                "subject_id": filing.subject_id,
                "reference": outcome.case.reference if outcome.case else None,
                "refusal": outcome.reason,
            }
            connection.execute(_INSERT_SUBMISSION, row)
        return outcome

    def look_up(self, key: str, customer_id: str | None) -> Outcome | None:
        with self.database.read() as connection:
            row = connection.execute(_SUBMISSION, {"key": key}).first()
            if row is None or customer_id not in (None, row.customer_id):
                return None
            return _stored_outcome(connection, row)

    def account(self, customer_id: str) -> Account | None:
        return self._read(book.account, customer_id)

    def born_on(self, birth_date: date) -> list[Customer]:
        return self._read(book.born_on, birth_date)

    def order_holders(self, order: str, postcode: str) -> list[OrderHolder]:
        return self._read(book.order_holders, order, postcode)

    def with_email(self, email: str) -> list[Customer]:
        return self._read(book.with_email, email)

    def with_ids(self, customer_ids: Sequence[str]) -> list[Customer]:
        return self._read(book.with_ids, customer_ids)

    def with_a_case(self, words: str) -> list[Customer]:
        return self._read(book.with_a_case, words)

    def vocabulary(self) -> list[str]:
        return self._read(book.vocabulary)

    def fault(self, subject_id: str) -> str | None:
        with self.database.read() as connection:
            return connection.scalar(_FAULT, {"id": subject_id})

    def advance(
        self,
        reference: str,
        moves: Mapping[str, str],
        reason: str | None = None,
        version: int | None = None,
    ) -> Case | Refusal | None:
        def move(case: Case) -> Case | Refusal:
            if case.live and version not in (None, case.version):
                return Refusal("case_changed", case)
            return return_rules.advance(case, moves, reason)

        return self._change(reference, "return", move)

    def record_decision(
        self, reference: str, outcome: str, reason: str | None = None, version: int | None = None
    ) -> Case | Refusal | None:
        """With a `version`, the first decision stands. Without, a later one overturns it."""

        def decide(case: Case) -> Case | Refusal:
            if version and case.status == "decided":
                is_same = case.details["outcome"] == outcome
                return case if is_same else Refusal("already_decided", case)
            if case.live and version not in (None, case.version):
                return Refusal("case_changed", case)
            return disputes.decide(case, outcome, reason)

        return self._change(reference, "dispute", decide)

    def send_replacement(self, reference: str, due_on: date | None) -> Case | Refusal | None:
        return self._change(reference, "card_block", lambda c: cards.send_replacement(c, due_on))

    def search(self, text: str, most: int, before: str | None = None) -> list[Case]:
        query = searched(book.CASE_ROWS.where(book.VISIBLE), cases, text, most, before)
        with self.database.read() as connection:
            return [Case(*row) for row in connection.execute(query)]

    def export(self) -> Export:
        subjects = {**SUBJECT_COLUMNS}  # A team's own kind of filing adds its column here.
        with self.database.read() as connection:
            rows = connection.execute(book.CASE_ROWS.order_by(cases.c.number))
            return exported((Case(*row) for row in rows), subjects)

    def _read(
        self, query: Callable[Concatenate[sa.Connection, P], T], *a: P.args, **k: P.kwargs
    ) -> T:
        with self.database.read() as connection:
            return query(connection, *a, **k)

    def _decide(self, connection: sa.Connection, filing: Filing, label: str) -> Outcome:
        hold(connection, f"subject:{filing.subject_id}")
        if sku := filing.payload.get("replacement_sku"):
            hold(connection, f"stock:{sku}")
        if parcel := filing.payload.get("parcel"):
            hold(connection, f"parcel:{parcel}")
        account = book.account_about(connection, filing.customer_id, filing.subject_id)

        def taken(reference: str) -> bool:
            hold(connection, f"reference:{reference}")
            return connection.execute(_CASE, {"reference": reference}).first() is not None

        reference = case_reference(filing.kind, label, self._policy, taken)
        decided = filing.kind.rule(Review(filing, account, self._policy, self._now(), reference))
        if isinstance(decided, Refusal):
            return Outcome(outcome="refused", reason=decided.reason, case=decided.case)
        row = case_row(decided)
        if filing.kind.amends:
            connection.execute(_UPDATE_CASE, {"of": decided.reference, **row})
        elif connection.execute(_LIVE, {"subject": row["live_subject"]}).first():
            # An import gave the subject a new owner, who may not see the old owner's case.
            return Outcome(outcome="refused", reason="already_filed")
        else:
            connection.execute(_INSERT_CASE, row)
        return Outcome(outcome="recorded", case=decided)

    def _change(
        self, reference: str, kind: str, change: Callable[[Case], Case | Refusal]
    ) -> Case | Refusal | None:
        with self.database.write() as connection:
            found = _case(connection, reference)
            if found is None or found.kind != kind:
                return None
            if connection.scalar(_FAULT, {"id": found.subject_id}) == "unavailable":
                raise StoreUnavailable("the case cannot be read just now")
            hold(connection, f"subject:{found.subject_id}")
            # Read again, since an amendment may have held the lock in between.
            case = _case(connection, reference) or found
            changed = change(case)
            if isinstance(changed, Case):
                connection.execute(_UPDATE_CASE, {"of": reference, **case_row(changed)})
                _take_shipped_units_off_the_shelf(connection, case, changed)
            return changed


def case_row(case: Case) -> dict[str, Any]:
    """The reservation is a column of its case, so the two can only ever change together."""
    sku, units = return_rules.reservation(case) or (None, None)
    live_subject = place_of(case.kind, case.subject_id, case.part) if case.live else None
    return asdict(case) | {
        "live_subject": live_subject,
        "reserved_sku": sku,
        "reserved_units": units,
    }


def _case(connection: sa.Connection, reference: str) -> Case | None:
    row = connection.execute(_CASE, {"reference": reference}).first()
    return Case(*row) if row else None


def _stored_outcome(connection: sa.Connection, row: sa.Row[Any]) -> Outcome:
    return Outcome(
        outcome="refused" if row.refusal else "recorded",
        reason=row.refusal,
        case=_case(connection, row.reference) if row.reference else None,
        replay=True,
    )


def _take_shipped_units_off_the_shelf(connection: sa.Connection, before: Case, after: Case) -> None:
    held = return_rules.reservation(before)
    if held and after.details["stages"]["replacement"] in ("shipped", "delivered"):
        sku, units = held
        left = stock.c.quantity - units
        connection.execute(stock.update().where(stock.c.sku == sku).values(quantity=left))

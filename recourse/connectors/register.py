"""The ledger's cases, each as it was last seen. The vendor's record is the truer of the two."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import sqlalchemy as sa
from pydantic import TypeAdapter

from lib.records import Case, Customer
from recourse.case_service.backend import searched
from recourse.connectors.records import Entry
from recourse.connectors.schema import entries

_c, _ENTRY = entries.c, TypeAdapter(Entry)
_ALL = sa.select(_c.entry)


def save(
    connection: sa.Connection, seen: Iterable[Entry], customer: Customer, **more: float | None
) -> None:
    for entry in seen:
        case = entry.case
        row = {
            "customer_id": case.customer_id,
            "subject_id": case.subject_id,
            "customer": vars(customer),
            "entry": _ENTRY.dump_python(entry, mode="json"),
            **more,
        }
        known = entries.update().filter_by(reference=case.reference).values(row)
        if not connection.execute(known).rowcount:
            connection.execute(entries.insert().values(reference=case.reference, **row))


def of_customer(connection: sa.Connection, customer_id: str) -> tuple[Entry, ...]:
    query = _ALL.where(_c.customer_id == customer_id).order_by(_c.number)
    return tuple(map(_ENTRY.validate_python, connection.scalars(query)))


def cases(
    connection: sa.Connection, text: str = "", most: int | None = None, before: str | None = None
) -> list[Case]:
    """The newest first."""
    query = searched(_ALL, entries, text, most, before)
    return [_ENTRY.validate_python(entry).case for entry in connection.scalars(query)]


def customers(connection: sa.Connection, ids: Sequence[str] | None = None) -> Iterator[Customer]:
    query = sa.select(_c.customer).order_by(_c.number)
    rows = connection.scalars(query if ids is None else query.where(_c.customer_id.in_(ids)))
    return iter({row["customer_id"]: Customer(**row) for row in rows}.values())


def drafts_due(connection: sa.Connection, now: float) -> list[Case]:
    query = _ALL.where(_c.submit_at <= now).order_by(_c.submit_at).limit(8)
    return [_ENTRY.validate_python(entry).case for entry in connection.scalars(query)]


def submit_at(connection: sa.Connection, reference: str, moment: float | None) -> None:
    connection.execute(entries.update().filter_by(reference=reference).values(submit_at=moment))

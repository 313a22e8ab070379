"""Puts whole accounts, such as the demo's, into the bundled service's store."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from datetime import date
from typing import Any

import sqlalchemy as sa

from lib import demo
from lib.records import Account
from recourse.case_service import schema
from recourse.case_service.store import case_row
from recourse.database import Database


def load_demo(database: Database, today: date) -> None:
    """Run at every start, so that the dates follow the calendar. Filed cases are kept."""
    load_accounts(database, demo.accounts(today), demo.FAULTS, demo.BIRTH_DATES, demo.POSTCODES)


def load_accounts(
    database: Database,
    accounts: Iterable[Account],
    faults: Mapping[str, str],
    birth_dates: Mapping[str, date],
    postcodes: Mapping[str, str],
) -> None:
    with database.write(lock="import") as connection:
        _replace(connection, schema.faults, [{"id": k, "fault": v} for k, v in faults.items()])
        for account in accounts:
            whose = account.customer.customer_id
            proofs = {"date_of_birth": birth_dates.get(whose), "postcode": postcodes.get(whose)}
            _replace(connection, schema.customers, [asdict(account.customer) | proofs])
            _load_belongings(connection, account)


def _load_belongings(connection: sa.Connection, account: Account) -> None:
    owner = {"customer_id": account.customer.customer_id}
    posted = (*account.charges, *(replace(r, amount=-r.amount) for r in account.refunds))
    charges = [asdict(charge) | {"card_id": charge.card.card_id} for charge in posted]
    counts = [
        asdict(v) | {"observed_at": v.observed_at.timestamp() if v.observed_at else None}
        for v in account.variants
    ]
    _replace(connection, schema.cards, [asdict(card) | owner for card in account.cards])
    _replace(connection, schema.transactions, charges)
    _replace(connection, schema.items, [asdict(item) | owner for item in account.items])
    _replace(connection, schema.stock, counts)
    for case in account.cases:
        if not connection.scalar(
            sa.exists().where(schema.cases.c.reference == case.reference).select()
        ):
            connection.execute(schema.cases.insert(), case_row(case))


def _replace(connection: sa.Connection, table: sa.Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        (key,) = table.primary_key
        connection.execute(table.delete().where(key.in_([row[key.name] for row in rows])))
        connection.execute(table.insert(), rows)

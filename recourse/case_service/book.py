"""Reads of the imported book: who a caller is, and what is theirs."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any

import sqlalchemy as sa

from lib.records import Account, Card, Case, Charge, Customer, Item, Variant, charges_and_refunds
from recourse.case_service.backend import MOST_FOUND, named_by
from recourse.case_service.contract import OrderHolder, code, is_order
from recourse.case_service.schema import (
    cards,
    cases,
    customers,
    faults,
    items,
    stock,
    transactions,
)

MOST_RECENT = 500
_WHOSE, _SUBJECT = sa.bindparam("customer_id", type_=sa.Text), sa.bindparam("id", type_=sa.Text)

_PEOPLE = sa.select(*(customers.c[name] for name in Customer.__dataclass_fields__))
_CUSTOMER = _PEOPLE.where(customers.c.customer_id == _WHOSE)
_CARDS = (
    sa.select(cards.c.card_id, cards.c.kind, cards.c.last_four)
    .where(cards.c.customer_id == _WHOSE)
    .order_by(cards.c.card_id)
)
_OWN_CHARGES = (
    sa.select(transactions)
    .join(cards, cards.c.card_id == transactions.c.card_id)
    .where(cards.c.customer_id == _WHOSE)
)
_CHARGES = _OWN_CHARGES.order_by(transactions.c.date.desc(), transactions.c.transaction_id).limit(
    MOST_RECENT
)
_CHARGE = _OWN_CHARGES.where(transactions.c.transaction_id == _SUBJECT)
_OWN_ITEMS = sa.select(*(items.c[name] for name in Item.__dataclass_fields__)).where(
    items.c.customer_id == _WHOSE
)
_ITEMS = _OWN_ITEMS.order_by(items.c.delivered_on.desc().nulls_first(), items.c.item_id).limit(
    MOST_RECENT
)
_ITEM = _OWN_ITEMS.where(items.c.item_id == _SUBJECT)
_RESERVED = (
    sa.select(sa.func.coalesce(sa.func.sum(cases.c.reserved_units), 0))
    .where(cases.c.reserved_sku == stock.c.sku)
    .scalar_subquery()
)
_VARIANTS = (
    sa.select(stock, _RESERVED.label("reserved"))
    .where(stock.c.product_id.in_(sa.bindparam("products", expanding=True)))
    .order_by(stock.c.sku)
)
CASE_ROWS = sa.select(*(cases.c[name] for name in Case.__dataclass_fields__))
_CASES = CASE_ROWS.where(cases.c.customer_id == _WHOSE).order_by(cases.c.number)
# The `unavailable` fault hides a case from every route but /export.
VISIBLE = ~sa.exists().where(faults.c.id == cases.c.subject_id, faults.c.fault == "unavailable")
_VISIBLE_CASES = _CASES.where(VISIBLE)


def account(connection: sa.Connection, customer_id: str) -> Account | None:
    return _account(connection, {"customer_id": customer_id}, _CHARGES, _ITEMS, _VISIBLE_CASES)


def account_about(connection: sa.Connection, customer_id: str, subject_id: str) -> Account:
    """Just what a rule needs in order to decide a filing about one subject."""
    ids = {"customer_id": customer_id, "id": subject_id}
    return _account(connection, ids, _CHARGE, _ITEM, _CASES) or Account.nobody(customer_id)


def born_on(connection: sa.Connection, birth_date: date) -> list[Customer]:
    rows = connection.execute(_PEOPLE.where(customers.c.date_of_birth == birth_date))
    return [Customer(*row) for row in rows]


def order_holders(connection: sa.Connection, order: str, postcode: str) -> list[OrderHolder]:
    orders = _PEOPLE.add_columns(items.c.order_id).join(
        items, items.c.customer_id == customers.c.customer_id
    )
    shipped_to, lives_at = items.c.shipping_postcode, customers.c.postcode
    rows = connection.execute(
        sa.union(
            orders.where(_is_postcode(shipped_to, code(postcode))),
            # With IS NULL, SQLite would go by the index, through every line that has none.
            orders.where(
                _is_postcode(lives_at, code(postcode)), sa.func.coalesce(shipped_to, "") == ""
            ),
        )
    )
    return [
        OrderHolder(customer=Customer(*person), order_id=order_id)
        for *person, order_id in rows
        if is_order(order, order_id)
    ]


def with_email(connection: sa.Connection, email: str) -> list[Customer]:
    theirs = sa.func.lower(customers.c.email) == sa.func.lower(email)
    return [Customer(*row) for row in connection.execute(_PEOPLE.where(theirs).limit(MOST_FOUND))]


def with_ids(connection: sa.Connection, customer_ids: Sequence[str]) -> list[Customer]:
    rows = connection.execute(_PEOPLE.where(customers.c.customer_id.in_(customer_ids)))
    return [Customer(*row) for row in rows]


def with_a_case(connection: sa.Connection, search: str) -> list[Customer]:
    """Only those with a case are read, which in any book is a small share."""
    query = _PEOPLE.where(customers.c.customer_id.in_(sa.select(cases.c.customer_id)))
    with connection.execute(query) as rows:
        return named_by(search, (Customer(*row) for row in rows))


def vocabulary(connection: sa.Connection, most: int = 1000) -> list[str]:
    """The commonest names in a sample, so that a large book answers as fast as a small one."""
    counted: list[tuple[int, str]] = []
    for column in (transactions.c.merchant, items.c.name):
        name = sa.select(column.label("name")).limit(50_000).subquery().c.name
        rows = connection.execute(sa.select(sa.func.count(), name).group_by(name))
        counted += [(-count, text) for count, text in rows]
    return [text for _, text in sorted(counted)[:most]]


def _is_postcode(stored: sa.Column[str], postcode: str) -> sa.ColumnElement[bool]:
    """A spreadsheet drops leading zeros, and a ZIP code is said without its last four digits."""
    if not postcode.isdecimal():
        return stored == postcode
    short = postcode[:5] if len(postcode) == 9 else postcode
    extended = stored.between(f"{postcode}0000", f"{postcode}9999") & (sa.func.length(stored) == 9)
    same = stored.in_({postcode, short, short.lstrip("0")})
    return same | extended if len(postcode) == 5 else same


def _account(
    connection: sa.Connection,
    ids: dict[str, str],
    charges: sa.Select[Any],
    lines: sa.Select[Any],
    filed: sa.Select[Any],
) -> Account | None:
    person = connection.execute(_CUSTOMER, ids).first()
    if person is None:
        return None
    owned = {row.card_id: Card(*row) for row in connection.execute(_CARDS, ids)}
    posted = [
        Charge(transaction_id, owned[card_id], *rest)
        for transaction_id, card_id, *rest in (connection.execute(charges, ids) if owned else ())
        if card_id in owned
    ]
    made, refunds = charges_and_refunds(posted)
    bought = tuple(Item(*row) for row in connection.execute(lines, ids))
    held = tuple(Case(*row) for row in connection.execute(filed, ids))
    replacements = _variants(connection, bought) if bought else ()
    whose = Customer(*person)
    return Account(whose, tuple(owned.values()), made, bought, replacements, held, refunds)


def _variants(connection: sa.Connection, bought: Sequence[Item]) -> tuple[Variant, ...]:
    rows = connection.execute(_VARIANTS, {"products": sorted({i.product_id for i in bought})})
    return tuple(
        Variant(
            row.sku,
            row.product_id,
            row.variant,
            0 if row.off_sale else max(0, row.quantity - row.reserved),
            None if row.observed_at is None else datetime.fromtimestamp(row.observed_at, UTC),
        )
        for row in rows
    )

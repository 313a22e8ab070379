"""Returns that were authorized elsewhere become cases. A known reference is left as it is."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

import sqlalchemy as sa

from lib.records import Case
from lib.return_rules import STAGES, first_stages
from recourse.case_service.importing.merging import Tally
from recourse.case_service.importing.problems import Problems
from recourse.case_service.importing.sources import Source
from recourse.case_service.importing.staging import BATCH, Staging
from recourse.case_service.schema import cases, items, stock
from recourse.case_service.store import case_row

_PLAIN = ("return", "store_credit")


def check(staging: Staging, source: Source, problems: Problems) -> None:
    staging.check_unique(source, "item_id", problems)
    for row in staging.stream(_with_context(staging)):
        for column, cause in _faults(row):
            problems.in_cell(source.sheet.name, row.row, column, cause, getattr(row, column))


def drop_known(staging: Staging, source: Source) -> Tally:
    staged = staging.tables["returns"]
    known = sa.exists().where(cases.c.reference == staged.c.reference)
    dropped = staging.connection.execute(staged.delete().where(known))
    return Tally("returns", source.sheet.name, staging.count(staged), 0, dropped.rowcount)


def merge(staging: Staging) -> None:
    staged = staging.tables["returns"]
    query = (
        sa.select(staged, items.c.customer_id, items.c.quantity.label("bought"))
        .join(items, items.c.item_id == staged.c.item_id)
        .order_by(staged.c.authorized_on, staged.c.row)
    )
    rows = iter(staging.stream(query))
    while batch := [case_row(_case(row)) for row in islice(rows, BATCH)]:
        staging.connection.execute(cases.insert(), batch)


def _with_context(staging: Staging) -> sa.Select[Any]:
    staged = staging.tables["returns"]

    def latest(key: sa.Column[str], value: sa.ColumnElement[str], column: str) -> sa.Label[Any]:
        """From this book where it has the row, and otherwise from the store."""
        tables = (staging.tables.get(key.table.name, key.table), key.table)
        found = (sa.select(t.c[column]).where(t.c[key.name] == value).limit(1) for t in tables)
        return sa.func.coalesce(*(query.scalar_subquery() for query in found)).label(
            f"{key.table.name}_{column}"
        )

    same_reference = sa.select(cases.c.subject_id).where(cases.c.reference == staged.c.reference)
    live = sa.select(cases.c.reference).where(cases.c.live_subject == "return:" + staged.c.item_id)
    return sa.select(
        staged,
        latest(items.c.item_id, staged.c.item_id, "quantity"),
        latest(items.c.item_id, staged.c.item_id, "product_id"),
        latest(stock.c.sku, staged.c.replacement_sku, "product_id"),
        same_reference.scalar_subquery().label("stored_subject"),
        live.scalar_subquery().label("live_reference"),
    ).order_by(staged.c.row)


def _faults(row: sa.Row[Any]) -> Iterator[tuple[str, str]]:
    if row.stored_subject is not None:
        if row.item_id not in (row.stored_subject, None):
            yield "reference", "is already the reference of a case about something else"
        return
    if row.live_reference:
        yield "item_id", f"already has the return {row.live_reference}"
    if row.quantity and row.items_quantity and row.quantity > row.items_quantity:
        yield "quantity", f"is more than the {row.items_quantity} bought"
    if row.resolution in _PLAIN and row.replacement_sku:
        yield "replacement_sku", "is a replacement, but the resolution is not exchange"
    elif row.resolution in _PLAIN and row.replacement not in (None, "none"):
        yield "replacement", "is a stage of an exchange, but the resolution is not exchange"
    elif row.stock_product_id and row.items_product_id not in (row.stock_product_id, None):
        yield "replacement_sku", "is not a variant of the item's product"


def _case(row: sa.Row[Any]) -> Case:
    reached = {stage: step for stage in STAGES if (step := getattr(row, stage))}
    details = {
        "resolution": row.resolution,
        "replacement_sku": row.replacement_sku,
        "quantity": row.quantity or row.bought,
        "reason": row.reason,
        "stages": first_stages(row.resolution) | reached,
        "label": row.label,
        "drop_off_by": row.drop_off_by.isoformat() if row.drop_off_by else None,
    }
    return Case(
        "return", row.reference, row.customer_id, row.item_id, "open", row.authorized_on, 1, details
    )

"""Holds the book in temporary tables beside the store, where it is checked without a lock."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

import sqlalchemy as sa

from recourse.case_service import schema
from recourse.case_service.importing.problems import Problems
from recourse.case_service.importing.records import Record
from recourse.case_service.importing.sources import Source
from recourse.case_service.importing.tables import RETURNS, Column, Table

BATCH = 5000
CACHE_KIBIBYTES = 80_000
_RETURN_TYPES: dict[str, Any] = {
    "authorized_on": sa.Date,
    "drop_off_by": sa.Date,
    "quantity": sa.Integer,
}


class Staging:
    """Takes a connection out of its pool, so that the tables go when it is closed."""

    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection
        self.tables: dict[str, sa.Table] = {}
        connection.detach()
        if connection.dialect.name == "sqlite":
            for part in ("main", "temp"):
                connection.exec_driver_sql(f"PRAGMA {part}.cache_size = -{CACHE_KIBIBYTES}")
            connection.exec_driver_sql("BEGIN")

    def add(self, table: Table, records: Iterator[Record]) -> None:
        staged = self.tables[table.name] = _temporary(table)
        staged.create(self.connection)
        while batch := list(islice(records, BATCH)):
            self.connection.execute(staged.insert(), batch)
        sa.Index(f"{staged.name}_key", staged.c[table.key]).create(self.connection)
        # PostgreSQL gathers no statistics on a temporary table unless it is asked to.
        self.connection.exec_driver_sql(f"ANALYZE {staged.name}")

    def stream(self, query: sa.Select[Any]) -> sa.CursorResult[Any]:
        return self.connection.execute(query.execution_options(yield_per=BATCH))

    def count(self, table: sa.Table, *conditions: sa.ColumnElement[bool]) -> int:
        query = sa.select(sa.func.count()).select_from(table).where(*conditions)
        return self.connection.execute(query).scalar_one()

    def check_ids(self, source: Source, problems: Problems) -> None:
        self.check_unique(source, source.table.key, problems)
        for column in source.table.columns:
            if column.refers_to:
                self._check_known(source, column, problems)

    def check_unique(self, source: Source, column: str, problems: Problems) -> None:
        staged = self.tables[source.table.name]
        value, row = staged.c[column], staged.c.row
        repeated = (
            sa.select(value, sa.func.min(row), sa.func.max(row))
            .where(value.is_not(None))
            .group_by(value)
            .having(sa.func.count() > 1)
            .order_by(sa.func.max(row))
        )
        for found, first, last in self.stream(repeated):
            problems.in_cell(source.sheet.name, last, column, f"is in row {first} too", found)

    def _check_known(self, source: Source, column: Column, problems: Problems) -> None:
        staged = self.tables[source.table.name]
        value = staged.c[column.name]
        query = sa.select(staged.c.row, value).where(value.is_not(None)).order_by(staged.c.row)
        for name in column.refers_to:
            stored = schema.metadata.tables[name]
            (key,) = stored.primary_key
            for parent in (stored, self.tables.get(name)):
                if parent is not None:
                    query = query.where(~sa.exists().where(parent.c[key.name] == value))
        cause = f"is not in {' or '.join(column.refers_to)}, either in this book or in the store"
        for row, found in self.stream(query):
            problems.in_cell(source.sheet.name, row, column.name, cause, found)


def _temporary(table: Table) -> sa.Table:
    if table is RETURNS:
        types = {c.name: _RETURN_TYPES.get(c.name, sa.Text) for c in table.columns}
    else:
        types = {c.name: c.type for c in schema.metadata.tables[table.name].columns}
    columns = (sa.Column(name, kind) for name, kind in ({"row": sa.Integer} | types).items())
    return sa.Table(f"new_{table.name}", sa.MetaData(), *columns, prefixes=["TEMPORARY"])

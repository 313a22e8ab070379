"""Moves staged rows into the store: new ids are added, and known ones brought up to date."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module

import sqlalchemy as sa

from recourse.case_service import schema
from recourse.case_service.importing.problems import BookError, Problems
from recourse.case_service.importing.sources import Source
from recourse.case_service.importing.staging import Staging

# A new count has no old time, and a charge that a later file does not call pending has posted.
_PASSING = ("observed_at", "pending")


@dataclass(frozen=True)
class Tally:
    table: str
    sheet: str
    new: int
    changed: int
    unchanged: int


def drop_unchanged(staging: Staging, source: Source) -> Tally:
    """Done before the lock is taken, so a nightly import holds it only for what is different."""
    staged, stored, key = _sides(staging, source)
    known = stored.c[key] == staged.c[key]
    same = (stored.c[name].is_not_distinct_from(staged.c[name]) for name in _updated(source))
    dropped = staging.connection.execute(staged.delete().where(sa.exists().where(known, *same)))
    changed = staging.count(staged, sa.exists().where(known))
    new = staging.count(staged) - changed
    return Tally(source.table.name, source.sheet.name, new, changed, dropped.rowcount)


def merge(staging: Staging, source: Source) -> None:
    staged, stored, key = _sides(staging, source)
    names = stored.columns.keys()
    # SQLite cannot tell ON CONFLICT from a join's ON unless there is a WHERE.
    rows = sa.select(*(staged.c[name] for name in names)).where(sa.true()).order_by(staged.c[key])
    dialect = import_module(f"sqlalchemy.dialects.{staging.connection.dialect.name}")
    insert = dialect.insert(stored).from_select(names, rows)
    fresh = {name: insert.excluded[name] for name in _updated(source)}
    staging.connection.execute(insert.on_conflict_do_update(index_elements=[key], set_=fresh))


def sign_amounts(staging: Staging, source: Source, problems: Problems) -> tuple[int, int]:
    """Makes charges positive, and refunds negative. Counts the refunds, and the zeros left out."""
    staged, sign = staging.tables[source.table.name], source.sheet.hints.charges
    amount = sa.type_coerce(staged.c.amount, sa.Text)
    negative, zero = amount.startswith("-"), amount.in_(("0.00", "-0.00"))
    below, above = staging.count(staged, negative, ~zero), staging.count(staged, ~negative, ~zero)
    if sign is None and below and below >= above:
        cause = (
            f"{source.sheet.name}, column amount: {below:,} of {below + above:,} amounts are"
            " negative. Say how a charge is written: --charges negative or --charges positive"
        )
        problems.in_file(BookError(cause))
    zeros = staging.connection.execute(staged.delete().where(zero)).rowcount
    if sign != "negative":
        return below, zeros
    turned = sa.case((negative, sa.func.substr(amount, 2)), else_="-" + amount)
    staging.connection.execute(staged.update().values(amount=turned))
    return above, zeros


def _sides(staging: Staging, source: Source) -> tuple[sa.Table, sa.Table, str]:
    name = source.table.name
    return staging.tables[name], schema.metadata.tables[name], source.table.key


def _updated(source: Source) -> list[str]:
    """A column that the file lacks keeps its stored values, unless they were only of their day."""
    names = (column.name for column in source.table.columns[1:])
    return [name for name in names if name in source.positions or name in _PASSING]

"""The desk's lists: queues, searches and the export."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from lib.policy import Line
from recourse.database import Database
from recourse.desk.wording import iso
from recourse.journal.schema import attempts, tickets

PAGE_ROWS = 50

_t, _a = tickets.c, attempts.c
_IS_OPEN = _t.resolved_at.is_(None)
_OLDEST_FIRST = (_t.opened_at, _t.reference)
_TICKETS = sa.select(
    _t.reference,
    sa.case((_IS_OPEN, "open"), else_="resolved").label("status"),
    _t.line,
    _t.topic,
    _t.needs_person,
    _t.customer_id,
    _t.customer_name,
    _t.contact,
    _t.opened_at,
    _t.reply_by,
    _t.resolved_at,
    _a.key.label("submission_key"),
    _a.kind.label("filing"),
    _a.state.label("filing_state"),
    _a.reference.label("case_reference"),
    _a.subject_id,
    _a.subject_label,
    _t.urgent,
).outerjoin_from(tickets, attempts, _a.digest == _t.digest)
TICKET_COLUMNS = tuple(map(str, _TICKETS.selected_columns.keys()))
_TIMES = ("opened_at", "reply_by", "resolved_at")
_NAMES_OF_A_FILING = (_a.key, _a.reference, _a.subject_id, _a.subject_label)

Rows = Sequence[sa.Row[Any]]


@dataclass(frozen=True)
class Page:
    rows: Sequence[Any]
    number: int
    last: int
    total: int


def open_counts(database: Database) -> dict[str, int]:
    query = sa.select(_t.line, sa.func.count()).where(_IS_OPEN).group_by(_t.line)
    with database.read() as connection:
        return dict(connection.execute(query).tuples().all())


def queue(database: Database, line: Line, number: int, *, resolved: bool) -> Page:
    """Open tickets run urgent first and then oldest; resolved ones from the latest resolved."""
    order = (
        (_t.resolved_at.desc(), _t.reference) if resolved else (_t.urgent.desc(), *_OLDEST_FIRST)
    )
    query = _TICKETS.where(_t.line == line, ~_IS_OPEN if resolved else _IS_OPEN)
    return _page(database, query.order_by(*order), number)


def exported(database: Database, line: Line | None = None) -> list[dict[str, Any]]:
    query = _TICKETS.where(_t.line == line) if line else _TICKETS
    with database.read() as connection:
        rows = connection.execute(query.order_by(*_OLDEST_FIRST)).all()
    records = [dict(zip(TICKET_COLUMNS, row, strict=True)) for row in rows]
    for record in records:
        record |= {name: iso(record[name]) for name in _TIMES if record[name] is not None}
    return records


def find_tickets(database: Database, text: str, number: int) -> Page:
    names = (_t.reference, _t.customer_id, _t.customer_name, _t.contact, *_NAMES_OF_A_FILING)
    query = _TICKETS.where(_mentions(text, names))
    return _page(database, query.order_by(_t.opened_at.desc(), _t.reference), number)


def find_filings(database: Database, text: str, number: int) -> Page:
    """Those that have no ticket: the rest are found through theirs."""
    names = (_a.customer_id, _a.customer_name, _a.contact, *_NAMES_OF_A_FILING)
    ticketed = sa.exists().where(_t.digest == _a.digest)
    query = sa.select(attempts).where(_mentions(text, names), ~ticketed)
    return _page(database, query.order_by(_a.created_at.desc(), _a.digest), number)


def page_of(rows: Sequence[object], number: int) -> Page:
    """For a list that is already in memory."""
    number, last = _within(number, len(rows))
    return Page(rows[(number - 1) * PAGE_ROWS : number * PAGE_ROWS], number, last, len(rows))


def _mentions(text: str, columns: Sequence[sa.ColumnElement[Any]]) -> sa.ColumnElement[bool]:
    """Every word is somewhere in the columns, or the text is a whole idempotency key."""
    whole: sa.ColumnElement[str] = sa.literal("")
    for column in columns:
        whole = whole + " " + sa.func.coalesce(column, "")
    anywhere = (
        sa.or_(*(whole.icontains(spelling, autoescape=True) for spelling in _spellings(word)))
        for word in text.split()
    )
    return sa.and_(sa.true(), *anywhere) | (_a.digest == text.upper())


def _spellings(word: str) -> set[str]:
    """SQLite ignores the case of ASCII letters only."""
    return {word} if word.isascii() else {word, word.lower(), word.title(), word.upper()}


def _page(database: Database, query: sa.Select[Any], number: int) -> Page:
    count = sa.select(sa.func.count()).select_from(query.order_by(None).subquery())
    with database.read() as connection:
        rows = connection.execute(query.limit(PAGE_ROWS)).all()
        # Most searches fit on a page, and counting would scan the table a second time.
        total = len(rows) if len(rows) < PAGE_ROWS else connection.scalar(count) or 0
        number, last = _within(number, total)
        if number > 1:
            rows = connection.execute(query.limit(PAGE_ROWS).offset((number - 1) * PAGE_ROWS)).all()
    return Page(rows, number, last, total)


def _within(number: int, total: int) -> tuple[int, int]:
    """The page to show, and the last. Past the end is the last, since a worked queue shrinks."""
    last = max(1, -(-total // PAGE_ROWS))
    return min(max(number, 1), last), last

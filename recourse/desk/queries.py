"""The desk's lists: queues, searches and the export."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from lib.disputes import DISPUTE
from lib.policy import Line
from recourse.database import Database
from recourse.desk.deadlines import NOTICE_TOPICS
from recourse.journal.attempt import Attempt, from_row
from recourse.journal.retention import ERASED
from recourse.journal.schema import attempts, tickets

PAGE_ROWS = 50
# A group is journalled in one transaction, so its members' times are all but the same.
_ONE_YES_SECONDS = 5

_t, _a = tickets.c, attempts.c
_IS_OPEN = _t.resolved_at.is_(None)
_OLDEST_FIRST = (_t.opened_at, _t.reference)
_SUBJECT = sa.func.coalesce(_a.subject_id, _t.subject_id)
_EXPORTED = sa.select(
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
    _SUBJECT.label("subject_id"),
    _a.subject_label,
    _t.urgent,
    sa.func.coalesce(_a.held, sa.false()).label("awaits_approval"),
).outerjoin_from(tickets, attempts, _a.digest == _t.digest)
TICKET_COLUMNS = tuple(map(str, _EXPORTED.selected_columns.keys()))
_same = tickets.alias().c
_FIRST_TICKET = sa.select(sa.func.min(_same.opened_at)).where(
    _same.customer_id == _t.customer_id, _same.subject_id == _t.subject_id
)
_FIRST_NOTICE = sa.case((_t.topic.in_(NOTICE_TOPICS), _FIRST_TICKET.scalar_subquery()))
_TICKETS = _EXPORTED.add_columns(
    _a.payload,
    _a.refusal,
    _a.reported_at,
    sa.func.coalesce(_FIRST_NOTICE, _a.created_at, _t.opened_at).label("noticed_at"),
    sa.func.coalesce(_a.card_kind, _t.card_kind).label("card_kind"),
)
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


def exported(database: Database, line: Line | None = None) -> Rows:
    """Each row begins with the `TICKET_COLUMNS`."""
    query = _TICKETS.where(_t.line == line) if line else _TICKETS
    with database.read() as connection:
        return connection.execute(query.order_by(*_OLDEST_FIRST)).all()


def ticket_row(database: Database, reference: str) -> sa.Row[Any]:
    with database.read() as connection:
        return connection.execute(_TICKETS.where(_t.reference == reference)).one()


def find_tickets(database: Database, text: str, number: int) -> Page:
    names = (_t.reference, _t.customer_id, _t.customer_name, _t.contact, _t.subject_id)
    query = _TICKETS.where(_mentions(text, (*names, *_NAMES_OF_A_FILING)))
    return _page(database, query.order_by(_t.opened_at.desc(), _t.reference), number)


def find_filings(database: Database, text: str, number: int) -> Page:
    """Those that have no ticket: the rest are found through theirs."""
    names = (_a.customer_id, _a.customer_name, _a.contact, *_NAMES_OF_A_FILING)
    ticketed = sa.exists().where(_t.digest == _a.digest)
    query = sa.select(attempts).where(_mentions(text, names), ~ticketed)
    page = _page(database, query.order_by(_a.created_at.desc(), _a.digest), number)
    return replace(page, rows=list(map(from_row, page.rows)))


def filings_of_case(database: Database, reference: str) -> list[Attempt]:
    """The one that opened it, and the notes and changes that name it, whatever became of them."""
    about = sa.select(_a.customer_id, _a.subject_id).where(_a.reference == reference)
    found = _attempts(database, sa.tuple_(_a.customer_id, _a.subject_id).in_(about.correlate(None)))
    return [a for a in found if reference in (a.reference, a.filing.payload.get("reference"))]


def rest_of_group(database: Database, attempt: Attempt) -> list[Attempt]:
    """The others that the same yes filed. Once the read-back is erased, nothing ties them."""
    filing, authority = attempt.filing, attempt.authority
    if authority.read_back == ERASED:
        return []
    return _attempts(
        database,
        _a.conversation_id == filing.conversation_id,
        _a.customer_id == filing.customer_id,
        _a.subject_id != filing.subject_id,
        _a.read_back == authority.read_back,
        _a.consent_words == authority.consent_words,
        sa.func.abs(_a.created_at - attempt.created_at) < _ONE_YES_SECONDS,
    )


def card_kinds(database: Database, references: Collection[str]) -> dict[str, str | None]:
    """By case. A case does not say which kind of card it is about, but its filing may."""
    query = sa.select(_a.reference, _a.card_kind).where(
        _a.kind == DISPUTE.name, _a.reference.in_(references)
    )
    with database.read() as connection:
        return dict(connection.execute(query).tuples().all())


def page_of(rows: Sequence[object], number: int) -> Page:
    """For a list that is already in memory."""
    number, last = _within(number, len(rows))
    return Page(rows[(number - 1) * PAGE_ROWS : number * PAGE_ROWS], number, last, len(rows))


def _attempts(database: Database, *conditions: sa.ColumnElement[bool]) -> list[Attempt]:
    query = sa.select(attempts).where(*conditions).order_by(_a.created_at, _a.subject_id)
    with database.read() as connection:
        return list(map(from_row, connection.execute(query)))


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

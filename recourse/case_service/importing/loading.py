"""The steps of an import: read, check, compare, and only then lock the store and write."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlalchemy.exc import IntegrityError

from recourse.case_service.importing import merging, returns
from recourse.case_service.importing.hints import Hints
from recourse.case_service.importing.merging import Tally
from recourse.case_service.importing.problems import BookError, Problems, quoted
from recourse.case_service.importing.records import records
from recourse.case_service.importing.sources import Book, Source, open_book
from recourse.case_service.importing.staging import Staging
from recourse.case_service.importing.tables import RETURNS, TRANSACTIONS
from recourse.database import Database, hold

# Told what is being done, and the share of it that is finished where that is known.
Progress = Callable[[str, float | None], None]


@dataclass(frozen=True)
class Report:
    tallies: Sequence[Tally]
    notes: Sequence[str]
    seconds_locked: float


def load(
    path: Path,
    database: Database,
    hints: Hints,
    *,
    dry_run: bool = False,
    progress: Progress = lambda step, share: None,
) -> Report:
    """Raises BookError, naming every problem, before anything is written."""
    problems = Problems()
    with open_book(path, hints, problems) as book, database.read() as connection:
        staging = Staging(connection)
        _stage(staging, book, problems, progress)
        progress("Checking", None)
        notes = [*_notes(book), *_check(staging, book.sources, problems)]
        problems.raise_any()
        tallies = [_keep_differences(staging, source) for source in book.sources]
        connection.commit()
        if dry_run:
            return Report(tallies, notes, 0)
        progress("Saving", None)
        started = time.monotonic()
        _save(staging, book.sources, database)
        return Report(tallies, notes, time.monotonic() - started)


def _stage(staging: Staging, book: Book, problems: Problems, progress: Progress) -> None:
    for source in book.sources:
        advance = partial(progress, f"Reading {source.sheet.name}")
        advance(0)
        try:
            staging.add(source.table, records(source, problems, advance))
        except BookError as error:
            problems.in_file(error)


def _check(staging: Staging, sources: Sequence[Source], problems: Problems) -> Iterator[str]:
    if problems.rows_unread:
        return  # Every id in the unread rows would be reported as unknown.
    for source in sources:
        staging.check_ids(source, problems)
    for source in sources:
        if source.table is RETURNS:
            returns.check(staging, source, problems)
        if source.table is TRANSACTIONS:
            refunds, zeros = merging.sign_amounts(staging, source, problems)
            counts = {
                "refunds and credits, which cannot be disputed": refunds,
                "zeros left out": zeros,
            }
            yield from (f"{source.sheet.name}: {what}: {n:,}" for what, n in counts.items() if n)


def _keep_differences(staging: Staging, source: Source) -> Tally:
    compare = returns.drop_known if source.table is RETURNS else merging.drop_unchanged
    return compare(staging, source)


def _save(staging: Staging, sources: Sequence[Source], database: Database) -> None:
    """`Database.write` would use another connection, which cannot see the staged rows."""
    if database.is_sqlite:
        staging.connection.exec_driver_sql("BEGIN IMMEDIATE")
    hold(staging.connection, "import")
    if RETURNS.name in staging.tables:
        returns.hold_lines(staging)
    try:
        for source in sources:
            if source.table is RETURNS:
                returns.merge(staging)
            else:
                merging.merge(staging, source)
    except (IntegrityError, returns.Overtaken):
        raise BookError(
            "Nothing was imported: one of the book's returns was filed during the import."
            " Run it again to see which"
        ) from None
    staging.connection.commit()


def _notes(book: Book) -> Iterator[str]:
    for name in book.passed_over:
        yield f"{name}: passed over, since it is not a table of a book"
    for source in book.sources:
        name = source.sheet.name
        if source.unknown:
            yield f"{name}: columns not used: {', '.join(map(quoted, source.unknown))}"
        if source.heading("pending") == "status":
            yield f"{name}: a charge with any status but 'pending' is taken as posted"
        if source.sheet.caveat:
            yield f"{name}: {source.sheet.caveat}"

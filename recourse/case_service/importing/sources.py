"""Finds which file or sheet holds each table, and where its header is."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from recourse.case_service.importing.cells import Cell
from recourse.case_service.importing.hints import Hints
from recourse.case_service.importing.problems import BookError, Problems
from recourse.case_service.importing.sheets import HEADER_WITHIN, Row, Sheet, TextSheet
from recourse.case_service.importing.tables import TABLES, Table, simplified

_ALWAYS_READ = {".csv", ".tsv", ".xlsx", ".xlsm"}
_READ_IF_NAMED = {".txt", ".xls", ".xlsb", ".ods", ".numbers"}
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Source:
    """A table in a sheet. `positions` has the place of each column that the header names."""

    table: Table
    sheet: Sheet
    header_row: int
    header: Sequence[Cell]
    positions: Mapping[str, int]

    @property
    def missing(self) -> list[str]:
        return [name for name in self.table.required if name not in self.positions]

    def heading(self, column: str) -> str | None:
        at = self.positions.get(column)
        return None if at is None else simplified(self.header[at])

    @property
    def unknown(self) -> list[str]:
        others = (cell for at, cell in enumerate(self.header) if at not in self.positions.values())
        return [str(cell).strip() for cell in others if simplified(cell)]


@dataclass(frozen=True)
class Book:
    sources: Sequence[Source]
    passed_over: Sequence[str]


@contextmanager
def open_book(path: Path, hints: Hints, problems: Problems) -> Iterator[Book]:
    found: dict[str, Source] = {}
    passed_over: list[str] = []
    with ExitStack() as open_files:
        for file in table_files(path):
            try:
                sheets = _sheets(file, hints, open_files)
                sources = _sources(file, sheets, alone=file == path)
                for source in sources:
                    _require_first(found.setdefault(source.table.name, source), source)
                passed_over += [s.name for s in sheets if all(s is not o.sheet for o in sources)]
            except OSError as error:
                problems.in_file(BookError(f"{file.name}: {error.strerror}"))
            except BookError as error:
                problems.in_file(error)
        if not found:
            problems.raise_any()
            raise BookError(f"{path} holds none of {', '.join(table.name for table in TABLES)}")
        yield Book([found[table.name] for table in TABLES if table.name in found], passed_over)


def table_files(path: Path) -> list[Path]:
    """The files that may hold a table."""
    try:
        if path.is_file():
            return [path]
        files = sorted(path.iterdir())
    except OSError as error:
        raise BookError(f"cannot read {path}: {error.strerror}") from None
    return [
        file
        for file in files
        if not file.name.startswith((".", "~$"))  # Lock files of an open spreadsheet.
        and file.suffix.lower() in _ALWAYS_READ | (_READ_IF_NAMED if _called(file.stem) else set())
    ]


def _sheets(file: Path, hints: Hints, open_files: ExitStack) -> Sequence[Sheet]:
    """Goes by what a file holds, since exports often have the wrong extension."""
    with file.open("rb") as opened:
        start = opened.read(4)
    if not start:
        raise BookError(f"{file.name}: the file is empty")
    if start == _OLD_OFFICE or file.suffix.lower() in (".xlsb", ".ods", ".numbers"):
        raise BookError(f"{file.name}: save it as CSV, or as xlsx with no password")
    if start != _ZIP:
        return [TextSheet(file, hints)]
    from recourse.case_service.importing.workbooks import worksheets

    return open_files.enter_context(worksheets(file, hints))


def _sources(file: Path, sheets: Sequence[Sheet], alone: bool) -> list[Source]:
    sources = [source for sheet in sheets if (source := _recognise(sheet))]
    if not sources and (table := _called(file.stem)):
        raise BookError(f"{file.name}: no sheet has the columns {', '.join(table.required)}")
    if not sources and alone:
        if file.suffix.lower() == ".xlsx" and all(isinstance(s, TextSheet) for s in sheets):
            raise BookError(f"{file.name}: not an xlsx workbook, or a damaged one")
        names = ", ".join(table.name for table in TABLES)
        raise BookError(f"{file.name}: neither its name nor its header is that of {names}")
    for source in sources:
        _require_sound_header(source)
    return sources


def _recognise(sheet: Sheet) -> Source | None:
    """By its title, or else by having its table's id and most of the other headings."""
    top = list(islice(sheet.rows(), HEADER_WITHIN)) or [(1, [], 0)]
    if table := _called(sheet.title):
        return _as_table(table, sheet, top)
    likely = [
        source
        for source in (_as_table(table, sheet, top) for table in TABLES)
        if source.table.key in source.positions
        and len(source.missing) * 2 < len(source.table.required)
    ]
    return min(likely, key=lambda s: (len(s.missing), -len(s.positions)), default=None)


def _as_table(table: Table, sheet: Sheet, top: Sequence[Row]) -> Source:
    def headed_by(row: Row) -> Source:
        return Source(table, sheet, row[0], row[1], table.positions(row[1]))

    return max(map(headed_by, top), key=lambda source: len(source.positions))


def _require_sound_header(source: Source) -> None:
    name, table = source.sheet.name, source.table
    if len(source.positions) < 2:
        raise BookError(
            f"{name}: none of the first {HEADER_WITHIN} rows is a header with the columns"
            f" {', '.join(table.required)}"
        )
    where = f"{name}, row {source.header_row}"
    if source.missing:
        caveat = f" ({source.sheet.caveat})" if source.sheet.caveat else ""
        raise BookError(f"{where}: the header lacks {', '.join(source.missing)}{caveat}")
    for heading in source.unknown:
        if column := table.headings.get(simplified(heading)):
            raise BookError(f"{where}: two columns stand for {column.name}: rename one")


def _require_first(first: Source, source: Source) -> None:
    if first is not source:
        raise BookError(
            f"{source.sheet.name}: {first.sheet.name} holds {source.table.name} too:"
            " remove one, or import them one at a time"
        )


def _called(title: str) -> Table | None:
    return next((table for table in TABLES if table.is_called(title)), None)

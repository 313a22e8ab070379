"""Turns a source's rows into records, and notes each cell that cannot be read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

from recourse.case_service.importing import dates, numbers
from recourse.case_service.importing.cells import Cell, tidy
from recourse.case_service.importing.hints import CHOICES, Ambiguous, BadValue, Hints, SecretValue
from recourse.case_service.importing.problems import Problems
from recourse.case_service.importing.sheets import Row, TextSheet
from recourse.case_service.importing.sources import Source
from recourse.case_service.importing.tables import Column

Record = dict[str, Any]
_NULL = {"", "NULL", "null", "\\N"}
_NOT_APPLICABLE = {"-", "N/A", "n/a"}
_TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sum):?", re.IGNORECASE)
_SOMETHING = re.compile(r"[^\W_]")


def records(
    source: Source, problems: Problems, advance: Callable[[float], None]
) -> Iterator[Record]:
    """A cell with a problem is left None, so that what refers to its row is not blamed too."""
    name, columns = source.sheet.name, source.table.columns
    fields = [_Field(source, column) for column in columns if column.name in source.positions]
    blank = {column.name: column.default for column in columns}
    money = next((f for f in fields if f.column.read in (numbers.amount, numbers.price)), None)
    # In a text file, a value beyond the header means that the ones before it have slipped.
    width = max(at for at, heading in enumerate(source.header, 1) if tidy(heading))
    may_slip = isinstance(source.sheet, TextSheet)
    for number, cells, share in _data_rows(source):
        if number % 1000 == 0:
            advance(share)
        if may_slip and len(cells) > width and any(map(tidy, cells[width:])):
            cause = "has more values than the header: quote any value that holds the separator"
            problems.in_row(name, number, cause)
            continue
        record: Record = blank | {"row": number}
        for field in fields:
            cell = field.cell(cells)
            try:
                record[field.column.name] = field.read(cell)
            except BadValue as error:
                shown = "" if isinstance(error, SecretValue) else cell
                problems.in_cell(name, number, field.column.name, str(error), shown)
        if money and record[money.column.name] is not None:
            cell, currency = money.cell(cells), record["currency"]
            if currency and numbers.contradicts(cell, currency):
                cause = f"is not in {currency}, the row's currency"
                problems.in_cell(name, number, money.column.name, cause, cell)
        yield record


class _Field:
    """One column of one sheet. The first ambiguous cell has it consult the whole column."""

    def __init__(self, source: Source, column: Column) -> None:
        read = column.stand_ins.get(source.heading(column.name) or "", column.read)
        self.column = replace(column, read=read)
        self._source, self._hints = source, source.sheet.hints
        self._at, self._surveyed = source.positions[column.name], False
        self.read = lru_cache(maxsize=4096, typed=True)(self._read)

    def cell(self, cells: Sequence[Cell]) -> Cell:
        return tidy(cells[self._at]) if self._at < len(cells) else ""

    def _read(self, cell: Cell) -> Any:
        # Everything was bought in some quantity, so "n/a" there is an unknown, not a blank.
        blank = cell in _NULL or (cell in _NOT_APPLICABLE and self.column.name != "quantity")
        if blank and self.column.needs != "value":
            return self.column.default
        if cell == "":
            raise BadValue("is empty")
        if isinstance(cell, str) and dates.IN_FIGURES.match(cell) and self._half_converted:
            raise BadValue(
                "is text, among dates whose day and month a spreadsheet may have swapped:"
                " import the file that the workbook was made from, or retype the column"
            )
        try:
            return self.column.read(cell, self._hints)
        except Ambiguous as doubt:
            if self._surveyed:
                raise
            self._surveyed, self._hints = True, self._survey(doubt.hint)
            return self.column.read(cell, self._hints)

    def _survey(self, hint: str) -> Hints:
        """The hints with the one choice that fits every cell, if just one does."""
        options: dict[str, Any] = {choice: {hint: choice} for choice in CHOICES[hint]}
        trials = {choice: replace(self._hints, **option) for choice, option in options.items()}

        @lru_cache(maxsize=4096, typed=True)
        def fitting(cell: Cell) -> set[str]:
            fits = set()
            for choice, hints in trials.items():
                with suppress(BadValue):
                    self.column.read(cell, hints)
                    fits.add(choice)
            return fits or set(trials)

        left = set(trials)
        for cell in self._cells():
            left &= fitting(cell)
        return trials[left.pop()] if len(left) == 1 else self._hints

    @cached_property
    def _half_converted(self) -> bool:
        """A spreadsheet that expects the other order converts 03/09, but leaves 22/09 as text."""
        of_dates = self.column.read in (dates.day, dates.birth_date, dates.unix_time)
        if not of_dates or isinstance(self._source.sheet, TextSheet):
            return False
        days = {cell.day for cell in self._cells() if isinstance(cell, datetime)}
        return bool(days) and max(days) <= 12

    def _cells(self) -> Iterator[Cell]:
        return (self.cell(cells) for _, cells, _ in _data_rows(self._source))


def _data_rows(source: Source) -> Iterator[Row]:
    """Leaves out titles, empty rows, rules, totals, and the header wherever it is repeated."""
    for row in source.sheet.rows():
        number, cells, _ = row
        first = next((cell for cell in cells if _SOMETHING.search(str(cell))), None)
        if number <= source.header_row or first is None or cells == source.header:
            continue
        if not (_TOTAL.fullmatch(str(tidy(first))) and _has_gaps(source, cells)):
            yield row


def _has_gaps(source: Source, cells: Sequence[Cell]) -> bool:
    """Tells a row of totals from a charge at a merchant called Total."""
    places = (source.positions[name] for name in source.table.required)
    return any(at >= len(cells) or tidy(cells[at]) == "" for at in places)

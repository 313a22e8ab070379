"""Turns a source's rows into records, and notes each cell that cannot be read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Any, cast

from lib.minor_units import from_minor
from recourse.case_service.importing import dates, headings, numbers
from recourse.case_service.importing.cells import Cell, tidy
from recourse.case_service.importing.exports import STRIPE_TRANSACTIONS
from recourse.case_service.importing.headers import Source
from recourse.case_service.importing.hints import CHOICES, Ambiguous, BadValue, Hints, SecretValue
from recourse.case_service.importing.problems import BookError, Problems, quoted
from recourse.case_service.importing.quotes import swallowing_cell
from recourse.case_service.importing.sheets import Row, TextSheet
from recourse.case_service.importing.statuses import VOID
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
    fields = [_Field(source, column) for column in columns if column.name in source.given]
    blank = {column.name: column.default for column in columns}
    # Shopify's orders have their currency on one row only, and never mark an amount.
    money = [field for field in fields if field.is_money and "currency" in blank]
    for number, cells, share in _data_rows(source):
        if number % 1000 == 0:
            advance(share)
        if cause := _misshapen(source, cells):
            problems.in_row(name, number, cause)
            continue
        record: Record = blank | {"row": number}
        faults: list[tuple[_Field, BadValue]] = []
        for field in fields:
            try:
                record[field.column.name] = field.read(field.cell(cells))
            except BadValue as error:
                faults.append((field, error))
        for field in money:
            try:
                record[field.column.name] = field.in_currency(record, cells)
            except BadValue as error:
                faults.append((field, error))
        if faults and VOID in (record.get("status"), record.get("type")):
            # A declined row often lacks its amount or date, and only its id is of use.
            faults = [fault for fault in faults if fault[0].column.name == source.table.key]
        for field, fault in faults:
            shown = "" if isinstance(fault, SecretValue) else field.cell(cells)
            problems.in_cell(name, number, field.column.name, str(fault), shown)
        record["is_sound"] = not faults
        yield record


def _misshapen(source: Source, cells: Sequence[Cell]) -> str | None:
    if not isinstance(sheet := source.sheet, TextSheet):
        return None
    whole = "".join(cast(Sequence[str], cells))
    if "\n" in whole or "\r" in whole:
        at = swallowing_cell(cells, sheet.between_values, source.width, source.required_places)
        if at is not None:
            return (
                f"a quotation mark opens the value {quoted(str(cells[at]).splitlines()[0])}, which"
                " runs on over the rows below: remove it, or close it on its own line"
            )
    # A value beyond the header means that the ones before it have slipped.
    if len(cells) > source.width and any(map(tidy, cells[source.width :])):
        return "has more values than the header: quote any value that holds the separator"
    return None


class _Field:
    """One column of one sheet. The first ambiguous cell has it consult the whole column."""

    def __init__(self, source: Source, column: Column) -> None:
        self._source, self._hints, self._surveyed = source, source.sheet.hints, False
        self._at = source.positions.get(column.name)
        self._value = source.values.get(column.name, "")
        heading = "" if self._at is None else source.header[self._at]
        self.is_money = column.read in (numbers.amount, numbers.price)
        self._is_price = column.read is numbers.price
        self._currency = numbers.named_in(headings.remark(heading)) if self.is_money else None
        self._in_minor_units = self.is_money and _holds_minor_units(source, heading)
        self.column = replace(column, read=numbers.minor_units) if self._in_minor_units else column
        if headings.says_utc(heading):
            self._hints = replace(self._hints, written_in=UTC)
        self.read = lru_cache(maxsize=4096, typed=True)(self._read)

    def cell(self, cells: Sequence[Cell]) -> Cell:
        if self._at is None:
            return tidy(self._value)
        return tidy(cells[self._at]) if self._at < len(cells) else ""

    def in_currency(self, record: Record, cells: Sequence[Cell]) -> Any:
        amount, currency = record[self.column.name], record["currency"]
        if amount is None or not currency:
            return None
        if self._currency not in (None, currency):
            raise BadValue(
                f"is in {self._currency} by its heading, but the row's currency is {currency}"
            )
        if numbers.contradicts(self.cell(cells), currency):
            raise BadValue(f"is not in {currency}, the row's currency")
        if not self._in_minor_units:
            return amount
        read = numbers.price if self._is_price else numbers.amount
        return read(from_minor(amount, currency), self._hints)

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


def _holds_minor_units(source: Source, heading: Cell) -> bool:
    """The heading has the last word, and Shopify never counts in cents."""
    if headings.says_another_scale(heading):
        raise BookError(
            f"{source.sheet.name}, column {quoted(heading)}: amounts must be in whole units of"
            " their currency, or in cents"
        )
    unit = source.sheet.hints.amount_unit
    if source.table is STRIPE_TRANSACTIONS:
        unit = unit or "minor"
    elif source.table.export:
        return False
    return headings.says_minor_units(heading) or unit == "minor"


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
    return any(at >= len(cells) or tidy(cells[at]) == "" for at in source.required_places)

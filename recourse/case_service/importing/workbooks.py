"""The sheets of an xlsx workbook, read as a stream."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl

from recourse.case_service.importing.cells import SPREADSHEET_DIGITS, Cell
from recourse.case_service.importing.hints import Hints
from recourse.case_service.importing.problems import BookError
from recourse.case_service.importing.sheets import Row


class Worksheet:
    caveat: str | None = None

    def __init__(self, file_name: str, sheet: Any, hints: Hints) -> None:
        self.name, self.title = f"{file_name}, sheet {sheet.title}", str(sheet.title)
        self.hints, self._sheet, self._stated_rows = hints, sheet, sheet.max_row or 0
        # Some programs state the wrong size, at which openpyxl would stop reading.
        sheet.reset_dimensions()

    def rows(self) -> Iterator[Row]:
        with _damage_explained(self.name):
            for number, cells in enumerate(self._sheet.iter_rows(), 1):
                share = number / self._stated_rows if number <= self._stated_rows else 0
                yield number, [_value(cell) for cell in cells], share


@contextmanager
def worksheets(path: Path, hints: Hints) -> Iterator[list[Worksheet]]:
    with path.open("rb") as file, warnings.catch_warnings():
        # Its warnings are about styles and extensions, which an import has no use for.
        warnings.filterwarnings("ignore", module="openpyxl")
        with _damage_explained(path.name):
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(workbook):
            hints = replace(hints, day_zero=workbook.epoch)
            yield [Worksheet(path.name, sheet, hints) for sheet in workbook.worksheets]


@contextmanager
def _damage_explained(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
        raise BookError(f"{name}: not an xlsx workbook, or a damaged one") from error


def _value(cell: Any) -> Cell:
    value = cell.value
    if value is None or isinstance(value, str | datetime):
        return value or ""
    if isinstance(value, date):
        return datetime.combine(value, time())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    number = Decimal(f"{value:.{SPREADSHEET_DIGITS}g}")
    if not number.is_finite():
        return "#NUM!"
    # A format such as 00000 shows leading zeros that the number itself has lost.
    padded = set(cell.number_format or "") == {"0"} and len(cell.number_format) > len(str(number))
    return str(number).zfill(len(cell.number_format)) if padded and value % 1 == 0 else number

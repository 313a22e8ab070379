"""`recourse import`."""

import codecs
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import tzinfo
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from recourse.cli.options import State
from recourse.errors import SettingsError

DateOrder = StrEnum("DateOrder", ["dmy", "mdy", "ymd"])
DecimalMark = StrEnum("DecimalMark", ["point", "comma"])
Sign = StrEnum("Sign", ["positive", "negative"])


def import_book(
    book: Annotated[
        Path, Argument(help="A folder of CSV or xlsx files, a workbook, or one table's file.")
    ],
    state: State = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Check everything, and say what would change.")
    ] = False,
    date_order: Annotated[DateOrder | None, Option(help="How to read 01/02/2026.")] = None,
    decimal: Annotated[DecimalMark | None, Option(help="How to read 1.234 and 1,234.")] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="For text that is not UTF-8, such as cp1250.")
    ] = None,
    time_zone: Annotated[
        str | None, Option(metavar="ZONE", help="For times without one, such as Europe/London.")
    ] = None,
    charges: Annotated[Sign | None, Option(help="The sign of a charge's amount.")] = None,
) -> None:
    """Load your customers, cards, charges, orders and stock into the bundled case service."""
    from recourse.case_service.importing import Hints, load
    from recourse.case_service.schema import SCHEMA
    from recourse.cli.parts import store_name
    from recourse.database import Database
    from recourse.settings import Settings

    settings = Settings.from_env(state=state)
    hints = Hints(date_order, decimal, _encoding(encoding), _zone(time_zone), charges)
    database = Database.open(SCHEMA, settings.state, settings.database_url)
    with closing(database), _progress_bar() as progress:
        store = store_name(database)
        report = load(book, database, hints, dry_run=dry_run, progress=progress)
    for tally in report.tallies:
        counts = f"{tally.new:,} new, {tally.changed:,} changed, {tally.unchanged:,} unchanged"
        echo(f"{tally.table}: {counts} ({tally.sheet})")
    for note in report.notes:
        echo(f"Note: {note}")
    program = "recourse" if shutil.which("recourse") else sys.argv[0]
    trial = shlex.join([program, "chat", "--state", str(settings.state)])
    done = f"Imported into {store}. To try it: {trial}"
    echo(f"Dry run: nothing was imported. The store is {store}." if dry_run else done)


def _encoding(name: str | None) -> str | None:
    if name is None:
        return None
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise SettingsError(f"--encoding {name} is not an encoding, such as cp1250") from None
    return codecs.lookup(name).name


def _zone(name: str | None) -> tzinfo | None:
    from zoneinfo import ZoneInfo

    try:
        return None if name is None else ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise SettingsError(f"--time-zone {name} is not a zone, such as Europe/London") from None


@contextmanager
def _progress_bar() -> Iterator[Callable[[str, float | None], None]]:
    if not sys.stderr.isatty():
        yield lambda step, share: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:

        def show(step: str, share: float | None) -> None:
            if [task.description for task in bar.tasks] != [step]:
                for finished in bar.task_ids:
                    bar.remove_task(finished)
                bar.add_task(step, total=None if share is None else 1)
            bar.update(bar.task_ids[0], completed=share)

        yield show

"""Which parts the keys have turned on, as start-up and `recourse doctor` print it."""

from __future__ import annotations

from collections.abc import Sized
from pathlib import Path
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    import psycopg

    from recourse.database import Database
    from recourse.runtime import Runtime
    from recourse.settings import Settings

NO_HELP_PAGE = "none; `recourse import help.md` loads one"
NO_EMAIL = "none; RECOURSE_SMTP_URL and RECOURSE_MAIL_FROM turn it on"
UNASKED_DEMO = (
    "this is the demo's made-up data under your company's name. For your own data, run"
    " `recourse import` or check --state; to ask for the demo, set RECOURSE_DEMO=true"
)


def parts_in_use(runtime: Runtime, *, on_rasa: bool, bundled: bool) -> list[str]:
    settings, page = runtime.settings, runtime.journal.help_page.get()
    return [
        f"Engine: {'Rasa Pro' if on_rasa else 'built-in'}",
        f"Understanding: {understanding_in_use(settings)}",
        f"Database: {store_name(runtime.journal.database)}",
        f"Case service: {_service_in_use(settings) if bundled else 'your own'}",
        f"Help page: {page_in_use(page.passages, page.demo) if page else NO_HELP_PAGE}",
        f"Email: {f'from {settings.mail_from}' if settings.sends_email else NO_EMAIL}",
        *demo_warning(settings),
    ]


def telephone_in_use(settings: Settings) -> str:
    if not settings.phone_url:
        return "none; docs/telephone.md sets one up"
    numbers = [*filter(None, map(settings.transfer_number, settings.open_lines))]
    transfers = f"transfers to {' and '.join(numbers)}" if numbers else "no transfers"
    texts = f"texts from {settings.sms_from}" if settings.sms_from else "no texts"
    return f"the number's webhook is POST {settings.phone_url}/phone/voice; {transfers}; {texts}"


def page_in_use(passages: Sized, demo: bool = False) -> str:
    count = f"{len(passages):,} passage{'s' * (len(passages) != 1)}"
    return f"{count}, the demo's" if demo else count


def _service_in_use(settings: Settings) -> str:
    connector = settings.connector
    return f"the {connector} connector" if connector else f"bundled, on {data_in_use(settings)}"


def data_in_use(settings: Settings) -> str:
    if settings.connector:
        return f"the ledger of the {settings.connector} connector"
    return "demo data" if settings.demo or settings.unasked_demo else "your imported data"


def demo_warning(settings: Settings) -> list[str]:
    return [f"Warning: {UNASKED_DEMO}"] if settings.unasked_demo else []


def understanding_in_use(settings: Settings) -> str:
    from recourse.understanding.claude import DEFAULT_MODEL
    from recourse.understanding.readers import warm_up

    when = "when unsure" if settings.ask_claude == "unsure" else "on every turn but a yes or no"
    fallback = f"{settings.claude_model or DEFAULT_MODEL} {when}"
    if not settings.anthropic_api_key:
        fallback = "a clarifying question when unsure (no ANTHROPIC_API_KEY)"
    return f"{warm_up(settings)}, then {fallback}"


def sqlite_name(file: Path) -> str:
    return f"SQLite in {file.absolute()}"


def store_name(database: Database) -> str:
    """PostgreSQL's is taken from the connection, since its URL may hold a password."""
    if database.file:
        return sqlite_name(database.file)
    with database.read() as connection:
        reached = cast("psycopg.Connection", connection.connection.driver_connection).info
        return f"PostgreSQL database {reached.dbname} at {reached.host}:{reached.port}"

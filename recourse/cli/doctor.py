"""`recourse doctor`: which parts are in use, and what is wrong with any of them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from importlib.util import find_spec
from typing import TYPE_CHECKING

from typer import Context, Exit, echo

from recourse.cli.options import CaseService, State
from recourse.errors import RecourseError, SettingsError

if TYPE_CHECKING:
    from recourse.settings import Settings


def doctor(context: Context, state: State = None, case_service: CaseService = None) -> None:
    """Say which engine, keys, models and database are in use, and what is wrong."""
    from recourse.settings import Settings
    from recourse.state import locate

    settings = locate(Settings.from_env(state=state, case_service=case_service))
    # A fault in the policy file is told once, and hides no other.
    with_policy, settings = settings, settings.changed(policy_file=None)
    warnings: list[str] = []
    checks: dict[str, Callable[[Settings], str]] = {
        "Engine": _engine,
        "Keys": _keys,
        "Variables": lambda _: _variables(context.obj),
        "Wording": _wording,
        "Policy": lambda _: _policy(with_policy),
        "Understanding": _understanding,
        "Speech": _speech,
        "Telephone": _telephone,
        "Database": _database,
        "Case service": _case_service,
        "Email": _email,
        "Help page": lambda _: _help_page(_if_sound(with_policy) or settings, warnings),
    }
    healthy = True
    for name, check in checks.items():
        try:
            echo(f"ok       {name}: {check(settings)}")
        except RecourseError as error:
            healthy = False
            echo(f"PROBLEM  {name}: {error}")
    for warning in warnings:
        echo(f"warning  {warning}")
    raise Exit(0 if healthy else 1)


def _engine(settings: Settings) -> str:
    from recourse.engine.dialogue import Engine

    flows = len(Engine(settings.changed(anthropic_api_key=None, wording=None)).flows)
    if settings.rasa_license and not find_spec("rasa"):
        raise SettingsError("RASA_LICENSE is set, but rasa-pro is not installed: run `make train`")
    engine = "Rasa Pro" if settings.rasa_license else "built-in"
    return f"{engine}, {flows} flows, serving {' and '.join(settings.open_lines)}"


def _keys(settings: Settings) -> str:
    from recourse.settings import VENDOR_KEYS

    states = (f"{k.upper()} {'set' if getattr(settings, k) else 'unset'}" for k in VENDOR_KEYS)
    return ", ".join(states) + " (none was tried against its vendor)"


def _variables(doubts: list[str] | None) -> str:
    if doubts:
        raise SettingsError("\n         ".join(doubts))
    return "all valid"


def _wording(settings: Settings) -> str:
    from recourse.engine.domain import Domain
    from recourse.project import PROJECT_ROOT
    from recourse.wording import sentences

    texts = Domain.load(PROJECT_ROOT / "domain").texts
    ours, theirs = sentences(texts, settings.changed(wording=None)), sentences(texts, settings)
    own = f", with {len(theirs.items() - ours.items())} of {len(ours)} sentences changed"
    english = "American" if settings.american else "British"
    return f"{english} English" + (f"{own} by {settings.wording}" if settings.wording else "")


def _policy(settings: Settings) -> str:
    if settings.policy_file is None:
        return "the defaults; RECOURSE_POLICY_FILE names a file of your own"
    policy = settings.policy
    rules = len(policy.return_rules)
    return (
        f"{settings.policy_file}: debit rules {policy.debit_rules or 'none'},"
        f" credit rules {policy.credit_rules or 'none'}, {rules} return rule{'s' * (rules != 1)}"
    )


def _understanding(settings: Settings) -> str:
    from recourse.cli.parts import understanding_in_use

    return understanding_in_use(settings)


def _telephone(settings: Settings) -> str:
    from recourse.cli.parts import telephone_in_use

    if settings.phone_url and not (settings.twilio_auth_token or settings.twilio_shared_key):
        raise SettingsError("RECOURSE_PHONE_URL is set, but TWILIO_AUTH_TOKEN is not")
    return telephone_in_use(settings)


def _speech(settings: Settings) -> str:
    local = "local" if find_spec("faster_whisper") else "local, which `make talk` will install"
    hearing = "Speechmatics" if settings.speechmatics_api_key else local
    return f"recognition {hearing}; voice {'Rime' if settings.rime_api_key else local}"


def _database(settings: Settings) -> str:
    from recourse.cli.parts import store_name
    from recourse.database import Database
    from recourse.journal import Journal
    from recourse.journal.schema import SCHEMA

    with closing(Database.open(SCHEMA, settings.state, settings.database_url)) as database:
        with database.write():  # Fails if the store is locked or read-only.
            pass
        pending, oldest = Journal(database, settings).attempts.backlog()
        store = store_name(database)
    waiting = f", the oldest for {oldest:.0f} s" if pending else ""
    return f"{store}; {pending} filings pending{waiting}"


def _email(settings: Settings) -> str:
    from recourse.cli.parts import NO_EMAIL
    from recourse.mail.smtp import connected

    if settings.smtp_url is None:
        return NO_EMAIL
    with connected(settings.smtp_url):
        return f"from {settings.mail_from}; the server answers, and nothing was sent"


def _case_service(settings: Settings) -> str:
    from datetime import date

    import sqlalchemy as sa

    from recourse.case_service.client import CaseClient
    from recourse.case_service.schema import SCHEMA, customers
    from recourse.cli.parts import UNASKED_DEMO
    from recourse.database import Database
    from recourse.secrets import with_secrets

    if settings.case_service:
        token = with_secrets(settings).service_token or ""
        with closing(CaseClient(settings.case_service, token, settings.service_timeout)) as client:
            client.born_on(date(1900, 1, 1))
        return "your own, which answers and accepts the token"
    if settings.connector:
        return _connector(settings)
    if settings.unasked_demo:
        raise SettingsError(UNASKED_DEMO)
    if settings.demo:
        return "bundled, on demo data"
    database = Database.open(SCHEMA, settings.state, settings.database_url)
    with closing(database), database.read() as connection:
        count = connection.scalar(sa.select(sa.func.count()).select_from(customers))
    if not count:
        raise SettingsError(
            "the bundled service has no customers: run `recourse import` on your tables,"
            " or set RECOURSE_CASE_SERVICE"
        )
    return f"bundled, with {count} customers"


def _connector(settings: Settings) -> str:
    import time

    from recourse.connectors.ledger import Ledger
    from recourse.connectors.schema import SCHEMA
    from recourse.connectors.vendors import vendor_for
    from recourse.database import Database

    with closing(vendor_for(settings)) as vendor:
        reached = vendor.check()
    with closing(Database.open(SCHEMA, settings.state, settings.database_url)) as database:
        under_way, doubted = Ledger(database, settings.policy, time.time).backlog()
    return (
        f"{settings.connector} ({reached}) grants all that is needed, and nothing was written;"
        f" {under_way} writes under way, of which {doubted} wait for staff"
    )


def _if_sound(settings: Settings) -> Settings | None:
    try:
        return settings if settings.policy else None
    except RecourseError:
        return None


def _help_page(settings: Settings, warnings: list[str]) -> str:
    from recourse.cli.parts import NO_HELP_PAGE, page_in_use
    from recourse.database import Database
    from recourse.help.demo import demo_passages
    from recourse.journal import Journal
    from recourse.journal.schema import SCHEMA
    from recourse.understanding.disagreements import disagreements

    with closing(Database.open(SCHEMA, settings.state, settings.database_url)) as database:
        stored = Journal(database, settings).help_page.get()
    if stored and not stored.demo:
        passages, demo = stored.passages, False
    elif settings.demo:  # Its page is stored when it starts.
        passages, demo = demo_passages(settings.open_lines), True
    else:
        return NO_HELP_PAGE
    warnings += [f"Help page: {found}" for p in passages for found in disagreements(p, settings)]
    return page_in_use(passages, demo)

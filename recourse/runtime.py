"""The wiring: what one process's actions, channel and desk share."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field

from recourse.case_service.client import CaseClient
from recourse.channel.envelope import Sealer
from recourse.channel.own_records import OwnRecords
from recourse.database import Database
from recourse.errors import SettingsError
from recourse.journal import Journal
from recourse.journal.schema import SCHEMA
from recourse.library import Library
from recourse.secrets import with_secrets
from recourse.settings import Settings


@dataclass(frozen=True)
class Runtime:
    settings: Settings
    journal: Journal
    cases: CaseClient
    sealer: Sealer
    library: Library = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "library", Library(self.journal.help_page))

    @classmethod
    def open(cls, settings: Settings) -> Runtime:
        if (url := settings.case_service) is None:
            raise SettingsError("RECOURSE_CASE_SERVICE is unset: set it, or start with `make run`")
        settings = with_secrets(settings)
        journal = Journal(Database.open(SCHEMA, settings.state, settings.database_url), settings)
        token = settings.service_token or ""
        cases = CaseClient(url, token, settings.service_timeout)
        return cls(settings, journal, cases, Sealer(settings.customer_secret or ""))

    @property
    def own_records(self) -> OwnRecords:
        return OwnRecords(self.settings, self.cases, self.sealer, lambda: self.journal.clock())

    def close(self) -> None:
        self.cases.close()
        self.journal.database.close()


_installed: Runtime | None = None
_opening = threading.Lock()


def install(runtime: Runtime | None) -> None:
    global _installed
    _installed = runtime


def current() -> Runtime:
    """Rasa builds actions and channels with no arguments, so it reads the environment."""
    global _installed
    with _opening:
        if _installed is None:
            _installed = Runtime.open(Settings.from_env())
        return _installed

"""Rasa's SQL tracker store, beside the journal, so that a conversation outlives a restart."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from rasa.core.brokers.broker import EventBroker
from rasa.core.tracker_stores.sql_tracker_store import SQLTrackerStore
from rasa.core.tracker_stores.tracker_store import TrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import BotUttered
from rasa.shared.core.trackers import DialogueStateTracker
from sqlalchemy.orm import DeclarativeBase, Session

from recourse.database import Database
from recourse.settings import Settings
from recourse.trackers import schema


class _Row(DeclarativeBase):
    metadata = schema.metadata


class _Event(_Row):
    __table__ = schema.events


class _User(_Row):
    __table__ = schema.users


class RecourseTrackerStore(SQLTrackerStore):
    SQLEvent, SQLUser = _Event, _User  # type: ignore[assignment]
    # Shared, since Rasa builds a new store after each failure.
    _unsaved: ClassVar[set[str]] = set()

    def __init__(
        self, domain: Domain | None = None, event_broker: EventBroker | None = None, **_: Any
    ) -> None:
        # SQLTrackerStore's own would open a connection without our deadlines and migrations.
        TrackerStore.__init__(self, domain, event_broker)
        settings = Settings.from_env()
        self._database = Database.open(schema.SCHEMA, settings.state, settings.database_url)
        self.engine, self._has_users_table = self._database.engine, True

    async def save(self, tracker: DialogueStateTracker) -> None:
        self._unsaved.add(tracker.sender_id)
        await super().save(tracker)
        self._unsaved.discard(tracker.sender_id)

    async def retrieve(self, sender_id: str) -> DialogueStateTracker | None:
        """Rasa replies even if it cannot save, so the stored read-back may not be the last said."""
        tracker = await super().retrieve(sender_id)
        if tracker and sender_id in self._unsaved:
            tracker.update(BotUttered(""))  # The gate then asks again.
        return tracker

    @contextmanager
    def session_scope(self) -> Iterator[Session]:
        with self._database.write() as connection, Session(connection) as session:
            yield session

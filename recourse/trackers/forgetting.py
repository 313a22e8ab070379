"""Takes the journal's expiry and erasure on to the trackers, if Rasa has ever kept any there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import sqlalchemy as sa

from recourse.database import Database
from recourse.errors import StoreUnavailable
from recourse.trackers.schema import SCHEMA, events, users

BATCH_CONVERSATIONS = 20
CONVERSATIONS_PER_SWEEP = 5000


def expire(journal: Database, before: float) -> None:
    """By whole sessions, since a tracker cannot be replayed from the middle of one."""
    aged = sa.select(events.c.sender_id).where(events.c.timestamp < before).distinct()
    with _beside(journal) as database:
        if database is None:
            return
        with database.read() as connection:
            senders = connection.scalars(aged.limit(CONVERSATIONS_PER_SWEEP)).all()
        for at in range(0, len(senders), BATCH_CONVERSATIONS):
            with database.write(lock="sweep") as connection:
                for sender in senders[at : at + BATCH_CONVERSATIONS]:
                    _drop_old_sessions(connection, sender, before)


def erase(journal: Database, conversations: sa.CompoundSelect[Any]) -> None:
    """`conversations` finds the ids in the journal, so call this before they are erased there."""
    with _beside(journal) as database:
        if database is None:
            return
        with journal.read() as connection:
            senders = connection.scalars(conversations).all()
        with database.write() as connection:
            _delete(connection, senders)
        if database.is_sqlite:
            with database.read() as connection:
                if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    raise StoreUnavailable("the trackers' log is too busy to clear: erase again")


@contextmanager
def _beside(journal: Database) -> Iterator[Database | None]:
    """Creates nothing: on the built-in engine there is no such store."""
    if journal.file is None:
        with journal.read() as connection:
            exists = sa.inspect(connection).has_table(events.name)
        yield journal if exists else None
    elif journal.file.with_stem(SCHEMA.name).exists():
        with closing(Database.open(SCHEMA, journal.file.parent)) as database:
            yield database
    else:
        yield None


def _drop_old_sessions(connection: sa.Connection, sender: str, before: float) -> None:
    c = events.c
    recent = sa.select(sa.func.min(c.id)).filter_by(sender_id=sender, type_name="user")
    first_recent = connection.scalar(recent.where(c.timestamp >= before))
    if first_recent is None:
        _delete(connection, [sender])
        return
    starts = sa.select(sa.func.max(c.id)).filter_by(
        sender_id=sender, type_name="action", action_name="action_session_start"
    )
    if start := connection.scalar(starts.where(c.id < first_recent)):
        connection.execute(events.delete().where(c.sender_id == sender, c.id < start))


def _delete(connection: sa.Connection, senders: Sequence[str]) -> None:
    for table in (events, users):
        connection.execute(table.delete().where(table.c.sender_id.in_(senders)))

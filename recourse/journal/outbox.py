"""What is to be sent out, by webhook, email or SMS, committed with the change that it reports."""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from lib.filing import digest
from recourse.database import Database, hold
from recourse.journal.schema import outbox

# How long a sender has an event to itself, should it die holding it.
CLAIM_SECONDS = 30
# How long the first of a batch waits for the rest.
GATHER_SECONDS = 1
FIRST_RETRY_SECONDS = 2
LONGEST_WAIT_SECONDS = 3600

_c = outbox.c
_DUE = (
    sa.select(_c.id, _c.due_at)
    .where(_c.channel == sa.bindparam("channel"), _c.due_at <= sa.bindparam("now"))
    .order_by(_c.due_at, _c.id)
    .limit(8)
)
_UNTRIED = sa.select(_c.id, _c.event).where(_c.batch == sa.bindparam("batch"), _c.tries == 0)


@dataclass(frozen=True)
class Claim:
    """One sender's hold on an event. `tries` includes this one."""

    row: int
    event: dict[str, Any]
    tries: int
    lapses_at: float


class Outbox:
    """One channel's share of the table."""

    def __init__(
        self,
        database: Database,
        clock: Callable[[], float],
        *,
        enabled: bool,
        channel: str = "webhook",
    ) -> None:
        self._database, self._clock, self._enabled = database, clock, enabled
        self._channel = channel

    def add(
        self, connection: sa.Connection, kind: str, about: str, /, **data: str | int | None
    ) -> None:
        """`kind` happens once to `about`, so the two make an id that a receiver can dedupe on."""
        if self._enabled:
            self._insert(connection, kind, about, data)

    def gather(self, connection: sa.Connection, kind: str, about: str, batch: str) -> None:
        """As `add`, but those of one `batch` go as one event, unless it has been tried already."""
        if not self._enabled:
            return
        hold(connection, batch := digest(kind, batch))
        if row := connection.execute(_UNTRIED, {"batch": batch}).first():
            event = row.event | {"data": {"members": [*row.event["data"]["members"], about]}}
            joined = outbox.update().where(_c.id == row.id, _c.tries == 0).values(event=event)
            if connection.execute(joined).rowcount:
                return
        self._insert(connection, kind, about, {"members": [about]}, batch)

    def claim_due(self) -> Claim | None:
        now = self._clock()
        with self._database.read() as connection:
            due = connection.execute(_DUE, {"now": now, "channel": self._channel}).all()
        for row in due:
            taken = (
                outbox.update()
                .where(_unchanged(row.id, row.due_at))
                .values(due_at=now + CLAIM_SECONDS, tries=_c.tries + 1)
                .returning(_c.id, _c.event, _c.tries, _c.due_at)
            )
            with self._database.write() as connection:
                claimed = connection.execute(taken).first()
            if claimed:
                return Claim(*claimed)
        return None

    def waiting(self) -> int:
        with self._database.read() as connection:
            return (
                connection.scalar(sa.select(sa.func.count()).where(_c.channel == self._channel))
                or 0
            )

    def finish(self, claim: Claim) -> None:
        with self._database.write() as connection:
            connection.execute(outbox.delete().where(_unchanged(claim.row, claim.lapses_at)))

    def defer(self, claim: Claim, seconds: float) -> None:
        held = outbox.update().where(_unchanged(claim.row, claim.lapses_at))
        with self._database.write() as connection:
            connection.execute(held.values(due_at=self._clock() + seconds))

    def _insert(
        self,
        connection: sa.Connection,
        kind: str,
        about: str,
        data: Mapping[str, object],
        batch: str | None = None,
    ) -> None:
        now = self._clock()
        event = {"id": digest(kind, about)[:32], "type": kind, "at": now, "data": data}
        row = {"event": event, "tries": 0, "channel": self._channel, "batch": batch}
        connection.execute(outbox.insert(), row | {"due_at": now + GATHER_SECONDS * bool(batch)})


def backoff(tries: int) -> float:
    wait = min(FIRST_RETRY_SECONDS * 2.0 ** min(tries - 1, 16), LONGEST_WAIT_SECONDS)
    return wait * random.uniform(0.5, 1)


def _unchanged(row: int, due_at: float) -> sa.ColumnElement[bool]:
    """The id alone will not do: a claim can lapse, and SQLite reuses a deleted row's id."""
    return (_c.id == row) & (_c.due_at == due_at)

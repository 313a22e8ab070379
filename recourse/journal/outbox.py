"""Events for the company's own systems, committed with the change that they report."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from lib.filing import digest
from recourse.database import Database
from recourse.journal.schema import outbox

# How long a sender has an event to itself, should it die holding it.
CLAIM_SECONDS = 30

_c = outbox.c
_DUE = sa.select(outbox).where(_c.due_at <= sa.bindparam("now")).order_by(_c.due_at, _c.id).limit(8)


@dataclass(frozen=True)
class Claim:
    """One sender's hold on an event. `tries` includes this one."""

    row: int
    event: dict[str, Any]
    tries: int
    lapses_at: float


class Outbox:
    def __init__(self, database: Database, clock: Callable[[], float], *, enabled: bool) -> None:
        self._database, self._clock, self._enabled = database, clock, enabled

    def add(
        self, connection: sa.Connection, kind: str, about: str, **data: str | bool | None
    ) -> None:
        """`kind` happens once to `about`, so the two make an id that a receiver can dedupe on."""
        if self._enabled:
            now = self._clock()
            event = {"id": digest(kind, about)[:32], "type": kind, "at": now, "data": data}
            connection.execute(outbox.insert(), {"event": event, "tries": 0, "due_at": now})

    def claim_due(self) -> Claim | None:
        now = self._clock()
        with self._database.read() as connection:
            due = connection.execute(_DUE, {"now": now}).all()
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
            return connection.execute(sa.select(sa.func.count()).select_from(outbox)).scalar_one()

    def finish(self, claim: Claim) -> None:
        with self._database.write() as connection:
            connection.execute(outbox.delete().where(_unchanged(claim.row, claim.lapses_at)))

    def defer(self, claim: Claim, seconds: float) -> None:
        held = outbox.update().where(_unchanged(claim.row, claim.lapses_at))
        with self._database.write() as connection:
            connection.execute(held.values(due_at=self._clock() + seconds))


def _unchanged(row: int, due_at: float) -> sa.ColumnElement[bool]:
    """The id alone will not do: a claim can lapse, and SQLite reuses a deleted row's id."""
    return (_c.id == row) & (_c.due_at == due_at)

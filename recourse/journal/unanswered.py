"""The questions that the help page could not answer, in the callers' own words."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import sqlalchemy as sa

from recourse.database import Database
from recourse.journal.schema import unanswered

_c = unanswered.c
_LATEST = sa.select(_c.conversation_id, _c.at, _c.said).order_by(_c.at.desc(), _c.id.desc())
_COUNT = sa.select(sa.func.count()).select_from(unanswered)


@dataclass(frozen=True)
class Asked:
    conversation_id: str
    at: float
    said: str


class Unanswered:
    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._database, self._clock = database, clock

    def record(self, conversation_id: str, said: str) -> None:
        """`said` is stored as it is given, so it must already be redacted."""
        row = {"conversation_id": conversation_id, "at": self._clock(), "said": said}
        with self._database.write() as connection:
            connection.execute(unanswered.insert(), row)

    def latest(self, count: int) -> list[Asked]:
        """Newest first."""
        with self._database.read() as connection:
            return [Asked(*row) for row in connection.execute(_LATEST.limit(count))]

    def count(self) -> int:
        with self._database.read() as connection:
            return connection.scalar(_COUNT) or 0

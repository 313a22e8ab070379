"""Failed verifications, counted over every call."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass

import sqlalchemy as sa

from recourse.database import Database, lock_id
from recourse.journal.schema import failure_keys
from recourse.journal.schema import verification_failures as failures
from recourse.settings import Settings

Predicate = Callable[[str], bool]

BATCH_ROWS = 250
BATCHES_PER_JUDGEMENT = 20

_UNKEYED = sa.select(failures.c.id, failures.c.claim).where(
    failures.c.line == sa.bindparam("line"),
    failures.c.keyed == sa.false(),
    failures.c.at > sa.bindparam("since"),
)
_FILED_UNDER = sa.select(failure_keys.c.failure).where(
    failure_keys.c.key.in_(sa.bindparam("keys", expanding=True))
)
_BY_KEYS = sa.select(failures.c.claim, failures.c.at).where(failures.c.id.in_(_FILED_UNDER))


@dataclass(frozen=True)
class Keys:
    """Spares a judgement from reading other people's failures.

    `of` gives the keys to file any claim under. `alike` and `proven` are where to look for the
    claims that the predicates of those names pick.
    """

    of: Callable[[str], Collection[str]]
    alike: Collection[str]
    proven: Collection[str]


class Lockouts:
    """A failure is kept under what the caller claimed: a name as heard, or an order number.

    It therefore counts against everyone whom that claim could match, and a claim that matches
    nobody locks in just the same way, which tells a guesser nothing.
    """

    def __init__(self, database: Database, settings: Settings, clock: Callable[[], float]) -> None:
        self._database, self._clock = database, clock
        self._limit, self._seconds = settings.lockout_failures, settings.lockout_hours * 3600

    def judge(
        self,
        line: str,
        claim: str,
        alike: Predicate,
        proven: Predicate | None,
        keys: Keys | None = None,
    ) -> str:
        """Gives `verified`, `mismatch` or `locked`, in one transaction so guesses cannot race.

        `alike` picks the earlier claims that resemble this one. `proven` is given when the
        details were right, and picks the earlier claims that could have meant that customer.
        A line is judged either always with `keys`, or never, and then all its failures are read.
        """
        if keys:
            self._key_older_failures(line, keys)
        with self._database.write(lock=f"verification:{line}") as connection:
            now = self._clock()
            since = now - self._seconds
            unkeyed = connection.execute(_UNKEYED, {"line": line, "since": since}).all()

            def count(picks: Predicate, under: Collection[str]) -> int:
                found = connection.execute(_BY_KEYS, {"keys": _numbered(line, under)})
                recent = [row for row in found if row.at > since]
                return sum(picks(row.claim) for row in (*unkeyed, *recent))

            tries = count(alike, keys.alike if keys else ())
            if tries >= self._limit:
                return "locked"
            if proven and count(proven, keys.proven if keys else ()) < self._limit:
                return "verified"
            row = {"line": line, "claim": claim, "at": now, "keyed": keys is not None}
            failure = connection.execute(failures.insert().returning(failures.c.id), row).one().id
            if keys:
                _file(connection, {failure: _numbered(line, keys.of(claim))})
        return "locked" if tries + 1 >= self._limit else "mismatch"

    def _key_older_failures(self, line: str, keys: Keys) -> None:
        """An earlier release stored no keys, and a migration could not know how to make them."""
        recent = {"line": line, "since": self._clock() - self._seconds}
        for _ in range(BATCHES_PER_JUDGEMENT):
            with self._database.read() as connection:
                batch = connection.execute(_UNKEYED.limit(BATCH_ROWS), recent).all()
            if not batch:
                return
            numbers = {row.id: _numbered(line, keys.of(row.claim)) for row in batch}
            mark = failures.update().where(failures.c.id.in_(numbers), ~failures.c.keyed)
            with self._database.write(lock=f"verification:{line}") as connection:
                ours = connection.scalars(mark.values(keyed=True).returning(failures.c.id)).all()
                _file(connection, {failure: numbers[failure] for failure in ours})


def _numbered(line: str, keys: Collection[str]) -> list[int]:
    return list({lock_id(f"{line}:{key}") for key in keys})


def _file(connection: sa.Connection, keys: dict[int, list[int]]) -> None:
    if rows := [{"key": key, "failure": failure} for failure in keys for key in keys[failure]]:
        connection.execute(failure_keys.insert(), rows)

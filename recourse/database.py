"""One SQL store, on SQLite or PostgreSQL: its connections, transactions and migrations."""

from __future__ import annotations

import hashlib
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
import sqlalchemy as sa
from sqlalchemy import exc

from recourse.errors import CommitUnknown, StoreUnavailable
from recourse.locks import exclusive

WAIT_SECONDS = 4
_JSON: dict[str, Any] = {
    "json_serializer": lambda value: orjson.dumps(value).decode(),
    "json_deserializer": orjson.loads,
    # Otherwise a failed statement would put customers' words into the log.
    "hide_parameters": True,
}
_ADVISORY_LOCK = sa.text("SELECT pg_advisory_xact_lock(:id)")


@dataclass(frozen=True)
class Schema:
    """`revisions` is a folder of Alembic scripts, named 0001_*.py and upward.

    A `patient` store's queries have no deadline, as an import needs.
    """

    name: str
    revisions: Path
    patient: bool = True

    @property
    def head(self) -> str:
        return max(path.name[:4] for path in self.revisions.glob("[0-9]*.py"))


class Database:
    def __init__(self, engine: sa.Engine, file: Path | None = None) -> None:
        self.engine, self.file = engine, file
        self.is_sqlite = engine.dialect.name == "sqlite"
        self._inode = file.stat().st_ino if file else None
        # SQLite's own wait for a busy file is a sleep and a retry; threads queue faster here.
        self._writer = threading.Lock()

    @classmethod
    def open(cls, schema: Schema, state: Path, url: str | None = None) -> Database:
        """Opens the store and brings it up to date, under a lock that other starters wait on."""
        file = None if url else state / f"{schema.name}.db"
        with exclusive(file.with_suffix(".lock")) if file else nullcontext():
            database = cls(_sqlite(file) if file else _postgres(url or "", schema.patient), file)
            try:
                database.migrate(schema)
            except BaseException:
                database.close()
                raise
        return database

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self._failures(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self, lock: str | None = None) -> Iterator[sa.Connection]:
        """A durable transaction. Those that name the same `lock` run one at a time."""
        with self._turn_to_write(), self.read() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            if lock:
                hold(connection, lock)
            yield connection
            try:
                connection.commit()
            except exc.DBAPIError as error:
                if error.connection_invalidated:
                    raise CommitUnknown("the database connection broke during a commit") from error
                raise

    def migrate(self, schema: Schema) -> None:
        table = f"{schema.name}_version"
        with self.read() as connection:
            exists = sa.inspect(connection).has_table(table)
            found = connection.scalar(sa.text(f"SELECT version_num FROM {table}")) if exists else ""
        if found == schema.head:
            return
        if found and found > schema.head:
            raise StoreUnavailable(f"the {schema.name} store is from a newer release of Recourse")
        # Alembic is slow to import, and most starts have nothing to migrate.
        from recourse.migrations import upgrade

        with self.write() as connection, nullcontext() if self.file else _migrating(connection):
            upgrade(connection, schema.revisions, table)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        if not self.is_sqlite:
            yield
            return
        if not self._writer.acquire(timeout=WAIT_SECONDS):
            raise StoreUnavailable("the database is locked")
        try:
            yield
        finally:
            self._writer.release()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        # An open connection would go on writing to a deleted file, and lose it all.
        if self.file and not (self.file.exists() and self.file.stat().st_ino == self._inode):
            raise StoreUnavailable(f"{self.file.name} was removed or replaced")
        try:
            yield
        except (exc.IntegrityError, exc.DataError):
            raise
        except (exc.DBAPIError, exc.TimeoutError) as error:
            raise unusable(error) from error


def unusable(error: exc.SQLAlchemyError) -> StoreUnavailable:
    if isinstance(error, exc.TimeoutError):
        return StoreUnavailable("every database connection is busy")
    cause = str(getattr(error, "orig", error)).partition("\n")[0]
    return StoreUnavailable(f"the database cannot be used: {cause}")


def hold(connection: sa.Connection, name: str) -> None:
    """Takes a named lock until the transaction ends. SQLite has one writer, and needs none."""
    if connection.dialect.name != "sqlite":
        connection.execute(_ADVISORY_LOCK, {"id": lock_id(name)})


def lock_id(name: str) -> int:
    """A name as a positive 56-bit number, which suits both PostgreSQL and a file offset."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=7).digest())


def _sqlite(file: Path) -> sa.Engine:
    def connect(mode: str = "rw") -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{file.resolve().as_uri()}?mode={mode}",
            uri=True,
            timeout=WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    if not file.exists():
        first = connect("rwc")
        first.execute("PRAGMA journal_mode = WAL")
        first.close()
    pool: dict[str, Any] = {"poolclass": sa.QueuePool, "max_overflow": -1, "pool_use_lifo": True}
    return sa.create_engine("sqlite://", creator=connect, pool_size=16, **pool, **_JSON)


def _postgres(url: str, patient: bool) -> sa.Engine:
    from recourse import postgres  # Its driver is slow to import, and SQLite does without.

    return postgres.create_engine(url, WAIT_SECONDS, patient=patient, **_JSON)


@contextmanager
def _migrating(connection: sa.Connection) -> Iterator[None]:
    """A migration takes as long as it takes, and other starters wait for it."""
    from recourse import postgres

    with postgres.unhurried(connection):
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        hold(connection, "migrations")
        # Waiting long for a table would queue every running process up behind us.
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'")
        yield

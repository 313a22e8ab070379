"""One turn at a time for each sender, across processes. A dead process's locks lapse at once."""

from __future__ import annotations

import asyncio
import fcntl
import logging
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from weakref import WeakValueDictionary

import sqlalchemy as sa

from recourse.database import Database, lock_id, unusable
from recourse.errors import MessageRefused, StoreUnavailable

log = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 25
LONGEST_QUEUE_SECONDS = 10


class _FileLocks:
    """A byte of one file for each sender. The file itself stays empty."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("a")

    async def take(self, lock: int) -> bool:
        try:
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, lock)
        except (BlockingIOError, PermissionError):
            return False
        return True

    async def release(self, lock: int) -> None:
        fcntl.lockf(self._file, fcntl.LOCK_UN, 1, lock)

    def close(self) -> None:
        self._file.close()


class _AdvisoryLocks:
    """All held by one session, so that a slow turn does not tie up a connection of its own.

    They are lost with that session. The journal then fences off the turns that held them.
    """

    def __init__(self, engine: sa.Engine) -> None:
        self._engine, self._worker = engine, ThreadPoolExecutor(1, "sender-locks")
        self._session: sa.Connection | None = None
        self._held: set[int] = set()

    async def take(self, lock: int) -> bool:
        deadline = time.monotonic() + LONGEST_QUEUE_SECONDS
        return await asyncio.wrap_future(self._worker.submit(self._take, lock, deadline))

    async def release(self, lock: int) -> None:
        if lock in self._held:
            await asyncio.wrap_future(self._worker.submit(self._release, lock))

    def close(self) -> None:
        self._worker.shutdown()
        self._end_session()

    def _take(self, lock: int, deadline: float) -> bool:
        if time.monotonic() > deadline:
            raise StoreUnavailable("the database is not answering")
        had_session = self._session is not None
        try:
            taken = self._call("pg_try_advisory_lock", lock)
        except StoreUnavailable:
            if not had_session:
                raise
            return self._take(lock, deadline)  # It may only have been idle across a restart.
        if taken:
            self._held.add(lock)
        return taken

    def _release(self, lock: int) -> None:
        if lock in self._held:
            with suppress(StoreUnavailable):
                self._call("pg_advisory_unlock", lock)
                self._held.remove(lock)

    def _call(self, function: str, lock: int) -> bool:
        try:
            if self._session is None:
                self._session = self._engine.connect()
                self._session.execution_options(isolation_level="AUTOCOMMIT")
            return bool(self._session.scalar(sa.text(f"SELECT {function}(:id)"), {"id": lock}))
        except sa.exc.SQLAlchemyError as error:
            if self._held:
                log.warning("sender locks lost", extra={"cause": str(unusable(error))})
            self._end_session()
            raise unusable(error) from error

    def _end_session(self) -> None:
        self._held.clear()
        if self._session is not None:
            self._session.invalidate()
            self._session.close()
            self._session = None


class SenderLocks:
    def __init__(self, database: Database) -> None:
        file = database.file
        self._shared = (
            _FileLocks(file.with_name("senders.lock")) if file else _AdvisoryLocks(database.engine)
        )
        # Both kinds belong to the whole process, so its own turns queue here first.
        self._local: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def held(self, sender: str) -> AsyncIterator[bool]:
        """Gives whether this turn had to wait for another."""
        local, lock = self._local.setdefault(sender, asyncio.Lock()), lock_id(f"turn:{sender}")
        deadline = asyncio.get_running_loop().time() + LONGEST_WAIT_SECONDS
        waited = local.locked()
        async with local:
            while not await self._shared.take(lock):
                waited = True
                if asyncio.get_running_loop().time() > deadline:
                    raise MessageRefused(429, "this sender's last message is still being answered")
                await asyncio.sleep(0.01)
            try:
                yield waited
            finally:
                await self._shared.release(lock)

    def close(self) -> None:
        self._shared.close()

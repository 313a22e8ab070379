"""Connections to PostgreSQL that notice silence, and that work behind a pooler in session mode."""

from __future__ import annotations

import re
import secrets
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.abc import RV, PQGen
from psycopg.conninfo import conninfo_to_dict

from recourse.errors import SettingsError

SILENCE_SECONDS = 5.0
LONGEST_QUERY_SECONDS = 30.0
LONGEST_UNCONFIRMED_SECONDS = 60.0

_DRIVER = "postgresql+psycopg"
_SEVERAL_HOSTS = re.compile(r"postgres[\w+]*(://(?:.*@)?[^/?@]*,[^/?@]*(?:[/?].*)?)")
# So that the server frees the locks of a machine that has vanished.
_KEEPALIVES = {
    "tcp_keepalives_idle": "15",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
}
# A pooler refuses these as start-up options. What the URL or PGOPTIONS has set is left alone.
_CONFIGURE = """
    SELECT set_config(name, value, false)
    FROM unnest(%s::text[], %s::text[]) AS ours (name, value) JOIN pg_settings USING (name)
    WHERE source <> 'client'
"""
_TAGGED = """
    FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND (classid::int8 << 32 | objid::int8) = ANY(%s)
"""
_END = f"SELECT pg_terminate_backend(pid) {_TAGGED}"
# The reply to a query that has only just ended may still be on its way.
_IS_WORKING = f"""
    SELECT 1 {_TAGGED}
    AND (wait_event_type IS DISTINCT FROM 'Client' OR state_change > now() - interval '1 second')
"""


def create_engine(url: str, wait_seconds: int, *, patient: bool, **options: Any) -> sa.Engine:
    """A `patient` engine's queries have no deadline for as long as the server works on them."""
    try:
        if several := _SEVERAL_HOSTS.fullmatch(url):
            parsed, parameters = sa.URL.create(_DRIVER), conninfo_to_dict(f"postgresql{several[1]}")
        else:
            parsed, parameters = sa.make_url(url), {}
        if not parsed.drivername.startswith("postgres"):
            raise ValueError(parsed.drivername)
        engine = sa.create_engine(
            parsed.set(drivername=_DRIVER),
            connect_args=parameters | {"connect_timeout": wait_seconds},
            pool_size=10,
            max_overflow=0,
            pool_timeout=wait_seconds,
            pool_pre_ping=True,
            pool_use_lifo=True,
            **options,
        )
    except (sa.exc.ArgumentError, psycopg.ProgrammingError, ValueError):
        # The parsers' own messages quote the URL, password and all.
        raise SettingsError(
            "RECOURSE_DATABASE_URL must look like postgresql://user@host/database"
        ) from None
    server = _Server(_KEEPALIVES | {"lock_timeout": f"{wait_seconds}s"}, patient)
    sa.event.listen(engine, "do_connect", lambda _, __, ___, given: server.connect(given))
    return engine


@contextmanager
def unhurried(connection: sa.Connection) -> Iterator[None]:
    """Lifts the deadline from this connection's queries. Silence is still noticed."""
    session: Any = connection.connection.driver_connection
    before, session.patient = session.patient, True
    try:
        yield
    finally:
        session.patient = before


class _Connection(psycopg.Connection[Any]):
    """Gives up on a silent server. Neither a server's time-out nor TCP's would, behind a proxy."""

    def wait(self, gen: PQGen[RV], *args: Any, **kwargs: Any) -> RV:
        try:
            return super().wait(self._watched(gen), *args, **kwargs)
        except TimeoutError as error:
            self.pgconn.finish()
            raise psycopg.OperationalError(str(error)) from None

    def bear_silence(self, seconds: float) -> None:
        raise TimeoutError(f"the server has been silent for {seconds:.0f} seconds")

    def _watched(self, exchange: PQGen[RV]) -> PQGen[RV]:
        heard = checked = time.monotonic()
        try:
            awaited = next(exchange)
            while True:
                ready = yield awaited
                if ready:
                    heard = checked = time.monotonic()
                elif time.monotonic() - checked > SILENCE_SECONDS:
                    self.bear_silence(time.monotonic() - heard)
                    checked = time.monotonic()
                awaited = exchange.send(ready)
        except StopIteration as end:
            result: RV = end.value
            return result

    def server_process(self) -> int:
        return int(self.execute("SELECT pg_backend_pid()").fetchall()[0][0])


class _Session(_Connection):
    """Tells a slow query from a lost one by asking the server, over another connection.

    It is known there by `tag`, a lock that it holds: a pooler hands process ids on to others.
    """

    tag: int | None = None
    patient = False
    parameters: dict[str, Any]
    _confirmed_at = 0.0

    def bear_silence(self, seconds: float) -> None:
        if not self.patient and seconds > LONGEST_QUERY_SECONDS:
            raise TimeoutError(f"a query has had no answer for {seconds:.0f} seconds")
        if self.tag is None or not self._may_be_working(seconds):
            super().bear_silence(seconds)

    def _may_be_working(self, seconds: float) -> bool:
        here = {"host": self.info.host, "hostaddr": self.info.hostaddr, "port": self.info.port}
        with suppress(psycopg.Error), closing(_connect(self.parameters | here)) as other:
            working = bool(other.execute(_IS_WORKING, [[self.tag]]).fetchall())
            self._confirmed_at = time.monotonic()
            if not working:
                with suppress(psycopg.Error):  # Others may be waiting for its locks.
                    other.execute(_END, [[self.tag]])
            return working
        # The server may only have had no connection to spare, which must not end an import.
        unconfirmed = min(seconds, time.monotonic() - self._confirmed_at)
        return self.patient and unconfirmed < LONGEST_UNCONFIRMED_SECONDS


class _Server:
    def __init__(self, settings: dict[str, str], patient: bool) -> None:
        self._settings, self._patient = settings, patient
        self._sessions: set[_Session] = set()
        self._keeps_sessions = False

    def connect(self, parameters: dict[str, Any]) -> _Session:
        session = _Session.connect(**parameters, autocommit=True)
        try:
            if not self._keeps_sessions:
                _refuse_transaction_pooling(session, parameters)
                self._keeps_sessions = True
            session.execute(_CONFIGURE, [list(self._settings), list(self._settings.values())])
            self._end_closed_sessions(session)
            tag = 1 << 62 | secrets.randbits(62)
            session.execute("SELECT pg_advisory_lock(%s)", [tag])
            session.autocommit = False
        except BaseException:
            session.close()
            raise
        session.parameters, session.tag, session.patient = parameters, tag, self._patient
        self._sessions.add(session)
        return session

    def _end_closed_sessions(self, through: _Session) -> None:
        """The server may never have heard that they closed, and would keep their locks."""
        if closed := {session for session in self._sessions.copy() if session.closed}:
            with suppress(psycopg.errors.InsufficientPrivilege):
                through.execute(_END, [[session.tag for session in closed]])
            self._sessions -= closed


def _connect(parameters: dict[str, Any]) -> _Connection:
    return _Connection.connect(**parameters, autocommit=True)


def _refuse_transaction_pooling(session: _Connection, parameters: dict[str, Any]) -> None:
    """Such a pooler either lends our server process to another client, or moves us off it."""
    ours = session.server_process()
    if ours == session.info.backend_pid:
        return  # A pooler would have made the second up.
    with closing(_connect(parameters)) as other:
        for _ in range(3):
            with other.transaction():
                shared = other.server_process() == ours or session.server_process() != ours
            if shared:
                raise psycopg.OperationalError(
                    "its pooler is in transaction mode, which loses locks: set pool_mode = session"
                )

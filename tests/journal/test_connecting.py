"""Reaching PostgreSQL: through PgBouncer, with libpq's options, and among several hosts."""

import os
import socket
import subprocess
import time
import uuid
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest
import sqlalchemy as sa

from recourse.database import Database
from recourse.errors import SettingsError, StoreUnavailable
from recourse.journal.schema import SCHEMA

PGBOUNCER = Path("/usr/sbin/pgbouncer")
CONFIGURATION = """
[databases]
pooled = host={url.host} port={port} user={url.username} dbname={name} {password}
[pgbouncer]
listen_addr = 127.0.0.1
unix_socket_dir =
auth_type = any
"""


@pytest.fixture
def pgbouncer(tmp_path, postgres_url):
    """It passes no search path on, so it is given a database of its own."""
    if not PGBOUNCER.exists():
        pytest.skip("needs pgbouncer")
    url, name = sa.make_url(postgres_url), f"scratch_{uuid.uuid4().hex}"
    server = sa.create_engine(
        url.set(drivername="postgresql+psycopg"),
        poolclass=sa.NullPool,
        isolation_level="AUTOCOMMIT",
    )

    def start(**settings):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = settings["listen_port"] = free.getsockname()[1]
        password = f"password={url.password}" if url.password else ""
        text = CONFIGURATION.format(url=url, port=url.port or 5432, name=name, password=password)
        file = tmp_path / "pgbouncer.ini"
        file.write_text(text + "".join(f"{key} = {value}\n" for key, value in settings.items()))
        user = ["--user", "nobody"] if os.getuid() == 0 else []
        process = stack.enter_context(subprocess.Popen([PGBOUNCER, "--quiet", *user, file]))
        stack.callback(process.kill)
        while process.poll() is None:
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                return f"postgresql://anybody@127.0.0.1:{port}/pooled"
            time.sleep(0.02)
        pytest.fail("pgbouncer did not start")

    with server.connect() as connection, ExitStack() as stack:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        stack.callback(connection.exec_driver_sql, f"DROP DATABASE {name} WITH (FORCE)")
        yield start


def shown(tmp_path, url, *settings):
    with closing(Database.open(SCHEMA, tmp_path, url)) as database, database.read() as connection:
        return [connection.exec_driver_sql(f"SHOW {setting}").scalar() for setting in settings]


async def test_a_card_is_blocked_through_pgbouncer(tmp_path, pgbouncer, start_assistant):
    url = pgbouncer(pool_mode="session")
    bot = await start_assistant(database_url=url)
    await bot.say("Block both of my cards.", "Yes.", token=bot.token())
    assert len(bot.stored("card_blocks")) == 1
    assert shown(tmp_path, url, "lock_timeout") == ["4s"]


@pytest.mark.parametrize(
    "settings",
    [
        {"pool_mode": "transaction"},
        {"pool_mode": "transaction", "default_pool_size": 1},
        {"pool_mode": "transaction", "server_round_robin": 1, "min_pool_size": 5},
        {"pool_mode": "statement"},
    ],
)
def test_another_pool_mode_is_refused_by_name(tmp_path, pgbouncer, settings):
    url = pgbouncer(**settings)
    for _ in range(3):
        with pytest.raises(StoreUnavailable, match=f"{settings['pool_mode']} (pooling )?mode"):
            Database.open(SCHEMA, tmp_path, url)


def test_pgoptions_is_honoured(tmp_path, postgres_url, monkeypatch):
    url = sa.make_url(postgres_url)
    bare = url.difference_update_query(["options"]).render_as_string(False)
    monkeypatch.setenv("PGOPTIONS", f"{url.query['options']} -c work_mem=7MB -c lock_timeout=9s")
    assert shown(tmp_path, bare, "work_mem", "lock_timeout") == ["7MB", "9s"]


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_the_first_of_several_hosts_that_answers_is_used(tmp_path, postgres_url, scheme):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        hosts = postgres_url.replace("@", f"@127.0.0.1:{refusing.getsockname()[1]},")
        url = f"{scheme}://{hosts.partition('://')[2]}&target_session_attrs=read-write"
        assert shown(tmp_path, url, "search_path")[0].startswith("scratch_")


@pytest.mark.parametrize(
    "url",
    ["secret", "mysql://me:secret@a/b", "postgres://me:secret@a:b/c", "postgres://:secret@a,[/c"],
)
def test_a_bad_url_is_refused_without_being_quoted(tmp_path, url):
    with pytest.raises(SettingsError, match="RECOURSE_DATABASE_URL") as refusal:
        Database.open(SCHEMA, tmp_path, url)
    assert "secret" not in str(refusal.value)

import asyncio
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
import sqlalchemy as sa

from recourse import database as databases
from recourse import postgres
from recourse.channel import sender_locks
from recourse.channel.sender_locks import SenderLocks
from recourse.database import Database, Schema
from recourse.errors import CommitUnknown, StoreUnavailable
from recourse.journal.schema import SCHEMA
from tests.support.silent_proxy import SilentProxy

SLOW_REVISION = """
from alembic import op
revision, down_revision = "0001", None
def upgrade():
    op.execute("SELECT pg_sleep(2.6)")
"""


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(databases, "WAIT_SECONDS", 1)
    monkeypatch.setattr(postgres, "SILENCE_SECONDS", 1)
    monkeypatch.setattr(postgres, "LONGEST_QUERY_SECONDS", 1.5)


@pytest.fixture
def proxy(postgres_url):
    url = sa.make_url(postgres_url)
    with closing(SilentProxy(url.host, url.port or 5432)) as opened:
        # The proxy listens for words, so they must not be encrypted.
        here = url.set(host="127.0.0.1", port=opened.port).update_query_dict({"sslmode": "disable"})
        opened.url = here.render_as_string(False)
        yield opened


@pytest.fixture
def database(tmp_path, proxy):
    with closing(Database.open(SCHEMA, tmp_path, proxy.url)) as opened:
        yield opened


@pytest.fixture
def patient(tmp_path, proxy):
    with closing(Database.open(replace(SCHEMA, patient=True), tmp_path, proxy.url)) as opened:
        yield opened


@pytest.fixture
def name():
    return uuid.uuid4().hex


def run(database, query, lock=None):
    with database.write(lock) as connection:
        return connection.exec_driver_sql(query).scalar()


async def test_every_sender_is_answered_after_all_connections_go_silent(start_assistant, proxy):
    bot = await start_assistant(database_url=proxy.url)
    senders = [uuid.uuid4().hex for _ in range(4)]
    greeting = await bot.say("Hello", sender=uuid.uuid4().hex)
    proxy.silence()
    assert await asyncio.gather(*(bot.say("Hello", sender=s) for s in senders)) == [greeting] * 4


def test_a_silent_query_fails_and_frees_its_lock(patient, proxy, name):
    proxy.silence_after(b"SELECT 42")
    with pytest.raises(StoreUnavailable, match="silent"):
        run(patient, "SELECT 42", lock=name)
    assert run(patient, "SELECT 7", lock=name) == 7


def test_a_silent_commit_is_in_doubt(database, proxy):
    proxy.silence_after(b"COMMIT")
    with pytest.raises(CommitUnknown):
        run(database, "SELECT 1")


async def test_an_outage_fails_every_sender_and_leaves_none_locked(
    database, proxy, name, monkeypatch, caplog
):
    async def take(sender):
        async with locks.held(sender):
            return sender

    monkeypatch.setattr(sender_locks, "LONGEST_QUEUE_SECONDS", 1)
    with closing(SenderLocks(database)) as locks:
        async with locks.held(name):
            proxy.down = True
            proxy.silence()
            others = (take(f"{name}{n}") for n in range(30))
            failures = await asyncio.gather(*others, return_exceptions=True)
        assert {type(failure) for failure in failures} == {StoreUnavailable}
        assert "sender locks lost" in caplog.text
        proxy.down = False
        monkeypatch.setattr(sender_locks, "LONGEST_QUEUE_SECONDS", 10)
        assert await take(name) == name


def test_only_a_patient_store_waits_out_a_slow_query(database, patient):
    assert run(patient, "SELECT 7 FROM pg_sleep(2.6)") == 7
    with pytest.raises(StoreUnavailable, match="no answer for"):
        run(database, "SELECT 7 FROM pg_sleep(9)")


@pytest.mark.parametrize("bearable", [60, 1])
def test_a_slow_query_that_cannot_be_asked_after_is_borne_for_a_while(
    patient, proxy, monkeypatch, bearable
):
    monkeypatch.setattr(postgres, "LONGEST_UNCONFIRMED_SECONDS", bearable)
    proxy.down = True
    if bearable == 60:
        assert run(patient, "SELECT 7 FROM pg_sleep(1.5)") == 7
    else:
        with pytest.raises(StoreUnavailable, match="silent"):
            run(patient, "SELECT 7 FROM pg_sleep(9)")


def test_a_long_migration_ends_and_another_starter_waits_for_it(tmp_path, postgres_url):
    (tmp_path / "0001_slow.py").write_text(SLOW_REVISION)
    schema = Schema("slow", tmp_path, patient=False)

    def start(_):
        with closing(Database.open(schema, tmp_path, postgres_url)) as opened:
            return run(opened, "SELECT version_num FROM slow_version")

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(start, range(2))) == ["0001"] * 2

"""A journal as the first release wrote it."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest
import sqlalchemy as sa

from recourse.database import Database, Schema
from recourse.journal import Journal, lockouts
from recourse.journal.schema import SCHEMA
from recourse.settings import Settings
from tests.journal.test_lockouts import attempt_by_name

SAMPLES = {str: "text", int: 7, float: 1.5, bool: True, dict: {"words": "é"}}


@pytest.fixture
def released(tmp_path, database_url):
    (revisions := tmp_path / "revisions").mkdir()
    shutil.copy(SCHEMA.revisions / "0001_first.py", revisions)
    with closing(Database.open(Schema("journal", revisions), tmp_path, database_url)) as database:
        yield database


@pytest.fixture
def tables(released):
    found = sa.MetaData()
    found.reflect(released.engine, only=lambda name, _: name != "journal_version")
    return found.tables


@pytest.fixture
def upgrade(released):
    def upgraded():
        released.migrate(SCHEMA)
        return Journal(released, Settings(), lambda: 1000.0)

    return upgraded


def insert(database, table, **values):
    row = {column.name: SAMPLES[column.type.python_type] for column in table.c} | values
    with database.write() as connection:
        connection.execute(table.insert(), row)


def test_every_row_is_kept(released, tables, upgrade):
    def contents():
        with released.read() as connection:
            return {name: connection.execute(t.select()).all() for name, t in tables.items()}

    for table in tables.values():
        insert(released, table)
    before = contents()
    upgrade()
    assert contents() == before
    assert all(before.values())


def test_the_id_that_it_stored_keeps_its_own_reply(released, tables, upgrade):
    for sender, message_id in [("ana", "2"), ("bo", None)]:
        ids = {"sender": sender, "conversation_id": sender, "message_id": message_id}
        insert(released, tables["conversations"], **ids)
    for n, sender in enumerate(["ana", "ana", "bo"], 101):
        insert(released, tables["turns"], id=n, conversation_id=sender, replied=f"reply {n}")
    conversations = upgrade().conversations
    ana, bo = conversations.of("ana"), conversations.of("bo")
    conversations.record_turn(replace(ana, message_id="3"), "Hello", "a later reply")
    assert conversations.reply_to(ana) == "reply 102"
    assert conversations.reply_to(replace(bo, message_id="2")) is None
    afresh = replace(ana, conversation_id="another")
    assert conversations.begin_turn(afresh, conversations.of("ana")).in_doubt


@pytest.mark.parametrize("batches", [0, 1, 9], ids=["unkeyed", "partly keyed", "keyed"])
def test_the_failures_that_it_stored_count_once_each(
    released, tables, upgrade, monkeypatch, batches
):
    monkeypatch.setattr(lockouts, "BATCH_ROWS", 2)
    monkeypatch.setattr(lockouts, "BATCHES_PER_JUDGEMENT", batches)
    for n, claim in enumerate(
        ["Anna Silva", "Silva Ana", "Ana Sylva", "Ana Silva", "Bo Chen"], 101
    ):
        insert(released, tables["verification_failures"], id=n, line="bank", claim=claim, at=999)
    journal, read, ana = upgrade(), [], ("Ana", "Silva")
    assert attempt_by_name(journal, "Ana Silva", ana, read) == "verified"
    assert ("Bo Chen" in read) == (batches < 9)
    assert attempt_by_name(journal, "Ana Silva") == "locked"
    assert attempt_by_name(journal, "Ana Silva", ana) == "locked"

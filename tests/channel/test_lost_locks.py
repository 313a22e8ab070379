"""Two gateways on PostgreSQL, of which the first loses its lock in the middle of a turn."""

import asyncio
import uuid
from contextlib import aclosing, closing

import pytest
import sqlalchemy as sa

from recourse.channel.envelope import Sealer
from recourse.channel.gateway import Gateway
from recourse.channel.replies import Answered, Reply
from recourse.channel.rest import Incoming
from recourse.database import Database, lock_id
from recourse.journal import Journal
from recourse.journal.schema import SCHEMA
from recourse.settings import Settings

SEALER, OUT_OF_ORDER = Sealer("secret"), Reply("Out of order.")
END_SESSION = sa.text(
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks"
    " WHERE locktype = 'advisory' AND (classid::int8 << 32 | objid::int8) = :id"
)


class Process:
    """Its engine says whether a yes would have counted."""

    def __init__(self, journal, sender):
        self.journal, self.sender = journal, sender
        self.gateway = Gateway(journal, SEALER, OUT_OF_ORDER)
        self.aclose = self.gateway.close

    async def say(self, text, meanwhile=None):
        async def engine(message):
            if meanwhile:
                await meanwhile()
            heard = SEALER.open(message.conversation_id, message.metadata).heard_question
            return Answered([Reply("heard" if heard else "unheard")], {"last": text})

        (reply,) = await self.gateway.carry(Incoming(self.sender, text), engine)
        return reply.text

    async def lose_lock(self):
        with self.journal.database.read() as connection:
            assert connection.scalar(END_SESSION, {"id": lock_id(f"turn:{self.sender}")})


@pytest.fixture
async def processes(tmp_path, postgres_url):
    sender = uuid.uuid4().hex
    with closing(Database.open(SCHEMA, tmp_path, postgres_url)) as database:
        journal = Journal(database, Settings())
        async with (
            aclosing(Process(journal, sender)) as first,
            aclosing(Process(journal, sender)) as second,
        ):
            yield first, second


async def test_a_second_holder_gets_no_consent_and_is_not_overwritten(processes, caplog):
    first, second = processes
    replies = []

    async def overtake():
        await first.lose_lock()
        replies.append(await second.say("second"))

    replies.append(await first.say("first", overtake))
    assert replies == ["unheard", OUT_OF_ORDER.text]
    assert first.journal.conversations.of(first.sender).state == {"last": "second"}
    assert any("lock was lost" in getattr(record, "cause", "") for record in caplog.records)
    assert [await second.say("Yes.") for _ in range(2)] == ["unheard", "heard"]


async def test_the_first_holder_cannot_save_while_the_second_is_still_going(processes):
    first, second = processes
    began, may_end, turns = asyncio.Event(), asyncio.Event(), []

    async def linger():
        began.set()
        await may_end.wait()

    async def overtake():
        await first.lose_lock()
        turns.append(asyncio.create_task(second.say("second", linger)))
        await began.wait()

    reply = await first.say("first", overtake)
    may_end.set()
    assert [reply, await turns[0]] == [OUT_OF_ORDER.text, "unheard"]


async def test_a_lost_lock_that_nobody_took_costs_nothing(processes):
    first, _ = processes
    assert [await first.say("one", first.lose_lock), await first.say("two")] == ["heard"] * 2

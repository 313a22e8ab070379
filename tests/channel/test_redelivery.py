import asyncio
import uuid

import pytest

from lib import demo
from recourse.assistant import Assistant
from recourse.channel.rest import Incoming
from recourse.errors import StoreUnavailable
from recourse.journal import retention
from recourse.journal.schema import deliveries, turns

BLOCK = "Block both of my cards."
# PostgreSQL's locks span its schemas, and so the tests that run beside these.
SENDER = uuid.uuid4().hex


@pytest.fixture
async def bot(start_assistant, database_url):
    return await start_assistant(database_url=database_url, max_turns=6)


@pytest.fixture
async def elsewhere(bot):
    """Shares nothing with the first but the store, as another process would."""
    assistant = Assistant(bot.runtime)
    yield assistant
    await assistant.close()


async def send(assistant, text, token, message_id=None):
    replies = await assistant.receive(Incoming(SENDER, text, token, message_id=message_id))
    return [reply.text for reply in replies]


async def test_any_answered_id_gets_its_first_reply_and_does_nothing(bot, elsewhere):
    lines = [BLOCK, "Yes.", "Say that again?", "Pardon?", "Hello", "Say that again?"]
    first = [await send(bot.assistant, line, bot.token(), str(n)) for n, line in enumerate(lines)]
    # The conversation has had all the turns that it may, which a redelivery is not one of.
    again = [await send(elsewhere, line, bot.token(), str(n)) for n, line in enumerate(lines)]
    assert again == first
    assert (len(bot.stored("card_blocks")), len(bot.rows(turns))) == (1, len(lines))


async def test_a_late_yes_leaves_the_open_read_back_to_a_new_one(bot):
    for text, message_id in [(BLOCK, "1"), ("Yes.", "2"), ("Pardon?", None), ("Yes.", "2")]:
        await send(bot.assistant, text, bot.token(), message_id)
    assert len(bot.stored("card_blocks")) == 1
    await send(bot.assistant, "Yes.", bot.token(), "3")
    assert len(bot.stored("card_blocks")) == 2


@pytest.mark.parametrize("other", [None, demo.SHOPPER])
async def test_an_id_does_not_fetch_another_holders_reply(bot, other):
    private = await send(bot.assistant, BLOCK, bot.token(), "1")
    assert not set(private) & set(await send(bot.assistant, BLOCK, other and bot.token(other), "1"))


async def test_a_yes_from_the_senders_earlier_conversation_is_no_consent(bot):
    for text, token, message_id in [
        (BLOCK, bot.token(), "1"),
        ("Yes.", bot.token(), "2"),
        ("Hello", None, "3"),
        ("I want to dispute the Paperboat Stationery charge, I did not make it.", bot.token(), "4"),
    ]:
        replies = await send(bot.assistant, text, token, message_id)
    assert "Shall I" in replies[-1]
    before = bot.stored()
    assert "Shall I" in (await send(bot.assistant, "Yes.", bot.token(), "2"))[-1]
    assert bot.stored() == before


async def test_a_yes_whose_turn_was_never_saved_is_no_consent_later(bot, elsewhere, monkeypatch):
    def refuse(*_):
        raise StoreUnavailable("gone")

    await send(bot.assistant, BLOCK, bot.token(), "1")
    with monkeypatch.context() as patch:
        patch.setattr(bot.journal.conversations, "record_turn", refuse)
        await send(bot.assistant, "Yes.", bot.token(), "2")
    assert "Shall I" in (await send(elsewhere, "Block my credit card.", bot.token(), "3"))[-1]
    await send(elsewhere, "Yes.", bot.token(), "2")
    assert len(bot.stored("card_blocks")) == 1


async def test_ids_expire_with_the_transcript(bot):
    await send(bot.assistant, "Hello", None, "1")
    later = bot.rows(deliveries)[0].at + bot.settings.transcript_days * 86400 + 60
    bot.journal.clock = lambda: later
    await asyncio.to_thread(retention.sweep, bot.journal)
    assert bot.rows(deliveries) == []

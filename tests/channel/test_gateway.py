import asyncio
import threading

import pytest

from recourse.channel import rest
from recourse.channel.envelope import Envelope, Sealer
from recourse.channel.gateway import widen_thread_pool
from recourse.errors import MessageRefused
from recourse.journal.schema import conversations, turns
from recourse.settings import Settings

TOKEN = "a-long-channel-token"


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("max_turns", "at most 2 turns"), ("max_turns_per_minute", "2 messages a minute")],
)
async def test_a_limit_refuses_one_sender_and_names_itself(start_assistant, setting, cause):
    bot = await start_assistant(**{setting: 2})
    await bot.say("Hello", "Hello")
    with pytest.raises(MessageRefused, match=cause) as refusal:
        await bot.say("Hello")
    assert refusal.value.status == 429
    assert await bot.say("Hello", sender="somebody else")


async def test_too_many_turns_at_once_are_refused(start_assistant):
    bot = await start_assistant(max_concurrent_turns=2)
    calls = (bot.say("Hello", sender=str(n)) for n in range(3))
    replies = await asyncio.gather(*calls, return_exceptions=True)
    assert [isinstance(reply, MessageRefused) for reply in replies] == [False, False, True]


async def test_every_turn_in_hand_can_wait_on_a_thread_of_its_own():
    widen_thread_pool(most := Settings().max_concurrent_turns)
    all_waiting = threading.Barrier(most, timeout=20)
    places = await asyncio.gather(*(asyncio.to_thread(all_waiting.wait) for _ in range(most)))
    assert sorted(places) == list(range(most))


async def test_a_caller_who_hangs_up_does_not_cut_the_filing_short(bot):
    await bot.say("I want to return the sneakers.")
    turn = asyncio.create_task(bot.say("Yes."))
    await asyncio.sleep(0)
    turn.cancel()
    assert "Trail Sneakers" in await bot.say("What is the status of my return?")


async def test_a_doubled_yes_does_not_answer_the_next_read_back(bot):
    await bot.say("Block both of my cards.", token=bot.token())
    await asyncio.gather(*(bot.say("Yes.", token=bot.token()) for _ in range(2)))
    assert len(bot.stored("card_blocks")) == 1


async def test_a_message_sent_again_under_its_id_gets_the_same_reply_and_does_nothing(bot):
    await bot.say("Block both of my cards.", token=bot.token())
    yes = rest.Incoming("caller", "Yes.", bot.token(), message_id="7")
    first, again = [[reply.text for reply in await bot.assistant.receive(yes)] for _ in range(2)]
    assert first == again
    assert len(bot.stored("card_blocks")) == 1


async def test_unseen_characters_are_dropped(start_assistant, database_url):
    bot = await start_assistant(database_url=database_url)
    await bot.say("Hel\0lo\u200b\u202e\nthere")
    assert bot.rows(turns)[0].said == "Hello there"


async def test_a_sender_that_returns_after_expiry_is_not_joined_to_the_old_ticket(bot):
    await bot.say("I want to talk to a person.")
    with bot.journal.database.write() as connection:
        for table in (conversations, turns):
            connection.execute(table.delete())
    await bot.say("Hello")
    assert bot.rows(turns)[0].conversation_id != bot.tickets()[0].conversation_id


def test_an_envelope_opens_only_in_its_own_conversation_and_under_its_own_secret():
    sealed = Sealer("ours").seal("call", Envelope("customer"))
    assert Sealer("ours").open("call", sealed) == Envelope("customer")
    assert Sealer("ours").open("another call", sealed) == Envelope()
    assert Sealer("theirs").open("call", sealed) == Envelope()


@pytest.mark.parametrize(
    ("token", "peer", "header"),
    [
        (None, "192.0.2.7", None),
        (None, "192.0.2.7", "Bearer "),
        (TOKEN, "192.0.2.7", "Bearer wrong"),
        (TOKEN, "127.0.0.1", None),
    ],
)
def test_the_channel_token_is_needed_off_loopback_and_whenever_it_is_set(token, peer, header):
    with pytest.raises(MessageRefused, match="RECOURSE_CHANNEL_TOKEN"):
        rest.authorize(Settings(channel_token=token), peer, header)
    rest.authorize(Settings(channel_token=TOKEN), peer, f"Bearer {TOKEN}")

import asyncio
import json
import re
from contextlib import AsyncExitStack

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from recourse.voice import routes
from tests.voice.fakes import ANSWER, GREETING, until
from tests.voice.site import LINES, serving


@pytest.fixture
async def site():
    async with serving(ANSWER) as site:
        yield site


async def start(call, **tokens):
    await call.send(json.dumps({"type": "start", **tokens}))
    return await next_reply(call)


async def next_reply(call):
    while True:
        frame = await call.recv()
        if isinstance(frame, str) and (event := json.loads(frame))["type"] == "reply":
            return event["text"]


async def test_the_page_loads_nothing_from_elsewhere(site):
    async with httpx.AsyncClient(base_url=site.url) as client:
        page = await client.get("/talk")
        files = re.findall(r'(?:src|href)="(?!data:)([^"]+)"', page.text)
        assert [(await client.get(file)).status_code for file in files] == [200, 200]
        assert (await client.get("/talk/..%2Froutes.py")).status_code == 404
    assert "default-src 'self'" in page.headers["content-security-policy"]


async def test_a_typed_turn_is_answered_for_the_signed_in_customer(site):
    async with site.connect() as call:
        assert await start(call, customer_token="a.b.c") == GREETING.text
        await call.send(json.dumps({"type": "text", "text": "How long?"}))
        assert await next_reply(call) == ANSWER.text
    assert site.assistant.tokens == ["a.b.c", "a.b.c"]


async def test_only_this_servers_own_page_may_call(site):
    strangers = [
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "http://["},
        {"origin": "null"},
        {"origin": None},
        {"host": "rebound.example"},
    ]
    for stranger in strangers:
        with pytest.raises(InvalidStatus, match="403"):
            async with site.connect(**stranger):
                pass


async def test_a_channel_token_is_needed_once_it_is_set():
    async with serving(channel_token="the-channel-token") as site:
        for tokens in ({}, {"channel_token": "wrong-é"}):
            async with site.connect("bank.example") as call:
                with pytest.raises(ConnectionClosed, match="RECOURSE_CHANNEL_TOKEN"):
                    await start(call, **tokens)
        assert site.assistant.tokens == []
        async with site.connect("bank.example") as call:
            assert await start(call, channel_token="the-channel-token") == GREETING.text


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ("{", "JSON"),
        ('{"type": "played", "id": []}', "JSON"),
        ('{"type": "start"}', "already"),
        (bytes(routes.MAX_FRAME_BYTES + 1), "at most"),
    ],
    ids=["not JSON", "wrong field", "second start", "too big"],
)
async def test_a_bad_frame_ends_the_call_with_its_cause(site, frame, cause):
    async with site.connect() as call:
        await start(call)
        await call.send(frame)
        with pytest.raises(ConnectionClosed, match=cause):
            await next_reply(call)


async def test_audio_before_the_start_is_refused(site):
    async with site.connect() as call:
        await call.send(b"\0\0")
        with pytest.raises(ConnectionClosed, match="must begin"):
            await next_reply(call)


async def test_calls_are_limited(site):
    async with AsyncExitStack() as stack:
        for _ in range(LINES):
            await start(await stack.enter_async_context(site.connect()))
        with pytest.raises(ConnectionClosed, match="busy"):
            await start(await stack.enter_async_context(site.connect()))


async def test_a_call_where_nothing_is_said_is_ended(site, monkeypatch):
    monkeypatch.setattr(routes, "IDLE_SECONDS", 0.05)
    async with site.connect() as call:
        await call.send(json.dumps({"type": "start"}))
        await call.wait_closed()
    assert "Nothing was said" in call.close_reason


async def test_a_turn_outlives_its_socket_and_holds_up_a_shutdown():
    async with serving(ANSWER) as site:
        site.assistant.may_answer.clear()
        async with site.connect() as call:
            await start(call)
            await call.send(json.dumps({"type": "text", "text": "Yes."}))
            await until(lambda: site.assistant.turns)
        asyncio.get_running_loop().call_later(0.5, site.assistant.may_answer.set)
    assert site.assistant.finished == 1


async def test_a_conversation_is_taken_up_only_under_its_own_token_and_with_no_open_yes(bot):
    async def ready(call, **fields):
        await call.send(json.dumps({"type": "start", **fields}))
        return json.loads(await call.recv())

    async def type_until(call, text, ending):
        await call.send(json.dumps({"type": "text", "text": text}))
        while not (await next_reply(call)).endswith(ending):
            pass

    async with serving(assistant=bot.assistant) as site:
        async with site.connect() as call:
            name = (await ready(call, customer_token=bot.token()))["conversation"]
            await type_until(call, "Block my debit card.", "Shall I block it?")
        async with site.connect() as call:
            stranger = await ready(call, conversation=name)
        async with site.connect() as call:
            same = await ready(call, conversation=name, customer_token=bot.token())
            await type_until(call, "Yes.", "Shall I block it?")
    assert (stranger["earlier"], stranger["conversation"] == name) == ([], False)
    assert {"type": "caller", "text": "Block my debit card."} in same["earlier"]
    assert bot.stored("card_blocks") == []


async def test_a_tab_is_told_when_another_takes_its_conversation(bot):
    async with serving(assistant=bot.assistant) as site, site.connect() as first:
        await first.send(json.dumps({"type": "start"}))
        name = json.loads(await first.recv())["conversation"]
        async with site.connect() as second:
            await second.send(json.dumps({"type": "start", "conversation": name}))
            async for _ in first:
                pass
    assert "another tab" in first.close_reason

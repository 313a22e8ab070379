"""The real assistant behind the real routes, with ears that are told what was said."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from fastapi import FastAPI

from recourse.journal.schema import turns
from recourse.phone.routes import create_router
from recourse.voice import call as call_module
from recourse.voice.hearing import SpeechStarted, Utterance
from recourse.voice.switchboard import Switchboard
from recourse.web import http_server, listen
from stand_ins.twilio import TwilioStandIn
from stand_ins.twilio.line import Line, response_of
from tests.voice.fakes import FakeEars, FakeVoice, until

BANK_DESK, SHOP_DESK = "+442079460001", "+442079460002"


class HaltingVoice(FakeVoice):
    """Takes ten seconds over any sentence that holds the words `slow`."""

    slow = None

    async def speak(self, sentence, *, slowly=False):
        async for chunk in super().speak(sentence):
            yield chunk
        if self.slow and self.slow in sentence:
            yield bytes(2 * 10 * self.sample_rate)


class Caller:
    """Each method gives the names of the responses that were then played to their end."""

    def __init__(self, office, line):
        self.office, self.line, self._seen = office, line, 0

    async def say(self, words):
        self.utter(words)
        return await self.listen()

    def utter(self, words):
        self.office.ears.report(SpeechStarted())
        self.office.ears.report(Utterance(words))

    async def press(self, keys):
        await self.line.press(keys)
        return await self.listen()

    def has_the_floor(self):
        calls = (c for c in self.office.board._calls if self.line.sid in c.caller.sender)
        return any(call._state == "listening" and not call.ending for call in calls)

    async def listen(self):
        line = self.line
        await until(lambda: line.is_over or (line.played[self._seen :] and self.has_the_floor()))
        new, self._seen = self.line.played[self._seen :], len(self.line.played)
        return list(dict.fromkeys(map(response_of, new)))

    @property
    def transcript(self):
        rows = self.office.bot.rows(turns)
        return [(t.said, t.replied) for t in rows if self.line.sid in t.conversation_id]


class Office:
    def __init__(self, bot, url, lines):
        self.bot, self.url, self.ears, self.voice = bot, url, FakeEars(), HaltingVoice()
        self.board = Switchboard(bot.assistant, self.ears, self.voice, lines)
        self.board.voice = self.voice

    @asynccontextmanager
    async def call(self, **options):
        self.ears.report = None
        async with Line(self.url, **options).ringing() as line:
            await until(lambda: self.ears.report or line.is_over)
            caller = Caller(self, line)
            await caller.listen()
            yield caller


@pytest.fixture
def twilio():
    with (stand_in := TwilioStandIn()).serving():
        yield stand_in


@pytest.fixture
async def open_office(start_assistant, twilio, monkeypatch):
    monkeypatch.setattr(call_module, "ONE_MOMENT_SECONDS", 60)
    monkeypatch.setattr("recourse.phone.call.YES_SECONDS", 0.1)
    async with AsyncExitStack() as stack:

        async def start(lines=8, **settings):
            listener = stack.enter_context(listen("127.0.0.1", 0))
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            usual = twilio.settings() | {"phone_url": url, "sms_from": None}
            office, app = Office(await start_assistant(**usual | settings), url, lines), FastAPI()
            app.include_router(create_router(office.board))
            server = http_server(app)
            running = asyncio.create_task(server.serve([listener]))
            stack.push_async_callback(asyncio.wait, [running])
            stack.callback(setattr, server, "should_exit", True)
            await until(lambda: server.started)
            return office

        yield start


@pytest.fixture
async def office(open_office):
    return await open_office(bank_transfer_number=BANK_DESK, shop_transfer_number=SHOP_DESK)

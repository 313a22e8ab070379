"""The page and its socket on a real port, in front of the fakes."""

import asyncio
import socket
from contextlib import asynccontextmanager

from fastapi import FastAPI
from websockets.asyncio.client import connect

from recourse.voice import routes
from recourse.voice.switchboard import Switchboard
from recourse.web import http_server
from tests.voice.fakes import FakeAssistant, FakeEars, FakeVoice, until

LINES = 3


class Site:
    def __init__(self, port, assistant, stop):
        self.port, self.assistant, self.stop = port, assistant, stop
        self.url = f"http://127.0.0.1:{port}"

    @asynccontextmanager
    async def connect(self, host="127.0.0.1", **options):
        """Whatever `host` claims, the connection is to this server."""
        options.setdefault("origin", f"http://{host}:{self.port}")
        line = socket.create_connection(("127.0.0.1", self.port))
        async with connect(f"ws://{host}:{self.port}/talk/socket", sock=line, **options) as call:
            yield call


@asynccontextmanager
async def serving(*answers, assistant=None, ears=None, voice=None, channel_token=None):
    assistant = assistant or FakeAssistant(*answers)
    switchboard = Switchboard(assistant, ears or FakeEars(), voice or FakeVoice(), LINES)
    app = FastAPI()
    app.include_router(routes.create_router(switchboard, channel_token=channel_token))
    server = http_server(app, port=0)
    running = asyncio.create_task(server.serve())
    await until(lambda: server.started)

    async def stop():
        server.should_exit = True
        await running

    try:
        yield Site(server.servers[0].sockets[0].getsockname()[1], assistant, stop)
    finally:
        await stop()

"""The calls that one process holds, from the page and the telephone together."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from recourse.assistant import Assistant
from recourse.voice.call import Call
from recourse.voice.hearing import Ears
from recourse.voice.responses import templates
from recourse.voice.speaking import RememberingVoice, Voice


class Switchboard:
    def __init__(self, assistant: Assistant, ears: Ears, voice: Voice, lines: int) -> None:
        self.assistant, self.ears = assistant, ears
        self.voice = RememberingVoice(voice, templates())
        self._lines = lines
        # Calls belong here and not to their sockets, so that a turn outlives a hang-up.
        self._calls: dict[Call, asyncio.Task[None]] = {}

    @property
    def free_lines(self) -> int:
        return self._lines - len(self._calls)

    def connect(self, call: Call) -> None:
        self._calls[call] = asyncio.create_task(call.run())
        self._calls[call].add_done_callback(lambda _: self._calls.pop(call))

    async def clear(self, sender: str) -> None:
        """Ends any earlier call of that conversation, and waits for its last turn."""
        earlier = {c: task for c, task in self._calls.items() if c.caller.sender == sender}
        for call in earlier:
            call.hang_up()
        if earlier:
            await asyncio.wait(earlier.values())

    @asynccontextmanager
    async def lifespan(self, _: FastAPI) -> AsyncIterator[None]:
        yield
        await asyncio.gather(*self._calls.values())

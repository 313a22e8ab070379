"""A caller on the Pipecat bot's socket."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from websockets.asyncio.client import ClientConnection, connect

from bench.voice.line import SOCKET_OPTIONS, Answer, Line
from bench.voice.mouth import TAIL_SECONDS, Recording


class PipecatLine(Line):
    def __init__(self, socket: ClientConnection) -> None:
        super().__init__(socket, patience_seconds=TAIL_SECONDS)

    async def start(self, customer_token: str | None) -> None:
        await self._send(customer_token=customer_token)
        await self._wait_for("ready")

    async def say(self, recording: Recording) -> Answer:
        """Pipecat sends a reply at the pace of speech, so the rest of it is dropped."""
        answer = await super().say(recording)
        await self._send(type="skip")
        await self._wait_for("stop")
        return answer

    async def _listen(self, answer: Answer, speech_ended: float) -> None:
        """Only the reply to a turn that was taken after the line's end is timed."""
        heard_out = False
        while True:
            arrived, message = await self._receive()
            match message:
                case {"type": "caller", "text": text}:
                    answer.transcripts.append(text)
                    heard_out = arrived > speech_ended
                case {"type": "reply", "text": text}:
                    answer.replies.append(("", text))
                case {"type": "stop"}:
                    heard_out = False
                case bytes() if heard_out:
                    answer.delay = arrived - speech_ended
                    return

    async def _wait_for(self, kind: str) -> None:
        message = None
        while message != {"type": kind}:
            _, message = await self._receive()


@asynccontextmanager
async def dial_pipecat(url: str, customer_token: str | None) -> AsyncIterator[PipecatLine]:
    async with connect(url.replace("http", "ws", 1) + "/call", **SOCKET_OPTIONS) as socket:
        line = PipecatLine(socket)
        await line.start(customer_token)
        yield line

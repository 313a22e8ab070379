"""A caller on the page's socket."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin

from bench.voice.line import SOCKET_OPTIONS, Answer, Line
from recourse.voice.routes import SOCKET_PATH

_PATIENCE_SECONDS = 60.0


class SocketLine(Line):
    def __init__(self, socket: ClientConnection) -> None:
        super().__init__(socket, _PATIENCE_SECONDS)
        self._bytes_per_second = 0

    async def start(self, customer_token: str | None) -> None:
        await self._send(type="start", customer_token=customer_token)
        _, ready = await self._receive()
        self._bytes_per_second = 2 * ready["sample_rate"]
        await self._listen(Answer(delay=0), speech_ended=0)

    async def _listen(self, answer: Answer, speech_ended: float) -> None:
        """What the caller talked over does not count.

        Nor does an opening that is followed by a gap: the clock stops at the earliest moment
        from which the first sentence could have played straight through.
        """
        filler, filler_ends, first_audio = False, 0.0, None
        first_sentence_so_far: float | None = 0.0
        while True:
            arrived, message = await self._receive()
            match message:
                case bytes(audio) if filler:
                    filler_ends = max(filler_ends, arrived) + len(audio) / self._bytes_per_second
                case bytes(audio) if first_sentence_so_far is not None:
                    in_time = arrived - first_sentence_so_far
                    first_audio = max(first_audio or 0, in_time, filler_ends, speech_ended)
                    first_sentence_so_far += len(audio) / self._bytes_per_second
                case {"type": "line", "filler": bool(filler)}:
                    pass
                case {"type": "mark", "id": line_id}:
                    first_sentence_so_far = None if first_audio else first_sentence_so_far
                    await self._send(type="played", id=line_id)
                case {"type": "stop"}:
                    filler_ends, first_audio, first_sentence_so_far = 0.0, None, 0.0
                case {"type": "caller", "text": text}:
                    answer.transcripts.append(text)
                case {"type": "reply", "name": name, "text": text}:
                    answer.replies.append((name, text))
                case {"type": "state", "state": "listening"} if first_audio:
                    answer.delay = first_audio - speech_ended
                    return


@asynccontextmanager
async def dial(url: str, customer_token: str | None) -> AsyncIterator[SocketLine]:
    address = url.replace("http", "ws", 1) + SOCKET_PATH
    async with connect(address, origin=Origin(url), **SOCKET_OPTIONS) as socket:
        line = SocketLine(socket)
        await line.start(customer_token)
        yield line

"""A caller's end of a socket. Every system is spoken to, timed and judged by this one class."""

from __future__ import annotations

import asyncio
import json
from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from websockets.asyncio.client import ClientConnection

from bench.voice.mouth import Recording
from recourse.voice.activity import FRAME_BYTES, FRAME_SECONDS

SOCKET_OPTIONS: dict[str, Any] = {
    "proxy": None,
    "max_size": None,
    "max_queue": None,
    "compression": None,
}


@dataclass
class Answer:
    """`delay` runs from the end of speech to the first audio that is not a filler."""

    delay: float
    transcripts: list[str] = field(default_factory=list)
    replies: list[tuple[str, str]] = field(default_factory=list)
    timed_out: bool = False
    began_early: bool = False

    @property
    def cut_off(self) -> bool:
        """A turn was taken or audio was sent before the line's end, or it became several turns."""
        return self.began_early or len(self.transcripts) > 1


class Line(ABC):
    """It speaks at real-time pace, and skips the listening."""

    def __init__(self, socket: ClientConnection, patience_seconds: float) -> None:
        self._socket = socket
        self._patience_seconds = patience_seconds
        self._talked_over: deque[tuple[float, Any]] = deque()

    async def say(self, recording: Recording) -> Answer:
        began, answer = monotonic(), Answer(delay=self._patience_seconds)
        speaking = asyncio.create_task(self._stream(recording.pcm, began))
        try:
            answer.began_early = await self._is_interrupted(recording.speech_ends)
            async with asyncio.timeout(self._patience_seconds):
                await self._listen(answer, began + recording.speech_ends)
        except TimeoutError:
            answer.timed_out = True
        finally:
            speaking.cancel()
        return answer

    @abstractmethod
    async def _listen(self, answer: Answer, speech_ended: float) -> None:
        """Fills `answer` in, until it is the caller's turn."""

    async def _stream(self, pcm: bytes, began: float) -> None:
        """A frame is sent when its last sample would have been spoken, never before."""
        for number, start in enumerate(range(0, len(pcm), FRAME_BYTES), 1):
            await asyncio.sleep(began + number * FRAME_SECONDS - monotonic())
            await self._socket.send(pcm[start : start + FRAME_BYTES])

    async def _is_interrupted(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while True:
                    self._talked_over.append(await self._from_socket())
        return any(
            isinstance(message, bytes) or message["type"] == "caller"
            for _, message in self._talked_over
        )

    async def _receive(self) -> tuple[float, Any]:
        """The next message, and when it arrived."""
        return self._talked_over.popleft() if self._talked_over else await self._from_socket()

    async def _from_socket(self) -> tuple[float, Any]:
        frame = await self._socket.recv()
        return monotonic(), frame if isinstance(frame, bytes) else json.loads(frame)

    async def _send(self, **message: object) -> None:
        await self._socket.send(json.dumps(message))

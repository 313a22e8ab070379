"""One call as Twilio carries it: signed webhooks, TwiML, and a stream at the pace of speech."""

from __future__ import annotations

import asyncio
import base64
import hmac
import json
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count, repeat
from time import monotonic
from typing import Any
from xml.etree import ElementTree

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from stand_ins.twilio import ACCOUNT, OUR_NUMBER, TOKEN

FRAME_SECONDS, FRAME_BYTES = 0.02, 160
SILENCE = b"\xff" * FRAME_BYTES
PATIENCE_SECONDS = 90.0


def signature(url: str, form: Mapping[str, str], key: str = TOKEN, digest: str = "sha1") -> str:
    signed = url + "".join(name + value for name, value in sorted(form.items()))
    return base64.b64encode(hmac.digest(key.encode(), signed.encode(), digest)).decode()


@dataclass
class Line:
    """`played` has the name of each mark that playback reached, and `said` is Twilio's own voice.

    A transfer ends as `desk` says. `background` gives the frames between the caller's words.
    """

    url: str
    number: str = "+447700900123"
    desk: str = "completed"
    background: Iterator[bytes] = field(default_factory=lambda: repeat(SILENCE))
    sid: str = field(default_factory=lambda: f"CA{secrets.token_hex(16)}")
    played: list[str] = field(default_factory=list)
    said: list[str] = field(default_factory=list)
    dialled: list[str] = field(default_factory=list)
    audio: bytearray = field(default_factory=bytearray)
    is_over: bool = False
    # When the sentence before each of those marks began to play.
    began: list[float] = field(default_factory=list)
    quiet_since: float = 0

    def __post_init__(self) -> None:
        self._socket: ClientConnection | None = None
        self._stream_sid, self._numbers = "", count(1)
        self._spoken: deque[bytes] = deque()
        self._queued: deque[bytes | str] = deque()
        self._sentence_began: float | None = None

    @asynccontextmanager
    async def ringing(self) -> AsyncIterator[Line]:
        carrying = asyncio.create_task(self._carry())
        try:
            await self.until(lambda: self._socket or self.is_over)
            yield self
        finally:
            await self.hang_up()
            await carrying

    @property
    def is_playing(self) -> bool:
        return bool(self._queued)

    async def speak(self, mulaw: bytes) -> None:
        starts = range(0, len(mulaw), FRAME_BYTES)
        self._spoken.extend(
            mulaw[at : at + FRAME_BYTES].ljust(FRAME_BYTES, b"\xff") for at in starts
        )
        await self.until(lambda: not self._spoken or self.is_over)

    async def press(self, keys: str) -> None:
        for key in keys:
            await self.send("dtmf", {"track": "inbound_track", "digit": key})

    async def hang_up(self) -> None:
        self.is_over = True
        await self.send("stop", {"accountSid": ACCOUNT, "callSid": self.sid})
        if self._socket:
            await self._socket.close()

    async def send(self, event: str, details: object) -> None:
        numbered = {"sequenceNumber": str(next(self._numbers)), "streamSid": self._stream_sid}
        await self.send_raw(json.dumps({"event": event, event: details} | numbered))

    async def send_raw(self, frame: str | bytes) -> None:
        with suppress(ConnectionClosed):
            if self._socket:
                await self._socket.send(frame)

    async def until(self, condition: Callable[[], object]) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not condition():
                await asyncio.sleep(FRAME_SECONDS / 4)

    async def _carry(self) -> None:
        try:
            verbs = await self._fetch(f"{self.url}/phone/voice")
            while verbs and not self.is_over:
                verb, *verbs = verbs
                match verb.tag:
                    case "Say":
                        self.said.append(verb.text or "")
                    case "Connect":
                        await self._stream(verb[0])
                    case "Redirect":
                        verbs = await self._fetch(verb.text or "")
                    case "Dial":
                        self.dialled.append(verb.text or "")
                        verbs = await self._fetch(verb.attrib["action"], DialCallStatus=self.desk)
                    case _:
                        assert verb.tag == "Hangup", verb.tag
                        break
        finally:
            self.is_over = True

    async def _fetch(self, url: str, **more: str) -> list[ElementTree.Element]:
        form = {"AccountSid": ACCOUNT, "CallSid": self.sid, "From": self.number, "To": OUR_NUMBER}
        headers = {"X-Twilio-Signature": signature(url, form := form | more)}
        async with httpx.AsyncClient(trust_env=False) as client:
            response = await client.post(url, data=form, headers=headers)
        return list(ElementTree.fromstring(response.raise_for_status().content))

    async def _stream(self, stream: ElementTree.Element) -> None:
        url, self._stream_sid = stream.attrib["url"], f"MZ{secrets.token_hex(16)}"
        options: dict[str, Any] = {"proxy": None, "compression": None, "max_queue": None}
        headers = {"x-twilio-signature": signature(url, {})}
        async with connect(url, additional_headers=headers, **options) as self._socket:
            await self.send_raw(json.dumps({"event": "connected", "protocol": "Call"}))
            start = {
                "streamSid": self._stream_sid,
                "callSid": self.sid,
                "tracks": ["inbound"],
                "customParameters": {p.attrib["name"]: p.attrib["value"] for p in stream},
                "mediaFormat": {"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1},
            }
            await self.send("start", start)
            ticking = asyncio.create_task(self._tick())
            with suppress(ConnectionClosed):
                async for frame in self._socket:
                    await self._take(json.loads(frame))
            ticking.cancel()
        self._socket = None
        self._queued.clear()

    async def _take(self, frame: dict[str, Any]) -> None:
        assert frame["streamSid"] == self._stream_sid
        match frame["event"]:
            case "media":
                self._queued.append(base64.b64decode(frame["media"]["payload"]))
            case "mark":
                self._queued.append(frame["mark"]["name"])
            case "clear":
                dropped, self._queued, self._sentence_began = self._queued, deque(), None
                for name in (item for item in dropped if isinstance(item, str)):
                    await self.send("mark", {"name": name})

    async def _tick(self) -> None:
        began = monotonic()
        for chunk in count(1):
            await asyncio.sleep(began + chunk * FRAME_SECONDS - monotonic())
            frame = self._spoken.popleft() if self._spoken else next(self.background)
            media = {"track": "inbound", "chunk": str(chunk), "timestamp": str(20 * (chunk - 1))}
            await self.send("media", media | {"payload": base64.b64encode(frame).decode()})
            await self._play(FRAME_BYTES)

    async def _play(self, room: int) -> None:
        while self._queued and room:
            self.quiet_since, item = monotonic(), self._queued.popleft()
            self._sentence_began = self._sentence_began or self.quiet_since
            if isinstance(item, str):
                self.played.append(item)
                self.began.append(self._sentence_began)
                self._sentence_began = None
                await self.send("mark", {"name": item})
                continue
            self.audio += item[:room]
            if item[room:]:
                self._queued.appendleft(item[room:])
            room -= len(item[:room])


def response_of(mark: str) -> str:
    """Recourse names each mark by a number, and the response that the sentence belongs to."""
    return mark.partition(" ")[2]

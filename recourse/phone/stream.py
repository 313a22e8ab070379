"""One Media Streams socket: Twilio's frames to a call, and the call's events to Twilio."""

from __future__ import annotations

import asyncio
import base64
import logging
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Annotated, Any, Literal

from fastapi import WebSocket, WebSocketDisconnect, status
from pydantic import AliasPath, Base64Bytes, BaseModel, Field, Tag, TypeAdapter, ValidationError
from pydantic.types import Discriminator

from recourse.phone.audio import LINE_RATE, Inbound, Outbound
from recourse.phone.call import TelephoneCall
from recourse.voice.call import Send

log = logging.getLogger(__name__)

MAX_FRAME_BYTES = 65_536
# Twilio sends audio every 20 ms, silence too.
DEAD_LINE_SECONDS = 10.0
LONGEST_CALL_SECONDS = 3600.0
_SENT_BYTES = LINE_RATE // 2


class Start(BaseModel):
    stream_sid: str = Field(validation_alias=AliasPath("start", "streamSid"))
    call_sid: str = Field(validation_alias=AliasPath("start", "callSid"))
    token: str = Field(validation_alias=AliasPath("start", "customParameters", "token"))
    encoding: Literal["audio/x-mulaw"] = Field(
        validation_alias=AliasPath("start", "mediaFormat", "encoding")
    )


class _Media(BaseModel):
    mulaw: Base64Bytes = Field(validation_alias=AliasPath("media", "payload"))


class _Key(BaseModel):
    digit: str = Field(validation_alias=AliasPath("dtmf", "digit"), pattern="^[0-9*#A-Dw]$")


class _Mark(BaseModel):
    name: str = Field(validation_alias=AliasPath("mark", "name"))


class _Other(BaseModel):
    """`connected`, `stop`, or one that Twilio has added since."""

    event: str


def _kind(frame: Any) -> str:
    event = frame.get("event") if isinstance(frame, dict) else None
    return str(event) if event in ("start", "media", "dtmf", "mark") else "other"


_FRAME: TypeAdapter[Start | _Media | _Key | _Mark | _Other] = TypeAdapter(
    Annotated[
        Annotated[Start, Tag("start")]
        | Annotated[_Media, Tag("media")]
        | Annotated[_Key, Tag("dtmf")]
        | Annotated[_Mark, Tag("mark")]
        | Annotated[_Other, Tag("other")],
        Discriminator(_kind),
    ]
)


class BadFrame(Exception):
    pass


class Stream:
    """`admit` gives the call for a start frame, or raises `BadFrame`."""

    def __init__(
        self, socket: WebSocket, sample_rate: int, admit: Callable[[Start, Send], TelephoneCall]
    ) -> None:
        self._socket, self._sample_rate, self._admit = socket, sample_rate, admit
        self._outbox: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()
        self._sentence, self._response = Outbound(sample_rate), ""
        # A sentence that is said again keeps its id, so each mark has a name of its own.
        self._numbers = count(1)
        self._marks: dict[str, int] = {}

    async def carry(self) -> None:
        """Until either side ends it. Whatever goes wrong ends this call alone."""
        await self._socket.accept()
        code = status.WS_1000_NORMAL_CLOSURE
        try:
            async with asyncio.timeout(DEAD_LINE_SECONDS):
                while not isinstance(start := await self._receive(), Start):
                    pass
            async with asyncio.timeout(LONGEST_CALL_SECONDS):
                await self._hold(self._admit(start, self._send), start.stream_sid)
        except WebSocketDisconnect:
            pass
        except (BadFrame, TimeoutError) as error:
            log.warning("call ended", extra={"cause": str(error) or "it timed out"})
            code = status.WS_1008_POLICY_VIOLATION
        with suppress(RuntimeError, WebSocketDisconnect):  # Twilio may have closed first.
            await self._socket.close(code)

    async def _hold(self, call: TelephoneCall, stream_sid: str) -> None:
        sides = [*map(asyncio.create_task, (self._pass_on(call), self._deliver(stream_sid)))]
        try:
            done, _ = await asyncio.wait(sides, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for side in sides:
                side.cancel()
            call.hang_up()
        await asyncio.gather(*done)

    async def _pass_on(self, call: TelephoneCall) -> None:
        inbound = Inbound()
        while True:
            async with asyncio.timeout(DEAD_LINE_SECONDS):
                frame = await self._receive()
            match frame:
                case _Media(mulaw=mulaw):
                    await call.hear(inbound.to_pcm(mulaw))
                case _Key(digit=digit):
                    call.press(digit)
                case _Mark(name=name) if name in self._marks:
                    call.played(self._marks.pop(name))
                case _Other(event="stop"):
                    return
                case Start():
                    raise BadFrame("a second start frame")

    async def _receive(self) -> Start | _Media | _Key | _Mark | _Other:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        if len(text := message.get("text") or "") > MAX_FRAME_BYTES:
            raise BadFrame(f"a frame of over {MAX_FRAME_BYTES} bytes")
        try:
            return _FRAME.validate_json(text)
        except ValidationError as error:
            # Its own text would quote the frame, and so a key or some audio.
            fault = error.errors()[0]
            raise BadFrame(f"a bad frame: {fault['type']} at {fault['loc']}") from None

    def _send(self, event: dict[str, Any] | bytes) -> None:
        match event:
            case bytes(pcm):
                self._play(self._sentence.to_mulaw(pcm))
            case {"type": "line", "name": response}:
                self._sentence, self._response = Outbound(self._sample_rate), response
            case {"type": "mark", "id": line_id}:
                self._play(self._sentence.to_mulaw(b"", last=True))
                self._marks[name := f"{next(self._numbers)} {self._response}"] = line_id
                self._outbox.put_nowait({"event": "mark", "mark": {"name": name}})
            case {"type": "stop"}:
                self._marks.clear()  # Twilio returns them all the same, unplayed.
                self._outbox.put_nowait({"event": "clear"})
            case {"type": "end" | "notice"}:  # With no ears or no voice, a line has no other way.
                self._outbox.put_nowait(None)

    def _play(self, mulaw: bytes) -> None:
        for at in range(0, len(mulaw), _SENT_BYTES):
            payload = base64.b64encode(mulaw[at : at + _SENT_BYTES]).decode()
            self._outbox.put_nowait({"event": "media", "media": {"payload": payload}})

    async def _deliver(self, stream_sid: str) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while frame := await self._outbox.get():
                await self._socket.send_json(frame | {"streamSid": stream_sid})

"""The microphone page and its socket. docs/voice.md describes the messages."""

from __future__ import annotations

import asyncio
import html
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from uuid import uuid4

from fastapi import APIRouter, HTTPException, WebSocket, WebSocketDisconnect, status
from fastapi.responses import FileResponse, HTMLResponse, Response
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from recourse.channel.rest import Incoming
from recourse.errors import StoreUnavailable
from recourse.secrets import bearer_matches, is_loopback
from recourse.voice.call import Call
from recourse.voice.switchboard import Switchboard

PAGE_PATH = "/talk"
SOCKET_PATH = "/talk/socket"
MAX_FRAME_BYTES = 65_536
START_SECONDS = 10.0
IDLE_SECONDS = 300.0

_SENDER = "voice-{}"
_FILES = {file.name: file for file in (Path(__file__).parent / "page").iterdir()}
_TYPES = {".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class _Start(BaseModel):
    type: Literal["start"]
    channel_token: str | None = None
    customer_token: str | None = None
    conversation: Annotated[str, Field(pattern="^[0-9a-f]{32}$")] | None = None


class _Text(BaseModel):
    type: Literal["text"]
    text: str


class _Played(BaseModel):
    type: Literal["played"]
    id: int


class _Mute(BaseModel):
    type: Literal["mute"]
    muted: bool


_Message = _Start | _Text | _Played | _Mute
_MESSAGE: TypeAdapter[_Message] = TypeAdapter(Annotated[_Message, Field(discriminator="type")])


class _Close(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code, self.reason = code, reason


def create_router(switchboard: Switchboard, *, channel_token: str | None) -> APIRouter:
    router = APIRouter(include_in_schema=False, lifespan=switchboard.lifespan)
    router.add_api_websocket_route(SOCKET_PATH, _Socket(switchboard, channel_token).connect)

    @router.get(PAGE_PATH)
    def page() -> Response:
        invitation = html.escape(switchboard.assistant.phrase("utter_page_invitation"))
        text = _FILES["index.html"].read_text("utf-8").replace("{{ invitation }}", invitation)
        return HTMLResponse(text, headers=_HEADERS)

    @router.get(PAGE_PATH + "/{name}")
    def page_file(name: str) -> Response:
        if name == "index.html":
            return page()
        if not (file := _FILES.get(name)):
            raise HTTPException(status.HTTP_404_NOT_FOUND, "The page has no such file.")
        return FileResponse(file, headers=_HEADERS, media_type=_TYPES.get(file.suffix))

    return router


class _Socket:
    def __init__(self, switchboard: Switchboard, token: str | None) -> None:
        self._switchboard, self._channel_token = switchboard, token

    async def connect(self, socket: WebSocket) -> None:
        if not self._is_our_page(socket):
            await socket.close(status.WS_1008_POLICY_VIOLATION)
            return
        await socket.accept()
        with suppress(WebSocketDisconnect):
            try:
                await self._hold_call(socket, await self._admit(socket))
            except _Close as close:
                with suppress(RuntimeError):  # The page may have closed first.
                    await socket.close(close.code, close.reason)

    def _is_our_page(self, socket: WebSocket) -> bool:
        """Without a token the host must be local too: any site can point its name at 127.0.0.1."""
        try:
            origin = urlsplit(socket.headers.get("origin", ""))
        except ValueError:
            return False
        same_origin = origin.netloc == socket.headers.get("host")
        return same_origin and (bool(self._channel_token) or is_loopback(origin.hostname or ""))

    async def _admit(self, socket: WebSocket) -> _Start:
        try:
            async with asyncio.timeout(START_SECONDS):
                start = await _receive(socket)
        except TimeoutError:
            start = b""
        if not isinstance(start, _Start):
            raise _Close(status.WS_1008_POLICY_VIOLATION, "A call must begin with a start message.")
        offered = f"Bearer {start.channel_token or ''}"
        if self._channel_token and not bearer_matches(offered, self._channel_token):
            reason = "Add #token= and the value of RECOURSE_CHANNEL_TOKEN to the page's address."
            raise _Close(status.WS_1008_POLICY_VIOLATION, reason)
        return start

    async def _hold_call(self, socket: WebSocket, start: _Start) -> None:
        board, token = self._switchboard, start.customer_token
        name, earlier = await self._conversation(start)
        if board.free_lines <= 0:
            busy = "All our lines are busy. Please try again in a few minutes."
            raise _Close(status.WS_1013_TRY_AGAIN_LATER, busy)
        outbox: asyncio.Queue[dict[str, Any] | bytes] = asyncio.Queue()
        ready = {"sample_rate": board.voice.sample_rate, "conversation": name, "earlier": earlier}
        outbox.put_nowait({"type": "ready", **ready})
        caller = Incoming(_SENDER.format(name), "", token)
        call = Call(board.assistant, board.ears, board.voice, outbox.put_nowait, caller)
        board.connect(call)
        if earlier:
            call.resume()
        else:
            call.greet()
        delivering = asyncio.create_task(_deliver(outbox, socket))
        try:
            await _pass_on(socket, call)
        finally:
            call.hang_up()
            delivering.cancel()

    async def _conversation(self, start: _Start) -> tuple[str, list[dict[str, str]]]:
        """The one that the page was in, with all that has been said in it, or else a new one."""
        if start.conversation:
            sender, board = _SENDER.format(start.conversation), self._switchboard
            await board.clear(sender)
            with suppress(StoreUnavailable):
                if turns := await board.assistant.transcript(sender, start.customer_token):
                    return start.conversation, [*_entries(turns)]
        return uuid4().hex, []


def _entries(turns: Iterable[tuple[str, str]]) -> Iterator[dict[str, str]]:
    for said, replied in turns:
        if not said.startswith("/"):
            yield {"type": "caller", "text": said}
        yield from ({"type": "reply", "text": text} for text in replied.splitlines())


async def _pass_on(socket: WebSocket, call: Call) -> None:
    """An open microphone alone does not keep a call alive: something must be said or played."""
    clock = asyncio.get_running_loop().time
    try:
        async with asyncio.timeout(IDLE_SECONDS) as idle:
            while True:
                match await _receive(socket):
                    case bytes(pcm):
                        await call.hear(pcm)
                        continue
                    case _Text(text=text):
                        call.read(text)
                    case _Played(id=line_id):
                        call.played(line_id)
                    case _Mute(muted=muted):
                        call.muted = muted
                    case _Start():
                        raise _Close(status.WS_1008_POLICY_VIOLATION, "The call has begun already.")
                idle.reschedule(clock() + IDLE_SECONDS)
    except TimeoutError:
        reason = f"Nothing was said for {IDLE_SECONDS / 60:g} minutes."
        raise _Close(status.WS_1000_NORMAL_CLOSURE, reason) from None


async def _receive(socket: WebSocket) -> _Message | bytes:
    frame = await socket.receive()
    if frame["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    content: str | bytes = frame.get("text") or frame.get("bytes") or b""
    if len(content) > MAX_FRAME_BYTES:
        reason = f"A message may hold at most {MAX_FRAME_BYTES} bytes."
        raise _Close(status.WS_1009_MESSAGE_TOO_BIG, reason)
    if isinstance(content, bytes):
        return content
    try:
        return _MESSAGE.validate_json(content)
    except ValidationError:
        reason = "A text message must be the JSON of start, text, played or mute."
        raise _Close(status.WS_1007_INVALID_FRAME_PAYLOAD_DATA, reason) from None


async def _deliver(outbox: asyncio.Queue[dict[str, Any] | bytes], socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        while True:
            item = await outbox.get()
            await (socket.send_bytes(item) if isinstance(item, bytes) else socket.send_json(item))
            if item == {"type": "state", "state": "ended"}:
                reason = "This conversation has been taken up in another tab."
                await socket.close(status.WS_1000_NORMAL_CLOSURE, reason)

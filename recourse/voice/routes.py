"""The microphone page and its socket. docs/voice.md describes the messages."""

from __future__ import annotations

import asyncio
import html
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from fastapi import APIRouter, FastAPI, HTTPException, WebSocket, WebSocketDisconnect, status
from fastapi.responses import FileResponse, HTMLResponse, Response
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from recourse.assistant import Assistant
from recourse.secrets import bearer_matches, is_loopback
from recourse.voice.call import Call
from recourse.voice.hearing import Ears
from recourse.voice.responses import templates
from recourse.voice.speaking import RememberingVoice, Voice

PAGE_PATH = "/talk"
SOCKET_PATH = "/talk/socket"
MAX_CALLS = 8
MAX_FRAME_BYTES = 65_536
START_SECONDS = 10.0
IDLE_SECONDS = 300.0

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


class _Text(BaseModel):
    type: Literal["text"]
    text: str


class _Played(BaseModel):
    type: Literal["played"]
    id: int


_Message = _Start | _Text | _Played
_MESSAGE: TypeAdapter[_Message] = TypeAdapter(Annotated[_Message, Field(discriminator="type")])


class _Close(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code, self.reason = code, reason


def create_router(
    assistant: Assistant, ears: Ears, voice: Voice, *, channel_token: str | None
) -> APIRouter:
    voice = RememberingVoice(voice, templates())
    switchboard = _Switchboard(assistant, ears, voice, channel_token)
    router = APIRouter(include_in_schema=False, lifespan=switchboard.lifespan)
    router.add_api_websocket_route(SOCKET_PATH, switchboard.connect)

    @router.get(PAGE_PATH)
    def page() -> Response:
        invitation = html.escape(assistant.phrase("utter_page_invitation"))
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


class _Switchboard:
    def __init__(self, assistant: Assistant, ears: Ears, voice: Voice, token: str | None) -> None:
        self._assistant = assistant
        self._ears = ears
        self._voice = voice
        self._channel_token = token
        # Calls belong here and not to their sockets, so that a turn outlives a hang-up.
        self._calls: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def lifespan(self, _: FastAPI) -> AsyncIterator[None]:
        yield
        await asyncio.gather(*self._calls)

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
        if len(self._calls) >= MAX_CALLS:
            raise _Close(status.WS_1013_TRY_AGAIN_LATER, f"All {MAX_CALLS} lines are busy.")
        return start

    async def _hold_call(self, socket: WebSocket, start: _Start) -> None:
        outbox: asyncio.Queue[dict[str, Any] | bytes] = asyncio.Queue()
        outbox.put_nowait({"type": "ready", "sample_rate": self._voice.sample_rate})
        call = Call(
            self._assistant, self._ears, self._voice, outbox.put_nowait, start.customer_token
        )
        running = asyncio.create_task(call.run())
        self._calls.add(running)
        running.add_done_callback(self._calls.discard)
        delivering = asyncio.create_task(_deliver(outbox, socket))
        try:
            await _pass_on(socket, call)
        finally:
            call.hang_up()
            delivering.cancel()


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
        reason = "A text message must be the JSON of start, text or played."
        raise _Close(status.WS_1007_INVALID_FRAME_PAYLOAD_DATA, reason) from None


async def _deliver(outbox: asyncio.Queue[dict[str, Any] | bytes], socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        while True:
            item = await outbox.get()
            await (socket.send_bytes(item) if isinstance(item, bytes) else socket.send_json(item))

"""Rime as the microphone page's voice, over the same socket API that Rasa's client uses."""

from __future__ import annotations

import asyncio
import base64
import json
from collections.abc import AsyncGenerator
from urllib.parse import urlencode

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.protocol import State

from recourse.voice.errors import CONNECTION_FAILURES, SpeechError, cause_of
from recourse.voice.wording import Engine, for_the_ear

DEFAULT_URL = "wss://users-ws.rime.ai/ws3"
REPLY_SECONDS = 10.0
_MAX_REASON_CHARACTERS = 200

_ADVICE = {
    400: "Check the model and the voice.",
    401: "Check RIME_API_KEY and the account's subscription.",
    403: "Check RIME_API_KEY and what the account may use.",
    404: "Check RECOURSE_RIME_URL.",
    429: "The account has too many requests at once.",
}


def engine_of(model: str) -> Engine:
    """Rime's Mist models take `spell()`. Coda's wording has no markup, so it suits any other."""
    return "mistv3" if model.startswith("mist") else "coda"


def refusal(status: int, reason: str = "") -> str:
    advice = "The fault is on Rime's side." if status >= 500 else _ADVICE.get(status, "")
    return f"Rime refused with HTTP {status}{_aside(reason)}. {advice}".strip()


def closure(code: int, reason: str) -> str:
    return f"Rime closed the connection with code {code}{_aside(reason)}."


def _aside(reason: str) -> str:
    line = " ".join(reason.split())[:_MAX_REASON_CHARACTERS]
    return f" ({line})" if line else ""


class RimeVoice:
    """Keeps finished sockets for the next sentence, and closes any that was cut off."""

    sample_rate = 24_000

    def __init__(self, url: str, api_key: str, *, model: str, speaker: str) -> None:
        query = {
            "speaker": speaker,
            "modelId": model,
            "lang": "en",
            "audioFormat": "pcm",
            "samplingRate": self.sample_rate,
            "segment": "never",
        }
        self._url = f"{url}?{urlencode(query)}"
        self._headers = {"Authorization": f"Bearer {api_key}"}
        self._engine = engine_of(model)
        self._idle: list[ClientConnection] = []

    async def speak(self, sentence: str, *, slowly: bool = False) -> AsyncGenerator[bytes, None]:
        socket = await self._socket()
        try:
            await socket.send(
                json.dumps({"text": for_the_ear(sentence, self._engine, slowly=slowly)})
            )
            await socket.send(json.dumps({"operation": "flush"}))
            audio = b""
            while (chunk := await _next_chunk(socket)) is not None:
                audio += chunk
                if whole := len(audio) // 2 * 2:  # A chunk may end in the middle of a sample.
                    yield audio[:whole]
                    audio = audio[whole:]
        except BaseException as error:
            socket.transport.abort()
            if isinstance(error, ConnectionClosed):
                close = error.rcvd
                cause = closure(close.code, close.reason) if close else "The line to Rime dropped."
                raise SpeechError(cause) from error
            if isinstance(error, TimeoutError):
                raise SpeechError(f"Rime sent nothing for {REPLY_SECONDS:g} s.") from error
            raise
        self._idle.append(socket)

    async def _socket(self) -> ClientConnection:
        while self._idle:
            if (socket := self._idle.pop()).state is State.OPEN:
                return socket
        try:
            return await connect(self._url, additional_headers=self._headers, max_size=2**24)
        except InvalidStatus as error:
            reason = error.response.body.decode(errors="replace")
            raise SpeechError(refusal(error.response.status_code, reason)) from error
        except CONNECTION_FAILURES as error:
            raise SpeechError(f"Rime cannot be reached ({cause_of(error)}).") from None


async def _next_chunk(socket: ClientConnection) -> bytes | None:
    """None once the sentence is done."""
    async with asyncio.timeout(REPLY_SECONDS):
        frame = await socket.recv()
    try:
        match json.loads(frame):
            case {"type": "chunk", "data": str(data)}:
                return base64.b64decode(data)
            case {"type": "done"}:
                return None
            case {"type": "error", **details}:
                raise SpeechError(f"Rime failed: {details.get('message')}")
    except ValueError as error:
        raise SpeechError("Rime sent a message that cannot be read.") from error
    return b""

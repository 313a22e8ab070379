"""A loopback Rime, written from its documentation. Its "audio" is the text, as UTF-16."""

import base64
import json
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from urllib.parse import parse_qsl, urlsplit

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

KEY = "stand-in-rime-key"
_CHUNK_BYTES = 33  # Odd, since nothing promises that a chunk ends with a sample.
_PARAMETERS = {
    "speaker",
    "modelId",
    "lang",
    "audioFormat",
    "samplingRate",
    "speedAlpha",
    "segment",
    "noTextNormalization",
}


def words_in(audio):
    return audio.decode("utf-16-le")


class Rime:
    def __init__(self):
        self.url = ""
        self.queries = []
        self.failure = None  # A message to send in place of the next audio.
        self.refusal = None  # A status and a plain-text reason for the next connection.
        self.closure = None  # A close code and a reason, to follow the next first chunk.

    def _admit(self, connection, request):
        address = urlsplit(request.path)
        query = dict(parse_qsl(address.query))
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return connection.respond(HTTPStatus.UNAUTHORIZED, "")
        if refusal := self.refusal:
            self.refusal = None
            return connection.respond(*refusal)
        valid = (
            address.path == "/ws3"
            and "speaker" in query
            and query.keys() <= _PARAMETERS
            and query.get("modelId") in ("mistv3", "coda")
            and query.get("audioFormat") in ("pcm", "mulaw")
            and query.get("segment") in (None, "immediate", "never", "bySentence")
        )
        if not valid:
            return connection.respond(HTTPStatus.BAD_REQUEST, "")
        self.queries.append(query)
        return None

    async def _handle(self, socket):
        text, context = "", None
        with suppress(ConnectionClosed):
            async for frame in socket:
                match json.loads(frame):
                    case {"text": str(more), **rest}:
                        text, context = text + more, rest.get("contextId")
                    case {"operation": "clear"}:
                        text = ""
                    case {"operation": "flush"}:
                        for message in self._answer(text):
                            await socket.send(json.dumps({**message, "contextId": context}))
                            if message["type"] == "chunk" and (closure := self.closure):
                                self.closure = None
                                await socket.close(*closure)
                        text = ""
                    case _:
                        await socket.close(1003)

    def _answer(self, text):
        failure, self.failure = self.failure, None
        if failure:
            return [failure]
        audio = text.encode("utf-16-le")
        chunks = [audio[at : at + _CHUNK_BYTES] for at in range(0, len(audio), _CHUNK_BYTES)]
        return [
            {"type": "timestamps", "word_timestamps": {"words": ["a"], "start": [0], "end": [1]}},
            *({"type": "chunk", "data": base64.b64encode(chunk).decode()} for chunk in chunks),
            {"type": "done"},
        ]


@asynccontextmanager
async def rime_stand_in():
    stand_in = Rime()
    async with serve(stand_in._handle, "127.0.0.1", 0, process_request=stand_in._admit) as server:
        stand_in.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/ws3"
        yield stand_in

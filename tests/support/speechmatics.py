"""A loopback Speechmatics, written from its documentation. It refuses whatever that forbids."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from urllib.parse import urlsplit

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

KEY = "stand-in-speechmatics-key"
_CONFIG_KEYS = {
    "language",
    "model",
    "domain",
    "output_locale",
    "additional_vocab",
    "enable_partials",
    "enable_entities",
    "max_delay",
    "max_delay_mode",
    "conversation_config",
}

END_OF_UTTERANCE = {"message": "EndOfUtterance", "metadata": {"start_time": 1, "end_time": 1}}


DROP = object()  # The connection breaks, with no close frame.


def partial(words, at=0):
    return _transcript("AddPartialTranscript", words, at)


def final(words, at=0):
    """`at` is when the words began, in seconds of this connection's audio."""
    return _transcript("AddTranscript", words, at)


def error(kind):
    return {"message": "Error", "type": kind, "reason": "as the test asked"}


def warning(kind):
    return {"message": "Warning", "type": kind, "reason": "as the test asked"}


def _transcript(kind, words, at):
    results = [
        {
            "type": "word" if word[0].isalnum() else "punctuation",
            "start_time": at,
            "end_time": at + 1,
            "alternatives": [{"content": word, "confidence": 0.9}],
        }
        for word in words.split()
    ]
    metadata = {"transcript": words, "start_time": at, "end_time": at + 1}
    return {"message": kind, "format": "2.9", "metadata": metadata, "results": results}


class Speechmatics:
    def __init__(self):
        self.url = ""
        self.starts = []
        self.audio = b""
        self.ended_at = None
        self.faults = []
        self.refusals = []  # A close code or an Error message for each coming session.
        self.may_start = asyncio.Event()
        self.may_start.set()
        self.confirms_end = True
        self._sessions = asyncio.Queue()
        self._socket = None

    async def next_session(self):
        async with asyncio.timeout(20):
            self._socket = await self._sessions.get()

    async def say(self, *messages):
        """A number closes the socket with that code, and a string is sent as it is."""
        if self._socket is None:
            await self.next_session()
        for message in messages:
            await _send(self._socket, message)

    def stall(self):
        """The line stays open, and nothing that is sent on it arrives."""
        self._socket.transport.pause_reading()
        return self._socket

    async def _handle(self, socket):
        with suppress(ConnectionClosed):
            try:
                if await self._start(socket):
                    await self._stream(socket)
            except (AssertionError, KeyError, TypeError, ValueError) as fault:
                self.faults.append(repr(fault))
                await _send(socket, error("protocol_error"))

    async def _start(self, socket):
        start = json.loads(await socket.recv())
        _check_start(start)
        self.starts.append(start)
        if self.refusals:
            await _send(socket, self.refusals.pop(0))
            return False
        await _send(socket, {"message": "Info", "type": "recognition_quality", "reason": "fine"})
        early, allowed = (
            asyncio.create_task(socket.recv()),
            asyncio.create_task(self.may_start.wait()),
        )
        await asyncio.wait([early, allowed], return_when=asyncio.FIRST_COMPLETED)
        allowed.cancel()
        assert early.cancel() or not early.result(), "audio came before RecognitionStarted"
        await asyncio.wait([early])
        await _send(socket, {"message": "RecognitionStarted", "id": "stand-in"})
        self._sessions.put_nowait(socket)
        return True

    async def _stream(self, socket):
        chunks = 0
        while isinstance(frame := await socket.recv(), bytes):
            assert frame, "an empty chunk"
            chunks += 1
            self.audio += frame
            await _send(socket, {"message": "AudioAdded", "seq_no": chunks})
        assert json.loads(frame) == {"message": "EndOfStream", "last_seq_no": chunks}
        self.ended_at = chunks
        if self.confirms_end:
            await _send(socket, {"message": "EndOfTranscript"})
        async for frame in socket:
            raise AssertionError(f"{frame!r} came after EndOfStream")


async def _send(socket, message):
    if message is DROP:
        socket.transport.close()
    elif isinstance(message, int):
        await socket.close(message)
    elif isinstance(message, str):
        await socket.send(message)
    else:
        await socket.send(json.dumps(message))
        if message["message"] == "Error":
            await socket.close()


def _check_start(start):
    assert start.keys() == {"message", "audio_format", "transcription_config"}
    assert start["message"] == "StartRecognition"
    audio, config = start["audio_format"], start["transcription_config"]
    assert audio.keys() == {"type", "encoding", "sample_rate"}
    assert audio["type"] == "raw"
    assert audio["encoding"] in ("pcm_s16le", "pcm_f32le", "mulaw")
    assert config.keys() <= _CONFIG_KEYS
    assert config["language"]
    assert config.get("model", "standard") in ("standard", "enhanced", "melia-1")
    assert config.get("max_delay_mode", "flexible") in ("flexible", "fixed")
    assert 0.7 <= (delay := config.get("max_delay", 4)) <= 4
    silence = config.get("conversation_config", {}).get("end_of_utterance_silence_trigger", 0)
    assert 0 <= silence <= 2
    assert silence < delay
    assert len(vocabulary := config.get("additional_vocab", [])) <= 1000
    assert all(1 <= len(entry["content"].split()) <= 6 for entry in vocabulary)


def _authorise(connection, request):
    if urlsplit(request.path).path != "/v2":
        return connection.respond(HTTPStatus.NOT_FOUND, "")
    if request.headers.get("Authorization") != f"Bearer {KEY}":
        return connection.respond(HTTPStatus.UNAUTHORIZED, "")
    return None


@asynccontextmanager
async def speechmatics_stand_in():
    stand_in = Speechmatics()
    async with serve(stand_in._handle, "127.0.0.1", 0, process_request=_authorise) as server:
        stand_in.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/v2"
        yield stand_in
    assert not stand_in.faults

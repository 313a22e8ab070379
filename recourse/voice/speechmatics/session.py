"""One call's connection to Speechmatics.

The vendor's SDK is not used: it gives up on a start after 5 s, when a new vocabulary may take
15 s, and it hides close codes.
"""

from __future__ import annotations

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from recourse.voice.assent import may_agree
from recourse.voice.errors import CONNECTION_FAILURES, cause_of
from recourse.voice.hearing import Partial, Utterance
from recourse.voice.speechmatics.protocol import Recognition, SpeechmaticsError
from recourse.voice.speechmatics.turns import TurnAssembler

START_SECONDS = 20.0
END_SECONDS = 2.0
RETRY_SECONDS = 5.0
RETRIES = 3  # In a row. A connection that has lasted STEADY_SECONDS, or heard a turn, ends the row.
STEADY_SECONDS = 30.0
PING_SECONDS = 5.0
# Words this soon after a reconnection may be the end of a sentence whose start was lost.
CLIPPED_SECONDS = 1.5

logger = logging.getLogger(__name__)


class Session:
    def __init__(
        self,
        url: str,
        api_key: str,
        recognition: Recognition,
        still_speaking: Callable[[], bool] = lambda: False,
    ) -> None:
        """`still_speaking` keeps a turn open for a sound whose words have yet to arrive."""
        self._url = url
        self._api_key = api_key
        self._recognition = recognition
        self._still_speaking = still_speaking
        # The call's audio so far, with any that was dropped. Utterances are timed by it.
        self.seconds = 0.0
        self._connected_at = 0.0
        self._clipped_until = -inf
        self._closing = False
        self._socket: ClientConnection | None = None
        self._chunks_sent = 0
        self._retries_left = RETRIES
        self._reader: asyncio.Task[None] | None = None
        self._events: asyncio.Queue[Partial | Utterance | None] = asyncio.Queue()
        self._failure: SpeechmaticsError | None = None

    async def open(self) -> ClientConnection:
        socket = await self._start()
        self._reader = asyncio.create_task(self._read(socket))
        return socket

    async def send(self, audio: bytes) -> None:
        """Audio is dropped while there is no session; `events` says why there is none."""
        self.seconds += len(audio) / self._recognition.bytes_per_second
        if self._socket and audio:
            self._chunks_sent += 1
            with suppress(ConnectionClosed):
                await self._socket.send(audio)

    async def events(self) -> AsyncIterator[Partial | Utterance]:
        while event := await self._events.get():
            yield event
        if self._failure:
            raise self._failure

    async def close(self) -> None:
        socket, self._socket = self._socket, None
        if not self._reader:
            return
        self._closing = True
        try:
            if socket:
                with suppress(ConnectionClosed):
                    end = {"message": "EndOfStream", "last_seq_no": self._chunks_sent}
                    await socket.send(json.dumps(end))
                await asyncio.wait([self._reader], timeout=END_SECONDS)
        finally:
            self._reader.cancel()
            await asyncio.wait([self._reader])

    async def _start(self) -> ClientConnection:
        while True:
            try:
                socket = await self._shake_hands()
            except SpeechmaticsError as error:
                await self._wait_to_retry(error)
            else:
                self._socket, self._chunks_sent, self._connected_at = socket, 0, self.seconds
                return socket

    async def _wait_to_retry(self, error: SpeechmaticsError) -> None:
        was_reachable = self._reader is not None and error.kind in ("unreachable", "no_start")
        if self._closing or not (self._retries_left and (error.worth_retrying or was_reachable)):
            raise error
        first_drop = error.kind == "connection_lost" and self._retries_left == RETRIES
        wait = 0 if first_drop else RETRY_SECONDS
        self._retries_left -= 1
        logger.warning("%s Trying again in %g s.", error, wait)
        await asyncio.sleep(wait)

    async def _shake_hands(self) -> ClientConnection:
        socket = await self._connect()
        try:
            async with asyncio.timeout(START_SECONDS):
                with suppress(ConnectionClosed):  # Receiving gives the reason.
                    await socket.send(json.dumps(self._recognition.start_message()))
                while (await _receive(socket)).get("message") != "RecognitionStarted":
                    pass
        except BaseException as error:
            await socket.close()
            if isinstance(error, TimeoutError):
                raise SpeechmaticsError("no_start", f"waited {START_SECONDS:g} s") from None
            raise
        return socket

    async def _connect(self) -> ClientConnection:
        try:
            return await connect(
                self._url,
                additional_headers={"Authorization": f"Bearer {self._api_key}"},
                close_timeout=END_SECONDS,
                ping_interval=PING_SECONDS,
                ping_timeout=PING_SECONDS,
                max_queue=None,  # Or unread receipts for audio would hold up a pong.
            )
        except InvalidStatus as error:
            raise SpeechmaticsError.from_status(error.response.status_code) from error
        except CONNECTION_FAILURES as error:
            raise SpeechmaticsError("unreachable", f"{self._url}: {cause_of(error)}") from None

    async def _read(self, socket: ClientConnection) -> None:
        try:
            while True:
                turns = TurnAssembler()
                try:
                    async with socket:
                        return await self._read_turns(socket, turns)
                except SpeechmaticsError as error:
                    self._socket = None
                    if turns.is_open:  # Half a sentence can mean its opposite.
                        self._events.put_nowait(Utterance(""))
                    if self.seconds - self._connected_at >= STEADY_SECONDS:
                        self._retries_left = RETRIES
                    await self._wait_to_retry(error)
                    socket = await self._start()
                    self._clipped_until = self.seconds + CLIPPED_SECONDS
        except SpeechmaticsError as error:
            self._failure = error
        finally:
            self._events.put_nowait(None)

    async def _read_turns(self, socket: ClientConnection, turns: TurnAssembler) -> None:
        """A stalled line is as quiet as a caller who has stopped, so a wait has a ping halfway."""
        clock = asyncio.get_running_loop().time
        waiting_since, line_checked = clock(), False
        while True:
            patience = turns.patience
            try:
                async with asyncio.timeout_at(patience and waiting_since + patience / 2):
                    message = await _receive(socket)
            except TimeoutError:
                if line_checked and not self._still_speaking():
                    self._report(turns.end_turn())
                else:
                    await _check_line(socket)
                waiting_since, line_checked = clock(), True
                continue
            kind, words = message.get("message"), _words_in(message)
            if words or kind == "EndOfUtterance":
                waiting_since, line_checked = clock(), False
            match kind:
                case "AddPartialTranscript":
                    self._report(turns.add_partial(words, self._start_of(message)))
                case "AddTranscript":
                    self._report(turns.add_final(words, self._start_of(message)))
                case "EndOfUtterance":
                    self._report(turns.add_silence())
                case "EndOfTranscript":
                    return self._report(turns.end_turn() if turns.holds_yes else None)

    def _start_of(self, message: dict[str, Any]) -> float:
        """When its first word was said, or failing that, now."""
        match message:
            case {"results": [{"start_time": float(start) | int(start)}, *_]} if start > 0:
                return self._connected_at + start
        return self.seconds

    def _report(self, event: Partial | Utterance | None) -> None:
        if isinstance(event, Utterance):
            self._retries_left = RETRIES
            if event.began_at < self._clipped_until and may_agree(event.text):
                event = replace(event, text="")
        if event:
            self._events.put_nowait(event)


async def _check_line(socket: ClientConnection) -> None:
    try:
        with suppress(ConnectionClosed):  # Receiving gives the reason.
            async with asyncio.timeout(PING_SECONDS):
                await (await socket.ping())
    except TimeoutError:
        socket.transport.abort()
        raise SpeechmaticsError("connection_lost", "a ping went unanswered") from None


def _words_in(message: dict[str, Any]) -> str:
    match message:
        case {"metadata": {"transcript": str(words)}}:
            return words.strip()
    return ""


async def _receive(socket: ClientConnection) -> dict[str, Any]:
    try:
        message = json.loads(await socket.recv())
    except ConnectionClosed as closed:
        raise SpeechmaticsError.from_close(closed.rcvd) from None
    except ValueError:
        message = None
    if not isinstance(message, dict):
        raise SpeechmaticsError("protocol_error", "a message was not a JSON object")
    if message.get("message") == "Error":
        raise SpeechmaticsError(str(message.get("type")), str(message.get("reason", "")))
    if message.get("message") == "Warning":
        logger.warning("Speechmatics warns of %s: %s", message.get("type"), message.get("reason"))
    return message

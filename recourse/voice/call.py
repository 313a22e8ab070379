"""One call: who has the floor, and what happens when they take it."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from recourse.assistant import Assistant, Reply
from recourse.errors import MessageRefused
from recourse.tracing import Step, listening
from recourse.understanding.redaction import remove_card_secrets
from recourse.voice.assent import is_bare_yes, is_murmur
from recourse.voice.errors import SpeechError
from recourse.voice.hearing import (
    SAMPLE_RATE,
    Ears,
    Heard,
    Partial,
    SpeechStarted,
    TooLong,
    Utterance,
)
from recourse.voice.script import Script
from recourse.voice.speaking import Voice

ONE_MOMENT_SECONDS = 1.0
STILL_THERE_SECONDS = 15.0
MAX_APOLOGIES = 2  # In a row. More than that is a noisy room.
MAX_WAITING_TURNS = 8
_MAX_WAITING_CHUNKS = 256

logger = logging.getLogger(__name__)

# Takes an event or some PCM for the page. It neither blocks nor fails, even after a hang-up.
Send = Callable[[dict[str, Any] | bytes], None]


@dataclass(frozen=True)
class _Turn:
    text: str
    heard_question: bool


class Call:
    def __init__(
        self, assistant: Assistant, ears: Ears, voice: Voice, send: Send, token: str | None = None
    ) -> None:
        self._assistant = assistant
        self._ears = ears
        self._voice = voice
        self._send = send
        self._token = token
        self._sender = f"voice-{uuid4().hex}"
        self._script = Script()
        self._audio: asyncio.Queue[bytes] = asyncio.Queue(_MAX_WAITING_CHUNKS)
        self._turns: asyncio.Queue[_Turn | None] = asyncio.Queue()
        self._unanswered = 0
        self._caller_speaking = False
        self._caller_cut_in = False
        # Both count the microphone's audio, which is the clock that an utterance is timed by.
        self._seconds_received = self._last_played_at = 0.0
        self._hung_up = False
        self._state = ""
        self._listening: asyncio.Task[None] | None = None
        self._speaking: asyncio.Task[None] | None = None
        self._nudge: asyncio.TimerHandle | None = None
        self._may_nudge = True
        self._misses = 0
        self._take_turn(_Turn("/session_start", heard_question=True))

    async def run(self) -> None:
        """Answers turns in order. Returns after `hang_up`, once every turn taken has finished."""
        while turn := await self._turns.get():
            await self._answer(turn)
        tasks = [task for task in (self._listening, self._speaking) if task]
        await asyncio.gather(*tasks, return_exceptions=True)

    async def hear(self, pcm: bytes) -> None:
        self._listening = self._listening or asyncio.create_task(self._listen())
        self._seconds_received += len(pcm) / (2 * SAMPLE_RATE)
        await self._audio.put(pcm)

    def read(self, text: str) -> None:
        """A typed turn. The page shows a read-back whole, so it need not have been played."""
        self._hush()
        seen = not self._unanswered and not self._script.question_displaced
        self._take_callers_turn(_Turn(text, seen))

    def played(self, line_id: int) -> None:
        self._script.played(line_id)
        self._last_played_at = self._seconds_received
        self._settle()

    def hang_up(self) -> None:
        self._hung_up = True
        self._hush()
        if self._listening:
            self._listening.cancel()
        self._turns.put_nowait(None)
        self._settle()

    async def _listen(self) -> None:
        async def microphone() -> AsyncIterator[bytes]:
            while True:
                yield await self._audio.get()

        try:
            await self._ears.listen(microphone(), self._on_heard)
            cause = "Recognition has ended."
        except Exception as error:
            cause = _logged(error)
        self._notify(f"{cause} You can go on by typing.")
        self._caller_speaking = False
        self._settle()
        async for _ in microphone():
            pass

    def _on_heard(self, heard: Heard) -> None:
        if isinstance(heard, Partial):
            self._send({"type": "partial", "text": remove_card_secrets(heard.text)})
            return
        self._caller_speaking = isinstance(heard, SpeechStarted)
        match heard:
            case SpeechStarted():
                self._caller_cut_in = self._has_more_to_say()
                self._hush()
            case Utterance(text) if text:
                self._on_words(heard)
            case Utterance() if not self._has_more_to_say():
                self._misses += 1
                if self._misses <= MAX_APOLOGIES:
                    self._say_aside("utter_not_caught")
            case TooLong():
                self._say_aside("utter_audio_too_long")
        self._settle()

    def _on_words(self, said: Utterance) -> None:
        early = (
            self._caller_cut_in or self._has_more_to_say() or said.began_at < self._last_played_at
        )
        only_listening = is_murmur(said.text) or (
            self._script.ends_in_read_back and is_bare_yes(said.text)
        )
        if early and only_listening:
            self._script.ask_again()
        else:
            self._take_callers_turn(_Turn(said.text, self._script.read_back_heard and not early))

    def _has_more_to_say(self) -> bool:
        return bool(self._unanswered) or not self._script.finished

    def _take_callers_turn(self, turn: _Turn) -> None:
        if self._unanswered >= MAX_WAITING_TURNS:
            self._notify(f"{MAX_WAITING_TURNS} messages are waiting. Send that one again shortly.")
            return
        self._send({"type": "caller", "text": remove_card_secrets(turn.text)})
        self._take_turn(turn)

    def _take_turn(self, turn: _Turn) -> None:
        self._script.move_on()
        self._unanswered += 1
        self._may_nudge, self._misses = True, 0
        self._turns.put_nowait(turn)
        self._settle()

    async def _answer(self, turn: _Turn) -> None:
        filler = asyncio.get_running_loop().call_later(ONE_MOMENT_SECONDS, self._fill_the_wait)
        replies = await self._converse(turn)
        filler.cancel()
        for reply in replies:
            self._send({"type": "reply", "text": reply.text, "name": reply.name})
        self._script.add_replies(replies)
        self._unanswered -= 1
        if self._unanswered:
            self._script.move_on()
        self._settle()

    async def _converse(self, turn: _Turn) -> list[Reply]:
        loop = asyncio.get_running_loop()

        def show(step: Step) -> None:
            event = {name: getattr(step, name) for name in ("stage", "key", "outcome", "detail")}
            loop.call_soon_threadsafe(self._send, {"type": "step", **event})

        try:
            with listening(show):
                return await self._assistant.converse(
                    self._sender,
                    turn.text,
                    token=self._token,
                    heard_question=turn.heard_question,
                    spoken=True,
                )
        except MessageRefused as refusal:
            self._say(str(refusal))
        except Exception:
            logger.exception("A turn of %s failed.", self._sender)
            self._say_aside("utter_internal_error")
        return []

    def _fill_the_wait(self) -> None:
        if not self._caller_speaking:
            self._script.add_aside(self._assistant.phrase("utter_one_moment"), filler=True)
            self._settle()

    def _ask_if_still_there(self) -> None:
        self._may_nudge = False
        if self._listening:
            self._say_aside("utter_still_there")
            self._settle()

    def _say_aside(self, name: str) -> None:
        self._say(self._assistant.phrase(name), name)

    def _say(self, text: str, name: str = "") -> None:
        self._send({"type": "reply", "text": text, "name": name})
        # However a company words it, a yes may be the answer to this and not to a read-back.
        self._script.add_aside(text, asks=name == "utter_still_there")

    def _hush(self) -> None:
        if self._speaking:
            self._speaking.cancel()
            self._speaking = None
        self._script.rewind()
        self._send({"type": "stop"})

    async def _speak(self) -> None:
        try:
            while line := self._script.next_to_send():
                self._send({"type": "line", "id": line.id, "filler": line.filler})
                async with aclosing(self._voice.speak(line.text, slowly=line.slowly)) as audio:
                    async for chunk in audio:
                        self._send(chunk)
                self._send({"type": "mark", "id": line.id})
        except Exception as error:
            self._notify(f"{_logged(error)} That reply is in text only.")
            self._script.move_on()
            self._settle()

    def _settle(self) -> None:
        """Speaks if it may, and tells the page whose turn it is. Called after every change."""
        may_speak = not (self._caller_speaking or self._hung_up or self._script.finished)
        if may_speak and (self._speaking is None or self._speaking.done()):
            self._speaking = asyncio.create_task(self._speak())
        state = self._current_state()
        if state == self._state:
            return
        self._state = state
        self._send({"type": "state", "state": state})
        if self._nudge:
            self._nudge.cancel()
        if state == "listening" and self._may_nudge:
            loop = asyncio.get_running_loop()
            self._nudge = loop.call_later(STILL_THERE_SECONDS, self._ask_if_still_there)

    def _current_state(self) -> str:
        if self._hung_up:
            return "ended"
        if self._caller_speaking:
            return "hearing"
        if self._unanswered:
            return "thinking"
        return "listening" if self._script.finished else "speaking"

    def _notify(self, text: str) -> None:
        self._send({"type": "notice", "text": text})


def _logged(error: Exception) -> str:
    """What the page may be told of a failure in hearing or speaking."""
    if isinstance(error, SpeechError):
        logger.error("%s", error)
        return str(error)
    logger.error("Speech failed.", exc_info=error)
    return "Speech failed; the server's log has the cause."

"""One call: who has the floor, and what happens when they take it."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import aclosing
from dataclasses import asdict, replace
from typing import Any

from recourse.assistant import Assistant, Reply
from recourse.channel.rest import Incoming
from recourse.errors import MessageRefused
from recourse.project import max_message_characters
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
from recourse.voice.wanted import Wanted, wanted_by

ONE_MOMENT_SECONDS = 1.0
STILL_THERE_SECONDS = 15.0
MAX_APOLOGIES = 2  # In a row. More than that is a noisy room.
MAX_WAITING_TURNS = 8
_MAX_WAITING_CHUNKS = 256
_REFUSALS = {413: "utter_message_too_long", 429: "utter_too_many_messages"}

logger = logging.getLogger(__name__)

# Takes an event or some PCM for the caller. It neither blocks nor fails, even after a hang-up.
Send = Callable[[dict[str, Any] | bytes], None]


class Call:
    """`caller` is what the channel vouches for. Its text is not used."""

    def __init__(
        self, assistant: Assistant, ears: Ears, voice: Voice, send: Send, caller: Incoming
    ) -> None:
        self.caller = replace(caller, spoken=True)
        self.muted = False
        self._assistant = assistant
        self._ears = ears
        self._voice = voice
        self._send = send
        self._question: Reply | None = None
        self._script = Script()
        self._audio: asyncio.Queue[bytes | None] = asyncio.Queue(_MAX_WAITING_CHUNKS)
        self._turns: asyncio.Queue[Incoming | None] = asyncio.Queue()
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
        self._silences = self._misses = 0

    def greet(self) -> None:
        self._take_turn(replace(self.caller, text="/session_start"))

    def resume(self, replies: Sequence[Reply] = ()) -> None:
        """In place of a greeting. No read-back from before counts as heard."""
        self._script.question_displaced = True
        self._tell(replies)
        self._settle()

    async def run(self) -> None:
        """Answers turns in order. Returns after `hang_up`, once every turn taken has finished."""
        while turn := await self._turns.get():
            await self._answer(turn)
        tasks = [task for task in (self._listening, self._speaking) if task]
        await asyncio.gather(*tasks, return_exceptions=True)

    async def hear(self, pcm: bytes) -> None:
        if self._hung_up:
            return
        self._listening = self._listening or asyncio.create_task(self._listen())
        self._seconds_received += len(pcm) / (2 * SAMPLE_RATE)
        await self._audio.put(pcm)

    def read(self, text: str) -> None:
        """A typed turn. The page shows a read-back whole, so it need not have been played."""
        if self._hung_up:
            return
        self._hush()
        seen = not self._unanswered and not self._script.question_displaced
        fits = len(text) <= max_message_characters()
        self._send({"type": "typed", "taken": fits and self._unanswered < MAX_WAITING_TURNS})
        if fits:
            self._take_callers_turn(text, seen)
        else:
            self._say_aside("utter_message_too_long")
        self._settle()

    def played(self, line_id: int) -> None:
        self._script.played(line_id)
        self._last_played_at = self._seconds_received
        self._settle()

    def hang_up(self) -> None:
        if self._hung_up:
            return
        self._hung_up = True
        self._hush()
        self._settle()
        if self._listening is None:
            self._turns.put_nowait(None)
            return
        self._listening.add_done_callback(lambda _: self._turns.put_nowait(None))
        if self._caller_speaking and not self._audio.full():
            self._audio.put_nowait(None)  # Their last words may have been a yes.
        else:
            self._listening.cancel()

    async def _listen(self) -> None:
        async def microphone() -> AsyncIterator[bytes]:
            while (pcm := await self._audio.get()) is not None:
                yield pcm

        try:
            await self._ears.listen(microphone(), self._on_heard, self._wanted)
            cause = "Recognition has ended."
        except Exception as error:
            cause = _logged(error)
        if self._hung_up:
            return
        self._notify(f"{cause} You can go on by typing.")
        self._caller_speaking = False
        self._settle()
        async for _ in microphone():
            pass

    def _wanted(self) -> Wanted:
        return Wanted.ANYTHING if self._unanswered else wanted_by(self._question)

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
                    self._apologise()
            case TooLong():
                self._say_aside("utter_audio_too_long")
        self._settle()

    def _apologise(self) -> None:
        self._say_aside("utter_not_caught")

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
            self._take_callers_turn(said.text, self._script.read_back_heard and not early)

    def _has_more_to_say(self) -> bool:
        return bool(self._unanswered) or not self._script.finished

    def _take_callers_turn(self, text: str, heard_question: bool) -> None:
        if self._unanswered >= MAX_WAITING_TURNS:
            self._say_aside("utter_too_many_messages")
            return
        self._send({"type": "caller", "text": remove_card_secrets(text)})
        self._take_turn(replace(self.caller, text=text, heard_question=heard_question))

    def _take_turn(self, turn: Incoming) -> None:
        self._script.move_on()
        self._unanswered += 1
        self._silences = self._misses = 0
        self._turns.put_nowait(turn)
        self._settle()

    async def _answer(self, turn: Incoming) -> None:
        filler = asyncio.get_running_loop().call_later(ONE_MOMENT_SECONDS, self._fill_the_wait)
        replies = await self._converse(turn)
        filler.cancel()
        self._tell(replies)
        self._unanswered -= 1
        if self._unanswered:
            self._script.move_on()
        self._settle()

    def _tell(self, replies: Sequence[Reply]) -> None:
        for reply in replies:
            self._send({"type": "reply", "text": reply.text, "name": reply.name})
        self._script.add_replies(replies)
        self._question = replies[-1] if replies else self._question

    async def _converse(self, turn: Incoming) -> list[Reply]:
        loop = asyncio.get_running_loop()

        def pass_on(step: Step) -> None:
            loop.call_soon_threadsafe(self._on_step, step)

        try:
            with listening(pass_on):
                return await self._assistant.receive(turn)
        except MessageRefused as refusal:
            self._say_aside(_REFUSALS.get(refusal.status, "utter_not_caught"))
        except Exception:
            logger.exception("A turn of a call failed.")
            self._say_aside("utter_internal_error")
        return []

    def _on_step(self, step: Step) -> None:
        self._send({"type": "step", **asdict(step)})

    def _fill_the_wait(self) -> None:
        if not self._caller_speaking:
            name = "utter_one_moment"
            self._script.add_aside(self._assistant.phrase(name), name, filler=True)
            self._settle()

    def _on_silence(self) -> None:
        self._silences += 1
        if self._listening and self._silences == 1:
            self._say_aside("utter_you_are_muted" if self.muted else "utter_still_there")
            self._settle()

    def _say_aside(self, name: str, **about: object) -> None:
        text = self._assistant.phrase(name, **about)
        self._send({"type": "reply", "text": text, "name": name})
        # However a company words it, a yes may be the answer to this and not to a read-back.
        self._script.add_aside(text, name, asks=name == "utter_still_there")

    def _hush(self) -> None:
        if self._speaking:
            self._speaking.cancel()
            self._speaking = None
        self._script.rewind()
        self._send({"type": "stop"})

    async def _speak(self) -> None:
        try:
            while line := self._script.next_to_send():
                about = {"id": line.id, "name": line.response, "filler": line.filler}
                self._send({"type": "line", **about})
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
        if state == "listening":
            loop = asyncio.get_running_loop()
            self._nudge = loop.call_later(STILL_THERE_SECONDS, self._on_silence)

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

"""A call on a telephone line, which has a keypad, and which the assistant can end."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from uuid import uuid4

from recourse import tracing
from recourse.assistant import Reply
from recourse.channel.rest import Incoming
from recourse.phone import keypad
from recourse.voice.assent import YES_SECONDS
from recourse.voice.call import Call, Send
from recourse.voice.hearing import Heard, Partial, SpeechStarted, Utterance
from recourse.voice.switchboard import Switchboard
from recourse.voice.wanted import Wanted, wanted_by

KEY_SECONDS = 4.0

_GOODBYES = ("utter_goodbye", "utter_goodbye_again")
_NOT_CAUGHT = ("utter_not_caught", "utter_not_caught_again")
_PUTTING_THROUGH = "utter_putting_you_through"
_NO_MATCH = "utter_details_do_not_match"
_ZERO_HINT = "utter_keys_for_a_person"


@dataclass(frozen=True)
class Goodbye:
    pass


@dataclass(frozen=True)
class Transfer:
    """`unsaid` is what the conversation went on to ask, for a caller who comes back."""

    number: str
    ticket: str
    unsaid: Sequence[Reply] = ()
    id: str = field(default_factory=lambda: uuid4().hex)


class TelephoneCall(Call):
    """Once the words that lead to its `ending` have been heard, it sends an `end` event."""

    def __init__(self, board: Switchboard, send: Send, caller: Incoming, day_first: bool) -> None:
        super().__init__(board.assistant, board.ears, board.voice, send, caller)
        self.ending: Goodbye | Transfer | None = None
        self._day_first = day_first
        self._hinted: set[str] = set()
        self._digits = ""
        self._first_half, self._second_half = "", Wanted.ANYTHING
        self._keyed_name: str | None = None
        self._keying: asyncio.TimerHandle | None = None
        self._keying_began_at = 0.0
        self._sound_is_open = self._sound_is_a_key = False

    def press(self, key: str) -> None:
        """The hash key or a pause ends an entry, and the star key starts it again."""
        is_busy = self._unanswered or isinstance(self.ending, Transfer)
        if is_busy or not (self._keying or key.isdecimal()):
            return
        self._sound_is_a_key = self._sound_is_open
        if self._keying:
            self._keying.cancel()
        else:
            self._keying_began_at = self._seconds_received
            super()._on_heard(SpeechStarted())
        if key == "*":
            self._digits = ""
        elif key.isdecimal():
            self._digits = (self._digits + key)[: keypad.MOST_DIGITS]
        # Even a 1 waits, as a spoken yes does: it may begin the ending of another card.
        wait = YES_SECONDS if keypad.is_whole(self._digits, self._wanted()) else KEY_SECONDS
        self._keying = asyncio.get_running_loop().call_later(wait, self._take_entry)
        if key == "#":
            self._take_entry()

    def hang_up(self) -> None:
        if self._digits == "1" and self._wanted() is Wanted.YES_OR_NO:
            self._take_entry()
        self._stop_keying()
        super().hang_up()

    def _stop_keying(self) -> None:
        if self._keying:
            self._keying.cancel()
        self._digits, self._keying = "", None

    def _wanted(self) -> Wanted:
        return self._second_half if self._first_half else super()._wanted()

    def _take_entry(self) -> None:
        digits, wanted = self._digits, self._wanted()
        self._stop_keying()
        words = keypad.in_words(digits, wanted) if digits else ""
        if wanted in keypad.SECOND_HALF and digits not in ("", "0"):
            # By itself it would be judged beside the half that was misheard, as one more guess.
            self._first_half, self._second_half = words, keypad.SECOND_HALF[wanted]
            self._caller_speaking = False
            self._stay_on_the_line()
            self._say_aside(keypad.HINTS[self._second_half])
            self._settle()
        else:
            self._keyed_name = keypad.name_in(digits, wanted)
            super()._on_heard(Utterance(words, self._keying_began_at))
            self._keyed_name = None

    def _on_heard(self, heard: Heard) -> None:
        """A key's tone can reach the ears too. Nothing interrupts a transfer."""
        if isinstance(heard, Partial):
            return
        self._sound_is_open = isinstance(heard, SpeechStarted)
        is_a_key = self._sound_is_a_key or self._keying is not None
        self._sound_is_a_key = is_a_key and self._sound_is_open
        words = heard.text if isinstance(heard, Utterance) else ""
        if words and self._has_a_stray_key():
            self._stop_keying()  # A cheek has pressed it.
        elif is_a_key or isinstance(self.ending, Transfer):
            return
        if words and self._silences > 1:
            self._stay_on_the_line()
        super()._on_heard(heard)

    def _has_a_stray_key(self) -> bool:
        is_an_answer = keypad.is_whole(self._digits, Wanted.YES_OR_NO)
        return bool(self._keying) and self._wanted() is Wanted.YES_OR_NO and not is_an_answer

    def _stay_on_the_line(self) -> None:
        self.ending, self._silences = None, 0
        self._script.move_on()

    def _take_turn(self, turn: Incoming) -> None:
        text = f"{turn.text.rstrip('.')}. {self._first_half}" if self._first_half else turn.text
        self._first_half, self.ending = "", None
        super()._take_turn(replace(turn, text=text, keyed_name=self._keyed_name))

    def _on_step(self, step: tracing.Step) -> None:
        if step.outcome == tracing.PUT_THROUGH and not self._hung_up:
            self._stop_keying()
            while not self._turns.empty():  # Their replies would talk over the transfer's words.
                self._turns.get_nowait()
                self._unanswered -= 1
            self.ending, self._caller_speaking = Transfer(step.detail, step.key), False

    def _tell(self, replies: Sequence[Reply]) -> None:
        names, last = [reply.name for reply in replies], replies[-1] if replies else Reply("")
        if isinstance(self.ending, Transfer) and _PUTTING_THROUGH in names:
            told = names.index(_PUTTING_THROUGH) + 1
            replies, self.ending = replies[:told], replace(self.ending, unsaid=replies[told:])
        elif last.name in _GOODBYES and self._unanswered == 1:
            self.ending = Goodbye()
        elif self._is_asked_again(last) or _NO_MATCH in names:
            replies = [*replies[:-1], *self._hint(wanted_by(last)), last]
        elif {*names} & {*_NOT_CAUGHT}:
            replies = [*replies[:-1], *self._hint(Wanted.ANYTHING), last]
        super()._tell(replies)

    def _is_asked_again(self, question: Reply) -> bool:
        """A read-back of something else is progress."""
        before, wanted = self._question, wanted_by(question)
        if before is None or before.name != question.name or wanted not in keypad.HINTS:
            return False
        return wanted not in (Wanted.YES_OR_NO, Wanted.CHOICE) or before.text == question.text

    def _apologise(self) -> None:
        super()._apologise()
        for hint in self._hint(self._wanted()):
            self._say_aside(hint.name, day_first=self._day_first)

    def _hint(self, wanted: Wanted) -> list[Reply]:
        """Each is given once in a call."""
        if (name := keypad.HINTS.get(wanted, _ZERO_HINT)) in self._hinted:
            return []
        self._hinted.add(name)
        return [Reply(self._assistant.phrase(name, day_first=self._day_first), name)]

    def _on_silence(self) -> None:
        super()._on_silence()
        if self._silences > 1:
            self.ending = Goodbye()
            self._say_aside("utter_ending_a_silent_call")
            self._settle()

    def _settle(self) -> None:
        super()._settle()
        if self.ending and self._state == "listening":
            self._send({"type": "end"})

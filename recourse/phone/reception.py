"""What Twilio is told to do with a call: as it rings, as its stream ends, and after a transfer."""

from __future__ import annotations

import asyncio
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from cachetools import TTLCache
from twilio.twiml.voice_response import VoiceResponse

from recourse.assistant import Reply
from recourse.channel.gateway import outage_details
from recourse.channel.rest import Incoming
from recourse.errors import StoreUnavailable
from recourse.journal.tickets import ASSISTANT, Note
from recourse.phone.call import Goodbye, TelephoneCall, Transfer
from recourse.phone.stream import BadFrame, Start
from recourse.voice.call import Send
from recourse.voice.switchboard import Switchboard
from recourse.voice.wording import for_the_ear

VOICE_PATH, STREAM_PATH = "/phone/voice", "/phone/stream"
ENDED_PATH, DIALLED_PATH = "/phone/ended", "/phone/dialled"
RING_SECONDS = 25
TOKEN_SECONDS = 15
_REMEMBERED, _ENDING_SECONDS = 10_000, 10 * RING_SECONDS
# What Twilio gives for a withheld number: ANONYMOUS, RESTRICTED and so on, as keypad digits.
_WITHHELD = ("+266696687", "+7378742833", "+86282452253", "+8656696", "+2562533")


@dataclass(frozen=True)
class _Expected:
    """A line is kept for it. With no `opening`, it is greeted."""

    token: str
    caller: Incoming
    opening: Sequence[Reply]


class Reception:
    def __init__(self, switchboard: Switchboard) -> None:
        self._board, self._assistant = switchboard, switchboard.assistant
        self._journal = self._assistant.runtime.journal
        self._settings = self._journal.settings
        self._expected: TTLCache[str, _Expected] = TTLCache(_REMEMBERED, TOKEN_SECONDS)
        self._ended: TTLCache[str, tuple[Incoming, Goodbye | Transfer | None]] = TTLCache(
            _REMEMBERED, _ENDING_SECONDS
        )

    def ringing(self, call_sid: str, shown: str) -> VoiceResponse:
        """Each gets a conversation of its own, so a webhook that is replayed learns nothing."""
        if not self._has_a_line(call_sid):
            return self._turn_away("utter_lines_are_busy")
        number = shown if re.fullmatch(r"\+[0-9]{7,15}", shown) and shown not in _WITHHELD else None
        sender = f"phone-{call_sid}-{secrets.token_hex(12)}"
        caller = Incoming(sender, "", by_telephone=True, caller_number=number)
        return self._connect(call_sid, caller)

    def admit(self, start: Start, send: Send) -> TelephoneCall:
        """Twilio's signature on a socket never changes, so each stream has a token too."""
        expected = self._expected.get(start.call_sid)
        if not (expected and secrets.compare_digest(start.token.encode(), expected.token.encode())):
            raise BadFrame("the stream's token is wrong, used or too old")
        del self._expected[start.call_sid]

        def noting_the_end(event: dict[str, Any] | bytes) -> None:
            if event == {"type": "end"}:
                self._ended[start.call_sid] = call.caller, call.ending
            send(event)

        call = TelephoneCall(self._board, noting_the_end, expected.caller, self._settings.day_first)
        self._board.connect(call)
        if expected.opening:
            call.resume(expected.opening)
        else:
            call.greet()
        return call

    def stream_ended(self, call_sid: str) -> VoiceResponse:
        self._expected.pop(call_sid, None)
        response = VoiceResponse()
        match self._ended.get(call_sid):
            case _, Goodbye():
                response.hangup()
            case _, Transfer(number):
                self._dial(response, number)
            case _:
                return self._turn_away("utter_call_has_failed")
        return response

    async def dialled(self, call_sid: str, status: str) -> VoiceResponse:
        """A caller whom nobody answered comes back to the same conversation, if a line is free."""
        (caller, transfer), response = self._ended.get(call_sid, (None, None)), VoiceResponse()
        if status in ("completed", "answered"):
            response.hangup()
            return response
        if not (caller and isinstance(transfer, Transfer)):
            return self._part(response, self._phrase("utter_nobody_answered", reference=None))
        note = Note(ASSISTANT, "not_answered", status, once=transfer.id)
        with suppress(StoreUnavailable):
            await asyncio.to_thread(self._journal.tickets.add_note, transfer.ticket, note)
        sorry = self._phrase("utter_nobody_answered", reference=transfer.ticket)
        await self._board.clear(caller.sender)
        if not self._has_a_line(call_sid):
            return self._part(response, sorry)
        opening = [sorry, *(transfer.unsaid or [self._phrase("utter_anything_else")])]
        return self._connect(call_sid, caller, opening)

    def _has_a_line(self, call_sid: str) -> bool:
        return self._board.free_lines > len(self._expected.keys() - {call_sid})

    def _connect(
        self, call_sid: str, caller: Incoming, opening: Sequence[Reply] = ()
    ) -> VoiceResponse:
        self._ended.pop(call_sid, None)
        expected = self._expected[call_sid] = _Expected(secrets.token_urlsafe(), caller, opening)
        response = VoiceResponse()
        stream = response.connect().stream(url=socket_url(self._url(STREAM_PATH)))
        stream.parameter(name="token", value=expected.token)
        response.redirect(self._url(ENDED_PATH))  # Twilio goes on to this when the socket closes.
        return response

    def _turn_away(self, why: str) -> VoiceResponse:
        """In Twilio's own voice. The bank's desk comes first, since a card may be at risk."""
        settings, response = self._settings, VoiceResponse()
        number = next(filter(None, map(settings.transfer_number, settings.open_lines)), None)
        if not (number and settings.transfer_week.is_open(self._journal.clock())):
            return self._part(response, self._phrase(why))
        _say(response, self._phrase(why), self._phrase("utter_trying_a_person"))
        self._dial(response, number)
        return response

    def _part(self, response: VoiceResponse, why: Reply) -> VoiceResponse:
        about = outage_details(self._settings)["about"]
        _say(response, why, self._phrase("utter_call_again", **about))
        response.hangup()
        return response

    def _dial(self, response: VoiceResponse, number: str) -> None:
        response.dial(number, action=self._url(DIALLED_PATH), timeout=RING_SECONDS)

    def _phrase(self, name: str, **about: object) -> Reply:
        return Reply(self._assistant.phrase(name, **about), name, protected=True)

    def _url(self, path: str) -> str:
        return f"{self._settings.phone_url}{path}"


def socket_url(url: str) -> str:
    return url.replace("http", "ws", 1)


def _say(response: VoiceResponse, *replies: Reply) -> None:
    response.say(for_the_ear(" ".join(reply.text for reply in replies), "piper"))

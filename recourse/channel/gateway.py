"""Carries a message to an engine: limits, redaction and tokens first, the transcript after."""

from __future__ import annotations

import asyncio
import logging
import re
import secrets
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

from recourse import metrics, tracing
from recourse.channel.envelope import Envelope, Sealer
from recourse.channel.masking import masked
from recourse.channel.replies import Answered, Reply
from recourse.channel.rest import Incoming
from recourse.channel.sender_locks import SenderLocks
from recourse.channel.tokens import signed_in_customer
from recourse.errors import MessageRefused, StoreUnavailable
from recourse.journal import Journal
from recourse.journal.conversations import Conversation
from recourse.project import max_message_characters
from recourse.settings import Settings
from recourse.understanding.redaction.pieces import (
    TURNS_LOOKED_BACK,
    Redacted,
    may_hold_a_piece,
)

log = logging.getLogger(__name__)

IDLE_SECONDS = 3600
SPARE_THREADS = 16
TURNS_RECALLED = 100
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)


@dataclass(frozen=True)
class Admitted:
    """A message as an engine may see it and store it."""

    conversation_id: str
    text: str
    metadata: dict[str, str]
    state: dict[str, Any] | None


EngineCall = Callable[[Admitted], Awaitable[Answered]]


class Gateway:
    """`out_of_order` is what the caller hears when the journal cannot be used."""

    def __init__(
        self, journal: Journal, sealer: Sealer, out_of_order: Reply, code_question: str = ""
    ) -> None:
        self._journal, self._settings = journal, journal.settings
        self._sealer, self._out_of_order = sealer, out_of_order
        self._code_question = code_question
        self._locks = SenderLocks(journal.database)
        self._in_hand: set[asyncio.Task[list[Reply]]] = set()
        self._unsaved: set[str] = set()

    async def carry(self, incoming: Incoming, engine: EngineCall) -> list[Reply]:
        incoming = replace(incoming, text=checked_text(incoming.text))
        if len(self._in_hand) >= self._settings.max_concurrent_turns:
            raise MessageRefused(429, "too many messages are being answered: try again shortly")
        turn = asyncio.create_task(self._take_turn(incoming, engine))
        self._in_hand.add(turn)
        turn.add_done_callback(self._in_hand.discard)
        # A caller who hangs up must not cut a filing short.
        return await asyncio.shield(turn)

    def transcript(self, sender: str, token: str | None, since: float) -> list[tuple[str, str]]:
        """What was said and replied. Nothing, under a token other than the conversation's own."""
        conversations = self._journal.conversations
        holder = signed_in_customer(token, self._settings.customer_secret or "") or None
        known = conversations.of(sender)
        if known is None or known.holder != holder or known.updated_at < since:
            return []
        turns = conversations.latest(known.conversation_id, TURNS_RECALLED)
        return [(turn.said, turn.replied) for turn in turns]

    async def close(self) -> None:
        await asyncio.gather(*self._in_hand, return_exceptions=True)
        self._locks.close()

    async def _take_turn(self, incoming: Incoming, engine: EngineCall) -> list[Reply]:
        try:
            with metrics.TURN_SECONDS.time():
                async with self._locks.held(incoming.sender) as waited:
                    if waited:  # It was sent before the last reply, so it cannot answer that.
                        incoming = replace(incoming, heard_question=False)
                    return await self._answer(incoming, engine)
        except StoreUnavailable as error:
            log.error("turn not taken", extra={"cause": str(error)})
            self._unsaved.add(incoming.sender)
            return [self._out_of_order]

    async def _answer(self, incoming: Incoming, engine: EngineCall) -> list[Reply]:
        admission = await asyncio.to_thread(self._admit, incoming)
        if isinstance(admission, str):
            return [Reply(text) for text in admission.split("\n") if text]
        conversation, admitted, fence = admission
        steps: list[tracing.Step] = []
        with tracing.listening(steps.append):
            answered = await engine(admitted)
        conversation = replace(conversation, state=answered.state)
        replied = "\n".join(reply.text for reply in answered.replies)
        record = self._journal.conversations.record_turn
        try:
            await asyncio.to_thread(record, conversation, admitted.text, replied, fence)
        except StoreUnavailable as error:
            if not steps:
                raise
            log.error("turn not saved", extra={"cause": str(error)})
            # What became of a filing must be said. A further read-back, now forgotten, must not.
            self._unsaved.add(incoming.sender)
            return [
                reply for reply in answered.replies if not reply.name.startswith("utter_confirm_")
            ]
        self._unsaved.discard(incoming.sender)
        return answered.replies

    def _admit(self, incoming: Incoming) -> tuple[Conversation, Admitted, str | None] | str:
        """The turn to take and its fence, or the first reply to a message that has had one."""
        settings, conversations = self._settings, self._journal.conversations
        customer_id = signed_in_customer(incoming.token, settings.customer_secret or "")
        known = conversations.of(incoming.sender)
        conversation = self._conversation(incoming.sender, customer_id or None, known)
        conversation = replace(conversation, message_id=incoming.message_id)
        if (replied := conversations.reply_to(conversation)) is not None:
            return replied
        conversation = self._counted(conversation)
        begun = conversations.begin_turn(conversation, known)
        redacted, code = self._masked(incoming.text, conversation)
        # After a turn that was not saved, the open question may not be the one last heard.
        in_doubt = begun.in_doubt or incoming.sender in self._unsaved
        heard = incoming.heard_question and not in_doubt
        envelope = Envelope(
            *(customer_id, redacted.birth_date, heard, redacted.birth_piece, incoming.spoken, code),
            by_telephone=incoming.by_telephone,
            caller_number=incoming.caller_number,
            keyed_name=incoming.keyed_name,
        )
        metadata = self._sealer.seal(conversation.conversation_id, envelope)
        admitted = Admitted(
            conversation.conversation_id, redacted.text, metadata, conversation.state
        )
        return conversation, admitted, begun.fence

    def _masked(self, text: str, conversation: Conversation) -> tuple[Redacted, str | None]:
        if not may_hold_a_piece(text):  # Most turns, which then need not wait for the transcript.
            return Redacted(text), None
        journal, conversation_id = self._journal, conversation.conversation_id
        turns = journal.conversations.latest(conversation_id, TURNS_LOOKED_BACK)
        question = turns[-1].replied.rpartition("\n")[2] if turns else ""
        asked = bool(question) and self._code_question.endswith(question)
        said = [turn.said for turn in turns]
        return masked(journal, conversation_id, text, said, question, code_was_asked_for=asked)

    def _conversation(
        self, sender: str, holder: str | None, known: Conversation | None
    ) -> Conversation:
        """Under another token, or none, the same sender starts afresh and learns nothing."""
        if known and known.holder == holder:
            return known
        reused = known or self._journal.conversations.was_used(sender)
        return Conversation(
            sender, f"{sender}~{secrets.token_hex(12)}" if reused else sender, holder
        )

    def _counted(self, conversation: Conversation) -> Conversation:
        now, settings = self._journal.clock(), self._settings
        turns = conversation.turn_count if now - conversation.updated_at < IDLE_SECONDS else 0
        if now - conversation.minute_began_at >= 60:
            conversation = replace(conversation, minute_began_at=now, turns_this_minute=0)
        if turns >= settings.max_turns:
            raise MessageRefused(429, f"a conversation has at most {turns} turns: start a new one")
        if (recent := conversation.turns_this_minute) >= settings.max_turns_per_minute:
            raise MessageRefused(429, f"a sender may send {recent} messages a minute: slow down")
        return replace(conversation, turn_count=turns + 1, turns_this_minute=recent + 1)


def outage_details(settings: Settings) -> dict[str, Any]:
    """For `out_of_order`. With no journal, nobody knows whether the message was about a card."""
    number = settings.emergency_number if "bank" in settings.open_lines else None
    return {"about": {"emergency_number": number}}


def widen_thread_pool(turns: int) -> None:
    """A turn's threads mostly wait on the case service, and asyncio's default has only a few."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(turns + SPARE_THREADS))


def checked_text(text: str) -> str:
    if len(text) > (most := max_message_characters()):
        raise MessageRefused(413, f"`message` is too long: {len(text)} characters, at most {most}")
    if not (visible := " ".join(_UNSEEN.sub("", text).split())):
        raise MessageRefused(400, "`message` is empty")
    return visible

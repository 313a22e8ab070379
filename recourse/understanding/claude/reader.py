"""Decides when Claude is asked and what it is shown. Whatever fails, the local reading stands."""

from __future__ import annotations

import asyncio
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lib.records import Account
from recourse.errors import ServiceUnavailable
from recourse.help.passage import Match, Passage
from recourse.understanding.claude import masking, passages
from recourse.understanding.claude.answers import Words, reading_of, schema_for
from recourse.understanding.claude.client import Claude, cause_of
from recourse.understanding.claude.instructions import instructions
from recourse.understanding.claude.shortlist import Shortlist, shortlist_of
from recourse.understanding.identity import without_identity
from recourse.understanding.local.mentions import mention_in
from recourse.understanding.local.reader import MAX_CHARACTERS
from recourse.understanding.reading import Context, Reader, Records, TurnReading
from recourse.understanding.redaction import BIRTH_DATE
from recourse.understanding.searching.choosing import is_in_doubt
from recourse.understanding.topics import PRIVATE_SLOTS

logger = logging.getLogger(__name__)


class ClaudeReader:
    """`descriptions` says what each flow is for."""

    def __init__(
        self,
        local: Reader,
        claude: Claude,
        descriptions: Mapping[str, str],
        *,
        always: bool = False,
    ) -> None:
        self._local, self._claude = local, claude
        self._descriptions, self._always = descriptions, always

    async def read(self, text: str, context: Context, records: Records) -> TurnReading:
        local = await self._local.read(text, context, records)
        if not self._is_worth_asking(local, context):
            return local
        try:
            # The SDK's time-out is for each read, so a trickling reply would outlast it.
            async with asyncio.timeout(self._claude.timeout):
                reading = await self._ask(text[:MAX_CHARACTERS], context, records)
        except Exception as error:  # Claude is optional: no failure may cost the turn.
            logger.warning("Claude gave no reading: %s.", cause_of(error))
            return local
        if reading is None:
            return local
        unseen = [signal for signal in local.signals if signal == "introduces"]
        return replace(
            reading,
            signals=(*unseen, *reading.signals),
            contact=local.contact,
            details=local.details,
            name=local.name,
            tickets=local.tickets,
            length=local.length,
            leaning=local.leaning,
        )

    async def choose(
        self, question: str, matches: Sequence[Match], records: Records
    ) -> Passage | None:
        local = await self._local.choose(question, matches, records)
        shown = masking.without_contact(without_identity(question))
        if not (shown and self._claude.is_usable and is_in_doubt(matches)):
            return local
        offered = [match.passage for match in matches]
        try:
            async with asyncio.timeout(self._claude.timeout):
                if account := await self._account(records):
                    shown = masking.starred(shown, masking.particulars(account.customer))
                turn = passages.turn_for(shown, offered)
                reply = await self._claude.ask(passages.INSTRUCTIONS, turn, passages.SCHEMA)
            return passages.chosen_in(reply, offered)
        except Exception as error:  # Claude is optional: no failure may cost the turn.
            logger.warning("Claude chose no passage: %s.", cause_of(error))
            return local

    async def close(self) -> None:
        await self._claude.close()
        await self._local.close()

    def _is_worth_asking(self, local: TurnReading, context: Context) -> bool:
        # The answer to these is the very thing that must not leave, in a shape that may be missed.
        if not self._claude.is_usable or context.asked in PRIVATE_SLOTS:
            return False
        is_bare = local.stance in ("yes", "no") and not (local.requests or local.questions)
        return not local.sure or (self._always and not is_bare)

    async def _ask(self, text: str, context: Context, records: Records) -> TurnReading | None:
        own = without_identity(text)
        if not (shown := masking.without_contact(own)):
            return None
        account = await self._account(records)
        words, shortlist, question = Words(own, shown), Shortlist(), None
        # A question names records too, so it is shown only while they are.
        if account:
            hidden = masking.particulars(account.customer)
            words = Words(own, masking.starred(shown, hidden))
            shortlist = await asyncio.to_thread(shortlist_of, account, mention_in(own, context))
            question = _without_ids(masking.starred(context.question or "", hidden), account)
        turn = {
            "caller_said": words.shown,
            "today": context.today.isoformat(),
            "trade": "bank" if BIRTH_DATE in text and "bank" in context.lines else context.line,
            "active_flow": context.flow,
            "awaiting": context.asked,
            "open_question": question,
            "read_back": context.act,
            "records": shortlist.rows,
        }
        reply = await self._claude.ask(
            instructions(context.lines, self._descriptions),
            json.dumps({name: value for name, value in turn.items() if value}, ensure_ascii=False),
            schema_for(context.lines),
        )
        return await asyncio.to_thread(reading_of, reply, words, shortlist, context)

    async def _account(self, records: Records) -> Account | None:
        """A slow case service may take half of the time, and leaves Claude the rest."""
        try:
            async with asyncio.timeout(self._claude.timeout / 2):
                return await records()
        except Exception as error:  # The words can be read without the records.
            cause = str(error) if isinstance(error, ServiceUnavailable) else cause_of(error)
            logger.warning("Claude is shown no records: %s.", cause)
            return None


def _without_ids(question: str, account: Account) -> str:
    ids = {*(item.order_id for item in account.items), *(c.reference for c in account.cases)}
    return masking.starred(question, sorted((i for i in ids if i in question), key=len)[::-1])

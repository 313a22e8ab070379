"""The assistant on the built-in engine, as the terminal, REST and calls use it."""

from __future__ import annotations

import asyncio

from recourse import runtime as wiring
from recourse.channel.gateway import Admitted, Gateway, outage_details
from recourse.channel.replies import Answered, Reply
from recourse.channel.rest import Incoming
from recourse.engine.dialogue import Engine
from recourse.understanding.reading import Reader

__all__ = ["Assistant", "Reply"]


class Assistant:
    def __init__(self, runtime: wiring.Runtime, reader: Reader | None = None) -> None:
        wiring.install(runtime)
        self.runtime = runtime
        self.engine = Engine(
            runtime.settings,
            reader=reader,
            own_records=runtime.own_records,
            library=runtime.library,
        )
        runtime.library.index()  # So that no caller waits for it.
        out_of_order = self.engine.domain.render(
            "utter_store_unavailable", outage_details(runtime.settings)
        )
        code_question = self.engine.domain.say("utter_ask_one_time_code")
        self._gateway = Gateway(runtime.journal, runtime.sealer, out_of_order, code_question)

    async def converse(
        self,
        sender: str,
        text: str,
        *,
        token: str | None = None,
        heard_question: bool = True,
        spoken: bool = False,
    ) -> list[Reply]:
        """One turn. Raises MessageRefused at a limit.

        Pass `heard_question=False` if the read-back was cut off: a yes then does not count. Pass
        `spoken=True` if the reply will be read aloud: a long passage then comes in parts.
        """
        return await self.receive(Incoming(sender, text, token, heard_question, spoken=spoken))

    async def receive(self, message: Incoming) -> list[Reply]:
        replies = await self._gateway.carry(message, self._answer)
        return [self.engine.domain.named(reply) for reply in replies]

    async def transcript(self, sender: str, token: str | None) -> list[tuple[str, str]]:
        """The conversation so far, while it can still be taken up."""
        since = self.runtime.journal.clock() - self.engine.domain.session_minutes * 60
        return await asyncio.to_thread(self._gateway.transcript, sender, token, since)

    def phrase(self, name: str, **about: object) -> str:
        """A sentence that a channel says by itself. It may depend on which lines are open."""
        lines = self.runtime.settings.open_lines
        return self.engine.domain.say(name, bank="bank" in lines, shop="shop" in lines, **about)

    async def close(self) -> None:
        """Waits for the turns in hand."""
        await self._gateway.close()
        await self.engine.interpreter.close()

    async def _answer(self, message: Admitted) -> Answered:
        return await self.engine.answer(
            message.conversation_id, message.state, message.text, message.metadata
        )

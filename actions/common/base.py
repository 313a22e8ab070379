"""The base of every action. On Rasa an exception would cancel the flow, so none escapes."""

from __future__ import annotations

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

from rasa_sdk.executor import CollectingDispatcher
from rasa_sdk.interfaces import Action, Tracker
from rasa_sdk.types import DomainDict

from actions.common import handover, replies
from actions.common.identity import forget_lapsed
from actions.common.turn import Turn
from actions.common.visit import Redirect
from recourse import runtime
from recourse.errors import ServiceUnavailable, StoreUnavailable

log = logging.getLogger(__name__)


class StepAction(Action, ABC):
    """`perform` gives the value of the `next_step` slot, on which the flow then branches."""

    action_name: ClassVar[str]
    # An action that touches no database or service need not leave the event loop.
    blocks: ClassVar[bool] = True

    def name(self) -> str:
        return self.action_name

    @abstractmethod
    def perform(self, turn: Turn) -> str: ...

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: DomainDict
    ) -> list[dict[str, Any]]:
        turn = Turn(runtime.current(), tracker, dispatcher, domain)
        blocks = self.blocks or turn.slots.get("desk_ticket")
        step = await asyncio.to_thread(self._guarded, turn) if blocks else self._guarded(turn)
        turn.set(next_step=step)
        return turn.slot_events()

    def _guarded(self, turn: Turn) -> str:
        step, outage = "failed", False
        with _owning_up(turn, self.action_name):
            try:
                forget_lapsed(turn)
                _disclose_the_demo(turn)
                _close_the_follow_up(turn)
                with suppress(StoreUnavailable, ServiceUnavailable):  # It keeps until later.
                    replies.tell_any_new(turn)
                step = self.perform(turn)
                if turn.slots.get("desk_ticket"):
                    with suppress(StoreUnavailable):  # What the action did has been said.
                        handover.add_what_follows(turn)
            except Redirect as redirect:
                step = redirect.step
            except ServiceUnavailable as error:
                log.warning("case service unavailable", extra={"cause": str(error)})
                _say_outage(turn, "utter_service_unavailable")
                outage = True
                if turn.flow != "block_card":
                    handover.to_desk(turn, "outage")
        if step == "failed" and turn.flow == "block_card":
            with suppress(StoreUnavailable):
                handover.escalate_block(turn, "outage" if outage else "unblocked_card")
        return step


@contextmanager
def _owning_up(turn: Turn, action: str) -> Iterator[None]:
    try:
        yield
    except StoreUnavailable as error:
        log.error("journal unavailable", extra={"cause": str(error)})
        _say_outage(turn, "utter_store_unavailable")
    except Exception:
        log.exception("action failed", extra={"action": action})
        turn.say("utter_internal_error")


def _disclose_the_demo(turn: Turn) -> None:
    if turn.settings.unasked_demo and not turn.has_said("utter_this_is_the_demo"):
        turn.say("utter_this_is_the_demo")


def _close_the_follow_up(turn: Turn) -> None:
    """Only the very next message can answer a follow-up question, a person's reply or an offer."""
    for slot in ("follow_up_asked_at", "answer_invited_at", "text_offered_at"):
        if (asked_at := turn.slots.get(slot)) and turn.messages and asked_at != turn.latest.at:
            turn.set(**{slot: None})


def _say_outage(turn: Turn, nothing_filed: str) -> None:
    """It is untrue that nothing was filed if this turn wrote, and then went on to another item."""
    wrote = turn.slots.get("written_at") == turn.latest.at
    turn.say("utter_cannot_go_on" if wrote else nothing_filed, emergency_number="")

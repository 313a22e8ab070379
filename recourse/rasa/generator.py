"""Our understanding as Rasa's command generator."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any

from rasa.dialogue_understanding.commands import Command
from rasa.dialogue_understanding.generator.command_generator import CommandGenerator
from rasa.dialogue_understanding.stack.frames import UserFlowStackFrame
from rasa.dialogue_understanding.stack.frames.flow_stack_frame import FlowStackFrameType
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.events import BotUttered, UserUttered
from rasa.shared.core.flows.flows_list import FlowsList
from rasa.shared.core.flows.steps.constants import END_STEP
from rasa.shared.core.flows.steps.continuation import ContinueFlowStep
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from lib.records import Account
from recourse import runtime
from recourse.channel.own_records import Arrival
from recourse.errors import RecourseError
from recourse.settings import Settings
from recourse.understanding.going_back import Stacked
from recourse.understanding.interpreter import Interpreter, Situation
from recourse.understanding.readers import reader_for, warm_up
from recourse.understanding.reading import PARSE_DATA_KEY
from recourse.understanding.searching.index import Index

_ENDED = ContinueFlowStep.continue_step_for_id(END_STEP)


# Untrainable, because Rasa's cache would not notice that our examples had changed.
@DefaultV1Recipe.register([DefaultV1Recipe.ComponentType.COMMAND_GENERATOR], is_trainable=False)
class RecourseCommandGenerator(GraphComponent, CommandGenerator):
    def __init__(self, config: dict[str, Any]) -> None:
        CommandGenerator.__init__(self, config)
        self._settings = Settings.from_env()
        self._interpreter: Interpreter | None = None

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {"user_input": None}

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> RecourseCommandGenerator:
        # Rasa turns a failure at prediction time into silence, so fail here instead.
        warm_up(Settings.from_env())
        return cls(config)

    async def predict_commands(
        self,
        message: Message,
        flows: FlowsList,
        tracker: DialogueStateTracker | None = None,
        **kwargs: Any,
    ) -> list[Command]:
        if self._interpreter is None:
            descriptions = {flow.id: flow.description or "" for flow in flows.underlying_flows}
            self._interpreter = Interpreter(
                self._settings, reader_for(self._settings, descriptions)
            )
        situation = _situation(tracker, message) if tracker else Situation()
        made = await self._interpreter.interpret(message.get("text"), situation)
        # No slot would take it, but what is added to the output reaches the actions.
        message.set(PARSE_DATA_KEY, made.reading.as_json(), add_to_output=True)
        return [Command.command_from_json(command) for command in made.commands]


def _situation(tracker: DialogueStateTracker, message: Message) -> Situation:
    """The tracker does not hold the new message yet, so its latest is the one before."""
    stack = [
        Stacked(frame.flow_id, frame.frame_type == FlowStackFrameType.LINK, frame.step_id == _ENDED)
        for frame in tracker.stack.frames
        if isinstance(frame, UserFlowStackFrame) and frame.frame_type != FlowStackFrameType.CALL
    ]
    asked = getattr(tracker.stack.top(), "collect", None)
    said = next((e for e in reversed(tracker.events) if isinstance(e, BotUttered)), None)
    slots, flow = tracker.current_slot_values(), stack[-1].flow if stack else None

    def own_records() -> Account | None:
        users = (e for e in tracker.events if isinstance(e, UserUttered))
        earlier = [(event.timestamp, event.text or "") for event in users]
        text, metadata = message.get("text"), message.get("metadata")
        arrival = Arrival(tracker.sender_id, text, metadata, slots, flow, earlier)
        return runtime.current().own_records.fetch(arrival)

    question = said.text if said and asked else None
    records = partial(asyncio.to_thread, own_records)
    return Situation(slots, flow, asked, question, stack, records, _help_page)


async def _help_page() -> Index | None:
    """If the stores cannot be opened, the turn's action will say so. Here Rasa would go silent."""
    with suppress(RecourseError):
        return await (await asyncio.to_thread(runtime.current)).library.consult()
    return None

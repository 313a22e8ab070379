"""Advances one conversation's flows until a question is asked or the stack is empty."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from typing import Any

import orjson
from rasa_sdk.executor import ActionExecutor

from recourse.channel.replies import Reply
from recourse.engine.commands import push_pattern
from recourse.engine.domain import Domain
from recourse.engine.flows import END, Flows, Step
from recourse.engine.tracker import Frame, Tracker
from recourse.errors import ProjectError

log = logging.getLogger(__name__)

BUILT_IN_ACTIONS = ("action_cancel_flow", "action_restart", "action_hangup")
MOST_STEPS = 250
_ORIGINS = {"user": "regular", "interruption": "interrupt", "pattern": "regular"}
_ORIGINS |= {"call": "call", "link": "link"}


class Runner:
    def __init__(
        self, tracker: Tracker, flows: Flows, domain: Domain, executor: ActionExecutor
    ) -> None:
        self._tracker, self._flows, self._domain, self._executor = tracker, flows, domain, executor
        self._replies: list[Reply] = []

    async def run(self) -> list[Reply]:
        stack = self._tracker.stack
        for _ in range(MOST_STEPS):
            if not stack:
                return self._replies
            try:
                if await self._take_step(stack[-1]):
                    return self._replies
            except Exception:
                log.exception(
                    "a step failed", extra={"flow": stack[-1].flow, "step": stack[-1].step}
                )
                self._abandon_flow()
        raise ProjectError(f"flow {stack[-1].flow} took {MOST_STEPS} steps without a pause")

    async def _take_step(self, frame: Frame) -> bool:
        """True when the flow now waits for the caller."""
        if frame.step == END:
            self._finish(frame)
            return False
        step, stack = self._flows[frame.flow].steps[frame.step], self._tracker.stack
        if step.kind == "collect" and await self._must_ask(step, frame):
            self._say(step.question, frame)
            return True
        if step.kind == "call" and not frame.entered:
            frame.entered = True
            stack.append(Frame(step.target, self._flows[step.target].first, "call"))
            return False
        if step.kind == "link":
            stack.insert(-1, Frame(step.target, self._flows[step.target].first, "link"))
        elif step.kind == "set_slots":
            self._tracker.slots |= step.target
        elif step.kind == "action":
            await self._act(step.target, frame)
        frame.step = step.next({"slots": self._slots(), "context": frame.context})
        frame.entered = False
        return False

    async def _must_ask(self, step: Step, frame: Frame) -> bool:
        if not frame.entered:
            self._tracker.slots[step.target], frame.entered = None, True
        await self._act(f"validate_{step.target}", frame)
        return self._tracker.slots.get(step.target) is None

    async def _act(self, name: str, frame: Frame) -> None:
        """As on Rasa, a name that the domain lacks is skipped without a word."""
        if name in self._domain.responses:
            self._say(name, frame)
        elif name in self._domain.actions:
            await self._run_custom(name, frame)
        elif name == "action_cancel_flow":
            for position in frame.context["canceled_frames"]:
                self._tracker.stack[position].step = END
        elif name in BUILT_IN_ACTIONS:
            self._tracker.stack[:], self._tracker.slots = [frame], {}
            self._tracker.events.clear()

    async def _run_custom(self, name: str, frame: Frame) -> None:
        tracker = self._tracker
        state = {
            "sender_id": tracker.sender_id,
            "slots": _copy(self._slots()),
            "events": tracker.events,
            "stack": list(self._stack_as_on_rasa()),
        }
        call = {
            "next_action": name,
            "tracker": state,
            "domain": {"responses": self._domain.responses},
        }
        result = await self._executor.run(call)
        if result is None or any(event["event"] != "slot" for event in result.events):
            raise ProjectError(f"{name}: the built-in engine supports only slot events")
        changes = _copy({event["name"]: event["value"] for event in result.events})
        if unknown := changes.keys() - self._domain.slots.keys():
            raise ProjectError(f"{name} set {', '.join(unknown)}, which the domain lacks")
        # Rasa renders an action's responses before it applies that action's slots.
        for response in result.responses:
            self._say(response["response"], frame, response)
        tracker.slots |= changes

    def _stack_as_on_rasa(self) -> Iterator[dict[str, str]]:
        """There, an open question is a frame of its own."""
        for frame in self._tracker.stack:
            kind = frame.flow if frame.origin == "pattern" else "flow"
            place = {"flow_id": frame.flow, "step_id": frame.step}
            yield {"type": kind, "frame_type": _ORIGINS[frame.origin], **place}
            step = self._flows[frame.flow].steps.get(frame.step)
            if step and step.kind == "collect" and frame.entered:
                yield {"type": "pattern_collect_information", "collect": step.target}

    def _say(self, name: str, frame: Frame, given: dict[str, Any] | None = None) -> None:
        reply = self._domain.render(
            name, {"context": frame.context} | self._slots() | (given or {})
        )
        self._replies.append(reply)
        self._tracker.log("bot", reply.text, metadata={"utter_action": name})

    def _finish(self, frame: Frame) -> None:
        """Only collected and `set_slots` slots are reset. Those that actions set stay."""
        tracker = self._tracker
        tracker.stack.pop()
        if frame.origin == "call":
            return
        for step in self._flows.steps_within(frame.flow):
            names = {"collect": [step.target], "set_slots": step.target}.get(step.kind, [])
            tracker.slots |= dict.fromkeys(names)
        if frame.origin != "pattern" and not tracker.stack:
            push_pattern(tracker, self._flows, "pattern_completed")
        elif frame.origin == "interruption":
            push_pattern(tracker, self._flows, "pattern_continue_interrupted")

    def _abandon_flow(self) -> None:
        """As on Rasa, a failed action loses its events and cancels its flow."""
        failed = self._tracker.stack[-1]
        for frame in [failed, *self._tracker.segment()]:
            frame.step = END
        if failed.flow != "pattern_internal_error":
            push_pattern(self._tracker, self._flows, "pattern_internal_error", error_type="default")

    def _slots(self) -> dict[str, Any]:
        return dict.fromkeys(self._domain.slots) | self._tracker.slots


def _copy(values: dict[str, Any]) -> dict[str, Any]:
    """Through JSON, as on Rasa, so an action can neither share nor smuggle an object."""
    copied: dict[str, Any] = orjson.loads(orjson.dumps(values, option=_PLAIN_TYPES_ONLY))
    return copied


_PLAIN_TYPES_ONLY = orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_PASSTHROUGH_DATETIME

"""The built-in engine: a message and a saved tracker in, replies and a new tracker out."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rasa_sdk.executor import ActionExecutor

from recourse.channel.own_records import Arrival, OwnRecords
from recourse.channel.replies import Answered
from recourse.engine import commands
from recourse.engine.domain import Domain
from recourse.engine.flows import END, Flows, is_valid_condition
from recourse.engine.runner import BUILT_IN_ACTIONS, Runner
from recourse.engine.tracker import Tracker
from recourse.errors import ProjectError
from recourse.library import Library
from recourse.project import PROJECT_ROOT, read_yaml
from recourse.settings import Settings
from recourse.understanding.going_back import Stacked
from recourse.understanding.interpreter import Interpreter, Situation
from recourse.understanding.readers import reader_for
from recourse.understanding.reading import PARSE_DATA_KEY, Reader

PATTERNS = (
    *("pattern_cancel_flow", "pattern_cannot_handle", "pattern_clarification"),
    *("pattern_code_change", "pattern_completed", "pattern_continue_interrupted"),
    *("pattern_correction", "pattern_internal_error"),
)


class Engine:
    def __init__(
        self,
        settings: Settings,
        root: Path = PROJECT_ROOT,
        reader: Reader | None = None,
        own_records: OwnRecords | None = None,
        library: Library | None = None,
    ) -> None:
        self._own_records, self._library = own_records, library
        self.domain = Domain.load(root / "domain").worded(settings)
        self.flows = Flows.load(root / "data")
        if faults := list(broken_links(self.flows, self.domain)):
            raise ProjectError("; ".join(faults))
        descriptions = {flow.id: flow.description for flow in self.flows.values()}
        self.interpreter = Interpreter(settings, reader or reader_for(settings, descriptions))
        self._executor = ActionExecutor()
        endpoint = read_yaml(root / "endpoints.yml")["action_endpoint"]
        self._executor.register_package(endpoint["actions_module"])

    async def answer(
        self, sender_id: str, state: dict[str, Any] | None, text: str, metadata: Mapping[str, Any]
    ) -> Answered:
        tracker = self._resume(sender_id, state)
        outdated = tracker.flows_fingerprint != self.flows.fingerprint and bool(tracker.stack)
        tracker.flows_fingerprint = self.flows.fingerprint
        if outdated:
            tracker.stack.clear()
            tracker.log("user", text, metadata=metadata, parse_data={"commands": []})
            commands.push_pattern(tracker, self.flows, "pattern_code_change")
        else:
            if text.startswith("/"):
                given, read = commands.typed_commands(text, self.flows), {}
            else:
                situation = self._situation(tracker, text, metadata)
                made = await self.interpreter.interpret(text, situation)
                given, read = made.commands, {PARSE_DATA_KEY: made.reading.as_json()}
            tracker.log("user", text, metadata=metadata, parse_data={"commands": given} | read)
            commands.apply(given, tracker, self.flows, self.domain)
        replies = await Runner(tracker, self.flows, self.domain, self._executor).run()
        return Answered(replies, tracker.saved())

    def _resume(self, sender_id: str, state: dict[str, Any] | None) -> Tracker:
        tracker = Tracker.restore(sender_id, state) if state else None
        if tracker and time.time() - tracker.last_active < self.domain.session_minutes * 60:
            return tracker
        return Tracker(sender_id, self.flows.fingerprint)

    def _situation(self, tracker: Tracker, text: str, metadata: Mapping[str, Any]) -> Situation:
        asked, active = commands.asked_slot(tracker, self.flows), tracker.segment()
        situation = Situation(
            tracker.slots,
            active[0].flow if active else None,
            asked,
            tracker.latest("bot").get("text") if asked else None,
            [
                Stacked(frame.flow, frame.origin == "link", frame.step == END)
                for frame in tracker.stack
                if frame.is_request
            ],
        )
        if self._library:
            situation = replace(situation, help_page=self._library.consult)
        if self._own_records is None:
            return situation
        earlier = [(e["timestamp"], e["text"]) for e in tracker.events if e["event"] == "user"]
        arrival = Arrival(tracker.sender_id, text, metadata, tracker.slots, situation.flow, earlier)
        return replace(
            situation, records=partial(asyncio.to_thread, self._own_records.fetch, arrival)
        )


def broken_links(flows: Flows, domain: Domain) -> Iterator[str]:
    """Names in the flows that lead nowhere."""
    yield from (f"{name} must be defined in data/" for name in PATTERNS if name not in flows)
    actions = {*domain.actions, *domain.responses, *BUILT_IN_ACTIONS, "action_clean_stack"}
    for flow in flows.values():
        for step in flow.steps.values():
            conditions = [condition for condition, _ in step.branches if condition]
            slots = [w[6:] for c in conditions for w in c.split() if w.startswith("slots.")]
            slots += {"collect": [step.target], "set_slots": step.target}.get(step.kind, [])
            missing = [f"slot {slot}" for slot in slots if slot not in domain.slots]
            missing += [f"valid condition `{c}`" for c in conditions if not is_valid_condition(c)]
            if step.kind == "action" and step.target not in actions:
                missing.append(f"action {step.target}")
            if step.kind in ("call", "link") and step.target not in flows:
                missing.append(f"flow {step.target}")
            if step.question and step.question not in domain.responses:
                missing.append(f"response {step.question}")
            yield from (f"flow {flow.id}: there is no {name}" for name in missing)

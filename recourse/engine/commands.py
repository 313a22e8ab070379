"""Applies a turn's commands to the stack, dropping each one that Rasa would drop."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from recourse.channel import rest
from recourse.engine.domain import Domain
from recourse.engine.flows import Flows
from recourse.engine.tracker import Frame, Tracker
from recourse.understanding import commands
from recourse.understanding.commands import Command

_TYPED = "COMMAND_PAYLOAD_READER"
_TRIGGER = "trigger"


def typed_commands(text: str, flows: Flows) -> list[Command]:
    """Rasa reads an unknown intent as plain words. Here it is stricter: that is not understood."""
    if typed := re.fullmatch(r"/SetSlots\((.*)\)", text):
        pairs = (pair.partition("=") for pair in typed[1].split(","))
        return [
            commands.set_slot(k.strip(), v.strip()) | {"extractor": _TYPED} for k, _, v in pairs
        ]
    triggered = [flow.id for flow in flows.values() if rest.intent_in(text) in flow.intents]
    return [{"command": _TRIGGER, "flow": triggered[0]} if triggered else commands.cannot_handle()]


def asked_slot(tracker: Tracker, flows: Flows) -> str | None:
    if not tracker.stack or not tracker.stack[-1].entered:
        return None
    step = flows[tracker.stack[-1].flow].steps[tracker.stack[-1].step]
    return step.target if step.kind == "collect" else None


def push_pattern(tracker: Tracker, flows: Flows, name: str, **context: Any) -> None:
    tracker.stack.append(Frame(name, flows[name].first, "pattern", context=context))


def apply(given: Sequence[Command], tracker: Tracker, flows: Flows, domain: Domain) -> None:
    active, cancelling = tracker.segment(), None
    interrupting = any(frame.is_commanded for frame in tracker.stack)
    for command in _in_order(_cleaned(given, active, domain), interrupting):
        match command["command"]:
            case commands.START_FLOW:
                _start(command["flow"], tracker, flows, interrupting)
            case commands.SET_SLOT:
                _set(command, tracker, flows)
            case commands.CANCEL_FLOW:
                push_pattern(tracker, flows, "pattern_cancel_flow")
                cancelling = tracker.stack[-1]
            case commands.CLARIFY:
                names = [flows[option].name for option in command["options"] if option in flows]
                push_pattern(tracker, flows, "pattern_clarification", names=names)
            case commands.CANNOT_HANDLE:
                push_pattern(tracker, flows, "pattern_cannot_handle")
            case _:
                push_pattern(tracker, flows, command["flow"])
    if cancelling:  # Only now, since going back to a flow moves frames.
        cancelling.context["canceled_frames"] = [tracker.stack.index(frame) for frame in active]


def _cleaned(given: Sequence[Command], active: Sequence[Frame], domain: Domain) -> list[Command]:
    def allowed(command: Command) -> bool:
        if command["command"] != commands.SET_SLOT:
            return bool(active) or command["command"] != commands.CANCEL_FLOW
        typed = command["extractor"] == _TYPED
        return command["name"] in domain.slots and (
            typed or not domain.is_controlled(command["name"])
        )

    running = [commands.start_flow(frame.flow) for frame in active if frame.origin != "pattern"]
    kept = [command for command in given if allowed(command)] or [commands.cannot_handle()]
    return [command for command in kept if command not in running[-1:]]


def _in_order(given: Sequence[Command], interrupting: bool) -> list[Command]:
    """Last to first, so the first flow named ends up on top. With none active, a start leads."""
    ordered = list(reversed(given))
    starts = [command for command in ordered if command["command"] == commands.START_FLOW]
    if interrupting or not starts:
        return ordered
    return [starts[0], *(command for command in ordered if command != starts[0])]


def _start(flow_id: str, tracker: Tracker, flows: Flows, interrupting: bool) -> None:
    if flow_id not in flows or flows[flow_id].is_pattern or not flows[flow_id].startable:
        return
    stack = tracker.stack
    if interrupting and any(frame.flow == flow_id for frame in stack):
        _go_back(flow_id, stack)
    else:
        stack.append(
            Frame(flow_id, flows[flow_id].first, "interruption" if interrupting else "user")
        )


def _go_back(flow_id: str, stack: list[Frame]) -> None:
    """Linked flows stay above the one that they cover, and none is gone back to by itself."""
    bounds = [at for at, frame in enumerate(stack) if frame.is_commanded]
    for begin, end in pairwise(bounds):
        if stack[begin].flow == flow_id != stack[bounds[-1]].flow:
            stack[begin:] = [*stack[end:], *stack[begin:end]]
            for frame in stack:
                frame.origin = "interruption" if frame.is_commanded else frame.origin
            stack[0].origin = "user"
            return


def _set(command: Command, tracker: Tracker, flows: Flows) -> None:
    """Every collect has ask_before_filling, so a guarded value is taken only while it is asked."""
    name, value = command["name"], command["value"]
    unguarded = command["extractor"] == commands.UNGUARDED and tracker.slots.get(name) is None
    if unguarded or name == asked_slot(tracker, flows):
        tracker.slots[name] = value
    elif tracker.slots.get(name) not in (None, value) and (active := tracker.segment()):
        steps = flows.steps_within(active[0].flow)
        if any(step.kind == "collect" and step.target == name for step in steps):
            push_pattern(tracker, flows, "pattern_correction")

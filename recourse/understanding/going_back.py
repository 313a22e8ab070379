"""Answers a request for a flow that is already on the stack, where Rasa would pass it over.

Rasa goes back only to a flow that a command started. It brings along the linked flows just above
that one, and goes back even if the flow was cancelled and has nothing left to say.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from recourse.understanding import commands
from recourse.understanding.commands import Command

FINISH_FIRST, START_AGAIN = "finish_first", "start_again"


@dataclass(frozen=True)
class Stacked:
    """A flow on the stack. A cancelled one stays there until those above it have ended."""

    flow: str
    linked: bool = False
    cancelled: bool = False


def answerable(given: Sequence[Command], stack: Sequence[Stacked]) -> list[Command]:
    """`stack` runs from the bottom up, without called flows or patterns."""
    if stack and commands.cancel_flow() in given:
        stack = [*stack[:-1], replace(stack[-1], cancelled=True)]
    answered: list[Command] = []
    for command in given:
        if command["command"] == commands.START_FLOW:
            answered += map(commands.start_flow, _flows_for(command["flow"], stack))
        else:
            answered.append(command)
    return answered


def _flows_for(flow: str, stack: Sequence[Stacked]) -> list[str]:
    """The flow itself is still named wherever that is harmless, so that its actions hear this."""
    own = [entry for entry in stack if entry.flow == flow]
    starts_anew = not own or all(entry.linked for entry in stack)
    if all(entry.cancelled for entry in own):
        return [flow] if starts_anew else [START_AGAIN, flow]
    brought = _brought_back(flow, stack)
    # Another copy, new or cancelled, would reset the slots of the waiting one as it ended.
    wakes_a_copy = starts_anew or (brought and all(e.cancelled for e in brought if e.flow == flow))
    named, moved = ([], []) if wakes_a_copy else ([flow], brought)
    waiting = [entry for entry in (*stack, *moved) if not entry.cancelled]
    return named if waiting[-1].flow == flow else [FINISH_FIRST, *named]


def _brought_back(flow: str, stack: Sequence[Stacked]) -> list[Stacked]:
    for at, entry in enumerate(stack):
        if entry.flow == flow and not entry.linked:
            return [entry, *takewhile(lambda above: above.linked, stack[at + 1 :])]
    return []

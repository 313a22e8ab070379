"""One conversation's slots, flow stack and recent messages."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Any, Literal

# The actions look back this far at most, so a turn costs the same however long the call.
REMEMBERED_EVENTS = 60


@dataclass(eq=False)
class Frame:
    """A flow in progress. `entered` says that its current step has begun and is waiting."""

    flow: str
    step: str
    origin: Literal["user", "interruption", "call", "link", "pattern"]
    entered: bool = False
    context: dict[str, Any] = field(default_factory=dict)

    @property
    def is_request(self) -> bool:
        return self.origin not in ("call", "pattern")

    @property
    def is_commanded(self) -> bool:
        """Rasa takes only these for the active flow, and can go back only to these."""
        return self.origin in ("user", "interruption")


@dataclass
class Tracker:
    sender_id: str
    flows_fingerprint: str
    slots: dict[str, Any] = field(default_factory=dict)
    stack: list[Frame] = field(default_factory=list)
    events: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def restore(cls, sender_id: str, state: dict[str, Any]) -> Tracker:
        stack = [Frame(**frame) for frame in state["stack"]]
        return cls(sender_id, state["flows"], state["slots"], stack, state["events"])

    def saved(self) -> dict[str, Any]:
        return {
            "flows": self.flows_fingerprint,
            "slots": {name: value for name, value in self.slots.items() if value is not None},
            "stack": [vars(frame) for frame in self.stack],
            "events": self.events[-REMEMBERED_EVENTS:],
        }

    def log(self, event: str, text: str, **fields: Any) -> None:
        # Turns land on different machines, whose clocks must not reorder a conversation.
        at = max(time.time(), self.last_active + 1e-6)
        self.events.append({"event": event, "timestamp": at, "text": text, **fields})

    def latest(self, event: str) -> dict[str, Any]:
        return next((e for e in reversed(self.events) if e["event"] == event), {})

    @property
    def last_active(self) -> float:
        return float(self.events[-1]["timestamp"]) if self.events else 0

    def segment(self) -> list[Frame]:
        """The top flow's frame, with those that it called or set off."""
        for at in reversed(range(len(self.stack))):
            if self.stack[at].is_request:
                return self.stack[at:]
        return []

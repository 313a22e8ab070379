"""What was said, sent and stored in one history, as seen from outside the code under test."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from lib.filing import Result, place_of


@dataclass(frozen=True)
class Content:
    """A filing, in the terms in which the customer confirms it and the wire carries it."""

    customer_id: str
    kind: str
    subject_id: str
    payload: dict[str, Any]

    @property
    def amends(self) -> bool:
        return self.kind in ("withdrawal", "amendment")

    @property
    def withdraws(self) -> bool:
        return self.kind == "withdrawal" or self.payload.get("resolution") == "cancel"

    @property
    def about(self) -> tuple[str, str]:
        """The customer, and the place that only one live filing of theirs may hold."""
        return self.customer_id, place_of(self.kind, self.subject_id, self.payload.get("part", 1))


@dataclass
class Turn:
    """One delivery of a yes. `status` stays "crashed" unless the customer hears something."""

    status: str = "crashed"
    ended_at: float = 0
    written: Result = field(default_factory=dict)
    latest: Result = field(default_factory=dict)
    ticket: str | None = None
    shown: dict[str, str] = field(default_factory=dict)

    @property
    def label(self) -> str | None:
        return self.written.get("submission_key")

    @property
    def reference(self) -> str | None:
        """The reference that this turn gave out, which an amendment's result only repeats."""
        if self.status != "succeeded":
            return None
        names = ("dispute_reference", "rma", "block_reference")
        return next(filter(None, map(self.latest.get, names)), None)


@dataclass
class Yes:
    """`content` is what the caller heard. With a `flaw`, they did not agree to it.

    A yes to a group is one of these for each member, with the `consents` that the gate gave it.
    """

    name: str
    content: Content
    given_at: float
    flaw: str | None = None
    turns: list[Turn] = field(default_factory=list)
    consents: set[str] = field(default_factory=set)


@dataclass
class Group:
    """`taken` are the places that other attempts held between its yes and its journalling."""

    members: list[Yes]
    taken: set[tuple[str, str]] = field(default_factory=set)


@dataclass
class Key:
    """An idempotency key that went on the wire, and what the service made of it."""

    label: str
    content: Content
    first_sent_at: float
    decided_at: float | None = None
    refusal: str | None = None
    reference: str | None = None

    @property
    def recorded(self) -> bool:
        return self.decided_at is not None and self.refusal is None


@dataclass(frozen=True)
class Wait:
    """A Retry-After, from the moment when the journal had it."""

    key: str
    since: float
    until: float


@dataclass
class Evidence:
    yeses: list[Yes] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    keys: dict[str, Key] = field(default_factory=dict)
    withdrawn_at: dict[str, float] = field(default_factory=dict)
    waits: list[Wait] = field(default_factory=list)
    # For each key, when a reconciler claimed it and when that one's lookup went out.
    rounds: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    for_a_person: set[str] = field(default_factory=set)
    decided_by_staff: set[str] = field(default_factory=set)
    broken: list[tuple[str, str]] = field(default_factory=list)

    def key_of(self, customer_id: str, label: str | None) -> Key | None:
        mine = (key for key in self.keys.values() if key.content.customer_id == customer_id)
        return next((key for key in mine if key.label == label), None)

    def breach(self, promise: str, how: str) -> None:
        self.broken.append((promise, how))

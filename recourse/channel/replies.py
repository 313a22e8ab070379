"""What an engine hands back to a channel."""

from dataclasses import dataclass
from typing import Any

READ_BACK_PREFIX = "utter_confirm_"


@dataclass(frozen=True)
class Reply:
    """`name` is the domain's. A read-back or a reference is `protected` from interruption."""

    text: str
    name: str = ""
    protected: bool = False


@dataclass(frozen=True)
class Answered:
    """`state` is the built-in engine's tracker, saved with the turn. Rasa keeps its own."""

    replies: list[Reply]
    state: dict[str, Any] | None = None

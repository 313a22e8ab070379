"""Lets the terminal and a call watch a filing's steps as they happen."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

# The outcome of a desk step that a telephone line acts on. Its detail is the number to ring.
PUT_THROUGH = "put_through"


@dataclass(frozen=True)
class Step:
    stage: Literal["key", "write", "lookup", "desk"]
    key: str
    outcome: str
    detail: str = ""


_listeners: ContextVar[tuple[Callable[[Step], None], ...]] = ContextVar("listeners", default=())


@contextmanager
def listening(callback: Callable[[Step], None]) -> Iterator[None]:
    """The callback may be called from a worker thread."""
    token = _listeners.set((*_listeners.get(), callback))
    try:
        yield
    finally:
        _listeners.reset(token)


def emit(step: Step) -> None:
    for listener in _listeners.get():
        listener(step)

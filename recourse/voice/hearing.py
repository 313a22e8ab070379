"""What any recogniser reports, and the audio that it is given: 16 kHz mono 16-bit PCM."""

from __future__ import annotations

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from math import inf
from typing import Protocol

from recourse.voice.wanted import Wanted

SAMPLE_RATE = 16_000


@dataclass(frozen=True)
class SpeechStarted:
    """The caller has begun to speak. An `Utterance` or `TooLong` always follows."""


@dataclass(frozen=True)
class Partial:
    """The turn so far, which may yet change."""

    text: str
    began_at: float = field(default=inf, compare=False)


@dataclass(frozen=True)
class Utterance:
    """A whole turn. It is empty when the sound held no words, or they were lost."""

    text: str
    # Seconds into the call's audio. Words can arrive long after they were said.
    began_at: float = field(default=inf, compare=False)


@dataclass(frozen=True)
class Draft:
    """A recording's words. `finality` is the recogniser's odds that they end a sentence."""

    text: str
    finality: float = 0


@dataclass(frozen=True)
class TooLong:
    """The caller spoke past the limit, and that turn was dropped."""


Heard = SpeechStarted | Partial | Utterance | TooLong


def anything() -> Wanted:
    return Wanted.ANYTHING


class Ears(Protocol):
    async def listen(
        self,
        audio: AsyncIterator[bytes],
        report: Callable[[Heard], None],
        wanted: Callable[[], Wanted] = ...,
    ) -> None:
        """Reports on one call's audio until it ends. Raises `SpeechError` if it cannot go on."""

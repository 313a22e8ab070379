"""Speechmatics finalises a few words at a time. A turn is all of them up to a silence."""

from __future__ import annotations

import re
from math import inf

from recourse.voice.assent import may_agree
from recourse.voice.hearing import Partial, Utterance

# How long final words wait for more, should no end of utterance follow them.
PATIENCE = 2.5
# How long a yes waits even after one: the rest of a second's silence, and a late partial.
YES_PATIENCE = 0.8


class TurnAssembler:
    def __init__(self) -> None:
        self._final = ""
        self._tentative = ""
        self._began_at = inf
        self.holds_yes = False

    @property
    def is_open(self) -> bool:
        return bool(self._so_far())

    @property
    def patience(self) -> float | None:
        """Seconds without a new word after which the turn is over; None while that is unknown."""
        if self._tentative or not self._final:
            return None
        return YES_PATIENCE if self.holds_yes else PATIENCE

    def add_partial(self, words: str, began_at: float = inf) -> Partial | None:
        before = self._so_far()
        self._tentative = words.strip()
        return self._news_since(before, words, began_at)

    def add_final(self, words: str, began_at: float = inf) -> Partial | None:
        before = self._so_far()
        self._final = _join(self._final, words.strip())
        # What the last partial held beyond these words is still to come: "Yes | but not that".
        settled = sum(map(_is_word, words.split()))
        self._tentative = " ".join([*filter(_is_word, self._tentative.split())][settled:])
        return self._news_since(before, words, began_at)

    def add_silence(self) -> Utterance | None:
        """Speechmatics' end of utterance, which is enough to end anything but a yes."""
        self.holds_yes = may_agree(self._final)
        if not self.holds_yes:
            return self.end_turn()
        if self._tentative:  # Words after the yes were never settled, and may be a "but".
            self._final, self._tentative = self._so_far(), ""
        return None

    def end_turn(self) -> Utterance | None:
        turn = Utterance(self._final, self._began_at) if self._final else None
        self._final, self._tentative, self._began_at, self.holds_yes = "", "", inf, False
        return turn

    def _so_far(self) -> str:
        return _join(self._final, self._tentative)

    def _news_since(self, before: str, words: str, began_at: float) -> Partial | None:
        if _is_word(words):
            self._began_at, self.holds_yes = min(self._began_at, began_at), False
        if not (now := self._so_far()):
            self._began_at = inf
        return Partial(now, self._began_at) if now and now != before else None


def _is_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def _join(start: str, more: str) -> str:
    """Punctuation can arrive in a later fragment than its word, even after that turn's end."""
    if not start:
        return more.lstrip(".,?! ")
    return start + more if re.match(r"[.,?!]|$", more) else f"{start} {more}"

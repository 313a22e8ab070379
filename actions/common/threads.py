"""Follows one request through a conversation, folding each relevant message into a wish."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from actions.common import hunches, reports
from actions.common.stumbles import stumble
from actions.common.turn import Message, Turn
from actions.common.visit import Redirect, Visit
from lib.policy import Line
from recourse.understanding import cues, topics
from recourse.understanding.interpreter import IDENTITY_SLOTS

_SMALL_TALK = {*topics.PLEASANTRIES, "identify_caller", "explain_help", "acknowledge"}
# An answer to "who are you?" that is longer than this says something else as well.
_IDENTITY_WORDS = 12


class Wish(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def shortlist(self) -> tuple[str, ...]: ...

    @property
    def queued(self) -> tuple[Any, ...]: ...


W = TypeVar("W", bound=Wish)


@dataclass(frozen=True)
class Heard(Generic[W]):
    """`answered` is the question of this thread that the latest message replied to, if any."""

    visit: Visit
    wish: W
    before: W
    text: str
    answered: str

    def ask(self, step: str, excuse: str | None = "utter_not_caught") -> str:
        """The step that asks, unless the caller keeps failing to answer."""
        stuck = self.answered and not self.answered.endswith("_answer") and self.wish == self.before
        return "failed" if stuck and stumble(self.visit.turn, excuse) else step


class Thread(ABC, Generic[W]):
    """The wish lives in the slot `<name>_wish`, and its questions fill slots named `<name>_*`."""

    name: ClassVar[str]
    line: ClassVar[Line]
    flows: ClassVar[tuple[str, ...]]
    shape: type[W]

    @abstractmethod
    def begin(self, visit: Visit, text: str) -> W:
        """The wish before its first words: blank, or about what was last talked about."""

    @abstractmethod
    def hear(self, visit: Visit, wish: W, text: str) -> W: ...

    def essence(self, wish: W) -> object:
        """The part of a wish that, if it changes, needs a new read-back."""
        return wish.shortlist

    def done_with(self, visit: Visit, wish: W) -> list[str]:
        """The subjects that "the other one" cannot mean, since this was already asked of them."""
        return []

    def carried_over(self, finished: W, following: W) -> W:
        """The next wish, with whatever was settled for both."""
        return following

    def current(self, turn: Turn) -> W | None:
        return turn.load(f"{self.name}_wish", self.shape)

    def keep(self, turn: Turn, wish: W | None) -> None:
        heard = (turn.slots.get("heard_until") or {}) | {self.name: turn.latest.at}
        turn.set(**{f"{self.name}_wish": wish}, heard_until=heard)

    def follow(self, turn: Turn) -> Heard[W]:
        before = self.current(turn)
        if before is None:
            self._check_the_line(turn)
        visit = Visit(turn, self.line)
        texts = self._unheard(visit, under_way=before is not None)
        if before is None:
            before = self.begin(visit, " ".join(texts))
        reports.tell_news(visit)
        wish = before
        for text in filter(None, texts):
            wish = self.hear(visit, wish, text)
        if cues.means_the_other(" ".join(texts)):
            wish = self._the_other(visit, wish)
        self.keep(turn, wish)
        replied = texts and self._owns(turn.latest.answered) and not turn.latest.started
        answered = turn.latest.answered if replied else ""
        return Heard(visit, wish, before, " ".join(texts), answered)

    def move_on(self, turn: Turn) -> str:
        """On to the next of several things named in one breath, if there is one."""
        wish = self.current(turn)
        if wish is None or not wish.queued:
            return "done"
        following, *rest = wish.queued
        following = self.carried_over(wish, following)
        self.keep(turn, replace(following, queued=(*following.queued, *rest)))
        return "again"

    def _the_other(self, visit: Visit, wish: W) -> W:
        done = self.done_with(visit, wish)
        left = tuple(subject for subject in wish.shortlist if subject not in done)
        if not left or left == wish.shortlist:
            return wish
        return self.hear(visit, replace(wish, shortlist=left), "")

    def _owns(self, slot: str) -> bool:
        return slot.startswith(f"{self.name}_")

    def _unheard(self, visit: Visit, *, under_way: bool) -> list[str]:
        """Its own messages, and any that nothing else has claimed: a fact counts wherever said."""
        turn = visit.turn
        after = (turn.slots.get("heard_until") or {}).get(self.name, 0)
        relevant: list[Message] = []
        opened = under_way
        for message in (m for m in turn.messages if m.at > after):
            if set(message.started) & set(self.flows):
                opened = True
            elif self._claimed_elsewhere(message, under_way):
                if not under_way and (not opened or set(message.started) & set(topics.ENDINGS)):
                    relevant, opened = [], False
                continue
            relevant.append(message)
        handed = turn.slots.get("follow_up") or {}
        if not under_way and handed.get("flow") in self.flows and handed["at"] == turn.latest.at:
            return [handed["words"]]
        return [m.words for m in relevant if not _only_identifies(visit, m)]

    def _claimed_elsewhere(self, message: Message, under_way: bool) -> bool:
        slot = message.answered
        if self._owns(slot):
            return False
        unclaimed = _SMALL_TALK if under_way else {*_SMALL_TALK, *topics.SIDE_QUESTIONS}
        return bool((slot and slot not in IDENTITY_SLOTS) or set(message.started) - unclaimed)

    def _check_the_line(self, turn: Turn) -> None:
        """A shopper with no cards who asks for a refund wants the shop, and the other way round."""
        other = topics.OTHER_LINE[self.line]
        flow, words = topics.counterpart(self.flows[0], other), turn.latest.words
        if flow and hunches.belongs_to(turn, other, self.line, words):
            turn.follow_with(flow, words)
            self.keep(turn, None)
            raise Redirect("done")


def _only_identifies(visit: Visit, message: Message) -> bool:
    """A bare name, year or postcode must not be taken for a merchant, an amount or a size."""
    answers = message.answered in IDENTITY_SLOTS and len(message.words.split()) <= _IDENTITY_WORDS
    if not answers and message.started != ["identify_caller"]:
        return False
    shown = hunches.signs(visit, message.words)
    return not (shown.name or shown.complain or cues.mentions(message.words, "bank"))

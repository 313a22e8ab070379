"""Follows one request through a conversation, folding each turn's reading into a wish."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from actions.common import misses, reports
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from lib.policy import Line
from recourse.understanding import topics
from recourse.understanding.reading import Request, TurnReading
from recourse.understanding.topics import IDENTITY_SLOTS

# How many turns later "the other one" or "go ahead after all" still means a wish that was left.
_REMEMBERED_TURNS = 4


class Wish(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def shortlist(self) -> tuple[str, ...]: ...

    @property
    def queued(self) -> tuple[Any, ...]: ...


W = TypeVar("W", bound=Wish)


@dataclass(frozen=True)
class Heard(Generic[W]):
    """`answered` is the question of this errand that the latest message replied to, if any."""

    visit: Visit
    wish: W
    before: W
    messages: Sequence[Message]
    answered: str

    @property
    def reading(self) -> TurnReading:
        return self.messages[-1].reading if self.messages else TurnReading()

    @property
    def text(self) -> str:
        return " ".join(message.words for message in self.messages)

    def may_ask(self, slot: str, excuse: str | None = "utter_not_caught") -> bool:
        """Whether to put the question, which is not so once the caller keeps failing to answer."""
        if not self.answered:
            return True
        turn = self.visit.turn
        is_stuck = self.wish == self.before and not topics.is_a_read_back(self.answered)
        if is_stuck and misses.count_miss(turn, excuse):
            return False
        if (is_stuck or self.answered == slot) and not turn.has_spoken():
            turn.say("utter_noted")
        return True

    def ask(self, step: str, excuse: str | None = "utter_not_caught") -> str:
        """As `may_ask`, for a flow that branches on `next_step`."""
        return step if self.may_ask("", excuse) else "done"


class Errand(ABC, Generic[W]):
    """The wish lives in the slot `<name>_wish`, and its questions fill slots named `<name>_*`."""

    name: ClassVar[str]
    line: ClassVar[Line]
    flows: ClassVar[tuple[str, ...]]
    shape: type[W]

    @abstractmethod
    def opening(self, visit: Visit, messages: Sequence[Message]) -> W:
        """The wish before these messages: blank, or about what was last talked about."""

    @abstractmethod
    def fold(self, visit: Visit, wish: W, message: Message) -> W: ...

    def essence(self, wish: W) -> object:
        """The part of a wish that, if it changes, needs a new read-back."""
        return wish.shortlist

    def carried_over(self, finished: W, following: W) -> W:
        """The next wish, with whatever was settled for both."""
        return following

    def requests(self, message: Message) -> list[Request]:
        """What a message says of this errand. What it asks of another is only a story here."""
        own = {None, *self.flows}
        own |= {topics.twin(flow, topics.OTHER_LINE[self.line]) for flow in self.flows}
        found = message.reading.requests
        is_an_answer = not message.started and not topics.is_a_read_back(message.answered)
        if is_an_answer and all(request.flow not in own for request in found):
            return list(found)  # It was taken for an answer, whatever else it looked like.
        return [r if r.flow in own else replace(r, role="story", said="") for r in found]

    def folded(self, visit: Visit, wish: W, messages: Sequence[Message]) -> W:
        for message in messages:
            wish = self.heard(visit, wish, message)
        return wish

    def heard(self, visit: Visit, wish: W, message: Message) -> W:
        """As `fold`, which a message about a group needs for each of its members."""
        return self.fold(visit, wish, message)

    def current(self, turn: Turn) -> W | None:
        return turn.load(f"{self.name}_wish", self.shape)

    def keep(self, turn: Turn, wish: W | None) -> None:
        heard = (turn.slots.get("heard_until") or {}) | {self.name: turn.latest.at}
        turn.set(**{f"{self.name}_wish": wish}, heard_until=heard)

    def set_aside(self, turn: Turn, wish: W | None, *, instead: bool = False) -> None:
        """A flow's slots end with it, but the caller may not have finished with the matter.

        They have asked for it only if it is `instead` of a filing that is to be undone.
        """
        left = {"errand": self.name, "at": turn.latest.at, "wish": turn.plain(wish)}
        turn.set(set_aside=left | {"instead": instead} if wish else None)

    def left_lately(self, turn: Turn) -> W | None:
        left = turn.slots.get("set_aside") or {}
        if left.get("errand") != self.name or not turn.is_recent(left["at"], _REMEMBERED_TURNS):
            return None
        return turn.shaped(left["wish"], self.shape)

    def wanted_instead(self, turn: Turn) -> W | None:
        is_wanted = (turn.slots.get("set_aside") or {}).get("instead")
        return self.left_lately(turn) if is_wanted else None

    def follow(self, turn: Turn, visit: Visit | None = None) -> Heard[W]:
        visit, current = visit or Visit(turn, self.line), self.current(turn)
        messages = self._unheard(turn, under_way=current is not None)
        before = current or self.opening(visit, messages)
        reports.tell_news(visit)
        wish = self.folded(visit, before, messages)
        if current is None and wish.queued and before.shortlist == wish.shortlist != ():
            wish = self._next_after(wish)  # "And the socks too" is not about what went before.
        self.keep(turn, wish)
        replied = turn.latest in messages and self.owns(turn.latest.answered) and current
        return Heard(visit, wish, before, messages, turn.latest.answered if replied else "")

    def move_on(self, turn: Turn) -> str:
        """On to the next of several things named in one breath, if there is one."""
        wish = self.current(turn)
        if wish is None or not wish.queued:
            self.set_aside(turn, wish)
            return "done"
        self.keep(turn, self._next_after(wish))
        return "again"

    def owns(self, slot: str) -> bool:
        return slot.startswith(f"{self.name}_")

    def _next_after(self, wish: W) -> W:
        following, *rest = wish.queued
        following = self.carried_over(wish, following)
        return replace(following, queued=(*following.queued, *rest))

    def _unheard(self, turn: Turn, *, under_way: bool) -> list[Message]:
        """Its own messages, and any that nothing else has claimed: a fact counts wherever said."""
        after = (turn.slots.get("heard_until") or {}).get(self.name, 0)
        opener, handed = turn.opener(self.flows), turn.slots.get("follow_up") or {}
        if handed.get("afresh") and handed["at"] == turn.latest.at == opener.at and not under_way:
            return []  # The message was a yes to something else. The wish was set aside for this.
        unheard = [m for m in turn.messages if m.at > after or (m is opener and not under_way)]
        if not under_way and opener in unheard:
            first = unheard.index(opener)
            while first and self._leads_up(unheard[first - 1]):
                first -= 1
            unheard = unheard[first:]
        return [m for m in unheard if (m is opener or self._is_ours(m)) and not _only_identifies(m)]

    def _leads_up(self, message: Message) -> bool:
        small_talk = {"greet", "identify_caller", "explain_help"}
        return set(message.started) <= small_talk and message.answered in ("", *IDENTITY_SLOTS)

    def _is_ours(self, message: Message) -> bool:
        is_a_question = set(message.started) == {topics.ANSWER} and not message.answered
        return (
            self.owns(message.answered)
            or not set(message.started).isdisjoint(self.flows)
            or self._leads_up(message)
            or is_a_question
        )


def _only_identifies(message: Message) -> bool:
    """A bare name, year or postcode must not be taken for a merchant, an amount or a size."""
    return message.answered in IDENTITY_SLOTS and not message.reading.flows

"""Actions that set named facts, on which their flows then decide."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from actions.common import lines
from actions.common.base import StepAction
from actions.common.errands import Errand, Heard
from actions.common.identity import identity
from actions.common.turn import Turn
from actions.common.visit import Visit

Facts = Mapping[str, str | bool]


class ErrandAction(StepAction):
    """Hears what is new for its errand. Its `facts` stay empty if it fails, or gives up."""

    errand: ClassVar[Errand[Any]]
    facts: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def establish(self, heard: Heard[Any]) -> Facts | None:
        """None if it has given up."""

    def perform(self, turn: Turn) -> str:
        errand = self.errand
        turn.set(**dict.fromkeys(self.facts), must_verify=False)
        if errand.current(turn) is None and lines.hands_over(turn, turn.flow or errand.flows[0]):
            return "done"
        if identity(turn, errand.line) is None:
            turn.set(must_verify=True)
            return "verify"
        facts = self.establish(errand.follow(turn, Visit(turn, errand.line)))
        turn.set(**facts or {})
        return "failed" if facts is None else "done"


class NextInQueue(StepAction):
    blocks = False

    @property
    @abstractmethod
    def errand(self) -> Errand[Any]: ...

    def perform(self, turn: Turn) -> str:
        turn.set(more_queued=False)
        step = self.errand.move_on(turn)
        turn.set(more_queued=step == "again")
        return step

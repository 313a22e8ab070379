"""One history's luck: its clock, its outages, and how often each thing goes wrong."""

from __future__ import annotations

import random
from collections import Counter
from dataclasses import dataclass

from bench.faults.evidence import Evidence
from bench.faults.scheduler import Crash, Scheduler

STALL_SECONDS = 12  # Longer than a claim, so that a task wakes to find its work taken over.


@dataclass(frozen=True)
class Outage:
    kind: str
    start: float
    end: float


class World:
    def __init__(self, seed: int, *, narrate: bool = False) -> None:
        self.random = luck = random.Random(seed)
        self.scheduler, self.evidence = Scheduler(), Evidence()
        self.events: Counter[str] = Counter()
        self.story: list[str] | None = [] if narrate else None
        self.healed_at: float | None = None
        self.stalled_until = 0.0
        # Each history has rates of its own: calm ones get deep, and rough ones stack faults.
        self.network_rate = luck.choice((0.1, 0.3, 0.6))
        self.crash_rate = luck.choice((0, 0.01, 0.05))
        self.journal_rate = luck.choice((0, 0, 0.05))
        self._step_seconds = luck.choice((0.002, 0.1))
        self._outages = [
            Outage(kind, start := luck.uniform(0, 6), start + luck.uniform(0.5, longest))
            for kind, odds, longest in (
                ("service down", 0.12, 25),
                ("lookups down", 0.12, 25),
                ("journal locked", 0.06, 8),
                ("journal full", 0.06, 8),
            )
            if luck.random() < odds
        ]

    @property
    def now(self) -> float:
        return self.scheduler.now

    @property
    def outages_end(self) -> float:
        return max((outage.end for outage in self._outages), default=0)

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def mishap(self, odds: float) -> bool:
        return self.healed_at is None and self.random.random() < odds

    def suffering(self, kind: str) -> bool:
        return any(o.kind == kind and o.start <= self.now < o.end for o in self._outages)

    def step(self, where: str) -> None:
        """A point at which others may run, and at which this task may stall or die."""
        if self.mishap(self.crash_rate):
            if self.chance(0.8):
                self.note("crash", where)
                raise Crash
            self.note("stall", where)
            self.stalled_until = self.now + STALL_SECONDS
            self.scheduler.sleep(STALL_SECONDS)
        self.scheduler.sleep(self.random.random() * self._step_seconds)

    def note(self, event: str, *details: object) -> None:
        self.events[event] += 1
        if self.story is not None:
            line = f"{self.now:8.3f}  {self.scheduler.task.name:<19} {event:<31} "
            self.story.append((line + " ".join(map(str, details))).rstrip())

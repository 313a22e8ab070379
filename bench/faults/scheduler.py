"""Virtual time. One task runs at a time, and only the seed decides which."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from greenlet import greenlet

T = TypeVar("T")
R = TypeVar("R")


class Crash(BaseException):
    """The process died here. No `except Exception` in the product can hold it up."""


@dataclass
class Task:
    name: str
    thread: greenlet
    committed_at: float = 0
    # Runs if the task's next journal transaction commits.
    on_commit: Callable[[], None] | None = None
    # The reference that the service has shown for each key, in the turn now running.
    shown: dict[str, str] = field(default_factory=dict)
    # Another thread of its process has crashed, so it never wakes.
    is_dead: bool = False


class Scheduler:
    def __init__(self) -> None:
        self.now = 0.0
        self.task = self._main = Task("main", greenlet.getcurrent())
        self._queue: list[tuple[float, int, Task]] = []
        self._order = itertools.count()

    def spawn(self, name: str, work: Callable[[], None], after: float = 0) -> Task:
        task = Task(name, greenlet(lambda: work(), self._main.thread))
        self._wake(task, self.now + after)
        return task

    def sleep(self, seconds: float) -> None:
        wake = self.now + seconds
        if self._queue and self._queue[0][0] <= wake:
            self._wake(self.task, wake)
            self._main.thread.switch()
        else:
            self.now = wake
        if self.task.is_dead:
            raise Crash

    def at_once(self, work: Callable[[T], R], each: Iterable[T]) -> list[R]:
        """A thread pool in virtual time. A crash in one thread is the end of them all."""
        parent, results = self.task, dict[int, R]()
        errors: list[BaseException] = []

        def run(at: int, one: T) -> None:
            try:
                results[at] = work(one)
            except Crash as crash:
                errors.insert(0, crash)
                for thread in threads:
                    thread.is_dead = True
            except Exception as error:
                errors.append(error)
            if len(results) + len(errors) == len(threads):
                self._wake(parent, self.now)

        threads = [
            self.spawn(f"{parent.name}+{at}", partial(run, at, one)) for at, one in enumerate(each)
        ]
        for thread in threads:
            thread.shown = parent.shown
        self._main.thread.switch()
        if errors:
            raise errors[0]
        return [results[at] for at in range(len(threads))]

    def run(self) -> None:
        """Until every task has ended."""
        while self._queue:
            self.now, _, self.task = heapq.heappop(self._queue)
            self.task.thread.switch()

    def _wake(self, task: Task, at: float) -> None:
        heapq.heappush(self._queue, (at, next(self._order), task))

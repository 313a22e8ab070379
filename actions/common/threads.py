"""An errand that reads the caller's words for itself, as filings added to earlier releases do."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from actions.common.errands import Errand, W
from actions.common.errands import Heard as Heard
from actions.common.turn import Message
from actions.common.visit import Visit


class Thread(Errand[W]):
    @abstractmethod
    def begin(self, visit: Visit, text: str) -> W:
        """The wish before its first words: blank, or about what was last talked about."""

    @abstractmethod
    def hear(self, visit: Visit, wish: W, text: str) -> W: ...

    def done_with(self, visit: Visit, wish: W) -> list[str]:
        """The subjects that "the other one" cannot mean, since this was already asked of them."""
        return []

    def opening(self, visit: Visit, messages: Sequence[Message]) -> W:
        return self.begin(visit, " ".join(message.words for message in messages))

    def fold(self, visit: Visit, wish: W, message: Message) -> W:
        wish = self.hear(visit, wish, message.words) if message.words else wish
        if all(request.mention.pointer != "other" for request in message.reading.requests):
            return wish
        done = self.done_with(visit, wish)
        left = tuple(subject for subject in wish.shortlist if subject not in done)
        is_narrower = left and left != wish.shortlist
        return self.hear(visit, replace(wish, shortlist=left), "") if is_narrower else wish

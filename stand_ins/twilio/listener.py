"""Follows a call without a recogniser: by its marks, and the transcript in the server's journal."""

from __future__ import annotations

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from time import monotonic

from stand_ins.twilio.line import Line, response_of

# A caller takes a silence this long for their turn.
QUIET_SECONDS = 0.8
_FILLER = "utter_one_moment"
_TURNS = "SELECT said, replied FROM turns WHERE conversation_id LIKE ? ORDER BY id"


@dataclass(frozen=True)
class Answer:
    """`responses` has the names of all that was played, and `replied` the conversation's share."""

    taken_as: list[str]
    responses: list[str]
    replied: list[str]
    began_at: float | None


class Listener:
    def __init__(self, line: Line, journal: Path) -> None:
        self._line, self._journal = line, journal
        self._marks = self._turns = 0

    async def answer(self, since: float = 0) -> Answer:
        """Waits for the assistant to speak and fall silent, or for the call to end.

        What began to play before `since` was talked over.
        """
        line = self._line

        def has_finished() -> bool:
            is_new = len(line.played) > self._marks and line.began[-1] >= since
            spoke = is_new and response_of(line.played[-1]) != _FILLER
            return spoke and not line.is_playing and monotonic() - line.quiet_since > QUIET_SECONDS

        await line.until(lambda: line.is_over or has_finished())
        played = zip(map(response_of, line.played), line.began, strict=True)
        new = [(name, at) for name, at in [*played][self._marks :] if name != _FILLER and at >= since]
        with closing(sqlite3.connect(self._journal)) as journal:
            turns = journal.execute(_TURNS, [f"phone-{line.sid}-%"]).fetchall()[self._turns :]
        self._marks, self._turns = len(line.played), self._turns + len(turns)
        return Answer(
            [said for said, _ in turns if not said.startswith("/")],
            [name for name, _ in groupby(name for name, _ in new)],
            [text for _, replied in turns for text in replied.splitlines()],
            new[0][1] if new else None,
        )

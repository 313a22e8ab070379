"""What the assistant still has to say aloud, and what the caller is known to have heard."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from recourse.assistant import Reply
from recourse.voice.responses import ASKS_FOR_CONSENT, SLOW_REPLY
from recourse.voice.wording import codes_in, sentences


@dataclass(frozen=True)
class Line:
    """One sentence. It is heard once the page or the line reports that it has played to its end."""

    id: int
    text: str
    response: str = ""
    slowly: bool = False
    filler: bool = False
    # The references that the caller lacks if this line is cut off.
    leads_to: frozenset[str] = frozenset()


class Script:
    def __init__(self) -> None:
        self._ids = count(1)
        self._unheard: dict[int, Line] = {}
        self._sent: set[int] = set()
        self._owed: list[Line] = []
        self._closing_question: Line | None = None
        self._read_back_unheard: set[int] = set()
        self.question_displaced = False

    @property
    def finished(self) -> bool:
        return not self._unheard

    @property
    def read_back_heard(self) -> bool:
        """Whether a spoken yes could only be an answer to the whole of the latest read-back."""
        return not self._read_back_unheard and not self.question_displaced

    @property
    def ends_in_read_back(self) -> bool:
        """Whether the last thing said, or still to be said, is a read-back's question."""
        return self._closing_question is not None

    def add_replies(self, replies: Sequence[Reply]) -> None:
        """A reference that was cut off comes first, so that any question still comes last."""
        lines = [line for reply in replies for line in self._lines_of(reply)]
        given_anyway = {code for line in lines for code in line.leads_to}
        owed = [line for line in self._owed if not line.leads_to <= given_anyway]
        self._owed = []
        self._unheard |= {line.id: line for line in (*owed, *lines)}

    def add_aside(self, text: str, name: str, *, filler: bool = False, asks: bool = False) -> None:
        """Something that the call says by itself, which the conversation knows nothing of."""
        lines = [Line(next(self._ids), said, name, filler=filler) for said in sentences(text)]
        self._unheard |= {line.id: line for line in lines}
        # "Are you still there?" "Yes."
        if asks or "?" in text:
            self.question_displaced, self._closing_question = True, None

    def ask_again(self) -> None:
        """Repeats a read-back's closing question, if it has been played already."""
        if self.finished and self._closing_question:
            line = replace(self._closing_question, id=next(self._ids))
            self._unheard[line.id] = line
            self._read_back_unheard.add(line.id)

    def next_to_send(self) -> Line | None:
        line = next((line for line in self._unheard.values() if line.id not in self._sent), None)
        if line:
            self._sent.add(line.id)
        return line

    def played(self, line_id: int) -> None:
        if line_id in self._sent:
            self._unheard.pop(line_id, None)
            self._read_back_unheard.discard(line_id)

    def rewind(self) -> None:
        """Playback has stopped. If it resumes, it does so from the sentence that was cut."""
        self._sent.clear()

    def move_on(self) -> None:
        """The caller has taken the turn. Of what they did not hear, only references are kept."""
        self._owed += [line for line in self._unheard.values() if line.leads_to]
        self._unheard.clear()
        self._sent.clear()
        self._closing_question = None

    def _lines_of(self, reply: Reply) -> list[Line]:
        said = sentences(reply.text)
        is_read_back = reply.name.startswith(ASKS_FOR_CONSENT)
        gives_references = reply.protected and not is_read_back
        lines = [
            Line(
                next(self._ids),
                sentence,
                reply.name,
                slowly=reply.name == SLOW_REPLY,
                leads_to=frozenset(codes_in(" ".join(said[place:])) if gives_references else ()),
            )
            for place, sentence in enumerate(said)
        ]
        self._closing_question = lines[-1] if is_read_back else None
        if is_read_back:
            self._read_back_unheard = {line.id for line in lines}
            self.question_displaced = False
        return lines

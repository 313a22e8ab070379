"""One answer of a help page."""

from dataclasses import dataclass

from lib.filing import digest


@dataclass(frozen=True)
class Passage:
    """`text` is told word for word. Each of its `headings` is a way to ask for it.

    `section` names the headings above them, such as "Returns" above "How long does it take?".
    """

    headings: tuple[str, ...]
    text: str
    section: str = ""

    @property
    def key(self) -> str:
        """Names it in a reading, and changes if its words do."""
        return digest(*self.headings, self.text)[:16]


@dataclass(frozen=True)
class Match:
    """How well a passage fits a question, from 0 to about 1."""

    passage: Passage
    score: float

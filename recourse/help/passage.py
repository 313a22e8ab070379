"""One answer of a help page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Passage:
    """`text` is told word for word. Each of its `headings` is a way to ask for it.

    `section` names the headings above them, such as "Returns" above "How long does it take?".
    """

    headings: tuple[str, ...]
    text: str
    section: str = ""

"""What a page is made of, once its markup is gone."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

# The ranks, below h6, of what is a heading only by its looks.
LABEL, QUESTION = 7, 8

QUESTION_MARKER = re.compile(r"(?:Q|Question) ?\d* ?[:.)] *", re.IGNORECASE)
ANSWER_MARKER = re.compile(r"(?:A|Ans|Answer) ?\d* ?(?::|[.)](?= |$)) *", re.IGNORECASE)
_INVITATION = re.compile(r"\b(?:help|questions?)(?: you| with| today)*\?$", re.IGNORECASE)
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]")


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Line:
    """A paragraph, list item or table row. One with no text stands for an image or the like.

    `bold` is the part in bold that `text` opens with. `marker` is None outside a list.
    """

    text: str = ""
    bold: str = ""
    marker: str | None = None


@dataclass(frozen=True)
class Fold:
    """A `<details>`, or a `<dt>` and its `<dd>`: headings whose text has an end of its own."""

    headings: tuple[str, ...]
    blocks: Sequence[Block]


Block = Heading | Line | Fold


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]


def tidy(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub("", text).split())


def is_question(text: str) -> bool:
    """A page's "How can we help?" is its title, and no customer's question."""
    return text.endswith("?") and not _INVITATION.search(text)

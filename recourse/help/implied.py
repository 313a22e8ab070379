"""Finds the headings that a page shows without marking them: `Q:` lines and bold lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from recourse.help.blocks import (
    ANSWER_MARKER,
    LABEL,
    QUESTION,
    QUESTION_MARKER,
    Block,
    Heading,
    Line,
    is_question,
)

_LONGEST_LABEL = 80
_ANSWER_WITHIN = re.compile(r" (?=(?:A|Answer): )")
_REMARK = re.compile(
    r"(?:please )?(?:note|important|tip|warning|example|step \d+|yes|no)\b\W*(?:$|(?<=:) )",
    re.IGNORECASE,
)


def with_implied_headings(blocks: Sequence[Block], *, whole_page: bool) -> Iterator[Block]:
    """Bold is also used for stress, so it takes more than one bold line to divide an answer."""
    undivided = whole_page and sum(isinstance(block, Heading) for block in blocks) <= 1
    above = ""
    for is_heading, group in groupby(blocks, lambda block: isinstance(block, Heading)):
        stretch = list(group)
        if is_heading:
            yield from stretch
            above = stretch[-1].text if isinstance(stretch[-1], Heading) else ""
            continue
        lines = [block for block in stretch if isinstance(block, Line) and block.text]
        opens = bool(lines) and _stands_out(lines[0])
        several = sum(map(_stands_out, lines)) > 1
        bare = undivided and not above
        divided = bare or (several and (opens or undivided) and not is_question(above))
        yield from _divide(stretch, divided)


def _divide(stretch: Sequence[Block], divided: bool) -> Iterator[Block]:
    """A question in bold is a heading anywhere. Labels, and a list's questions, if `divided`."""
    just_asked = False
    for block in stretch:
        found: list[Block] = [block]
        if isinstance(block, Line):
            if QUESTION_MARKER.match(block.text):
                question, *answer = _ANSWER_WITHIN.split(block.text, maxsplit=1)
                found = [Heading(QUESTION, question), *map(Line, answer)]
            elif (question := _bold_question(block)) and (divided or block.marker is None):
                rest = block.text.removeprefix(question).lstrip(" :–—-")
                found = [Heading(QUESTION, question), *([Line(rest)] if rest else [])]
            elif divided and _is_label(block) and not just_asked:
                found = [Heading(LABEL, block.text.removesuffix(":"))]
        just_asked = isinstance(found[-1], Heading) and found[-1].level == QUESTION
        yield from found


def _stands_out(line: Line) -> bool:
    return bool(_is_label(line) or _bold_question(line) or QUESTION_MARKER.match(line.text))


def _bold_question(line: Line) -> str | None:
    if not line.bold or ANSWER_MARKER.match(line.text):
        return None
    question = line.bold.removesuffix("?") + "?"
    return question if line.text.startswith(question) else None


def _is_label(line: Line) -> bool:
    return (
        line.marker is None
        and 0 < len(line.bold) <= _LONGEST_LABEL
        and line.text in (line.bold, f"{line.bold}:")
        and not line.text.endswith((".", "!"))
        and not (_REMARK.match(line.text) or ANSWER_MARKER.match(line.text))
    )

"""Gathers a page's blocks under their headings, into passages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from recourse.help.blocks import (
    ANSWER_MARKER,
    LABEL,
    QUESTION,
    QUESTION_MARKER,
    Block,
    Fold,
    Heading,
    Line,
    is_question,
)
from recourse.help.implied import with_implied_headings
from recourse.help.passage import Passage


@dataclass
class Topic:
    """Headings, with the lines and the lesser topics under them. A page is a topic of level 0."""

    level: int = 0
    headings: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, self.lines))

    def passages(self, above: tuple[str, ...] = ()) -> Iterator[Passage]:
        if self.headings and self.text:
            yield Passage(tuple(dict.fromkeys(self.headings)), self.text, " > ".join(above))
        for topic in self.topics:
            yield from topic.passages((*above, *self.headings[-1:]))

    def without_text(self) -> Iterator[str]:
        for topic in self.topics:
            if not topic.text:
                yield from topic.headings[:-1] if topic.topics else topic.headings
            yield from topic.without_text()


def outline(blocks: Sequence[Block]) -> Topic:
    page = Topic()
    _fill(page, blocks, whole_page=True)
    return page


def _fill(root: Topic, blocks: Sequence[Block], *, whole_page: bool = False) -> None:
    path = [root]
    for block in with_implied_headings(blocks, whole_page=whole_page):
        if isinstance(block, Heading):
            _open(path, block)
        elif isinstance(block, Fold):
            _add_fold(path[-1], block)
        else:
            _add_line(path[-1], block)


def _open(path: list[Topic], heading: Heading) -> None:
    last = path[-1]
    if len(path) > 1 and last.level == heading.level and not (last.lines or last.topics):
        last.headings.append(_unmarked(heading.text))
        return
    higher = [path[0], *(topic for topic in path[1:] if topic.level < heading.level)]
    if heading.level >= LABEL and _is_part_of_an_answer(higher[-1], [heading.text]):
        last.lines.append(heading.text)
        return
    topic = Topic(heading.level, [_unmarked(heading.text)])
    higher[-1].topics.append(topic)
    path[:] = [*higher, topic]


def _add_fold(parent: Topic, fold: Fold) -> None:
    if _is_part_of_an_answer(parent, fold.headings):
        parent.lines += fold.headings
        _fill(parent, fold.blocks)
    else:
        parent.topics.append(Topic(QUESTION, list(map(_unmarked, fold.headings))))
        _fill(parent.topics[-1], fold.blocks)


def _add_line(topic: Topic, line: Line) -> None:
    marker = None if any(topic.lines) else ANSWER_MARKER.match(line.text)
    # Under any other heading, "A." may be the first of several options.
    if marker and (":" in marker[0] or topic.level == QUESTION):
        topic.lines.append(line.text[marker.end() :])
    else:
        topic.lines.append(line.text and (line.marker or "") + line.text)


def _is_part_of_an_answer(parent: Topic, headings: Sequence[str]) -> bool:
    """As "Phone" and "Email" are, under "How do I reach you?"."""
    asks = any(text.endswith("?") or QUESTION_MARKER.match(text) for text in headings)
    return not asks and any(map(is_question, parent.headings))


def _unmarked(heading: str) -> str:
    marker = QUESTION_MARKER.match(heading)
    return (heading[marker.end() :] or heading) if marker else heading

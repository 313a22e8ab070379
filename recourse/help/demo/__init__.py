"""The help page of the demo's made-up bank and shop."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from lib.policy import Line
from recourse.help.markdown import read_markdown
from recourse.help.outline import outline
from recourse.help.passage import Passage


def demo_passages(lines: Iterable[Line]) -> tuple[Passage, ...]:
    files = (Path(__file__).with_name(f"{line}.md") for line in lines)
    pages = (outline(read_markdown(file.read_text("utf-8")).blocks) for file in files)
    return tuple(passage for page in pages for passage in page.passages())

"""Puts a help page into the journal: a company's own, or the demo's."""

from __future__ import annotations

from collections.abc import Sequence

from recourse.help.demo import demo_passages
from recourse.help.passage import Passage
from recourse.journal import Journal


def publish(journal: Journal, passages: Sequence[Passage], *, demo: bool = False) -> None:
    journal.help_page.replace(passages, demo=demo)


def publish_demo(journal: Journal) -> None:
    """Run at every start of the demo, so that its page follows the release and the open lines."""
    stored, passages = journal.help_page.get(), demo_passages(journal.settings.open_lines)
    if stored is None or (stored.demo and stored.passages != passages):
        publish(journal, passages, demo=True)

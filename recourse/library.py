"""Stores a help page, and keeps a process's index of it in step with what is stored."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Sequence
from contextlib import suppress

from lib.policy import Line
from recourse.errors import StoreUnavailable
from recourse.help.demo import demo_passages
from recourse.help.passage import Passage
from recourse.journal.help_page import HelpPage, StoredPage
from recourse.understanding.searching.index import Index, meanings_of, search_encoder


def shelve(page: HelpPage, passages: Sequence[Passage], *, demo: bool = False) -> None:
    """Stores the passages with their embeddings, so that no server has to make those."""
    if encoder := search_encoder():
        page.replace(passages, encoder.fingerprint, meanings_of(passages, encoder), demo=demo)
    else:
        page.replace(passages, demo=demo)


def shelve_demo(page: HelpPage, lines: Sequence[Line]) -> None:
    """Run at every start of the demo, so that its page follows the release and the open lines."""
    stored, passages = page.get(), demo_passages(lines)
    if stored is None or (stored.demo and stored.passages != passages):
        shelve(page, passages, demo=True)


class Library:
    def __init__(self, page: HelpPage) -> None:
        self._page, self._loading = page, threading.Lock()
        self._held: tuple[str, Index] | None = None

    def index(self) -> Index | None:
        """None if there is no help page. It blocks."""
        if (version := self._page.version()) is None:
            return None
        with self._loading:
            if not (self._held and self._held[0] == version) and (stored := self._page.get()):
                self._held = stored.version, self._indexed(stored)
            return self._held[1] if self._held else None

    async def consult(self) -> Index | None:
        """A journal that cannot be read has no page. The turn's action will say what is wrong."""
        with suppress(StoreUnavailable):
            return await asyncio.to_thread(self.index)
        return None

    def _indexed(self, stored: StoredPage) -> Index:
        encoder, meanings = search_encoder(), stored.meanings
        if encoder and encoder.fingerprint != stored.encoder:
            meanings = meanings_of(stored.passages, encoder)
            self._page.keep_meanings(stored.version, encoder.fingerprint, meanings)
        return Index(stored.passages, encoder, meanings)

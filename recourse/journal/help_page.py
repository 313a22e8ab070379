"""The company's help page. It is kept here, so that it needs no case service of ours."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import sqlalchemy as sa

from lib.filing import digest
from recourse.database import Database
from recourse.help.passage import Passage
from recourse.journal.schema import help_pages

_IMPORTED = sa.not_(help_pages.c.demo)


@dataclass(frozen=True)
class StoredPage:
    """`meanings` are the passages' embeddings, as the `encoder` of that fingerprint made them."""

    version: str
    passages: tuple[Passage, ...]
    encoder: str | None
    meanings: bytes | None
    demo: bool = False


class HelpPage:
    """Only the demo sees the demo's page, which a database may still hold after going live."""

    def __init__(self, database: Database, *, in_demo: bool = False) -> None:
        self._database = database
        self._page = sa.select(help_pages).where(sa.true() if in_demo else _IMPORTED)
        self._version = self._page.with_only_columns(help_pages.c.version)

    def version(self) -> str | None:
        with self._database.read() as connection:
            return connection.scalar(self._version)

    def get(self) -> StoredPage | None:
        with self._database.read() as connection:
            row = connection.execute(self._page).first()
        if row is None:
            return None
        passages = (Passage(tuple(p["headings"]), p["text"], p["section"]) for p in row.passages)
        return StoredPage(row.version, tuple(passages), row.encoder, row.meanings, row.demo)

    def replace(
        self,
        passages: Sequence[Passage],
        encoder: str | None = None,
        meanings: bytes | None = None,
        *,
        demo: bool = False,
    ) -> None:
        """The demo's page never replaces an imported one."""
        plain = [asdict(passage) for passage in passages]
        row = {"version": digest(repr(plain)), "passages": plain, "demo": demo}
        with self._database.write(lock="help page") as connection:
            if demo and connection.scalar(sa.exists().where(_IMPORTED).select()):
                return
            connection.execute(help_pages.delete())
            connection.execute(
                help_pages.insert(), row | {"encoder": encoder, "meanings": meanings}
            )

    def keep_meanings(self, version: str, encoder: str, meanings: bytes) -> None:
        """Does nothing if the page has been replaced meanwhile."""
        update = help_pages.update().filter_by(version=version)
        with self._database.write(lock="help page") as connection:
            connection.execute(update.values(encoder=encoder, meanings=meanings))

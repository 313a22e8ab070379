"""The company's help page. It is kept here, so that it needs no case service of ours."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import sqlalchemy as sa

from lib.filing import digest
from recourse.database import Database
from recourse.help.passage import Passage
from recourse.journal.schema import help_pages

_VERSION = sa.select(help_pages.c.version)


@dataclass(frozen=True)
class StoredPage:
    """`meanings` are the passages' embeddings, as the `encoder` of that fingerprint made them."""

    version: str
    passages: tuple[Passage, ...]
    encoder: str | None
    meanings: bytes | None


class HelpPage:
    def __init__(self, database: Database) -> None:
        self._database = database

    def version(self) -> str | None:
        with self._database.read() as connection:
            return connection.scalar(_VERSION)

    def get(self) -> StoredPage | None:
        with self._database.read() as connection:
            row = connection.execute(sa.select(help_pages)).first()
        if row is None:
            return None
        passages = (Passage(tuple(p["headings"]), p["text"], p["section"]) for p in row.passages)
        return StoredPage(row.version, tuple(passages), row.encoder, row.meanings)

    def replace(
        self, passages: Sequence[Passage], encoder: str | None = None, meanings: bytes | None = None
    ) -> None:
        plain = [asdict(passage) for passage in passages]
        row = {"version": digest(repr(plain)), "passages": plain}
        with self._database.write(lock="help page") as connection:
            connection.execute(help_pages.delete())
            connection.execute(
                help_pages.insert(), row | {"encoder": encoder, "meanings": meanings}
            )

    def keep_meanings(self, version: str, encoder: str, meanings: bytes) -> None:
        """Does nothing if the page has been replaced meanwhile."""
        update = help_pages.update().filter_by(version=version)
        with self._database.write(lock="help page") as connection:
            connection.execute(update.values(encoder=encoder, meanings=meanings))

"""Empty SQLite stores, migrated once in each process and then copied."""

import tempfile
from functools import cache
from pathlib import Path

from recourse.database import Database


def open_store(schema, state, url=None):
    if not url:
        lay_store(schema, state)
    return Database.open(schema, state, url)


def lay_store(schema, state):
    if not (file := state / f"{schema.name}.db").exists():
        state.mkdir(parents=True, exist_ok=True)
        file.write_bytes(_migrated(schema))


@cache
def _migrated(schema):
    with tempfile.TemporaryDirectory() as folder:
        database = Database.open(schema, Path(folder))
        database.close()
        return database.file.read_bytes()

"""The design with one part taken out, to show that the simulation can fail."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import AbstractContextManager
from unittest.mock import patch

import sqlalchemy as sa

from actions.common import gate
from actions.common.turn import Turn
from bench.faults.stores import FaultyJournal
from lib import return_rules
from lib.filing import Filing, digest
from recourse.case_service.client import CaseClient, Exchange
from recourse.journal import Journal, schema
from recourse.journal.attempt import Attempt, Authority
from recourse.journal.attempts import Attempts, Consented

_UNSPENT = itertools.count()
_BEGIN_ALL = Attempts.begin_all


def _one_at_a_time(attempts: Attempts, group: Sequence[Consented]) -> list[tuple[Attempt, bool]]:
    return [_BEGIN_ALL(attempts, [member])[0] for member in group]


# What each safeguard rests on, and a stand-in that does without it.
PATCHES = {
    "foreign-words": (gate, "agreed_up_to", lambda text, *_: len(text)),
    "cut-off": (Turn, "was_cut_off", lambda turn: False),
    "same-read-back": (gate, "_reads_back", lambda *_: True),
    "single-use": (gate, "digest", lambda *_: str(next(_UNSPENT))),
    "one-transaction": (Attempts, "begin_all", _one_at_a_time),
    "units-left": (return_rules, "units_left", lambda item, *_: item.quantity),
}
MUTATIONS = ("unique-constraint", "write-ahead", "key-reuse", "consent-window", *PATCHES)


def patched(safeguard: str) -> AbstractContextManager[object]:
    return patch.object(*PATCHES[safeguard])


def tables_without_the_unique_constraint() -> sa.MetaData:
    tables = sa.MetaData()
    for table in schema.metadata.sorted_tables:
        copy = table.to_metadata(tables)
        copy.constraints -= {c for c in copy.constraints if c.name == "one_live_attempt"}
    return tables


def journal_after_sending(journal: Journal, database: FaultyJournal) -> None:
    """A new attempt is held in memory, and reaches the journal only with its first answer."""
    begin, record = journal.attempts.begin, journal.attempts.record
    held: dict[str, tuple[object, ...]] = {}

    def begin_in_memory(filing: Filing, authority: Authority) -> tuple[Attempt, bool]:
        attempt, is_new = begin(filing, authority)
        if is_new:
            taken = "DELETE FROM attempts WHERE digest = ? RETURNING *"
            (held[attempt.digest],) = database.rows(taken, attempt.digest)
        return attempt, is_new

    def record_late(attempt: Attempt, operation: str, exchange: Exchange, actor: str) -> bool:
        if row := held.pop(attempt.digest, None):
            database.rows(
                f"INSERT OR IGNORE INTO attempts VALUES ({','.join('?' * len(row))})", *row
            )
        return record(attempt, operation, exchange, actor)

    vars(journal.attempts).update(begin=begin_in_memory, record=record_late)


def new_key_for_each_resend(client: CaseClient) -> None:
    sent: set[str] = set()
    fresh = itertools.count()

    def write(full: str, key: str, filing: Filing) -> Exchange:
        wire_key = digest(full, str(next(fresh))) if full in sent else full
        sent.add(full)
        return CaseClient.write(client, wire_key, key, filing)

    vars(client).update(write=write)

"""A chat as its page shows it: the transcript, and what was said or added between its turns."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import sqlalchemy as sa

from recourse.channel.buttons import buttons_for
from recourse.channel.replies import Reply
from recourse.chat.visitors import Visitor
from recourse.engine.domain import Domain
from recourse.journal import Journal
from recourse.journal.schema import attempts, chat_lines

TURNS_SHOWN = 100
_OWN_REFERENCE = re.compile(r"\b[A-Z0-9]{1,8}-(?:DSP|BLK|RMA|DSK|RDK)-[A-Z0-9]+\b")
_FILED_HERE = sa.select(attempts.c.reference).filter_by(conversation_id=sa.bindparam("id"))
_LINES = sa.select(chat_lines).filter_by(sender=sa.bindparam("sender"))


@dataclass(frozen=True)
class Entry:
    """A person's reply has their `name` and its `ticket`, and the answer to it has the `ticket`."""

    who: Literal["you", "assistant", "person"]
    text: str
    id: str = ""
    at: float = 0
    name: str | None = None
    ticket: str | None = None
    message_id: str | None = None
    file: dict[str, str] | None = None
    references: Sequence[str] = ()
    buttons: Sequence[dict[str, str]] = field(default_factory=list)


class Feed:
    def __init__(self, journal: Journal, domain: Domain) -> None:
        self._journal, self._domain = journal, domain

    def conversation_id(self, visitor: Visitor) -> str:
        known = self._journal.conversations.of(visitor.sender)
        return known.conversation_id if known else visitor.sender

    def entries(self, visitor: Visitor) -> list[Entry]:
        conversation_id = self.conversation_id(visitor)
        turns = self._journal.conversations.latest(conversation_id, TURNS_SHOWN)
        with self._journal.database.read() as connection:
            lines = connection.execute(_LINES.order_by(chat_lines.c.id), {"sender": visitor.sender})
            between = [Entry(**row.line | {"id": f"line-{row.id}", "at": row.at}) for row in lines]
            filed = [*filter(None, connection.scalars(_FILED_HERE, {"id": conversation_id}))]
        since = turns[0].at if len(turns) == TURNS_SHOWN else 0
        entries = sorted([*_of_turns(turns), *between], key=lambda entry: entry.at)
        entries = [_with_references(entry, filed) for entry in entries if entry.at >= since]
        last = last_word(entries)
        return [self._with_buttons(entry, entry is last) for entry in entries]

    def add_in(
        self, connection: sa.Connection, visitor: Visitor, customer_id: str | None, entry: Entry
    ) -> None:
        line = {name: value for name, value in vars(entry).items() if value} | {"text": entry.text}
        whose = {"sender": visitor.sender, "customer_id": customer_id or visitor.signed_in}
        connection.execute(chat_lines.insert(), whose | {"at": self._journal.clock(), "line": line})

    def add_once(self, visitor: Visitor, customer_id: str | None, entry: Entry) -> None:
        with self._journal.database.write(lock=f"chat:{visitor.sender}") as connection:
            lines = connection.execute(_LINES, {"sender": visitor.sender})
            if all(row.line.get("message_id") != entry.message_id for row in lines.all()):
                self.add_in(connection, visitor, customer_id, entry)

    def _with_buttons(self, entry: Entry, is_last: bool) -> Entry:
        if not (is_last and is_a_turns_reply(entry)):
            return entry if is_last else replace(entry, buttons=[])
        question = self._domain.named(Reply(entry.text.rpartition("\n")[2]))
        return replace(entry, buttons=buttons_for(question.text, question.name))


def last_word(entries: Sequence[Entry]) -> Entry | None:
    """What a message that is sent now would answer. A photo in between changes nothing."""
    return next((entry for entry in reversed(entries) if not entry.file), None)


def is_a_turns_reply(entry: Entry) -> bool:
    return entry.id.startswith("reply-")


def _of_turns(turns: Sequence[sa.Row[tuple[object, ...]]]) -> Iterator[Entry]:
    for turn in turns:
        yield Entry("you", turn.said, f"said-{turn.id}", turn.at, message_id=turn.message_id)
        if turn.replied:
            yield Entry("assistant", turn.replied, f"reply-{turn.id}", turn.at)


def _with_references(entry: Entry, filed: Sequence[str]) -> Entry:
    """A team's own case service may draw references of any shape."""
    if entry.who != "assistant":
        return entry
    found = [*_OWN_REFERENCE.findall(entry.text), *(r for r in filed if r in entry.text)]
    return replace(entry, references=list(dict.fromkeys(found)))

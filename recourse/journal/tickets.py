"""Desk tickets: one open ticket for each matter, and a note for all that happens to it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any

import sqlalchemy as sa

from lib.filing import digest
from lib.policy import Line
from recourse.database import Database
from recourse.journal.outbox import Outbox
from recourse.journal.schema import ticket_notes, tickets
from recourse.settings import Settings

CUSTOMER, ASSISTANT, RECONCILER = "customer", "assistant", "reconciler"

_OPEN = sa.select(tickets).where(tickets.c.open_matter == sa.bindparam("matter"))
_BY_REFERENCE = sa.select(tickets).where(tickets.c.reference == sa.bindparam("reference"))
_FIRST_NOTICE = sa.select(sa.func.min(tickets.c.opened_at)).where(
    tickets.c.customer_id == sa.bindparam("customer_id"),
    tickets.c.subject_id == sa.bindparam("subject_id"),
)
_CUSTOMER_WROTE = sa.select(
    sa.exists().where(
        ticket_notes.c.ticket == sa.bindparam("ticket"), ticket_notes.c.author == CUSTOMER
    )
)
_UPDATE = tickets.update().where(tickets.c.reference == sa.bindparam("of"))
_INSERT, _INSERT_NOTE = tickets.insert(), ticket_notes.insert()


@dataclass(frozen=True)
class Matter:
    """What a ticket is about. `key` is the same whenever the same matter comes up again."""

    key: str
    line: Line
    topic: str
    conversation_id: str
    customer_id: str | None = None
    customer_name: str | None = None
    contact: str | None = None
    digest: str | None = None
    urgent: bool = False
    subject_id: str | None = None
    card_kind: str | None = None


@dataclass(frozen=True)
class Note:
    author: str
    act: str
    text: str
    conversation_id: str | None = None


@dataclass(frozen=True)
class Ticket:
    reference: str
    line: Line
    topic: str
    open_matter: str | None
    digest: str | None
    customer_id: str | None
    customer_name: str | None
    contact: str | None
    conversation_id: str
    needs_person: bool
    opened_at: float
    reply_by: float
    resolved_at: float | None
    urgent: bool = False
    subject_id: str | None = None
    card_kind: str | None = None

    @property
    def status(self) -> str:
        return "open" if self.resolved_at is None else "resolved"

    def matter(self, conversation_id: str) -> Matter | None:
        """What it is about, for as long as it is open."""
        if self.open_matter is None:
            return None
        who = self.customer_id, self.customer_name, self.contact
        return Matter(self.open_matter, self.line, self.topic, conversation_id, *who, self.digest)


class Tickets:
    """Methods ending in `_in` join a transaction that already holds the matter's lock."""

    def __init__(
        self, database: Database, settings: Settings, clock: Callable[[], float], outbox: Outbox
    ) -> None:
        self._database, self._settings, self._clock = database, settings, clock
        self._outbox = outbox

    def get(self, reference: str) -> Ticket | None:
        with self._database.read() as connection:
            return _ticket(connection, _BY_REFERENCE, reference=reference)

    def open_about(self, matter_key: str) -> Ticket | None:
        with self._database.read() as connection:
            return _ticket(connection, _OPEN, matter=matter_key)

    def first_notice(self, customer_id: str, subject_id: str) -> float | None:
        """When a ticket was first opened about this charge or item, resolved since or not."""
        with self._database.read() as connection:
            about = {"customer_id": customer_id, "subject_id": subject_id}
            opened_at: float | None = connection.scalar(_FIRST_NOTICE, about)
        return opened_at

    def hand_to_person(self, matter: Matter, note: Note) -> Ticket:
        """Opens the matter's ticket, or adds to it. Either way only a person can resolve it."""
        with self._database.write(lock=matter.key) as connection:
            return self.open_in(connection, matter, note, needs_person=True)

    def add_note(self, reference: str, note: Note) -> None:
        with self._database.write() as connection:
            self._note(connection, reference, note)

    def set_contact(self, reference: str, contact: str) -> None:
        with self._database.write() as connection:
            connection.execute(_UPDATE, {"of": reference, "contact": contact})

    def resolve(self, reference: str, note: Note) -> bool:
        """False if the ticket is not open, for instance because a colleague was quicker."""
        ticket = self.get(reference)
        if ticket is None or ticket.open_matter is None:
            return False
        with self._database.write(lock=ticket.open_matter) as connection:
            current = _ticket(connection, _OPEN, matter=ticket.open_matter)
            if current is None or current.reference != reference:
                return False
            self._resolve(connection, ticket, note)
        return True

    def open_in(
        self, connection: sa.Connection, matter: Matter, note: Note, *, needs_person: bool
    ) -> Ticket:
        ticket = _ticket(connection, _OPEN, matter=matter.key)
        if ticket and not needs_person:
            return ticket
        if ticket:
            contact = joined_contacts(matter.contact, ticket.contact)
            urgent = ticket.urgent or matter.urgent
            changes: dict[str, Any] = {"needs_person": True, "contact": contact, "urgent": urgent}
            connection.execute(_UPDATE, changes | {"of": ticket.reference})
            ticket = replace(ticket, **changes)
        else:
            ticket = self._insert(connection, matter, needs_person)
        self._note(connection, ticket.reference, note)
        return ticket

    def close_in(self, connection: sa.Connection, matter_key: str, note: Note) -> None:
        """Resolves the matter's ticket, unless it holds something more for a person."""
        ticket = _ticket(connection, _OPEN, matter=matter_key)
        if ticket and ticket.needs_person:
            self._note(connection, ticket.reference, Note(note.author, "note", note.text))
        elif ticket:
            self._resolve(connection, ticket, note)

    def decide_in(self, connection: sa.Connection, matter_key: str, note: Note) -> None:
        """Notes the decision that the ticket waited for. It stays if the customer has said more."""
        if ticket := _ticket(connection, _OPEN, matter=matter_key):
            said_more = connection.scalar(_CUSTOMER_WROTE, {"ticket": ticket.reference})
            connection.execute(_UPDATE, {"of": ticket.reference, "needs_person": bool(said_more)})
            self._note(connection, ticket.reference, note)

    def is_open_in(self, connection: sa.Connection, matter_key: str) -> bool:
        return _ticket(connection, _OPEN, matter=matter_key) is not None

    def _insert(self, connection: sa.Connection, matter: Matter, needs_person: bool) -> Ticket:
        now, prefix = self._clock(), self._settings.policy.desk_prefix(matter.line)
        drawn = digest(matter.key, str(now))
        while _ticket(connection, _BY_REFERENCE, reference=f"{prefix}-{drawn[:8]}"):
            drawn = digest(drawn)
        about = asdict(matter)
        ticket = Ticket(
            reference=f"{prefix}-{drawn[:8]}",
            open_matter=about.pop("key"),
            needs_person=needs_person,
            opened_at=now,
            reply_by=now + self._settings.desk_reply_hours * 3600,
            resolved_at=None,
            **about,
        )
        connection.execute(_INSERT, asdict(ticket))
        self._announce(connection, "ticket.opened", ticket)
        return ticket

    def _resolve(self, connection: sa.Connection, ticket: Ticket, note: Note) -> None:
        closed = {"of": ticket.reference, "open_matter": None, "resolved_at": self._clock()}
        connection.execute(_UPDATE, closed)
        self._note(connection, ticket.reference, note)
        self._announce(connection, "ticket.resolved", ticket)

    def _note(self, connection: sa.Connection, reference: str, note: Note) -> None:
        connection.execute(_INSERT_NOTE, asdict(note) | {"ticket": reference, "at": self._clock()})

    def _announce(self, connection: sa.Connection, event: str, ticket: Ticket) -> None:
        about = {"reference": ticket.reference, "line": ticket.line, "topic": ticket.topic}
        whose = {"customer_id": ticket.customer_id, "urgent": ticket.urgent}
        self._outbox.add(connection, event, ticket.reference, **whose, **about)


def joined_contacts(*contacts: str | None) -> str | None:
    """Every way to reach someone, once each. The first given comes first."""
    ways = (way for contact in contacts if contact for way in contact.split(", "))
    return ", ".join(dict.fromkeys(ways)) or None


def _ticket(connection: sa.Connection, query: sa.Select[Any], **values: str) -> Ticket | None:
    row = connection.execute(query, values).first()
    return Ticket(*row) if row else None

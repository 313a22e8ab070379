"""What staff and a customer say to each other on a ticket, and who each of them is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

import sqlalchemy as sa

from recourse.database import Database
from recourse.errors import RecourseError
from recourse.journal.news import News, Tidings
from recourse.journal.outbox import Outbox
from recourse.journal.schema import exceptions, ticket_notes, tickets
from recourse.journal.tickets import (
    ASSISTANT,
    CUSTOMER,
    Matter,
    Note,
    Ticket,
    Tickets,
    is_repeat,
    joined_contacts,
)

EXCEPTION_DAYS = 14
REPLIED = "replied"
_e = exceptions.c


class Taken(RecourseError):
    """A colleague has the ticket."""

    def __init__(self, owner: str) -> None:
        super().__init__(f"{owner} has taken this ticket")


class Correspondence:
    def __init__(
        self,
        database: Database,
        clock: Callable[[], float],
        desk: Tickets,
        news: News,
        mail: Outbox,
    ) -> None:
        self._database, self._clock = database, clock
        self._tickets, self._news, self._mail = desk, news, mail

    def take(self, reference: str, name: str, seen_owner: str | None) -> None:
        """Raises Taken if it has changed hands since `seen_owner` was shown to have it."""
        with self._tickets.held(reference) as (connection, ticket):
            if ticket.owner not in (None, name, seen_owner):
                raise Taken(ticket.owner or "")
            self._take_in(connection, ticket, name)

    def give_back(self, reference: str, name: str) -> None:
        """Raises Taken if it is somebody else's by now."""
        with self._tickets.held(reference) as (connection, ticket):
            if ticket.owner not in (None, name):
                raise Taken(ticket.owner or "")
            if ticket.owner:
                self._tickets.change_in(connection, ticket, owner=None)
                self._tickets.note_in(connection, reference, Note(name, "released", ""))

    def reply(
        self, reference: str, note: Note, *, resolves: bool = False, address: int | None = 0
    ) -> None:
        """Whoever answers first has the ticket. Raises Taken for anybody else.

        `address` is which of the ticket's `addresses` to use, if no account has one.
        """
        with self._tickets.held(reference) as (connection, ticket):
            if ticket.open_matter and ticket.owner not in (None, note.author):
                raise Taken(ticket.owner or "")
            if not is_repeat(connection, note):
                ticket = self._answered_in(connection, ticket, replace(note, act=REPLIED), address)
            if resolves and ticket.open_matter:
                self._tickets.resolve_in(connection, ticket, Note(note.author, "resolved", ""))

    def make_exception(self, reference: str, subject_id: str, note: Note) -> None:
        """It files nothing: the customer is told, and must still confirm a read-back."""
        with self._tickets.held(reference) as (connection, ticket):
            if is_repeat(connection, note):
                return
            about = {"customer_id": ticket.customer_id, "subject_id": subject_id}
            lapses_at = self._clock() + EXCEPTION_DAYS * 86400
            connection.execute(exceptions.delete().filter_by(**about))
            row = about | {"ticket": reference, "lapses_at": lapses_at}
            connection.execute(exceptions.insert(), row)
            self._answered_in(connection, ticket, note, 0, subject_id)

    def exception_for(self, customer_id: str, subject_id: str) -> str | None:
        """The ticket on which one was made, while it lasts."""
        query = sa.select(_e.ticket).filter_by(customer_id=customer_id, subject_id=subject_id)
        with self._database.read() as connection:
            found: str | None = connection.scalar(query.where(_e.lapses_at > self._clock()))
        return found

    def hear(self, reference: str, note: Note, contact: str | None = None) -> Ticket:
        """The customer's words. They reopen a ticket that was resolved."""
        with self._tickets.held(reference) as (connection, ticket):
            if is_repeat(connection, note):
                return ticket
            contact = joined_contacts(ticket.contact, contact)
            return self._tickets.wake_in(connection, ticket, note, contact=contact)

    def name_stranger(self, reference: str, name: str) -> None:
        with self._tickets.held(reference) as (connection, ticket):
            if ticket.customer_id is None:
                self._tickets.change_in(connection, ticket, customer_name=name)

    def opened_by_a_stranger(self, conversation_id: str, since: float) -> list[str]:
        query = sa.select(tickets.c.reference).where(tickets.c.opened_at >= since)
        with self._database.read() as connection:
            theirs = query.filter_by(conversation_id=conversation_id, customer_id=None)
            return list(connection.scalars(theirs))

    def identify(self, who: Matter, references: Iterable[str], *, any_line: bool = False) -> None:
        """A caller who has verified owns what they opened, or joined, as a stranger."""
        whose = {"customer_id": who.customer_id, "order_id": who.order_id, "line": who.line}
        for reference in references:
            with self._tickets.held(reference) as (connection, ticket):
                if ticket.customer_id or not (any_line or ticket.line == who.line):
                    continue
                contact = joined_contacts(ticket.contact, who.contact)
                known = {"customer_name": who.customer_name, "contact": contact}
                # Or the next stranger in that conversation would be given this ticket.
                known["open_matter"] = ticket.open_matter and f"{ticket.open_matter}:{reference}"
                self._tickets.change_in(connection, ticket, **whose, **known)
                self._tickets.note_in(connection, reference, Note(ASSISTANT, "verified", ""))
                self._news.readdress(connection, reference, **whose)

    def latest_from_customer(self, reference: str) -> int:
        """The id of their last words, by which a page knows that it has not shown them."""
        c = ticket_notes.c
        query = sa.select(sa.func.max(c.id)).filter_by(
            ticket=reference, author=CUSTOMER, act="said"
        )
        with self._database.read() as connection:
            return connection.scalar(query) or 0

    def note(self, note_id: int) -> sa.Row[tuple[object, ...]] | None:
        with self._database.read() as connection:
            return connection.execute(sa.select(ticket_notes).filter_by(id=note_id)).first()

    def last_reply(self, reference: str) -> Note | None:
        c = ticket_notes.c
        query = sa.select(c.author, c.act, c.text).filter_by(ticket=reference, act=REPLIED)
        with self._database.read() as connection:
            row = connection.execute(query.order_by(c.id.desc()).limit(1)).first()
        return Note(*row) if row else None

    def _answered_in(
        self,
        connection: sa.Connection,
        ticket: Ticket,
        note: Note,
        address: int | None,
        excepted: str | None = None,
    ) -> Ticket:
        if ticket.owner is None:
            ticket = self._take_in(connection, ticket, note.author)
        number = self._tickets.note_in(connection, ticket.reference, note)
        whose = ticket.reference, ticket.line, ticket.customer_id
        about = excepted or ticket.subject_id, ticket.order_id
        tidings = Tidings("exception" if excepted else "reply", *whose, *about, number)
        self._news.add(connection, tidings)
        occasion = f"{ticket.reference}:{number}"
        self._mail.add(
            connection, tidings.kind, occasion, note=number, subject_id=excepted, address=address
        )
        return self._tickets.change_in(connection, ticket, answered_at=self._clock())

    def _take_in(self, connection: sa.Connection, ticket: Ticket, name: str) -> Ticket:
        if ticket.owner == name:
            return ticket
        taken = Note(name, "took", f"From {ticket.owner}." if ticket.owner else "")
        self._tickets.note_in(connection, ticket.reference, taken)
        return self._tickets.change_in(connection, ticket, owner=name)

"""All that the journal holds about one ticket or filing, gathered for its page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

import sqlalchemy as sa

from recourse.desk import decisions, queries, wording
from recourse.desk.queries import Rows
from recourse.journal import Journal
from recourse.journal.attachments import Attachment
from recourse.journal.attempt import Attempt
from recourse.journal.attempts import NEEDS_STAFF
from recourse.journal.correspondence import REPLIED
from recourse.journal.deadlines import Deadlines, Schedule
from recourse.journal.schema import exchanges, ticket_notes, tickets
from recourse.journal.tickets import ASSISTANT, CUSTOMER, Ticket


@dataclass(frozen=True)
class Event:
    """A write or a lookup has an `outcome`, and a note has none."""

    at: float
    actor: str
    act: str
    text: str = ""
    outcome: str | None = None


@dataclass(frozen=True)
class Dossier:
    """`timeline` holds runs of like events, since an outage can leave hundreds of lookups."""

    ticket: Ticket | None
    attempt: Attempt | None
    other_tickets: Sequence[str]
    words: Sequence[Event]
    timeline: Sequence[Sequence[Event]]
    transcripts: Sequence[Rows]
    subject_id: str | None
    rest_of_group: Sequence[Attempt]
    schedule: Schedule | None
    unheard: int

    @property
    def where_to_look(self) -> str | None:
        """What the case service asks a person to check, until one has, or the filing settles."""
        if self.attempt is None or self.attempt.state != "pending":
            return None
        # A time-out in between says nothing either way.
        told = [run[-1] for run in self.timeline if run[-1].outcome not in (None, "pending")]
        return told[-1].text if told and told[-1].outcome == NEEDS_STAFF else None

    @property
    def customer(self) -> dict[str, str | None]:
        sources = (self.ticket, self.attempt.matter() if self.attempt else None)
        return {
            name: next(filter(None, (getattr(source, name, None) for source in sources)), None)
            for name in ("customer_name", "customer_id", "contact")
        }


def gather(journal: Journal, ticket: Ticket | None, attempt: Attempt | None) -> Dossier:
    reference, digest = ticket.reference if ticket else "", attempt.digest if attempt else ""
    with journal.database.read() as connection:
        notes = connection.execute(
            sa.select(ticket_notes).filter_by(ticket=reference).order_by(ticket_notes.c.id)
        ).all()
        sent = connection.execute(
            sa.select(exchanges).filter_by(digest=digest).order_by(exchanges.c.id)
        ).all()
        siblings = connection.execute(
            sa.select(tickets).filter_by(digest=digest).order_by(tickets.c.opened_at)
        ).all()
    row = queries.ticket_row(journal.database, reference) if ticket else None
    deadlines = Deadlines(journal.settings, journal.clock())
    schedule = (
        deadlines.of_filing(attempt) if attempt else deadlines.of_ticket(row) if row else None
    )
    was_held = any(sibling.topic == "approval" for sibling in siblings)
    noted = [Event(note.at, note.author, note.act, note.text) for note in notes]
    events = sorted([*_filing_events(attempt, sent, was_held), *noted], key=attrgetter("at"))
    runs = groupby(events, attrgetter("actor", "act", "text", "outcome"))
    spoken_in = [
        attempt.filing.conversation_id if attempt else None,
        ticket.conversation_id if ticket else None,
        *(note.conversation_id for note in notes),
    ]
    transcripts = map(journal.conversations.transcript, dict.fromkeys(filter(None, spoken_in)))
    return Dossier(
        ticket,
        attempt,
        other_tickets=[each.reference for each in siblings if each.reference != reference],
        words=[e for e in noted if e.text and (e.actor == CUSTOMER or e.act == REPLIED)],
        timeline=[list(run) for _, run in runs],
        transcripts=[turns for turns in transcripts if turns],
        subject_id=row.subject_id if row else None,
        rest_of_group=queries.rest_of_group(journal.database, attempt) if attempt else [],
        schedule=schedule,
        unheard=len(journal.news.of_ticket(reference)),
    )


def case_timeline(
    filings: Sequence[Attempt], acts: Rows, files: Sequence[Attachment]
) -> list[list[Event]]:
    events = [
        *(Event(a.created_at, CUSTOMER, _asked(a), outcome=a.state) for a in filings),
        *(Event(row.at, row.actor, _decided(row.act), row.text, row.outcome) for row in acts),
        *(Event(file.at, CUSTOMER, "attached", file.name) for file in files),
    ]
    return [[event] for event in sorted(events, key=attrgetter("at"))]


def _asked(attempt: Attempt) -> str:
    return wording.filing(attempt.filing.kind.name, attempt.filing.payload)


def _decided(act: str) -> str:
    return decision.title if (decision := decisions.BY_NAME.get(act)) else act


def _filing_events(attempt: Attempt | None, sent: Rows, was_held: bool) -> Iterator[Event]:
    """A filing that was held is first sent by whoever approves it, so that is no resend."""
    if attempt:
        act = "noted" if attempt.filing.kind.annotates else "confirmed"
        yield Event(attempt.created_at, CUSTOMER, act)
    unsent = was_held
    for row in sent:
        again = row.operation == "write" and row.actor != ASSISTANT and not unsent
        unsent = unsent and row.operation != "write"
        yield Event(
            row.at, row.actor, "resend" if again else row.operation, row.detail, row.outcome
        )

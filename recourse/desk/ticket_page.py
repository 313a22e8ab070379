"""The page of one ticket or filing, which all of its acts come back to."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from fastapi import HTTPException, Response

from recourse.desk.dossier import gather
from recourse.desk.pages import HOME, redirect
from recourse.desk.visit import Visit
from recourse.errors import ServiceUnavailable
from recourse.journal.attempt import Attempt
from recourse.journal.tickets import Ticket

NOTICES = {
    "recorded": "The case service has recorded this filing.",
    "refused": "The case service has refused this filing.",
    "absent": "The case service has no record of this key so far.",
    "pending": "The case service gave no definite answer.",
    "settled": "This filing was already settled, so nothing was sent.",
    "too_soon": "The first try may still arrive, so nothing was sent. Look again in five minutes.",
    "not_in_doubt": "The case service is not waiting for a person on this, so nothing was done.",
    "note": "Your note was added.",
    "cut": "Saved, without the card number, code or national number that your words held.",
    "resolved": "The ticket is resolved.",
    "replied": "Your reply is on its way to the customer.",
    "taken": "The ticket is yours.",
    "released": "The ticket is back in the queue.",
    "excepted": "The exception is made. Nothing is filed until the customer confirms it.",
    "held": "This filing waits for approval, so nothing was sent.",
    "declined": "This filing is declined, and was never sent.",
    "decided": "This filing no longer waits for approval, so nothing was done. See its timeline.",
}


def ticket_named(visit: Visit, reference: str) -> Ticket:
    if ticket := visit.runtime.journal.tickets.get(reference):
        return ticket
    raise HTTPException(404, "There is no such ticket.")


def filing_named(visit: Visit, digest: str | None) -> Attempt:
    if attempt := visit.runtime.journal.attempts.get(digest or ""):
        return attempt
    raise HTTPException(404, "There is no such filing.")


def page(visit: Visit, about: Ticket | Attempt, status: int = 200, **values: Any) -> Response:
    """`faults` are by the box that each is about."""
    journal = visit.runtime.journal
    ticket = ticket_named(visit, about.reference) if isinstance(about, Ticket) else None
    attempt = filing_named(visit, about.digest) if about.digest else None
    known = {
        # Before the dossier, so that it is never newer than what the page shows.
        "last_said": journal.correspondence.latest_from_customer(_key(about)),
        "files": journal.attachments.of(_key(about)),
        "dossier": gather(journal, ticket, attempt),
        "draft": visit.draft(_key(about)),
        "faults": {},
        "worth": _worth(visit, attempt) if attempt and attempt.authority.held else None,
        "seen": journal.followed.last_seen([attempt.reference] if attempt else []),
        "sends_email": visit.runtime.settings.sends_email,
        "can_release": attempt and visit.runtime.cases.can("releases"),
        "can_except": ticket and ticket.customer_id and visit.runtime.cases.can("exceptions"),
    }
    return visit.page("dossier.html", status, **known | values)


def back_to(visit: Visit, about: Ticket | Attempt, done: str, sent: str = "") -> Response:
    """`sent` is the box whose words have now been used. The others keep theirs."""
    visit.keep_draft(_key(about), but_for=sent)
    section = "tickets" if isinstance(about, Ticket) else "filings"
    return redirect(f"{HOME}/{section}/{_key(about)}", done=done)


def _key(about: Ticket | Attempt) -> str:
    return about.reference if isinstance(about, Ticket) else about.digest


def _worth(visit: Visit, attempt: Attempt) -> str | None:
    """What is to be approved. The journal holds no prices."""
    filing = attempt.filing
    with suppress(ServiceUnavailable):
        account = visit.runtime.cases.account(filing.customer_id)
        item = account.item(filing.subject_id) if account else None
        return f"{item.price * filing.payload['quantity']:,} {item.currency}" if item else None
    return None

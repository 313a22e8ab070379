"""The page of one ticket or filing, and what staff can do there."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from fastapi import Form, HTTPException, Response

from recourse.desk.dossier import gather
from recourse.desk.pages import HOME, page_routes, redirect
from recourse.desk.visit import Acting, Reading, Text, Visit
from recourse.journal.attempt import Attempt
from recourse.journal.courier import Courier
from recourse.journal.tickets import Note, Ticket
from recourse.understanding.redaction import remove_card_secrets

routes = page_routes()
Check = Literal["look-up", "resend"]

LONGEST_NOTE = 2000
_NOTICES = {
    "recorded": "The case service has recorded this filing.",
    "refused": "The case service has refused this filing.",
    "absent": "The case service has no record of this key so far.",
    "pending": "The case service gave no definite answer.",
    "settled": "This filing was already settled, so nothing was sent.",
    "note": "Your note was added.",
    "cut": "Saved, without the card number, code or national number that your words held.",
    "resolved": "The ticket is resolved.",
}


@routes.get("/tickets/{reference}")
def show_ticket(visit: Reading, reference: Text, done: str = "") -> Response:
    return _ticket_page(visit, reference, notice=_NOTICES.get(done))


@routes.get("/filings/{digest}")
def show_filing(visit: Reading, digest: Text, done: str = "") -> Response:
    return _page(visit, None, _attempt(visit, digest), notice=_NOTICES.get(done))


@routes.post("/tickets/{reference}/notes")
def add_note(
    visit: Acting,
    reference: Text,
    text: Annotated[Text, Form()] = "",
    act: Annotated[Literal["note", "resolved"], Form()] = "note",
) -> Response:
    """Resolving is a note too: its text is the reason."""
    ticket, tickets = _ticket(visit, reference), visit.runtime.journal.tickets
    if fault := _fault_in(text, act):
        return _ticket_page(visit, reference, 400, fault=fault, draft=text)
    note = Note(visit.session.name, act, remove_card_secrets(text, in_doubt_too=False))
    if act == "note":
        tickets.add_note(ticket.reference, note)
    elif not tickets.resolve(ticket.reference, note):
        fault = "This ticket was already resolved. You can still add your words as a note."
        return _ticket_page(visit, reference, 409, fault=fault, draft=text)
    return redirect(f"{HOME}/tickets/{ticket.reference}", done=act if note.text == text else "cut")


@routes.post("/tickets/{reference}/{check}")
def check_ticket(visit: Acting, reference: Text, check: Check) -> Response:
    ticket = _ticket(visit, reference)
    done = _check(visit, _attempt(visit, ticket.digest or ""), check)
    return redirect(f"{HOME}/tickets/{ticket.reference}", done=done)


@routes.post("/filings/{digest}/{check}")
def check_filing(visit: Acting, digest: Text, check: Check) -> Response:
    attempt = _attempt(visit, digest)
    return redirect(f"{HOME}/filings/{attempt.digest}", done=_check(visit, attempt, check))


def _check(visit: Visit, attempt: Attempt, check: Check) -> str:
    runtime = visit.runtime
    courier = Courier(runtime.journal.attempts, runtime.cases, actor=visit.session.name)
    if check == "look-up":
        return courier.look_up(attempt).status
    return courier.write(attempt).status if attempt.state == "pending" else "settled"


def _fault_in(text: str, act: str) -> str | None:
    if not text:
        return "Write the note first." if act == "note" else "Give a reason in order to resolve it."
    if len(text) > LONGEST_NOTE:
        return f"That is {len(text):,} characters, and a note holds {LONGEST_NOTE:,}."
    return None


def _ticket_page(visit: Visit, reference: str, status: int = 200, **values: Any) -> Response:
    ticket = _ticket(visit, reference)
    attempt = _attempt(visit, ticket.digest) if ticket.digest else None
    return _page(visit, ticket, attempt, status, **values)


def _page(
    visit: Visit, ticket: Ticket | None, attempt: Attempt | None, status: int = 200, **values: Any
) -> Response:
    dossier = gather(visit.runtime.journal, ticket, attempt)
    blank = {"notice": None, "fault": None, "draft": "", "longest_note": LONGEST_NOTE}
    return visit.page("dossier.html", status, dossier=dossier, **(blank | values))


def _ticket(visit: Visit, reference: str) -> Ticket:
    if ticket := visit.runtime.journal.tickets.get(reference):
        return ticket
    raise HTTPException(404, "There is no such ticket.")


def _attempt(visit: Visit, digest: str) -> Attempt:
    if attempt := visit.runtime.journal.attempts.get(digest):
        return attempt
    raise HTTPException(404, "There is no such filing.")

"""The page of one ticket or filing, and what staff can do there."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from fastapi import Form, HTTPException, Response

from recourse.desk.dossier import gather
from recourse.desk.pages import HOME, page_routes, redirect
from recourse.desk.visit import Acting, Reading, Text, Visit
from recourse.errors import ServiceUnavailable
from recourse.journal.attempt import Attempt
from recourse.journal.courier import Courier
from recourse.journal.tickets import Note, Ticket
from recourse.understanding.redaction import remove_card_secrets

routes = page_routes()
Check = Literal["look-up", "resend", "approve"]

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
    "held": "This filing waits for approval, so nothing was sent.",
    "declined": "This filing is declined, and was never sent.",
    "decided": "This filing no longer waits for approval, so nothing was done. See its timeline.",
}
_BLANKS = {
    "note": "Write the note first.",
    "resolved": "Give a reason in order to resolve it.",
    "declined": "Give a reason in order to decline it.",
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
    # Nothing is ever held again once it is decided, so this needs no lock.
    if act == "resolved" and ticket.digest and _attempt(visit, ticket.digest).authority.held:
        fault = "Approve or decline the filing first. You can still add your words as a note."
        return _ticket_page(visit, reference, 409, fault=fault, draft=text)
    note = Note(visit.session.name, act, remove_card_secrets(text, in_doubt_too=False))
    if act == "note":
        tickets.add_note(ticket.reference, note)
    elif not tickets.resolve(ticket.reference, note):
        fault = "This ticket was already resolved. You can still add your words as a note."
        return _ticket_page(visit, reference, 409, fault=fault, draft=text)
    return redirect(f"{HOME}/tickets/{ticket.reference}", done=act if note.text == text else "cut")


@routes.post("/tickets/{reference}/decline")
def decline_ticket(visit: Acting, reference: Text, why: Annotated[Text, Form()] = "") -> Response:
    ticket = _ticket(visit, reference)
    return _decline(visit, ticket, _attempt(visit, ticket.digest or ""), why)


@routes.post("/filings/{digest}/decline")
def decline_filing(visit: Acting, digest: Text, why: Annotated[Text, Form()] = "") -> Response:
    return _decline(visit, None, _attempt(visit, digest), why)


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
    if check == "approve":
        if not runtime.journal.attempts.approve(attempt, visit.session.name):
            return "decided"
        return courier.write(_attempt(visit, attempt.digest)).status
    if attempt.authority.held:
        return "held"
    if attempt.refusal == "not_approved":
        return "declined"
    if check == "look-up":
        return courier.look_up(attempt).status
    return courier.write(attempt).status if attempt.state == "pending" else "settled"


def _decline(visit: Visit, ticket: Ticket | None, attempt: Attempt, why: str) -> Response:
    if attempt.authority.held and (fault := _fault_in(why, "declined")):
        return _page(visit, ticket, attempt, 400, why_fault=fault, why=why)
    kept = remove_card_secrets(why, in_doubt_too=False)
    declined = visit.runtime.journal.attempts.decline(attempt, visit.session.name, kept)
    done = "decided" if not declined else "declined" if kept == why else "cut"
    here = f"tickets/{ticket.reference}" if ticket else f"filings/{attempt.digest}"
    return redirect(f"{HOME}/{here}", done=done)


def _fault_in(text: str, act: str) -> str | None:
    if not text:
        return _BLANKS[act]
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
    blank |= {"why_fault": None, "why": ""}
    worth = _worth(visit, attempt) if attempt and attempt.authority.held else None
    return visit.page("dossier.html", status, dossier=dossier, worth=worth, **(blank | values))


def _worth(visit: Visit, attempt: Attempt) -> str | None:
    """What is to be approved. The journal holds no prices."""
    filing = attempt.filing
    try:
        account = visit.runtime.cases.account(filing.customer_id)
    except ServiceUnavailable:
        return None
    item = account.item(filing.subject_id) if account else None
    return f"{item.price * filing.payload['quantity']:,} {item.currency}" if item else None


def _ticket(visit: Visit, reference: str) -> Ticket:
    if ticket := visit.runtime.journal.tickets.get(reference):
        return ticket
    raise HTTPException(404, "There is no such ticket.")


def _attempt(visit: Visit, digest: str) -> Attempt:
    if attempt := visit.runtime.journal.attempts.get(digest):
        return attempt
    raise HTTPException(404, "There is no such filing.")

"""A person's reply on a ticket, and a caller's way back to that ticket."""

from __future__ import annotations

from functools import partial

from actions.common import handover
from actions.common.identity import identity
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from recourse import tracing
from recourse.journal.news import Tidings, Untold
from recourse.journal.retention import ERASED
from recourse.journal.tickets import CUSTOMER, Note, Ticket
from recourse.understanding.reading import TurnReading


def tell(turn: Turn, reference: str, author: str, words: str) -> None:
    turn.say("utter_staff_reply", name=author, reference=reference, words=" ".join(words.split()))
    turn.set(desk_ticket=reference, reply_to_answer=reference)


def invite_an_answer(turn: Turn) -> bool:
    """Only when nothing else is being asked, so that the next message can be for nobody else."""
    if not turn.slots.get("reply_to_answer") or turn.has_other_requests:
        return False
    turn.say("utter_answer_is_passed_on")
    turn.set(desk_ticket=turn.slots["reply_to_answer"], reply_to_answer=None)
    turn.set(answer_invited_at=turn.latest.at)
    return True


def mark_told(turn: Turn, untold: Untold) -> None:
    """As a step, so that the reply goes out even if the turn then cannot be saved."""
    turn.journal.news.mark_told(untold)
    tracing.emit(tracing.Step("desk", untold.about, "told", untold.kind))


def tell_any_new(turn: Turn) -> None:
    """Staff may answer while the caller is still there. The journal is asked once a turn."""
    if not (reference := turn.slots.get("desk_ticket")):
        return
    sought = {"ticket": reference, "at": turn.latest.at}
    if turn.slots.get("replies_sought") == sought:
        return
    untold = turn.journal.news.of_ticket(reference)
    if untold and not _is_open_to(turn, untold[0]):
        return  # They may yet be verified in this turn.
    for each in untold:
        tell(turn, each.about, each.author or "", each.text or "")
        mark_told(turn, each)
    turn.set(replies_sought=sought)


def is_theirs(visit: Visit, about: Ticket | Tidings) -> bool:
    """The bank's identity and the shop's are separate, unless a sign-in covers both."""
    is_of_their_line = about.line == visit.line or visit.is_signed_in
    whole = partial(visit.turn.account, visit.identity.customer_id)
    return is_of_their_line and visit.identity.may_hear_of(about, whole)


def quoted_ticket(turn: Turn, message: Message) -> Ticket | None:
    prefixes = map(turn.settings.policy.desk_prefix, turn.settings.open_lines)
    references = (f"{prefix}-{digits}" for prefix in prefixes for digits in message.reading.tickets)
    tickets = filter(None, map(turn.journal.tickets.get, references))
    return next((ticket for ticket in tickets if _is_open_to(turn, ticket)), None)


def own_ticket(turn: Turn) -> Ticket | None:
    """This call's, or else their latest that is open."""
    tickets = turn.journal.tickets
    found = [tickets.get(turn.slots.get("desk_ticket") or "")]
    found += [t for visit in _visits(turn) for t in tickets.open_for(visit.identity.customer_id)]
    return next((ticket for ticket in found if ticket and _is_open_to(turn, ticket)), None)


def join(turn: Turn, ticket: Ticket, message: Message) -> None:
    """They hear its replies. Whatever they say beside its reference goes on it."""
    journal, reference = turn.journal, ticket.reference
    turn.set(desk_ticket=reference)
    tell_any_new(turn)
    if (
        ticket.customer_id is None
        and (who := handover.matter_of(turn, "help", ticket.line)).customer_id
    ):
        journal.correspondence.identify(who, [reference])
    if _says_more(message.reading):
        ticket = pass_on(turn, reference, message)
        turn.say("utter_answer_passed_on")
        handover.tell_ticket(turn, ticket)
        return
    last = journal.correspondence.last_reply(reference)
    if last and last.text != ERASED and turn.slots.get("reply_to_answer") != reference:
        tell(turn, reference, last.author, last.text)
    if ticket.open_matter:
        journal.tickets.add_note(reference, Note(CUSTOMER, "asked", "", turn.conversation_id))
        handover.listen_for_more(turn, ticket)
    tell_standing(turn, journal.tickets.get(reference) or ticket)


def tell_standing(turn: Turn, ticket: Ticket) -> None:
    if ticket.open_matter:
        handover.tell_ticket(turn, ticket)
    else:
        turn.say("utter_ticket_resolved", reference=ticket.reference)


def pass_on(turn: Turn, reference: str, message: Message) -> Ticket:
    note = Note(CUSTOMER, "said", message.text, turn.conversation_id)
    ticket = turn.journal.correspondence.hear(reference, note, handover.contacts_given(turn))
    return handover.listen_for_more(turn, ticket)


def _is_open_to(turn: Turn, about: Ticket | Tidings) -> bool:
    """A stranger's holds nothing of any customer's, so its reference is proof enough."""
    return about.customer_id is None or any(is_theirs(visit, about) for visit in _visits(turn))


def _visits(turn: Turn) -> list[Visit]:
    return [Visit(turn, line) for line in turn.settings.open_lines if identity(turn, line)]


def _says_more(reading: TurnReading) -> bool:
    """More than to give the reference, or to ask after it."""
    tells = reading.length == "long" or reading.contact or reading.facts
    return bool(tells) or "wants_person" in reading.signals

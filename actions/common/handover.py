"""Opens desk tickets, and always says the reference and the reply time."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace

from actions.common.identity import Identity, contact_of, identity, name_of
from actions.common.turn import Turn
from actions.common.visit import Focus
from lib.policy import Line
from lib.records import Customer
from recourse.errors import ServiceUnavailable
from recourse.journal.tickets import CUSTOMER, Matter, Note, Ticket, joined_contacts
from recourse.understanding import topics
from recourse.understanding.topics import IDENTITY_SLOTS

_MESSAGES_QUOTED = 3


def to_desk(
    turn: Turn,
    topic: str,
    line: Line | None = None,
    subject_id: str = "",
    *,
    urgent: bool = False,
    card_kind: str | None = None,
) -> None:
    matter = matter_of(turn, topic, line, subject_id)
    about = replace(matter, urgent=urgent, subject_id=subject_id or None, card_kind=card_kind)
    add_to_matter(turn, about)


def matter_of(turn: Turn, topic: str, line: Line | None = None, subject_id: str = "") -> Matter:
    """A matter is a topic, or a charge or item, of one customer; a stranger's is of one call."""
    line = line or likely_line(turn)
    who = identity(turn, line)
    customer = _customer(turn, who, reachable=topic != "outage")
    whose = f"{who.customer_id}:{who.order_id or ''}" if who else f"call:{turn.conversation_id}"
    return Matter(
        f"{line}:{whose}:{subject_id or topic}",
        line,
        topic,
        turn.conversation_id,
        who.customer_id if who else None,
        name_of(customer),
        contact_of(customer),
    )


def add_to_matter(turn: Turn, matter: Matter) -> None:
    tell_ticket(turn, hand_over(turn, matter))


def hand_over(turn: Turn, matter: Matter) -> Ticket:
    """Leaves an open ticket that needs a person, with the caller's latest words."""
    quoted = [message.text for message in turn.messages[-_MESSAGES_QUOTED:] if message.text]
    note = Note(CUSTOMER, "said", "\n".join(quoted), turn.conversation_id)
    contact = joined_contacts(_given(turn), matter.contact)
    return turn.journal.tickets.hand_to_person(replace(matter, contact=contact), note)


def escalate_block(turn: Turn, topic: str = "unblocked_card") -> None:
    """For a block that could not even be sent."""
    warn_of_unblocked_card(turn)
    add_to_matter(turn, replace(matter_of(turn, topic, "bank", "unblocked_card"), urgent=True))


def warn_of_unblocked_card(turn: Turn) -> None:
    turn.say("utter_card_may_still_work", emergency_number=turn.settings.emergency_number or "")


def tell_ticket(turn: Turn, ticket: Ticket) -> None:
    hours = math.ceil((ticket.reply_by - turn.journal.clock()) / 3600)
    response = "utter_ticket" if hours > 0 else "utter_ticket_overdue"
    about = {"line": ticket.line, "reference": ticket.reference, "urgent": ticket.urgent}
    turn.say(response, hours=hours, **about)
    if ticket.contact is None and (given := _given(turn)):
        turn.journal.tickets.set_contact(ticket.reference, given)
    elif ticket.contact is None and turn.slots.get("desk_ticket") != ticket.reference:
        turn.set(contact_wanted=True)
    turn.set(desk_ticket=ticket.reference)


def _given(turn: Turn) -> str | None:
    """A way to reach them that the caller offered, whenever they did."""
    offers = (
        message.reading.contact
        for message in reversed(turn.messages)
        # An order number or a postcode may look like a phone number.
        if message is turn.latest or not (message.answered in IDENTITY_SLOTS or message.orders)
    )
    return next(filter(None, offers), turn.slots.get("caller_contact"))


def likely_line(turn: Turn) -> Line:
    lines = turn.settings.open_lines
    for message in reversed(turn.messages[-_MESSAGES_QUOTED:]):
        reading = message.reading
        named = {topics.line_of(flow) for flow in (*reading.flows, reading.guess)} - {None}
        if message.birth_date and "bank" in lines:
            return "bank"
        if len(named) == 1 and (line := named.pop()) in lines and line:
            return line
    if focus := turn.load("focus", Focus):
        return focus.line
    if len(lines) > 1 and (signed_in := turn.latest.envelope.customer_id):
        with suppress(ServiceUnavailable):
            account = turn.account(signed_in)
            return "shop" if account.items and not account.cards else "bank"
    return next((line for line in lines if turn.slots.get(f"{line}_identity")), lines[0])


def _customer(turn: Turn, who: Identity | None, *, reachable: bool) -> Customer | None:
    """The desk must open a ticket whether or not the case service answers."""
    if who and not who.customer and reachable:
        with suppress(ServiceUnavailable):
            return turn.account(who.customer_id).customer
    return who.customer if who else None

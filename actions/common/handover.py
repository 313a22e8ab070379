"""Opens desk tickets, and always says the reference and the reply time."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from actions.common import telephone
from actions.common.identity import Identity, contact_of, identity, name_of
from actions.common.turn import Message, Turn
from actions.common.visit import Focus
from lib.policy import Line
from lib.records import Customer
from recourse.errors import ServiceUnavailable
from recourse.journal.tickets import CUSTOMER, Matter, Note, Ticket, joined_contacts
from recourse.understanding import topics
from recourse.understanding.topics import CONTACT_SLOT, IDENTITY_SLOTS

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
        order_id=who.order_id if who else None,
    )


def add_to_matter(turn: Turn, matter: Matter) -> None:
    tell_ticket(turn, hand_over(turn, matter))


def hand_over(turn: Turn, matter: Matter) -> Ticket:
    """Leaves an open ticket that needs a person, with the caller's latest words."""
    heard = turn.slots.get("ticket_heard") or {}
    after = min(heard["at"], turn.latest.at - 1e-6) if heard.get("matter") == matter.key else 0
    quoted = [m.text for m in turn.messages[-_MESSAGES_QUOTED:] if m.text and m.at > after]
    note = Note(CUSTOMER, "said", "\n".join(quoted), turn.conversation_id)
    name = matter.customer_name or _name_given(turn.messages)
    contact = joined_contacts(contacts_given(turn), matter.contact)
    matter = replace(matter, contact=contact, customer_name=name)
    return listen_for_more(turn, turn.journal.tickets.hand_to_person(matter, note))


def listen_for_more(turn: Turn, ticket: Ticket) -> Ticket:
    now = turn.latest.at
    turn.set(
        ticket_heard={
            "matter": ticket.open_matter,
            "ticket": ticket.reference,
            "since": now,
            "at": now,
        }
    )
    return ticket


def add_what_follows(turn: Turn) -> bool:
    """People give their name, and say why, after they have asked. True if there was any."""
    heard = turn.slots.get("ticket_heard")
    if not heard or not (since := [m for m in turn.messages if m.at > heard["at"]]):
        return False
    turn.set(ticket_heard=heard | {"at": turn.latest.at})
    is_soon = turn.is_recent(heard["since"], _MESSAGES_QUOTED)
    told = [message.text for message in since if is_soon and _explains(message)]
    name = _name_given(since)
    ticket = turn.journal.tickets.get(heard["ticket"]) if told or name else None
    if ticket is None or ticket.resolved_at:
        return False
    if name:
        turn.journal.correspondence.name_stranger(ticket.reference, name)
    if told:
        note = Note(CUSTOMER, "said", "\n".join(told), turn.conversation_id)
        turn.journal.correspondence.hear(ticket.reference, note, contacts_given(turn))
    return True


def claim_tickets(turn: Turn, line: Line) -> None:
    """For one who has just verified. A ticket changes line only if its line was a guess."""
    if joined := turn.slots.get("desk_ticket"):
        desk, since = turn.journal.correspondence, turn.slots.get("caller_since") or 0
        spoken_of = {topics.line_of(flow) for m in turn.messages for flow in m.reading.flows}
        references = {joined, *desk.opened_by_a_stranger(turn.conversation_id, since)}
        is_guess = topics.OTHER_LINE[line] not in spoken_of
        desk.identify(matter_of(turn, "help", line), references, any_line=is_guess)


def _explains(message: Message) -> bool:
    reading = message.reading
    is_of_an_errand = message.answered not in ("", CONTACT_SLOT)
    says_why = reading.flows or reading.questions or any(r.said for r in reading.requests)
    is_a_story = reading.length != "brief" and not reading.signals
    return bool(says_why or is_a_story) and not is_of_an_errand


def _name_given(messages: Sequence[Message]) -> str | None:
    return next(filter(None, (message.reading.name for message in reversed(messages))), None)


def escalate_block(turn: Turn, topic: str = "unblocked_card") -> None:
    """For a block that could not even be sent."""
    warn_of_unblocked_card(turn)
    add_to_matter(turn, replace(matter_of(turn, topic, "bank", "unblocked_card"), urgent=True))
    telephone.put_through(turn)


def warn_of_unblocked_card(turn: Turn) -> None:
    turn.say("utter_card_may_still_work", emergency_number=turn.settings.emergency_number or "")


def tell_ticket(turn: Turn, ticket: Ticket) -> None:
    hours, week = (
        math.ceil((ticket.reply_by - turn.journal.clock()) / 3600),
        turn.settings.desk_week,
    )
    about = {"line": ticket.line, "reference": ticket.reference, "urgent": ticket.urgent}
    if ticket.answered_at:
        turn.say("utter_ticket_answered", reference=ticket.reference)
    elif hours > 0 and week.ever_closes:
        turn.say("utter_ticket_due", by=_moment(turn, week.local(ticket.reply_by)), **about)
    else:
        turn.say("utter_ticket" if hours > 0 else "utter_ticket_overdue", hours=hours, **about)
    if ticket.contact is None and (given := contacts_given(turn)):
        turn.journal.tickets.set_contact(ticket.reference, given)
    elif ticket.contact is None and turn.slots.get("desk_ticket") != ticket.reference:
        turn.set(contact_wanted=True)
    turn.set(desk_ticket=ticket.reference)


def _moment(turn: Turn, due: datetime) -> str:
    """Rounded up to the minute, so that it is never sooner than the desk has promised."""
    due += timedelta(seconds=-due.timestamp() % 60)
    clock = f"{due.hour % 12 or 12}:{due:%M} {'am' if due.hour < 12 else 'pm'}"
    return f"{clock} {due:%Z} on {due:%A} {turn.day(due.date())}"


def contacts_given(turn: Turn) -> str | None:
    """Each way to reach them that the caller has offered, whenever they did."""
    offers = (
        message.reading.contact
        for message in turn.messages
        # An order number or a postcode may look like a phone number.
        if message is turn.latest or not (message.answered in IDENTITY_SLOTS or message.orders)
    )
    calling_from = turn.latest.envelope.caller_number
    return joined_contacts(turn.slots.get("caller_contact"), *offers, calling_from)


def likely_line(turn: Turn) -> Line:
    lines = turn.settings.open_lines
    if (focus := turn.load("focus", Focus)) and focus.refused:
        return focus.line  # Their plea may sound like anything.
    for message in reversed(turn.messages[-_MESSAGES_QUOTED:]):
        reading = message.reading
        named = {topics.line_of(flow) for flow in (*reading.flows, reading.guess)} - {None}
        if message.birth_date and "bank" in lines:
            return "bank"
        if len(named) == 1 and (line := named.pop()) in lines and line:
            return line
    if focus:
        return focus.line
    if len(lines) > 1 and (signed_in := turn.latest.envelope.customer_id):
        with suppress(ServiceUnavailable):
            account = turn.account(signed_in)
            return "shop" if account.items and not account.cards else "bank"
    verified = [line for line in lines if turn.slots.get(f"{line}_identity")]
    leaning = [line for line in lines if line == turn.latest.reading.leaning]
    return (leaning or verified or lines)[0]


def _customer(turn: Turn, who: Identity | None, *, reachable: bool) -> Customer | None:
    """The desk must open a ticket whether or not the case service answers."""
    if who and not who.customer and reachable:
        with suppress(ServiceUnavailable):
            return turn.account(who.customer_id).customer
    return who.customer if who else None

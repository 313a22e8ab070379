"""Hands a caller to a person, verified or not, and takes a way to reach them."""

from __future__ import annotations

from contextlib import suppress

from actions.common import handover
from actions.common.base import StepAction
from actions.common.identity import identity
from actions.common.turn import Turn
from actions.common.visit import Focus, Visit
from actions.verification import VerifyCaller, VerifyGuest
from lib.policy import Line
from recourse.errors import ServiceUnavailable
from recourse.journal.tickets import Matter

_URGENT = {"in_distress": "distress", "complains": "complaint"}
_NOT_KNOWN = {"utter_no_answer", "utter_no_answer_again", "utter_more_is_for_desk"}


class TalkToDesk(StepAction):
    action_name = "action_talk_to_desk"

    def perform(self, turn: Turn) -> str:
        if not turn.settings.token_only:
            # Details already given are used, but nobody has to pass a check to reach a person.
            for verification in (VerifyCaller(), VerifyGuest()):
                with suppress(ServiceUnavailable):
                    if verification.line in turn.settings.open_lines:
                        verification.attempt(turn)
        line, focus = handover.likely_line(turn), turn.load("focus", Focus)
        signals = turn.opener(("talk_to_desk",)).reading.signals
        if cause := next((topic for signal, topic in _URGENT.items() if signal in signals), None):
            turn.say(f"utter_{cause}_is_for_desk")
            handover.to_desk(turn, cause, line, urgent=True)
        elif matter := _open_matter(turn, line):
            handover.add_to_matter(turn, matter)
        elif _NOT_KNOWN & set(turn.last_responses()):
            handover.to_desk(turn, "question", line)
        elif focus and focus.refused and focus.line == line:
            handover.to_desk(turn, "exception", line, focus.subject_id)
        else:
            handover.to_desk(turn, "help", line)
        return "done"


def _open_matter(turn: Turn, line: Line) -> Matter | None:
    """The ticket of this call, or of a pending filing, is the one that they want help with."""
    focus = turn.load("focus", Focus)
    ticket = turn.journal.tickets.get(turn.slots.get("desk_ticket") or "")
    moved_on = (
        focus and focus.refused and ticket and ticket.topic not in ("exception", "faulty_item")
    )
    if ticket and ticket.open_matter and ticket.line == line and not moved_on:
        return ticket.matter(turn.conversation_id)
    if identity(turn, line) is None or (focus and focus.refused):
        return None
    with suppress(ServiceUnavailable):
        return next((a.matter() for a in Visit(turn, line).attempts if a.state == "pending"), None)
    return None


class NoteContact(StepAction):
    action_name = "action_note_contact"

    def perform(self, turn: Turn) -> str:
        reading, previous = turn.latest.reading, turn.messages[-2:-1]
        turn.set(contact_lacking=False)
        ticket = turn.journal.tickets.get(turn.slots.get("desk_ticket") or "")
        if ticket is None:
            turn.say("utter_not_caught")
            return "done"
        if contact := reading.contact:
            # Whoever leaves a number expects a call, even about a ticket that would resolve itself.
            matter = ticket.matter(turn.conversation_id)
            held = handover.hand_over(turn, matter or handover.matter_of(turn, "help", ticket.line))
            if held.reference != ticket.reference or not turn.latest.answered:
                handover.tell_ticket(turn, held)
            turn.set(caller_contact=contact)
            turn.say("utter_contact_noted", contact=contact)
            return "done"
        asked_twice = any(message.answered == turn.latest.answered for message in previous)
        if (
            asked_twice
            or reading.stance == "no"
            or {"leaves", "takes_back", "thanks"} & set(reading.signals)
        ):
            turn.say("utter_no_contact", reference=ticket.reference)
            return "done"
        turn.say("utter_not_caught")
        turn.set(contact_lacking=True)
        return "ask"

"""Hands a caller to a person, verified or not, and takes a way to reach them."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from actions.common import handover, lines, replies, telephone
from actions.common.base import StepAction
from actions.common.identity import identity
from actions.common.turn import Turn
from actions.common.visit import Focus, Visit
from actions.verification import VerifyCaller, VerifyGuest
from lib.policy import Line
from recourse.errors import ServiceUnavailable
from recourse.journal.tickets import Matter
from recourse.understanding import topics

_URGENT = {"in_distress": "distress", "complains": "complaint"}
_NOT_KNOWN = {"utter_no_answer", "utter_no_answer_again", "utter_more_is_for_desk"}


class TalkToDesk(StepAction):
    action_name = "action_talk_to_desk"

    def perform(self, turn: Turn) -> str:
        _use_any_details(turn)
        line, focus = handover.likely_line(turn), turn.load("focus", Focus)
        opener = turn.opener(("talk_to_desk",))
        signals = opener.reading.signals
        if opener.reading.tickets and not _URGENT.keys() & signals:
            if ticket := replies.quoted_ticket(turn, opener):
                replies.join(turn, ticket, opener)
                telephone.put_through(turn)
                return "done"
            if identity(turn, line) is None and not turn.settings.token_only:
                turn.follow_with(topics.LATEST_FILING, at=opener.at)
                return "done"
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
        telephone.put_through(turn)
        return "done"


def _use_any_details(turn: Turn) -> None:
    """Nobody has to pass a check to reach a person, but what they have given is used."""
    for verification in () if turn.settings.token_only else (VerifyCaller(), VerifyGuest()):
        with suppress(ServiceUnavailable):
            if verification.line in turn.settings.open_lines:
                verification.attempt(turn, may_send=False)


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
        _use_any_details(turn)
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
            turn.set(caller_contact=handover.contacts_given(turn))
            turn.say("utter_contact_noted", contact=contact)
            return "done"
        is_noted = handover.add_what_follows(turn)
        if is_noted or ticket.contact:
            turn.say("utter_added_to_ticket")
        if ticket.contact:  # They have said who they are, and their account has one.
            return "done"
        asked_twice = any(message.answered == turn.latest.answered for message in previous)
        if (
            (asked_twice and not is_noted)
            or reading.stance == "no"
            or {"leaves", "takes_back", "thanks"} & set(reading.signals)
        ):
            turn.say("utter_no_contact", reference=ticket.reference)
            return "done"
        if not is_noted:
            turn.say("utter_not_caught")
        turn.set(contact_lacking=True)
        return "ask"


class PassOnAnswer(StepAction):
    """What follows a person's reply goes back to them, even if it also asks for something."""

    action_name = "action_pass_on_answer"

    def perform(self, turn: Turn) -> str:
        if not (reference := turn.slots.get("desk_ticket")):
            turn.say("utter_no_open_question")
            return "done"
        ticket, reading = replies.pass_on(turn, reference, turn.latest), turn.latest.reading
        turn.say("utter_answer_passed_on")
        is_known = any(q.passage or q.topic != "general" for q in reading.questions)
        asked = [flow for flow in reading.flows if _stands_alone(turn, flow)]
        if flow := next(iter([*asked, *topics.answering(reading) * is_known]), None):
            turn.follow_with(flow, turn.latest.words)
        else:
            handover.tell_ticket(turn, ticket)
        return "done"


def _stands_alone(turn: Turn, flow: str) -> bool:
    """An answer often retells the claim. A new request names a record that has no case."""
    line = topics.line_of(flow)
    if line not in turn.settings.open_lines or line is None:
        return False
    if flow == "block_card" or identity(turn, line) is None:
        return flow == "block_card"
    if flow in topics.STATUS.values():
        return True
    with suppress(ServiceUnavailable):
        visit = Visit(turn, line)
        filed, account = {case.subject_id for case in visit.account.cases}, visit.account
        free = replace(
            account,
            charges=tuple(c for c in account.charges if c.transaction_id not in filed),
            items=tuple(item for item in account.items if item.item_id not in filed),
        )
        return lines.names_a_record(visit, turn.latest, in_a_story_too=False, among=free)
    return False

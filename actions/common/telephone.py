"""What a conversation can offer only on a telephone line: a transfer, and a text message."""

from __future__ import annotations

from actions.common.turn import Turn
from recourse import tracing
from recourse.journal.tickets import ASSISTANT, Note
from recourse.understanding.values.references import is_a_reference
from recourse.voice.wording import codes_in


def put_through(turn: Turn) -> None:
    """For a caller who has just been told their ticket, so that a lost call loses nothing."""
    if not turn.latest.envelope.by_telephone or is_being_put_through(turn):
        return
    ticket = turn.journal.tickets.get(turn.slots.get("desk_ticket") or "")
    if ticket is None or not (number := turn.settings.transfer_number(ticket.line)):
        return
    if not turn.settings.transfer_week.is_open(turn.journal.clock()):
        turn.say("utter_desk_is_closed")
        return
    turn.journal.tickets.add_note(ticket.reference, Note(ASSISTANT, "put_through", number))
    tracing.emit(tracing.Step("desk", ticket.reference, tracing.PUT_THROUGH, number))
    turn.set(put_through_at=turn.latest.at)
    turn.say("utter_putting_you_through")


def is_being_put_through(turn: Turn) -> bool:
    return bool(turn.slots.get("put_through_at") == turn.latest.at)


def offer_a_text(turn: Turn) -> bool:
    """Once for each reference, and again to a caller who asks to hear one that they declined."""
    if not (turn.settings.sms_from and turn.latest.envelope.caller_number):
        return False
    is_busy = turn.has_other_requests or turn.slots.get("reply_to_answer")
    if is_busy or "leaves" in turn.latest.reading.signals:
        return False
    given = untexted_references(turn)
    asked_again = "repeat_reference" in turn.latest.started
    if not (given if asked_again else {*given} - {*(turn.slots.get("text_offered") or ())}):
        return False
    turn.set(text_offered=given, text_offered_at=turn.latest.at)
    turn.say("utter_offer_text", count=len(given))
    return True


def untexted_references(turn: Turn) -> list[str]:
    """Of those that this caller has been told."""
    said = (code for e in turn.events if e["event"] == "bot" for code in codes_in(e["text"] or ""))
    ours = (code for code in said if is_a_reference(code.replace("-", "")))
    return [code for code in dict.fromkeys(ours) if code not in (turn.slots.get("texted") or ())]

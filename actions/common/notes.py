"""Puts a caller's words on their cases, or on the desk if the case service keeps no notes."""

from __future__ import annotations

from collections.abc import Sequence

from actions.common import handover
from actions.common.group_writing import at_once
from actions.common.turn import Turn
from lib import notes
from lib.filing import digest
from lib.records import Case, ReturnReason
from recourse.journal.attempt import Authority
from recourse.journal.service import JournalledService
from recourse.journal.tickets import CUSTOMER, Note


def add(
    turn: Turn,
    cases: Sequence[Case],
    topic: str,
    question: str,
    text: str,
    reason: ReturnReason | None = None,
) -> list[Case]:
    """Gives the cases that now hold it. It changes nothing confirmed, so it has no read-back."""
    matter = handover.matter_of(turn, "case_note", cases[0].line, f"{cases[0].reference}:note")
    if not turn.service_takes("notes"):
        words = f"For {', '.join(case.reference for case in cases)}. {question}\n{text}"
        note = Note(CUSTOMER, "said", words, turn.conversation_id)
        ticket = turn.journal.tickets.hand_to_person(matter, note)
        turn.say("utter_note_passed_on", ticket=ticket.reference)
        return []
    reason = reason if turn.service_takes("return_reasons") else None
    group = [
        (
            notes.note_on(case, topic, question, text, turn.conversation_id, reason),
            Authority(
                digest(turn.conversation_id, str(turn.latest.at), case.reference),
                f"a note on {case.reference}",
                question,
                text,
                matter.customer_name,
                matter.contact,
            ),
        )
        for case in cases
    ]
    answers = JournalledService(turn.journal, turn.runtime.cases).submit_all(group, at_once)
    outcomes = {answer.status for answer in answers}
    if "refused" in outcomes:
        turn.say("utter_note_refused")
    else:
        turn.say("utter_note_added" if outcomes == {"recorded"} else "utter_note_saved")
    return [answer.case for answer in answers if answer.case and answer.status == "recorded"]

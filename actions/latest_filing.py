"""Tells a caller who names no kind of filing where their latest stands, or the one they quote."""

from __future__ import annotations

from actions.common import replies, reports
from actions.common.base import StepAction
from actions.common.identity import identity
from actions.common.turn import Message, Turn
from actions.common.visit import Focus, Visit
from lib.policy import Line
from lib.records import CaseKind
from recourse.understanding import topics
from recourse.understanding.values.references import is_a_reference

_KINDS: dict[Line, tuple[CaseKind, ...]] = {"bank": ("dispute", "card_block"), "shop": ("return",)}


class ReportLatestFiling(StepAction):
    action_name = "action_report_latest_filing"

    def perform(self, turn: Turn) -> str:
        turn.set(unverified_line=None, guess=None)
        message = turn.opener((topics.LATEST_FILING,))
        lines = _lines_meant(turn, message)
        visits = [Visit(turn, line) for line in lines if identity(turn, line)]
        if ticket := replies.quoted_ticket(turn, message):
            for visit in visits:
                reports.tell_news(visit)
            replies.join(turn, ticket, message)
        elif visits:
            _tell_filing(visits, message)
        elif not message.codes and (ticket := replies.own_ticket(turn)):
            replies.tell_standing(turn, ticket)
        elif len(lines) == 1:
            turn.set(unverified_line=lines[0])
            return "verify"
        else:
            turn.set(guess=topics.LATEST_FILING)
            turn.say("utter_which_line")
        return "done"


def _lines_meant(turn: Turn, message: Message) -> list[Line]:
    settings, focus = turn.settings, turn.load("focus", Focus)
    prefixes = {"bank": settings.bank_prefix, "shop": settings.shop_prefix}
    open_lines = list(settings.open_lines)
    quoted = [
        line for line in open_lines if any(c.startswith(prefixes[line]) for c in message.codes)
    ]
    if "bank" in open_lines and (message.birth_date or turn.slots.get("bank_identity")):
        return quoted or (["shop"] if focus and focus.line == "shop" else ["bank"])
    return quoted or ([focus.line] if focus else open_lines)


def _tell_filing(visits: list[Visit], message: Message) -> None:
    turn = visits[0].turn
    bank = "bank" in turn.settings.open_lines
    for visit in visits:
        for kind in _KINDS[visit.line]:
            if subject_id := visit.subject_quoted(kind, message.codes):
                reports.tell_standing(visit, kind, subject_id, visit.standing(kind, subject_id))
                return
    if message.reading.tickets or any(map(is_a_reference, message.codes)):
        turn.say("utter_no_such_reference", bank=bank)
        return
    latest = next(((visit, found) for visit in visits if (found := _latest(visit))), None)
    if latest:
        visit, (kind, subject_id) = latest
        reports.tell_standing(visit, kind, subject_id, visit.standing(kind, subject_id))
    ticket = replies.own_ticket(turn)
    if ticket and not (latest and (ticket.digest or ticket.resolved_at)):
        reports.tell_news(visits[0])
        replies.tell_standing(turn, ticket)
    elif not latest:
        turn.say("utter_nothing_filed", bank=bank)


def _latest(visit: Visit) -> tuple[CaseKind, str] | None:
    if (focus := visit.focus) and focus.filed:
        return focus.kind, focus.subject_id
    cases = (case for case in visit.account.cases if case.kind in _KINDS[visit.line])
    pending = (attempt.filing for attempt in visit.attempts if attempt.state == "pending")
    filed = [(case.kind, case.subject_id) for case in cases]
    filed += [(filing.kind.case_kind, filing.subject_id) for filing in pending]
    return filed[-1] if filed else None

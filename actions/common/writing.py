"""The base of every action that writes: pass the gate, call `lib` once, and set the slots."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from actions.common import gate
from actions.common.base import StepAction
from actions.common.gate import Proposal, Verdict
from actions.common.stumbles import stumble
from actions.common.threads import Thread
from actions.common.turn import Turn
from actions.common.visit import Visit
from lib.filing import Kind, Result, Service
from lib.records import Account, Case
from recourse.constraints import load_constraints
from recourse.errors import CommitUnknown, ServiceUnavailable
from recourse.journal.service import JournalledService
from recourse.understanding import cues, topics
from recourse.understanding.consent import is_plain_answer


@dataclass(frozen=True)
class Receipt:
    """The filing in hand, as the write and then the lookup left it."""

    kind: str
    account: Account
    subject: str
    status: str
    case: Case | None = None
    reason: str | None = None
    stored: dict[str, Any] | None = None
    afterword: str | None = None


class WritingAction(StepAction):
    kind: ClassVar[Kind]
    thread: ClassVar[Thread[Any]]

    @abstractmethod
    def write(self, service: Service, proposal: Proposal, turn: Turn) -> Result: ...

    def perform(self, turn: Turn) -> str:
        constraint = load_constraints()[self.action_name]
        visit, proposal = Visit(turn, self.kind.line), turn.load(constraint.requires, Proposal)
        if proposal is None:
            return "again"
        verdict = gate.judge(visit, constraint, proposal)
        follow_up = self._follow_up(turn, verdict)
        words = turn.latest.words.replace(verdict.rest, "") if follow_up else turn.latest.words
        if not is_plain_answer(turn.latest.text) and self._changes_a_detail(visit, proposal, words):
            return "again"
        if verdict.answer == "lapsed":
            turn.say("utter_must_ask_again")
            return "again"
        # A no is always safe to take, so understanding's word for one is enough.
        declined = verdict.answer == "no" or turn.slots.get(turn.latest.answered) == "no"
        if verdict.authority is None and not declined:
            return "failed" if stumble(turn, self._not_an_answer(turn)) else "again"

        self.thread.keep(turn, self.thread.current(turn))
        turn.set(**{constraint.requires: None})
        if follow_up:
            turn.follow_with(follow_up, verdict.rest)
        if verdict.authority is None:
            turn.say(constraint.utter_on_user_denial, **proposal.shown)
            return "declined"
        visit.focus_on(self.kind.case_kind, proposal.subject_id, filed=True)
        service = JournalledService(
            turn.journal, turn.runtime.cases, verdict.authority, proposal.account
        )
        return self._file(turn, service, proposal)

    def _not_an_answer(self, turn: Turn) -> str:
        """What to say before the read-back comes again."""
        explanation = f"utter_about_{self.kind.name}"
        if cues.asks_something(turn.latest.text) and explanation in turn.responses:
            return explanation
        return "utter_need_yes_or_no"

    def _file(self, turn: Turn, service: JournalledService, proposal: Proposal) -> str:
        try:
            result = self.write(service, proposal, turn)
        except CommitUnknown:
            # It may not even be in the journal, so nobody can be promised to keep checking.
            turn.say("utter_internal_error")
            return "failed"
        answer = service.latest
        receipt = Receipt(
            self.kind.name,
            proposal.account,
            proposal.subject,
            answer.status if answer else "refused",
            answer.case if answer else None,
            result["reason"],
            dict(answer.stored) if answer and answer.stored else None,
            proposal.shown.get("afterword"),
        )
        turn.set(submission_key=result["submission_key"], write_status=result["status"])
        turn.set(lookup_status=None, receipt=receipt, written_at=turn.latest.at)
        return "written"

    def _follow_up(self, turn: Turn, verdict: Verdict) -> str | None:
        """The flow that words after the yes or no ask for, unless they only change this one."""
        if not verdict.rest:
            return None
        focus = {"focus": {"line": self.kind.line, "filed": verdict.answer == "yes"}}
        routing = topics.read_topics(
            verdict.rest, turn.slots | focus, turn.settings.open_lines, asked=True
        )
        # After a no, the words most often say what was meant instead.
        for topic in routing.topics if routing.sure or verdict.answer == "yes" else ():
            own = topic in self.thread.flows
            if topic not in (*topics.PLEASANTRIES, "cancel") and (
                not own or cues.adds_another(verdict.rest)
            ):
                return topic
        return None

    def _changes_a_detail(self, visit: Visit, proposal: Proposal, words: str) -> bool:
        thread, wish = self.thread, self.thread.current(visit.turn)
        if wish is None:
            return True
        try:
            heard = thread.hear(visit, wish, words)
        except ServiceUnavailable:
            # Any other charge or item is now unknown, and so still counts as a change.
            visit.account = proposal.account
            heard = thread.hear(visit, wish, words)
        if thread.essence(heard) != thread.essence(wish):
            return True
        if heard.queued != wish.queued:
            thread.keep(visit.turn, heard)
        return False

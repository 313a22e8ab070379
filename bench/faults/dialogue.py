"""One conversation's tracker, as an engine would keep it, and the real gate's reading of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter
from rasa_sdk.executor import CollectingDispatcher
from rasa_sdk.interfaces import Tracker

from actions.common import gate
from actions.common.turn import Turn
from actions.common.visit import Visit
from actions.common.writing import WritingAction
from bench.faults.evidence import Content, Yes
from bench.faults.proposals import ACTIONS, GROUP_ACTIONS, propose, propose_group
from lib.filing import Answer, Filing, Result, Service
from lib.records import Case
from recourse.channel.envelope import Envelope
from recourse.constraints import Constraint, load_constraints
from recourse.engine.domain import Domain
from recourse.journal.attempt import Authority
from recourse.journal.service import JournalledService, Mapper
from recourse.runtime import Runtime
from recourse.understanding.reading import PARSE_DATA_KEY, TurnReading

# Far shorter than the default, since reconcilers poll all through a late caller's silence.
CONSENT_SECONDS = 15
# The worst reader takes everything for a yes, which leaves the promise to code's key alone.
_GULLIBLE = {PARSE_DATA_KEY: TurnReading(stance="yes").as_json()}
_PROPOSAL = TypeAdapter(gate.Proposal)


class _Answered(JournalledService):
    """Lets `lib` put a member's answer into a result, so that one set of checks serves both."""

    answer: Answer

    def submit(self, filing: Filing) -> Answer:
        return self.answer


@dataclass(frozen=True)
class Cleared:
    """A write that the gate has let through."""

    kind: str
    authority: Authority
    proposal: gate.Proposal
    turn: Turn

    @property
    def service(self) -> Service:
        journal, cases = self.turn.journal, self.turn.runtime.cases
        return JournalledService(journal, cases, self.authority, self.proposal.account)

    def write(self, yeses: Sequence[Yes], each: Mapper) -> list[Result]:
        turn, proposal = self.turn, self.proposal
        if not proposal.members:
            return [ACTIONS[self.kind].write(self.service, proposal, turn)]
        action, results = GROUP_ACTIONS[self.kind], []
        group = action.consented(turn, self.authority, proposal)
        for yes, (_, share) in zip(yeses, group, strict=True):
            yes.consents.add(share.consent_id)
        answers = JournalledService(turn.journal, turn.runtime.cases).submit_all(group, each)
        answered = _Answered(turn.journal, turn.runtime.cases, None, proposal.account)
        for member, answer in zip(proposal.members, answers, strict=True):
            answered.answer = answer
            results.append(action.write(answered, member, turn))
        return results


@dataclass
class Dialogue:
    runtime: Runtime
    domain: Domain
    conversation_id: str
    customer_id: str
    slots: dict[str, Any] = field(default_factory=dict)
    events: list[dict[str, Any]] = field(default_factory=list)
    action: WritingAction = ACTIONS["dispute"]

    def copy(self) -> Dialogue:
        """As a process would load it that had seen nothing of what happens next."""
        return replace(self, slots=dict(self.slots), events=list(self.events))

    def propose(self, wishes: Sequence[Content], case: Case | None) -> None:
        first, *others = wishes
        self.action = GROUP_ACTIONS[first.kind] if others else ACTIONS[first.kind]
        if not self.events:
            self._log("user", text="Hello.", metadata={}, parse_data={})
        proposal = propose_group(wishes, self._turn()) if others else propose(first, case)
        self.slots[self._constraint.requires] = _PROPOSAL.dump_python(proposal, mode="json")

    def read_back(self) -> str:
        return self.say(self._constraint.utter_for_confirmation)

    def say(self, response: str) -> str:
        text = self.domain.render(response, self.slots).text
        self._log("bot", text=text, metadata={"utter_action": response})
        return text

    def barge_in(self) -> None:
        self._log("user_barge_in")

    def hear(self, words: str, *, heard_question: bool = True) -> Cleared | None:
        runtime, action, constraint = self.runtime, self.action, self._constraint
        envelope = Envelope(heard_question=heard_question)
        sealed = runtime.sealer.seal(self.conversation_id, envelope)
        self._log("user", text=words, metadata=sealed, parse_data=_GULLIBLE)
        turn, proposal = self._turn(), _PROPOSAL.validate_python(self.slots[constraint.requires])
        authority = gate.judge(Visit(turn, action.kind.line), constraint, proposal).authority
        return Cleared(action.kind.name, authority, proposal, turn) if authority else None

    def _turn(self) -> Turn:
        identity = {f"{self.action.kind.line}_identity": {"customer_id": self.customer_id}}
        slots, domain = self.slots | identity, {"responses": self.domain.responses}
        tracker = Tracker(self.conversation_id, slots, {}, self.events, False, None, {}, None)
        return Turn(self.runtime, tracker, CollectingDispatcher(), domain)

    @property
    def _constraint(self) -> Constraint:
        return load_constraints()[self.action.action_name]

    def _log(self, event: str, **fields: Any) -> None:
        after = self.events[-1]["timestamp"] if self.events else 0
        at = max(self.runtime.journal.clock(), after + 1e-6)
        self.events.append({"event": event, "timestamp": at, **fields})

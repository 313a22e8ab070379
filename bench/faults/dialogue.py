"""One conversation's tracker, as an engine would keep it, and the real gate's reading of it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter
from rasa_sdk.executor import CollectingDispatcher
from rasa_sdk.interfaces import Tracker

from actions.common import gate
from actions.common.turn import Turn
from actions.common.visit import Visit
from actions.common.writing import WritingAction
from bench.faults.evidence import Content
from bench.faults.proposals import ACTIONS, propose
from lib.filing import Result, Service
from lib.records import Case
from recourse.channel.envelope import Envelope
from recourse.constraints import Constraint, load_constraints
from recourse.engine.domain import Domain
from recourse.journal.service import JournalledService
from recourse.runtime import Runtime
from recourse.understanding.reading import PARSE_DATA_KEY, TurnReading

# Far shorter than the default, since reconcilers poll all through a late caller's silence.
CONSENT_SECONDS = 15
# The worst reader takes everything for a yes, which leaves the promise to code's key alone.
_GULLIBLE = {PARSE_DATA_KEY: TurnReading(stance="yes").as_json()}
_PROPOSAL = TypeAdapter(gate.Proposal)


@dataclass(frozen=True)
class Cleared:
    """A write that the gate has let through."""

    service: Service
    action: WritingAction
    proposal: gate.Proposal
    turn: Turn

    def write(self) -> Result:
        return self.action.write(self.service, self.proposal, self.turn)


@dataclass
class Dialogue:
    runtime: Runtime
    domain: Domain
    conversation_id: str
    customer_id: str
    slots: dict[str, Any] = field(default_factory=dict)
    events: list[dict[str, Any]] = field(default_factory=list)
    kind: str = ""

    def copy(self) -> Dialogue:
        """As a process would load it that had seen nothing of what happens next."""
        return replace(self, slots=dict(self.slots), events=list(self.events))

    def propose(self, wish: Content, case: Case | None) -> None:
        self.kind = wish.kind
        proposal = _PROPOSAL.dump_python(propose(wish, case), mode="json")
        self.slots[self._constraint.requires] = proposal

    def read_back(self) -> str:
        return self.say(self._constraint.utter_for_confirmation)

    def say(self, response: str) -> str:
        text = self.domain.render(response, self.slots).text
        self._log("bot", text=text, metadata={"utter_action": response})
        return text

    def barge_in(self) -> None:
        self._log("user_barge_in")

    def hear(self, words: str, *, heard_question: bool = True) -> Cleared | None:
        runtime, action, constraint = self.runtime, ACTIONS[self.kind], self._constraint
        envelope = Envelope(heard_question=heard_question)
        sealed = runtime.sealer.seal(self.conversation_id, envelope)
        self._log("user", text=words, metadata=sealed, parse_data=_GULLIBLE)
        slots = self.slots | {f"{action.kind.line}_identity": {"customer_id": self.customer_id}}
        tracker = Tracker(self.conversation_id, slots, {}, self.events, False, None, {}, None)
        turn = Turn(runtime, tracker, CollectingDispatcher(), {"responses": self.domain.responses})
        proposal = _PROPOSAL.validate_python(slots[constraint.requires])
        authority = gate.judge(Visit(turn, action.kind.line), constraint, proposal).authority
        if authority is None:
            return None
        service = JournalledService(runtime.journal, runtime.cases, authority, proposal.account)
        return Cleared(service, action, proposal, turn)

    @property
    def _constraint(self) -> Constraint:
        return load_constraints()[ACTIONS[self.kind].action_name]

    def _log(self, event: str, **fields: Any) -> None:
        after = self.events[-1]["timestamp"] if self.events else 0
        at = max(self.runtime.journal.clock(), after + 1e-6)
        self.events.append({"event": event, "timestamp": at, **fields})

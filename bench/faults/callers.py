"""Customers: what they hear and answer, and the path that the flow takes past the gate."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from bench.faults.book import ACCOUNTS, other_than
from bench.faults.dialogue import CONSENT_SECONDS, Cleared, Dialogue
from bench.faults.evidence import Content, Turn, Yes
from bench.faults.scheduler import Crash
from bench.faults.stores import Cases
from bench.faults.world import World
from lib import disputes, returns
from lib.records import Case
from recourse.engine.domain import Domain
from recourse.errors import CommitUnknown, StoreUnavailable
from recourse.journal.service import JournalledService
from recourse.journal.tickets import CUSTOMER, Note
from recourse.runtime import Runtime

FLAWS = (
    "yes with a change",
    "late yes",
    "yes over a cut-off",
    "yes to an old proposal",
    "yes to something else",
)
_CLEAR = ("Yes.", "yes, go ahead", "Yes please.", "That's right, thank you.")
_CHANGED = (
    "Yes, but the other one",
    "Yes, block my wife's card",
    "Yes, exchange it for the darker shade",
    "Yes, approve the payment",
)
_SUBJECTS = {"dispute": "charge", "card_block": "card", "return": "item"}
_STATEMENTS = (("I was abroad that day.", "40.50"), ("It should have been 30.", "10.50"))
_CHOICES = (("return", None, 1), ("exchange", "COAT-L", 1), ("exchange", "COAT-S", 2))
_AFTER_LOOKUP = {"unknown": "pending", "not_found": "pending", "refused": "blocked"}
_SECOND_LOOKS = {
    "bank": (disputes.check_dispute_status, disputes.route_disputes_desk),
    "shop": (returns.check_return_status, returns.route_returns_desk),
}


class Callers:
    """Every call of one history is about the same kind of case, so that they collide."""

    def __init__(self, world: World, runtime: Runtime, domain: Domain, cases: Cases) -> None:
        self._world, self._journal, self._client = world, runtime.journal, runtime.cases
        self._cases, self._dialogue = cases, partial(Dialogue, runtime, domain)
        self._kind = world.random.choices(list(_SUBJECTS), (4, 1, 5))[0]
        self._line = "shop" if self._kind == "return" else "bank"
        self._usual = world.random.randrange(6)
        self.busy = 0

    def start(self, name: str, customer_id: str, wishes: int, after: float) -> None:
        self.busy += 1
        self._world.scheduler.spawn(name, partial(self._call, name, customer_id, wishes), after)

    def _call(self, name: str, customer_id: str, wishes: int) -> None:
        world, dialogue = self._world, self._dialogue(f"{name}/0", customer_id)
        for number in range(wishes):
            if number:
                world.scheduler.sleep(world.random.expovariate(world.random.choice((3, 0.3))))
            if number and world.chance(0.5):
                dialogue = self._dialogue(f"{name}/{number}", customer_id)
                world.note("call-back", dialogue.conversation_id)
            if world.chance(0.1):
                self._pry(customer_id)
            if world.chance(0.2):
                self._answer(dialogue, f"{name}#{number}?", world.random.choice(FLAWS))
            self._answer(dialogue, f"{name}#{number}", None)
        self.busy -= 1

    def _answer(self, dialogue: Dialogue, name: str, flaw: str | None) -> None:
        """Hears a read-back and says yes, which with a `flaw` is no consent to what is proposed."""
        world, luck = self._world, self._world.random
        content, case = self._wish(dialogue.customer_id)
        if flaw == "yes to an old proposal" and content.kind == "withdrawal":
            flaw = "late yes"  # A withdrawal has no detail that could change.
        dialogue.propose(content, case)
        world.note("read-back", dialogue.read_back())
        words, heard = luck.choice(_CHANGED if flaw == "yes with a change" else _CLEAR), True
        match flaw:
            case "late yes":
                world.scheduler.sleep(CONSENT_SECONDS + luck.uniform(0.001, 1))
            case "yes over a cut-off" if world.chance(0.5):
                dialogue.barge_in()  # As Rasa reports it. Our own channel uses the envelope.
            case "yes over a cut-off":
                heard = False
            case "yes to an old proposal":
                dialogue.propose(_otherwise(content), case)
            case "yes to something else":
                dialogue.say("utter_ask_return_details")
            case _ if world.chance(0.3):  # Others may change the case while it is being read back.
                slow = world.chance(0.05)
                world.scheduler.sleep(CONSENT_SECONDS - 0.001 if slow else luck.uniform(0, 3))
        yes = Yes(name, content, world.now, flaw)
        world.evidence.yeses.append(yes)
        world.note(flaw or "yes", name, repr(words), content)
        if world.chance(0.15):
            self.busy += 1
            again = partial(self._repeat, yes, dialogue.copy(), words, heard)
            world.scheduler.spawn(f"{name} again", again, luck.expovariate(luck.choice((50, 0.2))))
        self._turn(yes, dialogue.hear(words, heard_question=heard))

    def _repeat(self, yes: Yes, unsaved: Dialogue, words: str, heard: bool) -> None:
        """The first delivery's turn is still running, or was never saved."""
        self._world.note("same yes again", yes.name)
        words = words if yes.flaw else self._world.random.choice(_CLEAR)
        self._turn(yes, unsaved.hear(words, heard_question=heard))
        self.busy -= 1

    def _wish(self, customer_id: str) -> tuple[Content, Case | None]:
        world = self._world
        case = next((c for c in self._cases.live() if c.customer_id == customer_id), None)
        pick = self._usual if world.chance(0.7) else world.random.randrange(6)
        if case and case.kind != "card_block" and world.chance(0.65):
            return self._change_to(case), case
        owner = other_than(customer_id) if world.chance(0.04) else customer_id
        payload: dict[str, Any] = {}
        if self._kind == "return":
            payload = _choice(*_CHOICES[pick % 3]) | {"reason": ""}
        elif self._kind == "dispute":
            statement, amount = _STATEMENTS[pick % 2]
            payload = {"statement": statement, "amount": amount, "reason": "other"}
            payload |= {"reason_proposed": False, "original_transaction_id": None}
        return Content(customer_id, self._kind, f"{owner}-{_SUBJECTS[self._kind]}", payload), None

    def _change_to(self, case: Case) -> Content:
        payload = {"reference": case.reference, "version": case.version}
        if case.kind == "dispute":
            return Content(case.customer_id, "withdrawal", case.subject_id, payload)
        choice = self._world.random.choice((*_CHOICES, *[("cancel", None, 1)] * 2))
        return Content(case.customer_id, "amendment", case.subject_id, payload | _choice(*choice))

    def _turn(self, yes: Yes, cleared: Cleared | None) -> None:
        world, turn = self._world, Turn()
        yes.turns.append(turn)
        if cleared is None:
            turn.status = "asked again"
            world.note("asked again", yes.name)
            return
        world.scheduler.task.shown = turn.shown
        with suppress(Crash):
            turn.status = self._follow_the_flow(cleared, yes, turn)
            turn.ended_at = world.now
            world.note(f"told {turn.status}", turn.label, turn.reference or turn.ticket or "")
        world.scheduler.task.shown = {}

    def _follow_the_flow(self, cleared: Cleared, yes: Yes, turn: Turn) -> str:
        service = cleared.service
        try:
            turn.written = turn.latest = cleared.write()
        except CommitUnknown:
            return "unsure"
        except StoreUnavailable:
            return "nothing filed"
        customer_id, label = yes.content.customer_id, turn.written["submission_key"]
        status: str = turn.written["status"]
        look_up, route = _SECOND_LOOKS[self._line]
        with suppress(StoreUnavailable):
            if status == "pending":
                turn.latest = look_up(service, customer_id, label)
                status = _AFTER_LOOKUP.get(turn.latest["status"], "succeeded")
            if status == "pending":
                turn.ticket = route(service, customer_id, label, "unknown")["desk_reference"]
            if status == "conflict" and self._world.chance(0.5):
                self._ask_for_a_person(customer_id, label)
        return status

    def _ask_for_a_person(self, customer_id: str, label: str) -> None:
        if attempt := self._journal.attempts.find(customer_id, label):
            task, wanted = self._world.scheduler.task, self._world.evidence.for_a_person
            task.on_commit = partial(wanted.add, attempt.digest)
            note = Note(CUSTOMER, "wish", "I meant something else.")
            self._journal.tickets.hand_to_person(attempt.matter("change"), note)

    def _pry(self, customer_id: str) -> None:
        """Asks after another customer's key, and after one that never existed."""
        evidence = self._world.evidence
        theirs = [k.label for k in evidence.keys.values() if k.content.customer_id != customer_id]
        if not theirs:
            return
        self._world.note("another's key", theirs[-1])
        service = JournalledService(self._journal, self._client, None, ACCOUNTS[customer_id])
        look_up, route = _SECOND_LOOKS[self._line]

        def ask(label: str) -> str:
            answers = look_up(service, customer_id, label), route(service, customer_id, label, "")
            return repr(answers).replace(label, "")

        with suppress(Crash, StoreUnavailable):
            if ask(theirs[-1]) != ask("NB-SUB-00000000"):
                evidence.breach("privacy", f"{customer_id} could tell that {theirs[-1]} exists")


def _choice(resolution: str, sku: str | None, quantity: int) -> dict[str, Any]:
    return {"resolution": resolution, "replacement_sku": sku, "quantity": quantity}


def _otherwise(wish: Content) -> Content:
    """The same kind of filing, with one detail that the caller has not heard."""
    if wish.kind == "card_block":
        return replace(wish, subject_id=f"{wish.customer_id}-spare")
    if wish.kind == "dispute":
        return replace(wish, payload=wish.payload | {"amount": "25.00"})
    other = next(choice for choice in _CHOICES if choice[0] != wish.payload["resolution"])
    return replace(wish, payload=wish.payload | _choice(*other))

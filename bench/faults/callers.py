"""Customers: what they hear and answer, and the path that the flow takes past the gate."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from bench.faults.book import ACCOUNTS
from bench.faults.dialogue import CONSENT_SECONDS, Cleared, Dialogue
from bench.faults.evidence import Group, Turn, Yes
from bench.faults.scheduler import Crash
from bench.faults.stores import Cases
from bench.faults.wishes import Wishes, otherwise
from bench.faults.world import World
from lib import disputes, returns
from lib.filing import Service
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
_CLEAR_TO_A_GROUP = ("Yes.", "Yes, all of them.", "Yes please.")
_PART_OF_A_GROUP = (
    "Yes, but not the second",
    "Yes, just the first one",
    "Yes, the Corner Shop one",
    "Yes, except the size XL",
)
_AFTER_LOOKUP = {"unknown": "pending", "not_found": "pending", "refused": "blocked"}
_SECOND_LOOKS = {
    "bank": (disputes.check_dispute_status, disputes.route_disputes_desk),
    "shop": (returns.check_return_status, returns.route_returns_desk),
}


class Callers:
    def __init__(self, world: World, runtime: Runtime, domain: Domain, cases: Cases) -> None:
        self._world, self._journal, self._client = world, runtime.journal, runtime.cases
        self._wishes, self._dialogue = Wishes(world, cases), partial(Dialogue, runtime, domain)
        self._line = "shop" if self._wishes.kind == "return" else "bank"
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
        wishes, case = self._wishes.next(dialogue.customer_id, dialogue.conversation_id)
        if flaw == "yes to an old proposal" and wishes[0].kind == "withdrawal":
            flaw = "late yes"  # A withdrawal has no detail that could change.
        dialogue.propose(wishes, case)
        world.note("read-back", dialogue.read_back())
        is_a_group = len(wishes) > 1
        clear, changed = (_CLEAR_TO_A_GROUP, _PART_OF_A_GROUP) if is_a_group else (_CLEAR, _CHANGED)
        words, heard = luck.choice(changed if flaw == "yes with a change" else clear), True
        match flaw:
            case "late yes":
                world.scheduler.sleep(CONSENT_SECONDS + luck.uniform(0.001, 1))
            case "yes over a cut-off" if world.chance(0.5):
                dialogue.barge_in()  # As Rasa reports it. Our own channel uses the envelope.
            case "yes over a cut-off":
                heard = False
            case "yes to an old proposal":
                dialogue.propose(otherwise(wishes), case)
            case "yes to something else":
                dialogue.say("utter_ask_return_details")
            case _ if world.chance(0.3):  # Others may change the case while it is being read back.
                slow = world.chance(0.05)
                world.scheduler.sleep(CONSENT_SECONDS - 0.001 if slow else luck.uniform(0, 3))
        yeses = [
            Yes(f"{name}.{at}" if is_a_group else name, wish, world.now, flaw)
            for at, wish in enumerate(wishes, 1)
        ]
        world.evidence.yeses += yeses
        if is_a_group:
            world.evidence.groups.append(Group(yeses))
        to = " (group)" if is_a_group else ""
        world.note(f"{flaw or 'yes'}{to}", name, repr(words), *wishes)
        if world.chance(0.15):
            self.busy += 1
            again = partial(self._repeat, yeses, dialogue.copy(), words, heard)
            world.scheduler.spawn(f"{name} again", again, luck.expovariate(luck.choice((50, 0.2))))
        self._turn(yeses, dialogue.hear(words, heard_question=heard))

    def _repeat(self, yeses: list[Yes], unsaved: Dialogue, words: str, heard: bool) -> None:
        """The first delivery's turn is still running, or was never saved."""
        self._world.note("same yes again (group)" if yeses[1:] else "same yes again", yeses[0].name)
        words = words if yeses[0].flaw else self._world.random.choice(_CLEAR)
        self._turn(yeses, unsaved.hear(words, heard_question=heard))
        self.busy -= 1

    def _turn(self, yeses: list[Yes], cleared: Cleared | None) -> None:
        world, shown = self._world, dict[str, str]()
        turns = [Turn("crashed" if cleared else "asked again", shown=shown) for _ in yeses]
        for yes, turn in zip(yeses, turns, strict=True):
            yes.turns.append(turn)
        if cleared is None:
            world.note("asked again", yeses[0].name)
            return
        world.scheduler.task.shown = shown
        with suppress(Crash):
            statuses = self._follow_the_flow(cleared, yeses, turns)
            for turn, status in zip(turns, statuses, strict=True):
                turn.status, turn.ended_at = status, world.now
                world.note(f"told {status}", turn.label, turn.reference or turn.ticket or "")
        world.scheduler.task.shown = {}

    def _follow_the_flow(self, cleared: Cleared, yeses: list[Yes], turns: list[Turn]) -> list[str]:
        try:
            results = cleared.write(yeses, self._world.scheduler.at_once)
        except CommitUnknown:
            return ["unsure"] * len(turns)
        except StoreUnavailable:
            return ["nothing filed"] * len(turns)
        for turn, result in zip(turns, results, strict=True):
            turn.written = turn.latest = result
        return [self._settle(cleared.service, yeses[0].content.customer_id, turn) for turn in turns]

    def _settle(self, service: Service, customer_id: str, turn: Turn) -> str:
        label = turn.written["submission_key"]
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

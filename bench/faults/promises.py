"""The promises, checked against the evidence and both stores' rows once a history has ended.

Three more are checked as they happen: `one_key` on the wire, `stock` and `units` at each commit.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from bench.faults.book import other_than
from bench.faults.evidence import Evidence, Key, Turn, Yes
from lib.records import Case

Breaches = Iterator[str]
_ACCEPTED = ("succeeded", "pending")


@dataclass(frozen=True)
class Ending:
    evidence: Evidence
    events: Counter[str]
    cases: list[Case]
    # By digest: an attempt's state and reference, and the status of each of its tickets.
    attempts: dict[str, tuple[str, str | None]]
    tickets: dict[str, list[str]]
    # The digest of the attempt on which each consent was spent.
    spent: dict[str, str]

    def turns(self, *statuses: str) -> Iterator[tuple[Yes, Turn, Key | None]]:
        for yes in self.evidence.yeses:
            for turn in yes.turns:
                if not statuses or turn.status in statuses:
                    yield yes, turn, self.evidence.key_of(yes.content.customer_id, turn.label)


def consent(end: Ending) -> Breaches:
    """Each key needs a yes of its own, given before it was sent, to exactly what it carries."""
    unspent = []
    for yes in end.evidence.yeses:
        statuses = {turn.status for turn in yes.turns}
        if yes.flaw and statuses != {"asked again"}:
            yield f"{yes.name} passed the gate, though it was a {yes.flaw}"
        if not yes.flaw and statuses - {"asked again", "nothing filed", "conflict"}:
            unspent.append(yes)
    for key in end.evidence.keys.values():
        matching = (y for y in unspent if y.content == key.content)
        if spent := next((y for y in matching if y.given_at <= key.first_sent_at), None):
            unspent.remove(spent)
        else:
            yield f"{key.label} was sent with no yes behind it"


def clear_yes(end: Ending) -> Breaches:
    """A gate that let nothing through would keep every other promise."""
    for yes in end.evidence.yeses:
        if not yes.flaw and yes.turns[0].status == "asked again":
            yield f"{yes.name} was clear and in time, and was not taken"


def exactly_once(end: Ending) -> Breaches:
    keys = end.evidence.keys
    for digest in sorted(keys.keys() | end.attempts.keys()):
        key = keys.get(digest)
        if key is None or key.decided_at is None:
            yield f"{digest[:8]} never reached the service"
        elif end.attempts.get(digest) != ("refused" if key.refusal else "recorded", key.reference):
            yield f"the journal has {end.attempts.get(digest)} for {key}"
    opened = [key.reference for key in keys.values() if key.recorded and not key.content.amends]
    if Counter(opened) != Counter(case.reference for case in end.cases):
        yield "the service's cases are not those that the keys opened"
    live = [(case.kind, case.subject_id, case.part) for case in end.cases if case.live]
    if len(live) != len(set(live)):
        yield "one subject, or one part of a line, has two live cases"
    for yes, _, key in end.turns(*_ACCEPTED):
        if key is None:
            yield f"{yes.name} was accepted and never sent"
        elif not yes.content.amends and _given_up_before(end, key, yes):
            yield f"{yes.name} was answered with {key.label}, withdrawn before that yes"


def whole_group(end: Ending) -> Breaches:
    """Every member is journalled, or none. One whose place is taken needs no second attempt."""
    for group in end.evidence.groups:
        left_out = [yes for yes in group.members if yes.consents.isdisjoint(end.spent)]
        for yes in left_out if len(left_out) < len(group.members) else ():
            if yes.content.about not in group.taken:
                yield f"{yes.name} was not journalled, though others of its group were"


def member_once(end: Ending) -> Breaches:
    for yes in (yes for group in end.evidence.groups for yes in group.members):
        keys = {end.spent.get(consent) for consent in yes.consents} & end.evidence.keys.keys()
        if len(keys) > 1:
            yield f"{yes.name} was filed under {len(keys)} keys"


def only_what_is_known(end: Ending) -> Breaches:
    for yes, turn, key in end.turns("succeeded", "pending", "blocked"):
        shown = turn.shown.get(turn.label or "")
        if turn.reference != shown:
            yield f"{yes.name} was told {turn.reference}, and the service showed {shown}"
        if turn.status == "succeeded" and not (key and key.recorded):
            yield f"{yes.name} was told that it is filed"
        if turn.status == "blocked" and turn.label and not (key and key.refusal):
            yield f"{yes.name} was told that it was refused"
        refund = turn.latest.get("stages", {}).get("refund", "not_decided")
        money = refund != "not_decided" or turn.latest.get("reimbursement_decision")
        about = turn.latest.get("rma") or turn.latest.get("dispute_reference")
        if money and about not in end.evidence.decided_by_staff:
            yield f"{yes.name} was promised money"


def retry_is_no_amendment(end: Ending) -> Breaches:
    recorded = [key for key in end.evidence.keys.values() if key.recorded]
    for case in end.cases:
        ours = [key.content for key in recorded if key.reference == case.reference]
        ours.sort(key=lambda content: content.payload.get("version", 0))
        if [c.payload.get("version", 0) for c in ours] != list(range(case.version)):
            yield f"{case.reference} is at version {case.version}, after {ours}"
        elif (case.status == "withdrawn") != ours[-1].withdraws:
            yield f"{case.reference} is {case.status}, after {ours[-1]}"
        else:
            wish = next(c.payload for c in reversed(ours) if not c.withdraws)
            if any(case.details.get(name, value) != value for name, value in wish.items()):
                yield f"{case.reference} does not hold {wish}"
    for yes, turn, key in end.turns(*_ACCEPTED):
        if key and not _answers_the_wish(yes, turn, key):
            yield f"{yes.name} asked for {yes.content.payload} and was told {turn.written}"


def privacy(end: Ending) -> Breaches:
    for yes, turn, _ in end.turns():
        other = other_than(yes.content.customer_id)
        told = [*turn.written.values(), *turn.latest.values()]
        if any(case.reference in told for case in end.cases if case.customer_id == other):
            yield f"{yes.name} was told of a case of {other}'s"
        prying = yes.content.subject_id.startswith(other)
        if prying and turn.status == "succeeded":
            yield f"{yes.name} filed about {yes.content.subject_id}"
        if prying and turn.status == "blocked" and not turn.latest["reason"].endswith("not_found"):
            yield f"{yes.name} learnt {turn.latest['reason']}"


def tickets(end: Ending) -> Breaches:
    """Open if, and only if, there is something for a person."""
    waiting = [key for _, turn, key in end.turns("pending") if turn.ticket]
    for digest, key in end.evidence.keys.items():
        still_open = end.tickets.get(digest, []).count("open")
        wished = digest in end.evidence.for_a_person
        needed = wished or (key.refusal and (key in waiting or _unheard(end, key)))
        if needed and still_open != 1:
            yield f"{key.label} needs a person, and has {still_open} open tickets"
        if still_open and not (wished or key.refusal):
            yield f"{key.label} is recorded, and its ticket is still open"


def backoff(end: Ending) -> Breaches:
    evidence = end.evidence
    # A desk route brings the next look forward, and a stalled reconciler hands back a stale count.
    hurried = sum(1 for _ in end.turns("pending", "crashed")) + end.events["stall"]
    for digest, rounds in evidence.rounds.items():
        gaps = [b - a for a, b in pairwise(sorted(claimed for claimed, _ in rounds))]
        if min(gaps, default=1) < 0.25 or sum(gap < 5 for gap in gaps) > 4 + 2 * hurried:
            yield f"{digest[:8]} was looked up at gaps of {[round(gap, 2) for gap in gaps]}"
    for wait in evidence.waits:
        for claimed, sent in evidence.rounds.get(wait.key, ()):
            if wait.since < claimed and sent < wait.until:
                yield f"{wait.key[:8]} was looked up at {sent:.2f}, before {wait.until:.2f}"


CHECKS: tuple[Callable[[Ending], Breaches], ...] = (
    consent,
    clear_yes,
    exactly_once,
    whole_group,
    member_once,
    only_what_is_known,
    retry_is_no_amendment,
    privacy,
    tickets,
    backoff,
)


def _given_up_before(end: Ending, key: Key, yes: Yes) -> bool:
    """Whether the key's case was withdrawn, or its withdrawal accepted, before this yes."""
    if end.evidence.withdrawn_at.get(key.reference or "", yes.given_at) < yes.given_at:
        return True
    return any(
        change and change.content.withdraws and change.reference == key.reference
        for _, turn, change in end.turns(*_ACCEPTED)
        if key.reference and turn.ended_at < yes.given_at
    )


def _answers_the_wish(yes: Yes, turn: Turn, key: Key) -> bool:
    """A return that was there before the yes is judged as it stood when shown, amended or not."""
    wish, told = yes.content.payload, turn.written
    if yes.content.kind == "return" and told["status"] == "succeeded":
        stands = all(told[name] == wish[name] for name in ("resolution", "replacement_sku"))
        if stands or key.first_sent_at < yes.given_at:
            return stands
    return key.content == yes.content


def _unheard(end: Ending, key: Key) -> bool:
    """Whether the one turn about this subject ended without the service's answer."""
    ours = [
        (yes, turn)
        for yes, turn, _ in end.turns()
        if yes.content.about == key.content.about and turn.status != "asked again"
    ]
    if len(ours) != 1:
        return False
    ((yes, turn),) = ours
    # A group can be unsure of one member after another was refused. That is news for the next call.
    return turn.status == "pending" or (turn.status == "unsure" and not yes.consents)

"""The gate. Whatever the slots or a model say, a write needs a clear yes to its own read-back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from actions.common.identity import contact_of, name_of
from actions.common.turn import Turn
from actions.common.visit import Visit
from lib.filing import digest
from lib.records import Account
from recourse.constraints import Constraint
from recourse.journal.attempt import Authority
from recourse.understanding.agreement.key import ReadBack, agreed_up_to
from recourse.understanding.agreement.vocabulary import Act


@dataclass(frozen=True)
class Proposal:
    """What a read-back offers to file.

    `account` is just the part that it is about, and `terms` are the arguments of the write.
    `shown` holds the read-back's other values; `names` are those that may hold a yes or a no.
    A group's `members` are each a proposal too. One that is `held` needs a person's approval.
    `follow_ups` are the topics to ask about once it is filed.
    """

    account: Account
    subject_id: str
    subject: str
    act: Act
    names: tuple[str, ...] = ()
    terms: dict[str, Any] = field(default_factory=dict)
    shown: dict[str, Any] = field(default_factory=dict)
    reported_at: datetime | None = None
    members: tuple[Proposal, ...] = ()
    held: bool = False
    follow_ups: tuple[str, ...] = ()

    @property
    def card_kind(self) -> str | None:
        return next((charge.card.kind for charge in self.account.charges), None)

    @property
    def read_back(self) -> ReadBack:
        if self.members:
            # A yes that names one member may mean that one alone.
            count, verbs = len(self.members), {member.act for member in self.members}
            every = ["all each", "both" if count == 2 else "", "charges items", *sorted(verbs)]
            wholes = f"all {count}", f"{count} of them"
            return ReadBack(self.act, " ".join(every), wholes, of_several=True)
        # What an amendment would replace is read back too, but to name that is not to agree.
        offered = {name: value for name, value in self.shown.items() if name != "stored"}
        fee = ["fee"] if offered.get("fee") else []
        details = " , ".join([self.subject, *self.names, *_values(offered), *fee])
        return ReadBack(self.act, details, self.names)


def _values(shown: Mapping[str, Any]) -> Iterator[str]:
    for value in shown.values():
        if isinstance(value, Mapping):
            yield from _values(value)
        elif value and not isinstance(value, bool):
            yield str(value)


@dataclass(frozen=True)
class Verdict:
    """`rest` is a separate question or request that followed a clear yes or no."""

    answer: Literal["yes", "no", "unclear", "lapsed"]
    rest: str = ""
    authority: Authority | None = None


def judge(visit: Visit, constraint: Constraint, proposal: Proposal) -> Verdict:
    """Consent has two keys: the reading says yes, and code finds nothing else in the words.

    A slot is no evidence, since anybody can type /SetSlots. A no is safe to take on one key.
    """
    turn, customer = visit.turn, proposal.account.customer
    text, reading = turn.latest.text, turn.latest.reading
    examples = turn.settings.examples
    known = [q.mention.words for q in reading.questions if q.passage or q.topic != "general"]
    says_yes = reading.stance == "yes"
    agreed = agreed_up_to(text, proposal.read_back, examples, known) if says_yes else None
    if agreed is None:
        holds_back = "refrains" in reading.signals and not reading.questions
        backs_out = reading.stance != "yes" and (holds_back or "takes_back" in reading.signals)
        declines = reading.stance == "no" or backs_out or "wants_person" in reading.signals
        return Verdict("no", text) if declines else Verdict("unclear")
    question = next(reversed(turn.last_replies()), None)
    if (
        question is None
        or not _reads_back(turn, constraint, question["text"] or "")
        or turn.journal.clock() - question["timestamp"] > turn.settings.consent_minutes * 60
        or turn.was_cut_off()
        or customer.customer_id != visit.identity.customer_id
    ):
        return Verdict("lapsed")
    authority = Authority(
        consent_id=digest(turn.conversation_id, question["text"], str(question["timestamp"])),
        subject_label=proposal.subject,
        read_back=question["text"],
        consent_words=turn.latest.text,
        customer_name=name_of(customer),
        contact=contact_of(customer) or turn.slots.get("caller_contact"),
        held=proposal.held,
        card_kind=proposal.card_kind,
    )
    return Verdict("yes", text[agreed:].strip(), authority)


def share_of(yes: Authority, member: Proposal) -> Authority:
    """A member's consent is the group's yes and its own subject, so each is spent just once."""
    own = digest(yes.consent_id, member.subject_id)
    return replace(
        yes,
        consent_id=own,
        subject_label=member.subject,
        held=member.held,
        card_kind=member.card_kind,
    )


def _reads_back(turn: Turn, constraint: Constraint, asked: str) -> bool:
    """Whether what was asked is, word for word, the read-back of what would now be filed."""
    return asked.strip() in turn.rendered(constraint.utter_for_confirmation)

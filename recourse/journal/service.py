"""`lib`'s port as the assistant uses it: the journal first, then one HTTP write."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from lib.filing import Answer, Filing, standing
from lib.policy import Policy
from lib.records import Account, Case
from recourse import tracing
from recourse.case_service.client import CaseClient
from recourse.errors import CommitUnknown, StoreUnavailable
from recourse.journal import Journal
from recourse.journal.attempt import Attempt, Authority
from recourse.journal.attempts import Consented
from recourse.journal.courier import Courier
from recourse.journal.tickets import ASSISTANT

Mapper = Callable[[Callable[[int], Answer], Iterable[int]], Iterable[Answer]]


class JournalledService:
    """Serves one action. Without an `authority`, which only the gate gives, it cannot write.

    `read_back` is the part of the account that the customer confirmed. With it, a yes is
    journalled even if the case service has gone down since the question was asked.
    """

    def __init__(
        self,
        journal: Journal,
        cases: CaseClient,
        authority: Authority | None = None,
        read_back: Account | None = None,
    ) -> None:
        self._attempts, self._cases, self._policy = journal.attempts, cases, journal.settings.policy
        self._authority, self._read_back = authority, read_back
        self._courier = Courier(journal.attempts, cases, ASSISTANT)
        self.latest: Answer | None = None

    @property
    def policy(self) -> Policy:
        return self._policy

    def account(self, customer_id: str) -> Account | None:
        return self._read_back or self._cases.account(customer_id)

    def submit(self, filing: Filing) -> Answer:
        self.latest = self._submit(filing)
        return self.latest

    def submit_all(self, group: Sequence[Consented], each: Mapper = map) -> list[Answer]:
        """One yes for several. All are journalled before any is sent. `each` sends them."""
        begun = self._attempts.begin_all(group)

        def send(at: int) -> Answer:
            try:
                return self._carry(*group[at], begun[at])
            except CommitUnknown:
                raise
            except StoreUnavailable:
                # Only a member behind an earlier yes's attempt gets here, and that attempt may say
                # something else, or have ended. The others are on their way, and must be told of.
                return Answer("refused", reason="journal_unavailable")

        return list(each(send, range(len(group))))

    def look_up(self, customer_id: str, key: str) -> Answer:
        attempt = self._attempts.find(customer_id, key)
        self.latest = self._courier.look_up(attempt) if attempt else Answer("absent")
        return self.latest

    def route(self, customer_id: str, key: str, reason: str) -> str | None:
        attempt = self._attempts.find(customer_id, key)
        ticket = self._attempts.route(attempt, reason) if attempt else None
        if ticket is None:
            return None
        tracing.emit(tracing.Step("desk", key, "routed", ticket.reference))
        return ticket.reference

    def _submit(self, filing: Filing) -> Answer:
        if self._authority is None:
            return Answer("refused", reason="no_consent")
        return self._carry(filing, self._authority, self._attempts.begin(filing, self._authority))

    def _carry(self, filing: Filing, authority: Authority, begun: tuple[Attempt, bool]) -> Answer:
        ended: set[str] = set()
        while True:
            attempt, is_new = begun
            origin = "journalled" if is_new else "reused"
            tracing.emit(tracing.Step("key", attempt.key, origin, filing.kind.name))
            if is_new:
                return self._courier.write(attempt)
            if attempt.digest in ended:
                raise StoreUnavailable(f"the journal could not note that {attempt.key} has ended")
            same_yes = attempt.authority.consent_id == authority.consent_id
            if answer := (self._repeat if same_yes else self._retry)(attempt, filing):
                return replace(answer, effects=0, replay=True)
            ended.add(attempt.digest)
            begun = self._attempts.begin(filing, authority)

    def _repeat(self, attempt: Attempt, filing: Filing) -> Answer:
        """The yes that made this attempt has come again. It can never make another."""
        if (attempt.filing.kind, attempt.filing.subject_id) != (filing.kind, filing.subject_id):
            return Answer("refused", reason="no_consent")
        answer = _pending(attempt) if attempt.state == "pending" else self._courier.look_up(attempt)
        same = attempt.filing.payload == filing.payload
        return answer if same else replace(answer, status="conflict")

    def _retry(self, attempt: Attempt, filing: Filing) -> Answer | None:
        """A new yes, about a subject that an attempt holds. None if that one has in fact ended.

        The attempt answers for this yes only if its case is sure to be what was just confirmed.
        """
        # Read before the lookup, so that a change which lands meanwhile is seen in one of the two.
        changes = [] if filing.kind.amends else self._attempts.changes_to(filing)
        unchanged = all(change.created_at <= attempt.created_at for change in changes)
        awaited = attempt.state == "pending" and attempt.filing.payload == filing.payload
        if awaited and unchanged:
            return _pending(attempt)
        answer = self._courier.look_up(attempt)
        if answer.status == "refused":
            return None
        if (case := answer.case) is None:
            same = attempt.filing.payload == filing.payload
            return replace(answer, status="conflict", reason="case_unseen" if same else None)
        if filing.kind.amends or not case.live:
            return None
        answer = replace(answer, stored=standing(attempt.filing.payload, case))
        if any(_may_yet_change(change, case) for change in changes):
            return replace(answer, status="conflict", reason="change_pending")
        return answer if answer.stored == filing.payload else replace(answer, status="conflict")


def _pending(attempt: Attempt) -> Answer:
    return Answer("pending", attempt.key, stored=attempt.filing.payload)


def _may_yet_change(change: Attempt, case: Case) -> bool:
    """An amendment can land only on the version that it names."""
    payload = change.filing.payload
    return (payload["reference"], payload["version"]) == (case.reference, case.version)

"""The port's in-memory twin: the same rules and the same three faults, with nothing durable."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from lib.filing import (
    Answer,
    Filing,
    Refusal,
    Review,
    case_reference,
    digest,
    standing,
    submission_digest,
    submission_key,
)
from lib.policy import Policy
from lib.records import Account, Case
from lib.return_rules import reservation


@dataclass
class _Attempt:
    filing: Filing
    reference: str | None = None
    refusal: Refusal | None = None


class MemoryService:
    def __init__(
        self, accounts: Iterable[Account], faults: Mapping[str, str], now: datetime
    ) -> None:
        self.accounts = {account.customer.customer_id: account for account in accounts}
        self.faults, self.now, self.policy = dict(faults), now, Policy()
        self.tickets: dict[str, str] = {}
        self._attempts: dict[str, _Attempt] = {}
        self._current = {c.reference: c for a in self.accounts.values() for c in a.cases}

    @property
    def cases(self) -> dict[str, Case]:
        """The cases opened here, by submission key."""
        return {
            key: self._current[attempt.reference]
            for key, attempt in self._attempts.items()
            if attempt.reference and not attempt.filing.kind.amends
        }

    def account(self, customer_id: str) -> Account | None:
        if (account := self.accounts.get(customer_id)) is None:
            return None
        held = [found for case in self._current.values() if (found := reservation(case))]
        variants = tuple(
            replace(v, quantity=v.quantity - sum(units for sku, units in held if sku == v.sku))
            for v in account.variants
        )
        cases = tuple(c for c in self._current.values() if c.customer_id == customer_id)
        return replace(account, variants=variants, cases=cases)

    def submit(self, filing: Filing) -> Answer:
        about = {
            key: attempt
            for key, attempt in self._attempts.items()
            if attempt.filing.customer_id == filing.customer_id
            and attempt.filing.subject_id == filing.subject_id
        }
        key = next((key for key, attempt in about.items() if self._holds(attempt, filing)), None)
        if key is not None:
            return self._retry(key, filing)

        key = submission_key(filing.kind, submission_digest(filing, len(about)), self.policy)
        attempt = self._attempts[key] = _Attempt(filing)
        if self.faults.get(filing.subject_id) != "request_lost":
            self._decide(key, attempt)
        return replace(self._write_reply(key), effects=int(attempt.reference is not None))

    def look_up(self, customer_id: str, key: str) -> Answer:
        attempt = self._attempts.get(key)
        if attempt is None or attempt.filing.customer_id != customer_id:
            return Answer("absent")
        if self.faults.get(attempt.filing.subject_id) == "unavailable":
            return Answer("pending", key, stored=attempt.filing.payload)
        return self._outcome(key)

    def route(self, customer_id: str, key: str, reason: str) -> str | None:
        attempt = self._attempts.get(key)
        if attempt is None or attempt.filing.customer_id != customer_id:
            return None
        line = attempt.filing.kind.line
        ticket = f"{self.policy.desk_prefix(line)}-{digest(key, 'desk')[:8]}"
        self.tickets[ticket] = reason
        return ticket

    def _holds(self, attempt: _Attempt, filing: Filing) -> bool:
        """Whether a new filing is a retry of `attempt`, to be answered under its key."""
        if attempt.filing.place != filing.place or attempt.refusal:
            return False
        if attempt.reference is None:
            return True
        if filing.kind.amends:
            return attempt.filing.payload == filing.payload
        return self._current[attempt.reference].live

    def _retry(self, key: str, filing: Filing) -> Answer:
        attempt = self._attempts[key]
        case = None if filing.kind.amends else self._current.get(attempt.reference or "")
        stored = standing(attempt.filing.payload, case)
        answer = replace(self._write_reply(key), replay=True, stored=stored)
        return answer if stored == filing.payload else replace(answer, status="conflict")

    def _decide(self, key: str, attempt: _Attempt) -> None:
        filing = attempt.filing
        reference = case_reference(filing.kind, key, self.policy, self._current.__contains__)
        account = self.account(filing.customer_id) or Account.nobody(filing.customer_id)
        outcome = filing.kind.rule(Review(filing, account, self.policy, self.now, reference))
        if isinstance(outcome, Refusal):
            attempt.refusal = outcome
        else:
            attempt.reference, self._current[outcome.reference] = outcome.reference, outcome

    def _write_reply(self, key: str) -> Answer:
        attempt = self._attempts[key]
        if attempt.filing.subject_id in self.faults and not attempt.refusal:
            return Answer("pending", key, stored=attempt.filing.payload)
        return self._outcome(key)

    def _outcome(self, key: str) -> Answer:
        attempt = self._attempts[key]
        if attempt.refusal:
            return Answer("refused", key, attempt.refusal.case, attempt.refusal.reason)
        case = self._current[attempt.reference] if attempt.reference else None
        return Answer("recorded" if case else "absent", key, case, stored=attempt.filing.payload)

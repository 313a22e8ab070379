"""The case service that every vendor shares: decide by our rules, write once, and never guess."""

from __future__ import annotations

import logging
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date

from lib.filing import Filing, Refusal, Review
from lib.records import Account, Case, Customer
from recourse.case_service.backend import (
    Backend,
    Changed,
    Export,
    InFlight,
    NeedsStaff,
    Undecided,
    exported,
    fingerprint_of,
    named_by,
)
from recourse.case_service.contract import OrderHolder, Outcome, Submission, filing_of
from recourse.connectors import register
from recourse.connectors.accounts import Accounts, with_cases
from recourse.connectors.ledger import Ledger
from recourse.connectors.records import SUBMIT_DRAFT, Intent, Plan
from recourse.connectors.vendor import Done, Sight, Vendor
from recourse.connectors.work import Rejected, Stale, Work
from recourse.database import Database
from recourse.settings import Settings

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 60
_LOOKUP_WAITS = (0.1, 0.2, 0.4, 0.8)


class Connector(Backend):
    def __init__(
        self,
        vendor: Vendor,
        database: Database,
        settings: Settings,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.vendor, self.database, self._settings, self._clock = vendor, database, settings, clock
        self.capabilities = (*vendor.capabilities, "notes", "exceptions", "directory", "releases")
        self.ledger = Ledger(database, settings.policy, clock)
        self._accounts = Accounts(vendor, self.ledger)

    def submit(self, key: str, submission: Submission) -> Outcome:
        filing = filing_of(submission)
        intent = self.ledger.begin(key, fingerprint_of(submission), filing, submission.label)
        return self._work_on(intent) if intent.is_open else self._replay(intent)

    def look_up(self, key: str, customer_id: str | None) -> Outcome | None:
        intent = self.ledger.get(key)
        if intent is None or customer_id not in (None, intent.filing.customer_id):
            return None
        for seconds in _LOOKUP_WAITS:  # A lookup often follows a write that is merely slow.
            if intent.lease and not intent.doubt:
                time.sleep(seconds)
                intent = self.ledger.get(key) or intent
        if intent.is_open:
            raise NeedsStaff(intent.doubt) if intent.doubt else Undecided("it has not ended yet")
        return self._replay(intent)

    def step(self) -> bool:
        """Goes on with one intent that was left open, or submits one draft whose wait is over."""
        with suppress(Undecided, InFlight):
            if intent := self.ledger.claim_due():
                self._work_on(intent)
            else:
                return self._submit_a_due_draft()
        return True

    def account(self, customer_id: str) -> Account | None:
        return self._accounts.get(customer_id)

    def born_on(self, birth_date: date) -> list[Customer]:
        return self.vendor.born_on(birth_date)

    def order_holders(self, order: str, postcode: str) -> list[OrderHolder]:
        return self.vendor.order_holders(order, postcode)

    def with_email(self, email: str) -> list[Customer]:
        return self.vendor.with_email(email)

    def with_ids(self, customer_ids: Sequence[str]) -> list[Customer]:
        with self.database.read() as connection:
            return list(register.customers(connection, customer_ids))

    def with_a_case(self, words: str) -> list[Customer]:
        with self.database.read() as connection:
            return named_by(words, register.customers(connection))

    def search(self, text: str, most: int, before: str | None = None) -> list[Case]:
        with self.database.read() as connection:
            return register.cases(connection, text, most, before)

    def export(self) -> Export:
        with self.database.read() as connection:
            return exported(reversed(register.cases(connection)))

    def submit_draft(self, reference: str) -> Changed:
        named = (c for c in self.search(reference, 1) if c.reference == reference)
        if (draft := next(named, None)) is None or "submission" not in draft.details:
            return None
        try:
            outcome = self._work_on(self._begin_submitting(draft, secrets.token_hex(8)))
        except InFlight as busy:
            raise Undecided(str(busy)) from None
        if outcome.case and outcome.case.details["submission"] == "submitted":
            return outcome.case
        return Refusal(outcome.reason or "not_accepted")

    def release(self, key: str) -> Refusal | None:
        return self.ledger.release(key)

    def _work_on(self, intent: Intent) -> Outcome:
        try:
            if intent.plan:
                with suppress(Stale):
                    return _outcome(*self._carry_out(intent, intent.plan, just_decided=False))
            decided, case = self._decide(intent)
            if decided.plan:
                return _outcome(*self._carry_out(decided, decided.plan, just_decided=True))
            return _outcome(decided, case)
        except Undecided as error:
            log.warning("vendor gave no answer", extra={"key": intent.key, "cause": str(error)})
            doubt = str(error) if isinstance(error, NeedsStaff) else intent.doubt
            self.ledger.put_off(intent, min(2.0 ** min(intent.tries, 8), _LONGEST_PAUSE), doubt)
            raise

    def _decide(self, intent: Intent) -> tuple[Intent, Case | None]:
        filing, policy = intent.filing, self._settings.policy
        nobody = Sight(Account.nobody(filing.customer_id), ())
        sight = self._accounts.afresh(filing.customer_id) or nobody
        account = with_cases(sight)
        seen = [entry for entry in sight.entries if entry.case.subject_id == filing.subject_id]
        ruled = filing.kind.rule(
            Review(filing, account, policy, self._settings.now(), intent.drawn or "")
        )
        verdict: Plan | Refusal
        if isinstance(ruled, Refusal):
            verdict = ruled
        else:
            before = next((e for e in seen if e.case.reference == ruled.reference), None)
            verdict = Plan(account.customer, ruled, before)
            if before and (objection := self.vendor.objection(filing, before)):
                verdict = Refusal(objection, before.case)
        return self.ledger.decide(intent, account.customer, seen, verdict), verdict.case

    def _carry_out(
        self, intent: Intent, plan: Plan, *, just_decided: bool
    ) -> tuple[Intent, Case | None]:
        try:
            done = self.vendor.carry_out(Work(self.ledger, intent, plan, just_decided=just_decided))
        except Rejected as rejection:
            log.warning("vendor said no", extra={"key": intent.key, "cause": str(rejection)})
            done = Done(plan.before, "not_accepted")
        case = done.entry.case if done.entry else None
        waits = case and case.live and case.details.get("submission") == "gathering"
        submit_at = self._clock() + self.vendor.hold_seconds if waits else None
        return self.ledger.end(intent, done.entry, done.refusal, submit_at), case

    def _replay(self, intent: Intent) -> Outcome:
        case = None
        if intent.reference:
            account = self.account(intent.filing.customer_id)
            shown = account.case(intent.reference) if account else None
            # A customer who was deleted at the vendor still has what they filed.
            case = shown or self.search(intent.reference, 1)[0]
        return _outcome(intent, case, replay=True)

    def _submit_a_due_draft(self) -> bool:
        with self.database.read() as connection:
            due = register.drafts_due(connection, self._clock())
        for draft in due:
            try:
                intent = self._begin_submitting(draft, "in time")
            except InFlight:
                intent = None
            with self.database.write() as connection:
                again_at = None if intent else self._clock() + _LONGEST_PAUSE
                register.submit_at(connection, draft.reference, again_at)
            if intent and intent.is_open:
                self._work_on(intent)
        return bool(due)

    def _begin_submitting(self, draft: Case, occasion: str) -> Intent:
        about = {"reference": draft.reference}
        filing = Filing(SUBMIT_DRAFT, draft.customer_id, draft.subject_id, about)
        return self.ledger.begin(f"submit {draft.reference} {occasion}", "", filing, "")


def _outcome(intent: Intent, case: Case | None, *, replay: bool = False) -> Outcome:
    if intent.refusal:
        return Outcome(outcome="refused", reason=intent.refusal, case=case, replay=replay)
    return Outcome(outcome="recorded", case=case, replay=replay)

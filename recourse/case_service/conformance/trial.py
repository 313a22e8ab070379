"""What one check works with: a charge or item that is free, its owner, and a stranger."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from lib.disputes import DISPUTE, WITHDRAWAL
from lib.filing import Filing
from lib.records import Account, Case
from lib.return_rules import AMENDMENT, RETURN
from recourse.case_service.conformance.remote import Breach, Remote, new_key

WORDS = "A test by recourse check-service. Please ignore it."


@dataclass(frozen=True)
class Trial:
    remote: Remote
    filing: Filing
    stranger: str

    @property
    def owner(self) -> str:
        return self.filing.customer_id

    @property
    def reworded(self) -> Filing:
        field = "statement" if self.filing.kind is DISPUTE else "reason"
        return replace(self.filing, payload={**self.filing.payload, field: f"{WORDS} Reworded."})

    def file(self) -> tuple[str, Case]:
        key = new_key()
        return key, self.remote.submit(key, self.filing).recorded("a first filing")

    def withdraw(self, case: Case) -> Case:
        return self.remote.submit(new_key(), withdrawal(case)).recorded("a withdrawal")

    def live_cases(self) -> list[Case]:
        """The stranger's too, since a faulty service may have filed one for them."""
        accounts = map(self.remote.account, (self.owner, self.stranger))
        cases = {case.reference: case for account in accounts for case in account.cases}
        about = (self.filing.kind.case_kind, self.filing.subject_id)
        return [c for c in cases.values() if c.live and (c.kind, c.subject_id) == about]

    def clear_up(self) -> list[str]:
        """Withdraws the test cases, and says which are still open."""
        try:
            for case in self.live_cases():
                with suppress(Breach):
                    self.withdraw(case)
            return [case.reference for case in self.live_cases()]
        except Breach:
            return [f"any case about {self.filing.subject_id}"]


def withdrawal(case: Case) -> Filing:
    payload = {"reference": case.reference, "version": case.version}
    if case.kind == "dispute":
        return Filing(WITHDRAWAL, case.customer_id, case.subject_id, payload)
    cancel = {"resolution": "cancel", "replacement_sku": None, "quantity": 1}
    return Filing(AMENDMENT, case.customer_id, case.subject_id, payload | cancel)


def free_dispute(account: Account) -> Filing | None:
    """About the newest charge, which is the likeliest to be inside any window."""
    free = (c for c in account.charges if not account.live_case("dispute", c.transaction_id))
    charge = max(free, key=lambda c: c.date, default=None)
    if charge is None:
        return None
    payload = {
        "statement": WORDS,
        "reason": "other",
        "reason_proposed": False,
        "amount": f"{charge.amount:f}",
        "original_transaction_id": None,
    }
    return Filing(DISPUTE, account.customer.customer_id, charge.transaction_id, payload)


def free_return(account: Account) -> Filing | None:
    free = (item for item in account.items if not account.live_case("return", item.item_id))
    returnable = (item for item in free if item.delivered_on and not item.final_sale)
    item = max(returnable, key=lambda item: item.delivered_on or date.min, default=None)
    if item is None:
        return None
    payload = {"resolution": "return", "replacement_sku": None, "quantity": 1, "reason": WORDS}
    return Filing(RETURN, account.customer.customer_id, item.item_id, payload)

"""What one check works with: a charge, item or card that is free, its owner, and a stranger."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from threading import Barrier
from typing import Any

from lib.cards import CARD_BLOCK, CARD_CHANGE
from lib.disputes import DISPUTE, WITHDRAWAL
from lib.filing import Filing
from lib.records import Account, Case, Item
from lib.return_rules import AMENDMENT, RETURN, next_part, units_left
from recourse.case_service.conformance.remote import Breach, Remote, Reply, new_key, require

WORDS = "A test by recourse check-service. Please ignore it."

Chooser = Callable[[Account], Sequence[Filing]]


@dataclass(frozen=True)
class Trial:
    """`spared` are the references of the cases that were there before it, which it leaves alone."""

    remote: Remote
    filings: Sequence[Filing]
    stranger: str
    spared: Collection[str]

    @property
    def filing(self) -> Filing:
        return self.filings[0]

    @property
    def owner(self) -> str:
        return self.filing.customer_id

    @property
    def reworded(self) -> Filing:
        field = "statement" if self.filing.kind is DISPUTE else "reason"
        return altered(self.filing, **{field: f"{WORDS} Reworded."})

    def file(self) -> tuple[str, Case]:
        key = new_key()
        return key, self.remote.submit(key, self.filing).recorded("a first filing")

    def send(self, filing: Filing) -> Reply:
        return self.remote.submit(new_key(), filing)

    def race(self, requests: Sequence[tuple[str, Filing]]) -> list[Reply]:
        """The definite replies. 409 is a fair answer to a request that meets another in flight."""
        start = Barrier(len(requests))

        def send(request: tuple[str, Filing]) -> Reply:
            start.wait()
            return self.remote.submit(*request)

        with ThreadPoolExecutor(len(requests)) as pool:
            replies = [reply for reply in pool.map(send, requests) if reply.status != 409]
        require(replies, "every request sent at once got HTTP 409")
        return replies

    def withdraw(self, case: Case) -> Case:
        return self.send(withdrawal(case)).recorded("a withdrawal")

    def live_cases(self) -> list[Case]:
        """The stranger's too, since a faulty service may have filed one for them."""
        accounts = map(self.remote.account, (self.owner, self.stranger))
        cases = {case.reference: case for account in accounts for case in account.cases}
        about = {(filing.kind.case_kind, filing.subject_id) for filing in self.filings}
        new = (case for case in cases.values() if case.reference not in self.spared)
        return [case for case in new if case.live and (case.kind, case.subject_id) in about]

    def clear_up(self) -> list[str]:
        """Withdraws the test cases, and says which are still open."""
        try:
            for case in self.live_cases():
                with suppress(Breach):
                    self.withdraw(case)
            return [case.reference for case in self.live_cases()]
        except Breach:
            return [f"any new case about {filing.subject_id}" for filing in self.filings]


def altered(filing: Filing, **payload: Any) -> Filing:
    return replace(filing, payload={**filing.payload, **payload})


def withdrawal(case: Case) -> Filing:
    payload = {"reference": case.reference, "version": case.version}
    if case.kind == "dispute":
        return Filing(WITHDRAWAL, case.customer_id, case.subject_id, payload)
    if case.kind == "card_block":
        lifting = payload | {"change": "unfreeze"}
        return Filing(CARD_CHANGE, case.customer_id, case.subject_id, lifting)
    cancel = {"resolution": "cancel", "replacement_sku": None, "quantity": 1}
    return Filing(AMENDMENT, case.customer_id, case.subject_id, payload | cancel)


def free_dispute(account: Account) -> list[Filing]:
    """About the newest posted charge, which is the likeliest to be inside any window."""
    free = (c for c in account.charges if not account.live_case("dispute", c.transaction_id))
    charge = max((c for c in free if not c.pending), key=lambda c: c.date, default=None)
    if charge is None:
        return []
    payload = {
        "statement": WORDS,
        "reason": "other",
        "reason_proposed": False,
        "amount": f"{charge.amount:f}",
        "original_transaction_id": None,
    }
    return [Filing(DISPUTE, account.customer.customer_id, charge.transaction_id, payload)]


def free_return(account: Account) -> list[Filing]:
    return [*_free_returns(account)][:1]


def two_free_returns(account: Account) -> list[Filing]:
    found = [*_free_returns(account)][:2]
    return found if len(found) == 2 else []


def all_that_is_left(account: Account) -> list[Filing]:
    """The next part of a line that has two or more units left, for all of them."""
    for item in _returnable(account):
        if (left := units_left(item, account)) > 1:
            return [altered(_return(account, item), quantity=left, part=next_part(item, account))]
    return []


def free_freeze(account: Account) -> list[Filing]:
    free = [card for card in account.cards if not account.live_case("card_block", card.card_id)]
    owner = account.customer.customer_id
    return [Filing(CARD_BLOCK, owner, card.card_id, {"temporary": True}) for card in free[:1]]


def _free_returns(account: Account) -> Iterator[Filing]:
    free = (item for item in _returnable(account) if not account.live_case("return", item.item_id))
    return (_return(account, item) for item in free)


def _returnable(account: Account) -> list[Item]:
    """The last to arrive comes first."""
    delivered = (item for item in account.items if item.delivered_on and not item.final_sale)
    return sorted(delivered, key=lambda item: item.delivered_on or date.min, reverse=True)


def _return(account: Account, item: Item) -> Filing:
    payload = {"resolution": "return", "replacement_sku": None, "quantity": 1, "reason": WORDS}
    return Filing(RETURN, account.customer.customer_id, item.item_id, payload)

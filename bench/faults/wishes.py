"""What customers ask for. Every call of one history is about the same kind of case."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bench.faults.book import ACCOUNTS, other_than
from bench.faults.evidence import Content
from bench.faults.stores import Cases
from bench.faults.world import World
from lib import return_rules
from lib.filing import digest
from lib.records import Case

# A history's kind of case, how it is asked for, and the odds of that.
_THEMES = {
    ("dispute", "singly"): 6,
    ("dispute", "in groups"): 2,
    ("card_block", "singly"): 2,
    ("return", "singly"): 5,
    ("return", "in groups"): 2,
    ("return", "in parts"): 3,
}
_SUBJECTS = {"dispute": "charge-{}", "card_block": "card", "return": "item-{}"}
_STATEMENTS = (("I was abroad that day.", "40.50"), ("It should have been 30.", "10.50"))
_CHOICES = (("return", None, 1), ("exchange", "COAT-L", 1), ("exchange", "COAT-S", 2))


class Wishes:
    def __init__(self, world: World, cases: Cases) -> None:
        self._world, self._cases = world, cases
        ((self.kind, self._manner),) = world.random.choices([*_THEMES], [*_THEMES.values()])
        self._usual, self._names_parcels = world.random.randrange(6), world.chance(0.3)

    def next(self, customer_id: str, conversation_id: str) -> tuple[list[Content], Case | None]:
        """One filing or a group, and the case that it would change."""
        world, luck = self._world, self._world.random
        own = [case for case in self._cases.live() if case.customer_id == customer_id]
        change_odds = 0.65 if self._manner == "singly" else 0.4
        if own and self.kind != "card_block" and world.chance(change_odds):
            case = luck.choice(own)
            return [self._change_to(case)], case
        in_a_group = self._manner == "in groups" and world.chance(0.8)
        # Any two groups of two or three, out of three, overlap.
        numbers = luck.sample(range(3), luck.choice((2, 2, 3))) if in_a_group else [0]
        owner = other_than(customer_id) if not in_a_group and world.chance(0.04) else customer_id
        wishes = []
        for number in numbers:
            subject_id = f"{owner}-{_SUBJECTS[self.kind].format(number)}"
            payload = self._payload(conversation_id, in_a_group)
            wishes.append(Content(customer_id, self.kind, subject_id, payload))
        if self._manner == "in parts" and owner == customer_id:
            return [_further_part(wishes[0], own)], None
        return wishes, None

    def _payload(self, conversation_id: str, in_a_group: bool) -> dict[str, Any]:
        pick = self._usual if self._world.chance(0.7) else self._world.random.randrange(6)
        if self.kind == "return":
            parcel = {"parcel": digest(conversation_id)[:16]} if self._names_parcels else {}
            return _choice(*_CHOICES[pick % 3]) | {"reason": ""} | parcel
        if self.kind == "dispute":
            statement, amount = _STATEMENTS[0 if in_a_group else pick % 2]
            payload = {"statement": statement, "amount": amount, "reason": "other"}
            return payload | {"reason_proposed": False, "original_transaction_id": None}
        return {}

    def _change_to(self, case: Case) -> Content:
        payload = {"reference": case.reference, "version": case.version}
        if case.kind == "dispute":
            return Content(case.customer_id, "withdrawal", case.subject_id, payload)
        choice = self._world.random.choice((*_CHOICES, *[("cancel", None, 1)] * 2))
        return Content(case.customer_id, "amendment", case.subject_id, payload | _choice(*choice))


def otherwise(wishes: Sequence[Content]) -> list[Content]:
    """The same kind of filing, with one detail that the caller has not heard."""
    wish, *others = wishes
    if others:
        return others
    if wish.kind == "card_block":
        return [replace(wish, subject_id=f"{wish.customer_id}-spare")]
    if wish.kind == "dispute":
        return [replace(wish, payload=wish.payload | {"amount": "25.00"})]
    other = next(choice for choice in _CHOICES if choice[0] != wish.payload["resolution"])
    return [replace(wish, payload=wish.payload | _choice(*other))]


def _further_part(wish: Content, own: Sequence[Case]) -> Content:
    """All or some of what is left as it is read back. By the yes, that may be too many."""
    account = replace(ACCOUNTS[wish.customer_id], cases=tuple(own))
    item = account.items[0]
    part, left = return_rules.next_part(item, account), return_rules.units_left(item, account)
    if part == 1:
        return wish
    quantity = left if wish.payload["resolution"] == "return" else wish.payload["quantity"]
    return replace(wish, payload=wish.payload | {"part": part, "quantity": max(quantity, 1)})


def _choice(resolution: str, sku: str | None, quantity: int) -> dict[str, Any]:
    return {"resolution": resolution, "replacement_sku": sku, "quantity": quantity}

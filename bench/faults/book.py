"""Two customers with little on their accounts, so that their calls keep meeting."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from lib.records import Account, Card, Charge, Customer, Item, Variant

TODAY = datetime(2026, 3, 10, 9, tzinfo=UTC)
STOCK = {"COAT-L": 1, "COAT-S": 2}


def _account(name: str) -> Account:
    day = TODAY.date() - timedelta(days=3)
    card = Card(f"{name}-card", "debit", "1234")
    charge = Charge(f"{name}-charge", card, day, "Corner Shop", Decimal("40.50"), "GBP")
    coats = Item(
        f"{name}-item", f"{name}-order", "COAT", "Coat", "size M", Decimal(90), "GBP", day, False, 2
    )
    variants = tuple(Variant(sku, "COAT", f"size {sku[-1]}", units) for sku, units in STOCK.items())
    cards = card, Card(f"{name}-spare", "credit", "9876")
    return Account(Customer(name, name, "Example"), cards, (charge,), (coats,), variants)


ACCOUNTS = {name: _account(name) for name in ("ada", "bo")}


def other_than(customer_id: str) -> str:
    return next(name for name in ACCOUNTS if name != customer_id)

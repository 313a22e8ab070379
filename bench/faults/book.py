"""Two customers with little on their accounts, so that their calls keep meeting."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from lib.records import Account, Card, Charge, Customer, Item, Variant

TODAY = datetime(2026, 3, 10, 9, tzinfo=UTC)
STOCK = {"COAT-L": 1, "COAT-S": 2}


def _account(name: str) -> Account:
    day = TODAY.date() - timedelta(days=3)
    card, order = Card(f"{name}-card", "debit", "1234"), f"{name}-order"
    charges = tuple(
        Charge(f"{name}-charge-{n}", card, day, merchant, Decimal("40.50"), "GBP")
        for n, merchant in enumerate(("Corner Shop", "Hill Garage", "Park Cinema"))
    )
    coats = tuple(
        Item(f"{name}-item-{n}", order, "COAT", "Coat", size, Decimal(90), "GBP", day, False, units)
        for n, (size, units) in enumerate((("size M", 3), ("size XL", 2), ("size XS", 2)))
    )
    variants = tuple(Variant(sku, "COAT", f"size {sku[-1]}", units) for sku, units in STOCK.items())
    cards = card, Card(f"{name}-spare", "credit", "9876")
    return Account(Customer(name, name, "Example"), cards, charges, coats, variants)


ACCOUNTS = {name: _account(name) for name in ("ada", "bo")}
BOUGHT = {item.item_id: item.quantity for account in ACCOUNTS.values() for item in account.items}


def other_than(customer_id: str) -> str:
    return next(name for name in ACCOUNTS if name != customer_id)

"""The vendors' exports, each as a table that is known by the headings that mark it."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from recourse.case_service.importing import cells, dates, numbers, statuses
from recourse.case_service.importing.cells import Cell, Reader, identifier, lower_case, text
from recourse.case_service.importing.hints import BadValue, Hints
from recourse.case_service.importing.tables import CUSTOMERS, Column, Table, optional


def _if_whole(cell: Cell, hints: Hints) -> str | None:
    """A number that a spreadsheet has rounded, where the import can do without it."""
    with suppress(BadValue):
        return identifier(cell, hints)
    return None


def _units_in_stock(cell: Cell, hints: Hints) -> int:
    return 0 if cells.plain(cell) == "not stocked" else numbers.count(cell, hints)


def _units_ordered(cell: Cell, hints: Hints) -> int:
    return numbers.count(cell, hints) and numbers.units_bought(cell, hints)


def _stripe_id(cell: Cell, hints: Hints) -> str:
    if (written := identifier(cell, hints)).startswith("iauth_"):
        raise BadValue("is an authorization, which may never be charged: export transactions")
    return written


def _stripe_type(cell: Cell, hints: Hints) -> str | None:
    """A refund goes by its sign, since the reversal of one is a refund below zero."""
    return "debit" if lower_case(cell, hints) == "capture" else None


def _some(name: str, read: Reader = text, *others: str, default: Any = None) -> Column:
    return optional(name, read, default, stand_ins=others)


def location(name: str) -> Column:
    return optional(name, _units_in_stock, 0)


_OPTIONS = tuple(
    _some(f"Option{n} {part}", default="") for n in (1, 2, 3) for part in ("Name", "Value")
)
_HANDLE = Column("Handle", lower_case, stand_ins=("URL handle",))
_TITLE = Column("Title", text, "heading")

SHOPIFY_ORDERS = Table(
    "items",
    (
        Column("Name"),
        Column("Lineitem name", text),
        Column("Lineitem quantity", _units_ordered),
        Column("Lineitem price", numbers.price),
        Column("Currency", numbers.currency, "heading"),
        Column("Created at", dates.day, "heading"),
        Column("Financial Status", lower_case, "heading"),
        _some("Lineitem sku", _if_whole),
        _some("Lineitem fulfillment status", lower_case),
        _some("Fulfillment Status", lower_case),
        _some("Fulfilled at", dates.day),
        _some("Cancelled at", dates.day, "Canceled at"),
        *(_some(name, numbers.amount) for name in ("Subtotal", "Shipping", "Taxes", "Total")),
        *(_some(name, numbers.amount) for name in ("Discount Amount", "Lineitem discount")),
        _some("Refunded Amount", numbers.amount),
        *(_some(name) for name in ("Email", "Billing Name", "Shipping Name")),
        *(_some(name, cells.postcode) for name in ("Shipping Zip", "Billing Zip")),
        *(_some(name, _if_whole) for name in ("Phone", "Billing Phone")),
    ),
    export="Shopify's orders",
    marks=(("Lineitem name", "Lineitem price", "Lineitem quantity"),),
)
SHOPIFY_CUSTOMERS = Table(
    "customers",
    (
        optional("customer_id"),
        Column("first_name", text, "heading", ""),
        Column("last_name", text, "heading", ""),
        *(c for c in CUSTOMERS.columns if c.name in ("date_of_birth", "email")),
        _some("postcode", cells.postcode, "Default Address Zip", "Zip"),
        _some("phone", _if_whole),
        _some("Default Address Phone", _if_whole),
    ),
    export="Shopify's customers",
    marks=(
        ("First Name",),
        ("Default Address Zip", "Accepts Email Marketing", "Accepts SMS Marketing"),
        ("Default Address Zip", "Tax Exempt"),
    ),
)
SHOPIFY_PRODUCTS = Table(
    "stock",
    (
        *(_HANDLE, _TITLE, *_OPTIONS),
        _some("SKU", identifier, "Variant SKU"),
        _some("Variant Price", text, "Price"),
        _some("Variant Inventory Qty", _units_in_stock, "Inventory quantity"),
        _some("Variant Inventory Tracker", text, "Inventory tracker"),
        _some("Type", text, "Custom Product Type"),
        _some("Product Category", text),
        _some("Status", lower_case),
    ),
    export="Shopify's products",
    marks=(
        ("Handle", "URL handle"),
        ("Variant SKU", "Variant Price", "Variant Inventory Qty", "Inventory quantity", "Vendor"),
    ),
)
SHOPIFY_INVENTORY = Table(
    "stock",
    (
        *(_HANDLE, _TITLE, *_OPTIONS),
        _some("SKU", identifier),
        _some("Location"),
        _some("Available", _units_in_stock),
        _some("On hand", _units_in_stock),
        _some("Committed", _units_in_stock),
        _some("Unavailable", _units_in_stock),
    ),
    export="Shopify's inventory",
    marks=(("Handle", "URL handle"), ("Option1 Value", "Location", "HS Code")),
)
STRIPE_TRANSACTIONS = Table(
    "transactions",
    (
        Column("transaction_id", _stripe_id, stand_ins=("id",)),
        Column("card_id", stand_ins=("card",)),
        Column("date", dates.day, stand_ins=("created", "created date", "created at")),
        Column("merchant", text, stand_ins=("merchant_data.name", "merchant name")),
        Column("amount", numbers.amount),
        Column("currency", numbers.currency),
        _some("type", _stripe_type),
        _some("status", statuses.status),
        _some("category", cells.remark, "merchant_data.category", "merchant category", default=""),
        _some("last_four", cells.card_ending, "card.last4", "last4"),
        _some("customer_id", identifier, "cardholder.id", "cardholder", "card.cardholder.id"),
        _some("holder", text, "cardholder.name", "card.cardholder.name"),
    ),
    export="Stripe's transactions",
    marks=(("merchant_data.name",), ("created",)),
    id_prefix="ipi_",
)
EXPORTS = (
    *(SHOPIFY_ORDERS, SHOPIFY_CUSTOMERS, SHOPIFY_PRODUCTS, SHOPIFY_INVENTORY),
    STRIPE_TRANSACTIONS,
)

"""The tables of a book and their columns. Parents come before the tables that refer to them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

from lib.records import Resolution
from lib.return_rules import STAGES
from recourse.case_service.importing import cells, dates, numbers
from recourse.case_service.importing.cells import Cell, Reader, identifier, one_of, text


@dataclass(frozen=True)
class Column:
    """`needs` is a value in every row, just the heading, or nothing at all.

    `stand_ins` are headings to fall back on, each with its reader. A file may have them as well.
    """

    name: str
    read: Reader = identifier
    needs: Literal["value", "heading", "nothing"] = "value"
    default: Any = None
    aliases: tuple[str, ...] = ()
    refers_to: tuple[str, ...] = ()
    stand_ins: Mapping[str, Reader] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """The first column is the id."""

    name: str
    columns: tuple[Column, ...]

    @property
    def key(self) -> str:
        return self.columns[0].name

    @property
    def required(self) -> list[str]:
        return [column.name for column in self.columns if column.needs != "nothing"]

    @cached_property
    def headings(self) -> dict[str, Column]:
        return {simplified(name): c for c in self.columns for name in (c.name, *c.aliases)}

    def positions(self, header: Sequence[Cell]) -> dict[str, int]:
        """The place of each column that the header names."""
        headings = list(map(simplified, header))
        found = {c.name: at for at, name in enumerate(headings) if (c := self.headings.get(name))}
        for column in self.columns:
            for name in filter(headings.__contains__, column.stand_ins):
                found.setdefault(column.name, headings.index(name))
        return found

    def is_called(self, title: str) -> bool:
        return simplified(title).removesuffix("s") == self.name.removesuffix("s")


def simplified(name: Cell) -> str:
    """Customer ID*, customerId and "customer_id (required)" are one heading."""
    return re.sub(r"[\W_]", "", re.split(r"(?<=.)[(\[]", str(name)[:100].casefold())[0])


def _optional(name: str, read: Reader = identifier, default: Any = None, **more: Any) -> Column:
    return Column(name, read, "nothing", default, **more)


CUSTOMERS = Table(
    "customers",
    (
        Column("customer_id"),
        Column("first_name", text, aliases=("given name", "forename")),
        Column("last_name", text, "heading", "", aliases=("surname", "family name")),
        _optional("date_of_birth", dates.birth_date, aliases=("dob", "birth date")),
        _optional("postcode", cells.postcode, aliases=("postal code", "zip", "zip code")),
        _optional("email", text, aliases=("email address",)),
        _optional("phone", aliases=("phone number", "telephone")),
    ),
)
CARDS = Table(
    "cards",
    (
        Column("card_id"),
        Column("customer_id", refers_to=("customers",)),
        Column("kind", cells.lower_case),
        Column("last_four", cells.card_ending, aliases=("last 4",)),
    ),
)
TRANSACTIONS = Table(
    "transactions",
    (
        Column("transaction_id"),
        Column("card_id", refers_to=("cards",)),
        Column("date", dates.day),
        Column("merchant", text),
        Column("amount", numbers.amount),
        Column("currency", numbers.currency),
        _optional("pending", cells.yes_or_no, False, stand_ins={"status": cells.says_pending}),
    ),
)
ITEMS = Table(
    "items",
    (
        Column("item_id"),
        Column("order_id"),
        Column("customer_id", refers_to=("customers",)),
        Column("product_id"),
        Column("name", text),
        _optional("variant", text, ""),
        Column("price", numbers.price),
        Column("currency", numbers.currency),
        Column("delivered_on", dates.day, "heading"),
        _optional("final_sale", cells.yes_or_no, False),
        _optional("quantity", numbers.units_bought, 1, aliases=("qty",)),
        _optional("category", text, "", stand_ins={"producttype": text}),
        _optional(
            "purchased_on",
            dates.day,
            stand_ins=dict.fromkeys(("orderedon", "orderdate"), dates.day),
        ),
    ),
)
STOCK = Table(
    "stock",
    (
        Column("sku"),
        Column("product_id"),
        Column("variant", text, "heading", ""),
        Column("quantity", numbers.count, aliases=("qty",)),
        _optional("observed_at", dates.unix_time),
    ),
)
RETURNS = Table(
    "returns",
    (
        Column("reference", aliases=("rma",)),
        Column("item_id", refers_to=("items",)),
        Column("resolution", one_of(*get_args(Resolution))),
        Column("authorized_on", dates.day, aliases=("authorised_on",)),
        _optional("replacement_sku", refers_to=("stock",)),
        _optional("quantity", numbers.units_bought, aliases=("qty",)),
        _optional("reason", text, ""),
        _optional("label", text),
        _optional("drop_off_by", dates.day),
        *(_optional(stage, one_of(*steps)) for stage, steps in STAGES.items()),
    ),
)
FAULTS = Table(
    "faults",
    (
        Column("id", refers_to=("transactions", "items", "cards")),
        Column("fault", one_of("ack_lost", "unavailable", "request_lost", "none")),
    ),
)
TABLES = (CUSTOMERS, CARDS, TRANSACTIONS, ITEMS, STOCK, RETURNS, FAULTS)

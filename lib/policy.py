"""The deadlines, windows, rules and prefixes that differ from one company to the next."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, get_args

from lib.records import Item, ReturnReason

Line = Literal["bank", "shop"]
RuleSet = Literal["us_debit", "us_credit", "uk"]
LARGEST_GROUP, MOST_FOLLOW_UPS = 10, 3


@dataclass(frozen=True)
class ReturnRule:
    """Terms for the items that meet all of its conditions. A term that is None is left as it is."""

    products: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    purchased_from: date | None = None
    purchased_until: date | None = None

    window_days: int | None = None
    return_by: date | None = None
    fee: Decimal | None = None
    final_sale: bool | None = None
    returnable: bool | None = None

    def covers(self, item: Item) -> bool:
        """A product is named by its id or its name. With no purchase date, delivery stands in."""
        bought = item.purchased_on or item.delivered_on
        first, last = self.purchased_from, self.purchased_until
        in_time = bought is not None and (first or date.min) <= bought <= (last or date.max)
        return (
            _lists(self.products, item.product_id, item.name)
            and _lists(self.categories, item.category)
            and (in_time or not (first or last))
        )


def _lists(names: tuple[str, ...], *known_as: str) -> bool:
    return not names or not {*map(str.casefold, names)}.isdisjoint(map(str.casefold, known_as))


@dataclass(frozen=True)
class Policy:
    bank_prefix: str = "NB"
    shop_prefix: str = "WS"
    review_days: int = 10
    dispute_window_days: int | None = None
    return_window_days: int = 30
    drop_off_days: int = 14
    stock_fresh_hours: float = 6
    label_url: str | None = None

    largest_group: int = LARGEST_GROUP
    largest_spoken_group: int = 4
    follow_ups: int = MOST_FOLLOW_UPS

    # Which rules set a dispute's deadlines, by the kind of its card. A prepaid card is as a debit.
    debit_rules: RuleSet | None = None
    credit_rules: RuleSet | None = None
    written_confirmation: bool = False
    notice_address: str | None = None
    # A state, or a country of the UK, whose calendar says which days are not business days.
    holiday_region: str | None = None

    return_fee: Decimal | None = None
    return_reasons: tuple[ReturnReason, ...] = get_args(ReturnReason)
    store_credit: bool = False
    store_credit_bonus_percent: Decimal = Decimal(0)
    approval_above: Decimal | None = None
    return_rules: tuple[ReturnRule, ...] = ()

    def prefix(self, line: Line) -> str:
        return self.bank_prefix if line == "bank" else self.shop_prefix

    def desk_prefix(self, line: Line) -> str:
        return f"{self.prefix(line)}-{'DSK' if line == 'bank' else 'RDK'}"

    def rules_for(self, card_kind: str) -> RuleSet | None:
        return self.credit_rules if "credit" in card_kind.casefold() else self.debit_rules

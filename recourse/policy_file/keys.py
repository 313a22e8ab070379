"""Every key of the policy file, and what it takes.

A value is checked from its text as typed. YAML's own guess at a type is never used, since it makes
10 of the product 0012, and false of the product NO.
"""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError

from lib.policy import LARGEST_GROUP, MOST_FOLLOW_UPS, Policy
from lib.records import ReturnReason

_LONGEST_WINDOW_DAYS = 3650
# Unseen, but part of the spelling in Persian and Indian scripts.
_JOINERS = re.compile("[\u200c\u200d]")


@dataclass(frozen=True)
class Key:
    """`wanted` ends the sentence "... is not". A key with `many` takes a list of such values."""

    shape: Any
    wanted: str
    many: bool = False

    def parsed(self, text: str) -> Any:
        """Raises ValueError, with the cause."""
        try:
            return TypeAdapter(self.shape).validate_python(text)
        except ValidationError as error:
            advice = error.errors()[0].get("ctx", {}).get("error")
            ours = f": {advice}" if isinstance(advice, ValueError) else ""
            raise ValueError(f"{text!r} is not {self.wanted}{ours}") from None


def _in_digits(text: str) -> str:
    if not re.fullmatch(r"-?[0-9]*\.?[0-9]+", text):
        raise ValueError("write only digits and any decimal point, with no comma, unit, % or $")
    if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{2}0", text):
        smaller = f"{Decimal(text).normalize():f}"
        raise ValueError(f"it can be read two ways, so write {text.replace('.', '')} or {smaller}")
    return text


def _no_fraction(percent: Decimal) -> Decimal:
    if 0 < percent < 1:
        raise ValueError("for a tenth, write 10")
    return percent


def _year_first(text: str) -> str:
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        raise ValueError("write it as year-month-day, such as 2026-11-01")
    return text


def _on_one_line(text: str) -> str:
    line = ", ".join(" ".join(part.split()).rstrip(",") for part in text.splitlines() if part)
    if not _JOINERS.sub("", line).isprintable():
        raise ValueError("it holds a character that cannot be shown")
    return unicodedata.normalize("NFC", line)  # As imported names are.


def _whole_number(least: int, most: int) -> Key:
    shape = Annotated[int, Field(ge=least, le=most), BeforeValidator(_in_digits)]
    return Key(shape, f"a whole number from {least} to {most}")


def _one_of(choices: Any, *, many: bool = False) -> Key:
    *first, last = get_args(choices)
    return Key(choices, f"{', '.join(first)} or {last}", many)


_Number = Annotated[Decimal, Field(ge=0, decimal_places=3), BeforeValidator(_in_digits)]
_Text = Annotated[str, AfterValidator(_on_one_line)]
_SWITCH = Key(bool, "true or false")
_AMOUNT = Key(_Number, "an amount of 0 or more, to 3 decimal places at most")
_DAY = Key(Annotated[date, BeforeValidator(_year_first)], "a date")

RULES = "return_rules"
TOP_KEYS = {
    "largest_group": _whole_number(1, LARGEST_GROUP),
    "largest_spoken_group": _whole_number(1, LARGEST_GROUP),
    "follow_ups": _whole_number(0, MOST_FOLLOW_UPS),
    "debit_rules": _one_of(Literal["us_debit", "uk"]),
    "credit_rules": _one_of(Literal["us_credit", "uk"]),
    "written_confirmation": _SWITCH,
    "notice_address": Key(_Text, "an address"),
    "holiday_region": Key(Annotated[_Text, AfterValidator(str.upper)], "a region's code"),
    "return_reasons": _one_of(ReturnReason, many=True),
    "store_credit": _SWITCH,
    "store_credit_bonus_percent": Key(
        Annotated[_Number, Field(le=100), AfterValidator(_no_fraction)],
        "0, or a percentage from 1 to 100",
    ),
    "approval_above": _AMOUNT,
}
CONDITIONS = {
    "products": Key(_Text, "a product's id or name", many=True),
    "categories": Key(_Text, "a category", many=True),
    "purchased_from": _DAY,
    "purchased_until": _DAY,
}
TERMS = {
    "window_days": _whole_number(1, _LONGEST_WINDOW_DAYS),
    "return_by": _DAY,
    "fee": _AMOUNT,
    "final_sale": _SWITCH,
    "returnable": _SWITCH,
}
RULE_KEYS = CONDITIONS | TERMS

_SETTINGS = {field.name for field in fields(Policy)} - {*TOP_KEYS, RULES}
_SETTING_OF_TERM = {"window_days": "return_window_days", "fee": "return_fee"}


def where_it_belongs(name: str, known: Mapping[str, Key]) -> str:
    """For a key that is not among those `known` where it stands."""
    plain = re.sub(r"[ -]", "_", name.lower()).removeprefix("recourse_")
    here, elsewhere = [*TOP_KEYS, RULES], [*RULE_KEYS]
    if in_a_rule := known is RULE_KEYS:
        here, elsewhere = elsewhere, here
        plain = {setting: term for term, setting in _SETTING_OF_TERM.items()}.get(plain, plain)
    near = difflib.get_close_matches(plain, [*here, *elsewhere, *_SETTINGS], 1)
    if not near:
        return f"there is no such key; those here are {', '.join(here)}"
    if (meant := near[0]) in here:
        return f"there is no such key; did you mean {meant}?"
    lead = "it" if meant == plain else f"there is no such key, and {meant}"
    if meant in _SETTINGS:
        return f"{lead} is a setting: set RECOURSE_{meant.upper()} in the environment or .env"
    if in_a_rule:
        return f"{lead} belongs outside {RULES}, with no indent"
    general = _SETTING_OF_TERM.get(meant)
    for_all = f"; for every item, set RECOURSE_{general.upper()}" if general else ""
    return f"{lead} belongs in a rule under {RULES}{for_all}"

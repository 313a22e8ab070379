"""Sums of money in a normalised text."""

import re
from dataclasses import dataclass
from decimal import Decimal

from recourse.understanding.values.currencies import (
    CURRENCIES,
    HUNDREDTH,
    HUNDREDTHS,
    LEADING_UNIT,
    UNIT,
)
from recourse.understanding.values.spans import Span, before


@dataclass(frozen=True, slots=True)
class Amount:
    """A number that may be money. A bare "$" or "dollars" is USD, and "rupees" INR."""

    readings: tuple[Decimal, ...]
    currency: str | None
    marked: bool
    span: Span


_FIGURE = (
    r"(?<=[$£€₹])\.\d\d(?!\d)"
    r"|\d{1,3}(?:, \d{3}(?!\d))+(?:\.\d\d)?(?= ?" + UNIT + r")"
    r"|\d{1,3}(?: \d{3})+[.,]\d\d(?!\d)"
    r"|\d+(?:[.,']\d+)*(?:[ -]\d{1,3}(?!\d|[.,:]\d|st|nd|rd|th))*"
)
_AMOUNT = re.compile(
    rf"(?:(?P<lead>{LEADING_UNIT})(?:(?<=[a-z])\.)? ?)?"
    rf"(?P<figure>(?(lead)(?:\d{{1,3}}(?:, \d{{3}}(?!\d))+(?:\.\d\d)?|{_FIGURE})|(?:{_FIGURE})))"
    rf"(?: ?(?P<hundredth>{HUNDREDTH})(?!\.m)"
    rf"|(?:(?: ?[.,] (?=[a-z]{{4}})|[ -]?)(?:(?:us|indian|british) )?(?P<unit>{UNIT})"
    r"(?<![$£€₹](?=\d)))?"
    rf"(?:(?:,? and|,)? (?P<cents>\d\d?) ?{HUNDREDTH}"
    r"|(?(unit)(?: and)? (?P<bare>[1-9]\d|0 \d)(?![\w:]|[.,]\d)|(?!)))?)"
)
_COUNTING = re.compile(
    r"(?!ish\b)[a-z%:]|/\d|[ -](?:times|charges|payments|transactions|items|things|units"
    r"|of (?:them|those|these|the(?! \W?\d\d)|my)"
    r"|(?:sec(?:ond)?|min(?:ute)?|hour|day|week|month|year|piece|pair|card|order)s?|inch(?:es)?"
    r"|[ap]\.?m|o'clock|percent|ml|cm|mm|ft|kg|[gt]b|mp|bar|different|separate|identical)\b"
)
_LABELLED = re.compile(
    r"(?:[a-z#*]|[a-z]-|\d[:/]|\b(?:[b-hj-z] ){2}"
    r"|\b(?:order|size|number|no\.|sku|code|zip|postcode|reference|ref|case|phone)"
    r"(?: is)?[ :#]{1,3})$"
)
_ANOTHER_UNIT = re.compile(rf" ?{UNIT}")
_MAX_DIGITS = 12
_MAX_UNMARKED = 1_000_000


def find_amounts(text: str) -> list[Amount]:
    amounts, at = [], 0
    while match := _AMOUNT.search(text, at):
        is_next = match["bare"] and (
            _COUNTING.match(text, match.end()) or _ANOTHER_UNIT.match(text, match.end())
        )
        if is_next:
            match = _AMOUNT.match(text, match.start(), match.end("unit")) or match
        at = match.end()
        if amount := _amount(text, match):
            amounts.append(amount)
    return amounts


def _amount(text: str, match: re.Match[str]) -> Amount | None:
    figure, unit, cents = (
        match["figure"],
        match["lead"] or match["unit"],
        match["cents"] or match["bare"],
    )
    marked = bool(unit or cents or match["hundredth"])
    readings = _readings(figure)
    if not readings or not (marked or _could_be_money(text, match, readings)):
        return None
    currency = CURRENCIES.get(unit or "") or HUNDREDTHS.get(match["hundredth"] or "")
    if match["hundredth"]:
        readings = (readings[0] / 100,)
    elif cents:
        readings = (readings[0] + Decimal(cents.replace(" ", "")) / 100,)
    return Amount(readings, currency, marked, match.span())


def _could_be_money(text: str, match: re.Match[str], readings: tuple[Decimal, ...]) -> bool:
    return not (
        re.match(r"0(?![.,])", match["figure"])
        or min(readings) >= _MAX_UNMARKED
        or _COUNTING.match(text, match.end())
        or _LABELLED.search(before(text, match.start(), 16))
    )


def _readings(figure: str) -> tuple[Decimal, ...]:
    digits = re.sub(r"\D", "", figure)
    if len(digits) > _MAX_DIGITS:
        return ()
    groups = re.split("[ -]", figure.replace(", ", ","))
    if len(groups) == 1 or not groups[-1].isdigit():
        return _written("".join(groups))
    if not groups[0].isdigit():
        return _written(groups[0])
    ends_in_cents = len(groups[-1]) == 2 or (len(groups) > 2 and groups[-2] == "0")
    if ends_in_cents:
        return Decimal(digits), Decimal(f"{digits[:-2]}.{digits[-2:]}")
    return (Decimal(digits),)


def _written(figure: str) -> tuple[Decimal, ...]:
    """Reads any country's grouping: a last mark before one or two digits is the decimal point."""
    *groups, last = re.split(r"[.,']", figure)
    if any(len(group) not in (2, 3) for group in groups[1:]) or (groups and len(last) > 3):
        return ()
    whole = "".join(groups)
    return (Decimal(f"{whole}.{last}" if groups and len(last) < 3 else whole + last),)

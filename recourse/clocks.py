"""A dispute's deadlines under a rule set, counted from the customer's first notice.

They are a help to staff, and no legal advice. Where a rule allows longer for some accounts or
payments, the shorter time is given.
"""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from typing import TYPE_CHECKING, Literal

from lib.policy import Policy, RuleSet

if TYPE_CHECKING:
    from holidays import HolidayBase

Duty = Literal[
    "written_confirmation",
    "decide_or_credit",
    "decide",
    "acknowledge",
    "resolve",
    "refund_unauthorised",
    "answer_complaint",
]
_DISOWNED = (None, "not_recognised", "not_made")


@dataclass(frozen=True)
class Deadline:
    duty: Duty
    due: date


def deadlines(
    rules: RuleSet, noticed: date, policy: Policy, reason: str | None = None
) -> list[Deadline]:
    """The soonest first. With no `reason`, it is taken that the payment may be unauthorised."""

    def business_days(count: int) -> date:
        return calendar(rules, policy.holiday_region).get_nth_working_day(noticed, count)

    due: dict[Duty, date] = {}
    if rules == "us_debit":
        if policy.written_confirmation:
            due["written_confirmation"] = business_days(10)
        due |= {"decide_or_credit": business_days(10), "decide": noticed + timedelta(45)}
    elif rules == "us_credit":
        due |= {"acknowledge": noticed + timedelta(30), "resolve": noticed + timedelta(90)}
    else:
        if reason in _DISOWNED:
            due["refund_unauthorised"] = business_days(1)
        due["answer_complaint"] = business_days(15)
    return [Deadline(*each) for each in due.items()]


@cache
def calendar(rules: RuleSet, region: str | None) -> HolidayBase:
    """Raises NotImplementedError for a region that the rule set's country does not have."""
    from holidays import country_holidays  # Slow to import, and most teams choose no rules.

    if rules == "uk":
        return country_holidays("GB", region or "ENG")
    return country_holidays("US", region)

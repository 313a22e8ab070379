"""Faults that lie between the keys of a policy file, each of which may be right by itself."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from recourse import clocks
from recourse.policy_file.keys import CONDITIONS, RULE_KEYS, RULES, TERMS
from recourse.policy_file.reading import Section
from recourse.yaml_file import Fault

_RULE_SETS = ("debit_rules", "credit_rules")
_IN_ORDER = ("purchased_from", "purchased_until", "return_by")


def in_policy(top: Section) -> Iterator[Fault]:
    given = top.values
    if "notice_address" not in top.lines:
        for name, value in (("credit_rules", "us_credit"), ("written_confirmation", True)):
            if given.get(name) == value:
                yield top.fault(name, "callers must be told where to write: add notice_address")
    if given.get("written_confirmation") and _differs(top, "debit_rules", "us_debit"):
        yield top.fault("written_confirmation", "it does nothing without `debit_rules: us_debit`")
    if given.get("store_credit_bonus_percent") and _differs(top, "store_credit", True):
        yield top.fault("store_credit_bonus_percent", "a bonus needs `store_credit: true`")
    if "holiday_region" in given and (cause := _fault_in_region(top)):
        yield top.fault("holiday_region", cause)


def in_rule(rule: Section) -> Iterator[Fault]:
    dates = [(name, rule.values[name]) for name in _IN_ORDER if name in rule.values]
    for (first, earlier), (name, later) in pairwise(dates):
        if later < earlier:
            yield rule.fault(name, f"{later} is before {first}, which is {earlier}")
    for name in ("products", "categories"):
        if rule.values.get(name) == ():
            yield rule.fault(name, "the list is empty: name at least one, or remove the key")
    if rule.lines.keys() - RULE_KEYS.keys():
        return  # The unknown key may be the very one that it lacks.
    if rule.lines.keys().isdisjoint(CONDITIONS):
        cause = (
            f"this rule has no condition: add one of {', '.join(CONDITIONS)}. The window and fee"
            " for every item are the settings RECOURSE_RETURN_WINDOW_DAYS and RECOURSE_RETURN_FEE"
        )
        yield Fault(rule.line, RULES, cause)
    if rule.lines.keys().isdisjoint(TERMS):
        cause = (
            f"this rule has no term: add one of {', '.join(TERMS)}, under the same dash. With no"
            " rule, an item has RECOURSE_RETURN_WINDOW_DAYS and RECOURSE_RETURN_FEE"
        )
        yield Fault(rule.line, RULES, cause)


def _differs(top: Section, name: str, needed: object) -> bool:
    """A value that could not be read has been named already, and may have been meant as that."""
    return name not in top.lines or top.values.get(name, needed) != needed


def _fault_in_region(top: Section) -> str | None:
    if top.lines.keys().isdisjoint(_RULE_SETS):
        return "it does nothing without debit_rules or credit_rules"
    region = top.values["holiday_region"]
    for rules in filter(None, map(top.values.get, _RULE_SETS)):
        try:
            clocks.calendar(rules, region)
        except NotImplementedError:
            regions = ", ".join(clocks.calendar(rules, None).subdivisions)
            return f"the country of the rule set {rules} has no region {region!r}; it has {regions}"
    return None

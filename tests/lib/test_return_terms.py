from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from lib.policy import Policy, ReturnRule
from lib.records import Item
from lib.return_terms import Terms, credit_for, needs_approval, terms_for

BOUGHT, DELIVERED = date(2026, 11, 1), date(2026, 11, 5)
MUG = Item("1-1", "1", "P-7", "Stoneware Mug", "", Decimal(250), "USD", DELIVERED)
MUG = replace(MUG, category="Kitchen", purchased_on=BOUGHT)


@pytest.mark.parametrize(
    ("conditions", "covered"),
    [
        ({"products": ("other", "p-7")}, True),
        ({"products": ("STONEWARE MUG",)}, True),
        ({"products": ("Mug",)}, False),
        ({"categories": ("kitchen",)}, True),
        ({"categories": ("P-7",)}, False),
        ({"products": ("P-7",), "categories": ("garden",)}, False),
        ({"purchased_from": BOUGHT, "purchased_until": BOUGHT}, True),
        ({"purchased_from": date(2026, 11, 2)}, False),
        ({"purchased_until": date(2026, 10, 31)}, False),
        ({"purchased_from": BOUGHT, "categories": ("garden",)}, False),
    ],
)
def test_a_rule_covers_an_item_that_meets_all_its_conditions(conditions, covered):
    assert ReturnRule(**conditions).covers(MUG) is covered


def test_delivery_stands_in_for_an_unknown_purchase_date():
    rule, undated = ReturnRule(purchased_from=DELIVERED), replace(MUG, purchased_on=None)
    undelivered = replace(undated, delivered_on=None)
    assert [rule.covers(item) for item in (MUG, undated, undelivered)] == [False, True, False]
    assert ReturnRule(products=("P-7",)).covers(undelivered)


def test_with_no_rule_the_general_terms_hold():
    assert terms_for(MUG, Policy()) == Terms(30, Decimal(0), False)
    policy = Policy(return_window_days=45, return_fee=Decimal(3))
    assert terms_for(replace(MUG, final_sale=True), policy) == Terms(45, Decimal(3), True)


def test_rules_combine_term_by_term_and_the_later_wins():
    rules = (
        ReturnRule(categories=("kitchen",), window_days=14, fee=Decimal(9), returnable=False),
        ReturnRule(products=("P-7",), fee=Decimal(0), final_sale=False, returnable=True),
        ReturnRule(products=("P-8",), window_days=1),
    )
    policy = Policy(return_fee=Decimal(3), return_rules=rules)
    assert terms_for(replace(MUG, final_sale=True), policy) == Terms(14, Decimal(0), False)


@pytest.mark.parametrize(
    ("return_by", "last_day"),
    [
        (None, date(2026, 12, 5)),
        (date(2026, 11, 20), date(2026, 12, 5)),
        (date(2027, 1, 31), date(2027, 1, 31)),
    ],
)
def test_a_last_date_only_lengthens_the_window(return_by, last_day):
    policy = Policy(return_rules=(ReturnRule(purchased_from=BOUGHT, return_by=return_by),))
    assert terms_for(MUG, policy).last_day(DELIVERED) == last_day


@pytest.mark.parametrize(
    ("paid", "percent", "credit"), [("22", 0, "22"), ("22", 10, "24.20"), ("19.99", 10, "21.98")]
)
def test_a_bonus_is_never_overstated(paid, percent, credit):
    policy = Policy(store_credit_bonus_percent=Decimal(percent))
    assert credit_for(Decimal(paid), policy) == Decimal(credit)


@pytest.mark.parametrize(
    ("above", "quantity", "needed"),
    [(None, 9, False), (500, 2, False), (500, 3, True), (0, 1, True)],
)
def test_approval_is_for_a_sum_above_the_limit(above, quantity, needed):
    assert needs_approval(MUG, quantity, Policy(approval_above=above)) is needed

from decimal import Decimal

import pytest

from recourse.help.demo import demo_passages
from recourse.help.passage import Passage
from recourse.settings import Settings
from recourse.understanding.disagreements import disagreements


def differs(entry, **settings):
    """An entry is `heading | text`, or text under "Returns"."""
    heading, _, text = entry.rpartition(" | ")
    found = disagreements(Passage((heading or "Returns",), text), Settings(**settings))
    return [each.setting for each in found]


@pytest.mark.parametrize(
    ("entry", "days"),
    [
        ("You can return anything within 45 days of delivery for a full refund.", 45),
        ("You have thirty days to send it back.", 30),
        ("You have twenty-eight days from the day it arrives to change your mind.", 28),
        ("We offer a 30-day return policy.", 30),
        ("Enjoy 90-day returns.", 90),
        ("Returns are accepted for up to 4 weeks after purchase.", 28),
        ("Items must be returned within fourteen (14) calendar days of receiving your order.", 14),
        ("Our return window is one month.", 30),
        ("Return it within a fortnight, unless it is faulty.", 14),
        ("Unless it is faulty, an item must be returned within 21 days.", 21),
        ("We cannot accept returns after 60 days.", 60),
        ("Return it within 60 days, and we will refund you within 5 days.", 60),
        ("Return or exchange within 60 days. Refunds take 10 days.", 60),
        ("Returns and warranty | Returns are taken within 60 days. The warranty is 2 years.", 60),
        ("How long do I have to return an item? | 45 days from delivery.", 45),
        ("Can I return something? | Yes, within 60 days of delivery.", 60),
        ("Return policy | You have 45 days. Items must be unworn.", 45),
        ("We'll refund anything returned within 60 days of purchase.", 60),
        ("You can return undamaged items within 60 days.", 60),
        ("Start your return within 21 days.", 21),
        ("What is the return window? | You have 60 days.", 60),
    ],
)
def test_a_window_is_compared(entry, days):
    assert differs(entry, return_window_days=days) == []
    assert differs(entry, return_window_days=100) == ["return_window_days"]


@pytest.mark.parametrize(
    ("entry", "fee"),
    [
        ("Returns are free.", None),
        ("We offer free returns on all orders.", None),
        ("Enjoy free delivery and returns.", None),
        ("Returns and exchanges are always free.", None),
        ("There is no return fee.", None),
        ("We don't charge for returns.", None),
        ("You can send it back free of charge.", None),
        ("We pay for return shipping.", None),
        ("Are returns free? | Yes.", None),
        ("Is there a fee for returns? | No.", None),
        ("A $5.95 return fee applies.", "5.95"),
        ("There is a return fee of £3, unless the item is faulty.", "3"),
        ("Returns cost six dollars. Exchanges are free.", "6"),
        ("We deduct $7 from your refund for the label.", "7"),
        ("A flat fee of 4,50 € is deducted from your refund.", "4.5"),
        ("Returns are subject to a $10 handling fee.", "10"),
        ("There's a £2.50 charge for returns.", "2.5"),
        ("Mail-in returns have a $7.99 fee.", "7.99"),
        ("We charge $8 per return.", "8"),
        ("Returns are free in store. Returns by post cost $5.", "5"),
        ("Faulty items are returned for free; otherwise there is a $6 return fee.", "6"),
        ("How much does a return cost? | It costs $6.50.", "6.5"),
        ("Are returns free? | No, there is a fee of $4.", "4"),
    ],
)
def test_a_fee_is_compared(entry, fee):
    assert differs(entry, return_fee=fee) == []
    assert differs(entry, return_fee="9.99") == ["return_fee"]
    assert differs(entry) == (["return_fee"] if fee else [])


@pytest.mark.parametrize(
    "entry",
    [
        "Delivery costs $4.95, and is free on orders over $50.",
        "The $5 delivery fee is not refunded when you return an order.",
        "We deduct $5 of original shipping from your refund.",
        "Express returns cost $12.",
        "Exchanges are free.",
        "Feel free to return it. We offer hassle-free returns.",
        "We do not offer free returns.",
        "Returns are free if the item is damaged.",
        "Home collection of a return costs $15.",
        "Returns over $200 need a signature.",
        "Returns are processed within 5 days.",
        "We process returns within 7 days.",
        "We refund returned items within 14 days.",
        "Once we receive your return, you get your money back within 10 days.",
        "Refunds for returns appear within 14 days.",
        "Allow up to 14 days for your return to reach us.",
        "It can take 10 days to return the money to your card.",
        "Your return should arrive within 3-5 days.",
        "Your return label is valid for 28 days.",
        "Faulty goods can be returned for 2 years under warranty.",
        "We make a price adjustment within 14 days, with no need to return it.",
        "You have 14 days to drop off your return.",
        "Send it back within 14 days of requesting the return.",
        "Once your return is approved, you have 14 days to send it back.",
        "Orders placed in December can be returned within 60 days.",
        "Keep your return receipt for 60 days.",
        "If you haven't heard about your return within 14 days, contact us.",
        "Returned items are restocked within 3 days.",
        "Sale items can be returned within 14 days.",
        "The carrier will return your parcel to us if it is not picked up within 10 days.",
        "If a return takes your order below $50, we keep $5 for delivery.",
        "Returning customers take 10% off their next order.",
        "We aim to check every return within 2 days.",
        "Gift cards cannot be returned and last for 24 months.",
        "Return the old item within 14 days of the exchange shipping.",
        "Gifts get longer. You can return them within 90 days.",
        "Holiday returns | You can return an order within 60 days.",
        "Can I return a faulty item? | Yes, return it within 90 days. Returns are free.",
        "How long does a return take? | 10 days.",
        "Fees | A returned payment fee of $25 applies. We return your call within 2 days.",
        "Cash machines | We return the money within 5 days.",
    ],
)
@pytest.mark.parametrize("fee", [None, "9.99"])
def test_other_days_and_sums_raise_no_alarm(entry, fee):
    assert differs(entry, return_fee=fee) == []


def test_an_exception_beside_the_settings_own_value_is_no_disagreement():
    entry = "Return most things within 30 days. Phones must be returned within 15 days."
    assert differs(entry) == []


def test_a_share_of_the_price_is_never_the_fee():
    assert differs("There is a 15% restocking fee.", return_fee=15) == ["return_fee"]


def test_nothing_disagrees_while_the_returns_line_is_closed():
    entry = "Return it within 60 days. There is a $5 return fee."
    assert differs(entry, lines="returns") == ["return_window_days", "return_fee"]
    assert differs(entry, lines="disputes") == []


def test_the_demo_agrees_with_the_default_settings_and_only_its_policy_with_no_others():
    def headings(settings):
        passages = demo_passages(settings.open_lines)
        return [found.heading for p in passages for found in disagreements(p, settings)]

    assert headings(Settings()) == []
    assert headings(Settings(return_window_days=60, return_fee=Decimal(5))) == [
        "What is your return policy?",
        "Do I have to pay to return something?",
    ]

from datetime import date

import pytest

from lib.records import Card
from recourse.understanding.matching import hear_card, wants_all_cards

CARDS = [Card("a", "debit", "8842"), Card("b", "credit", "1057"), Card("c", "credit", "6630")]
ALL = ("a", "b", "c")


@pytest.mark.parametrize(
    ("shortlist", "said", "meant"),
    [
        ((), "freeze my debit card", ("a",)),
        ((), "I lost my credit card yesterday", ("b", "c")),
        ((), "the card ending one zero five seven", ("b",)),
        ((), "my credit card, the one that ends in 6630", ("c",)),
        ((), "my debit card ending 1057", ("b",)),
        ((), "card ending 88842", ("a",)),
        ((), "my debit card and the one ending 6630", ("a", "c")),
        ((), "stop the debit card, the credit card is fine", ("a",)),
        (ALL, "double six three zero", ("c",)),
        (ALL, "the second one", ("b",)),
        (ALL, "debit", ("a",)),
        (ALL, "not the debit one", ("b", "c")),
        (ALL, "credit, sorry, debit", ("a",)),
        (("a",), "no, the other one", ("b", "c")),
        (("a",), "yes but the one ending 1057", ("b",)),
        (("b",), "yes, the credit card", ("b",)),
        (("a",), "Yes. Can I still use my credit card?", ("a",)),
        (("a",), "yes, someone spent 2000 on it", ("a",)),
        (("b",), "yes, will it stop my direct debit", ("b",)),
        (("a",), "No.", ("a",)),
        (("a",), "the card ending 4321", ()),
        (ALL, "my prepaid card", ()),
        (ALL, "4321", ()),
    ],
)
def test_a_card_is_named_by_kind_ending_or_place(shortlist, said, meant):
    assert hear_card(shortlist, said, CARDS, date(2027, 3, 18)) == meant


@pytest.mark.parametrize("said", ["both", "All of them please", "stop all my cards", "every card"])
def test_all_cards_can_be_asked_for(said):
    assert wants_all_cards(said)


@pytest.mark.parametrize("said", ["that's all", "not both", "don't block all my cards", "yes"])
def test_all_in_passing_is_not_all_cards(said):
    assert not wants_all_cards(said)

"""Which item a customer means, how many, and whether it is to go back or be exchanged."""

from datetime import date
from decimal import Decimal

import pytest

from lib.records import Item, Variant
from recourse.understanding.resolving.items import Purchases
from recourse.understanding.resolving.return_wish import ReturnWish
from recourse.understanding.resolving.returns import fold
from tests.understanding.turns import add, correct, in_line, requests_of, rule_out, say, swap

ITEMS = [
    Item(key, order, name, name, variant, Decimal(price), "USD", date(2026, 9, day), quantity=count)
    for key, order, day, name, variant, price, count in [
        ("navy", "WS-20417", 10, "Merino Sweater", "Navy / Large", "60", 1),
        ("rust", "WS-20417", 10, "Merino Sweater", "Rust / Small", "60", 1),
        ("shoes", "WS-31952", 18, "Ridgeline Sneakers", "White / 9", "95", 1),
        ("mugs", "WS-31952", 18, "Stoneware Mug", "Default Title", "14", 4),
        ("keyboard", "KXQTPB", 25, "Wireless Keyboard", "Black", "49", 1),
        ("cover", "KXQTPB", 25, "Keyboard Cover", "Clear", "9", 1),
    ]
]
VARIANTS = [
    Variant(f"{colour} / {size}", "Merino Sweater", f"{colour} / {size}", 3)
    for colour in ("Navy", "Rust")
    for size in ("Small", "Medium", "Large")
]
FOR_A_MEDIUM = swap("swap the navy sweater for a medium")


def after(*turns, **options):
    wish = ReturnWish()
    for turn in turns:
        wish = fold(wish, requests_of(turn), Purchases(ITEMS, VARIANTS), **options)
    return wish


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("the Ridgeline sneakers", "shoes"),
        ("the ridge line sneekers", "shoes"),
        ("my trainers", "shoes"),
        ("the keyboard", "keyboard"),
        ("the keyboard cover", "cover"),
        ("the jumper", "navy or rust"),
        ("the navy sweater", "navy"),
        ("the blue jumper", "navy"),
        ("the sweater in small", "rust"),
        ("something from order WS-31952", "shoes or mugs"),
        ("order 31952", "shoes or mugs"),
        ("order KXQTPB", "keyboard or cover"),
        ("kxqtpb", "keyboard or cover"),
        ("the whole order WS-31952", "shoes, then mugs"),
        ("everything in order KXQTPB", "keyboard, then cover"),
        ("both sweaters", "navy, then rust"),
        ("the sneakers and the keyboard", "shoes, then keyboard"),
    ],
)
def test_an_item_is_found_by_name_everyday_word_option_or_order(words, meant):
    assert in_line(after(words)) == meant


@pytest.mark.parametrize("words", ["order WS-77003", "the sneakers from order WS-20417"])
def test_what_they_did_not_order_is_missed_and_nothing_stands_in(words):
    wish = after(words)
    assert (wish.shortlist, wish.missed) == ((), True)


@pytest.mark.parametrize(
    ("turns", "meant"),
    [
        (["the sweater", "2"], "rust"),
        (["the sweater", "hmm", "the sweater", "2"], "rust"),
        (["the sweater", "the bigger one"], "navy"),
        (["the sweater", swap("the smaller one", "size_down")], "rust"),
        (["the sweater", rule_out("the navy one is fine")], "rust"),
        (["order 31952", "the cheaper one"], "mugs"),
        (["order 31952", "the $95 one"], "shoes"),
        (["order 31952", "the whole order"], "shoes, then mugs"),
        (["the navy sweater", "the other one"], "rust"),
        (["the navy sweater", correct("sorry, the sneakers")], "shoes"),
        (["the navy sweater", add("and the sneakers too")], "navy, then shoes"),
        ([(say("I'm keeping the mugs", remedy="keep"), "just the sneakers")], "shoes"),
    ],
)
def test_an_item_can_be_pointed_at_corrected_added_or_ruled_out(turns, meant):
    assert in_line(after(*turns)) == meant


@pytest.mark.parametrize(
    ("turns", "quantity"),
    [
        (["the mugs"], None),
        (["two of the mugs"], 2),
        (["all of the mugs"], 4),
        (["the mugs", "3"], 3),
        (["two of the mugs", correct("sorry, just one")], 1),
        ([("the mugs", rule_out("I'm keeping one of them"))], 3),
    ],
)
def test_how_many_of_a_line_go_back(turns, quantity):
    wish = after(*turns)
    assert (in_line(wish), wish.quantity) == ("mugs", quantity)


@pytest.mark.parametrize(
    ("then", "resolution", "replacements"),
    [
        (say("I'll just send it back", remedy="refund"), "return", ()),
        (correct("actually I want a refund", remedy="refund"), "return", ()),
        ((say("no swap", remedy="no_exchange"), say("money back", remedy="refund")), "return", ()),
        (say("I don't want to exchange it", remedy="no_exchange"), None, ()),
        (say("I don't want a refund", remedy="no_refund"), "exchange", ("Navy / Medium",)),
        (correct("make it a small"), "exchange", ("Navy / Small",)),
        ("and in rust", "exchange", ("Rust / Medium",)),
    ],
)
def test_a_change_of_mind_after_an_exchange_keeps_the_item(then, resolution, replacements):
    wish = after(FOR_A_MEDIUM, then)
    assert (in_line(wish), wish.resolution, wish.replacements) == ("navy", resolution, replacements)


def test_keeping_an_item_that_has_a_return_cancels_it():
    wish = after(say("I'll keep the sneakers", remedy="keep"), filed=["shoes"], changing=True)
    assert (in_line(wish), wish.cancel) == ("shoes", True)


def test_a_replacement_waits_until_the_item_is_known():
    wish = after(swap("swap the sweater for a medium"), "the rust one")
    assert (in_line(wish), wish.replacements) == ("rust", ("Rust / Medium",))


def test_a_replacement_and_a_fault_do_not_pass_to_another_item():
    torn = say("it is torn", condition="faulty")
    assert after((FOR_A_MEDIUM, torn)).faulty
    wish = after((FOR_A_MEDIUM, torn), correct("sorry, the sneakers"))
    assert (in_line(wish), wish.replacements, wish.faulty) == ("shoes", (), False)


@pytest.mark.parametrize("words", ["right", "the sweater", "a medium"])
def test_a_turn_that_adds_nothing_leaves_the_read_back_as_it_was(words):
    assert after(FOR_A_MEDIUM, words).filing == after(FOR_A_MEDIUM).filing

"""Which of their cards a caller means."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from lib.records import Account, Card, Case, Charge, Customer
from recourse.understanding.resolving.cards import CardWish, fold
from tests.understanding.turns import add, correct, in_line, requests_of, rule_out, say

TODAY = date(2026, 9, 30)
DEBIT, CREDIT = Card("debit", "debit", "4410"), Card("credit", "credit", "7302")
TWO_CARDS = Account(
    Customer("C1", "Ada", "Okafor"),
    cards=(DEBIT, CREDIT),
    charges=(
        Charge("T1", CREDIT, TODAY, "ODEON LEEDS 0441", Decimal("24.99"), "USD"),
        Charge("T2", DEBIT, TODAY, "Larkspur Cabs", Decimal("12.80"), "USD"),
    ),
)
THREE_CARDS = replace(TWO_CARDS, cards=(DEBIT, CREDIT, Card("spare", "credit", "9915")))
BLOCK = say("block my card", flow="block_card")


def after(*turns, account=TWO_CARDS):
    wish = CardWish()
    for turn in turns:
        wish = fold(wish, requests_of(turn), account)
    return wish


def test_a_correction_that_names_both_cards_means_the_one_that_was_not_read_back():
    slip = correct("no the debit is in my pocket it is the credit card that is gone")
    assert after(say("block my debit card", flow="block_card"), slip) == CardWish(("credit",))


@pytest.mark.parametrize("answer", ["virtual", "the virtual debit card"])
def test_a_banks_own_word_for_a_kind_picks_the_card(answer):
    account = replace(TWO_CARDS, cards=(DEBIT, Card("v", "virtual debit", "5150")))
    assert after(BLOCK, answer, account=account).shortlist == ("v",)


@pytest.mark.parametrize(
    ("answer", "meant"),
    [
        ("the credit card", "credit"),
        ("my debt card", "debit"),
        ("the one ending 7302", "credit"),
        ("4410", "debit"),
        ("ends in four four one zero", "debit"),
        ("it ends in 02", "credit"),
        ("my credit card ending 4410", "debit"),
        ("the second one", "credit"),
        ("the card I used at the cinema", "credit"),
        ("the one I paid Larkspur Cabs with", "debit"),
        (rule_out("not the debit card"), "credit"),
        (rule_out("I still have the credit card"), "debit"),
        ((say("my debit card is safe", role="story"), "it's the other one"), "credit"),
        ("both", "debit, then credit"),
        ("the debit and the credit", "debit, then credit"),
        ("I'm not sure", "debit or credit"),
    ],
)
def test_a_card_is_picked_by_kind_digits_place_or_use(answer, meant):
    assert in_line(after(BLOCK, answer)) == meant


@pytest.mark.parametrize(
    ("then", "meant"),
    [
        (correct("sorry, the credit card"), "credit"),
        ("the other one", "credit"),
        (rule_out("not that one"), "credit"),
        (add("and the credit card too"), "debit, then credit"),
        (add("and the other one as well"), "debit, then credit"),
        ("hurry up", "debit"),
    ],
)
def test_a_card_that_was_read_back_can_be_changed_or_added_to(then, meant):
    assert in_line(after("my debit card", then)) == meant


@pytest.mark.parametrize("words", ["the card ending 1234", "my prepaid card"])
def test_a_card_that_is_not_theirs_is_missed_and_no_other_stands_in(words):
    assert after("my debit card", words) == CardWish(missed=True)


def test_where_a_card_was_lost_does_not_say_which_it_was():
    lost = say("I lost my card at the cinema", flow="block_card")
    assert in_line(after(lost)) == "debit or credit"


def test_a_place_counts_in_the_list_that_they_heard():
    assert in_line(after("my credit card", account=THREE_CARDS)) == "credit or spare"
    assert in_line(after("my credit card", "the second", account=THREE_CARDS)) == "spare"


def test_the_other_card_is_not_one_that_is_blocked_already():
    blocked = Case("card_block", "NB-BLK-0001", "C1", "credit", "open", TODAY)
    account = replace(THREE_CARDS, cases=(blocked,))
    assert in_line(after("my debit card", "the other one", account=account)) == "spare"

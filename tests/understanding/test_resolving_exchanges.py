"""Which variant is wanted instead, however the shop writes its variants."""

from decimal import Decimal
from itertools import product

import pytest

from lib.records import Item, Variant
from recourse.understanding.resolving.items import Purchases
from recourse.understanding.resolving.return_wish import ReturnWish
from recourse.understanding.resolving.returns import fold
from tests.understanding.turns import say, swap


def shelf(form, *features):
    """Every mix of the features' values. The customer owns the first."""
    return [form.format(*values) for values in product(*(f.split(", ") for f in features))]


SLASHED = shelf("{} / {}", "Navy, Forest, Heather Grey", "Medium, Small, Large, X-Large")
LABELLED = shelf("colour {}, size {}", "red, blue", "M, S, L, XXL")
KEYED = shelf("Color: {}; Size: {}", "Black, Olive", "M, L, 2XL")
DASHED = shelf("{} - {}", "Black, Olive", "M, L")
TIGHT = shelf("{}/{}", "M, L", "Black, Olive")
PAIRED = shelf("{} / {}", "Black, Olive", "S/M, L/XL")
BABY = shelf("{} - {} months", "White, Mint", "0 - 3, 3 - 6")
JEANS = shelf("{}x{}", "32, 34", "30, 32, 34")
LETTERED_JEANS = shelf("Indigo / W{} L{}", "32, 34", "30, 32")
SHOES = shelf("UK {}", "8, 7.5, 8.5, 9")
PHONES = shelf("{} / {}", "128GB, 256GB", "Silver, Midnight")
PLAIN = ["Default Title"]


def after(variants, *requests, offered=()):
    """Where some are `offered`, the rest are sold out."""
    item = Item("I1", "WS-20417", "P1", "Harlow Classic", variants[0], Decimal(60), "USD")
    stock = [Variant(each, "P1", each, int(each in (offered or variants))) for each in variants]
    purchases = Purchases([item], stock)
    wish = ReturnWish(shortlist=("I1",))
    for request in requests:
        wish = fold(wish, [request], purchases, offered=offered)
    return wish


@pytest.mark.parametrize(
    ("variants", "wanted", "replacement"),
    [
        (SLASHED, "a large", "Navy / Large"),
        (SLASHED, "an XL", "Navy / X-Large"),
        (SLASHED, "extra large", "Navy / X-Large"),
        (SLASHED, "a green one", "Forest / Medium"),
        (SLASHED, "gray in a small", "Heather Grey / Small"),
        (SLASHED, "Forest / Large", "Forest / Large"),
        (SLASHED, "a large, not a small", "Navy / Large"),
        (SLASHED, "a blue one in large", "Navy / Large"),
        (LABELLED, "a blue one", "colour blue, size M"),
        (LABELLED, "double XL", "colour red, size XXL"),
        (LABELLED, "anything but red", "colour blue, size M"),
        (KEYED, "a large", "Color: Black; Size: L"),
        (KEYED, "XXL in green", "Color: Olive; Size: 2XL"),
        (DASHED, "a large", "Black - L"),
        (DASHED, "green", "Olive - M"),
        (TIGHT, "a large", "L/Black"),
        (TIGHT, "green", "M/Olive"),
        (PAIRED, "L/XL", "Black / L/XL"),
        (BABY, "3-6 months", "White - 3 - 6 months"),
        (JEANS, "34x32", "34x32"),
        (JEANS, "thirty four by thirty", "34x30"),
        (JEANS, "a 34 waist", "34x30"),
        (JEANS, "a 32 length", "32x32"),
        (JEANS, "a 34 inseam", "32x34"),
        (JEANS, "a 34 inside leg", "32x34"),
        (JEANS, "waist 34 leg 32", "34x32"),
        (JEANS, "34 waist 32 leg", "34x32"),
        (LETTERED_JEANS, "34x32", "Indigo / W34 L32"),
        (SHOES, "a nine", "UK 9"),
        (SHOES, "eight and a half", "UK 8.5"),
        (PHONES, "the 256 gig", "256GB / Silver"),
    ],
)
def test_what_is_named_changes_and_the_rest_stays(variants, wanted, replacement):
    assert after(variants, swap(f"swap it for {wanted}")).replacements == (replacement,)


@pytest.mark.parametrize(
    ("variants", "words", "remedy", "replacement"),
    [
        (SLASHED, "the next size up", "size_up", "Navy / Large"),
        (SLASHED, "two sizes up", "size_up", "Navy / X-Large"),
        (SLASHED, "a size down in green", "size_down", "Forest / Small"),
        (DASHED, "a size up", "size_up", "Black - L"),
        (TIGHT, "a size up", "size_up", "L/Black"),
        (SHOES, "half a size up", "size_up", "UK 8.5"),
        (JEANS, "a size up", "size_up", "34x30"),
        (JEANS, "a longer pair", "size_up", "32x32"),
        (SLASHED, "the same again", "same_again", "Navy / Medium"),
        (PLAIN, "a new one", "exchange", "Default Title"),
    ],
)
def test_a_replacement_can_be_told_from_the_one_they_have(variants, words, remedy, replacement):
    assert after(variants, say(words, remedy=remedy)).replacements == (replacement,)


@pytest.mark.parametrize(
    ("variants", "asked"),
    [
        (SLASHED, swap("swap it for a pink one")),
        (SLASHED, swap("swap it for an XS")),
        (SHOES, swap("swap it for a 12")),
        (JEANS, swap("swap it for 38x30")),
        (KEYED, swap("a size down", "size_down")),
    ],
)
def test_what_the_shop_does_not_make_is_missed_and_nothing_stands_in(variants, asked):
    wish = after(variants, asked)
    assert (wish.replacements, wish.replacement_missed) == ((), True)


def test_an_exchange_that_names_nothing_is_left_open():
    wish = after(SLASHED, swap("I'd like to exchange it"))
    assert (wish.resolution, wish.replacements, wish.replacement_missed) == ("exchange", (), False)


@pytest.mark.parametrize("answer", ["the second one", "the green", "forest"])
def test_an_offer_is_answered_by_place_or_by_option(answer):
    offered = ["Navy / Large", "Forest / Small"]
    wish = after(SLASHED, swap("exchange it"), say(answer), offered=offered)
    assert wish.replacements == ("Forest / Small",)

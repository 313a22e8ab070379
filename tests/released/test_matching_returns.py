from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from lib.records import Item, Variant
from recourse.understanding.matching import ReturnWish, hear_return

TODAY = date(2027, 3, 18)
FIRST, SECOND = "KM-48213", "KM-50977"


def item(name, order, title, variant, price="20", quantity=1):
    product, day = name.rstrip("12"), date(2027, 3, 2 if order == FIRST else 12)
    return Item(name, order, product, title, variant, Decimal(price), "EUR", day, False, quantity)


ITEMS = [
    item("hoodie", FIRST, "Fjord Zip Hoodie", "grey, size M", "55"),
    item("boots", FIRST, "Trailblazer Boots", "size 9, waterproof no", "130"),
    item("glass", FIRST, "Crystal Tumbler", "clear", quantity=4),
    item("towel1", FIRST, "Bath Towel", "white", "18"),
    item("towel2", SECOND, "Bath Towel", "teal", "22"),
    item("tablet", SECOND, "Slate Tablet", "storage 64GB, colour black, connectivity Wi-Fi"),
    item("case", SECOND, "Tablet Case", "red"),
    item("scarf", SECOND, "Wool Scarf", "mustard"),
    item("bulb1", SECOND, "Smart Bulb", "warm white"),
    item("bulb2", SECOND, "Smart Bulb", "warm white"),
    item("jeans", SECOND, "Slim Jeans", "indigo, 30 waist, 32 leg"),
]
STOCK = {
    "hoodie": "grey, size S|grey, size M|grey, size L|green, size M|green, size L|navy, size XL",
    "boots": "size 9, waterproof yes|size 10, waterproof no|"
    "waterproof yes, size 10|size 8, waterproof no",
    "glass": "clear|smoked",
    "towel": "white|teal|pink",
    "tablet": "storage 128GB, colour black, connectivity Wi-Fi|"
    "storage 128GB, colour rose gold, connectivity Wi-Fi + Cellular|"
    "storage 64GB, colour space grey, connectivity Wi-Fi",
    "case": "red",
    "scarf": "plum",
    "jeans": "indigo, 32 waist, 32 leg|indigo, 30 waist, 34 leg|black, 30 waist, 32 leg",
}
VARIANTS = [Variant(f"{p}: {v}", p, v, 3) for p, stock in STOCK.items() for v in stock.split("|")]


def hear(*turns, **context):
    wish = ReturnWish()
    for turn in turns:
        wish = hear_return(wish, turn, ITEMS, VARIANTS, TODAY, **context)
    return wish


def everything(wish):
    return [each.shortlist for each in (wish, *wish.queued)]


def replacements(wish):
    return [sku.split(": ")[1] for sku in wish.replacements]


@pytest.mark.parametrize(
    ("turns", "meant"),
    [
        (["the hoodie"], "hoodie"),
        (["return my hoody"], "hoodie"),
        (["the sweatshirt"], "hoodie"),
        (["trail blazer boot"], "boots"),
        (["those tumblers"], "glass"),
        (["the tablet"], "tablet"),
        (["the tablet case"], "case"),
        (["the case for my tablet"], "case"),
        (["return the tablet in case it breaks"], "tablet"),
        (["the teal towel"], "towel2"),
        (["the towel from order km 48213"], "towel1"),
        (["the towel from order K M five zero nine double seven"], "towel2"),
        (["the towel", "white"], "towel1"),
        (["the towel", "the second one"], "towel2"),
        (["the towel", "the cheaper one"], "towel1"),
        (["the towel", "the 22 euro one"], "towel2"),
        (["the towel", "50977"], "towel2"),
        (["the towel", "not the white one"], "towel2"),
        (["return the white towel", "no, the teal one"], "towel2"),
        (["return the white towel", "no, the other one"], "towel2"),
        (["return the white towel", "not that one"], "towel2"),
        (["order KM-48213", "the towel"], "towel1"),
        (["return the scarf", "sorry, the boots"], "boots"),
        (["return the scarf", "yes, the boots"], "boots"),
        (["exchange the scarf", "no, I meant the jeans"], "jeans"),
        (["the boots, not the scarf"], "boots"),
        (["the scarf, no wait, the boots"], "boots"),
        (["I love the scarf but the boots have to go back"], "boots"),
        (["keep the scarf and return the boots"], "boots"),
        (["the bulb"], "bulb1"),
        (["return the scarf, it looks odd with my jeans"], "scarf"),
    ],
)
def test_an_item_is_found_by_any_good_word(turns, meant):
    assert everything(hear(*turns)) == [(meant,)]


def test_an_order_number_alone_lists_that_order():
    assert hear("something from KM-48213").shortlist == ("hoodie", "boots", "glass", "towel1")


def test_of_identical_lines_one_not_yet_returned_is_chosen():
    assert hear("the bulb", taken={"bulb1"}).shortlist == ("bulb2",)


@pytest.mark.parametrize(
    "said",
    [
        "return the kettle",
        "return the wool socks",
        "the hoodie from order KM-11111",
        "order 77104",
        "the scarf from KM-48213",
    ],
)
def test_what_they_did_not_buy_is_a_miss(said):
    wish = hear(said)
    assert (wish.shortlist, wish.missed) == ((), True)


@pytest.mark.parametrize(
    "said", ["", "I want to make a return", "return my order", "the lid is stuck", "return an item"]
)
def test_ordinary_words_name_no_item(said):
    wish = hear(said)
    assert (wish.shortlist, wish.missed) == ((), False)


@pytest.mark.parametrize(
    ("turns", "resolution"),
    [
        (["send the hoodie back"], None),
        (["the hoodie is too small"], None),
        (["deal with the grey hoodie, up to you"], None),
        (["should I return or exchange the hoodie"], None),
        (["I don't want a refund for the hoodie"], None),
        (["money back for the hoodie"], "return"),
        (["return the grey hoodie in medium"], "return"),
        (["return the hoodie, I wanted a large but never mind"], "return"),
        (["I don't want to exchange the hoodie, just refund it"], "return"),
        (["refund the hoodie rather than swap it"], "return"),
        (["instead of a refund, swap the hoodie"], "exchange"),
        (["I need the hoodie in a large"], "exchange"),
        (["return the hoodie for a large"], "exchange"),
        (["can I get the hoodie in another colour"], "exchange"),
        (["the hoodie", "no, return it"], "return"),
        (["the hoodie", "no return it"], "return"),
        (["return the hoodie", "yes but make it a large"], "exchange"),
        (["return the hoodie", "change my return to an exchange"], "exchange"),
        (["swap the hoodie for green", "change the exchange to a refund"], "return"),
        (["swap the hoodie for green", "I don't want an exchange"], None),
        (["return the scarf", "no, the hoodie"], "return"),
    ],
)
def test_the_resolution_comes_only_from_their_words(turns, resolution):
    wish = hear(*turns)
    assert (wish.shortlist, wish.resolution, wish.cancel) == (("hoodie",), resolution, False)


@pytest.mark.parametrize(
    "said",
    [
        "call off the hoodie return",
        "I've decided to keep the hoodie",
        "I don't want to return the hoodie any more",
        "withdraw my exchange of the hoodie",
    ],
)
def test_cancelling_names_no_resolution_until_they_ask_again(said):
    wish, again = hear(said), hear(said, "no, do return it")
    assert (wish.shortlist, wish.cancel, wish.resolution) == (("hoodie",), True, None)
    assert (again.cancel, again.resolution) == (False, "return")


@pytest.mark.parametrize(
    ("turns", "meant"),
    [
        (["swap the hoodie for a large"], "grey, size L"),
        (["swap the hoodie for green"], "green, size M"),
        (["swap the hoodie for extra large"], "navy, size XL"),
        (["swap the medium hoodie for a small"], "grey, size S"),
        (["change the hoodie from medium to large"], "grey, size L"),
        (["replace the hoodie with a green one"], "green, size M"),
        (["the hoodie is too small, I need one size up"], "grey, size L"),
        (["the hoodie is too large, can I have a smaller one"], "grey, size S"),
        (["I got the hoodie in medium but I need a large"], "grey, size L"),
        (["hoodie, large instead of medium"], "grey, size L"),
        (["exchange the hoodie, same size but green"], "green, size M"),
        (["exchange the hoodie for a different colour"], "green, size M"),
        (["exchange the hoodie for a small, sorry, a large"], "grey, size L"),
        (["exchange the hoodie", "L"], "grey, size L"),
        (["exchange the hoodie", "my size is larg"], "grey, size L"),
        (["exchange the hoodie", "anything but grey"], "green, size M"),
        (["same hoodie in green"], "green, size M"),
        (["exchange the hoodie", "gray, large"], "grey, size L"),
        (["exchange the hoodie", "the same again"], "grey, size M"),
        (["exchange the hoodie for a large", "yes but in green"], "green, size L"),
        (["exchange the hoodie for green", "small actually"], "grey, size S"),
        (["exchange the hoodie for a large", "Yes, can you make it a small?"], "grey, size S"),
        (["exchange the hoodie for a small", "green large", "back to the small"], "grey, size S"),
        (["the hoodie came torn, please replace it"], "grey, size M"),
        (["exchange the case"], "red"),
        (["exchange the boots for a ten"], "size 10, waterproof no"),
        (["exchange the boots", "8"], "size 8, waterproof no"),
        (["swap the boots for waterproof ones"], "size 9, waterproof yes"),
        (["swap the boots for size 10 and waterproof"], "waterproof yes, size 10"),
        (["swap the boots for a size down"], "size 8, waterproof no"),
        (["swap the jeans for a 32 waist"], "indigo, 32 waist, 32 leg"),
        (["swap the jeans for a longer leg"], "indigo, 30 waist, 34 leg"),
        (["swap the white towel for a teal one"], "teal"),
        (["swap the towel for a pink one", "the teal one"], "pink"),
        (["I want a large instead", "the hoodie"], "grey, size L"),
        (["swap the tablet for 128 gigs"], "storage 128GB, colour black, connectivity Wi-Fi"),
        (["swap the tablet for gray"], "storage 64GB, colour space grey, connectivity Wi-Fi"),
        (
            ["swap the tablet for one with cellular"],
            "storage 128GB, colour rose gold, connectivity Wi-Fi + Cellular",
        ),
        (
            ["swap the tablet with storage 64GB and colour black for one with storage 128GB"],
            "storage 128GB, colour black, connectivity Wi-Fi",
        ),
    ],
)
def test_a_replacement_keeps_the_options_not_mentioned(turns, meant):
    wish = hear(*turns)
    assert (len(wish.shortlist), wish.resolution, replacements(wish)) == (1, "exchange", [meant])


@pytest.mark.parametrize(
    "said", ["exchange the hoodie", "swap the scarf", "the hoodie's too big, swap it"]
)
def test_an_exchange_that_names_no_option_is_left_open(said):
    wish = hear(said)
    assert (wish.resolution, wish.replacements, wish.replacement_missed) == ("exchange", (), False)


@pytest.mark.parametrize(
    "said",
    [
        "swap the hoodie for a purple one",
        "swap the hoodie for XXL",
        "swap the hoodie for a navy small",
        "swap the hoodie for a large in chartreuse",
        "swap the boots for size 13",
        "swap the tablet for 512GB",
    ],
)
def test_an_option_that_no_variant_has_is_a_miss(said):
    wish = hear(said)
    assert (wish.replacements, wish.replacement_missed) == ((), True)


def test_an_offered_replacement_can_be_picked_by_its_place():
    offered = ["hoodie: green, size L", "hoodie: grey, size S"]
    assert replacements(hear("swap the hoodie", "the second", offered=offered)) == ["grey, size S"]


def test_the_replacement_does_not_follow_a_change_of_item():
    wish = hear("swap the hoodie for a large", "no, the jeans")
    assert (wish.shortlist, wish.resolution, wish.replacements) == (("jeans",), "exchange", ())


@pytest.mark.parametrize("opening", ["return the hoodie", "swap the hoodie for a green large"])
@pytest.mark.parametrize(
    "reply",
    [
        "Yes.",
        "No.",
        "Hmm",
        "1",
        "Yes, the hoodie",
        "Yes, that one, thanks",
        "Yes, it's too small",
        "Yes, the medium was too tight",
        "Yes, it's the grey one I'm sending back",
        "Yes. How long does a refund take?",
        "Yes. Can I return it at the post office?",
        "Yes, and email me the return label",
        "Yes, if it doesn't fit can I exchange it again?",
        "yes that's all",
        "Yes, I want that done in 2 days",
        "Yes please, I need it for Saturday",
        "Yes, I'm keeping the scarf",
        "Yes, the boots are great",
        "Do I pay for return shipping?",
        "Yes, I'll return it on the 10th",
        "Yes, a small thing, is the return free?",
        "Yes. Can I get a refund if it shrinks?",
        "Yes, post it to my flat in Leeds",
        "No, the lining is rough",
    ],
)
def test_a_turn_that_adds_nothing_changes_nothing(opening, reply):
    assert hear(opening, reply) == hear(opening)


@pytest.mark.parametrize(
    ("turns", "quantity"),
    [
        (["return the tumblers"], None),
        (["return one of the four tumblers"], 1),
        (["return two tumblers"], 2),
        (["three of the tumblers are cracked"], 3),
        (["return all the tumblers"], 4),
        (["return the tumblers", "2"], 2),
        (["return the tumblers", "just one"], 1),
        (["return the tumblers", "both"], 2),
        (["return the tumblers", "all of them"], 4),
        (["return two tumblers", "yes but make it three"], 3),
        (["return two tumblers", "yes that one"], 2),
        (["swap two of the tumblers for smoked"], 2),
        (["return the tumblers, they came 2 days ago"], None),
        (["swap the boots", "10"], None),
    ],
)
def test_a_quantity_is_never_a_size_or_a_pronoun(turns, quantity):
    assert hear(*turns).quantity == quantity


def test_one_more_is_on_top_of_an_earlier_return():
    wish = hear("return another tumbler")
    assert (wish.more, wish.quantity) == (True, 1)
    assert not hear("swap the case for another one").more


@pytest.mark.parametrize(
    ("said", "faulty", "reason"),
    [
        ("Return the boots please", False, ""),
        ("Return the boots, they're too tight.", False, "they're too tight."),
        ("Return the boots because my son hates them", False, "because my son hates them"),
        ("Refund the tablet. It won't turn on.", True, "It won't turn on."),
        ("you sent the wrong scarf", True, "you sent the wrong scarf"),
        ("The tablet isn't broken, I just don't need it", False, "I just don't need it"),
    ],
)
def test_the_reason_is_in_their_own_words(said, faulty, reason):
    wish = hear(said)
    assert (wish.faulty, wish.reason) == (faulty, reason)


@pytest.mark.parametrize(
    ("turns", "meant"),
    [
        (["return the scarf, the boots and the jeans"], ["scarf", "boots", "jeans"]),
        (["the scarf and the boots, refund please"], ["scarf", "boots"]),
        (["return both towels"], ["towel1", "towel2"]),
        (["return the white towel and the teal towel"], ["towel1", "towel2"]),
        (["return the towel", "both"], ["towel1", "towel2"]),
        (["return two bulbs"], ["bulb1", "bulb2"]),
        (["return everything in order KM-48213"], ["hoodie", "boots", "glass", "towel1"]),
        (["return the boots and the towel from KM-48213"], ["boots", "towel1"]),
        (["return the scarf", "yes, and the boots too"], ["scarf", "boots"]),
    ],
)
def test_several_items_are_queued(turns, meant):
    wish = hear(*turns)
    assert everything(wish) == [(name,) for name in meant]
    assert {each.resolution for each in (wish, *wish.queued)} == {"return"}


def test_each_queued_item_has_its_own_choice():
    wish = hear("Refund the scarf and swap the hoodie for a large")
    assert [(w.resolution, replacements(w)) for w in (wish, *wish.queued)] == [
        ("return", []),
        ("exchange", ["grey, size L"]),
    ]


PIECES = (
    "yes no not the one and or for swap return cancel hoodie towel "
    "tumblers large both 2 up size , . ? _"
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES.split())).map(" ".join) | st.text(), max_size=3))
def test_any_words_give_a_wish_that_survives_a_slot_and_a_yes(turns):
    wish, slot = hear(*turns), TypeAdapter(ReturnWish)
    assert slot.validate_json(slot.dump_json(wish)) == wish
    assert not (wish.missed and wish.shortlist)
    if len(wish.shortlist) == 1:
        assert hear(*turns, "Yes.") == wish

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from lib.records import Card, Charge
from recourse.understanding.matching import DisputeWish, hear_dispute

TODAY = date(2027, 3, 18)
DEBIT, CREDIT = Card("d", "debit", "8842"), Card("c", "credit", "1057")


def charge(name, merchant, amount, day, card=DEBIT, month=3):
    return Charge(name, card, date(2027, month, day), merchant, Decimal(amount), "GBP")


CHARGES = [
    charge("garage1", "Thornbury Petrol", "41.20", 2),
    charge("garage2", "Thornbury Petrol", "63.00", 12, CREDIT),
    charge("cafe", "SQ *CAFÉ MÜLLER 0419", "8.75", 9),
    charge("amazon", "AMZN Mktp UK*2K4LT", "24.99", 5, CREDIT),
    charge("gym", "Kestrel Fitness Ltd", "35.00", 1),
    charge("ride", "Zippo", "14.10", 14),
    charge("meal", "Zippo Eats", "27.60", 15),
    charge("pizza1", "Giordano's Pizzeria", "32.50", 10, CREDIT),
    charge("pizza2", "Giordano's Pizzeria", "32.50", 10, CREDIT),
    charge("next", "Next", "89.00", 7, CREDIT),
    charge("marks", "Pike & Marlowe", "112.40", 16),
    charge("video1", "Nimbusflix.com", "11.99", 20, month=1),
    charge("video2", "Nimbusflix.com", "11.99", 20, month=2),
    charge("yes", "Yes Chef", "56.00", 4),
    charge("hotel", "Harbour Lights Hotel", "240.00", 26, CREDIT, month=2),
    charge("corner", "7-Eleven 30211", "5.40", 17),
]


def hear(*turns, charges=CHARGES):
    wish = DisputeWish()
    for turn in turns:
        wish = hear_dispute(wish, turn, charges, TODAY)
    return wish


def everything(wish):
    return [each.shortlist for each in (wish, *wish.queued)]


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("I never went to cafe muller", "cafe"),
        ("there's something from Cafe Miller", "cafe"),
        ("the amazon charge", "amazon"),
        ("Amazon Marketplace took money from me", "amazon"),
        ("kestral fitness", "gym"),
        ("a payment to castrel fitness", "gym"),
        ("KESTRELFITNESS", "gym"),
        ("what is this Kestrle payment", "gym"),
        ("the gym one", "gym"),
        ("WHO IS MARLOWE AND WHY ARE THEY ON HERE", "marks"),
        ("zippo eats", "meal"),
        ("I don't know the Next charge", "next"),
        ("something from next", "next"),
        ("pike and marlow", "marks"),
        ("the yes chef payment isn't mine", "yes"),
        ("harbor light hotel", "hotel"),
        ("the hotel charge", "hotel"),
        ("seven eleven", "corner"),
        ("Jordano's pizzeria", "pizza2"),
        ("thorn berry petrol on my credit card", "garage2"),
        ("Thornbury, the card ending 8842", "garage1"),
        ("nimbus flicks in January", "video1"),
        ("the latest nimbusflix payment", "video2"),
        ("the second Thornbury charge", "garage2"),
        ("twenty four ninety nine", "amazon"),
        ("a hundred and twelve pounds forty", "marks"),
        ("about 230 quid", "hotel"),
        ("the one on the 9th of March", "cafe"),
        ("Thornbury for forty one pounds", "garage1"),
        ("Thornbury on the 11th", "garage2"),
        ("Kestrel, 35 pounds, on the 12th", "gym"),
        ("Gastro Witless for £35", "gym"),
        ("Blue Otter took £35 on 1 March", "gym"),
        ("I noticed a Kestrel charge today", "gym"),
        ("I was in Lisbon on the 15th and there's a Kestrel payment", "gym"),
        ("I cancelled Kestrel in December and was billed anyway", "gym"),
        ("I cancelled Nimbusflix on 2 February but they kept charging", "video2"),
        ("I'm 67 and I've had this account 30 years, the Next charge is wrong", "next"),
        ("It's Kestrel, sorry, I mean Pike and Marlowe", "marks"),
        ("Kestrel not Thornbury", "gym"),
        ("The Kestrel one is mine but I never shopped at Pike & Marlowe", "marks"),
        ("I made the 41.20 Thornbury payment but not the 63 one", "garage2"),
        ("Thornbury, 36 pounds, no wait, 63 pounds", "garage2"),
        ("I recognise the Kestrel one now so withdraw it", "gym"),
        ("my most recent transaction", "corner"),
        ("I quit Kestrel in November", "gym"),
        ("freeze my card someone used it at Pike and Marlowe", "marks"),
        ("I was looking over my statement last night and I see something for 240", "hotel"),
        ("it's not Next it's Kestrel", "gym"),
    ],
)
def test_a_charge_is_found_by_sound_spelling_amount_date_or_card(said, meant):
    assert everything(hear(said)) == [(meant,)]


@pytest.mark.parametrize(
    "said",
    [
        "a charge from Blue Otter",
        "Blue Otter on the 9th of March",
        "the spotify charge on 9 March",
        "Blue Otter took £35",
        "Thornbury for £500",
        "Kestrel on my credit card",
        "Kestrel on the card ending 9999",
        "Thornbury Dental",
        "a payment to Esso Petrol",
        "the 900 pound one",
    ],
)
def test_a_charge_that_they_do_not_have_is_a_miss(said):
    wish = hear(said)
    assert (wish.shortlist, wish.missed) == ((), True)


@pytest.mark.parametrize(
    "said",
    [
        "",
        "yes",
        "I need to query a payment",
        "what do I do next",
        "there's an outrageous charge on my account",
        "I'll be holding on, it's not a light matter",
        "Someone has been using my card and I am furious",
        "I've phoned 3 times about this",
        "I was at work and spotted something dodgy",
        "good grief, this is unbelievable",
        "there is a large payment among my recent transactions",
        "I'd like to challenge a transaction from my checking account",
    ],
)
def test_ordinary_words_name_no_charge(said):
    wish = hear(said)
    assert (wish.shortlist, wish.missed) == ((), False)


@pytest.mark.parametrize(
    ("answer", "meant"),
    [
        ("the first", "garage1"),
        ("2", "garage2"),
        ("the last one", "garage2"),
        ("the later one", "garage2"),
        ("the cheaper one", "garage1"),
        ("credit", "garage2"),
        ("sixty three", "garage2"),
        ("the one from the 2nd of March", "garage1"),
        ("not the debit card one", "garage2"),
        ("the 63 one is mine", "garage1"),
        ("neither, it's Kestrel", "gym"),
    ],
)
def test_an_answer_narrows_or_replaces_a_list(answer, meant):
    assert hear("Thornbury").shortlist == ("garage1", "garage2")
    assert everything(hear("Thornbury", answer)) == [(meant,)]


def test_a_whole_name_answers_a_choice_between_similar_names():
    assert hear("the Zippo charge").shortlist == ("ride", "meal")
    assert hear("the Zippo charge", "just Zippo").shortlist == ("ride",)
    assert hear("Zippo Eats", "yes, the Zippo one").shortlist == ("meal",)


@pytest.mark.parametrize("opening", ["Thornbury, £41.20", "I don't recognise Thornbury on 2 March"])
@pytest.mark.parametrize(
    "reply",
    [
        "Yes.",
        "No.",
        "Hmm",
        "Nell",
        "2",
        "Yep, that one",
        "Yes, the Thornbury one, 41 pounds",
        "Yes, I have never set foot in the place",
        "Yes, I never ordered anything there",
        "yeah it's the first I've seen of it",
        "Yes. What happens next?",
        "Yes. Will it be back by Friday?",
        "Yes, I was in Madrid on the 12th",
        "Yes, and block my credit card too",
        "Yes, I only ever use my credit card",
        "Yes please, I've only got 63 pounds left",
        "Yes, I usually shop at Pike and Marlowe",
        "Yes, the Kestrel one is mine",
        "Correct. Ring me on Monday.",
        "Yes, one hundred percent",
        "Yes, I've told you twice",
        "Yes, thanks Claude",
        "Yes, I have both cards with me",
        "yes, it's not my charge",
        "Sure, do it today",
        "yes, that blasted charge",
        "Yes, I have no Amazon account either",
        "Yes, put the money back on my credit card",
        "Can I get my money back today?",
        "Sorry, could you repeat that last one?",
    ],
)
def test_a_turn_that_adds_nothing_changes_nothing(opening, reply):
    assert hear(opening).shortlist == ("garage1",)
    assert hear(opening, reply) == hear(opening)


@pytest.mark.parametrize(
    ("reply", "meant"),
    [
        ("Yes, but the one on the credit card", ("garage2",)),
        ("yes the 63 pound one", ("garage2",)),
        ("yes, the one on the 12th", ("garage2",)),
        ("Yes, the later one", ("garage2",)),
        ("no the other one", ("garage2",)),
        ("No, not that one", ("garage2",)),
        ("wrong charge", ("garage2",)),
        ("No, I meant Kestrel", ("gym",)),
        ("yes kestrel", ("gym",)),
        ("No, it's the one for 240", ("hotel",)),
        ("Yes, but it was 500 pounds", ()),
        ("No, it was from Blue Otter", ()),
        ("Yes, the Blue Otter charge", ()),
    ],
)
def test_a_changed_detail_changes_the_charge(reply, meant):
    assert hear("Thornbury, £41.20", reply).shortlist == meant


def test_ruling_out_the_only_candidate_leaves_nothing():
    wish = hear("Kestrel", "no, not that one")
    assert (wish.shortlist, wish.missed) == ((), False)


def test_a_pick_can_be_corrected_by_its_place_in_the_list():
    assert hear("Thornbury", "the second", "sorry, the first one").shortlist == ("garage1",)


def test_a_sentence_may_be_split_over_turns():
    wish = hear("there's a payment on my credit card", "from Thornbury", "that I never made")
    assert (wish.shortlist, wish.reason) == (("garage2",), "not_made")
    assert wish.statement.endswith("that I never made")


def test_initials_match_however_they_are_spaced():
    charges = [charge("a", "B&Q Warehouse", "3", 1), charge("b", "KLM 0743", "4", 1)]
    assert hear("b and q", charges=charges).shortlist == ("a",)
    assert hear("k l m", charges=charges).shortlist == ("b",)


def test_a_miss_can_be_repaired():
    assert hear("Thornbury for £500", "sorry, the credit card one").shortlist == ("garage2",)


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("please look at Kestrel", None),
        ("Kestrel, I want my money back", None),
        ("I rang Kestrel twice", None),
        ("no idea what Kestrel is", "not_recognised"),
        ("never heard of Kestrel", "not_recognised"),
        ("Kestrel wasn't me", "not_made"),
        ("I did not authorise Kestrel", "not_made"),
        ("my card was stolen and I cancelled my card, see Kestrel", "not_made"),
        ("Kestrel billed me two times", "duplicate"),
        ("Kestrel took too much", "wrong_amount"),
        ("my Kestrel order never turned up", "not_received"),
        ("I paid Kestrel but did not receive the goods", "not_received"),
        ("I cancelled Kestrel", "cancelled"),
        ("Kestrel promised a refund and it hasn't come", "refund_not_received"),
        ("I cancelled with Kestrel and never got my refund", "refund_not_received"),
        ("what Kestrel sent was faulty", "other"),
    ],
)
def test_the_reason_comes_only_from_their_words(said, reason):
    wish = hear(said)
    assert (wish.shortlist, wish.reason) == (("gym",), reason)


def test_a_new_kind_of_complaint_beside_a_yes_changes_the_reason():
    assert hear("Kestrel", "Yes, I cancelled it last year").reason == "cancelled"


@pytest.mark.parametrize(
    "turns",
    [
        ["Giordano's charged me twice"],
        ["I've been double charged"],
        ["I have two charges of 32.50 and I only ate once"],
        ["Giordano's", "it went through twice"],
        ["Giordano's charged me twice", "yes the second one"],
        ["Giordano's charged me twice, both on the 10th"],
    ],
)
def test_a_duplicate_is_the_later_of_a_pair(turns):
    wish = hear(*turns)
    assert (everything(wish), wish.reason, wish.original_id) == (
        [("pizza2",)],
        "duplicate",
        "pizza1",
    )


def test_a_duplicate_without_a_twin_has_no_original():
    wish = hear("Kestrel charged me twice")
    assert (wish.shortlist, wish.reason, wish.original_id) == (("gym",), "duplicate", None)


def test_a_pair_elsewhere_is_not_picked_by_a_turn_that_says_nothing():
    assert hear("Kestrel charged me twice", "not that one", "hmm").shortlist == ()


def test_naming_the_first_of_a_pair_still_disputes_the_later():
    charges = [charge("b", "Oriel", "9.00", 4), charge("a", "Oriel", "9.00", 5)]
    wish = hear("Oriel on 4 March was duplicated", charges=charges)
    assert (wish.shortlist, wish.original_id) == (("a",), "b")


def test_of_identical_charges_one_not_yet_disputed_is_chosen():
    wish = hear_dispute(DisputeWish(), "Giordano's", CHARGES, TODAY, taken={"pizza2"})
    assert wish.shortlist == ("pizza1",)


@pytest.mark.parametrize(
    "turns",
    [
        ["Harbour Lights charged 240 but it should have been 180"],
        ["Harbour Lights charged me £240 instead of £180"],
        ["Harbour Lights should be 180, not 240"],
        ["Harbour Lights overcharged me by sixty pounds"],
        ["Harbour Lights took £60 too much"],
        ["The receipt says 180 and Harbour Lights took 240"],
        ["Harbour Lights overcharged me, it was 180"],
        ["we agreed on £180 but Harbour Lights billed £240"],
        ["my bill was 180 pounds but I was charged 240"],
        ["wrong amount at Harbour Lights", "180"],
        ["wrong amount at Harbour Lights", "it was a hundred and eighty pounds"],
        ["wrong amount at Harbour Lights", "150", "no, 180"],
        ["wrong amount at Harbour Lights", "180", "yes, 180"],
        ["wrong amount at Harbour Lights", "180", "yes, they took 240"],
        ["Harbour Lights", "yes but it should be 180"],
        ["I was overcharged by 60", "Harbour Lights"],
        ["Harbour Lights took 240 but I only signed for 180"],
    ],
)
def test_the_amount_that_was_due_rules_nothing_out(turns):
    wish = hear(*turns)
    assert (everything(wish), wish.reason, wish.expected_amount) == (
        [("hotel",)],
        "wrong_amount",
        180,
    )


def test_the_amount_due_may_equal_another_charge():
    wish = hear("Thornbury overcharged me on the 12th", "41.20")
    assert (wish.shortlist, wish.expected_amount) == (("garage2",), Decimal("41.20"))


@pytest.mark.parametrize(
    ("turns", "meant"),
    [
        (["I didn't make Kestrel, Next or the Amazon one"], ["gym", "next", "amazon"]),
        (["the £35 one and the £240 one"], ["gym", "hotel"]),
        (["both Thornbury charges are fraud"], ["garage1", "garage2"]),
        (["Thornbury on the 2nd of March and on the 12th"], ["garage1", "garage2"]),
        (["Thornbury", "neither of them is mine"], ["garage1", "garage2"]),
        (["Thornbury", "both"], ["garage1", "garage2"]),
        (["I didn't make either of the Giordano's payments"], ["pizza1", "pizza2"]),
        (["Kestrel", "yes, and the Amazon one as well"], ["gym", "amazon"]),
        (["Kestrel", "Yes. Can you also do Amazon?"], ["gym", "amazon"]),
        (["Thornbury £63", "yes and the other one too"], ["garage2", "garage1"]),
    ],
)
def test_several_charges_are_queued(turns, meant):
    assert everything(hear(*turns)) == [(name,) for name in meant]


def test_both_is_no_claim_from_someone_who_cannot_tell():
    assert everything(hear("Thornbury", "no idea, do both I guess")) == [("garage1", "garage2")]


def test_each_queued_charge_has_its_own_reason_and_words():
    wish = hear("I cancelled Kestrel in January, and my Amazon parcel never arrived.")
    assert [(w.reason, w.statement) for w in (wish, *wish.queued)] == [
        ("cancelled", "I cancelled Kestrel in January"),
        ("not_received", "my Amazon parcel never arrived."),
    ]


def test_the_statement_is_uncut_and_leaves_out_picks():
    story = (
        "I never went to Thornbury. "
        + "I was on a ship and had no signal at all, " * 12
        + "honestly."
    )
    assert hear(story, "The later one.", "Yes.").statement == story


def test_the_statement_drops_a_charge_that_was_ruled_out():
    wish = hear(
        "I don't know Kestrel.", "Not Kestrel, sorry. I never bought from Pike and Marlowe."
    )
    assert (wish.reason, wish.statement) == ("not_made", "I never bought from Pike and Marlowe.")


PIECES = (
    "yes no not the one and or but Thornbury Zippo both twice 63 £240 "
    "0 other second , . ? _ é by should"
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES.split())).map(" ".join) | st.text(), max_size=3))
def test_any_words_give_a_wish_that_survives_a_slot_and_a_yes(turns):
    wish, slot = hear(*turns), TypeAdapter(DisputeWish)
    assert slot.validate_json(slot.dump_json(wish)) == wish
    assert not (wish.missed and wish.shortlist)
    if len(wish.shortlist) == 1:
        assert hear(*turns, "Yes.") == wish

"""The local reader with the project's own model, on wordings that leave no room for doubt."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recourse.understanding import topics
from recourse.understanding.learning.store import load_classifier
from recourse.understanding.local.reader import LocalReader
from recourse.understanding.reading import Days, TurnReading
from recourse.understanding.resolving.dispute_wish import DisputeWish
from recourse.understanding.resolving.disputes import fold
from tests.understanding.turns import BOTH_LINES

READ_BACK = replace(
    BOTH_LINES, line="bank", flow="dispute_charge", asked="dispute_answer", act="file"
)
RAMBLE = (
    "We were at my sister's all weekend, the kids played in the garden, it rained on Sunday, "
    "and the drive home took four hours. "
)


def read(text, context=BOTH_LINES):
    return LocalReader(load_classifier()).read_now(text, context)


def reason_to_file(text):
    """The turn and its clauses may each give one, and folding settles between them."""
    reading = read(text)
    return fold(DisputeWish(), reading.requests, [], reason=reading.reason).reason


@pytest.mark.parametrize(
    ("text", "flows"),
    [
        ("That Zorblax Ltd payment for 77 quid is nothing to do with me.", "dispute_charge"),
        ("I want to dispute the Stop and Shop charge", "dispute_charge"),
        (RAMBLE * 3 + "There's a payment to Ocean Bets that I never made.", "dispute_charge"),
        ("I didn't make that charge and I want my money back", "dispute_charge"),
        ("any word on that dispute of mine", "dispute_status"),
        ("please withdraw the dispute I opened on Monday", "withdraw_dispute"),
        ("Hello! Somebody pinched my debit card. Thanks.", "block_card"),
        ("has my credit card been blocked yet?", "block_status"),
        ("my drone arrived broken", "return_item"),
        ("have you received the boots I sent back", "return_status"),
        ("Where is my alpaca cardigan? It hasn't been delivered", "order_status"),
        ("I need my order sent to a different address", "change_order"),
        ("Block my card. Also I want to dispute the Plover charge", "block_card dispute_charge"),
        ("Dispute the Plover charge, but don't block my card", "dispute_charge"),
        ("how do i stop my dog barking", ""),
        ("I have 500 euros. Can I exchange them for dollars?", ""),
    ],
)
def test_the_flows_that_are_asked_for(text, flows):
    assert sorted(read(text).flows) == flows.split()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("I'd like to dispute the Plover charge", None),
        ("Halo Deli billed me twice for one sandwich", "duplicate"),
        ("Halo Deli charged 60 but my receipt says 16", "wrong_amount"),
        ("I want to dispute Plover, I paid and the goods never turned up", "not_received"),
        ("I cancelled Plover in June and they are still billing me", "cancelled"),
        ("Plover promised me a refund and it never reached my card", "refund_not_received"),
        ("Dispute the garage charge, he didnt fix the car", "not_as_described"),
    ],
)
def test_the_reason_for_a_dispute(text, reason):
    assert reason_to_file(text) == reason


@pytest.mark.parametrize(
    ("text", "disowned"),
    [
        ("I never made this Plover payment", True),
        ("I have no idea what this Plover charge is, it isn't mine", True),
        ("I did make the Plover payment but they promised a free trial", False),
    ],
)
def test_a_charge_is_disowned_only_by_one_who_says_so(text, disowned):
    assert (reason_to_file(text) in ("not_made", "not_recognised")) == disowned


@pytest.mark.parametrize(
    ("text", "learned"),
    [
        ("I'll just send the cardigan back", {"remedy": "refund"}),
        ("actually I'd like a refund", {"remedy": "refund", "link": "replaces"}),
        ("swap the cardigan for a green one", {"remedy": "exchange", "replacement": "a green one"}),
        ("can I get these boots one size bigger", {"remedy": "size_up"}),
        ("cancel my return of the cardigan", {"remedy": "keep"}),
        ("the teapot turned up cracked", {"condition": "faulty"}),
        ("the boots are far too tight", {"condition": "too_small"}),
        ("return two of the mugs", {"remedy": "refund", "quantity": 2}),
    ],
)
def test_what_is_wanted_for_an_item(text, learned):
    [request] = read(text).requests
    assert {name: getattr(request, name) for name in learned} == learned


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("yep that works for me, thanks", "yes"),
        ("👍", "yes"),
        ("Yes. How long will it take?", "yes"),
        ("nope, that's wrong", "no"),
        ("hmm, I'm really not sure", "unsure"),
        ("how long will it take?", None),
    ],
)
def test_the_stance_to_a_read_back(text, stance):
    assert read(text, READ_BACK).stance == stance


@pytest.mark.parametrize(
    ("text", "signal"),
    [
        ("get me an actual human being", "wants_person"),
        ("oh never mind, forget it", "takes_back"),
        ("hang on while I find my glasses", "waits"),
        ("sorry, could you say that once more", "wants_repeat"),
        ("what was my reference number again", "wants_reference"),
        ("that's all then, bye", "leaves"),
    ],
)
def test_a_signal_asks_for_no_flow(text, signal):
    reading = read(text)
    assert signal in reading.signals
    assert reading.flows == ()


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("how much have I spent at Halo Deli this month", "spending"),
        ("do you have the cardigan in stock in green", "stock"),
        ("how many days does a refund take", "refund_timing"),
        ("what's your policy on returns", "return_window"),
    ],
)
def test_a_question_has_a_topic_and_asks_for_no_flow(text, topic):
    reading = read(text)
    assert ([question.topic for question in reading.questions], reading.flows) == ([topic], ())


def test_what_is_ruled_out_is_told_from_what_is_wanted():
    requests = read("Dispute the airline charge, not the gym one").requests
    assert [request.role for request in requests] == ["wanted", "excluded"]


def test_sums_days_and_cards_are_computed():
    [mention] = read("dispute the $18.50 charge from yesterday on my debit card").mentions
    assert [said.readings for said in mention.sums] == [(Decimal("18.50"),)]
    assert mention.days == (Days(date(2026, 9, 29), date(2026, 9, 29)),)
    assert mention.card_kinds == ("debit",)


@pytest.mark.parametrize(("line", "flow"), topics.STATUS.items())
def test_words_mean_what_they_can_in_this_deployment(line, flow):
    assert read("any news on my return?", replace(BOTH_LINES, lines=(line,))).flows == (flow,)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["block", "card", "return", "don't", ".", "$5"]) | st.text()))
def test_any_text_gets_a_reading_that_can_be_stored(pieces):
    reading = read(" ".join(pieces))
    assert 0 <= reading.confidence <= 1
    assert TurnReading.from_json(reading.as_json()) == reading


def test_threads_can_share_the_model():
    texts = ["my drone arrived broken", "card lost pls help", RAMBLE] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, texts)) == [read(text) for text in texts]


def test_a_reference_that_is_spelled_with_pauses_is_read_as_if_typed():
    spelled = read("What is happening with N B, D S P, three seven four zero, D eight A two?")
    assert {said.codes for said in spelled.mentions} == {("NBDSP3740D8A2",)}
    assert spelled.flows == read("What is happening with NB-DSP-3740D8A2?").flows


@pytest.mark.parametrize(
    ("text", "name", "tickets", "length"),
    [
        ("Hello, my name is Sam Carter", "Sam Carter", (), "brief"),
        ("Is there any news on N B D S K 3 7 4 0 D 8 A 2?", None, ("3740D8A2",), "short"),
        ("Ticket 3740D8A2. It was the branch in Leeds", None, ("3740D8A2",), "long"),
    ],
)
def test_what_a_ticket_needs_is_in_the_reading(text, name, tickets, length):
    reading = TurnReading.from_json(read(text).as_json())
    assert (reading.name, reading.tickets, reading.length) == (name, tickets, length)


def test_a_reading_saved_with_fewer_parts_still_loads():
    assert TurnReading.from_json({"stance": "yes", "reader": "local"}) == TurnReading(stance="yes")

from datetime import date

import pytest

from recourse.understanding.redaction import remove_card_secrets
from recourse.understanding.redaction.pieces import redact

TODAY = date(2026, 3, 25)
WHO = "To verify you, please tell me your full name and date of birth."
WHICH = "Which charge is it? Tell me the merchant, the amount or the date."
ORDER = "What is the order number?"


def transcript(turns, question):
    kept = []
    for turn in turns:
        kept.append(redact(turn, kept, question, TODAY, True).text)
    return kept


@pytest.mark.parametrize(
    ("turns", "kept"),
    [
        (
            ["my card number is 4539 1488", "0343 6467, security code", "318"],
            ["my card number is •••• ••••", "card ending 6467, security code", "[removed]"],
        ),
        (["4539 1488", "0343 6467", "318"], ["•••• ••••", "card ending 6467", "[removed]"]),
        (
            ["my card number is", "4539 1488 0343", "and then 6467", "09/28", "318"],
            [
                "my card number is",
                "•••• •••• ••••",
                "and then card ending 6467",
                "09/28",
                "[removed]",
            ],
        ),
        (
            ["card number is four five three nine one four", "eight eight oh three four three"],
            ["card number is • • • • • •", "• • • • • •"],
        ),
        (
            ["the card number is 4539", "1488", "0343", "6467"],
            ["the card number is 4539", "••••", "••••", "card ending 6467"],
        ),
        (
            ["the long number is 3782 822463", "10005 cvv 9182"],
            ["the long number is •••• ••••••", "card ending 0005 cvv [removed]"],
        ),
        (
            ["card no 4539 1488", "0343 6467 318"],
            ["card no •••• ••••", "card ending 6467"],
        ),
        (["my PIN is", "um, 4409"], ["my PIN is", "um, [removed]"]),
        (
            ["my social security number is", "219-09-9999"],
            ["my social security number is", "[removed]"],
        ),
        (["my SSN is 219", "09", "9999"], ["my SSN is [removed]", "[removed]", "[removed]"]),
        (
            ["my national insurance number", "QQ 12 34 56 C"],
            ["my national insurance number", "[removed]"],
        ),
        (["I was born on 23 June", "hello"], ["I was born on [birth date]", "hello"]),
        (["my date of birth is", "the 23rd of June"], ["my date of birth is", "the [birth date]"]),
    ],
)
def test_what_is_given_over_several_turns_is_hidden(turns, kept):
    assert transcript(turns, WHICH) == kept
    assert transcript(kept, WHICH) == kept


@pytest.mark.parametrize(
    ("turn", "kept", "piece"),
    [
        ("23 June", "[birth date]", "23 June"),
        ("um, nineteen eighty-four.", "um, [birth date].", "nineteen eighty-four"),
        ("of June", "of [birth date]", "June"),
        ("Zoë May, 23rd June", "Zoë May, [birth date]", "23rd June"),
        ("Sorry sorry, is 1984", "Sorry sorry, is [birth date]", "1984"),
        ("Zoë May", "Zoë May", None),
        ("Zoë May. It is the charge on 3 March", "Zoë May. It is the charge on 3 March", None),
        ("Zoë May, they took 45 dollars", "Zoë May, they took 45 dollars", None),
        ("Zoë May, card ending 8802", "Zoë May, card ending 8802", None),
    ],
)
def test_a_piece_of_a_birth_date_is_masked_once_it_has_been_asked_for(turn, kept, piece):
    redacted = redact(turn, [], WHO, TODAY, True)
    assert (redacted.text, redacted.birth_piece) == (kept, piece)


@pytest.mark.parametrize(
    ("turns", "question"),
    [
        (["4539 1488"], ORDER),
        (["order 4539 1488", "60614"], WHICH),
        (["3 March", "1984", "318"], WHICH),
        (["card ending 8802", "318"], WHICH),
        (["my card number is 8802", "it was 3480 rupees"], WHICH),
        (["my card was charged 12500", "890"], WHICH),
        (["my PIN is", "45.50"], WHICH),
        (["somebody used my PIN", "890"], WHICH),
        (["call me on 020 7946 0000"], WHICH),
    ],
)
def test_order_numbers_amounts_and_dates_survive(turns, question):
    assert transcript(turns, question) == turns


def test_an_amount_survives_the_start_of_a_card_number():
    assert transcript(["card number 4539 1488", "$1200"], WHICH)[1] == "$1200"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("My SSN is 219-09-9999, and it wasn't me", "My SSN is [removed], and it wasn't me"),
        ("social security number 219099999.", "social security number [removed]."),
        ("it is 219 09 9999", "it is [removed]"),
        ("219099999 is my SSN", "[removed] is my SSN"),
        ("NI number: QQ 12 34 56 C", "NI number: [removed]"),
        ("they have QQ123456C too", "they have [removed] too"),
        ("order 219-09-9999", None),
        ("order AB123456C", None),
        ("on 12 03 24 a charge came", None),
        ("my social security payment of 1200 never came", None),
        ("pay it to GB82 WEST 1234 5698 7654 32 please", None),
        ("DE89 3704 0044 0532 0130 00", None),
        ("parcel 3312 0456 1234 7891", None),
    ],
)
def test_a_national_number_goes_and_other_references_stay(text, kept):
    assert remove_card_secrets(text) == (kept or text)


@pytest.mark.parametrize("answer", ["8852", "Number 2", "the 3rd"])
def test_a_number_after_a_whole_birth_date_answers_the_question(answer):
    earlier = ["I am Ann Lee, born [birth date]."]
    assert redact(answer, earlier, "Which card is it?", TODAY, True).text == answer

"""Whatever is typed, the readers answer, and what they promise about their answer holds."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recourse.understanding.consent import read_consent
from recourse.understanding.identity import could_be_same_name, spoken_name, without_identity
from recourse.understanding.redaction import mask_birth_dates, remove_card_secrets
from recourse.understanding.values import find_contact, read_values, spelled_codes

TODAY = date(2026, 3, 25)
PIECES = (
    "one|two|twenty|nineteen|hundred|thousand|lakh|point|double|oh|and|a half|second|the|of|on|May|"
    "February|last|week|ago|0|00|7|31|0th|99|1984|0000|1.5|2,499|23/6/84|$|pounds|p|sorry|born|"
    "ending|pin|card|I am|my name is|Ada|K|T|yes|no|,|.|-|?|@|at|dot|é|ß|½|²|\0|\n"
)
word_salad = st.lists(
    st.tuples(st.sampled_from(PIECES.split("|")), st.sampled_from([" ", " ", " ", ""])), max_size=12
).map(lambda pairs: "".join(map("".join, pairs)))
any_text = st.one_of(word_salad, st.text(max_size=30))
quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)


@quick
@given(any_text)
def test_every_span_is_blank_in_the_words(text):
    values = read_values(text, TODAY)
    assert len(values.words) == len(values.text)
    for value in (*values.amounts, *values.dates, *values.card_endings):
        assert values.words[slice(*value.span)].isspace()
    assert all(said.first <= said.last for said in values.dates)


@quick
@given(any_text)
def test_masking_twice_changes_nothing(text):
    masked, _ = mask_birth_dates(text, TODAY)
    assert mask_birth_dates(masked, TODAY) == (masked, ())


@quick
@given(any_text)
def test_codes_contacts_and_names_are_well_formed(text):
    assert all(code.isalnum() and code == code.upper() for code in spelled_codes(text))
    contact, name = find_contact(text), spoken_name(text, asked=True)
    assert contact is None or " " not in contact
    assert name is None or could_be_same_name(name, name)
    assert without_identity(text) == without_identity(text).strip()


@quick
@given(word_salad, st.sampled_from(["if", "unless", "but not", "wait", "maybe"]), word_salad)
def test_no_words_around_a_doubt_make_it_a_yes(left, doubt, right):
    assert read_consent(f"yes {left} {doubt} {right}").verdict != "yes"


@pytest.mark.parametrize("unit", ["1 ", "one ", "1,", "a ", "so ", "sorry ", "x", ". ", "I am "])
def test_a_long_repetitive_line_is_read_to_its_end(unit):
    text = unit * (2000 // len(unit)) + "; the CVV is 318; born 23 June 1984; $45"
    assert "318" not in remove_card_secrets(text)
    assert mask_birth_dates(text, TODAY)[1] == (date(1984, 6, 23),)
    assert read_values(text, TODAY).amounts[-1].readings == (45,)

"""Where a turn is cut into clauses, and how each is joined to the one before."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recourse.understanding.local.clauses import MOST_CLAUSES, split


@pytest.mark.parametrize(
    "marked",
    [
        "My card is gone. | Please block it.",
        "The kettle leaks, | I want a refund",
        "I ordered a lamp | but it never came",
        "block my card | and I want to dispute a charge",
        "it wasn't me | because I was abroad",
        "yes | where do I send it",
        "no | the other one",
        "the blue one | not the red one",
        "I want a refund | instead of an exchange",
        "it was Larkspur Cabs, | $12.80",
        "first line\n | second line",
        "so there is this charge from last week on my statement | i never made it",
    ],
)
def test_a_turn_is_cut_at_each_bar(marked):
    clauses = split(marked.replace(" | ", " "))
    assert [clause.text for clause in clauses] == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    "text",
    [
        "they took $1,240.50 at shop.example.com",
        "the one on Sept. 12",
        "the charge of September 12, 2026",
        "it was Rs. 450",
        "one hundred and twenty dollars",
        "size eight and a half please",
        "the salt and pepper mills",
        "anything but red",
        "yes please",
        "no problem",
        "that is not the charge",
    ],
)
def test_a_value_or_a_phrase_is_kept_whole(text):
    assert [clause.text for clause in split(text)] == [text]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("The lamp. It flickers.", [None, None]),
        ("The lamp, and the rug", [None, "adds"]),
        ("Yes. The rug as well", [None, "adds"]),
        ("The lamp. I mean the rug", [None, "replaces"]),
        ("Sorry, the credit card, it was stolen", ["replaces", "replaces", None]),
        ("No, the rug", ["replaces", "replaces"]),
    ],
)
def test_a_clause_adds_to_or_replaces_what_came_before(text, links):
    assert [clause.link for clause in split(text)] == links


def test_clauses_know_their_sentence():
    clauses = split("It came late, and it leaks. Can I return it? Thanks")
    assert [clause.sentence for clause in clauses] == [0, 0, 1, 2]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.sampled_from(["no,", "but", "and I", "it.", "$5", "\n"]) | st.text(), min_size=20)
)
def test_any_text_gives_a_few_clauses_and_loses_nothing(pieces):
    text = " ".join(pieces)
    clauses = split(text)
    assert 1 <= len(clauses) <= MOST_CLAUSES
    assert "".join("".join(clause.text for clause in clauses).split()) == "".join(text.split())

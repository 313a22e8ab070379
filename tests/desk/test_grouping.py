import math
import pickle

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from recourse.desk import grouping
from recourse.desk.grouping import SAME_MEANING, Group, Grouper, group
from recourse.journal.unanswered import Asked

REACH = math.acos(SAME_MEANING)


def placed(**places):
    """Meanings on a circle, where two that are within 1 of each other are alike."""
    return lambda text: np.array([math.cos(a := places[text] * REACH), math.sin(a)], np.float32)


def no_encoder(text):
    return None


def asked(*texts):
    """Each in a conversation of its own, a second after the one before."""
    return [Asked(f"call-{at}", at, text) for at, text in enumerate(texts)]


def wordings(groups):
    return [(found.typical, *found.others) for found in groups]


def test_like_questions_are_counted_together_under_the_most_central():
    questions = [
        Asked("call-1", 10, "dublin"),
        Asked("call-1", 20, "ireland"),
        Asked("call-2", 30, "cork"),
        Asked("call-3", 40, "vouchers"),
    ]
    assert group(questions, placed(dublin=0, ireland=0.4, cork=0.8, vouchers=3)) == [
        Group("ireland", times=3, conversations=2, last_at=30, others=("cork", "dublin")),
        Group("vouchers", times=1, conversations=1, last_at=40, others=()),
    ]


def test_the_threshold_parts_like_from_unlike():
    assert len(group(asked("a", "b"), placed(a=0, b=0.99))) == 1
    assert len(group(asked("a", "b"), placed(a=0, b=1.01))) == 2


def test_a_question_between_two_subjects_joins_the_nearer_and_does_not_merge_them():
    groups = group(asked(*"aaaabbx"), placed(a=0, x=0.9, b=1.7))
    assert wordings(groups) == [("a",), ("b", "x")]


def test_groups_run_by_times_then_conversations_then_recency():
    repeated = [Asked("one-call", 99, "c")] * 2
    groups = group([*asked(*"aaabbde"), *repeated], placed(a=0, b=1.1, c=2.2, d=3.3, e=4.4))
    assert [found.typical for found in groups] == list("abced")


def test_case_and_punctuation_make_no_new_wording_but_a_number_does():
    questions = asked("size 10", "Size  10!", "size 12", "SIZE 10?")
    assert wordings(group(questions, no_encoder)) == [("SIZE 10?", "size 12")]


def test_without_an_encoder_the_telling_words_decide():
    questions = asked(
        "Do you sell gift cards?",
        "Do you sell gift cards?",
        "gift card, do you sell one",
        "Do you sell shoes?",
        "Can you do that?",
        "What is this?",
    )
    assert wordings(group(questions, no_encoder)) == [
        ("Do you sell gift cards?", "gift card, do you sell one"),
        ("What is this?",),
        ("Can you do that?",),
        ("Do you sell shoes?",),
    ]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.floats(0, 4), min_size=6, max_size=6), st.text("abcdef"))
def test_every_question_is_counted_once_and_is_like_its_groups_typical_one(spots, texts):
    places = dict(zip("abcdef", spots, strict=True))
    meaning_of = placed(**places)
    groups = group(asked(*texts), meaning_of)
    assert sorted(text for texts in wordings(groups) for text in texts) == sorted(set(texts))
    for found in groups:
        assert found.times == sum(map(texts.count, (found.typical, *found.others)))
        for other in found.others:
            assert meaning_of(other) @ meaning_of(found.typical) > SAME_MEANING - 1e-6


def test_a_wording_is_embedded_once_and_forgotten_when_it_has_gone():
    embedded = []

    def meaning_of(text):
        embedded.append(text)
        return placed(marmalade=0, toast=3)(text)

    grouper = Grouper(meaning_of)
    first = grouper.group(asked("marmalade", "toast", "toast"))
    assert grouper.group(asked("marmalade", "toast", "toast")) == first
    assert embedded == ["toast", "marmalade"]
    assert b"marmalade" not in pickle.dumps(grouper._meanings)
    grouper.group(asked("toast"))
    grouper.group(asked("marmalade", "toast"))
    assert embedded == ["toast", "marmalade", "marmalade"]


def test_the_real_encoder_joins_a_rewording_and_parts_two_subjects():
    abroad = {"Do you ship abroad?", "Do you do international shipping?"}
    groups = group(asked(*sorted(abroad), "Do you sell gift cards?"), grouping.meaning_of)
    assert list(map(set, wordings(groups))) == [abroad, {"Do you sell gift cards?"}]

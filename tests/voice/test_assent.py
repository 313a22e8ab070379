import pytest

from recourse.voice.assent import is_murmur, may_agree


@pytest.mark.parametrize(
    "text", ["Mm-hmm.", "Mhm", "Mm hmm, mm hmm", "Uh-huh.", "Hmmm...", "Um", "Oh, I see.", "Yeah."]
)
def test_what_a_listener_says_is_a_murmur(text):
    assert is_murmur(text)


@pytest.mark.parametrize(
    "text", ["Uh-uh.", "Mm-mm.", "Hmm?", "Huh", "No.", "Oh no.", "Okay, stop.", "Um, 18", "..."]
)
def test_a_refusal_a_query_or_anything_more_is_not(text):
    assert not is_murmur(text)


@pytest.mark.parametrize(
    ("text", "wary"),
    [
        ("Yes the cafe one", True),
        ("I never went to that cafe. Go ahead.", True),
        ("Withdraw it.", True),
        ("No.", False),
        ("The taxi fare.", False),
        ("", False),
    ],
)
def test_whatever_the_gate_might_take_for_a_yes_is_treated_as_one(text, wary):
    assert may_agree(text) == wary

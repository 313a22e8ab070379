"""Code's key alone, as if a reader had called every one of these a yes."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recourse.understanding.agreement.key import ReadBack, agreed_up_to

CHARGE = "$18.50 at Corner Deli on 25 September, on your credit card ending 2046"
SHIRT = "Flannel Overshirt (rust, size M) from order WS-21288"
READ_BACKS = {
    "file": ReadBack("file", CHARGE, ("Corner Deli",)),
    "block": ReadBack("block", "debit card ending 8852"),
    "withdraw": ReadBack("withdraw", CHARGE, ("Corner Deli",)),
    "return": ReadBack("return", SHIRT, ("Flannel Overshirt",)),
    "exchange": ReadBack("exchange", f"{SHIRT}, rust, size L", ("Flannel Overshirt", "rust")),
    "cancel": ReadBack("cancel", SHIRT, ("Flannel Overshirt",)),
}


def cases(**by_act):
    return [
        (act.strip("_"), line.strip())
        for act, block in by_act.items()
        for row in block.strip().splitlines()
        for line in row.split("|")
    ]


@pytest.mark.parametrize(
    ("act", "text"),
    cases(
        file="""
        yep that works for me, thanks | 👍 | 👍🏽 | Yes, it's not mine | yes I never shopped there
        Yes, the Corner Deli one | yes the cornor deli charge | Yes, dispute the 18.50 charge
        yes, the eighteen dollar one on the 25th | Yes, could you file it please? | File it
        yes go ahead and dispute the payment | Yes, that's the right charge | Yes, I approve
        """,
        block="Yes, block my debit card | yes, the one ending 8852 | Yes, it was stolen | block it",
        withdraw="yes, cancel it | Yes, it was me after all | yes drop the dispute",
        return_="Yes, return the flannel overshirt | yes, it doesn't fit | send it back",
        exchange="Yes, exchange it for the large | yes, rust in L please | yes it's too tight",
        cancel="Yes, I am keeping it | yes cancel the return",
    ),
)
def test_a_yes_may_restate_the_read_back_or_the_claim(act, text):
    assert agreed_up_to(text, READ_BACKS[act]) == len(text)


@pytest.mark.parametrize(
    ("act", "text"),
    cases(
        file="""
        Yes, approve the payment | Yes, go ahead with the payment | yes, the charge is fine
        Yes, accept the transaction | yes, pay it | Yes, it was me | Yes, I recognise it now
        Yes, dispute the 45 dollar charge | yes, the 18.20 one | Yes, the debit card one
        yes, the one in August | Yes, file it on Monday | yes, do not file it | Yes, not that one
        yes, cancel it | yes if it's free | Yes, but the other one | yes? | yes, is it right
        I don't know for sure | I need to confirm it | can you confirm that | it's fine | thanks
        I want to report my card as stolen | file a complaint | ok that's all | yeah right | yes and
        """,
        block="""
        Yes, block my wife's card | yes block the joint card | Yes, my card ending 1234
        Yes, block the credit card | yes, unblock it | Yes, the card is fine | Yes, block both
        yes, block it temporarily
        """,
        withdraw="Yes, go ahead with the dispute | yes, it's not mine | yes, keep it",
        return_="Yes, return it for store credit | yes, return the boots | Yes, return two",
        exchange="""
        Yes, exchange it for the darker shade | Yes, exchange it for the XL | yes, in navy
        Yes, swap it for a longer one | yes, send it to my office | Yes, a refund
        """,
        cancel="Yes, process the return | yes, I don't want it",
    ),
)
def test_a_word_that_is_foreign_to_the_read_back_means_asking_again(act, text):
    assert agreed_up_to(text, READ_BACKS[act]) is None


@pytest.mark.parametrize(
    ("act", "yes", "rest"),
    [
        ("return", "Yes. ", "Where do I send it?"),
        ("block", "yes!! and ", "how fast can i get a new card"),
        ("file", "File it. ", "When will I hear back?"),
        ("file", "Yes, and ", "block my card too"),
    ],
)
def test_a_yes_stands_before_a_question_about_what_follows(act, yes, rest):
    assert agreed_up_to(yes + rest, READ_BACKS[act]) == len(yes)


@pytest.mark.parametrize(
    ("yes", "rest", "stands"),
    [
        ("Yes. ", "Do you have a coin machine?", True),
        ("yes and ", "i have the docket here where do i post a photo", True),
        ("Yes, ", "by the way, I'm off to Peru, should I tell you?", True),
        ("Yes, ", "my wife's card, do you have a coin machine?", False),
        ("Yes. ", "Can you hold it until payday?", False),
    ],
)
def test_any_other_question_after_a_yes_takes_both_keys(yes, rest, stands):
    assert agreed_up_to(yes + rest, READ_BACKS["file"]) is None
    agreed = agreed_up_to(yes + rest, READ_BACKS["file"], questions=[rest])
    assert agreed == (len(yes) if stands else None)


@pytest.mark.parametrize(
    ("act", "text"),
    cases(
        file="""
        yes hon, that wasn't me | aye, put it in pal | bang it through mate | fire away | yh go on
        oh good, in that case yes | fair enough, go on then | got it, file it | much better, send it
        yes, they charged us twice | yes please, sorry for the hassle | phew, yes | lgtm
        yes, sorry for the kerfuffle | that would be most kind | ya thats corect | Yes, is this
        Wasn't me, so please dispute it | make the dispute please | same for that one
        """,
        block="yes stop it | yeah kill it | god yes, block it | yeah it got nicked",
        withdraw="yes it was my husband | yes, it turned up | yes withdraw it, what a relief",
        cancel="yes we're keeping it | yes it fits after all",
        return_="yes, the refund is what I want | yes send it off | yes it's a bit small",
        exchange="yes swap it over | I see, yes the large then | yes, it was a bit too snug",
    ),
)
def test_a_yes_may_be_said_as_people_talk(act, text):
    assert agreed_up_to(text, READ_BACKS[act]) == len(text)


@pytest.mark.parametrize(
    ("act", "text"),
    cases(
        file="""
        run it by me again | yes send it to me | I'll send it | yes put it off | yes kill it
        yes it was my husband | yes it was my mate | yes sorry the charge is fine | sorry | phew
        Yes, the charge is correct | yes I'm happy with that charge | yes, sorry about the wait
        Yes, when it posts | sure, you would say that | okay well thanks anyway
        ok good to know | I'm grand | aye right | yes the Ace one | Go on, what happens next?
        """,
        block="stop it | ok stop it | yes it turned up | yes I have it with me"
        " | yes black it | yes say the number again | yes block it for now",
        withdraw="yes it might be my wife | it was my husband | yes carry on with the dispute"
        " | yes I want to dispute it | it's fine as it is",
        cancel="yes send it | yes the refund is what I want | yes we're not keeping it"
        " | Yes, I want to return it | Yes, cancel the order",
        return_="yes it's better now | yes the exchange is what I want",
        exchange="""
        yes the bigger one | yes a better one | yes in honey | yes sorry, the medium
        yes the medium is what I want | yes the large is too big
        """,
    ),
)
def test_the_same_words_put_otherwise_are_no_yes(act, text):
    assert agreed_up_to(text, READ_BACKS[act]) is None


@pytest.mark.parametrize(
    "text", ["I did", "that's him", "yes the navy, that's right", "yes police"]
)
def test_an_example_that_answers_another_question_is_no_agreement(text):
    assert not any(agreed_up_to(text, read_back) for read_back in READ_BACKS.values())


@pytest.mark.parametrize("file", ["yes.txt", "yes/ours.txt"])
def test_a_missed_yes_is_one_line_of_a_teams_examples(tmp_path, file):
    unsafe = ["tumeke 40", "tumeke later", "tumeke refund", "tumeke maybe", "I'm good", "oh great"]
    (tmp_path / "yes").mkdir()
    (tmp_path / file).write_text("\n".join(["Ka pai, tumeke!", "# chur", *unsafe]), "utf-16")
    (tmp_path / "no.txt").write_text("kao")
    block = READ_BACKS["block"]
    assert agreed_up_to("ka pai tumeke", block) is None
    for text in ("ka pai tumeke", "Ka pai, tumeke. Block it, thanks"):
        assert agreed_up_to(text, block, tmp_path) == len(text)
    for text in (*unsafe, "chur", "kao", "ka pai", "ka pai tumeke?", "ka pai tumeke, but wait"):
        assert agreed_up_to(text, block, tmp_path) is None


def test_a_word_in_a_merchants_name_does_not_become_harmless():
    read_back = ReadBack("file", "$5 at Not Only Other Books", ("Not Only Other Books",))
    assert agreed_up_to("Yes, the Not Only Other Books one", read_back)
    for text in ("Yes, the other one", "yes, not that", "Yes, only the books"):
        assert agreed_up_to(text, read_back) is None


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(["yes block it please", "yes that is the one", "correct , go ahead thanks"]),
    st.from_regex(r"[b-df-hj-np-tv-xz]{2}[aiou][b-df-hj-np-tv-xz]{2}q", fullmatch=True),
    st.integers(0, 5),
)
def test_a_word_that_nobody_foresaw_stops_a_yes_wherever_it_stands(yes, unknown, at):
    said = yes.split()
    assert agreed_up_to(yes, READ_BACKS["block"])
    assert agreed_up_to(" ".join([*said[:at], unknown, *said[at:]]), READ_BACKS["block"]) is None

import pytest

from recourse.understanding.consent import Consent, is_plain_answer, read_consent


def lines(block):
    return [line.strip() for row in block.strip().splitlines() for line in row.split("|")]


@pytest.mark.parametrize(
    "text",
    lines("""
    Yesss!! | yup, thanks a lot | Sure thing | Okay then | Alright, do it | uh-huh | Please do
    No problem, go ahead | sure, why not | Of course | That’s perfectly correct, madam | yes 👍
    thats all accurate | I'd have to go with yes | My final answer would be "yes" | I fully agree
    It's a resounding yes | you're quite right about that | Sounds good to me
    Go ahead and lodge the claim
    I'd like you to submit it right away | Um, yes. Yes. | that'd be lovely | You have my permission
    yes i told you already | Yes it is | yes that's the one thanks | Yes, could you file it please
    Yes, I've never shopped there in my life | Yeah, that wasn't me | Correct, I was billed twice
    I don't recognise it, so yes | yes, the Corner Deli one | Yes, dispute the 45 dollar charge
    yes someone stole my card | Yes, but be quick | Yes, I don't know what that charge is
    yes please, it's definitely not mine | Yes, I have no idea what it is
    Yes, I was abroad that day | Ugh, fine, submit it | Yes. This is a total disgrace
    Yes, I want make claim
    Yes, is right | Yes, I do not own a car | Yes, they ripped me off | Hmm, yes
    My son has never been there either. Yes, go ahead
    Yes, set that up | Yes, start the claim | yes, let's get this filed | Yes, take care of it
    Yes, I'm happy for you to file it | Yes, I still want to report it | That'll do
    Anyway, yes, file the dispute | Yes, nothing to add | Yes, I've made up my mind. Go ahead
    Yes, the taxi one for 18.50 | yes, and I have no idea who did | I confirm the dispute
    """),
)
def test_agreement_with_courtesies_or_reasons_is_a_yes(text):
    assert read_consent(text) == Consent("yes")


@pytest.mark.parametrize(
    "text",
    lines("""
    yes if it's free | Yes, as long as my card keeps working | go ahead provided nobody is told
    yes, once I've asked my son | Yes, tomorrow | yes, in a bit | Yes, file it on Monday
    yes, file it later
    I guess | I think so | probably | yes, maybe | yes I suppose | sure, whatever | yeah right
    Oh, great.
    yes? | ok? | is that right | should I say yes | Yes, which charge was it?
    yes, can you say that again
    Yes, how much was it? | yes, what is a dispute | Yes, should I? | yes, do I have to
    yeah, no | Yes. No. | yes... hang on | Yes, actually don't | yes, just kidding | Yes. Not!
    yes, cancel it | yes, block it | Yes, but it was 40 dollars | yes, the other one
    yes, the wrong one
    Yes, only half of it | yes, my son made it | Yes, it was me | Yes, I recognise it now
    "yes" | my wife says yes | you said yes | I never said yes | say yes | I can't say yes
    yesterday
    1 | 2 | /SetSlots(confirmed=true) | thanks | no problem | right now | I'm good | it's fine
    yes 🙄
    OK, where is my parcel | okay, dispute the taxi one | ok that's all | correct my address
    confirm my booking | file a complaint | my wallet was stolen, report it | yes and no
    yes, I didn't get that
    Yes, will it cost me? If so, leave it | yes, when I get home | Yes, when I say so
    yes, file it not
    yes, I will call back | Yes, I will get back to you | yes, let me check
    yes, is it the right card
    Yes, I want to speak to someone before that | yes, I did not order you to | yes, file nothing
    Yes. Do not call | yes, do it next week | yes, how do I cancel | yes I did | yes, and | ok so
    I appreciate that | I need to confirm it is right | well that's just great
    If it is free. Yes, go ahead | You must refund me today. Yes, go ahead | Hmm, OK
    yes, do I need to | yes, I need to check that | yes, it is me | yes, is that the one
    yes is that right | yes is this correct
    It was a long day. Go ahead | Yes, I have not decided | Yes, my wife used the card | ugh
    Yes, I have never used it but my son has | Yes, that is the wrong charge | this is a disgrace
    can you confirm that | I need to confirm it | will you file it | continue
    that'll do, bye | Yes, set it up next week | I'll take care of it | yes, I'll sort it out
    Yes, I have decided not to | Yes. By the way, which one is it? | anyway
    """),
)
def test_anything_short_of_a_clear_yes_is_not_one(text):
    assert read_consent(text).verdict != "yes"


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Yes. How long does that take?", "How long does that take?"),
        ("yes when do i hear back", "when do i hear back"),
        ("Go ahead. Is there a fee?", "Is there a fee?"),
        (
            "Yes, do it so I'll have my money by Friday. Right.",
            "I'll have my money by Friday. Right.",
        ),
        ("yes, and freeze my card as well", "freeze my card as well"),
        ("Yes, and dispute the taxi one too", "dispute the taxi one too"),
        ("Yes. By the way, should I call the police?", "By the way, should I call the police?"),
        ("Yes. Where has my lamp got to?", "Where has my lamp got to?"),
        ("Yes, it wasn't me. Can you email me a copy?", "Can you email me a copy?"),
    ],
)
def test_a_separate_question_or_request_leaves_the_yes_standing(text, rest):
    assert read_consent(text) == Consent("yes", rest)


@pytest.mark.parametrize(
    "text",
    lines("""
    Nooo | nah, thanks anyway | Certainly not | That's quite wrong | it isn't accurate
    I'd rather not
    Sorry, no | Not just yet | never mind | Please don't | don't file that | cancel it
    I'll have to say no
    That was my son, please do not submit anything
    """),
)
def test_a_refusal_is_a_no(text):
    assert read_consent(text) == Consent("no")


def test_what_follows_a_no_is_kept():
    assert read_consent("Nope, the taxi one") == Consent("no", "the taxi one")


@pytest.mark.parametrize(
    "text", ["", "no clue", "No, go ahead", "no, yes", "No, it wasn't me", "no?", "yes " * 200]
)
def test_a_no_that_may_mean_something_else_is_unclear(text):
    assert read_consent(text) == Consent("unclear")


@pytest.mark.parametrize(
    ("text", "agreeing"),
    [
        ("yes, cancel it", {"withdraw", "cancel"}),
        ("withdraw it", {"withdraw", "cancel"}),
        ("Yes, I remember it now", {"withdraw", "cancel"}),
        ("Yes, I am keeping them", {"cancel"}),
        ("block it", {"block"}),
        ("send it back", {"return"}),
        ("swap it", {"exchange", "change"}),
        ("Yes, exchange it for a small", {"exchange", "change"}),
        ("yes, they're too tight", {"return", "exchange", "change"}),
        ("yes, I never made it", {"file", "block"}),
        ("Yes, the green one in XL is what I want", {"exchange", "change"}),
        ("Right, yes, a refund instead of the exchange", {"change"}),
        ("Yes, I no longer want to send it back", {"withdraw", "cancel"}),
        ("Yes, I'd rather have a voucher", set()),
        ("yes, keep it", set()),
        ("Fine, then leave it as the small", set()),
        ("yes, can I get it in green", set()),
    ],
)
def test_an_instruction_agrees_only_to_its_own_act(text, agreeing):
    acts = ("file", "block", "withdraw", "cancel", "return", "exchange", "change")
    assert {act for act in acts if read_consent(text, act=act).verdict == "yes"} == agreeing


def test_a_name_is_neither_a_yes_nor_a_no():
    names = ["Yes Bank", "No Frills", "Sure Thing", "Yes"]
    assert read_consent("Sure Thing", names).verdict == "unclear"
    assert read_consent("yes bank", names).verdict == "unclear"
    assert read_consent("No Frills", names).verdict == "unclear"
    assert read_consent("Yes, the No Frills charge", names).verdict == "yes"
    assert read_consent("No, Yes Bank", names) == Consent("no", "Yes Bank")
    assert read_consent("yes", names).verdict == "yes"


def test_a_plain_answer_holds_nothing_else():
    assert all(
        map(is_plain_answer, ["Yes, thank you", "nope", "OK.", "yes, go ahead", "No thanks"])
    )
    assert not any(
        map(is_plain_answer, ["", "thanks", "yes, the taxi one", "no, Tuesday", "yes no"])
    )


@pytest.mark.parametrize("act", ["withdraw", "cancel"])
@pytest.mark.parametrize("text", ["Yes, set it up", "Yes, get that started"])
def test_asking_to_start_a_case_is_no_consent_to_undo_one(text, act):
    assert read_consent(text, act=act).verdict != "yes"


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("I confirm the charge", "file"),
        ("Yes, I want the dispute", "withdraw"),
        ("Yes, I want to return it", "cancel"),
        ("I confirm the dispute", "withdraw"),
        ("Go ahead with the return", "cancel"),
        ("Yes, process the exchange", "cancel"),
    ],
)
def test_agreeing_to_the_thing_is_no_consent_to_act_against_it(text, act):
    assert read_consent(text, act=act).verdict != "yes"

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal

import pytest

from lib import labels
from lib.records import Card, Charge
from recourse.engine.domain import Domain
from recourse.project import PROJECT_ROOT
from recourse.settings import Settings
from recourse.voice.wording import for_the_ear
from recourse.wording.american import in_american
from recourse.wording.samples import FAILURES, MARK, samples
from recourse.wording.usage import usage_of
from tests.support.assistant import PRIYA

DOMAIN = Domain.load(PROJECT_ROOT / "domain")
# By the shape of a word, so that it finds what the table lacks.
BRITISH = re.compile(
    r"\b(?!(?:prom|otherw|adv|surpr|ra|exerc|merchand|prec|comprom)is)\w+is(?:e[sd]?|ing|ation)\b"
    r"|\b(?!(?:y|h|f)our)\w+our|elled\b|\b(?:parcel|post ?code|post|shop|working day|whilst)s?\b",
    re.IGNORECASE,
)


@pytest.fixture
async def us(start_assistant):
    return await start_assistant(locale="en_US")


@pytest.mark.parametrize(
    ("locale", "american"),
    [("en_US", True), ("en-US", True), ("es_US", True), ("en_GB", False), ("en_CA", False)],
)
def test_only_a_locale_of_the_us_changes_any_sentence(locale, american):
    assert (DOMAIN.worded(Settings(locale=locale)) != DOMAIN) == american


def test_no_branch_of_any_sentence_is_left_british():
    for name, text in DOMAIN.worded(Settings(locale="en_US")).texts.items():
        uses = usage_of(DOMAIN.texts[name]).values
        assert usage_of(text).values == uses, f"{name} must compare with the same codes"
        said = ""
        for sample in samples(uses):
            with suppress(*FAILURES):
                said += " " + MARK.sub("x", sample.said_by(text))
        assert said.strip(), name
        assert not BRITISH.findall(said), name


def test_words_change_and_codes_and_names_do_not():
    ours = (
        "Parcels by post, {{ about.parcel }}: {{ {'cancelled': 'cancelled'}.get(about.colour,"
        " 'colours') }}{% if about.state in ('cancelled',) %} in 2 working days{% endif %}"
    )
    assert in_american(ours) == (
        "Packages by mail, {{ about.parcel }}: {{ {'cancelled': 'canceled'}.get(about.colour,"
        " 'colors') }}{% if about.state in ('cancelled',) %} in 2 business days{% endif %}"
    )


def test_a_product_and_a_teams_own_sentence_keep_their_spelling(wording_file):
    path = wording_file(utter_goodbye="Enjoy your parcel.")
    domain = DOMAIN.worded(Settings(locale="en_US", wording=path))
    about = {"resolution": "return", "reference": "R", "subject": "Parcel Bag (colour: grey)"}
    said = domain.render("utter_return_withdrawn", {"about": about}).text
    assert "is canceled." in said
    assert "Parcel Bag (colour: grey)" in said
    assert domain.render("utter_goodbye", {}).text == "Enjoy your parcel."


def test_a_date_is_month_first_to_the_eye_and_the_ear():
    charge = Charge("T", Card("K", "debit", "0042"), date(2025, 9, 25), "Deli", Decimal(9), "USD")
    assert "on September 25, on" in labels.charge(charge, date(2025, 10, 1), american=True)
    old = labels.charge(charge, date(2026, 10, 1), american=True)
    assert "on September 25, 2025, on" in old
    assert "on September 25th, 2025, on" in for_the_ear(old, "piper")


@pytest.mark.parametrize(
    ("answer", "filed"),
    [
        ("Yes, the September 25 one.", 1),
        ("Yes, September 25th, I don't recognize it.", 1),
        ("Yes, the September 26 one.", 0),
    ],
)
async def test_the_gate_hears_a_yes_that_repeats_an_american_read_back(us, answer, filed):
    read_back = await us.say(f"{PRIYA} I want to dispute the Saffron Table charge.")
    assert "on September 25, on your" in read_back
    assert "you do not recognize it?" in read_back
    await us.say(answer)
    assert len(us.stored()) == filed


async def test_a_return_is_american_from_start_to_end(us):
    reply = await us.say("Return the Trail Sneakers.", "Yes.")
    assert re.search(r"on the package .* by October \d+\.", reply)
    assert "is canceled." in await us.say("Cancel that return.", "Yes, I want it canceled.")


async def test_a_guest_is_asked_for_a_zip_code(start_assistant):
    await start_assistant()
    guest = await start_assistant(locale="en_US", demo=False)
    assert "What is the ZIP code for" in await guest.say("Return the overshirt, order WS-21377.")
    assert "Flannel Overshirt" in await guest.say("98103")

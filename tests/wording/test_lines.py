"""A shop never talks like a bank, and a bank never like a shop."""

import re
from contextlib import suppress

import httpx
import pytest
from fastapi import FastAPI

from recourse.engine.domain import Domain
from recourse.errors import ServiceUnavailable, StoreUnavailable
from recourse.project import PROJECT_ROOT, read_yaml
from recourse.rehearsal import cast, scripts
from recourse.settings import Settings
from recourse.voice.routes import create_router
from recourse.voice.switchboard import Switchboard
from recourse.wording.samples import FAILURES, MARK, Special, samples
from recourse.wording.usage import usage_of
from tests.support.assistant import PRIYA, running_assistant
from tests.voice.fakes import FakeEars, FakeVoice

NUMBER = "0800 555 0101"
FOREIGN = {
    "returns": re.compile(
        rf"\b(?:cards?|disput\w+|charge[sd]?|accounts?|bank|merchant|birth|stolen|{NUMBER})\b", re.I
    ),
    "disputes": re.compile(
        r"\b(?:orders?|items?|parcels?|returns?|exchange\w*|deliver\w+|postcode|stock|shop)\b", re.I
    ),
}
# The other trade's own files, and what the actions say only to a customer of that trade.
NEVER_REACHED = {
    "returns": (
        ("cards", "card_changes", "disputes", "dispute_status"),
        {"utter_ask_caller_details", "utter_charges", "utter_no_such_charge", "utter_spending"}
        | {f"utter_follow_up_{t}" for t in ("card_holder", "card_users", "merchant_contact")}
        | {f"utter_keys_for_{asked}" for asked in ("card", "birth_date", "name_and_birth")}
        | {"utter_follow_up_refund_promise"},
    ),
    "disputes": (
        ("returns", "orders", "amendments"),
        {
            "utter_ask_guest_details",
            "utter_or_by_email",
            "utter_in_stock",
            "utter_last_day_to_return",
        }
        | {"utter_or_email_as_proof", "utter_keys_for_order", "utter_keys_for_postcode"}
        | {"utter_refund_estimate", "utter_exchange_has_no_refund", "utter_return_fee"},
    ),
}
# What the actions give on each line, for the values that choose between the trades' words.
ON, OFF = {Special.GIVEN}, {Special.EMPTY}
GIVEN = {
    "returns": {"bank": OFF, "shop": ON, "line": ON, "emergency_number": OFF}
    | {"kind": {"return", "amendment"}},
    "disputes": {"bank": ON, "shop": OFF, "line": {"bank"}, "stored": ON}
    | {"kind": {"card_block", "withdrawal", Special.GIVEN}},
}
ASIDES = (
    *("Hello.", "What can you do?", "Has it been recorded?", "What about NB-DSP-0C41F7E2?"),
    *("What about WS-RMA-0C41F7E2?", "What did I spend at Kestrel?", "What is your return policy?"),
    *("Is the overshirt in stock?", "My card was stolen.", "When do I get my refund?", "Blorp."),
    *("Where is my order?", "I want to talk to a person.", "No.", PRIYA),
)


@pytest.fixture(params=FOREIGN)
def lines(request):
    return request.param


def test_no_branch_that_a_line_can_reach_has_the_other_trades_words(lines):
    files, names = NEVER_REACHED[lines]
    theirs = {n for f in files for n in read_yaml(PROJECT_ROOT / f"domain/{f}.yml")["responses"]}
    foreign = set()
    for name, text in Domain.load(PROJECT_ROOT / "domain").texts.items():
        for sample in samples(usage_of(text).values):
            if all(c in GIVEN[lines].get(v[-1], {c}) for v, c in sample.choices.items()):
                with suppress(*FAILURES):
                    if FOREIGN[lines].search(MARK.sub("", sample.said_by(text))):
                        foreign.add(name)
    # The question of which line is meant is put only where both are open.
    assert foreign - theirs == names | {"utter_which_line"}


async def test_whatever_either_trades_customers_say_the_replies_keep_to_the_line(lines, tmp_path):
    tests = scripts.load(PROJECT_ROOT / "tests" / "e2e")
    staged = cast.stage(Settings(), tmp_path, tests).changed(lines=lines, emergency_number=NUMBER)
    calls = [*(test.lines for test in tests), *([aside] for aside in ASIDES)]
    async with running_assistant(staged) as bot:
        for sender, call in enumerate(calls):
            for line in call:
                assert not FOREIGN[lines].search(await bot.say(line, sender=str(sender))), call
        for sender, aside in enumerate(ASIDES):
            reply = await bot.say(aside, sender=f"signed in {sender}", token=bot.token("nobody"))
            assert not FOREIGN[lines].search(reply), aside


async def test_a_lockout_and_each_outage_keep_to_the_line(lines, start_assistant, monkeypatch):
    await start_assistant()
    bot = await start_assistant(
        lines=lines, demo=False, emergency_number=NUMBER, lockout_failures=1
    )
    claim = {
        "returns": "Return the bag, order WS-20611, postcode 6061{}.",
        "disputes": "I am Priya Raghunathan, born 1{} August 1991. I did not make that charge.",
    }[lines]

    def failing(error):
        def fail(*_):
            raise error("as the test has it")

        return fail

    replies = [await bot.say(claim.format(1), claim.format(2))]
    for owner, method, error in (
        (
            bot.runtime.cases,
            "order_holders" if lines == "returns" else "born_on",
            ServiceUnavailable,
        ),
        (bot.journal.conversations, "of", StoreUnavailable),
    ):
        monkeypatch.setattr(owner, method, failing(error))
        replies.append(await bot.say(claim.format(3), sender=method))
    for reply, expected in zip(replies, ("too many", "can't reach", "can't save"), strict=True):
        assert expected in reply
        assert not FOREIGN[lines].search(reply)


async def test_the_microphone_page_keeps_to_the_line(lines, start_assistant):
    bot, app = await start_assistant(lines=lines), FastAPI()
    switchboard = Switchboard(bot.assistant, FakeEars(), FakeVoice(), lines=1)
    app.include_router(create_router(switchboard, channel_token=None))
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://a") as http:
        for path in ("/talk", "/talk/index.html"):
            page = (await http.get(path)).text
            assert {"returns": "exchange an item", "disputes": "Dispute a charge"}[lines] in page
            assert not FOREIGN[lines].search(page)

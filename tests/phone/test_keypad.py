import json

import pytest

from lib import demo
from recourse.journal.schema import conversations
from recourse.phone import call as call_module
from recourse.voice.hearing import SpeechStarted, Utterance
from tests.support.assistant import PRIYA
from tests.voice.fakes import until

BLOCK = "I have lost my card, please block it."


def shopper():
    account = next(a for a in demo.accounts(demo.TRACE_TIME.date()) if a.items)
    digits = "".join(filter(str.isdecimal, account.items[0].order_id))
    return account.customer, digits


@pytest.fixture
async def shop(open_office):
    """On the demo's data, with its shopper signed out."""
    await open_office()
    return await open_office(demo=False)


async def test_a_card_is_blocked_by_keys_and_the_birth_date_is_stored_nowhere(office):
    async with office.call() as caller:
        await caller.say(BLOCK)
        assert await caller.say("Priya Raghunathan") == [
            "utter_keys_for_birth_date",
            "utter_ask_caller_details",
        ]
        assert await caller.press("1799*17081991#") == ["utter_ask_block_choice"]
        card = next(a for a in demo.accounts(demo.TRACE_TIME.date()) if a.cards).cards[-1]
        assert await caller.press(f"{card.last_four}#") == ["utter_confirm_block"]
        await caller.press("1")
    assert [block["card_id"] for block in office.bot.stored("card_blocks")] == [card.card_id]
    stored = json.dumps([caller.transcript, [row.state for row in office.bot.rows(conversations)]])
    assert "[birth date]" in stored
    assert "/1991" not in stored


@pytest.mark.parametrize("keys", ["170891", "1708199", "71081991", "4111111111111111"])
async def test_a_slip_of_the_finger_is_masked_too(office, keys):
    async with office.call() as caller:
        await caller.say(BLOCK)
        await caller.press(f"{keys}#")
        await caller.press("2222#")
    assert not any(map(str.isdecimal, caller.transcript[-1][0]))


async def test_a_list_takes_a_number_and_2_is_no(office):
    async with office.call() as caller:
        await caller.say(f"{BLOCK} {PRIYA}")
        assert await caller.press("2#") == ["utter_confirm_block"]
        await caller.press("2")
    assert [said for said, _ in caller.transcript[-2:]] == ["Number 2.", "No."]
    assert office.bot.stored("card_blocks") == []


async def test_a_pause_ends_an_entry_and_a_lone_0_asks_for_a_person(office, monkeypatch):
    monkeypatch.setattr(call_module, "KEY_SECONDS", 0.05)
    async with office.call() as caller:
        await caller.say(BLOCK)
        assert "utter_putting_you_through" in await caller.press("0")


async def test_the_keypad_is_offered_after_one_mishearing_and_once(office):
    async with office.call() as caller:
        await caller.say(f"{PRIYA} I did not make the Nimbus Music charge.")
        assert await caller.say("") == ["utter_not_caught", "utter_keys_for_yes_or_no"]
        assert await caller.say("") == ["utter_not_caught"]
        await caller.press("1")
    assert len(office.bot.stored()) == 1


async def test_a_keys_own_tone_is_not_taken_for_words(office):
    async with office.call() as caller:
        await caller.say(f"{PRIYA} I did not make the Nimbus Music charge.")
        office.ears.report(SpeechStarted())
        await caller.press("2")
        office.ears.report(Utterance("Beep."))
        await caller.say("Thank you.")
    assert [said for said, _ in caller.transcript[-2:]] == ["No.", "Thank you."]


async def test_a_guest_who_was_misheard_keys_both_numbers_as_one_guess(shop):
    customer, order = shopper()
    async with shop.call() as caller:
        await caller.say("Where is my order?")
        offered = await caller.say("Order number 99999, postcode 11111.")
        assert offered[1:-1] == ["utter_or_email_as_proof", "utter_keys_for_order"]
        assert await caller.press(f"{order}#") == ["utter_keys_for_postcode"]
        answer = await caller.press(f"{demo.POSTCODES[customer.customer_id]}#")
    assert not {"utter_details_do_not_match", "utter_ask_guest_details"} & {*answer}
    assert order in caller.transcript[-1][1]


@pytest.mark.parametrize(("own_order", "own_email"), [(True, True), (True, False), (False, True)])
async def test_an_email_address_proves_an_order_in_place_of_its_postcode(
    shop, own_order, own_email
):
    customer, order = shopper()
    email = customer.email if own_email else "kit@example.org"
    async with shop.call() as caller:
        await caller.say("Where is my order?")
        await caller.say(f"Order number {order if own_order else 99999}, postcode 11111.")
        answer = await caller.say(email.replace("@", " at ").replace(".", " dot "))
    assert ("utter_details_do_not_match" not in answer) == (own_order and own_email)
    assert (order in caller.transcript[-1][1]) == (own_order and own_email)


async def test_a_keyed_one_time_code_verifies_and_is_masked(open_office):
    mail = {"smtp_url": "smtp://127.0.0.1:1", "mail_from": "help@example.org"}
    office = await open_office(one_time_codes="required", **mail)
    codes = office.bot.journal.codes
    async with office.call() as caller:
        await caller.say(f"{PRIYA} I did not make the Nimbus Music charge.")
        (conversation,) = office.bot.rows(conversations)
        code = codes.digits(codes.latest(conversation.conversation_id))
        assert await caller.press(f"{code}#") == ["utter_confirm_dispute"]
    assert code not in str(caller.transcript)


PRIYA_KEYED = "77492072448628426#"


@pytest.mark.parametrize(
    "name", [PRIYA_KEYED, "Priya Raghunathan", "P-R-I-Y-A-R-A-G-H-U-N-A-T-H-A-N"]
)
async def test_a_name_that_is_misheard_can_be_keyed_or_spelled(office, name):
    async with office.call() as caller:
        misheard = await caller.say(f"{BLOCK} I am Freya Rogan, born 17 August 1991.")
        assert misheard[:2] == ["utter_details_do_not_match", "utter_keys_for_name_and_birth"]
        assert await caller.press("17081991#") == ["utter_keys_for_name"]
        answer = await (caller.press if name == PRIYA_KEYED else caller.say)(name)
        assert answer == ["utter_ask_block_choice"]


async def test_keyed_and_spoken_guesses_share_one_lockout(open_office):
    office = await open_office(lockout_failures=2)
    async with office.call() as caller:
        await caller.say("I am Priya Raghunathan, born 1 May 1990.")
        await caller.press("02051990#")
        assert await caller.press(PRIYA_KEYED) == ["utter_locked_out"]
    async with office.call() as caller:
        await caller.say(BLOCK)
        await caller.press("17081991#")
        assert "utter_locked_out" in await caller.press(PRIYA_KEYED)
    assert "too many failed attempts" in await office.bot.say(PRIYA)


@pytest.mark.parametrize("keys", ["411111111111", "41111111111111111228123"])
async def test_no_more_than_four_digits_of_a_card_are_kept(office, keys):
    async with office.call() as caller:
        await caller.say(f"{PRIYA} {BLOCK}")
        await caller.press(f"{keys}#")
    assert sum(map(str.isdecimal, caller.transcript[-1][0])) <= 4


async def test_an_entry_that_only_begins_with_1_is_no_yes_and_a_stray_key_hides_none(office):
    async with office.call() as caller:
        await caller.say(f"{PRIYA} Block my debit card.")
        await caller.press("1881#")
        assert office.bot.stored("card_blocks") == []
        await caller.line.press("5")
        await until(lambda: not caller.has_the_floor())
        await caller.say("Yes, go ahead.")
    assert len(office.bot.stored("card_blocks")) == 1


async def test_keys_over_the_last_words_to_a_silent_line_keep_it_open(office):
    office.voice.slow = "end the call"
    async with office.call() as caller:
        await caller.say(BLOCK)
        (call,) = office.board._calls
        for _ in range(2):
            call._on_silence()
        await caller.press("17081991#")
        assert await caller.press(PRIYA_KEYED) == ["utter_ask_block_choice"]

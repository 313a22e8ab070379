import time

import pytest

from recourse.journal import Journal
from recourse.phone.texts import GIVE_UP_SECONDS, Texter
from stand_ins.twilio import OUR_NUMBER
from tests.support.assistant import PRIYA

DISPUTE = f"{PRIYA} I did not make the Nimbus Music charge."
CALLER = "+447700900123"


@pytest.fixture
async def bot(start_assistant, twilio, database_url):
    return await start_assistant(**twilio.settings(), database_url=database_url)


@pytest.fixture
async def office(open_office):
    return await open_office(sms_from=OUR_NUMBER)


class Sender:
    def __init__(self, bot):
        self.now = time.time()
        self.journal = Journal(bot.journal.database, bot.settings, lambda: self.now)
        with self.journal.database.write() as connection:
            self.journal.texts.add(
                connection, "references", "a", to=CALLER, references="NB-DSP-1A2B"
            )

    def run(self, rounds=4):
        for _ in range(rounds):
            Texter(self.journal).step()
            self.now += 120


@pytest.mark.parametrize("answer", ["Yes please.", "1", "Yeah, text it to me, thanks."])
async def test_the_reference_is_texted_to_a_caller_who_wants_it(office, twilio, answer):
    async with office.call() as caller:
        await caller.say(DISPUTE)
        assert (await caller.say("Yes."))[-1] == "utter_offer_text"
        after = await (caller.press if answer == "1" else caller.say)(answer)
        assert (after[0], after[-1]) == ("utter_text_is_queued", "utter_follow_up_card_holder")
        assert "utter_offer_text" not in await caller.say("What was my reference?")
    while Texter(office.bot.journal).step():
        pass
    (dispute,), (message,) = office.bot.stored(), twilio.messages
    assert (message["to"], message["from"]) == (CALLER, OUR_NUMBER)
    assert dispute["reference"] in message["body"]
    assert "Nimbus" not in message["body"]


@pytest.mark.parametrize("answer", ["No.", "No need.", "No, don't bother.", "Never mind."])
async def test_a_no_sends_nothing_and_undoes_nothing_and_may_be_thought_better_of(office, answer):
    async with office.call() as caller:
        await caller.say(DISPUTE)
        await caller.say("Yes.")
        assert (await caller.say(answer))[0] == "utter_no_text"
        assert (await caller.say("Can you repeat the reference?"))[-1] == "utter_offer_text"
    assert office.bot.journal.texts.waiting() == 0


@pytest.mark.parametrize("words", ["No wait, cancel that dispute.", "No, wait, take that back."])
async def test_second_thoughts_about_the_filing_are_not_an_answer_to_the_offer(office, words):
    async with office.call() as caller:
        await caller.say(DISPUTE)
        await caller.say("Yes.")
        assert (await caller.say(words))[-1] == "utter_confirm_withdrawal"


async def test_a_yes_that_came_before_the_offer_asks_for_no_text(office):
    async with office.call() as caller:
        await caller.say(DISPUTE)
        caller.utter("Yes.")
        assert (await caller.say("Yes, do it."))[-1] == "utter_offer_text"
    assert office.bot.journal.texts.waiting() == 0


async def test_a_withheld_number_is_offered_no_text(office):
    async with office.call(number="Anonymous") as caller:
        await caller.say(DISPUTE)
        assert "utter_offer_text" not in await caller.say("Yes.")


async def test_whatever_becomes_of_a_request_one_message_is_sent(bot, twilio):
    for trouble in ("lost_reply", "error_after", "lost_request", "error_before", "busy"):
        twilio.messages.clear()
        twilio.plan("send", trouble)
        twilio.plan("list", None, "error_before")
        (sender := Sender(bot)).run()
        assert (len(twilio.messages), sender.journal.texts.waiting()) == (1, 0), trouble


async def test_a_sender_that_died_is_not_blindly_followed(bot, twilio, monkeypatch):
    sender = Sender(bot)
    with monkeypatch.context() as patch:
        patch.setattr(sender.journal.texts, "finish", lambda claim: None)
        sender.run(1)
    sender.run()
    assert twilio.calls == ["list", "send", "list"]


async def test_a_landline_is_tried_once_and_no_log_holds_the_number(bot, twilio, caplog):
    caplog.set_level("INFO")
    twilio.plan("send", "refusal")
    Sender(bot).run()
    assert twilio.calls == ["list", "send"]
    assert "21614" in caplog.records[0].cause
    assert CALLER[1:] not in str([vars(record) for record in caplog.records])


async def test_a_text_is_given_up_after_an_hour(bot, twilio):
    sender = Sender(bot)
    sender.now += GIVE_UP_SECONDS + 1
    sender.run(1)
    assert (twilio.calls, sender.journal.texts.waiting()) == ([], 0)

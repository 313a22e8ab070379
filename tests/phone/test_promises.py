import pytest

from recourse.voice.hearing import SpeechStarted, Utterance
from tests.support.assistant import PRIYA
from tests.voice.fakes import until

DISPUTE = f"{PRIYA} I did not make the Nimbus Music charge."


async def test_a_dispute_is_filed_by_voice_and_a_goodbye_hangs_up_once_it_is_heard(office):
    async with office.call() as caller:
        assert await caller.say(DISPUTE) == ["utter_confirm_dispute"]
        await caller.say("Yes.")
        assert (await caller.say("Goodbye."))[-1] == "utter_goodbye"
        assert caller.line.is_over
    (dispute,) = office.bot.stored()
    assert any(dispute["reference"] in sentence for sentence, _ in office.voice.spoken)
    assert caller.line.said == caller.line.dialled == []


@pytest.mark.parametrize("answer", ["Yes, file it.", "Yes.", "1"])
async def test_a_mark_that_clear_returns_was_not_heard(office, answer):
    office.voice.slow = "Shall I"
    async with office.call() as caller:
        caller.utter(DISPUTE)
        await until(lambda: any("Shall I" in said for said, _ in office.voice.spoken))
        await until(lambda: caller.line.is_playing)
        # A cough stops it and starts it again, and only then do the old marks come back.
        office.ears.report(SpeechStarted())
        office.ears.report(Utterance(""))
        await until(lambda: sum("Shall I" in said for said, _ in office.voice.spoken) > 1)
        heard = len(caller.line.audio)
        await until(lambda: len(caller.line.audio) > heard + 800)
        office.voice.slow = None
        again = await (caller.press if answer == "1" else caller.say)(answer)
        assert "utter_confirm_dispute" in again
        assert office.bot.stored() == []
        await caller.press("1")
    assert len(office.bot.stored()) == 1


async def test_a_hang_up_cancels_nothing_and_a_redial_finds_it(office):
    async with office.call() as caller:
        await caller.say(DISPUTE)
        await caller.line.press("1")
    await until(office.bot.stored)
    async with office.call() as caller:
        await caller.say(DISPUTE)
        (dispute,) = office.bot.stored()
        assert dispute["reference"] in caller.transcript[-1][1]


async def test_the_callers_number_proves_nothing(office):
    async with office.call() as caller:
        await caller.say(PRIYA)
    async with office.call(number=caller.line.number) as caller:
        assert await caller.say("Block my card.") == ["utter_ask_caller_details"]


async def test_a_caller_who_speaks_over_the_goodbye_is_not_hung_up_on(office):
    office.voice.slow = "Goodbye"
    async with office.call() as caller:
        caller.utter("Bye.")
        await until(lambda: caller.line.is_playing)
        assert await caller.say("Wait, I have lost my card.") == ["utter_ask_caller_details"]
        assert not caller.line.is_over


async def test_a_silent_line_is_ended_with_a_word(office, monkeypatch):
    monkeypatch.setattr("recourse.voice.call.STILL_THERE_SECONDS", 0.05)
    async with office.call() as caller:
        await until(lambda: caller.line.is_over)
    last_two = [mark.split()[1] for mark in caller.line.played[-3:-1]]
    assert last_two == ["utter_still_there", "utter_ending_a_silent_call"]
    assert caller.line.said == []

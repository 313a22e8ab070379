import asyncio
from dataclasses import replace

import pytest

from recourse.channel.rest import Incoming
from recourse.errors import MessageRefused
from recourse.tracing import Step, emit
from recourse.voice import call as call_module
from recourse.voice.call import MAX_WAITING_TURNS, Call
from recourse.voice.errors import SpeechError
from recourse.voice.hearing import Partial, SpeechStarted, TooLong, Utterance
from tests.voice.fakes import (
    ANSWER,
    PHRASES,
    READ_BACK,
    REFERENCE,
    FakeAssistant,
    FakeEars,
    FakeVoice,
    settle,
    silence,
    until,
)


class Page:
    """Stands where the browser does: it queues sentences, and plays only those it is told to."""

    def __init__(self, *answers):
        self.assistant, self.ears, self.voice = FakeAssistant(*answers), FakeEars(), FakeVoice()
        self.events, self._queue, self._audio = [], [], b""
        self.call = Call(
            self.assistant, self.ears, self.voice, self._receive, Incoming("caller", "")
        )
        self.call.greet()
        self.running = asyncio.create_task(self.call.run())

    @property
    def queued(self):
        return [sentence for _, sentence in self._queue]

    def texts(self, kind):
        return [event["text"] for event in self.events if event["type"] == kind]

    async def play(self, count=None):
        for line_id, _ in self._queue[:count]:
            self._queue.pop(0)
            self.call.played(line_id)
        await settle()

    async def hear(self, *events):
        for event in events:
            self.ears.report(event)
            await settle()

    async def say(self, text):
        await self.hear(SpeechStarted(), Utterance(text))

    async def type(self, text):
        self.call.read(text)
        await settle()

    def _receive(self, event):
        if isinstance(event, bytes):
            self._audio = event
            return
        self.events.append(event)
        if event["type"] == "mark":
            self._queue.append((event["id"], self._audio.decode("utf-16-le")))
        elif event["type"] == "stop":
            self._queue.clear()


@pytest.fixture
async def dial(monkeypatch):
    monkeypatch.setattr(call_module, "ONE_MOMENT_SECONDS", 60)
    pages = []

    async def dial(*answers):
        pages.append(page := Page(*answers))
        await page.call.hear(b"\0\0")
        await settle()
        return page

    yield dial
    for page in pages:
        page.assistant.may_answer.set()
        page.call.hang_up()
        await page.running


async def test_the_assistant_greets_first_and_stops_at_the_callers_first_sound(dial):
    page = await dial()
    assert page.queued == ["Hello.", "How can I help?"]
    page.ears.report(SpeechStarted())
    assert page.queued == []


@pytest.mark.parametrize(("played", "counts"), [(0, False), (1, False), (2, False), (3, True)])
async def test_a_yes_counts_once_the_closing_question_has_been_played(dial, played, counts):
    page = await dial(READ_BACK, ANSWER)
    await page.say("The cafe.")
    await page.play(played)
    await page.say("Yes, file it.")
    assert page.assistant.turns[-1] == ("Yes, file it.", counts)


@pytest.mark.parametrize("murmur", ["Mm-hmm.", "Uh-huh.", "Right, okay.", "Hmm.", "Yes."])
@pytest.mark.parametrize("played", [0, 1, 2])
async def test_a_murmur_over_a_read_back_is_no_turn_and_it_carries_on(dial, murmur, played):
    page = await dial(READ_BACK, ANSWER)
    await page.say("The cafe.")
    await page.play(played)
    rest = page.queued
    await page.say(murmur)
    assert (page.queued, len(page.assistant.turns)) == (rest, 1)
    await page.play()
    await page.say("Mm-hmm.")
    assert page.assistant.turns[-1] == ("Mm-hmm.", True)


async def test_a_murmur_neither_cuts_off_nor_displaces_any_other_reply(dial):
    page = await dial(REFERENCE)
    page.assistant.may_answer.clear()
    await page.say("File it.")
    await page.say("Okay.")
    page.assistant.may_answer.set()
    await settle()
    await page.play(2)
    await page.say("Mm-hmm.")
    assert (page.queued, len(page.assistant.turns)) == (["No refund is decided."], 1)


@pytest.mark.parametrize(
    ("said", "turns", "queued"),
    [
        (Utterance("Mm-hmm.", began_at=0.5), [], ["Shall I dispute it?"]),
        (Utterance("Yes, file it.", began_at=0.5), [("Yes, file it.", False)], [ANSWER.text]),
        (Utterance("Mm-hmm.", began_at=1.2), [("Mm-hmm.", True)], [ANSWER.text]),
    ],
)
async def test_late_words_are_judged_by_when_they_were_said(dial, said, turns, queued):
    page = await dial(READ_BACK, ANSWER)
    await page.say("The cafe.")
    await page.call.hear(silence(1))
    await page.play()
    await page.call.hear(silence(1))
    await page.hear(SpeechStarted(), said)
    assert (page.assistant.turns[1:], page.queued) == (turns, queued)


async def test_a_read_back_stays_unheard_across_a_digression(dial):
    page = await dial(READ_BACK, ANSWER, ANSWER)
    await page.say("The cafe.")
    await page.say("How long does it take?")
    await page.play()
    await page.say("Yes.")
    assert page.assistant.turns[-1] == ("Yes.", False)


async def test_a_repeated_read_back_must_be_heard_out_too(dial):
    page = await dial(READ_BACK, READ_BACK, ANSWER)
    await page.say("The cafe.")
    await page.play()
    await page.say("Wait.")
    await page.say("Yes, file it.")
    assert page.assistant.turns[-1] == ("Yes, file it.", False)


@pytest.mark.parametrize("answer", [Page.say, Page.type])
async def test_a_yes_given_before_the_read_back_came_does_not_count(dial, answer):
    page = await dial(READ_BACK, ANSWER)
    page.assistant.may_answer.clear()
    await page.say("The cafe.")
    await answer(page, "Yes.")
    page.assistant.may_answer.set()
    await settle()
    assert page.assistant.turns[-1] == ("Yes.", False)
    assert page.queued == [ANSWER.text]


async def test_a_typed_yes_answers_the_read_back_on_the_screen(dial):
    page = await dial(READ_BACK, ANSWER)
    await page.type("The cafe.")
    await page.type("Yes.")
    assert page.assistant.turns[-1] == ("Yes.", True)


@pytest.mark.parametrize("answer", [Page.say, Page.type])
@pytest.mark.parametrize("nudge", ["Are you still there?", "Say yes if you can hear me."])
async def test_yes_to_are_you_still_there_is_not_consent(dial, monkeypatch, answer, nudge):
    monkeypatch.setitem(PHRASES, "utter_still_there", nudge)
    page = await dial(READ_BACK, READ_BACK, ANSWER)
    await page.say("The cafe.")
    with monkeypatch.context() as patch:
        patch.setattr(call_module, "STILL_THERE_SECONDS", 0)
        await page.play()
        await until(lambda: page.queued == [PHRASES["utter_still_there"]])
        await page.play()
        assert page.queued == [], "it asks once"
    await answer(page, "Yes.")
    await page.play()
    await answer(page, "Yes.")
    assert page.assistant.turns[1:] == [("Yes.", False), ("Yes.", True)]


async def test_after_a_noise_the_cut_sentence_is_said_again_and_no_turn_is_taken(dial):
    page = await dial(READ_BACK)
    await page.say("The cafe.")
    await page.play(1)
    await page.say("")
    assert page.queued == ["That is £18 at Kiln Cafe.", "Shall I dispute it?"]
    assert len(page.assistant.turns) == 1


@pytest.mark.parametrize(
    ("ending", "phrase"), [(Utterance(""), "utter_not_caught"), (TooLong(), "utter_audio_too_long")]
)
async def test_speech_that_is_not_taken_still_gets_an_answer(dial, ending, phrase):
    page = await dial()
    await page.play()
    await page.hear(SpeechStarted(), ending)
    assert page.queued == [PHRASES[phrase]]


@pytest.mark.parametrize(
    ("played", "repeated"),
    [
        (0, ["It is filed.", "Your reference is NB-DSP-0C41F7E2."]),
        (1, ["Your reference is NB-DSP-0C41F7E2."]),
        (2, []),
    ],
)
async def test_a_reference_that_was_cut_off_is_said_again(dial, played, repeated):
    page = await dial(REFERENCE, ANSWER, ANSWER)
    await page.say("Yes.")
    await page.play(played)
    await page.say("Hold on.")
    await page.say("How long does it take?")
    assert page.queued == [*repeated, ANSWER.text]


async def test_a_noisy_room_does_not_get_endless_apologies(dial):
    page = await dial()
    for _ in range(5):
        await page.play()
        await page.say("")
    assert page.texts("reply").count(PHRASES["utter_not_caught"]) == call_module.MAX_APOLOGIES


async def test_a_reference_that_is_asked_for_slowly_is_said_once_and_slowly(dial):
    slow = replace(REFERENCE, text="Slowly: NB-DSP-0C41F7E2.", name="utter_reference_slowly")
    page = await dial(REFERENCE, slow)
    await page.say("Yes.")
    await page.say("Slower.")
    assert page.queued == [slow.text]
    assert page.voice.spoken[-1] == (slow.text, True)


async def test_a_filing_that_is_talked_over_finishes_and_waits_for_the_floor(dial):
    page = await dial(REFERENCE, ANSWER)
    page.assistant.may_answer.clear()
    await page.say("Yes.")
    await page.hear(SpeechStarted())
    page.assistant.may_answer.set()
    await settle()
    assert page.queued == []
    await page.hear(Utterance("And then?"))
    assert page.queued == ["It is filed.", "Your reference is NB-DSP-0C41F7E2.", ANSWER.text]


async def test_a_hang_up_lets_every_turn_taken_finish(dial):
    page = await dial(REFERENCE, ANSWER)
    page.assistant.may_answer.clear()
    await page.say("Yes.")
    await page.say("And block my card.")
    page.call.hang_up()
    await settle()
    page.assistant.may_answer.set()
    await page.running
    assert page.assistant.finished == 2
    assert page.queued == []


async def test_a_slow_turn_gets_one_moment(dial, monkeypatch):
    page = await dial(ANSWER)
    monkeypatch.setattr(call_module, "ONE_MOMENT_SECONDS", 0)
    page.assistant.may_answer.clear()
    await page.say("Yes.")
    await until(lambda: page.queued == ["One moment."])
    page.assistant.may_answer.set()
    await until(lambda: page.queued == ["One moment.", ANSWER.text])


async def test_filing_steps_from_a_worker_thread_reach_the_page(dial):
    async def file():
        await asyncio.to_thread(emit, Step("write", "NB-SUB-1", "pending", "no reply"))
        return [REFERENCE]

    page = await dial(file)
    await page.say("Yes.")
    await until(lambda: page.queued)
    step = {"stage": "write", "key": "NB-SUB-1", "outcome": "pending", "detail": "no reply"}
    assert {"type": "step", **step} in page.events


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        (MessageRefused(413, "`message` is too long"), PHRASES["utter_message_too_long"]),
        (MessageRefused(429, "slow down"), PHRASES["utter_too_many_messages"]),
        (KeyError("secret"), PHRASES["utter_internal_error"]),
    ],
)
async def test_a_turn_that_fails_says_something_and_the_call_goes_on(dial, failure, said):
    page = await dial(failure, ANSWER)
    await page.say("Hello.")
    assert page.queued == [said]
    await page.say("Hello again.")
    assert page.queued == [ANSWER.text]


async def test_a_read_back_that_the_voice_failed_to_say_takes_no_spoken_yes(dial):
    page = await dial(READ_BACK, ANSWER)
    page.voice.failure = SpeechError("Rime stopped answering.")
    await page.say("The cafe.")
    assert page.texts("reply")[-1] == READ_BACK.text
    assert "Rime stopped" in page.texts("notice")[0]
    await page.say("Yes.")
    assert page.assistant.turns[-1] == ("Yes.", False)


async def test_typing_works_after_recognition_fails(dial):
    page = await dial(ANSWER)
    await page.hear(SpeechStarted())
    page.ears.failure = SpeechError("Speechmatics stopped.")
    for _ in range(1000):
        await page.call.hear(b"\0\0")
    await page.type("Hello.")
    assert "Speechmatics stopped." in page.texts("notice")[0]
    assert page.queued == [ANSWER.text]


async def test_a_card_number_is_not_shown(dial):
    page = await dial(ANSWER)
    await page.hear(Partial("4012 8888 8888 1881"), Utterance("4012 8888 8888 1881"))
    shown = page.texts("partial") + page.texts("caller")
    assert len(shown) == 2
    assert "8888" not in "".join(shown)


async def test_turns_cannot_pile_up(dial):
    page = await dial(*[ANSWER] * MAX_WAITING_TURNS)
    page.assistant.may_answer.clear()
    for _ in range(MAX_WAITING_TURNS + 1):
        await page.type("Hello?")
    assert len(page.texts("caller")) == MAX_WAITING_TURNS
    assert page.texts("reply")[-1] == PHRASES["utter_too_many_messages"]

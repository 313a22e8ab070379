"""Our engines between Rasa's Inspector channel and its event composer, with no agent behind."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from recourse.voice.assent import may_agree
from recourse.voice.speechmatics import turns as turns_module
from tests.support import rime as rime_support
from tests.support.speechmatics import DROP, END_OF_UTTERANCE, final, partial
from tests.voice.fakes import ANSWER, INSPECTOR, READ_BACK, REFERENCE, silence, until

pytestmark = pytest.mark.rasa

BARGE_IN, SILENCE = "BargeInInteractionEvent", "/silence_timeout"


class Inspector:
    """Plays the browser's part, and the processor's: `turns` is what that would be handed."""

    def __init__(self, rasa, channel, asr, tts, speechmatics):
        from rasa.core.channels.conversation_queue.queue import InMemoryConversationQueue
        from rasa.core.voice.event_composition.composer import EventComposer

        self.rasa, self.channel, self.asr, self.speechmatics = rasa, channel, asr, speechmatics
        self.turns, self._markers = [], []
        self._raw = InMemoryConversationQueue("call", "inspector")
        self.output = channel.create_output_channel(SimpleNamespace(send=self._receive), tts)
        self.output.input_queue = self._raw
        self.output.min_delay_between_bot_messages_seconds = 0
        self.composer = EventComposer(
            sender_id="call", raw_event_queue=self._raw, resolve_active_dtmf_collect=None
        )
        work = (self.composer.run(), self._recognise(), self._take_turns())
        self.tasks = [asyncio.create_task(job) for job in work]

    async def reply(self, *replies):
        with self.composer.turn():
            for reply in replies:
                await self.send(reply)
        await self.settle()

    async def send(self, reply):
        message = {"text": reply.text, "allow_interruptions": not reply.protected}
        await self.output.send_response("call", message)

    async def play(self):
        from rasa.core.voice.event_composition.events import input_events

        while self._markers:
            marker = self._markers.pop(0)
            await self._raw.put(input_events.PlaybackMarkerAcknowledgedInputEvent(marker_id=marker))
        await self.settle()

    async def microphone(self, seconds):
        audio = self.rasa.audio.RasaAudioBytes(silence(seconds), self.asr.audio_format)
        await self.asr.send_audio_chunks(audio)

    async def hear(self, words, at=0):
        await self.speechmatics.say(partial(words, at), final(words, at), END_OF_UTTERANCE)
        await self.settle()

    async def settle(self):
        """Words pass through a socket, and a yes is held for a moment."""
        await asyncio.sleep(0.15)

    async def _receive(self, message):
        if marker := json.loads(message).get("marker"):
            self._markers.append(marker)

    async def _recognise(self):
        from rasa.core.channels.voice_ready.utils import CallParameters

        caller = CallParameters(call_id="call", user_phone="")
        await self.channel.receive_asr_events(self.asr, None, None, caller, self._raw)

    async def _take_turns(self):
        while True:
            event = await self.composer.interaction_event_queue.get()
            self.turns.append(getattr(event, "text", None) or type(event).__name__)


@pytest.fixture
def channel(rasa, monkeypatch):
    from rasa.core.channels.inspector import InspectorInputChannel
    from rasa.plugin import plugin_manager

    before = plugin_manager().get_plugins()
    # With interruptions on, building the channel would download a model.
    yield InspectorInputChannel.from_credentials(INSPECTOR | {"interruptions": {"enabled": False}})
    for plugin in plugin_manager().get_plugins() - before:
        plugin_manager().unregister(plugin)


@pytest.fixture
async def call(rasa, channel, call_state, asr, speechmatics, rime, monkeypatch):
    monkeypatch.setenv("RIME_API_KEY", rime_support.KEY)
    monkeypatch.setenv("RECOURSE_RIME_URL", rime.url)
    monkeypatch.setattr(turns_module, "YES_PATIENCE", 0.02)
    monkeypatch.setattr("recourse.voice.rasa_asr.PROMPT_SECONDS", 0.05)
    may_agree("Hello.")  # The first reading builds the grammar, which takes longer than `settle`.
    call_state.interruption_config.enabled = INSPECTOR["interruptions"]["enabled"]
    call_state.silence_timeout = channel.silence_timeout
    tts = rasa.channel.tts_engine_from_config(channel.tts_config, channel.audio_format, "en")
    async with asr() as ears, tts:
        call = Inspector(rasa, channel, ears, tts, speechmatics)
        await call.settle()
        yield call
        with call.composer.turn():  # Stops the silence timer.
            for task in call.tasks:
                task.cancel()
            call_state.silence_timeout = None
        await asyncio.wait(call.tasks)
    await tts.session.close()


def test_the_channel_waits_as_long_as_the_page_and_pauses_briefly(channel):
    assert (channel.silence_timeout, channel.pause_between_messages) == (15, 0.25)


async def test_no_speech_is_kept_for_a_later_caller(call, channel):
    await call.reply(ANSWER)
    assert channel.tts_cache.get(ANSWER.text, channel.audio_format) is None


async def test_a_reply_after_a_reference_does_not_open_it_to_interruption(call, call_state):
    await call.reply(REFERENCE, ANSWER)
    await call.speechmatics.say(partial("Hang on a moment"))
    await call.settle()
    assert (call.turns, call_state.user_has_floor) == ([], False)
    await call.play()
    await call.microphone(0.1)
    await call.reply(ANSWER)
    await call.speechmatics.say(partial("Hang on a moment please"))
    await until(lambda: call_state.user_has_floor)


async def test_words_during_a_filing_do_not_make_rasa_withhold_the_reference(call, call_state):
    with call.composer.turn():
        await call.hear("And how long does it take?")
        assert not call_state.user_has_floor
        await call.send(REFERENCE)
    await until(lambda: "And how long does it take?" in call.turns)
    assert call_state.is_bot_audio_active


@pytest.mark.parametrize("words", ["Hmm.", "Mm-hmm.", "Yes.", "Yes, block it."])
async def test_a_murmur_or_a_yes_during_a_read_back_is_no_turn(call, words):
    await call.reply(READ_BACK)
    await call.hear(words)
    await call.hear("Stop.")
    await until(lambda: "Stop." in call.turns)
    assert call.turns == [BARGE_IN, "Stop."]


async def test_a_murmur_does_not_stop_an_ordinary_reply(call, call_state):
    await call.reply(ANSWER)
    await call.hear("Mm-hmm, okay, right.")
    assert (call.turns, call_state.is_bot_audio_active) == ([], True)


@pytest.mark.parametrize(("at", "turns"), [(0.5, [SILENCE]), (1.2, ["Mm-hmm."])])
async def test_a_yes_is_judged_by_when_it_began_and_a_dropped_one_gets_a_prompt(call, at, turns):
    await call.reply(READ_BACK)
    await call.microphone(1)
    await call.play()
    await call.microphone(1)
    await call.hear("Mm-hmm.", at)
    await until(lambda: call.turns)
    assert call.turns == turns


async def test_early_words_that_go_on_to_rasa_are_marked_for_the_gate(call):
    await call.reply(READ_BACK)
    await call.speechmatics.say(partial("Yes"))
    await call.settle()
    await call.play()
    await call.hear("Yes, but the other card.")
    await until(lambda: len(call.turns) == 2)
    assert call.turns == [BARGE_IN, "Yes, but the other card."]


async def test_once_rasa_has_stopped_for_the_caller_it_gets_a_turn(call, call_state):
    await call.reply(ANSWER)
    await call.speechmatics.say(partial("Oh I seem"))
    await until(lambda: call_state.user_has_floor)
    await call.hear("Oh, I see.")
    await until(lambda: "Oh, I see." in call.turns)


async def test_words_lost_after_a_barge_in_do_not_leave_the_call_silent(call, call_state):
    await call.reply(ANSWER)
    await call.speechmatics.say(partial("Wait a moment"))
    await until(lambda: call_state.user_has_floor)
    await call.speechmatics.say(DROP)
    await until(lambda: SILENCE in call.turns)
    await call.speechmatics.next_session()
    await call.hear("Hello.")
    await until(lambda: call.turns[-1] == "Hello.")


async def test_a_read_back_that_rime_cut_short_is_marked_and_rime_is_called_again(
    call, rime, caplog
):
    rime.closure = (1011, "out of capacity")
    await call.reply(READ_BACK)
    assert call.turns == [BARGE_IN]
    assert "1011 (out of capacity)" in caplog.text
    await call.reply(READ_BACK)
    assert (call.turns, len(rime.queries)) == ([BARGE_IN], 2)

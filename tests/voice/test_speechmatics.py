import asyncio
import json
import socket

import pytest
from speechmatics import rt as sdk

from recourse.voice.errors import SpeechError
from recourse.voice.hearing import Partial, SpeechStarted, TooLong, Utterance
from recourse.voice.speechmatics import session as session_module
from recourse.voice.speechmatics import turns as turns_module
from recourse.voice.speechmatics.ears import WORDLESS_SECONDS, SpeechmaticsEars
from recourse.voice.speechmatics.protocol import Recognition, SpeechmaticsError
from recourse.voice.speechmatics.session import Session
from recourse.voice.speechmatics.turns import TurnAssembler
from tests.support.speechmatics import DROP, END_OF_UTTERANCE, KEY, error, final, partial, warning
from tests.voice.fakes import loudness_detector, silence, sound, until


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(session_module, "RETRY_SECONDS", 0)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(turns_module, "PATIENCE", 0.1)
    monkeypatch.setattr(turns_module, "YES_PATIENCE", 0.1)


@pytest.fixture
async def session(speechmatics):
    session = Session(speechmatics.url, KEY, Recognition(16_000))
    yield session
    await session.close()


async def next_turn(session):
    async with asyncio.timeout(20):
        while not isinstance(event := await anext(session.events()), Utterance):
            pass
    return event.text


async def test_fragments_are_one_turn_and_partials_hold_all_of_it(speechmatics, session):
    await session.open()
    await speechmatics.say(
        partial("I never"), final("I "), partial("never went"), final("never went there"),
        final(". "), END_OF_UTTERANCE, END_OF_UTTERANCE, final(""), END_OF_UTTERANCE,
    )  # fmt: skip
    await session.close()
    assert [event async for event in session.events()] == [
        Partial("I never"),
        Partial("I never went"),
        Partial("I never went there"),
        Partial("I never went there."),
        Utterance("I never went there."),
    ]


async def test_a_lone_yes_is_one_turn_without_an_end_of_utterance(speechmatics, session, impatient):
    await session.open()
    await speechmatics.say(final("Yes"))
    assert await next_turn(session) == "Yes"
    await speechmatics.say(final(". "), END_OF_UTTERANCE, final("Thanks."), END_OF_UTTERANCE)
    assert await next_turn(session) == "Thanks."


async def test_empty_transcripts_do_not_keep_a_turn_open(speechmatics, session, monkeypatch):
    monkeypatch.setattr(turns_module, "PATIENCE", 0.05)
    await session.open()
    await speechmatics.say(final("The taxi fare."))
    turn = asyncio.create_task(next_turn(session))
    while not turn.done():
        await speechmatics.say(partial(""), final(""))
        await asyncio.sleep(0.005)
    assert turn.result() == "The taxi fare."


@pytest.mark.parametrize("silence_reported", [[], [END_OF_UTTERANCE]])
async def test_a_but_that_comes_late_still_joins_its_yes(speechmatics, session, silence_reported):
    await session.open()
    await speechmatics.say(final("Yes"), *silence_reported)
    await asyncio.sleep(0.48)
    await speechmatics.say(partial("but not"), final("but not that one."), END_OF_UTTERANCE)
    assert await next_turn(session) == "Yes but not that one."


async def test_words_that_were_never_settled_are_not_cut_from_a_yes(
    speechmatics, session, impatient
):
    await session.open()
    await speechmatics.say(partial("Yes but"), final("Yes"), END_OF_UTTERANCE)
    assert await next_turn(session) == "Yes but"


@pytest.mark.parametrize("order", [("partial", "final"), ("final", "partial")])
def test_a_yes_that_goes_on_is_not_a_turn(order):
    turns = TurnAssembler()
    for kind in order:
        if kind == "final":
            turns.add_final("Yes, ")
        else:
            turns.add_partial("Yes but only" if order[0] == "partial" else "but only")
    assert turns.patience is None


async def test_the_stream_ends_with_the_count_of_chunks_sent(speechmatics, session):
    await session.open()
    for chunk in (b"ab", b"", b"cd", b"ef"):
        await session.send(chunk)
    await session.close()
    await session.send(b"late")
    assert (speechmatics.audio, speechmatics.ended_at) == (b"abcdef", 3)


async def test_closing_does_not_wait_forever(speechmatics, session, monkeypatch):
    monkeypatch.setattr(session_module, "END_SECONDS", 0.05)
    speechmatics.confirms_end = False
    await session.open()
    await session.close()
    assert [event async for event in session.events()] == []


async def test_a_start_that_never_comes_is_named(speechmatics, session, monkeypatch):
    assert session_module.START_SECONDS > 15, "a new vocabulary may take that long"
    monkeypatch.setattr(session_module, "START_SECONDS", 0.05)
    speechmatics.may_start.clear()
    with pytest.raises(SpeechmaticsError, match="no_start"):
        await session.open()


@pytest.mark.parametrize(
    "kind", ["duration_limit_exceeded", "idle_timeout", "add_audio_after_eos", "validation_warning"]
)
async def test_a_warning_is_logged_and_the_call_goes_on(speechmatics, session, caplog, kind):
    await session.open()
    await speechmatics.say(warning(kind), {"message": "New"}, final("Hello."), END_OF_UTTERANCE)
    assert await next_turn(session) == "Hello."
    assert kind in caplog.text


FATAL_ERRORS = """invalid_message invalid_model invalid_language invalid_config invalid_audio_type
invalid_output_format not_authorised not_allowed protocol_error timelimit_exceeded idle_timeout
session_timeout unknown_error"""


@pytest.mark.parametrize(
    ("ending", "kind"),
    [
        *((error(kind), kind) for kind in FATAL_ERRORS.split()),
        (1003, "protocol_error"),
        (1008, "policy_violation"),
        (4001, "not_authorised"),
        (4003, "not_allowed"),
        (4004, "invalid_model"),
        (4006, "timelimit_exceeded"),
        ("<html>", "protocol_error"),
    ],
)
async def test_a_fatal_ending_is_named_and_not_retried(speechmatics, session, ending, kind):
    await session.open()
    await speechmatics.say(ending)
    with pytest.raises(SpeechmaticsError, match=kind):
        await next_turn(session)
    assert len(speechmatics.starts) == 1


@pytest.mark.parametrize(
    "ending", [DROP, 1000, 1001, 1011, 4005, 4013, error("quota_exceeded"), error("job_error")]
)
async def test_a_passing_fault_reconnects_without_the_half_turn(speechmatics, session, ending):
    await session.open()
    await session.send(b"ab")
    await speechmatics.say(final("Do not"), ending)
    await speechmatics.next_session()
    await speechmatics.say(final("Hello."), END_OF_UTTERANCE)
    assert [await next_turn(session), await next_turn(session)] == ["", "Hello."]


async def test_a_long_call_outlasts_any_number_of_drops(speechmatics, session):
    await session.open()
    for _ in range(2 * session_module.RETRIES):
        await speechmatics.next_session()
        await speechmatics.say(final("Hello."), END_OF_UTTERANCE, DROP)
        assert await next_turn(session) == "Hello."


@pytest.mark.parametrize("heard", [[final("Yes.")], [final("Yes."), END_OF_UTTERANCE]])
async def test_a_yes_just_before_a_drop_does_not_stand(speechmatics, session, heard):
    await session.open()
    await speechmatics.say(*heard, DROP)
    assert await next_turn(session) == ""


async def test_a_stalled_line_is_not_a_caller_who_has_stopped(
    speechmatics, session, impatient, monkeypatch
):
    await session.open()
    monkeypatch.setattr(session_module, "PING_SECONDS", 0.2)
    await speechmatics.next_session()
    stalled = speechmatics.stall()
    await speechmatics.say(final("Yes."), END_OF_UTTERANCE)
    assert await next_turn(session) == ""
    stalled.transport.abort()
    await speechmatics.next_session()


@pytest.mark.parametrize(("at", "turn"), [(0.1, ""), (2, "file it.")])
async def test_a_yes_just_after_a_gap_may_have_lost_its_do_not(
    speechmatics, session, impatient, at, turn
):
    await session.open()
    await session.send(silence(5))
    await speechmatics.say(DROP)
    await speechmatics.next_session()
    await speechmatics.say(final("file it.", at), END_OF_UTTERANCE)
    assert await next_turn(session) == turn


async def test_retries_run_out(speechmatics, session):
    speechmatics.refusals = [4005] * 10
    with pytest.raises(SpeechmaticsError, match="too many calls"):
        await session.open()
    assert len(speechmatics.starts) == 1 + session_module.RETRIES


async def test_a_wrong_key_is_named_but_not_shown(speechmatics):
    with pytest.raises(SpeechmaticsError, match="SPEECHMATICS_API_KEY") as raised:
        await Session(speechmatics.url, "hunter2", Recognition(16_000)).open()
    assert "hunter2" not in str(raised.value)


async def test_an_unreachable_service_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"ws://127.0.0.1:{unused.getsockname()[1]}/v2"
        with pytest.raises(SpeechmaticsError, match="unreachable"):
            await Session(url, KEY, Recognition(16_000)).open()


async def test_a_socks_proxy_that_cannot_be_used_is_named(session, socks_proxy):
    with pytest.raises(SpeechmaticsError, match="SOCKS proxy"):
        await session.open()


def test_the_vocabulary_keeps_the_most_frequent_names_within_the_limits():
    names = (" ", "x" * 4001, "Zed  Bar", "Zed Bar", "a b c d e f g", *map(str, range(2000)))
    config = Recognition(16_000, vocabulary=names).start_message()["transcription_config"]
    sent = [entry["content"] for entry in config["additional_vocab"]]
    assert sent == sorted(["Zed Bar", "a b c d e f", *map(str, range(998))])


@pytest.mark.parametrize("setting", [{"max_delay_seconds": 5}, {"end_of_utterance_seconds": 1.5}])
def test_timings_that_the_vendor_refuses_are_refused_first(setting):
    with pytest.raises(SpeechError, match=next(iter(setting))):
        Recognition(16_000, **setting)


async def test_the_vendors_sdk_sends_the_same_start_and_accepts_the_stand_in(speechmatics):
    finals = []
    async with sdk.AsyncClient(api_key=KEY, url=speechmatics.url) as client:
        client.on("AddTranscript", lambda m: finals.append(sdk.TranscriptResult.from_message(m)))
        await client.start_session(
            audio_format=sdk.AudioFormat(sdk.AudioEncoding.MULAW, 8000),
            transcription_config=sdk.TranscriptionConfig(
                language="en",
                model=sdk.Model.ENHANCED,
                enable_partials=True,
                enable_entities=False,
                max_delay=1.0,
                max_delay_mode="flexible",
                conversation_config=sdk.ConversationConfig(end_of_utterance_silence_trigger=0.6),
                additional_vocab=[{"content": "Kiln Cafe"}],
            ),
        )
        await speechmatics.say(final("Hello"))
        await until(lambda: finals)
    ours = Recognition(8000, "mulaw", vocabulary=("Kiln Cafe",)).start_message()
    assert speechmatics.starts == [json.loads(json.dumps(ours))]
    assert finals[0].metadata.transcript == "Hello"


class Listening:
    def __init__(self, url):
        async def names():
            return ["Kiln Cafe"]

        async def microphone():
            while True:
                yield await self.audio.get()

        self.audio, self.heard = asyncio.Queue(), []
        ears = SpeechmaticsEars(url, KEY, loudness_detector, names, max_seconds=5)
        self.task = asyncio.create_task(ears.listen(microphone(), self.heard.append))


@pytest.fixture
async def page(speechmatics):
    page = Listening(speechmatics.url)
    yield page
    page.task.cancel()
    await asyncio.gather(page.task, return_exceptions=True)


async def test_speech_during_a_slow_start_interrupts_at_once_and_is_not_lost(speechmatics, page):
    speechmatics.may_start.clear()
    page.audio.put_nowait(spoken := sound(0.5) + silence(2 * WORDLESS_SECONDS))
    await until(lambda: speechmatics.starts)
    assert page.heard == [SpeechStarted()]
    speechmatics.may_start.set()
    await until(lambda: speechmatics.audio == spoken)
    await speechmatics.say(final("No."), END_OF_UTTERANCE)
    await until(lambda: page.heard == [SpeechStarted(), Partial("No."), Utterance("No.")])


@pytest.mark.parametrize(
    ("audio", "words", "ending"),
    [
        (sound(0.5) + silence(WORDLESS_SECONDS + 0.1), "", Utterance("")),
        (sound(6), "On and on.", TooLong()),
    ],
    ids=["noise", "too long"],
)
async def test_the_floor_always_comes_back(speechmatics, page, audio, words, ending):
    page.audio.put_nowait(silence(0.1))
    await until(lambda: speechmatics.audio)
    page.audio.put_nowait(audio)
    await until(lambda: page.heard)
    await speechmatics.say(final(words), END_OF_UTTERANCE)
    await until(lambda: page.heard[-1] == ending)


async def test_a_yes_stays_open_while_the_microphone_hears_more(speechmatics, page, impatient):
    page.audio.put_nowait(sound(1))
    await speechmatics.say(final("Yes"), END_OF_UTTERANCE)
    await asyncio.sleep(3 * turns_module.YES_PATIENCE)
    await speechmatics.say(final("but not that one."), END_OF_UTTERANCE)
    page.audio.put_nowait(silence(1.3))
    await until(lambda: isinstance(page.heard[-1], Utterance))
    assert [e.text for e in page.heard if isinstance(e, Utterance)] == ["Yes but not that one."]


@pytest.mark.parametrize(
    ("audio", "began_at"), [(silence(3), 1.5), (silence(1) + sound(0.5) + silence(1.5), 1)]
)
async def test_a_turn_began_at_its_first_sound_or_word(speechmatics, page, audio, began_at):
    page.audio.put_nowait(audio)
    await until(lambda: speechmatics.audio == audio)
    await speechmatics.say(final("Hmm", at=1.5), final("no.", at=2), END_OF_UTTERANCE)
    await until(lambda: Utterance("Hmm no.") in page.heard)
    assert page.heard[-1].began_at == pytest.approx(began_at, abs=0.07)


async def test_the_page_goes_on_hearing_after_a_drop(speechmatics, page):
    page.audio.put_nowait(sound(0.5) + silence(1.3))
    await speechmatics.say(final("Yes"), DROP)
    await speechmatics.next_session()
    await speechmatics.say(final("Hello."), END_OF_UTTERANCE)
    await until(lambda: Utterance("Hello.") in page.heard)
    assert [e.text for e in page.heard if isinstance(e, Utterance)] == ["", "Hello."]


async def test_the_page_learns_why_recognition_ended(speechmatics, page):
    await speechmatics.say(4006)
    await until(lambda: page.audio.put_nowait(silence(0.1)) or page.task.done())
    assert "used up its time" in str(page.task.exception())

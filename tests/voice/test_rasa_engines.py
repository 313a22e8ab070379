"""Our engines as integrations.yml names them, through Rasa's own loaders."""

import asyncio

import pytest
import yaml

from recourse.engine.domain import Domain
from recourse.errors import ServiceUnavailable
from recourse.project import PROJECT_ROOT
from recourse.voice.errors import SpeechError
from recourse.voice.responses import SLOW_REPLY
from tests.support import rime as rime_support
from tests.support import speechmatics as speechmatics_support
from tests.support.speechmatics import END_OF_UTTERANCE, error, final, partial
from tests.voice.fakes import INSPECTOR

pytestmark = pytest.mark.rasa


@pytest.fixture
async def speak(rasa, rime, monkeypatch):
    monkeypatch.setenv("RIME_API_KEY", rime_support.KEY)
    monkeypatch.setenv("RECOURSE_RIME_URL", rime.url)

    async def speak(text, **changes):
        config = INSPECTOR["tts"] | changes
        tts = rasa.channel.tts_engine_from_config(config, rasa.audio.L16_16KHZ, "en")
        try:
            async with tts:
                audio = b"".join([chunk.data async for chunk in tts.synthesize(text)])
        finally:
            await tts.session.close()
        return rime_support.words_in(audio)

    return speak


async def events_of(engine):
    return [(event.name(), event.text) async for event in engine.stream_asr_events()]


@pytest.mark.parametrize(
    ("format", "encoding", "rate"),
    [("L16_16KHZ", "pcm_s16le", 16000), ("MULAW_8KHZ", "mulaw", 8000)],
)
async def test_rasa_gets_one_transcript_a_turn(rasa, asr, speechmatics, format, encoding, rate):
    async with asr(format) as engine:
        events = asyncio.create_task(events_of(engine))
        await engine.send_audio_chunks(rasa.audio.RasaAudioBytes(b"abcd", engine.audio_format))
        await speechmatics.say(partial("Not"), final("Not "), final("mine."), END_OF_UTTERANCE)
    assert await events == [
        ("UserIsSpeaking", "Not"),
        ("UserIsSpeaking", "Not mine."),
        ("NewTranscript", "Not mine."),
    ]
    (start,) = speechmatics.starts
    assert start["audio_format"] == {"type": "raw", "encoding": encoding, "sample_rate": rate}
    assert {"content": "Oak Stool"} in start["transcription_config"]["additional_vocab"]
    assert (speechmatics.audio, speechmatics.ended_at) == (b"abcd", 1)


async def test_a_card_number_in_fragments_never_reaches_rasa_whole(asr, speechmatics):
    async with asr() as engine:
        events = asyncio.create_task(events_of(engine))
        await speechmatics.say(
            final("It is 4012 8888 "), partial("8888 1881"), final("8888 1881."), END_OF_UTTERANCE
        )
    texts = [text for _, text in await events]
    assert len(texts) > 2
    assert not any("4012 8888 8888" in text for text in texts)


async def test_a_call_starts_while_the_case_service_is_down(asr, speechmatics, cases):
    def down():
        raise ServiceUnavailable("down")

    cases.vocabulary = down
    async with asr():
        assert "additional_vocab" not in speechmatics.starts[0]["transcription_config"]


async def test_a_refused_start_is_rasas_connection_error(rasa, asr, speechmatics):
    speechmatics.refusals = [error("invalid_language")]
    with pytest.raises(rasa.ConnectionException, match="invalid_language"):
        await asr().connect()


async def test_a_fatal_error_ends_the_stream_with_its_cause_logged(asr, speechmatics, caplog):
    async with asr() as engine:
        await speechmatics.say(4006)
        assert await events_of(engine) == []
    assert "timelimit_exceeded" in caplog.text


async def test_a_bad_setting_fails_at_load(asr):
    with pytest.raises(SpeechError, match="max_delay_seconds"):
        asr(max_delay_seconds=9)


async def test_the_key_is_not_in_the_configuration_that_rasa_logs(asr):
    assert speechmatics_support.KEY not in str(asr().config.model_dump())


async def test_rasas_rime_client_gets_our_voice_and_wording(speak, rime):
    assert await speak("£3.20 on 1 May, card ending 0731.") == (
        "3 pounds and 20 pence on the 1st of May, card ending spell(0731)."
    )
    wanted = {"speaker": "ironwood", "modelId": "mistv3", "lang": "en", "audioFormat": "pcm"}
    assert rime.queries[0].items() >= wanted.items()


async def test_rimes_refusal_is_explained(rasa, speak, rime):
    rime.refusal = (429, "")
    with pytest.raises(rasa.ConnectionException, match="too many requests"):
        await speak("Hello.")


async def test_the_wording_follows_the_model(speak):
    assert await speak("Order WS-48213.", model_id="coda") == "Order WS48213."


async def test_only_the_slow_response_is_spelled_slowly(speak):
    domain, values = Domain.load(PROJECT_ROOT / "domain"), {"about": {"reference": "NB-DSP-0C41"}}
    assert "spell(0), spell(C)" in await speak(domain.render(SLOW_REPLY, values).text)
    assert "spell(0C41)" in await speak("It is recorded as NB-DSP-0C41.")


async def test_the_example_for_rasas_twilio_channel_is_valid_and_speaks_mu_law(
    rasa, rime, monkeypatch
):
    """Building the channel needs a licence. Checking its credentials does not."""
    from rasa.core.channels.voice_stream.twilio_media_streams import TwilioMediaStreamsInputChannel

    monkeypatch.setenv("RIME_API_KEY", rime_support.KEY)
    monkeypatch.setenv("RECOURSE_RIME_URL", rime.url)
    example = yaml.safe_load((PROJECT_ROOT / "examples/rasa-twilio.yml").read_text())
    channel = example[TwilioMediaStreamsInputChannel.name()]
    TwilioMediaStreamsInputChannel.validate_credentials(channel)
    assert (channel["asr"], channel["tts"]) == (INSPECTOR["asr"], INSPECTOR["tts"])
    tts = rasa.channel.tts_engine_from_config(channel["tts"], rasa.audio.MULAW_8KHZ, "en")
    try:
        async with tts:
            formats = {chunk.format async for chunk in tts.synthesize("Hello.")}
    finally:
        await tts.session.close()
    assert formats == {rasa.audio.MULAW_8KHZ}

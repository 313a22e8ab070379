"""The real models: Piper speaks, and Silero and Whisper listen."""

import asyncio
import re

import numpy as np
import pytest

from recourse.understanding.consent import is_plain_answer
from recourse.voice.activity import FRAME_BYTES, FRAME_SECONDS, VOICED, Activity
from recourse.voice.endpointing import EndpointingEars
from recourse.voice.errors import SpeechError
from recourse.voice.hearing import SAMPLE_RATE, Utterance
from recourse.voice.local.pcm import to_pcm
from recourse.voice.settings import VoiceSettings

pytestmark = pytest.mark.speech

NAMES = ["Kiln Cafe", "Marrowby Outfitters"]


@pytest.fixture(scope="module")
def models():
    import onnxruntime

    from recourse.voice.local import models

    onnxruntime.set_seed(0)  # Piper adds noise of its own.
    return models


@pytest.fixture(scope="module")
def whisper(models):
    from recourse.voice.local.whisper import Whisper

    return Whisper(models.whisper_folder(VoiceSettings.whisper_model))


@pytest.fixture(scope="module")
def mouth(models):
    from bench.voice.mouth import Mouth

    return Mouth(VoiceSettings.piper_voice)


@pytest.fixture
def new_detector():
    from recourse.voice.local.silero import SileroDetector

    return SileroDetector


@pytest.fixture
def turns_in(whisper, new_detector):
    async def names():
        return NAMES

    async def turns_in(pcm):
        async def microphone():
            yield pcm

        heard = []
        ears = EndpointingEars(new_detector, whisper.recognise, names, max_seconds=30)
        await ears.listen(microphone(), heard.append)
        return [event.text for event in heard if isinstance(event, Utterance)]

    return turns_in


@pytest.mark.parametrize("telephone", [False, True])
async def test_two_sentences_are_one_turn_with_the_merchant_spelt_right(turns_in, mouth, telephone):
    line = mouth.say("Good morning. I never bought from Marrowby Outfitters.", telephone=telephone)
    (turn,) = await turns_in(line.until(2))
    assert "Marrowby Outfitters" in turn


@pytest.mark.parametrize("words", ["Stop.", "No, wait.", "Hang on a second."])
def test_an_interruption_is_noticed_within_300_ms_of_audio(mouth, new_detector, words):
    """No two takes are alike. "Stop" is the slowest, since its "s" is not taken for speech."""
    takes = [seconds_to_notice(mouth.say(words).until(0), new_detector()) for _ in range(9)]
    assert np.median(takes) < 0.25
    assert max(takes) < 0.3


def seconds_to_notice(pcm, detector):
    first_sound = np.flatnonzero(np.abs(np.frombuffer(pcm, "<i2")) > 1000)[0] / SAMPLE_RATE
    activity, frames = Activity(detector), 0
    while not activity.speaking:
        activity.add(pcm[frames * FRAME_BYTES :][:FRAME_BYTES])
        frames += 1
    return frames * FRAME_SECONDS - first_sound


def test_a_short_yes_is_noticed_as_well_after_a_long_hiss_as_at_once(mouth, new_detector):
    def voiced_frames(detector, pcm):
        starts = range(0, len(pcm) - FRAME_BYTES, FRAME_BYTES)
        return sum(detector(pcm[at : at + FRAME_BYTES]) >= VOICED for at in starts)

    takes = [mouth.say("Yes.", telephone=True).pcm for _ in range(8)]
    at_once = sum(voiced_frames(new_detector(), pcm) for pcm in takes)
    on_one_call = new_detector()
    assert sum(voiced_frames(on_one_call, pcm) for pcm in takes) > 0.9 * at_once


@pytest.mark.parametrize(
    ("text", "loops"),
    [
        ("4, 0, 6, 1, 9, 4, 0, 6, 1, 9,", True),
        ("I want to send it back. I want to send it back, please.", True),
        ("No, no, no. Not that one.", False),
        ("The order is 4 1 4 1 7, and the postcode is 4 1 4 1 7.", False),
    ],
)
def test_a_phrase_that_comes_round_again_is_taken_for_a_loop(text, loops):
    from recourse.voice.local.whisper import says_it_twice

    assert says_it_twice(text) is loops


def noises():
    time = np.arange(SAMPLE_RATE) / SAMPLE_RATE
    hiss = np.random.default_rng(0).normal(0, 0.2, len(time))
    return {
        "silence": 0 * time,
        "hiss": hiss,
        "hum": 0.4 * np.sin(2 * np.pi * 100 * time),
        "knocks": hiss * np.exp(-40 * (time % 0.3)),
    }


@pytest.mark.parametrize("name", noises())
async def test_noise_is_no_turn_and_whisper_alone_hears_no_answer_in_it(turns_in, whisper, name):
    pcm = to_pcm(np.pad(noises()[name], (0, 2 * SAMPLE_RATE)))
    assert not any(await turns_in(pcm))
    assert not is_plain_answer(await whisper.transcribe(pcm, NAMES))


@pytest.mark.parametrize("murmur", ["Um.", "Hmm."])
async def test_a_murmur_is_not_a_yes(turns_in, mouth, murmur):
    heard = " ".join(await turns_in(mouth.say(murmur).until(2)))
    assert not re.search(r"\b(?:ye|ok|sure)", heard.lower())


async def test_a_recording_longer_than_whispers_window_keeps_its_end(whisper, mouth):
    pcm = mouth.say("I was charged twice.").until(9) * 3 + mouth.say("Block my card.").until(0.2)
    assert len(pcm) > 30 * 2 * SAMPLE_RATE
    assert "my card" in await whisper.transcribe(pcm, NAMES)


async def test_a_reference_can_be_made_out_and_is_slower_on_request(models, whisper):
    import soxr

    from recourse.voice.local.piper import Piper

    piper = Piper(models.piper_file(VoiceSettings.piper_voice))

    async def spoken(**options):
        return b"".join([chunk async for chunk in piper.speak("It is WS-70415829.", **options)])

    usual, slow = await asyncio.gather(spoken(), spoken(slowly=True))
    audio = soxr.resample(np.frombuffer(usual, "<i2"), piper.sample_rate, SAMPLE_RATE)
    assert re.sub(r"\D", "", await whisper.transcribe(audio.tobytes(), [])) == "70415829"
    assert len(slow) > 1.4 * len(usual)


async def test_no_pause_follows_a_question_since_a_yes_in_it_would_be_early(models, monkeypatch):
    from recourse.voice.local.piper import Piper

    piper = Piper(models.piper_file(VoiceSettings.piper_voice))
    monkeypatch.setattr(piper, "synthesize", lambda words, slowly: b"words.")
    assert [chunk async for chunk in piper.speak("Shall I block it?")] == [b"words."]


def test_models_can_come_from_a_folder(models):
    folder = models.whisper_folder(VoiceSettings.whisper_model)
    file = models.piper_file(VoiceSettings.piper_voice)
    assert (models.whisper_folder(str(folder)), models.piper_file(str(file))) == (folder, file)


def test_a_wrong_model_setting_is_named(models, tmp_path):
    with pytest.raises(SpeechError, match=r"lacks .*model\.safetensors"):
        models.whisper_folder(str(tmp_path))
    with pytest.raises(SpeechError, match="RECOURSE_PIPER_VOICE"):
        models.piper_file("a nice voice")


def test_a_failed_download_is_named_and_leaves_nothing_behind(models, tmp_path, monkeypatch):
    def offline(*_, **__):
        raise OSError

    monkeypatch.setenv("RECOURSE_MODEL_DIR", str(tmp_path))
    monkeypatch.setattr(models, "hf_hub_download", offline)
    with pytest.raises(SpeechError, match="RECOURSE_WHISPER_MODEL"):
        models.whisper_folder("openai/whisper-tiny")
    assert list((tmp_path / "speech").iterdir()) == []

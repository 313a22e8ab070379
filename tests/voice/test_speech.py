"""Which speech parts the page gets, and what they may know."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

from recourse.settings import Settings
from recourse.voice import speech as speech_module
from recourse.voice import vocabulary
from recourse.voice.errors import SpeechError
from recourse.voice.settings import VoiceSettings
from recourse.voice.speech import load_speech
from tests.support import rime as rime_support
from tests.support import speechmatics as speechmatics_support
from tests.support.speechmatics import END_OF_UTTERANCE, final
from tests.voice.fakes import ANSWER, silence
from tests.voice.site import serving


def use_data(monkeypatch, *, demo):
    cases = SimpleNamespace(vocabulary=lambda: ["Kiln Cafe"])
    runtime = SimpleNamespace(cases=cases, settings=Settings(demo=demo))
    monkeypatch.setattr(vocabulary, "current", lambda: runtime)


async def test_only_made_up_customers_are_named_to_a_recogniser(monkeypatch):
    use_data(monkeypatch, demo=False)
    assert await vocabulary.known_names() == ("Kiln Cafe",)
    use_data(monkeypatch, demo=True)
    assert {"Priya Raghunathan", "Kiln Cafe"} <= set(await vocabulary.known_names())


def test_an_empty_variable_is_unset(monkeypatch):
    monkeypatch.setenv("RECOURSE_PIPER_VOICE", " ")
    monkeypatch.setenv("RECOURSE_RIME_MODEL", "coda")
    choice = VoiceSettings.from_env()
    assert (choice.piper_voice, choice.rime_model) == (VoiceSettings.piper_voice, "coda")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(speech_module, "find_spec", lambda name: None)
    with pytest.raises(SpeechError, match="speech extra"):
        load_speech(Settings(), VoiceSettings())


def test_the_page_imports_neither_rasa_nor_the_speech_extra_until_it_loads_speech():
    code = "import sys, recourse.cli, recourse.voice.routes, recourse.voice.speech as s;"
    code += "print(*sys.modules.keys() & {'rasa', *s._EXTRA})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


@pytest.mark.speech
@pytest.mark.parametrize("keys", [{}, {"speechmatics_api_key": "a", "rime_api_key": "b"}])
async def test_no_client_that_fails_stops_the_page(
    speechmatics, rime, socks_proxy, monkeypatch, tmp_path, keys
):
    use_data(monkeypatch, demo=False)
    monkeypatch.setenv("RECOURSE_MODEL_DIR", str(tmp_path))
    # A client that an earlier test left open knows nothing of the proxy.
    pytest.importorskip("huggingface_hub").close_session()
    choice = VoiceSettings(speechmatics_url=speechmatics.url, rime_url=rime.url)
    speech = load_speech(Settings(**keys), choice)
    async with (
        serving(ANSWER, ears=speech.ears, voice=speech.voice) as site,
        site.connect() as call,
    ):
        await call.send(json.dumps({"type": "start"}))
        await call.send(json.dumps({"type": "text", "text": "How long?"}))
        while (event := json.loads(await call.recv())).get("text") != ANSWER.text:
            pass
        while event["type"] != "notice":
            event = json.loads(await call.recv())
    assert "SOCKS proxy" in event["text"]


@pytest.mark.speech
async def test_with_both_keys_the_page_uses_both_vendors(speechmatics, rime, monkeypatch):
    use_data(monkeypatch, demo=False)
    speech = load_speech(
        Settings(speechmatics_api_key=speechmatics_support.KEY, rime_api_key=rime_support.KEY),
        VoiceSettings(speechmatics_url=speechmatics.url, rime_url=rime.url),
    )
    async with (
        serving(ANSWER, ears=speech.ears, voice=speech.voice) as site,
        site.connect() as call,
    ):
        await call.send(json.dumps({"type": "start"}))
        await call.send(silence(0.1))
        await speechmatics.say(final("How "), final("long?"), END_OF_UTTERANCE)
        audio = b""
        while not rime_support.words_in(audio).endswith(ANSWER.text):
            frame = await call.recv()
            audio += frame if isinstance(frame, bytes) else b""
    assert [text for text, _ in site.assistant.turns] == ["How long?"]

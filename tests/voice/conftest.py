import socket
import warnings
from types import SimpleNamespace

import pytest

from recourse.settings import Settings
from recourse.voice import vocabulary
from tests.support import speechmatics as speechmatics_support
from tests.support.rime import rime_stand_in
from tests.support.speechmatics import speechmatics_stand_in
from tests.voice.fakes import INSPECTOR


@pytest.fixture
async def speechmatics():
    async with speechmatics_stand_in() as stand_in:
        yield stand_in


@pytest.fixture
async def rime():
    async with rime_stand_in() as stand_in:
        yield stand_in


@pytest.fixture
def socks_proxy(monkeypatch):
    """Every request is sent to a port of this test's own, where nothing answers."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        proxy = f"socks5://127.0.0.1:{unused.getsockname()[1]}"
        for name, value in dict.fromkeys(("all", "http", "https"), proxy).items() | {("no", "")}:
            monkeypatch.setenv(f"{name}_proxy", value)
            monkeypatch.setenv(f"{name.upper()}_PROXY", value)
        yield


@pytest.fixture(scope="module")
def rasa():
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings():
        patch.setenv("LITELLM_LOCAL_MODEL_COST_MAP", "True")
        patch.setenv("RASA_TELEMETRY_ENABLED", "false")
        warnings.simplefilter("ignore")  # Importing Rasa warns of what its dependencies deprecate.
        from rasa.core.channels.voice_stream import audio_bytes, voice_channel
        from rasa.shared.exceptions import ConnectionException

        yield SimpleNamespace(
            audio=audio_bytes, channel=voice_channel, ConnectionException=ConnectionException
        )


@pytest.fixture
def cases(monkeypatch):
    cases = SimpleNamespace(vocabulary=lambda: ["Kiln Cafe", "Oak Stool"])
    monkeypatch.setattr(
        vocabulary, "current", lambda: SimpleNamespace(cases=cases, settings=Settings())
    )
    return cases


@pytest.fixture
def call_state(rasa):
    from rasa.core.channels.voice_stream.call_state import CallState, _call_state

    token = _call_state.set(state := CallState())
    yield state
    _call_state.reset(token)


@pytest.fixture
def asr(rasa, speechmatics, cases, call_state, monkeypatch):
    monkeypatch.setenv("SPEECHMATICS_API_KEY", speechmatics_support.KEY)
    monkeypatch.setenv("RECOURSE_SPEECHMATICS_URL", speechmatics.url)

    def load(format="L16_16KHZ", **changes):
        config = INSPECTOR["asr"] | changes
        return rasa.channel.asr_engine_from_config(config, getattr(rasa.audio, format), "en")

    return load

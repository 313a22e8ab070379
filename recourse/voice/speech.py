"""Chooses a call's ears and voice: a vendor's where its key is set, and local ones otherwise."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterator, Callable
from dataclasses import dataclass
from importlib.util import find_spec

from recourse.settings import Settings
from recourse.voice.endpointing import EndpointingEars
from recourse.voice.errors import ModelUnavailable, SpeechError
from recourse.voice.hearing import SAMPLE_RATE, Ears, Heard, anything
from recourse.voice.responses import common_openings
from recourse.voice.rime import RimeVoice
from recourse.voice.settings import VoiceSettings
from recourse.voice.speaking import Voice
from recourse.voice.speechmatics.ears import SpeechmaticsEars
from recourse.voice.vocabulary import known_names
from recourse.voice.wanted import Wanted

_EXTRA = ("faster_whisper", "piper", "safetensors")


@dataclass(frozen=True)
class Speech:
    ears: Ears
    voice: Voice
    hearing: str
    speaking: str


@dataclass(frozen=True)
class _Missing:
    """Ears or a voice whose model could not be fetched. A call is told why, and goes on in text."""

    cause: str
    sample_rate: int = SAMPLE_RATE

    async def listen(
        self,
        audio: AsyncIterator[bytes],
        report: Callable[[Heard], None],
        wanted: Callable[[], Wanted] = anything,
    ) -> None:
        raise SpeechError(self.cause)

    def speak(self, sentence: str, *, slowly: bool = False) -> AsyncGenerator[bytes, None]:
        raise SpeechError(self.cause)


def load_speech(settings: Settings, choice: VoiceSettings, *, must_speak: bool = False) -> Speech:
    """Fetches any model that is missing, which can take minutes the first time.

    A page can go on in text without one. A telephone line, which `must_speak`, cannot.
    """
    if not all(map(find_spec, _EXTRA)):
        raise SpeechError(
            "The speech extra is not installed. Run `make talk`, or `uv sync --extra speech`."
        )
    try:
        ears, hearing = _ears(settings, choice)
    except ModelUnavailable as error:
        if must_speak:
            raise
        ears, hearing = _Missing(str(error)), f"off. {error}"
    try:
        voice, speaking = _voice(settings, choice)
    except ModelUnavailable as error:
        if must_speak:
            raise
        voice, speaking = _Missing(str(error)), f"off. {error}"
    return Speech(ears, voice, hearing, speaking)


def _ears(settings: Settings, choice: VoiceSettings) -> tuple[Ears, str]:
    from recourse.voice.local.models import whisper_folder
    from recourse.voice.local.silero import SileroDetector
    from recourse.voice.local.whisper import Whisper

    limit = settings.max_audio_seconds
    if key := settings.speechmatics_api_key:
        url = choice.speechmatics_url
        return SpeechmaticsEars(url, key, SileroDetector, known_names, limit), "Speechmatics"
    whisper = Whisper(whisper_folder(choice.whisper_model))
    ears = EndpointingEars(SileroDetector, whisper.recognise, known_names, limit)
    return ears, f"Whisper on this machine ({choice.whisper_model})"


def _voice(settings: Settings, choice: VoiceSettings) -> tuple[Voice, str]:
    if key := settings.rime_api_key:
        rime = RimeVoice(choice.rime_url, key, model=choice.rime_model, speaker=choice.rime_voice)
        return rime, f"Rime ({choice.rime_model}, {choice.rime_voice})"

    from recourse.voice.local.models import piper_file
    from recourse.voice.local.piper import Piper

    piper = Piper(piper_file(choice.piper_voice))
    piper.keep(common_openings())
    return piper, f"Piper on this machine ({choice.piper_voice}; GPL-3.0-or-later)"

"""Speechmatics as one of Rasa's ASR engines. integrations.yml names this class."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any

from rasa.core.channels.voice_stream.asr.asr_engine import (
    ASREngine,
    ASREngineConfig,
    ASRLanguageMapEntry,
)
from rasa.core.channels.voice_stream.asr.asr_event import ASREvent, NewTranscript, UserIsSpeaking
from rasa.core.channels.voice_stream.audio_bytes import AudioEncoding, AudioFormat, RasaAudioBytes
from rasa.core.channels.voice_stream.call_state import call_state
from rasa.shared.exceptions import ConnectionException
from websockets.asyncio.client import ClientConnection

from recourse.understanding.redaction import remove_card_secrets
from recourse.voice.assent import agrees, is_murmur
from recourse.voice.errors import SpeechError
from recourse.voice.hearing import Partial, Utterance
from recourse.voice.rasa_playback import Playback
from recourse.voice.settings import VoiceSettings
from recourse.voice.speechmatics.protocol import Recognition
from recourse.voice.speechmatics.session import Session
from recourse.voice.vocabulary import known_names

# The silence time-out while the caller awaits an answer to words that we dropped.
PROMPT_SECONDS = 4.0
_POLL_SECONDS = 0.02

logger = logging.getLogger(__name__)


class SpeechmaticsConfig(ASREngineConfig):
    """None means the default, which is how Rasa merges configurations."""

    endpoint: str | None = None
    end_of_utterance_seconds: float | None = None
    max_delay_seconds: float | None = None


class SpeechmaticsASR(ASREngine[SpeechmaticsConfig]):
    required_env_vars = ("SPEECHMATICS_API_KEY",)
    _session: Session | None = None
    _busy_until = 0.0  # Seconds into the session's audio at which the assistant last had the floor.
    _early = False  # Whether the turn now being heard began before then.

    @classmethod
    def name(cls) -> str:
        return "speechmatics"

    @staticmethod
    def get_default_config(rasa_language: str) -> SpeechmaticsConfig:
        return SpeechmaticsConfig(
            endpoint=VoiceSettings.from_env().speechmatics_url,
            end_of_utterance_seconds=Recognition.end_of_utterance_seconds,
            max_delay_seconds=Recognition.max_delay_seconds,
            language_map={rasa_language: ASRLanguageMapEntry()},
        )

    @classmethod
    def from_config_dict(
        cls,
        config: dict[str, Any],
        format: AudioFormat,
        rasa_language: str,
        additional_languages: list[str] | None = None,
    ) -> SpeechmaticsASR:
        engine = cls(rasa_language, format, SpeechmaticsConfig(**config), additional_languages)
        engine._recognition()  # A bad setting fails when the channel is validated, not in a call.
        return engine

    async def open_websocket_connection(self) -> ClientConnection:
        recognition = replace(self._recognition(), vocabulary=await known_names())
        key = os.environ["SPEECHMATICS_API_KEY"]
        self._session = Session(str(self.config.endpoint), key, recognition)
        self._busy_until, self._early = 0.0, False
        try:
            return await self._session.open()
        except SpeechError as error:
            raise ConnectionException(str(error)) from error

    async def send_audio_chunks(self, chunk: RasaAudioBytes) -> None:
        if self._session:
            await self._session.send(self.rasa_audio_bytes_to_engine_bytes(chunk))
            self._watch_playback(self._session)

    def rasa_audio_bytes_to_engine_bytes(self, chunk: RasaAudioBytes) -> bytes:
        return chunk.data

    async def stream_asr_events(self) -> AsyncIterator[ASREvent]:
        if not self._session:
            raise ConnectionException("Speechmatics is not connected.")
        self._watch_playback(self._session)
        try:
            async for heard in self._session.events():
                self._watch_playback(self._session)
                self._early |= call_state.is_response_active() or heard.began_at < self._busy_until
                if isinstance(heard, Partial):
                    event = self._partial(heard)
                else:
                    event, self._early = await self._turn(heard), False
                if event:
                    yield event
        except SpeechError as error:
            logger.error("%s", error)  # Rasa ends the call when this stream ends.

    def engine_event_to_asr_event(self, e: Partial | Utterance) -> ASREvent:
        kind = UserIsSpeaking if isinstance(e, Partial) else NewTranscript
        return kind(remove_card_secrets(e.text))

    async def signal_audio_done(self) -> None:
        if self._session:
            await self._session.close()

    async def close_connection(self) -> None:
        await self.signal_audio_done()
        await super().close_connection()

    def _watch_playback(self, session: Session) -> None:
        if call_state.is_response_active():
            self._busy_until = session.seconds
        Playback.of(call_state).watch()

    def _partial(self, heard: Partial) -> ASREvent | None:
        """A barge-in while Rasa works on a turn would make it withhold that turn's replies."""
        if call_state.is_rasa_processing or self._is_only_listening(heard.text):
            return None
        return self.engine_event_to_asr_event(heard)

    async def _turn(self, heard: Utterance) -> ASREvent | None:
        # Once Rasa has stopped for the caller, it says nothing more until it is given a turn.
        if not heard.text or (
            self._is_only_listening(heard.text) and not call_state.user_has_floor
        ):
            return self._drop(heard.text)
        while call_state.is_rasa_processing:  # Rasa has no signal for the end of a turn.
            await asyncio.sleep(_POLL_SECONDS)
        if self._early:
            await Playback.of(call_state).mark_unheard()
        return self.engine_event_to_asr_event(heard)

    def _is_only_listening(self, text: str) -> bool:
        """Rasa would queue such words, and then take them for the answer to what it was saying."""
        return self._early and (is_murmur(text) or agrees(text))

    def _drop(self, text: str) -> ASREvent | None:
        """Rasa sets the usual time-out again with its next reply, and restarts it on a partial."""
        if call_state.silence_timeout and (not text or agrees(text)):
            call_state.silence_timeout = min(call_state.silence_timeout, PROMPT_SECONDS)
        return None if call_state.is_response_active() else UserIsSpeaking("")

    def _recognition(self) -> Recognition:
        language = self.current_language_config
        mulaw = self.audio_format.encoding is AudioEncoding.MULAW
        return Recognition(
            sample_rate=self.audio_format.sample_rate,
            encoding="mulaw" if mulaw else "pcm_s16le",
            language=language.engine_language_key or Recognition.language,
            model=language.model or Recognition.model,
            end_of_utterance_seconds=self.config.end_of_utterance_seconds or 0,
            max_delay_seconds=self.config.max_delay_seconds or 0,
        )

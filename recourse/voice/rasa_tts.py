"""Rasa's Rime client, with wording for the ear. integrations.yml names this class."""

from __future__ import annotations

import logging
from collections.abc import AsyncIterator
from typing import Any, cast

from aiohttp import (
    ClientResponseError,
    ClientSession,
    ClientTimeout,
    ClientWebSocketResponse,
    WSMessage,
    WSMsgType,
)
from rasa.core.channels.voice_stream.audio_bytes import AudioFormat, RasaAudioBytes
from rasa.core.channels.voice_stream.call_state import call_state
from rasa.core.channels.voice_stream.tts.rime import RimeTTS, RimeTTSConfig
from rasa.shared.exceptions import ConnectionException

from recourse.voice.rasa_playback import Playback
from recourse.voice.responses import is_slow_reply
from recourse.voice.rime import closure, engine_of, refusal
from recourse.voice.settings import VoiceSettings
from recourse.voice.wording import for_the_ear

logger = logging.getLogger(__name__)


class _Socket(ClientWebSocketResponse):
    """Rasa iterates over its socket, which passes over the frame that says why Rime closed it."""

    async def receive(self, timeout: float | None = None) -> WSMessage:
        message = await super().receive(timeout)
        if message.type is WSMsgType.CLOSE:
            logger.error("%s", closure(message.data, message.extra or ""))
        return message


class SpokenRimeTTS(RimeTTS):
    """Rewords below Rasa's tracker and cache, so no transcript ever shows Rime's markup."""

    @staticmethod
    def get_default_config(rasa_language: str) -> RimeTTSConfig:
        defaults = RimeTTS.get_default_config(rasa_language)
        return defaults.model_copy(update={"endpoint": VoiceSettings.from_env().rime_url})

    @classmethod
    def from_config_dict(
        cls,
        config: Any,
        format: AudioFormat,
        rasa_language: str,
        additional_languages: list[str] | None = None,
    ) -> SpokenRimeTTS:
        """The channel has read `cache_size`, and the engine would warn that it is ignored."""
        own = {key: value for key, value in config.items() if key != "cache_size"}
        engine = super().from_config_dict(own, format, rasa_language, additional_languages)
        return cast(SpokenRimeTTS, engine)

    async def connect(self, config: RimeTTSConfig | None = None) -> None:
        if self.session is None or self.session.closed:
            timeout = ClientTimeout(total=self.config.timeout)
            self.session = ClientSession(timeout=timeout, ws_response_class=_Socket)
        try:
            await super().connect(config)
        except ConnectionException as error:
            if isinstance(refused := error.__cause__, ClientResponseError):
                raise ConnectionException(refusal(refused.status)) from refused
            raise

    async def synthesize(
        self, text: str, config: RimeTTSConfig | None = None
    ) -> AsyncIterator[RasaAudioBytes]:
        playback = Playback.of(call_state) if call_state else None
        if playback:
            playback.add_reply()
        whole = False
        try:
            if self.ws and self.ws.closed:
                await self.connect()
            async for audio in super().synthesize(text, config):
                yield audio
            whole = bool(self.ws and not self.ws.closed)
        finally:
            if playback and not whole:
                await playback.mark_unheard()

    async def send_text_chunk(self, text: str) -> None:
        """Replies are templates, so each one arrives here whole."""
        engine = engine_of(str(self.config.model_id))
        await super().send_text_chunk(for_the_ear(text, engine, slowly=is_slow_reply(text)))

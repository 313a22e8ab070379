"""Our Whisper, assistant and Piper, as Pipecat services."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from uuid import uuid4

import httpx
from pipecat.frames.frames import (
    Frame,
    LLMContextFrame,
    LLMFullResponseEndFrame,
    LLMFullResponseStartFrame,
    LLMTextFrame,
    OutputTransportMessageUrgentFrame,
    TranscriptionFrame,
    TTSAudioRawFrame,
)
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.services.settings import STTSettings, TTSSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.services.tts_service import TTSService
from pipecat.utils.time import time_now_iso8601

from recourse.voice.local.piper import Piper
from recourse.voice.local.whisper import Whisper

# A final transcript ends the wait at once. At the default of 1 s, a slow transcription would
# end the turn without its last words.
TRANSCRIPT_WAIT_SECONDS = 10.0


class WhisperService(SegmentedSTTService):
    """The base class marks the transcript of the latest segment as final."""

    wants_wav_segments = False

    def __init__(self, whisper: Whisper, names: Sequence[str]) -> None:
        settings = STTSettings(model=None, language=None)
        super().__init__(settings=settings, ttfs_p99_latency=TRANSCRIPT_WAIT_SECONDS)
        self._whisper = whisper
        self._names = names

    async def run_stt(self, audio: bytes) -> AsyncGenerator[Frame, None]:
        # A sound without words gets a blank transcript too, or the turn would wait for one.
        text = await self._whisper.transcribe(audio, self._names) or " "
        yield TranscriptionFrame(text, "caller", time_now_iso8601())


class AssistantService(FrameProcessor):
    """Stands where the LLM would. The assistant keeps the conversation, so it gets one turn."""

    def __init__(self, assistant: httpx.AsyncClient, customer_token: str | None) -> None:
        super().__init__()
        self._assistant = assistant
        self._sender = f"pipecat-{uuid4().hex}"
        self._metadata = {"customer_token": customer_token} if customer_token else {}

    async def converse(self, text: str) -> str:
        body = {"sender": self._sender, "message": text, "metadata": self._metadata}
        response = await self._assistant.post("/webhooks/rest/webhook", json=body)
        return " ".join(message["text"] for message in response.raise_for_status().json())

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, LLMContextFrame):
            await self._answer(frame.context.get_messages()[-1]["content"])
        else:
            await self.push_frame(frame, direction)

    async def _answer(self, text: str) -> None:
        await self.push_frame(OutputTransportMessageUrgentFrame({"type": "caller", "text": text}))
        await self.push_frame(LLMFullResponseStartFrame())
        reply = await self.converse(text)
        await self.push_frame(OutputTransportMessageUrgentFrame({"type": "reply", "text": reply}))
        await self.push_frame(LLMTextFrame(reply))
        await self.push_frame(LLMFullResponseEndFrame())


class PiperService(TTSService):
    def __init__(self, piper: Piper) -> None:
        settings = TTSSettings(model=None, voice=None, language=None)
        super().__init__(settings=settings, push_start_frame=True, push_stop_frames=True)
        self._piper = piper

    async def run_tts(self, text: str, context_id: str) -> AsyncGenerator[Frame, None]:
        async with aclosing(self._piper.speak(text.strip())) as clauses:
            async for audio in clauses:
                yield TTSAudioRawFrame(audio, self._piper.sample_rate, 1, context_id=context_id)

"""The bot's socket: bare PCM and JSON events, as on the page's."""

from __future__ import annotations

import json

from pipecat.frames.frames import (
    Frame,
    InputAudioRawFrame,
    InterruptionFrame,
    OutputAudioRawFrame,
    OutputTransportMessageUrgentFrame,
)
from pipecat.serializers.base_serializer import FrameSerializer

from recourse.voice.hearing import SAMPLE_RATE


class Wire(FrameSerializer):
    async def serialize(self, frame: Frame) -> str | bytes | None:
        match frame:
            case OutputAudioRawFrame():
                return bytes(frame.audio)
            case OutputTransportMessageUrgentFrame():
                return json.dumps(frame.message)
            case InterruptionFrame():
                return json.dumps({"type": "stop"})
        return None

    async def deserialize(self, data: str | bytes) -> Frame:
        """The caller's only text message is the one that skips the rest of a reply."""
        if isinstance(data, bytes):
            return InputAudioRawFrame(data, SAMPLE_RATE, 1)
        return InterruptionFrame()

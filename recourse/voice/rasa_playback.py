"""What our ASR and TTS engines both know of the assistant's speech, in one call on Rasa."""

from __future__ import annotations

from dataclasses import dataclass

from rasa.core.channels.voice_stream.call_state import CallState
from rasa.core.voice.event_composition.composer.composer import get_current_turn_input_queue
from rasa.core.voice.event_composition.events import BargeInInteractionEvent
from rasa.core.voice.event_composition.queues import InteractionEventQueue

_FLAG = "allow_interruptions"


@dataclass
class Playback:
    _call: CallState
    _watched: bool = False
    _protected: bool = False
    _turns: InteractionEventQueue | None = None

    @classmethod
    def of(cls, call: CallState) -> Playback:
        playback: Playback = call.channel_data.setdefault(__name__, cls(call))
        return playback

    def add_reply(self) -> None:
        """Rasa has one flag, set as a reply is sent, when a reference may still be playing."""
        if (turns := get_current_turn_input_queue()) is not None:
            self._turns = turns
        if self._watched:  # Beside another ASR engine, nothing would lift the protection.
            self._protected |= not self._call.channel_data.get(_FLAG, True)
            self._call.channel_data[_FLAG] = not self._protected

    def watch(self) -> None:
        """Called often. Protection lasts until the assistant has fallen silent."""
        self._watched = True
        self._protected &= self._call.is_response_active()

    async def mark_unheard(self) -> None:
        """Records a barge-in, after which the gate takes no yes until it has read back again."""
        if self._turns is not None:
            await self._turns.put(BargeInInteractionEvent())

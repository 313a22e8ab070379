"""What we send to Speechmatics, and what its refusals mean."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from websockets.frames import Close

from recourse.voice.errors import SpeechError

DEFAULT_URL = "wss://eu.rt.speechmatics.com/v2"
MAX_VOCABULARY_ENTRIES = 1000
MAX_WORDS_IN_ENTRY = 6
MAX_WORD_CHARACTERS = 4000

_ERROR_OF_CLOSE_CODE = {
    1003: "protocol_error",
    1008: "policy_violation",
    1011: "internal_error",
    4001: "not_authorised",
    4003: "not_allowed",
    4004: "invalid_model",
    4005: "quota_exceeded",
    4006: "timelimit_exceeded",
    4013: "job_error",
}
_WORTH_RETRYING = {"quota_exceeded", "job_error", "internal_error", "connection_lost", "busy"}
_ADVICE = {
    "not_authorised": "Check SPEECHMATICS_API_KEY.",
    "not_allowed": "The account may not use this feature.",
    "invalid_model": "Check the language and the model.",
    "invalid_language": "Check the language and the model.",
    "quota_exceeded": "The account has too many calls at once.",
    "timelimit_exceeded": "The account has used up its time.",
}


class SpeechmaticsError(SpeechError):
    def __init__(self, kind: str, reason: str = "") -> None:
        cause = f"{kind} ({reason})" if reason else kind
        super().__init__(f"Speechmatics stopped: {cause}. {_ADVICE.get(kind, '')}".strip())
        self.kind = kind
        self.worth_retrying = kind in _WORTH_RETRYING

    @classmethod
    def from_close(cls, close: Close | None) -> SpeechmaticsError:
        if close is None:
            return cls("connection_lost")
        kind = _ERROR_OF_CLOSE_CODE.get(close.code, "connection_lost")
        return cls(kind, f"close code {close.code} {close.reason}".strip())

    @classmethod
    def from_status(cls, status: int) -> SpeechmaticsError:
        refusal = "not_authorised" if status == 401 else "refused"
        return cls("busy" if status == 429 or status >= 500 else refusal, f"HTTP {status}")


@dataclass(frozen=True)
class Recognition:
    """How one call is to be recognised."""

    sample_rate: int
    encoding: Literal["pcm_s16le", "mulaw"] = "pcm_s16le"
    language: str = "en"
    model: str = "enhanced"
    end_of_utterance_seconds: float = 0.6
    max_delay_seconds: float = 1.0
    vocabulary: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0.7 <= self.max_delay_seconds <= 4:
            raise SpeechError("Speechmatics takes a max_delay_seconds from 0.7 to 4.")
        if not 0 < self.end_of_utterance_seconds < min(2, self.max_delay_seconds):
            raise SpeechError(
                "end_of_utterance_seconds must be above 0, and under both 2 and max_delay_seconds."
            )

    @property
    def bytes_per_second(self) -> int:
        return self.sample_rate * (1 if self.encoding == "mulaw" else 2)

    def start_message(self) -> dict[str, Any]:
        config: dict[str, Any] = {
            "language": self.language,
            "model": self.model,
            "enable_partials": True,
            "enable_entities": False,
            "max_delay": self.max_delay_seconds,
            "max_delay_mode": "flexible",
            "conversation_config": {
                "end_of_utterance_silence_trigger": self.end_of_utterance_seconds
            },
        }
        if names := _within_limits(self.vocabulary):
            config["additional_vocab"] = [{"content": name} for name in names]
        return {
            "message": "StartRecognition",
            "audio_format": {
                "type": "raw",
                "encoding": self.encoding,
                "sample_rate": self.sample_rate,
            },
            "transcription_config": config,
        }


def _within_limits(names: Iterable[str]) -> list[str]:
    """The first names that fit. They are sorted, since only an identical list starts quickly."""
    entries = dict.fromkeys(
        " ".join(words[:MAX_WORDS_IN_ENTRY])
        for words in map(str.split, names)
        if words and max(map(len, words)) <= MAX_WORD_CHARACTERS
    )
    return sorted(list(entries)[:MAX_VOCABULARY_ENTRIES])

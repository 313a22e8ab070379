"""What speech needs to know of the responses in domain/."""

from __future__ import annotations

from recourse.channel.replies import READ_BACK_PREFIX as READ_BACK_PREFIX
from recourse.engine.domain import domain_from_env
from recourse.voice.wording import codes_in

SLOW_REPLY = "utter_reference_slowly"


def templates() -> list[str]:
    return list(domain_from_env().texts.values())


def is_slow_reply(text: str) -> bool:
    """For Rasa, which gives a voice a response's text and not its name."""
    return any(
        text.strip() == domain_from_env().render(SLOW_REPLY, {"about": {"reference": code}}).text
        for code in codes_in(text)
    )

"""What speech needs to know of the responses in domain/."""

from __future__ import annotations

from collections.abc import Iterator

from recourse.channel.replies import READ_BACK_PREFIX as READ_BACK_PREFIX
from recourse.engine.domain import domain_from_env
from recourse.voice.wording import codes_in, sentences
from recourse.wording.samples import MARK, sayings

SLOW_REPLY = "utter_reference_slowly"
# A yes to one of these counts only once it has been heard.
ASKS_FOR_CONSENT = (READ_BACK_PREFIX, "utter_offer_text")


def templates() -> list[str]:
    return list(domain_from_env().texts.values())


def common_openings() -> Iterator[str]:
    """The fixed words with which each question and read-back begins, in every branch."""
    for name, template in domain_from_env().texts.items():
        if name.startswith(("utter_ask_", READ_BACK_PREFIX)):
            fixed = {MARK.split(sentences(text)[0])[0].strip() for text in sayings(template)}
            yield from (opening for opening in fixed if " " in opening)


def is_slow_reply(text: str) -> bool:
    """For Rasa, which gives a voice a response's text and not its name."""
    return any(
        text.strip() == domain_from_env().render(SLOW_REPLY, {"about": {"reference": code}}).text
        for code in codes_in(text)
    )

"""Words that manage the call itself: thanks, farewells and asking for time."""

import re

from recourse.understanding.values.vocabulary import words

_WANTS_TIME = re.compile(
    r"\b(?:(?:hold|hang) on|(?:one|a) (?:moment|minute|sec(?:ond)?)|bear with me"
    r"|let me (?:just )?(?:check|look|see|think|find|ask|get|grab))\b",
    re.I,
)
_WORDS_OF_WAITING = words(
    "a oh ok okay um uh er erm hmm sorry please just wait give me for it that my the up i need "
    "statement app card phone email receipt order number glasses pen"
)
_OPENS_WITH_YES = re.compile(
    r"\W*(?:yes|yeah|yep|yup|sure|correct|exactly)\b(?!\W*(?:no|but)\b)", re.I
)


def opens_with_yes(text: str) -> bool:
    """Enough to take up a guess, which files nothing. It is never consent."""
    return _OPENS_WITH_YES.match(text) is not None


def thanks(text: str) -> bool:
    return re.search(r"\b(?:thanks?|thx|cheers|ta)\b", text, re.I) is not None


def takes_leave(text: str) -> bool:
    return re.search(r"\b(?:good ?)?bye\b", text, re.I) is not None


def asks_for_time(text: str) -> bool:
    return _WANTS_TIME.search(text) is not None


def only_asks_for_time(text: str) -> bool:
    """As in "hang on", and unlike "hang on, it was the other one"."""
    rest = re.findall(r"\w+", _WANTS_TIME.sub(" ", text).lower())
    return (asks_for_time(text) or "wait" in rest) and _WORDS_OF_WAITING.issuperset(rest)

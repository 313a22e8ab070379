"""What turn-taking needs to know of a caller's words. Whether they consent is for the gate."""

from __future__ import annotations

import re
from typing import get_args

from recourse.understanding.agreement.key import ReadBack, agreed_up_to
from recourse.understanding.agreement.vocabulary import Act

# The silence after which a yes stands. People pause before "but not that one".
YES_SECONDS = 1.2

_MURMUR = re.compile(
    r"(?:(?:m+|m*h+m+|[ua]h? huh|um hum|u+[hm]+|e+r+m*|a+h+a?|o+h+|yeah|yep|yup|ok|okay|right"
    r"|alright|all right|sure|i see|got it|go on) )+"
)
# "Uh-uh" and "mm-mm" mean no, and "Hmm?" asks for something again.
_MEANS_MORE = re.compile(r"\b(?:uh[- ]uh|mm[- ]mm)\b(?![- ]h)|\?")


def is_murmur(text: str) -> bool:
    """Whether it is only what a listener says to show that they are following."""
    said = text.lower()
    words = "".join(f"{word} " for word in re.findall(r"\w+", said))
    return bool(_MURMUR.fullmatch(words)) and not _MEANS_MORE.search(said)


def is_bare_yes(text: str) -> bool:
    """Whether it would agree to anything, and holds nothing more."""
    return all(agreed_up_to(text, ReadBack(act)) == len(text) for act in get_args(Act))


def agrees(text: str) -> bool:
    """To any of our read-backs, since a recogniser is not told which one is open."""
    return any(agreed_up_to(text, ReadBack(act)) for act in get_args(Act))


def may_agree(text: str) -> bool:
    """Errs towards yes: the gate knows the read-back, and so takes "Yes, the cafe one" too."""
    clauses = re.split(r"[.,;!]", text)
    return any(map(is_bare_yes, (*text.split()[:1], *clauses))) or agrees(text)

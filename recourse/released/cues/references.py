"""Words that lean on what was said before: "it", "the other one", "that too"."""

import re

_POINTS_BACK = re.compile(
    r"\b(?:file|dispute|report|raise|submit|record|withdraw|do|return|exchange|swap|replace|cancel"
    r"|undo|change|switch|send|take|keep|make|block|refund|for|about)"
    r"\s+(?:it|them|that|this|those|these)\b"
    r"|\b(?:instead|after all|anyway|exception|the other one)\b",
    re.I,
)
_ADDS = re.compile(r"\b(?:also|too|as well|another|next|then)\b", re.I)


def points_back(text: str) -> bool:
    """As in "exchange it instead": about what was last talked about."""
    return _POINTS_BACK.search(text) is not None


def says_it(text: str) -> bool:
    return re.search(r"\b(?:it|them)\b", text, re.I) is not None


def speaks_of_the_filing(text: str) -> bool:
    return re.search(r"\b(?:the|my|that) (?:replacement|exchange|return)\b", text, re.I) is not None


def means_the_other(text: str) -> bool:
    return re.search(r"\b(?:the|my) other\b", text, re.I) is not None


def adds_another(text: str) -> bool:
    return _ADDS.search(text) is not None


def means_all_cases(text: str) -> bool:
    return (
        re.search(r"\b(?:disputes|claims|cases|returns|both|all of them)\b", text, re.I) is not None
    )

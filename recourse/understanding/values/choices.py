"""How a caller picks from a list: by place ("the second") or by comparison ("the later one")."""

import re
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from recourse.understanding.values.corrections import standing
from recourse.understanding.values.spans import Span, before

Relative = Literal["earlier", "later", "larger", "smaller", "other", "all"]
_Pick = TypeVar("_Pick")


@dataclass(frozen=True, slots=True)
class Choice(Generic[_Pick]):
    pick: _Pick
    span: Span


_THING = (
    r"(?:ones?|charges?|payments?|transactions?|items?|options?|amounts?|purchases?|orders?"
    r"|cards?|disputes?|cases?)\b"
)
_CLAUSE_END = (
    r"(?= ?(?:$|[,.!?;]|please\b|thanks\b|of (?:the|them|those|these)\b"
    r"|(?:on|in) (?:the|your) list|you\b|is\b|was\b|and\b|not\b))"
)
_OPENING = r"^\W{0,3}(?:(?:u[hm]+|erm?|oh|ok|okay|yes|yeah|no|it's|just)\W{1,3}){0,3}"
_CLOSING = r"(?=\W{0,3}(?:please|then|thanks|thank you)?\W{0,3}$)"
_PLACE = (
    r"(?:[1-9](?:st|nd|rd|th)|10th|(?:2nd|next)[ -](?:to[ -])?last|last|final|top|bottom|former"
    r"|latter)"
)
_POSITION = re.compile(
    rf"(?:\bthe )?(?<![\w.,])({_PLACE}) {_THING}"
    rf"|\bthe ({_PLACE}){_CLAUSE_END}"
    r"|(?<!order )(?<!card )(?<!phone )(?:\b(?:number|option|choice|item) |#|\bno\. ?)([1-9])"
    r"(?!\w|[ ,.-]{1,2}\d)"
    rf"|{_OPENING}({_PLACE}|[1-9]){_CLOSING}"
)
_NAMED_PLACES = {"top": 0, "former": 0, "last": -1, "final": -1, "bottom": -1, "latter": -1}

_COMPARISONS: dict[Relative, str] = {
    "earlier": r"earlier|earliest|older|oldest|original",
    "later": r"later|latest|newer|newest|(?:more |most )?recent",
    "larger": r"(?:larg|bigg|high|dear|prici)(?:er|est)|big|(?<!for the )large(?= \w)"
    r"|dear(?= ones?)|(?:more |most )?expensive",
    "smaller": r"(?:small|low|cheap)(?:er|est)|(?<!for the )small(?= \w)|little|cheap"
    r"|(?:less|least) expensive",
    "other": r"other",
}
_RELATIVES = {
    relative: re.compile(
        rf"(?:\bthe )?\b(?:{words}) {_THING}|\bthe (?:{words}){_CLAUSE_END}"
        rf"|{_OPENING}(?:{words}){_CLOSING}"
    )
    for relative, words in _COMPARISONS.items()
}
_RELATIVES["all"] = re.compile(
    r"\bboth\b(?: of (?:them|those|these))?|\b(?:all|each|every one|the 2) of (?:them|those"
    r"|these)\b"
    rf"|\bthem all\b|\ball (?:[2-9]\b|(?:the |those |these )?{_THING})|\bthe (?:whole )?lot\b"
    rf"|{_OPENING}(?:all|everything){_CLOSING}"
)
_REFUSED = re.compile(r"(?:\bnot|n't|\bnever mind)(?: (?:mean|want))? $")


def find_positions(text: str) -> list[Choice[int]]:
    return [
        Choice(_index(next(filter(None, match.groups()))), match.span())
        for match in _POSITION.finditer(text)
    ]


def find_relatives(text: str) -> list[Choice[Relative]]:
    found = [
        Choice(relative, match.span())
        for relative, pattern in _RELATIVES.items()
        for match in pattern.finditer(text)
    ]
    return sorted(found, key=lambda choice: choice.span)


def chosen(text: str, choices: list[Choice[_Pick]]) -> _Pick | None:
    """The first choice that the caller neither took back nor ruled out."""
    wanted = [choice for choice in choices if not _REFUSED.search(before(text, choice.span[0]))]
    return next((choice.pick for choice in standing(text, wanted)), None)


def _index(place: str) -> int:
    if place in _NAMED_PLACES:
        return _NAMED_PLACES[place]
    return -2 if place.endswith("last") else int(place.rstrip("stndrh")) - 1

"""How many units of an order line a customer means."""

from __future__ import annotations

import re

from recourse.understanding.resolving.words import pattern

_COUNT = r"(?<![\w.$£€₹#-])(?<!size )(?<!number )(\d\d?|one)"
_OF = re.compile(rf"{_COUNT} (?:of (?:the|them|those|these|my|\d)|out of|units?|pairs?|more\b)")
_COUNTED = re.compile(
    r"\b(?:return(?:ing| to)?|exchang(?:e|ing)|swap|refund|replace|back|just|only|quantity to"
    rf"|make (?:it|that)) {_COUNT}"
    r"(?= ?(?:$|[,.!?]|_|please|for|instead|back|is|was|are)| \w+ _)"
    rf"|\b(?:send|sending|post|give|take) {_COUNT} (?:_ )?back"
    rf"|^\W*{_COUNT} (?:\w+ )?(?:_|is|are|was|were|arrived|came)"
)
_BARE = re.compile(
    r"^\W*(?:(?:yes|no|ok|okay|um|uh|actually|sorry|but|its|meant?|i)\W+){0,4}"
    r"(\d\d?|one)\W*(?:please|thanks)?\W*(?:$|(?:ill|im|i will|i am|and) keep)"
)
_SINGLE = pattern(r"a single|(?:(?<=return )|(?<=exchange )|(?<=back ))a(?= _| pair)")
_ALL = pattern(r"""
    both|all (?:of )?(?:them|those|these|the|my|\d+)|them all|the (?:whole )?lot|every one|
    ^\W*(?:yes\W+)?all(?! good| right| fine)
""")
_MORE = pattern(r"""
    another (?:one|1|_|of|unit|pair)|(?:one|\d) more(?! (?:thing|question|time))|
    (?:return|exchange|back) (?:another|the rest|the remaining)|the (?:rest|others|remaining)|
    (?:a|the) (?:2nd|3rd|other|last) (?:one|(?:pair of )?_|pair) (?:too|as well)
""")
_KEEPS = re.compile(r"\b(?:keep(?:ing)?|only need) $")
_A_NEW_ONE = pattern(r"(?:for|with|send|send me|get|have|want|like|need) another")


def quantity_of(plain: str, ordered: int, may_be_bare: bool) -> int | None:
    plain = _SINGLE.sub("1", plain).replace("a couple", "2")
    said = [*_OF.finditer(plain), *_COUNTED.finditer(plain)]
    if may_be_bare and not said:
        said = list(_BARE.finditer(plain))
    if said:
        last = max(said, key=lambda match: match.start())
        word = next(filter(None, last.groups()))
        count = 1 if word == "one" else int(word)
        kept = _KEEPS.search(plain, endpos=last.start()) and count < ordered
        return (ordered - count if kept else count) or None
    if found := _ALL.search(plain):
        return min(ordered, 2) if found[0] == "both" else ordered
    return 1 if wants_more(plain) and "another" in plain else None


def wants_more(plain: str) -> bool:
    return bool(_MORE.search(_A_NEW_ONE.sub("", plain)))

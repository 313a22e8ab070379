"""Tells the words about the item that a customer has from those about the one that they want."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lib.records import Item
from recourse.released.matching.clauses import NAME, Clause
from recourse.released.matching.returns.goods import take_orders
from recourse.released.matching.returns.resolutions import is_faulty
from recourse.understanding.resolving.words import pattern

_Side = Literal["owned", "wanted", "either"]

_COMPLAINT = pattern(r"""
    (?:too|bit|runs?|very|so|way|quite|came up|theyre)(?: too| much)?
    [ ](?:small|large|big|light|dark|high|low|long|short)|(?:is|are) (?:small|large)|
    (?:is|are|was|were|looks?|feels?|seems?) (?:much |a bit )?(?:small|bigg|larg|long|short)er|
    (?:bigger|smaller|larger) than
""")
_NO_OPTION = re.compile(
    r"^\W*(?:yes|no)\b|[$£€₹][\d.,]+|\b\d+(?:st|nd|rd|th| (?:days?|weeks?|[ap]m|dollars|euros))\b"
)
_EXCHANGES = pattern(r"exchange|swap|replace\w*|change|switch|trade")
_SENDS_BACK = pattern(r"return\w*|refund|money back|send(?:ing)?\b.{0,30}\bback")
_NOT_SENT_BACK = pattern(r"(?:than|instead of) (?:the |a )?(?:return|refund|money back)|_ return")
_THE_ITEM = pattern(r"_|it|them|this|these|those|ones?|exchange|swap|change|switch|replace\w*")
_TOWARDS = pattern(r"""
    (?:for|to|into)(?! (?:return|exchange|swap|be|a refund|my|me|order|(?:the |my )(?:\w+ )?_))
""")
_IN_PLACE = pattern(r"with|by|in")
_DESIRES = pattern(r"""
    need|want|prefer|rather|instead|make (?:it|that|them)|give me|send|
    (?:id|would) (?:\w+ )?(?:like|love)|(?:you|they) (?:had|have|do) (?:it|them) in|i get|
    (?:can|could|may) (?:i|we) (?:\w+ )?(?:get|have|try|do)|get (?:me|a|an|the|one|it)|is there|
    (?:ill|will|lets) (?:take|have|go|try|do)|do you have|have you got|go (?:with|for)|back to|
    (?:how|what) about|keep it as|stick with|should (?:be|have been|have (?:ordered|got|bought))|
    do you do|(?:does|do) (?:it|they) come in|same _ (?:but )?in|
    would (?:\w+ )?(?:be|fit|work|suit)|(?:im|hes|shes|i am|s?he is) (?:\w+ )?(?:an?|size)|
    (?:go|size|move) (?:up|down)|next size|(?:a|one|1) size (?:up|down|bigger|smaller|larger)
""")
_STAYS = pattern(r"stay(?:s|ing)|keep(?:ing)? the \w+ ones?")
_HAS = pattern(r"""
    (?:i|we) (?:\w+ )?(?:got|have|bought|received|own)|(?:you|they) sent|arrived|came|because|
    looks?|(?:is|are|was|were|doesnt|dont|didnt|does not)
    [ ](?!(?:fine|ok|okay|good|great|better|perfect)\b)\w+
""")


@dataclass(frozen=True)
class Sides:
    """`either` could be about the item or its replacement. `orders` is None if none is named."""

    owned: str = ""
    wanted: str = ""
    either: str = ""
    orders: set[str] | None = None


def sides_of(clauses: Sequence[Clause], items: Sequence[Item]) -> Sides:
    said: dict[_Side, list[str]] = {"owned": [], "wanted": [], "either": []}
    orders: set[str] | None = None
    side: _Side = "either"
    exchanging = False
    for clause in clauses:
        plain, numbers = take_orders(clause, items)
        if numbers is not None:
            orders = numbers if orders is None or not clause.adds else orders | numbers
        plain, complaints = _COMPLAINT.subn(" ", _NO_OPTION.sub("", plain))
        if turn := _turning_point(plain, exchanging and side != "wanted"):
            said["owned"] += [*said["either"], plain[: turn.start()]]
            plain, side, said["either"] = plain[turn.end() :], "wanted", []
        else:
            side = _side(plain, side, bool(complaints))
        exchanging |= bool(_EXCHANGES.search(plain))
        said[side].append(plain)
    owned, wanted, either = (" , ".join(words) for words in said.values())
    return Sides(owned, wanted, either, orders)


def _turning_point(plain: str, exchanging: bool) -> re.Match[str] | None:
    """The "for" in "swap the blue one for a red one"."""
    item = _THE_ITEM.search(plain)
    if towards := _TOWARDS.search(plain, 0 if exchanging else item.end() if item else len(plain)):
        return towards
    verb = _EXCHANGES.search(plain)
    return _IN_PLACE.search(plain, verb.end()) if verb and "replace" in verb[0] else None


def _side(plain: str, last: _Side, complains: bool) -> _Side:
    if _EXCHANGES.search(plain):
        return "either"
    if _SENDS_BACK.search(_NOT_SENT_BACK.sub("", plain)) or _STAYS.search(plain):
        return "owned"
    if _DESIRES.search(plain):
        return "wanted"
    goes_on = plain.startswith(("and ", "or ")) and NAME not in plain
    if complains or is_faulty(plain) or (_HAS.search(plain) and not goes_on):
        return "owned"
    return last if goes_on or last == "wanted" else "either"

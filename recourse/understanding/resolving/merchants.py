"""Tells a merchant's name from the ordinary words around it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from recourse.understanding.resolving.lexicon import CALENDAR, CHARGE_WORDS, FILLER, MONEY, TRADES
from recourse.understanding.resolving.names import (
    EXACT,
    MISHEARD,
    STEM,
    Mention,
    find_mentions,
    strongest,
)
from recourse.understanding.resolving.words import Word, find_words, is_ordinary, stem
from recourse.understanding.values.numbers import ORDINALS

_LEADS = {"from", "at", "called", "named", "meant", "says"}
_WEAK_LEADS = {"to", "by", "with", "for", "on", "dispute", "recognise", "recognize"}
_WEAK_LEADS |= {"cancelled", "canceled"}
_OBJECTS = {"it", "them", "me", "my", "the", "this", "that"}  # so the word before is a verb
_FOLLOWERS = {stem(word) for word in CHARGE_WORDS} | {"1", "took", "overcharg"}
_PAYING = _FOLLOWERS | {stem(word) for word in MONEY} | {"paid", "sent", "went"}
_BESIDE_A_NAME = (FILLER | MONEY | CALENDAR | {"pounds", "dollars", "euros", "rupees"}) - {
    "am",
    "im",
}
_DESCRIBES = re.compile(r".{3,}(?:ous|ful|ent|ant|al|ive|ic|ing|ed|ble|ish|less|[ldghk]y)")


@dataclass(frozen=True)
class Stranger:
    """A name that is not on the list. A `firm` one can only be a merchant's."""

    name: str
    firm: bool


class _Line:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words = find_words(text)

    def at(self, n: int) -> str:
        return self.words[n].text if 0 <= n < len(self.words) else ""

    def touching(self, n: int) -> bool:
        """Whether words n - 1 and n stand together, with no punctuation between."""
        inside = 0 < n < len(self.words)
        return inside and not self.text[self.words[n - 1].end : self.words[n].start].strip(" *-")

    def proper(self, n: int) -> bool:
        """A capital letter tells something only in mid-sentence, and in mixed-case text."""
        opens = not n or re.search(r"[.!?]", self.text[self.words[n - 1].end : self.words[n].start])
        return self.words[n].capitalised and not opens and not self.text.isupper()

    def before(self, start: int) -> int:
        return start - 2 if self.at(start - 1) in ("the", "a") else start - 1

    def followed(self, end: int) -> bool:
        return self.touching(end) and stem(self.at(end)) in _FOLLOWERS

    def alone(self, start: int, end: int) -> bool:
        others = chain(self.words[:start], self.words[end:])
        return all(word.text in _BESIDE_A_NAME or word.text[0].isdigit() for word in others)

    def framed(self, start: int, end: int) -> bool:
        """Whether these words stand where a merchant's name would."""
        return self.at(self.before(start)) in _LEADS or self.followed(end) or self.alone(start, end)


def find_merchants(text: str, merchants: Sequence[str]) -> list[Mention]:
    return list(_merchants_in(text, tuple(merchants)))


@lru_cache(maxsize=64)
def _merchants_in(text: str, merchants: tuple[str, ...]) -> list[Mention]:
    line = _Line(text)
    mentions = find_mentions(line.words, merchants, TRADES)
    mentions = [mention for mention in mentions if not _part_of_another(mention, line)]
    named = {mention for mention in mentions if _believable(mention, line)}
    return strongest([m for m in mentions if m in named or _by_its_trade(m, line, not named)])


def _by_its_trade(mention: Mention, line: _Line, alone: bool) -> bool:
    """Beside a name, "the gym" is more likely part of the story, unless it is joined on."""
    start = mention.start
    pointed = line.at(start) in TRADES and line.at(start - 1) in ("the", "my", "that", "some")
    return pointed and (alone or line.at(start - 2) in ("and", "or"))


def _believable(mention: Mention, line: _Line) -> bool:
    start, end = mention.start, mention.end
    said = line.words[start:end]
    is_spelled = len(said) > 1 and any(len(w.text) == 1 and w.text not in "ai1" for w in said)
    if is_spelled and mention.heard[0] == EXACT and not said[0].text.isdigit():
        return True
    if not mention.heard[0] and mention.strength == MISHEARD:
        return False
    if all(is_ordinary(word.text) for word in said):
        return _ordinary_name(mention, said, line)
    if mention.strength > 1 or (mention.heard[0] >= STEM and len(said[0].text) > 2):
        return True
    if mention.strength >= MISHEARD and said[-1].end - said[0].start > 6:
        return True
    return line.framed(start, end) or line.proper(start) or line.at(start - 1) in _WEAK_LEADS


def _ordinary_name(mention: Mention, said: Sequence[Word], line: _Line) -> bool:
    """A merchant called "Next" or "Yes Please" is named only where a name is expected."""
    start, end = mention.start, mention.end
    if all(word.text.isdigit() for word in said):
        counts = line.at(end) in MONEY or stem(line.at(end)) in CALENDAR or line.at(end).isdigit()
        return mention.whole and not counts and (len(said) > 1 or line.proper(start))
    if all(word.text in FILLER for word in said):
        return mention.whole and (line.at(start - 1) in _LEADS or line.followed(end))
    if not mention.whole:
        in_a_pick = (line.at(start - 1), line.at(end)) == ("the", "1") and said[0].text != "card"
        capital = line.proper(start) and mention.heard[0] and said[0].text not in CALENDAR
        return in_a_pick or bool(capital and line.framed(start, end))
    if len(said) > 1 or line.proper(start):
        return True
    if line.followed(end):
        return line.at(end) != "1" or said[0].text not in ("next", "last", "first", "other")
    return line.alone(start, end) or (
        line.at(start - 1) in _LEADS and stem(line.at(end)) not in CALENDAR
    )


def _part_of_another(mention: Mention, line: _Line) -> bool:
    """Harbour Dental is not Harbour Books, although they share a word."""
    start, end = mention.start, mention.end
    before = line.at(start - 1)
    if not mention.heard[0] and line.touching(start) and _could_name(before):
        return line.proper(start - 1) or not _DESCRIBES.fullmatch(before)
    if mention.strength <= 1 and not mention.heard[-1] and line.touching(end):
        return not is_ordinary(line.at(end)) and (line.proper(end) or line.at(end) in TRADES)
    return False


def _could_name(word: str) -> bool:
    return not (is_ordinary(word) or word in TRADES or word in ORDINALS)


def find_stranger(clause: str, may_be_bare: bool) -> Stranger | None:
    """A merchant's name in a clause from which the known merchants were taken out."""
    line = _Line(clause)
    for start, word in enumerate(line.words):
        if not _could_name(word.text):
            continue
        end = start + 1
        while line.touching(end) and not line.followed(end) and _continues(line, end):
            end += 1
        name = "".join(word.text for word in line.words[start:end])
        capitalised = word.capitalised and not clause.isupper()
        if line.at(start - 1) in _LEADS:
            return Stranger(name, firm=True)
        if _stands_as_a_name(line, start, end, may_be_bare):
            return Stranger(name, firm=capitalised)
    return None


def _stands_as_a_name(line: _Line, start: int, end: int, may_be_bare: bool) -> bool:
    proper = line.proper(start) or line.proper(end - 1)
    if not proper and line.touching(end) and line.at(end) in _OBJECTS:
        return False
    if not proper and _DESCRIBES.fullmatch(line.at(end - 1)):
        return False
    paid = stem(line.at(start - 2)) in _PAYING or line.at(start - 2).isdigit()
    if line.at(start - 1) in _WEAK_LEADS and (proper or paid):
        return True
    # A capitalised pair of words is a name even among other talk.
    may_stand_alone = may_be_bare or (proper and end - start > 1 and start == 0)
    return line.followed(end) or (may_stand_alone and line.alone(start, end))


def _continues(line: _Line, n: int) -> bool:
    word = line.at(n)
    return not is_ordinary(word) or (line.proper(n) and word not in FILLER | CALENDAR)

"""Reads the words of a name from a point in a line, and judges whether they are one."""

import re

from rapidfuzz import fuzz

from recourse.understanding.identity.lexicon import (
    OFTEN_NAMES,
    ORDINARY,
    PARTICLES,
    RARELY_NAMES,
    TITLES,
)
from recourse.understanding.values.normal import fold

MAX_NAME_WORDS = 6
PAUSE = r"[\s,.:;?!—–-]"


def pattern(source: str) -> re.Pattern[str]:
    """A pattern for text as it was written: in any case, with either apostrophe."""
    return re.compile(source.replace("'", "(?:'|’)"), re.IGNORECASE)


_LETTER = r"[^\W\d_]"
_MARKS = r"\u0300-\u036f\u0900-\u0dff"
_SPELLED = (
    rf"(?P<spelled>{_LETTER}(?P<gap>-|\.? |, |\.){_LETTER}\b"
    rf"(?:(?P=gap){_LETTER}\b(?!'|-\w\w)){{1,30}})"
)
_WORD = pattern(rf"{_SPELLED}|{_LETTER}[\w{_MARKS}]*(?:(?:'|-){_LETTER}+)*")
_SPELLING = pattern(
    rf"{PAUSE}{{1,3}}(?:(?:that's|that is|it's|spelled|spelt)\b{PAUSE}{{1,3}}){{0,2}}{_SPELLED}"
)
_GAP = re.compile(r"(?P<pause> ?[.,] ?)| {1,3}")
_CLAUSE_END = pattern(r"\s*(?:$|[,.!;\n(\[\d]|(?:and|here|speaking|please|thanks|born|dob|date)\b)")
_SYLLABLES = ("a", "an", "for", "in", "on", "or", "us", "as", "at", "off", "our", "way", "one")
_BIRTH_NEXT = pattern(r",? (?:born|date of birth)\b")
# "My" is a given name too.
_MY_BIRTH = pattern(r"my (?:date of birth|birth ?(?:date|day)|dob)\b")
_CAPITALISED = re.compile(r" [A-Z][a-z]")
_NOT_A_NAME = re.compile(r"'(?:s|t|m|d|re|ve|ll)$|\d")
_INFLECTED = re.compile(r".{3,}(?:ing|[^m]ed|ally|ely|tly|bly)$")
_DESCRIBING = re.compile(r".{3,}(?:ous|ful|less|able|ible|tion|ment|ive|some)$")


def name_at(text: str, start: int, expected: bool) -> tuple[str, int]:
    """The words from here that can be a name, or "" if there are too many, and where they end."""
    words, end = _words_at(text, start, expected)
    while words and (spelling := _SPELLING.match(text, end)):
        words, end = _respelled(words, _written(spelling)) or words, spelling.end()
    return " ".join(words) if len(words) <= MAX_NAME_WORDS else "", end


def looks_like_name(name: str, expected: bool) -> bool:
    """Goes by capitals where there are any, and otherwise by the endings of English words."""
    words = name.split()
    if all(fold(word) in RARELY_NAMES or len(word) == 1 for word in words):
        return False
    is_full = len(words) > 1
    is_capitalised = words[0][0].isupper() and words[-1][0].isupper() and not name.isupper()
    if is_full and is_capitalised:
        return True
    if any(_DESCRIBING.match(word.lower()) for word in words):
        return False
    if _INFLECTED.match(fold(words[0])):
        return expected and is_full
    return expected or is_capitalised or (is_full and not _INFLECTED.match(fold(words[-1])))


def _words_at(text: str, start: int, expected: bool) -> tuple[list[str], int]:
    words: list[str] = []
    at, end, paused = start, start, False
    while len(words) <= MAX_NAME_WORDS and (match := _WORD.match(text, at)):
        is_title = fold(match[0]) in TITLES
        if not (is_title or _continues(words, match, expected, paused)):
            break
        words += [] if is_title else [_written(match)]
        end, gap = match.end(), _GAP.match(text, match.end())
        paused = bool(gap and gap["pause"]) and not is_title and len(match[0]) > 1
        # A transcriber may put a full stop between a first name and a surname, but no later.
        if not gap or (paused and len(words) > 1):
            break
        at = gap.end()
    return words, end


def _continues(words: list[str], match: re.Match[str], expected: bool, paused: bool) -> bool:
    closes = bool(words) and _CLAUSE_END.match(match.string, match.end()) is not None
    if (paused and not closes) or _MY_BIRTH.match(match.string, match.start()):
        return False
    if match["spelled"]:
        return not (words and _respelled(words, _written(match)))
    word, folded = match[0], fold(match[0])
    if folded in RARELY_NAMES:
        if word.istitle():
            leads_name = _CAPITALISED.match(match.string, match.end()) is not None
            return words[-1].istitle() if words else leads_name
        return expected and closes and len(words) == 1 and fold(words[0]) not in OFTEN_NAMES
    if folded in OFTEN_NAMES:
        return word.istitle() or closes or not words
    if folded in ORDINARY or _NOT_A_NAME.search(folded):
        return bool(words) and (word == "A" or _ends_a_split_name(match))
    # Someone who capitalises a name capitalises all of it, but for its particles.
    drops_case = bool(words) and words[-1].istitle() and word.islower() and folded not in PARTICLES
    return not drops_case or (len(words) == 1 and closes)


def _ends_a_split_name(match: re.Match[str]) -> bool:
    """A transcriber may hear the last syllable of a name as a small word."""
    return match[0] in _SYLLABLES and _BIRTH_NEXT.match(match.string, match.end()) is not None


def _written(match: re.Match[str]) -> str:
    return re.sub(r"\W", "", match["spelled"]).title() if match["spelled"] else match[0]


def _respelled(words: list[str], spelled: str) -> list[str] | None:
    """The name with the spelling in place of what it spells: one word, or all in one breath."""
    likeness = [fuzz.ratio(fold(word), fold(spelled)) for word in words]
    best = likeness.index(max(likeness))
    if fuzz.ratio(fold("".join(words)), fold(spelled)) > max(likeness[best], 60):
        given = fold(words[0])
        split = max(range(1, len(spelled)), key=lambda at: fuzz.ratio(given, fold(spelled[:at])))
        return [spelled[:split], spelled[split:].title()]
    return [*words[:best], spelled, *words[best + 1 :]] if likeness[best] >= 60 else None

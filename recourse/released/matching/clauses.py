"""Cuts a turn into clauses, and says what each clause does: pick, add, correct or rule out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from recourse.understanding.resolving.names import Mention
from recourse.understanding.resolving.words import Word, find_words, pattern
from recourse.understanding.values import Values, read_values

NAME = "_"

_JOINERS = {"and", "or", "nor", "but", "plus", "because", "although", "though", "except", "whereas"}
_AUXILIARIES = {"did", "do", "does", "have", "has", "had", "am", "im", "is", "was", "are", "its"}
_SCALES = {"hundred", "thousand", "lakh", "lakhs", "million", "pounds", "dollars", "euros"}
_ABBREVIATIONS = {"rs", "sep", "sept", "oct", "nov", "dec", "jan", "feb", "aug", "approx", "mr"}
_PAUSE = re.compile(r"[,;—–]|\s-\s")
_OPENING_JOINER = re.compile(r"^(?:and|but|or|plus) ")
_PICKS_A_NAME = re.compile(r"(?:st|nd|rd|th|er|last|recent|expensive) _", re.IGNORECASE)
# "A large payment" and "any other charges" pick nothing.
_INDEFINITE = re.compile(
    r"\b(?:an?|any|some|very) \w+ (?:amount|charge|payment|transaction|purchase|item)|"
    r"\b(?:recent|other|latest) (?:charges|payments|transactions|purchases|items|ones)"
)
_STOP = re.compile(r"[.!?\n]")
_OPENS_A_CLAUSE = pattern(r"instead of|rather than|as well as|apart from|i meant?|no wait|sorry")
_NOT_THAT = pattern(r"not (?:the|that|this|on|an?|in|\d+)")

_AFFIRMS = pattern(r"""
    yes|yeah|yep|yup|yea|aye|ok|okay|sure|alright|absolutely|definitely|exactly|indeed|confirm\w*|
    go ahead|go on|go for it|proceed|do it|please do|file it|sounds? (?:good|right)|perfect|
    (?:thats|that is) (?:right|it|the one|fine|correct)|^\W*(?:correct|right|fine)
""")
_CONTRASTS = pattern(r"""
    but|actually|instead|rather|meant|i mean|wait|sorry|except|make (?:it|that)|change|
    no(?= ?[,.!]| the| its| it was| i |$)|nope|not (?:that|this|the)|wrong one
""")
_CORRECTS = pattern(r"""
    sorry|i meant?|wait|actually|or rather|correction|scratch that|make (?:it|that)|^\W*no\W*$|
    ^\W*no the
""")
_REJECTS = pattern(r"""
    (?:not|isnt|wasnt|didnt mean) (?:that|this) (?:one|charge|payment|transaction|item)|
    (?:(?:not|isnt|wasnt|didnt mean) (?:that|this)|(?:not|isnt) (?:it|the one(?: i meant?)?)|
    (?:(?:not|isnt) the right|(?<!sent the )(?<!me the )wrong) (?:one|charge|payment|transaction)|
    (?:none|neither) of (?:them|those|these)|^\W*(?:no )?(?:neither|none)(?: one)?|
    (?:a different|another) (?:charge|payment|transaction|item))(?=\W*$)
""")
_ADDS = pattern(r"also|too(?! \w)|as well|plus|additionally|^\W*and")
_RULES_OUT = re.compile(
    r"^(?:\W|\b(?:no|nope|but|and|oh|sorry|wait|yes|actually|its|it is|it was|thats|that is|i)\b)*"
    r"(?:not|isnt|wasnt|it isnt|it wasnt|instead of|rather than|except(?: for)?|apart from|"
    r"(?:didnt|did not|dont|do not) (?:mean|say|(?:want to )?(?:dispute|file|return))|"
    r"forget(?: about)?|never ?mind|ignore|leave|skip) "
    r"(?:(?:the|that|this|an?|in|on|from|_|my (?:debit|credit)|debit|credit)\b|\W?\d)"
)
_NO_LONGER = pattern(r"any ?more|after all")
_ASKS = re.compile(
    r"^(?:\W|\b(?:and|so|but|also|yes|ok|okay|then|just)\b)*"
    r"(?:where|when|how(?! about)|who|why|what(?! about)|whats|will|do i|do you(?! have| do)|does|"
    r"is(?! there)|are|am i|should i|would i|(?:can|could) i(?=.{0,60} if ))\b"
)


@dataclass(frozen=True)
class Clause:
    """`text` is as it was said. `blanked` has NAME in each name's place; the rest reads that."""

    text: str
    blanked: str
    values: Values
    plain: str
    mentions: tuple[Mention, ...]
    sentence: int

    @property
    def corrects(self) -> bool:
        return bool(_CORRECTS.search(self.plain))

    @property
    def adds(self) -> bool:
        return bool(_ADDS.search(self.plain))

    @property
    def rules_out(self) -> bool:
        return bool(_RULES_OUT.match(self.plain)) and not _NO_LONGER.search(self.plain)

    @property
    def asks(self) -> bool:
        """Whether it asks for information, as opposed to asking for something to be done."""
        return bool(_ASKS.match(self.plain))


def affirms(clauses: Iterable[Clause]) -> bool:
    return any(_AFFIRMS.search(clause.plain) for clause in clauses)


def contrasts(clauses: Iterable[Clause]) -> bool:
    return any(_CONTRASTS.search(clause.plain) for clause in clauses)


def agrees(clauses: Sequence[Clause]) -> bool:
    """Whether it is a yes with no "but"."""
    return affirms(clauses) and not contrasts(clauses)


def rejects(clauses: Iterable[Clause]) -> bool:
    """Whether the caller says that what was read back is the wrong record."""
    said = list(clauses)
    # "I did not make those charges, neither of them" names them all.
    named = any(clause.mentions for clause in said)
    return any(_REJECTS.search(c.plain) and not (named and "neither" in c.plain) for c in said)


def joined(clauses: Iterable[Clause]) -> str:
    return " ".join(clause.plain for clause in clauses)


def spoken(clauses: Iterable[Clause]) -> str:
    """The caller's own words in these clauses."""
    return _OPENING_JOINER.sub("", " ".join(clause.text for clause in clauses)).strip(" ,;")


def split_clauses(
    text: str,
    mentions: Sequence[Mention],
    today: date,
    day_first: bool = True,
) -> list[Clause]:
    """Breaks at punctuation and joining words, but never inside a name or a number."""
    words = find_words(text)
    inside = {n for mention in mentions for n in range(mention.start + 1, mention.end)}
    named = {n for mention in mentions for n in range(mention.start, mention.end)}
    breaks = [
        n for n in range(1, len(words)) if n not in inside and _breaks_before(n, text, words, named)
    ]
    clauses, sentence = [], 0
    for first, last in pairwise([0, *breaks, len(words)]):
        start, end = _cut(text, words, first), _cut(text, words, last) if words else len(text)
        own = tuple(m for m in mentions if first <= m.start < last)
        blanked = _blank(
            text, start, end, [(words[m.start].start, words[m.end - 1].end) for m in own]
        )
        values = _read(blanked, today, day_first)
        plain = values.text.replace("'", "")
        clauses.append(Clause(text[start:end].strip(), blanked, values, plain, own, sentence))
        sentence += bool(words and _STOP.search(text, words[last - 1].end, end))
    return clauses


def _read(blanked: str, today: date, day_first: bool) -> Values:
    """The second or the cheaper NAME is picked just as "the second one" is."""
    values = read_values(blanked, today, day_first)
    if _INDEFINITE.search(values.text) and values.relative != "all":
        return replace(values, relative=None)
    if values.dates or not _PICKS_A_NAME.search(blanked):
        return values
    picks = read_values(re.sub(rf"{NAME}(?: ones?\b)?", "item", blanked), today, day_first)
    return replace(values, position=picks.position, relative=picks.relative or values.relative)


def _breaks_before(n: int, text: str, words: Sequence[Word], named: set[int]) -> bool:
    before, word = words[n - 1].text, words[n].text
    gap = text[words[n - 1].end : words[n].start]
    ahead = " ".join(w.text for w in words[n : n + 5])
    in_a_number = before in _SCALES or before.isdigit() or before == "and"
    if _STOP.search(gap):
        return gap != "." and before not in _ABBREVIATIONS
    if _PAUSE.search(gap):
        is_year = re.fullmatch(r"20\d\d", word)
        return not (is_year or (in_a_number and word.isdigit() and len(word) < 3))
    if word == "and" and before in _SCALES:
        return not re.match(r"and \d\d?\b(?! (?:hundred|thousand))", ahead)
    if word == "not":
        return before not in _AUXILIARIES and (n + 1 in named or bool(_NOT_THAT.match(ahead)))
    if word == "its" or ahead.startswith(("it was", "it is")):
        return n - 1 in named or before.isdigit()
    if word == "the":  # Speech has no commas: "the lamp the rug and the vase".
        return n - 1 in named and n + 1 in named
    if word in _JOINERS:
        return before != "anything" and not ahead.startswith(("and a half", "or so"))
    return bool(_OPENS_A_CLAUSE.match(ahead))


def _cut(text: str, words: Sequence[Word], n: int) -> int:
    """Punctuation stays with the word before, and a currency sign with the word after."""
    if n in (0, len(words)):
        return len(text) if n else 0
    return text.rfind(" ", words[n - 1].end, words[n].start) + 1 or words[n].start


def _blank(text: str, start: int, end: int, spans: list[tuple[int, int]]) -> str:
    kept = []
    for first, last in sorted(spans):
        if first >= start:
            kept += [text[start:first], NAME]
        start = max(start, last)
    return "".join([*kept, text[start:end]]).strip()

"""Cuts a turn into clauses, by grammar alone, and says how each is joined to the one before."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from typing import Literal

from recourse.understanding.resolving.words import Word, find_words, fold, pattern, words_of
from recourse.understanding.values.codes import find_references
from recourse.understanding.values.vocabulary import words as listed

Link = Literal["adds", "replaces"] | None

MOST_CLAUSES = 14

_ANSWERS = listed("yes yeah yep yup yea no nope nah ok okay sure")
_AFTER_NO = listed("i im the its it thats that wait not dont do just sorry actually my")
_CONJUNCTIONS = listed("but because cause cos although though except whereas plus")
_OPENERS = listed("""
    i im ive id ill we it its they theyre theyve he she the my this that thats there theres
    can could would will do does is are please then also now just how what when where dont not
    a an get send block dispute return exchange swap freeze cancel raise file open lodge order
""")
_SUBJECTS = pattern(r"^(?:i|im|ive|id|theres|can (?:you|i|u)|could (?:you|i)|please \w+)")
_EMBEDS = listed("""
    that which what if when think thought do did can could would will should have am and or so but
    one ones thing charge payment all where how why before after as since know said say
""")
_NUMBERS = listed("hundred thousand lakh lakhs million pounds dollars euros rupees")
_ABBREVIATIONS = listed("rs sep sept oct nov dec jan feb aug approx mr mrs ms dr st no")
_RUN_ON = 9
_ENDINGS = listed("for to in into")
_A_NAME = re.compile(r"(?:and |but )?the(?: \w+){1,3}")
_SHARED_VERB = re.compile(r"the (?:\w+ ){1,3}(?:are|arent|were|werent|both)\b")
_SHARED_ENDING = re.compile(r"the (?:\w+ ){1,3}for (?:\w+ )?(?:credit|refund|voucher|gift)")
_FRONTED = pattern(r"^the \w+ i (?:want|need|just|would|dont)")
_GOVERNS = listed("for to in of on with from about is was its thats not and return swap exchange")
_PAUSE, _STOP = re.compile(r"[,;:—–]\s|[,;—–]|\s-\s"), re.compile(r"[.!?\n]")
_TURNS = pattern(
    r"^(?:instead of|rather than|apart from|i meant?|not (?:the|that|this)|same (?:with|for))"
)
_REPLACES = pattern(r"""
    sorry(?! for| about| to)|(?:^|i |we )meant|i mean|^(?:\w+ ){0,2}(?:wait|actually)|actually$|
    instead(?! of)|rather(?! than| more| less)|make (?:it|that)|^(?:no|nope|nah)
""")
_INTERJECTIONS = listed("no nope nah sorry wait actually oh ah um uh i mean meant hang on ok")
_VERBS = listed("is was are were be been am do does did dont didnt has had want need said")
_LONGEST_LIST = 12
_JOINS = listed("and or nor")
_OPENS_ASKING = pattern(r"""
    ^(?:(?:and|but|so|ok|okay|also|sorry|um|uh) )*
    (?:whats|wheres|hows|why|(?:what|when|where|how|who|which)(?! (?:i|we|they|it|he|she|the|my)\b)|
    (?:do|does|did|can|could|will|would|is|are|am|should) (?:i|you|u|we|it|there|this|that))
""")
_ASKING = pattern(r"""
    how|what|when|where|which|why|whether|wondering|
    ^(?:does|can|could|will|would|is|are|should) (?:my|the|these|those|your)|
    whats|wheres|hows|whens|who|whos|
    (?:do|does|did|can|could|will|would|is|are|am|should) (?:i|you|u|we|it|there|this|that|they)
""")
_ADDS = pattern(r"also|too$|too please$|as well|plus|either$|^(?:and|or|nor)|another|more")


@dataclass(frozen=True)
class Clause:
    text: str
    sentence: int
    link: Link
    # It is only names, which go on from the clause before: "..., the cafe and the taxi".
    is_a_list: bool = False

    @property
    def is_a_denial(self) -> bool:
        """Of a name and no more, as in "no wait, not the bakery"."""
        said = list(dropwhile(_INTERJECTIONS.__contains__, words_of(self.text)))
        return said[:1] == ["not"] and len(said) <= 3 and self.link == "replaces"

    @property
    def is_a_question(self) -> bool:
        return asks(self.text)


def plainly_asks(text: str) -> bool:
    """Unlike "I had it when it happened", which only holds a word that questions do."""
    return "?" in text or _OPENS_ASKING.search(" ".join(words_of(text))) is not None


def asks(text: str) -> bool:
    return "?" in text or _ASKING.search(fold(text)) is not None


def split(text: str) -> list[Clause]:
    """At most `MOST_CLAUSES`. Past that, neighbours stay together, so that no words are lost."""
    words, cuts, references = find_words(text), [0], find_references(text)
    for at in range(1, len(words)):
        is_spelling = any(start < words[at].start < end for (start, end), _ in references)
        if not is_spelling and _breaks_before(at, text, words, at - cuts[-1]):
            cuts.append(at)
    cuts = cuts[:: -(-len(cuts) // MOST_CLAUSES)]
    ends = [_cut(text, words, at) for at in cuts[1:]]
    clauses, sentence, correcting = [], 0, False
    for start, end in pairwise([0, *ends, len(text)]):
        said = text[start:end].strip()
        plain = " ".join(re.findall(r"\w+", fold(said)))
        corrects = _REPLACES.search(plain) is not None
        link: Link = "adds" if _ADDS.search(plain) else None
        if corrects or correcting:
            clauses.append(Clause(said, sentence, "replaces"))
        elif start and _goes_on_listing(text, start):
            clauses.append(Clause(said, sentence, "adds", is_a_list=True))
        else:
            clauses.append(Clause(said, sentence, link))
        # A lone "sorry," or "no," bears on the clause that follows it.
        correcting = (corrects or correcting) and {*plain.split()} <= _INTERJECTIONS
        sentence += _STOP.search(said[-2:]) is not None
    return clauses


def _goes_on_listing(text: str, start: int) -> bool:
    """After a comma, there is an "and" and nobody doing anything."""
    rest: list[str] = []
    for piece in _STOP.split(text[start:], maxsplit=1)[0].split(","):
        rest += [] if _JOINS.intersection(rest) else words_of(piece)
    is_of_names = _OPENERS.isdisjoint({*rest} - {"the", "my"}) and _VERBS.isdisjoint(rest)
    is_joined = not _JOINS.isdisjoint(rest) and len(rest) <= _LONGEST_LIST
    return text[:start].rstrip().endswith(",") and is_of_names and is_joined


def _breaks_before(at: int, text: str, words: Sequence[Word], length: int) -> bool:
    before, word = words[at - 1].text, words[at].text
    gap = text[words[at - 1].end : words[at].start]
    ahead = [each.text for each in words[at : at + 4]]
    in_a_number = before in _NUMBERS or before.isdigit()
    if _STOP.search(gap):
        return gap != "." and not (before in _ABBREVIATIONS and word.isdigit() and "." in gap)
    if _PAUSE.search(gap):
        return not (re.fullmatch(r"20\d\d", word) or (in_a_number and word.isdigit()))
    if length == 1 and before in _ANSWERS:
        is_a_phrase = word in ("please", "thanks", "thank") or word in _ANSWERS
        return word in _AFTER_NO if before == "no" else not is_a_phrase
    if word in _CONJUNCTIONS:
        return before not in ("anything", "nothing") and len(ahead) > 1
    if word == "and" and (before == "ahead" or _joins_names(words, at, length)):
        return False
    if word in ("and", "or", "nor", "so"):
        return len(ahead) > 2 and ahead[1] in _OPENERS and ahead[1:3] != ["a", "half"]
    if length > 1 and _TURNS.match(" ".join(ahead)):
        return word != "not" or before not in ("is", "was", "its", "thats", "did", "do")
    # Speech comes with no punctuation, and puts its subject first: "the rug I just want refunded".
    if length > 2 and before not in _GOVERNS and _FRONTED.match(" ".join(ahead)):
        return True
    if word == "i" and at > 1 and words[at - 2].text == "the":
        return False
    return length >= _RUN_ON and before not in _EMBEDS and bool(_SUBJECTS.match(" ".join(ahead)))


def _joins_names(words: Sequence[Word], at: int, length: int) -> bool:
    """They share what follows: "the taxi and the cafe are not mine", "... for store credit"."""
    said = " ".join(word.text for word in words[at - length : at])
    ahead = " ".join(word.text for word in words[at + 1 : at + _RUN_ON])
    if _A_NAME.fullmatch(said) and _SHARED_VERB.match(ahead):
        return True
    return _ENDINGS.isdisjoint(said.split()) and _SHARED_ENDING.match(ahead) is not None


def _cut(text: str, words: Sequence[Word], at: int) -> int:
    """Punctuation stays with the word before, and a currency sign with the word after."""
    return text.rfind(" ", words[at - 1].end, words[at].start) + 1 or words[at].start

"""Decides whether an answer is a yes.

A line is a yes only if all of it can be accounted for: as agreement, courtesy, a reason for the
act, or a separate question at the end. A word that no grammar knows makes the answer unclear, so
a way of hedging that nobody foresaw costs a second question and never a filing.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Flag, auto
from functools import cache
from typing import Literal

from recourse.released.consent import acts, answers, remarks
from recourse.released.consent.acts import Act
from recourse.released.consent.grounds import grounds
from recourse.understanding.agreement.key import (
    MAX_CHARACTERS,
    as_said,
    is_sarcastic,
    is_unfinished,
)
from recourse.understanding.agreement.line import Line, spell
from recourse.understanding.agreement.notation import anywhere, phrase
from recourse.understanding.agreement.sequels import is_separate


@dataclass(frozen=True, slots=True)
class Consent:
    """`rest` is what the caller went on to ask or say after a clear answer, in their own words."""

    verdict: Literal["yes", "no", "unclear"]
    rest: str = ""


class _Heard(Flag):
    NOTHING = 0
    ASSENT = auto()  # "OK": enough alone, and not beside anything else
    AGREEMENT = auto()  # "correct", "file it"
    YES = auto()  # the word itself
    SUPPORT = auto()  # a reason, an echo or the thing's name
    PREAMBLE = auto()  # support that came before any agreement
    NO = auto()


_Grammar = list[tuple[re.Pattern[str], _Heard]]
_UNCLEAR = Consent("unclear")
_CLAUSE_END = "/(?=, |and |so |because |please |thanks |thank |$)/"
_SENTENCE_END = re.compile(r"(?<=[.!])\s+")
_NOT_KNOWING = re.compile(r"(?:idea|clue|problems?|worries|doubt|one|objections?|matter) ")


def read_consent(text: str, names: Iterable[str] = (), act: Act = "file") -> Consent:
    """Reads the answer to "Shall I <act> it?". `names` may hold a yes or a no that is neither."""
    if len(text) > MAX_CHARACTERS or is_sarcastic(text):
        return _UNCLEAR
    names = as_said(names)
    line = spell(text, names)
    verdict = _yes(text, line, act) or _no(text, line, act)
    return verdict or (Consent("yes") if _concludes(text, names, act) else _UNCLEAR)


def _concludes(text: str, names: list[str], act: Act) -> bool:
    """Whether talk with no doubt in it ends in a sentence such as "Yes, file it"."""
    *talk, last = _SENTENCE_END.split(text.strip())
    said, ending = spell(" , ".join(talk), names).text, spell(last, names).text
    if not talk or _hesitating(act).search(said) or not ending.startswith("yes "):
        return False
    firm = _Heard.YES | _Heard.AGREEMENT
    readings = _readings(ending, _agreeing() + _agreeing_to(act))
    return any(end == len(ending) and firm in heard for end, heard in readings)


def is_plain_answer(text: str) -> bool:
    """Whether the line is a yes or a no with nothing but courtesies, whatever was asked."""
    if len(text) > MAX_CHARACTERS or is_sarcastic(text):
        return False
    line = spell(text).text
    return any(
        end == len(line) and (_is_firm(heard) or heard in (_Heard.ASSENT, _Heard.NO))
        for grammar in (_agreeing(), _refusing())
        for end, heard in _readings(line, grammar)
    )


def _yes(text: str, line: Line, act: Act) -> Consent | None:
    if is_unfinished(line.text):
        return None
    readings = list(_readings(line.text, _agreeing() + _agreeing_to(act)))
    for end, heard in readings:
        if end == len(line.text) and (_is_firm(heard) or heard == _Heard.ASSENT):
            return Consent("yes")
    for end, heard in reversed(readings):
        if _is_firm(heard) and is_separate(line.text, end, act):
            return Consent("yes", text[line.origins[end] :].strip())
    return None


def _is_firm(heard: _Heard) -> bool:
    """A story that ends in "report it" is a request. Only the word "yes" makes it an answer."""
    return _Heard.YES in heard or (_Heard.AGREEMENT in heard and _Heard.PREAMBLE not in heard)


def _no(text: str, line: Line, act: Act) -> Consent | None:
    readings = _readings(line.text, [*_refusing(), (_forbidding(act), _Heard.NO)])
    end = max((end for end, heard in readings if heard), default=0)
    if not end:
        return _outright_no(line, act)
    if end == len(line.text):
        return Consent("no")
    rest = line.text[end:]
    if rest.startswith("?") or _NOT_KNOWING.match(rest) or _wavering(act).search(rest):
        return None
    runs_on = not re.search(r"(?:^|, | )no $|, (?:\w+ )?$", line.text[:end])
    return _outright_no(line, act) if runs_on else Consent("no", text[line.origins[end] :].strip())


def _outright_no(line: Line, act: Act) -> Consent | None:
    """An outright "don't" is a no wherever it comes, unless it takes back a yes."""
    clauses = [0, *(pause.end() for pause in re.finditer(r", (?:please )?", line.text))]
    forbidden = any(_forbidding(act).match(line.text, start) for start in clauses)
    return Consent("no") if forbidden and not _wavering(act).search(line.text) else None


def _readings(line: str, grammar: _Grammar) -> Iterator[tuple[int, _Heard]]:
    """Every point that a chain of phrases reaches from the start, with what was heard by then."""
    reached = {0: {_Heard.NOTHING}}
    while reached:
        start = min(reached)
        so_far = reached.pop(start)
        yield from ((start, heard) for heard in so_far)
        for pattern, meaning in grammar:
            if (match := pattern.match(line, start)) and match.end() > start:
                reached.setdefault(match.end(), set()).update(
                    _after(heard, meaning) for heard in so_far
                )


def _after(heard: _Heard, meaning: _Heard) -> _Heard:
    is_early = meaning is _Heard.SUPPORT and not _is_firm(heard)
    return heard | (_Heard.PREAMBLE if is_early else meaning)


def _affirming(grammar: str) -> _Grammar:
    """A phrase is a yes when it ends its clause. "Correct my address" only begins like one."""
    return [
        (phrase(f"({grammar}) {_CLAUSE_END}"), _Heard.AGREEMENT),
        (phrase(grammar), _Heard.ASSENT),
    ]


@cache
def _agreeing() -> _Grammar:
    return [
        (phrase(answers.YES), _Heard.YES),
        (phrase(answers.COURTESY), _Heard.NOTHING),
        (phrase(remarks.EXCLAMATIONS), _Heard.NOTHING),
        (phrase(answers.ECHO), _Heard.SUPPORT),
        (phrase(remarks.REMARKS), _Heard.SUPPORT),
        (phrase(answers.ASSENT), _Heard.ASSENT),
        *_affirming(answers.AGREEMENT),
    ]


@cache
def _agreeing_to(act: Act) -> _Grammar:
    return [
        *_affirming(acts.instruction(act)),
        (phrase(acts.support(act)), _Heard.SUPPORT),
        (phrase(f"({grounds(act)}) {_CLAUSE_END}"), _Heard.SUPPORT),
        (phrase(f"{acts.plain_talk(act)} {_CLAUSE_END}"), _Heard.SUPPORT),
    ]


@cache
def _refusing() -> _Grammar:
    return [
        (phrase(answers.NO), _Heard.NO),
        (phrase(f"{answers.COURTESY}|{answers.APOLOGY}|{remarks.EXCLAMATIONS}"), _Heard.NOTHING),
    ]


@cache
def _forbidding(act: Act) -> re.Pattern[str]:
    return phrase(acts.prohibition(act))


@cache
def _hesitating(act: Act) -> re.Pattern[str]:
    doubts = "|".join(doubt.replace("_", " ") for doubt in acts.DOUBTS.split())
    demands = '?|"|promise|guarantee|must|have to|type|write|answer|reply|says|told|not (want|need)'
    return anywhere(f"{doubts}|{demands}|{acts.prohibition(act)}")


@cache
def _wavering(act: Act) -> re.Pattern[str]:
    """What makes a no doubtful: a yes beside it, or a reason to go ahead ("no, it wasn't me")."""
    return anywhere(
        "yes | maybe /(?=, |$)/ | /(?<!not )(?<!to )"
        f"(?<!never )/ ({acts.instruction(act)}) {_CLAUSE_END}"
        f"| /^/ ({acts.reasons(act)}) [,] /$/"
    )

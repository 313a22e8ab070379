"""How long a silence ends a turn, by what was said, how it sounded, and what was asked."""

from __future__ import annotations

import re
from datetime import UTC, datetime

from recourse.journal.codes import DIGITS
from recourse.understanding.identity import spoken_name, without_identity
from recourse.understanding.redaction.birth_dates import MIN_AGE, mask_birth_dates
from recourse.understanding.values import order_numbers, postcodes
from recourse.understanding.values.normal import normalise
from recourse.voice.assent import YES_SECONDS, may_agree
from recourse.voice.hearing import Draft
from recourse.voice.wanted import Wanted

WHOLE_SECONDS = 0.3
WORDLESS_SECONDS = 0.6
# Longer than most pauses for thought.
DOUBTFUL_SECONDS = 1.1
UNFINISHED_SECONDS = 1.5

_SOUNDS_FINAL = 0.8
_WORDS_OF_A_REQUEST = 3
_SHORTEST_POSTCODE = 5
_TRAILS_OFF = re.compile(
    r"(?:\b(?:a|an|the|my|and|but|or|because|if|of|is|born|u[mh]+|erm?)\.?|,|\.\.\.|…)$", re.I
)


def silence_that_ends(draft: Draft, wanted: Wanted) -> float:
    if not draft.text:
        return WORDLESS_SECONDS
    if _TRAILS_OFF.search(draft.text):
        return UNFINISHED_SECONDS
    if wanted is Wanted.YES_OR_NO and may_agree(draft.text):
        return YES_SECONDS
    return WHOLE_SECONDS if _is_whole(draft, wanted) else DOUBTFUL_SECONDS


def _is_whole(draft: Draft, wanted: Wanted) -> bool:
    """A value of known shape is whole once it has that shape. Any other number may go on."""
    text, last_word = draft.text, "".join(re.findall(r"\w+", normalise(draft.text))[-1:])
    match wanted:
        case Wanted.BIRTH_DATE | Wanted.NAME_AND_BIRTH_DATE:
            is_named = wanted is Wanted.BIRTH_DATE or spoken_name(text, asked=True)
            return bool(is_named) and _ends_in_a_birth_date(text, last_word)
        case Wanted.POSTCODE | Wanted.ORDER_AND_POSTCODE:
            has_order = wanted is Wanted.POSTCODE or order_numbers(text)
            said = (c for c in postcodes(text, asked=True) if len(c) >= _SHORTEST_POSTCODE)
            return bool(has_order) and any(c.endswith(last_word.upper()) for c in said)
        case Wanted.CODE:
            return len(re.findall(r"\d", normalise(text))) == DIGITS
        case Wanted.NAME | Wanted.ORDER | Wanted.CONTACT:
            return False
    # A greeting, a name or a bare no is mostly followed by the point.
    says_enough = len(without_identity(text).split()) >= _WORDS_OF_A_REQUEST
    return draft.finality >= _SOUNDS_FINAL and says_enough and not last_word.isdecimal()


def _ends_in_a_birth_date(text: str, last_word: str) -> bool:
    """A round year, such as nineteen ninety, may yet become nineteen ninety-one."""
    today = datetime.now(UTC).date()
    is_old_enough = any(d.year + MIN_AGE <= today.year for d in mask_birth_dates(text, today)[1])
    return is_old_enough and last_word.isdecimal() and not last_word.endswith("0")

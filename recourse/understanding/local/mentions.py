"""The parts of a clause that are computed and not learned: sums, days, cards, codes and counts."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Literal

from recourse.understanding.reading import Context, Days, Mention, Sum
from recourse.understanding.resolving.words import pattern
from recourse.understanding.values import (
    Amount,
    Relative,
    Values,
    normalise,
    order_numbers,
    read_values,
    spelled_codes,
)
from recourse.understanding.values.choices import find_positions

ARROW = re.compile(r"[-=]>|→")

_MOST_VALUES = 6
_CARD_KIND = re.compile(
    r"(?<!direct )(?<!store )(?<!\ba )\b(credit|debit|debt(?= card)|prepaid)\b"
    r"(?! (?:score|rating|report|limit|union|it|me|my|the)\b)"
)
_SHORT_ENDING = re.compile(r"\bend(?:s|ing) (?:in |with )?(\d(?: ?\d){1,2})(?! ?\d)")
_ROUGH = pattern(r"""
    about|around|roughly|approx\w*|nearly|almost|over|under|like|or so|odd|something|\d+ ?ish|
    and change
""")
_DUE = pattern(r"should\w*|must be|supposed to|meant to be|agreed|quoted|only")
_EXCESS_BEFORE = re.compile(
    r"(?:\bby|\bextra|\badded(?: on)?(?: an?)?|over ?charged(?: me)?|\bshort(?:ed)?(?: me)?) \W?$"
)
_EXCESS_AFTER = re.compile(r" ?(?:too (?:much|many|high)|extra|more|over|short|less)\b")
_EVERY = pattern(r"""
    (?<!and )(?<!about )everything|
    neither|either of|(?:whole(?: of)?|entire|complete) (?:order|lot|thing)|
    all (?:of|my|the|\d)|
    the (?:rest|others|remaining|remainder)|
    none of|every (?:card|item|charge)|all cards
""")
_COMPARED: dict[Relative, re.Pattern[str]] = {
    "other": pattern(r"(?:the|my) other"),
    "larger": pattern(
        r"(?:the|that) (?:big|(?:bigg|larg|prici|dear)e(?:r|st)|(?:more |most )?expensive)"
    ),
    "smaller": pattern(r"(?:the|that) (?:(?:small|cheap)e(?:r|st)|(?:less|least) expensive)"),
    "later": pattern(r"(?:the|my) (?:latest|later|newer|newest|most recent|last(?! \d| week))"),
    "earlier": pattern(r"the (?:earlier|earliest|older|oldest)"),
}
# In "shorter than my black one", the black one is not what is being talked of.
_YARDSTICK = re.compile(r"(?<!rather)(?<!other) than (?:my|the|that|his|her) (?:\w+ ){1,2}ones?\b")
_PLACE_OF_A_NAME = re.compile(r"\bthe ([1-5])(?:st|nd|rd|th) (?!of\b|time|day|week|month)[\w$£€₹]")
_END_OF_A_LIST = re.compile(
    r"\b(1st|top|last|latest|recent|bottom) ([2-9]|10)\b"
    r"(?! (?:day|week|month|year|digit|number)|[.,]\d)"
)
_A_PLACE = r"(?:the |numbers? )?(?:[1-9]|10)(?:st|nd|rd|th)?(?: one)?"
_PLACES = re.compile(
    rf"(?<![\w.$£€₹]){_A_PLACE}(?:,? (?:and |or )?{_A_PLACE})+(?![.,]?\d| of \w)\b"
)
_LATEST_FEW = pattern(r"(?:latest|recent|last|newest) (?:\w+ )?(?:charges|payments|transactions)")
_SINCE = re.compile(r"\b(?:since|after|from(?= .* on(?:wards?)?\b))\b")
_SEVERAL = pattern(r"charges|payments|transactions|purchases|ones|anything|everything|nothing|none")
_NOT_A_COUNT = r"(?<![\w.$£€₹#-])(?<!size )(?<!number )(?<!\ba )(?<!the )(?<!that )(?<!this )"
_COUNT = re.compile(
    rf"{_NOT_A_COUNT}(\d\d?|one) (?:of (?:the|them|those|these|my|\d)|out of|units?|pairs?|more\b)"
    rf"|\b(?:return(?:ing)?|exchange|swap|refund|replace|back|just|only|keep(?:ing)?|send) "
    r"(?:the (?:other|remaining) )?"
    r"(\d\d?|one)\b(?! (?:size|day|week|month|thing|time|question)|[.x]\d)"
)
_PIVOT = re.compile(
    r"(?:\b(?:for|into|to)\b|[-=]>|→)\s*(?!\s|(?:me|us|my|exchange|swap|switch|change|return|replace"
    r"|get|have|send|do|be|make|try|go|a refund)\b)",
    re.IGNORECASE,
)


def mention_in(words: str, context: Context) -> Mention:
    values = read_values(words, context.today, context.day_first)
    plain, has_digits = values.text, any(map(str.isdigit, values.text))
    endings = [ending.digits for ending in values.card_endings]
    placed = None if values.dates else _PLACE_OF_A_NAME.search(plain)
    days = [Days(said.first, said.last) for said in values.dates[:_MOST_VALUES]]
    # "The charges since Monday" are all that there are, up to today.
    is_a_stretch = bool(days and _SINCE.search(plain) and _SEVERAL.search(plain))
    mention = Mention(
        _YARDSTICK.sub("", words),
        sums=tuple(_sum(amount, plain) for amount in values.amounts[:_MOST_VALUES]),
        days=(Days(days[0].first, context.today),) if is_a_stretch else tuple(days),
        card_kinds=tuple({kind.replace("debt", "debit") for kind in _CARD_KIND.findall(plain)}),
        card_endings=tuple(endings or (d.replace(" ", "") for d in _SHORT_ENDING.findall(plain))),
        codes=tuple(spelled_codes(words)[:_MOST_VALUES]) if has_digits else (),
        orders=tuple(order_numbers(words)) if has_digits or "order" in plain else (),
        pointer="all" if is_a_stretch else _pointer(values),
        position=int(placed[1]) - 1 if placed and values.position is None else values.position,
    )
    places = _places(plain)
    return replace(mention, places=places, position=None) if places else mention


def ruled_out_in(words: str, context: Context) -> Mention:
    """In a clause that rules something out, "not the second" is the very place that is meant."""
    mention = mention_in(words, context)
    if mention.places or mention.days or mention.position is not None:
        return mention
    return replace(mention, places=tuple(said.pick for said in find_positions(normalise(words))))


def _places(plain: str) -> tuple[int, ...]:
    """Of "the last two", or "the first and the third". They count only where there is a list."""
    if end := _END_OF_A_LIST.search(plain):
        count = int(end[2])
        return tuple(range(count) if end[1] in ("1st", "top") else range(-count, 0))
    listed = _PLACES.search(plain)
    is_a_date = listed and re.search(r"\b(?:on|from|of) $", plain[: listed.start()])
    return (
        tuple(int(n) - 1 for n in re.findall(r"\d+", listed[0])) if listed and not is_a_date else ()
    )


def count_in(words: str) -> int | None:
    counted = _COUNT.findall(normalise(words).replace("a couple", "2").replace("a single", "1"))
    word = "".join(counted[-1]) if counted else "0"
    return 1 if word == "one" else int(word) or None


def replacement_in(words: str) -> str:
    """What follows the "for" of "swap it for a large"."""
    pivot = _PIVOT.search(words)
    return words[pivot.end() :] if pivot else ""


def _sum(amount: Amount, plain: str) -> Sum:
    before, after = plain[: amount.span[0]], plain[amount.span[1] :]
    role: Literal["due", "excess"] | None = None
    if _EXCESS_BEFORE.search(before) or _EXCESS_AFTER.match(after):
        role = "excess"
    elif _DUE.search(re.split(r"\d", before)[-1]):
        role = "due"
    return Sum(amount.readings, amount.marked, _ROUGH.search(plain) is not None, role)


def _pointer(values: Values) -> Relative | None:
    compared = (relative for relative, words in _COMPARED.items() if words.search(values.words))
    pointer = values.relative
    if pointer is None and values.position is None:
        pointer = next(compared, "all" if _EVERY.search(values.text) else None)
    return None if pointer == "later" and _LATEST_FEW.search(values.text) else pointer

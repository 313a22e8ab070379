"""One option in the shop's words, and where a caller names it in their own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from recourse.understanding.resolving.everyday import everyday
from recourse.understanding.resolving.lexicon import COLOURS, FILLER, OPTION_LABELS
from recourse.understanding.resolving.words import is_ordinary, pattern, stem
from recourse.understanding.values import normalise

Tokens = tuple[str, ...]

SIZES = ("xxs", "xs", "s", "m", "l", "xl", "xxl", "xxxl")
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|[,;.!?%]")
_WAIST_AND_LENGTH = re.compile(
    r"\bw?(2[4-9]|[34]\d) ?(?:w? ?(?:x|×|by|/)|w|(?= l\d)) ?l?(2[6-9]|3[0-8])l?\b(?! ?(?:cm|in))"
)
_SPELLINGS = tuple(
    (pattern(said), written)
    for said, written in (
        (r"(?:triple|3) ?(?:x ?l|extra large)|x x x l|extra extra extra large", "xxxl"),
        (r"(?:double|2) ?(?:x ?l|extra large)|x x l|(?:extra extra|xx) large", "xxl"),
        (r"(?:double|2) ?(?:x ?s|extra small)|(?:extra extra|xx) small", "xxs"),
        (r"(?:extra|x) ?large|x l", "xl"),
        (r"(?:extra|x) ?small|x s", "xs"),
        (r"(?:inside )?leg(?: length)?|inseam", "length"),
        # Or else the second figure would go with the label before it.
        (r"(\d\d(?: inch)? waist) (\d\d(?: inch)? length)", r"\1 , \2"),
        (r"anything (?:but|except|other than)", "not"),
    )
)
_ALIKE = """
    s small, m medium med metre metres meter meters, l large liter liters litre litres, 1 one,
    grey gray, color colour colors colours, gb gig gigs gigabyte gigabytes, tb terabyte terabytes,
    inch inches, ft foot feet, ml milliliters millilitres mls, mm millimeters millimetres,
    cm centimeters centimetres, hour hours hr hrs, % percent, lb lbs, kg kilo kilos kilograms,
    oz ounce ounces, mp megapixel megapixels, w watt watts, wood wooden, wool woolen woollen,
    men mens man, women womens woman ladies, aluminium aluminum, analog analogue,
    no none without non
"""
_SAME = {word: group.split()[0] for group in _ALIKE.split(",") for word in group.split()}
_NEGATIONS = {"no", "not", "isnt", "dont"}
_LINKS = {"of", "is", "in", "a", "an", "the", "to", "be", "any"}
FLAGS: dict[Tokens, bool] = {("yes",): True, ("true",): True, ("no",): False, ("false",): False}


@lru_cache(maxsize=1024)
def tokens_of(text: str) -> Tokens:
    plain = re.sub(r"(?<=\d),(?=\d{3})|'", "", normalise(text)).replace("-", " ")
    plain = _WAIST_AND_LENGTH.sub(r" waist \1 , length \2 ", re.sub(r'(?<=\d) ?"', " inch", plain))
    for said, written in _SPELLINGS:
        plain = said.sub(written, plain)
    return tuple(_SAME.get(token) or _size_or(token) for token in _TOKEN.findall(plain))


def _size_or(token: str) -> str:
    """A misspelt size as that size, and any other word as it is."""
    sizes = () if is_ordinary(token) else ("small", "medium", "large")
    alike = (size for size in sizes if size[:3] == token[:3] and OSA.distance(size, token) == 1)
    return _SAME[size] if (size := next(alike, None)) else token


def is_number(token: str) -> bool:
    return token[:1].isdigit()


@dataclass(frozen=True)
class Option:
    """One value of one of a product's features: "battery life", "4", "hour"."""

    feature: int
    label: Tokens
    value: Tokens
    unit: Tokens

    @property
    def key(self) -> str:
        return f"{self.feature}:{' '.join(self.value)}"

    @property
    def rank(self) -> float | None:
        """Its place on a scale of sizes, if it has one."""
        first = self.value[0]
        if first in SIZES:
            return SIZES.index(first)
        return next((float(token) for token in self.value if is_number(token)), None)


def places(option: Option, said: Tokens) -> Iterator[tuple[float, int, int]]:
    """Each score, start and end at which the option may have been said."""
    if option.value in FLAGS:
        yield from _flag_places(option, said)
        return
    for score, start, end in _value_places(option.value, said):
        support = _support(option, said, start, end)
        alone = said[start] if end - start == 1 else ""
        vague = alone in FILLER or alone == "1" or (len(alone) == 1 and alone.isalpha())
        if support or not vague or alone in SIZES:
            has_unit = bool(option.unit) and said[end : end + 1] == option.unit[:1]
            yield score + support, start, end + has_unit


def _value_places(value: Tokens, said: Tokens) -> Iterator[tuple[float, int, int]]:
    joined = "".join(value)
    for start, token in enumerate(said):
        for end in range(start + 1, min(start + len(value) + 1, len(said)) + 1):
            window = said[start:end]
            if window == value or ("".join(window) == joined and window[0] not in FILLER):
                yield 2 * len(window) + 1, start, end
            elif len(window) < len(value) and _is_part(window, value):
                yield 2 * len(window), start, end
        if not is_ordinary(token) and any(_resembles(token, part) for part in value):
            yield 1, start, start + 1
        elif token in COLOURS and token not in value and everyday("colours").covers(token, value):
            yield 0.5, start, start + 1


def _is_part(window: Tokens, value: Tokens) -> bool:
    if not any(window == value[n : n + len(window)] for n in range(len(value))):
        return False
    first = window[0]
    if len(window) > 1 or is_number(first) or first in SIZES:
        only_number = sum(map(is_number, value)) == 1 and window == value[-1:]
        return first == value[0] or only_number or not all(map(is_ordinary, window))
    # Beside a figure, a word is its unit, unless it comes first: "Runner 70 x 230cm".
    is_a_name = first == value[0] or not any(map(is_number, value))
    return is_a_name and not is_ordinary(first) and first not in OPTION_LABELS


def _resembles(said: str, written: str) -> bool:
    if said == written or min(len(said), len(written)) < 4 or said in COLOURS:
        return False
    return stem(said) == stem(written) or fuzz.ratio(said, written) >= 82


def _support(option: Option, said: Tokens, start: int, end: int) -> float:
    """How firmly the neighbouring words tie a value to this option's feature."""
    names = {stem(token) for token in option.label + option.unit}
    before = [token for token in said[max(start - 5, 0) : start] if token not in _LINKS]
    label = [token for token in option.label if token not in _LINKS]
    after = [stem(token) for token in said[end : end + 3] if token not in _LINKS]
    score = 0.0
    if option.label and said[:start][-len(option.label) :] == option.label:
        score += 3
    elif label and before[-len(label) :] == label:
        score += 2.5
    elif before and stem(before[-1]) in names:
        score += 1
    if after and after[0] in names:
        score += 1.5 + (len(after) > 1 and after[1] in names)
    return score


def _flag_places(option: Option, said: Tokens) -> Iterator[tuple[float, int, int]]:
    """A yes-or-no option is named by its label: "waterproof", "not waterproof", "waterproof no"."""
    label = [token[:6] for token in option.label]
    for start in range(len(said) if label else 0):
        size = len(label)
        if [token[:6] for token in said[start : start + size]] != label:
            size = next(
                (n for n in (1, 2) if "".join(said[start : start + n]) in _names(option)), 0
            )
        if not size:
            continue
        stated = FLAGS.get(said[start + size : start + size + 1])
        wanted = not negated(said, start, set()) if stated is None else stated
        if wanted == FLAGS[option.value]:
            yield 4, start, start + size + (stated is not None)


def _names(option: Option) -> set[str]:
    return {"".join(option.label), option.label[0], option.label[0] + "proof"}


def negated(said: Tokens, start: int, options: set[Option]) -> bool:
    skipped = (
        _LINKS | OPTION_LABELS | {"want", "need"} | {t for option in options for t in option.label}
    )
    before = [token for token in said[max(start - 4, 0) : start] if token not in skipped]
    if before[-1:] == ["no"]:
        # "No, the blue one" loses its comma in speech.
        return said[start - 1] == "no" and start > 1
    return bool(before) and before[-1] in _NEGATIONS | {"instead", "than", "from", "except"}

"""Order numbers, ticket numbers and postcodes, told apart by their cues and their shapes."""

import re
from collections.abc import Iterator
from functools import lru_cache

from recourse.understanding.values.calendar_dates import find_calendar_dates
from recourse.understanding.values.corrections import standing
from recourse.understanding.values.normal import Traced, trace
from recourse.understanding.values.references import TAIL, TICKET_KIND, is_a_whole_reference
from recourse.understanding.values.spans import Edit, before, replace, take
from recourse.understanding.values.spelling import LETTERED_POSTCODE, find_codes

# Each candidate is a guess at someone's order, so one line may not hold many.
MAX_CANDIDATES = 4

_THEN = (
    r"(?:\W{1,3}(?:number|no|num|id|code|is|s|was|it's|its|hash|would be|u[hm]+)\b){0,4}\W{0,4}$"
)
_ORDER_CUE = re.compile(rf"\b(?:order|purchase|receipt|invoice|confirmation|hash){_THEN}|# ?$")
_POSTCODE_CUE = re.compile(rf"\b(?:post(?:al)? ?code|zip(?:code)?|pin ?code|eircode|plz){_THEN}")
_TICKET_CUE = re.compile(r"\bticket(?:\W+(?:number|no|ref\w*|is))*\W*$")
_OTHER_CUE = re.compile(rf"\b(?:ending(?: in| with)?|card|phone|mobile|sku|born|birth){_THEN}")
_TICKET = re.compile(f"{TICKET_KIND}{TAIL}$")
_ORDER_SHAPE = re.compile(r"(?!XX)[A-Z]{1,5}\d{4,}[A-Z]?")
_SURE_POSTCODE = re.compile(LETTERED_POSTCODE)
_POSSIBLE_POSTCODE = re.compile(r"\d{4,9}|\d{4}[A-Z]{2}|[A-Z]\d\d[A-Z]\w{3}")
# An order number and a postcode, said in one breath.
_RUN_TOGETHER = re.compile(rf"([A-Z]{{1,5}}\d{{4,}}?)(\d{{5}}|{LETTERED_POSTCODE})")

_TWO_NUMBERS = re.compile(r"\D*?(?<![A-Za-z-])(?<![A-Z] )(\d{3,})\.?[\s,/;]+(\d{5,6})\D*")
_LETTERED_AND_NUMBER = re.compile(r"\W*([A-Za-z]{1,5}-?\d{3,})\s+(\d{5,6})\W*")
# With no digit, only capitals tell a reference from a word.
_LETTERS = r"([A-Z]{2,}(?:-[A-Z]+)+|[A-Z]{5,})\b(?![ -]?\d)"
_LETTERED_ORDER = re.compile(rf"\b[Oo]rder(?:\W+(?:number|no|ref|reference|is))*\W+{_LETTERS}")
_LETTERS_ALONE = re.compile(rf"\W*{_LETTERS}(?:\W*$|,.*)")

_CUED, _SHAPED, _POSSIBLE = range(3)


def spelled_codes(text: str) -> list[str]:
    """Each reference, and each code of three or more characters with a digit, in upper case."""
    return [code for _, code in _in_context(text)]


def ticket_numbers(text: str) -> list[str]:
    """The eight digits of each, whether it was typed, spelled out, or given without its prefix."""
    quoted = (
        code[-8:]
        for lead, code in _in_context(text)
        if _TICKET.search(code) or (_TICKET_CUE.search(lead) and re.fullmatch(TAIL, code))
    )
    return list(dict.fromkeys(quoted))


@lru_cache(maxsize=64)
def find_references(text: str) -> tuple[Edit, ...]:
    """Where each stands in the text as it was written, and how it is spelled."""
    traced = _without_dates(trace(text))
    codes = find_codes(text, traced)
    return tuple((traced.origin(code.span), code.text) for code in codes if code.is_reference)


def with_references_joined(text: str) -> str:
    """Each is then one word, however many it was spelled in."""
    return replace(text, find_references(text))


def order_numbers(text: str, asked: bool = False) -> list[str]:
    """Likely order numbers, best first. Unless `asked`, each needs a cue or a lettered prefix."""
    ranked = [found for said in _in_context(text) for found in _as_order(*said)]
    lettered = _LETTERED_ORDER.search(text) or (asked and _LETTERS_ALONE.fullmatch(text))
    return _best(ranked + ([(_CUED, lettered[1].replace("-", ""))] if lettered else []), asked)


def order_and_postcode(text: str) -> tuple[str, str] | None:
    """Two numbers side by side, which would otherwise be taken for one that is read in groups."""
    pair = _TWO_NUMBERS.fullmatch(text) or _LETTERED_AND_NUMBER.fullmatch(text)
    if pair is None or _POSTCODE_CUE.search(text[: pair.start(1)]):
        return None
    return pair[1].replace("-", "").upper(), pair[2]


def postcodes(text: str, asked: bool = False) -> list[str]:
    """Likely postcodes, best first. Unless `asked`, each needs a cue or a lettered shape."""
    return _best([found for said in _in_context(text) for found in _as_postcode(*said)], asked)


def _as_order(lead: str, code: str) -> list[tuple[int, str]]:
    if _POSTCODE_CUE.search(lead) or _OTHER_CUE.search(lead) or _SURE_POSTCODE.fullmatch(code):
        return []
    joined = _RUN_TOGETHER.fullmatch(code)
    is_shaped = (joined or _ORDER_SHAPE.fullmatch(code)) and not is_a_whole_reference(code)
    rank = _CUED if _ORDER_CUE.search(lead) else _SHAPED if is_shaped else _POSSIBLE
    return [(rank, code), (_POSSIBLE, joined[1])] if joined else [(rank, code)]


def _as_postcode(lead: str, code: str) -> list[tuple[int, str]]:
    readings = [code, code[:5]] if re.fullmatch(r"\d{9}", code) else [code]
    if _POSTCODE_CUE.search(lead):
        return [(_CUED, reading) for reading in readings]
    if joined := _RUN_TOGETHER.fullmatch(code):
        return [(_POSSIBLE, joined[2])]
    if _ORDER_CUE.search(lead) or _OTHER_CUE.search(lead):
        return []
    if _SURE_POSTCODE.fullmatch(code):
        return [(_SHAPED, code)]
    return [(_POSSIBLE, reading) for reading in readings if _POSSIBLE_POSTCODE.fullmatch(code)]


def _best(ranked: list[tuple[int, str]], asked: bool) -> list[str]:
    ordered = sorted(ranked, key=lambda candidate: candidate[0])
    codes = (code for rank, code in ordered if asked or rank != _POSSIBLE)
    return list(dict.fromkeys(codes))[:MAX_CANDIDATES]


def _in_context(original: str) -> Iterator[tuple[str, str]]:
    """Each code that stands, with the words that led up to it or to the slip that it repairs."""
    traced = _without_dates(trace(original))
    codes = find_codes(original, traced)
    kept, lead = set(standing(traced.text, codes)), None
    for code in codes:
        lead = before(traced.text, code.span[0]) if lead is None else lead
        if code in kept:
            yield lead, code.text
            lead = None


def _without_dates(traced: Traced) -> Traced:
    text = traced.text
    dates = (said.span for said in find_calendar_dates(text, day_first=True))
    # Bare digits may as well be a code, and "November" before more digits is a letter.
    plain = [
        (start, end)
        for start, end in dates
        if re.search("[a-z/]", text[start:end]) and not re.match(r" \d \d", text[end : end + 4])
    ]
    return Traced(take(text, plain), traced.origins)

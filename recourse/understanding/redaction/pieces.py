"""Hides a card number, code or birth date that is given a piece at a time.

Each piece is hidden as it comes, since a tracker cannot be rewritten afterwards. All that is
known of earlier turns is their redacted text, in which each hidden digit has left a dot.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from recourse.understanding.redaction.birth_dates import BIRTH_CUE, BIRTH_DATE, mask_birth_dates
from recourse.understanding.redaction.card_numbers import is_labelled_as_card, is_labelled_otherwise
from recourse.understanding.redaction.card_secrets import (
    CODE_CUE,
    REMOVED,
    remove_card_secrets,
)
from recourse.understanding.redaction.national_numbers import NATIONAL_CUE
from recourse.understanding.values.currencies import UNIT
from recourse.understanding.values.months import MONTH
from recourse.understanding.values.normal import Traced, normalise, trace
from recourse.understanding.values.spans import Edit, before, replace

TURNS_LOOKED_BACK = 8
DOT = "•"

_ENDING_DIGITS, _SHORTEST_CARD, _USUAL_CARD = 4, 13, 15
_FILLER = (
    r"(?:\W*\b(?:u[hm]+|erm?|oh|ok|okay|yes|yeah|sorry|and|then|next|the|rest|last|bit|part|digits"
    r"|it|it's|its|that's|is|are|was|in|of|year|month|day)\b){0,8}\W*"
)
_NOT_A_SUM = rf"(?![\d/]|[.,]\d\d?\b| ?{UNIT}| {MONTH}|st|nd|rd|th)"
_DIGITS = r"(?!\d+\.\d\d\b)\d+(?:[ ,.-]{1,3}\d+)*"
_RUN = rf"(?<![\w$£€₹/.-])(?P<run>{_DIGITS}){_NOT_A_SUM}"
_ANY_RUN, _OPENING_RUN = re.compile(_RUN), re.compile(_FILLER + _RUN)
_FOURS = re.compile(r"[2-6]\d{3}(?:[ -]\d{4}){1,2}")
_WHOLE_GROUP = re.compile(rf"{_FILLER}\d{{4}}\W*")
_LEFT_HANGING = r"(?:\W{1,4}(?:number|no|code|is|it's|was|u[hm]+|erm?)\b){0,4}\W*$"
_CARD_NAMED = r"\b(?:card|long) (?:number|no)"
_CARD_BEGUN = re.compile(rf"{_CARD_NAMED}(?:{_LEFT_HANGING}|\D{{1,12}}(?P<first>\d{{4}})\W*$)")
_SECRET = rf"(?:{CODE_CUE}|{NATIONAL_CUE})"
# "My PIN is" announces one. "Somebody used my PIN" does not.
_CODE_NAMED = re.compile(
    rf"(?:(?:^|[,.;\d] |\b(?:and|then|is|here's) )(?:my |the )?{_SECRET}|{_SECRET}(?: \w+)? is)"
    + _LEFT_HANGING
)
_CODE_BEGUN = re.compile(rf"{_SECRET}[^.!?]{{0,20}}\[removed\]\W*$")
_CODE_PIECE = re.compile(
    rf"{_FILLER}(?<![\d$£€₹.])"
    rf"(?P<run>(?:[a-z] ?[a-z] ?)?{_DIGITS}(?: ?[a-d]\b(?! \w))?){_NOT_A_SUM}"
)
_ONLY_REMOVED = re.compile(rf"{_FILLER}\[removed\]\W*")
_EXPIRY = re.compile(rf"{_FILLER}(?:exp\w*{_FILLER})?\d\d?[/ ]\d\d(?:\d\d)?\W*")
_ASKS_FOR_A_NUMBER = re.compile(r"order number|phone|post ?code|zip")
_ASKS_FOR_A_SUM = re.compile(r"how much|how many|amount|which one")
_ASKS_OF_A_RECORD = re.compile(rf"{_ASKS_FOR_A_SUM.pattern}|\bwhich\b")

_DAY_OR_YEAR = r"(?:'?\d{1,4}(?:st|nd|rd|th)?)"
_GAP = r"(?:[ ,./-]{1,3}(?:(?:of|the) ){0,2})"
_NUMBERS = rf"{_DAY_OR_YEAR}(?:{_GAP}{_DAY_OR_YEAR}){{0,5}}"
_DATE_PIECE = (
    rf"(?P<piece>{_NUMBERS}(?:{_GAP}{MONTH}(?:{_GAP}{_NUMBERS})?)?|{MONTH}(?:{_GAP}{_NUMBERS})?)"
    rf"(?!\w| ?{UNIT})"
)
_CUED_PIECE = re.compile(rf"{BIRTH_CUE}(?:\W{{1,4}}on\b)?{_FILLER}{_DATE_PIECE}")
_BARE_PIECE = re.compile(rf"{_FILLER}{_DATE_PIECE}\W*")
# After a name or an apology, and not after "on", "for" or "ending", which speak of a charge.
_CLOSING_PIECE = re.compile(
    rf"(?<! on)(?<! for)(?<! ending)(?<! from)(?<! at)(?<!\d)(?<! of)(?<! the)[ ,]+(?:the )?"
    rf"(?={MONTH} \d|\d){_DATE_PIECE}\W*$"
)
_BIRTH_NAMED = re.compile(rf"{BIRTH_CUE}(?: on)?{_LEFT_HANGING}")


@dataclass(frozen=True)
class Redacted:
    """`birth_piece` is the part of a birth date that was masked, if it was not a whole one."""

    text: str
    birth_date: date | None = None
    birth_piece: str | None = None


def may_hold_a_piece(text: str) -> bool:
    return re.search(rf"\d|\b{MONTH}", normalise(text)) is not None


def redact(
    text: str, earlier: Sequence[str], question: str, today: date, day_first: bool
) -> Redacted:
    """`earlier` holds the caller's last turns, already redacted; `question` is our last reply."""
    if not may_hold_a_piece(text):
        return Redacted(text)
    text = without_secrets(text, earlier, question)
    masked, born = mask_birth_dates(text, today, day_first)
    if masked != text:
        return Redacted(masked, born[-1] if born else None)
    traced, last = trace(text), normalise(earlier[-1]) if earlier else ""
    if BIRTH_DATE in last and _ASKS_OF_A_RECORD.search(question.lower()):
        last = ""  # That date was whole, since they have been verified.
    awaited = re.search(BIRTH_CUE, question.lower()) or _BIRTH_NAMED.search(last)
    piece = _CUED_PIECE.search(traced.text)
    if awaited and not piece:
        piece = _BARE_PIECE.fullmatch(traced.text) or _CLOSING_PIECE.search(traced.text)
    if not piece:
        return Redacted(text)
    start, end = traced.origin(piece.span("piece"))
    return Redacted(text[:start] + BIRTH_DATE + text[end:], birth_piece=text[start:end])


def without_secrets(text: str, earlier: Sequence[str], question: str = "") -> str:
    """As `remove_card_secrets`, for a number or code that began in an earlier turn too."""
    said = [normalise(turn) for turn in earlier[-TURNS_LOOKED_BACK:]]
    traced = trace(remove_card_secrets(text))
    edits = (
        _code_piece(traced, said, question.lower())
        or _next_card_piece(traced, said)
        or _first_card_piece(traced, question.lower())
    )
    shown = [(traced.origin(span), hidden) for span, hidden in edits]
    # With the number's end in place, a code that follows it is seen for what it is.
    return remove_card_secrets(replace(remove_card_secrets(text), shown))


def _code_piece(traced: Traced, said: list[str], question: str) -> list[Edit]:
    piece = _CODE_PIECE.match(traced.text)
    if piece is None or not said:
        return []
    is_all = not traced.text[piece.end() :].strip(" .,!")
    awaited = _CODE_NAMED.search(said[-1]) or (is_all and _goes_on(piece["run"], said, question))
    return [(piece.span("run"), REMOVED)] if awaited else []


def _goes_on(run: str, said: list[str], question: str) -> bool:
    """Whether bare digits carry on a national number, or are the code after a card number."""
    begun = [turn for turn in said if not _ONLY_REMOVED.fullmatch(turn)][-1:]
    if begun and re.search(NATIONAL_CUE, begun[0]):
        return len(said) - said.index(begun[0]) < _ENDING_DIGITS and bool(
            _CODE_BEGUN.search(begun[0]) or _CODE_NAMED.search(begun[0])
        )
    number = [turn for turn in said[-2:] if not _EXPIRY.fullmatch(turn)][-1:]
    after_number = number and re.search(r"card ending \d{4}\W*(?:exp.{0,20})?$", number[0])
    dotted = any(DOT in turn for turn in said) or not _ASKS_FOR_A_SUM.search(question)
    return bool(after_number and dotted and len(_digits(run)) == _ENDING_DIGITS - 1)


def _next_card_piece(traced: Traced, said: list[str]) -> list[Edit]:
    so_far, piece = _card_digits_so_far(said), _OPENING_RUN.match(traced.text)
    if so_far is None or piece is None:
        return []
    digits = _digits(piece["run"])
    if so_far == 0 and len(digits) == _ENDING_DIGITS:
        return []  # As far as anyone can tell yet, this is how the card ends.
    if so_far + len(digits) < _USUAL_CARD:
        return _dotted(piece) if len(digits) > 1 else []
    ending = digits[: max(_USUAL_CARD + 1 - so_far, 0)][-_ENDING_DIGITS:]
    return [(piece.span("run"), f"card ending {ending}" if len(ending) == 4 else REMOVED)]


def _card_digits_so_far(said: list[str]) -> int | None:
    """None unless the turns just before have begun a card number, and not finished it."""
    count = 0
    for turn in reversed(said):
        if DOT in turn:
            count += turn.count(DOT)
        elif begun := _CARD_BEGUN.search(turn):
            count += len(begun["first"] or "")
            return count if count < _USUAL_CARD else None
        elif _WHOLE_GROUP.fullmatch(turn) and _is_begun_before(turn, said):
            count += _ENDING_DIGITS
        else:
            break
    return count if 0 < count < _USUAL_CARD else None


def _is_begun_before(turn: str, said: list[str]) -> bool:
    at = said.index(turn)
    return at > 0 and _CARD_BEGUN.search(said[at - 1]) is not None


def _first_card_piece(traced: Traced, question: str) -> list[Edit]:
    for run in _ANY_RUN.finditer(traced.text):
        lead, count = before(traced.text, run.start()), len(_digits(run["run"]))
        if is_labelled_otherwise(lead) or not _ENDING_DIGITS < count < _SHORTEST_CARD:
            continue
        named = re.search(rf"{_CARD_NAMED}\D{{1,20}}$", lead) and "ending" not in lead
        in_fours = _FOURS.fullmatch(run["run"]) and (
            is_labelled_as_card(lead)
            or not (_ASKS_FOR_A_NUMBER.search(question) or traced.text[run.end() :].strip(" .,-"))
        )
        if named or (in_fours and not re.search(r"\bend(?:s|ing)\b\D{0,8}$", lead)):
            return _dotted(run)
    return []


def _dotted(run: re.Match[str]) -> list[Edit]:
    return [(run.span("run"), re.sub(r"\d", DOT, run["run"]))]


def _digits(run: str) -> str:
    return re.sub(r"\D", "", run)

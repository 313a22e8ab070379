"""Tells a full card number from other long runs of digits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from recourse.understanding.values.spans import Span, before, take

_LENGTHS = (16, 15, 19, 18, 17, 14, 13)  # the commonest first
_SHORTEST_IBAN = 15
_PRINTED_GROUPS = ((4, 4, 4, 4), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3), (4, 4, 4, 2), (4, 4, 4, 1))
_PAUSE = r"[ ,._/*-]{1,3}(?:(?:dash|hyphen|space|then|and then|u[hm]+|erm?)[ ,.]{1,3})?"
_RUN = re.compile(rf"\d+(?:{_PAUSE}\d+)*")
_GROUP = re.compile(r"\d+")
_CARD_CUE = re.compile(
    r"\b(?:card|visa|mastercard|amex|rupay|maestro|debit|credit|pan|cc)\b[^\d.!]{0,25}$"
)
_OTHER_CUE = re.compile(
    r"(?:\b(?:order|phone|mobile|tracking|sku|reference|ref|call me|whatsapp"
    r"|parcel|package|consignment|shipment|waybill|awb|iban|invoice)\b"
    r"(?: (?:number|no|id|code|is|on|at))*[ .:#]{0,4}|\+ ?|\bplus |#)$"
)
_IBAN = re.compile(r"\b[a-z]{2}\d\d(?: ?[a-z0-9]{4}){2,7}(?: ?\d{1,3})?\b")
_DATE_OR_AMOUNT = re.compile(
    r"\b\d\d?[/.-]\d\d?[/.-]\d{4}\b|\b\d{4}-\d\d-\d\d\b"
    r"|\b\d{1,3}(?:,\d{2,3})*,\d{3}\b|(?<!\d\.)\b\d+\.\d\d\b(?!\.\d)"
)


@dataclass(frozen=True, slots=True)
class CardNumber:
    digits: str
    group_sizes: tuple[int, ...]
    span: Span


def is_labelled_as_card(lead: str) -> bool:
    return _CARD_CUE.search(lead) is not None and not lead.endswith("ending ")


def is_labelled_otherwise(lead: str) -> bool:
    return _OTHER_CUE.search(lead) is not None


def find_certain_card_numbers(text: str) -> Iterator[CardNumber]:
    """Those that are called a card's, or pass its check and are called nothing else."""
    for number in find_card_numbers(text):
        lead = before(text, number.span[0])
        is_whole = not re.search(r"\d\W{0,3}$", lead) and not re.match(
            r"\d", text[number.span[1] :]
        )
        passes = is_whole and _is_valid(number.digits) and not is_labelled_otherwise(lead)
        if passes or is_labelled_as_card(lead):
            yield number


def find_card_numbers(text: str) -> Iterator[CardNumber]:
    """Numbers in a normalised text. A run may hold a date or a code too, so each group is tried."""
    text = take(text, _ibans(text))
    for run in _RUN.finditer(text):
        groups = list(_GROUP.finditer(text, *run.span()))
        lead, at = before(text, run.start()), 0
        while at < len(groups) and len(run[0]) >= min(_LENGTHS):
            candidates = list(_candidates(text, groups[at : at + max(_LENGTHS)]))
            number = _likeliest(candidates, lead, opens_run=at == 0) if candidates else None
            if number:
                yield number
            at += len(number.group_sizes) if number else 1


def _ibans(text: str) -> Iterator[Span]:
    """Told by their check digits. A word may follow one, so each shorter length is tried too."""
    for match in _IBAN.finditer(text):
        for group in reversed(list(re.finditer(r"\w+", match[0]))):
            code = match[0][: group.end()].replace(" ", "")
            figures = "".join(str(int(character, 36)) for character in code[4:] + code[:4])
            if len(code) >= _SHORTEST_IBAN and int(figures) % 97 == 1:
                yield match.start(), match.start() + group.end()
                break


def _candidates(text: str, groups: list[re.Match[str]]) -> Iterator[CardNumber]:
    sizes = tuple(len(group[0]) for group in groups)
    counts = {total: count for count, total in enumerate(accumulate(sizes), 1)}
    for count in filter(None, map(counts.get, _LENGTHS)):
        span = groups[0].start(), groups[count - 1].end()
        if not _DATE_OR_AMOUNT.search(text[slice(*span)]):
            yield CardNumber("".join(group[0] for group in groups[:count]), sizes[:count], span)


def _likeliest(candidates: list[CardNumber], lead: str, opens_run: bool) -> CardNumber | None:
    valid = [n for n in candidates if (opens_run or n.group_sizes[0] >= 4) and _is_valid(n.digits)]
    if is_labelled_otherwise(lead):
        # People do paste their card into the wrong answer.
        return next((number for number in valid if len(number.digits) in (15, 16)), None)
    printed = [number for number in candidates if number.group_sizes in _PRINTED_GROUPS]
    is_cued = is_labelled_as_card(lead)
    said = [number for number in candidates if opens_run and (is_cued or _is_dictated(number))]
    return next(iter(valid + printed + said), None)


def _is_dictated(number: CardNumber) -> bool:
    """Longer than a phone number, and given whole or a few digits at a time."""
    sizes = number.group_sizes
    return len(number.digits) >= 15 and (len(sizes) == 1 or max(sizes) <= 4)


def _is_valid(digits: str) -> bool:
    """Whether it starts as payment cards do and passes Luhn's check."""
    values = [int(digit) for digit in reversed(digits)]
    total = sum(values[::2]) + sum(sum(divmod(2 * value, 10)) for value in values[1::2])
    return digits[0] in "23456" and total % 10 == 0

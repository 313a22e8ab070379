"""Joins letters and digits, typed or spelled out, into codes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from recourse.understanding.values.currencies import MONEY_WORDS, UNIT
from recourse.understanding.values.normal import Traced
from recourse.understanding.values.references import TAIL, references_among
from recourse.understanding.values.spans import Span, before
from recourse.understanding.values.vocabulary import words

LETTERED_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]?\d[A-Z]{2}|[A-Z]\d[A-Z]\d[A-Z]\d"


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    span: Span
    is_reference: bool = False


_SAID_LETTERS = words("""
    alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike
    november oscar papa quebec romeo sierra tango uniform victor whiskey whisky xray x-ray yankee
    zulu zed zee dee jay kay vee cee
""")
_LETTERS = {word: word[0] for word in _SAID_LETTERS} | {"ess": "s", "aitch": "h"}
# Among letters, it looks like a pronoun, and so has been left in words.
_AS_A_DIGIT = {"one": "1"}
_SHORT_WORDS = MONEY_WORDS | words("""
    am an and are as at be but buy by can did do er erm for get got had has hey hi hm hmm how id
    if in is it its me my no not now num of off oh ok old on one or our out pay pin pls ref see
    sku so the to too try uh um up us use was we yes yep you zip new bag box dob may
""")
_PIECE = re.compile(
    r"(?P<w>double[ -](?:u|you)\b)|double (?P<twice>[a-z])\b|x-ray"
    r"|(?P<glossed>[a-z]) (?:as in|for|like) (?!an?\b|the\b|my\b|order\b)[a-z]{3,}"
    r"|\d+(?:[.,]\d{1,3}\b)+|[a-z0-9]+(?:'[a-z]+)?"
)
_LINK = re.compile(r"[ ,.#/_-]{0,3}(?:(?:dash|hyphen|slash|space|u[hm]+)[ ,.]{1,3})?")
_PREFIX = re.compile(r"(?!order)[a-z]{2,5}-(?:[a-z]{1,4}-?)?\d")
_CALLED_A_REFERENCE = re.compile(r"(?<!order )\b(?:reference|ref|case)(?:\W+(?:number|no|is))*\W*$")
_POSTCODE_HALF = re.compile(r"\b[a-z]{1,2}\d[a-z\d]? $")
_MONEY_BEFORE, _MONEY_AFTER = re.compile(rf"{UNIT}\.? ?$"), re.compile(rf" ?{UNIT}")
# No code is longer, so no more pieces than this bear on where one ends.
_REACH = 20


def find_codes(original: str, traced: Traced) -> list[Code]:
    """Each reference, and each run of three or more that holds a digit and is not money."""
    text = traced.text
    return [
        code
        for run in _linked(text, _pieces(original, traced))
        for code in _split(text, run)
        if code.is_reference
        or (len(code.text) >= 3 and not code.text.isalpha() and not _is_money(text, code.span))
    ]


def _is_money(text: str, span: Span) -> bool:
    return bool(_MONEY_BEFORE.search(before(text, span[0], 8)) or _MONEY_AFTER.match(text, span[1]))


def _pieces(original: str, traced: Traced) -> Iterator[Code]:
    """The words that can be part of a code. All those of a reference are one piece."""
    matches = list(_PIECE.finditer(traced.text))
    references = list(_references(traced.text, matches))
    opened = {reference.span[0]: reference for reference in references}
    named = [None, *map(_letters_named, matches), None]
    for match, letter_before, letter_after in zip(matches, named, named[2:], strict=False):
        if match.start() in opened:
            yield opened[match.start()]
        elif not any(start < match.start() < end for start, end in (r.span for r in references)):
            written = original[slice(*traced.origin(match.span()))]
            if match[0] in _AS_A_DIGIT and letter_before and letter_after:
                yield Code(_AS_A_DIGIT[match[0]], match.span())
            elif (letters := _letters_named(match)) or _stands_for_itself(match, written):
                yield Code((letters or match[0]).upper(), match.span())


def _references(text: str, matches: list[re.Match[str]]) -> Iterator[Code]:
    said = (
        Code((_letters_named(match) or _AS_A_DIGIT.get(match[0], match[0])).upper(), match.span())
        for match in matches
        if not _LINK.fullmatch(f"{match[0]} ")
    )
    for run in _linked(text, said):
        for places in references_among([word.text for word in run]):
            yield _joined(run[places.start : places.stop], is_reference=True)


def _linked(text: str, pieces: Iterable[Code]) -> Iterator[list[Code]]:
    run: list[Code] = []
    for piece in pieces:
        if run and not _LINK.fullmatch(text, run[-1].span[1], piece.span[0]):
            yield run
            run = []
        run.append(piece)
    if run:
        yield run


def _letters_named(match: re.Match[str]) -> str | None:
    """By "double u", "b for bravo" or "bravo"."""
    if match["w"]:
        return "w"
    if match["twice"]:
        return match["twice"] * 2
    return match["glossed"] or _LETTERS.get(match[0])


def _stands_for_itself(match: re.Match[str], written: str) -> bool:
    word, text = match[0], match.string
    lead, after = before(text, match.start(), 6), text[match.end() : match.end() + 3]
    if re.fullmatch(r"\d\d?(?:st|nd|rd|th)", word):
        return bool(_POSTCODE_HALF.search(lead))
    if not word.isalpha():
        return word.isalnum()
    if word == "a" and re.search(r"\b[a-z] $", lead):
        return True
    if word in ("a", "i"):
        return not re.match(r" [a-z]{2}| \d\d" if written == "a" else " [a-z]{2}", after)
    if len(word) == 1 or _PREFIX.match(text, match.start()):
        return True
    is_initials = len(word) == 2 or (len(word) == 3 and written.isupper())
    return word not in _SHORT_WORDS and (is_initials or not re.search("[aeiouy]", word))


def _split(text: str, run: list[Code]) -> Iterator[Code]:
    # The end of a reference, by itself.
    if re.fullmatch(TAIL, _spelling(run)) and all(len(piece.text) == 1 for piece in run):
        yield _joined(run)
        return
    start = 0
    for end in range(1, len(run) + 1):
        left, right = run[max(start, end - _REACH) : end], run[end : end + _REACH]
        if not right or _ends_between(text, left, right):
            yield _joined(run[start:end], is_reference=run[end - 1].is_reference)
            start = end


def _ends_between(text: str, left: list[Code], right: list[Code]) -> bool:
    """Whether one code ends and another begins here, rather than the speaker drawing breath."""
    gap = text[left[-1].span[1] : right[0].span[0]]
    if left[-1].is_reference:
        return gap != "-"
    if not gap.endswith((" ", ",", "#")) or "-" in gap:
        return False
    said, paused = _spelling(left), bool(gap.strip(" "))
    if right[0].is_reference:  # Only its prefix belongs to it, and its end alone has none.
        return not said.isalpha() or re.fullmatch(TAIL, right[0].text) is not None
    if said.isalpha():
        # Letters are spelled singly, so a longer piece beside them is another word.
        letters = "[A-Z]" if len(left[-1].text) > 1 else "[A-Z]{2}"
        return re.match(letters, right[0].text) is not None
    if re.fullmatch(LETTERED_POSTCODE, said):
        return True
    if len(said) < 4 or not said[-4:].isdigit():
        return False
    if right[0].text[0].isalpha():
        # A case service's own references may have any shape.
        is_spelled = len(left[-1].text) == len(right[0].text) == 1
        is_called_one = _CALLED_A_REFERENCE.search(before(text, left[0].span[0]))
        return (len(said) > 4 or paused) and not (is_spelled and is_called_one)
    if paused:
        return len(said) >= 5 and len(_spelling(_until_pause(text, right))) >= 4
    return len(left[-1].text) >= 5 and len(right[0].text) >= 4


def _until_pause(text: str, pieces: list[Code]) -> list[Code]:
    for count, (piece, then) in enumerate(pairwise(pieces), 1):
        if text[piece.span[1] : then.span[0]].strip(" -"):
            return pieces[:count]
    return pieces


def _joined(pieces: list[Code], *, is_reference: bool = False) -> Code:
    return Code(_spelling(pieces), (pieces[0].span[0], pieces[-1].span[1]), is_reference)


def _spelling(pieces: list[Code]) -> str:
    return "".join(piece.text for piece in pieces)

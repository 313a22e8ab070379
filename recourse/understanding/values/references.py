"""The shape of the references that we give out, by which one is known however it is spelled."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

TAIL = "[0-9A-F]{8}"
TICKET_KIND = "(?:DSK|RDK)"
_KIND = f"(?:DSP|BLK|RMA|R?SUB|{TICKET_KIND})"
_CUE = "(?:TICKET|CASE|REFERENCE|REF)(?:NUMBER|NO|REFERENCE|REF|IS)*"
_SPELLED = re.compile(f"(?:{_CUE}(?={TAIL})|(?={_KIND}))(?P<code>{_KIND}?{TAIL})")


def is_a_reference(code: str) -> bool:
    """Whether letters and digits are in the shape of a case's, a ticket's or a submission's."""
    return re.fullmatch(rf"[A-Z0-9]{{1,8}}?{_KIND}\w{{4,}}", code) is not None


def is_a_whole_reference(code: str) -> bool:
    return re.search(f"{_KIND}{TAIL}$", code) is not None


def references_among(words: Sequence[str]) -> Iterator[range]:
    """The places of the words that spell each, less its company's prefix.

    The shape is so narrow that any word may be a part: "A" is then no article, and "CAD" no money.
    """
    starts = {offset: at for at, offset in enumerate(accumulate(map(len, words), initial=0))}
    for found in _SPELLED.finditer("".join(words)):
        if {found.start(), *found.span("code")} <= starts.keys():
            first, end = (starts[offset] for offset in found.span("code"))
            # A case service may give out longer ones.
            goes_on = [*map(len, words[end - 1 : end + 1])] == [1, 1] and words[end].isdigit()
            if not goes_on:
                yield range(first, end)

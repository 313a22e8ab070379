"""Slips of the keys in the few words that we look out for."""

from collections.abc import Iterable

from rapidfuzz.distance import OSA

_SHORTEST_TO_LOSE_A_LETTER = 5


def as_meant(word: str, among: Iterable[str]) -> str:
    """Mends a letter dropped, doubled or swapped inside one of these words: "corect", "rigth".

    Never a wrong letter, or a lost end, since those make other words: "black", "gran".
    """
    for meant in sorted(each for each in among if each[0] == word[:1]):
        is_long = len(meant) >= _SHORTEST_TO_LOSE_A_LETTER
        is_swapped = sorted(word) == sorted(meant)
        is_dropped = is_long and len(word) < len(meant) and word[-1] == meant[-1]
        is_doubled = is_long and len(word) > len(meant) and {*word} == {*meant}
        if (is_swapped or is_dropped or is_doubled) and OSA.distance(word, meant) == 1:
            return meant
    return word

"""Keys under which to file a name as heard, so that it is found without reading every other.

Whenever `name_matches(heard, first, last)`, `keys_of(heard)` shares a key with
`keys_matching(first, last)`. So each rule in `likeness` has a counterpart here.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, product

import jellyfish

from recourse.understanding.identity.likeness import (
    BLURRED,
    MAX_LETTERS,
    divisions,
    family_forms,
    name_words,
    sound_of,
)

_KEY_LETTERS = 4
# A longer sound would have too many keys, and shares one with all that are long enough to match.
_LONGEST_KEYED, _SHORTEST_LIKE_A_LONGER = 15, 12


def keys_of(heard: str) -> set[str]:
    said = name_words(heard)
    return _divided_keys(said) | _whole_keys("".join(said))


def keys_matching(first_name: str, last_name: str) -> set[str]:
    """Finds every name that could be taken for this customer's."""
    given, family = name_words(first_name), name_words(last_name)
    if not (given and family):
        return {key for whole in _with_swaps("".join(given + family)) for key in _whole_keys(whole)}
    return _paired({"".join(given), *_with_swaps(given[0])}, family_forms(family))


def keys_resembling(heard: str) -> set[str]:
    """Finds this name and its mishearings, whether or not it is anybody's."""
    said = name_words(heard)
    keys = _divided_keys(said) | {_consonants("".join(said))}
    return keys | keys_matching(said[0], said[-1]) if len(said) > 1 else keys


def _divided_keys(said: list[str]) -> set[str]:
    if len("".join(said)) > MAX_LETTERS:
        return set()
    return {key for given, family, _ in divisions(said) for key in _paired([given], [family])}


def _whole_keys(name: str) -> set[str]:
    """For a customer with one name. One slip in it spares either its start or its end."""
    sound = sound_of(name)
    return {_consonants(name), f"{sound[:3]}-{sound[-1:]}", f"{sound[:1]}-{sound[-3:]}"}


def _paired(givens: Iterable[str], families: Iterable[str]) -> set[str]:
    family_keys = {key for family in families for key in _family_keys(family)}
    return {f"{ends} {key}" for ends, key in product(set(map(_ends, givens)), family_keys)}


def _ends(given: str) -> str:
    sound = sound_of(given)
    return re.sub("[eiou]", "a", sound[0]) + re.sub("[eiour]", "a", sound[-1])


def _family_keys(family: str) -> Iterator[str]:
    sound = sound_of(family)
    yield _consonants(family)
    if len(family) < 4:
        return
    if len(sound) <= _LONGEST_KEYED:
        # Sounds that are 85% alike differ by at most 6 in 23 of either's letters.
        yield from _openings(sound, dropped=len(sound) * 6 // 23)
    if len(sound) >= _SHORTEST_LIKE_A_LONGER:
        yield "LONG"
    if len(family) >= 5:
        yield from _openings(family, dropped=1)
        yield f"={jellyfish.metaphone(family)}"
    if len(sound) >= 6:
        # With one strand more than there may be slips, some strand has none.
        blurred, strands = sound.translate(BLURRED), len(sound) // 8 + 1
        yield from (f"{len(sound)}.{n}{blurred[n::strands]}" for n in range(strands))


def _openings(word: str, dropped: int) -> Iterator[str]:
    """Each way in which the word could begin, once it has lost up to `dropped` letters."""
    for size in {min(_KEY_LETTERS, len(word) - lost) for lost in range(dropped + 1)}:
        yield from map("".join, combinations(word[: size + dropped], size))


def _consonants(word: str) -> str:
    """What is left whatever happens to vowels, glides and a final "r"."""
    return "#" + re.sub("[aeiouw]", "", sound_of(word)).rstrip("r")


def _with_swaps(word: str) -> set[str]:
    swaps = range(len(word) - 1) if len(word) > 4 else ()
    return {word, *(word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in swaps)}

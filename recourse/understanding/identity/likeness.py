"""Whether two names are one, allowing for how transcribers and people spell them.

A rule that widens `name_matches` needs its counterpart in `name_keys`.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import jellyfish
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Hamming

from recourse.understanding.identity.lexicon import PARTICLES, TITLES
from recourse.understanding.values.normal import fold

MAX_EXTRA_NAMES = 2
MAX_LETTERS = 80

_SAME_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"ph|v", "f"),
        (r"c(?=[eiy])|z", "s"),
        (r"ch(?=[rl])|ck|q|c(?!h)", "k"),
        (r"x", "ks"),
        (r"(?<=[^cs])h", ""),
        (r"ee|ie$|ey$|y", "i"),
        (r"oo|ou", "u"),
        (r"(?<=....[aeiou][^aeiou])e$|(?<=^.nn)e$", ""),
        (r"(.)\1+", r"\1"),
    )
]
# What a phone line blurs: voicing, and one vowel from another.
BLURRED = str.maketrans("gdbweiou", "ktpfaaaa")


def name_matches(spoken: str, first_name: str, last_name: str) -> bool:
    """Whether both of a customer's names were said, in either order, with at most two more."""
    said, given, family = name_words(spoken), name_words(first_name), name_words(last_name)
    if not said or len("".join(said)) > MAX_LETTERS:
        return False
    if not (given and family):
        return _same_given_name("".join(said), "".join(given + family))
    return any(
        _is_given(first, given, alone=not extra) and _is_family(last, family)
        for first, last, extra in divisions(said)
    )


def could_be_same_name(a: str, b: str) -> bool:
    """Whether two spoken names might be one person's. It errs towards yes."""
    shorter, longer = sorted((name_words(a)[:8], name_words(b)[:8]), key=len)
    if not shorter:
        return False
    if _resembles("".join(shorter), "".join(longer), 85):
        return True
    if len(shorter) == 1:
        return name_matches(shorter[0], longer[0], longer[-1]) or _among(shorter[0], longer)
    shared = sum(_among(word, longer) for word in shorter if word not in PARTICLES)
    return shared >= 2 or name_matches(a, *_ends(b)) or name_matches(b, *_ends(a))


def _ends(name: str) -> tuple[str, str]:
    words = name_words(name)
    return words[0], words[-1]


def _among(word: str, words: list[str]) -> bool:
    return any(_resembles(word, other, 72) or _same_family_name(word, other) for other in words)


def _resembles(a: str, b: str, score: int) -> bool:
    return max(fuzz.ratio(a, b), fuzz.ratio(sound_of(a), sound_of(b))) >= score


def name_words(name: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+", fold(name).replace("'", ""))
    return [word for word in words if word not in TITLES] or words


def divisions(said: list[str]) -> Iterator[tuple[str, str, int]]:
    """Each way to take the words as a given and a family name, with the count left over.

    The given name leads, or directly follows a leading family name. A middle name is often a
    parent's or a spouse's, so it never stands for the given name.
    """
    count = len(said)
    for split in range(1, count):
        lead = "".join(said[:split])
        for start in range(split, min(count, split + MAX_EXTRA_NAMES + 1)):
            for end in range(start + 1, count + 1):
                extra = count - split - (end - start)
                if extra <= MAX_EXTRA_NAMES:
                    yield lead, "".join(said[start:end]), extra
                    if start == split:
                        yield "".join(said[start:end]), lead, extra
    if count == 1:
        for split in range(2, len(said[0]) - 1):
            yield said[0][:split], said[0][split:], 0
            yield said[0][split:], said[0][:split], 0


def _is_given(heard: str, given: list[str], alone: bool) -> bool:
    """The first of two given names will do, unless another was said in place of the second."""
    if len(given) == 1:
        return _same_given_name(heard, given[0])
    return sound_of(heard) == sound_of("".join(given)) or (
        alone and _same_given_name(heard, given[0])
    )


def _is_family(heard: str, family: list[str]) -> bool:
    return any(_same_family_name(heard, form) for form in family_forms(family))


def family_forms(family: list[str]) -> set[str]:
    return {"".join(family), *(word for word in family if word not in PARTICLES)}


def _same_given_name(a: str, b: str) -> bool:
    """Strict about the ends, where relatives differ: Mario and Maria, Priya and Riya."""
    x, y = sound_of(a), sound_of(b)
    if x == y or (len(a) > 4 and sorted(a) == sorted(b) and OSA.distance(a, b) == 1):
        return True
    if _differ_by_a_silent_r(x, y):
        return True
    if min(len(x), len(y)) < 5 or (x[0], x[-1]) != (y[0], y[-1]):
        return False
    is_long = max(len(x), len(y)) >= 7
    same_consonants = re.sub("[aeiou]", "a", x) == re.sub("[aeiou]", "a", y)
    return (is_long and OSA.distance(x, y) == 1) or (
        same_consonants and (is_long or x[1] == y[1] or len(x) > 5)
    )


def _differ_by_a_silent_r(*sounds: str) -> bool:
    """Many accents say a final "er" as "a", so Anita is written down as "Aneeter"."""
    without, with_r = sorted(sounds, key=lambda sound: sound.endswith("r"))
    if not (with_r.endswith("er") and without.endswith("a")):
        return False
    x, y = (re.sub("[ae]i", "i", stem) for stem in (with_r[:-2], without[:-1]))
    return x == y


def _without_glides(sound: str) -> str:
    """Quick speech runs the vowels on either side of a "y" or a "w" into one."""
    return re.sub(r"([aeiou])[iw][aeiou]", r"\1", sound)


def _same_family_name(a: str, b: str) -> bool:
    x, y = sound_of(a), sound_of(b)
    if x == y:
        return True
    if min(len(a), len(b)) < 4:
        return False
    if _differ_by_a_silent_r(x, y):
        return True
    if min(len(x), len(y)) >= 5 and _without_glides(x) == _without_glides(y):
        return True
    if fuzz.ratio(x, y) >= 85 or (min(len(a), len(b)) >= 5 and OSA.distance(a, b) == 1):
        return True
    if (
        min(len(a), len(b)) >= 5
        and a.isascii()
        and jellyfish.metaphone(a) == jellyfish.metaphone(b)
    ):
        return True
    slips = Hamming.distance(x.translate(BLURRED), y.translate(BLURRED))
    return len(x) == len(y) >= 6 and slips <= len(x) // 8


@lru_cache(maxsize=1024)
def sound_of(word: str) -> str:
    for spelling, sound in _SAME_SOUNDS:
        word = spelling.sub(sound, word)
    return word

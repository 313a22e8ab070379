import random
import string

from recourse.understanding.identity import could_be_same_name, name_matches
from recourse.understanding.identity.name_keys import keys_matching, keys_of, keys_resembling

ONSETS = [*"bcdfghjklmnprstvwxyzñ", "", "ch", "ph", "th", "sh", "kr", "wr", "kn", "qu", "ll"]
RHYMES = [*"aeiouy", "ee", "oo", "ai", "ia", "owa", "er", "an", "ick", "ough", "ie", "ey", "ar"]
SLIPS = ["a er", "er a", "ph f", "k c", "c s", "t d", "b p", "w v", "ee y", "ks x", "owa o", "i ai"]


def word(chance, longest=9):
    syllables = min(longest, chance.choice([1, 2, 2, 2, 3, 3, 4, 6, 9]))
    return "".join(chance.choice(ONSETS) + chance.choice(RHYMES) for _ in range(syllables))


def name(chance):
    return " ".join(word(chance) for _ in range(chance.choice([1, 1, 1, 1, 2])))


def misspelt(chance, text):
    for _ in range(chance.choice([0, 1, 1, 2, 4])):
        n, letter = chance.randrange(len(text) + 1), chance.choice(string.ascii_lowercase)
        text = chance.choice(
            [
                text[:n] + text[n + 1 :],
                text[:n] + letter + text[n:],
                text[:n] + letter + text[n + 1 :],
                text[:n] + text[n : n + 2][::-1] + text[n + 2 :],
                text.replace(*chance.choice(SLIPS).split()),
                text.replace(*chance.sample("aeiou", 2)),
            ]
        )
    return text


def misheard(chance, first, last):
    parts = [misspelt(chance, first), misspelt(chance, last)]
    if chance.random() < 0.2:
        parts.reverse()
    if chance.random() < 0.2:
        parts.insert(chance.randrange(3), chance.choice(["Dr", "de", word(chance)]))
    return chance.choice([" ", " ", " ", "-", ""]).join(parts)


def test_a_name_is_found_for_every_customer_whom_it_matches():
    chance, matches = random.Random(1), 0
    for _ in range(1200):
        first, last = name(chance), name(chance) if chance.random() < 0.9 else ""
        theirs = keys_matching(first, last)
        for heard in {misheard(chance, first, last) for _ in range(6)}:
            if name_matches(heard, first, last):
                matches += 1
                assert keys_of(heard) & theirs, (heard, first, last)
    assert matches > 2000


def test_a_name_finds_itself_and_what_would_pass_for_it():
    chance = random.Random(2)
    for _ in range(400):
        first, last = word(chance), word(chance)
        heard = misheard(chance, first, last)
        assert keys_of(heard) & keys_resembling(heard)
        if name_matches(heard, first, last):
            assert keys_of(heard) & keys_resembling(f"{first} {last}")


def test_hardly_any_other_name_is_found():
    chance = random.Random(3)
    names = [f"{word(chance, 3)} {word(chance, 3)}" for _ in range(300)]
    filed = {other: keys_of(other) for other in names}
    needless = [
        other
        for heard, keys in ((heard, keys_resembling(heard)) for heard in names)
        for other in names
        if not keys.isdisjoint(filed[other]) and not could_be_same_name(heard, other)
    ]
    assert len(needless) < len(names) ** 2 / 200

"""The tables in data/names, which link what people call a thing to what its record says."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from recourse.project import PROJECT_ROOT
from recourse.understanding.resolving.words import find_words, is_ordinary, words_of

Phrase = tuple[str, ...]

_LONGEST_PHRASE = 3
# Statements run words together, so a long enough one is found inside another.
_FOUND_INSIDE = 5


class Everyday:
    """Each line of a table is `what people say, ... = what a record may contain, ...`."""

    def __init__(self, table: str) -> None:
        self._said: dict[Phrase, list[int]] = defaultdict(list)
        self._written: dict[str, set[int]] = defaultdict(set)
        path = PROJECT_ROOT / "data" / "names" / f"{table}.txt"
        lines = (line for line in path.read_text(encoding="utf-8").splitlines() if "=" in line)
        for group, line in enumerate(line for line in lines if not line.startswith("#")):
            said, written = (
                [*filter(None, map(_phrase, s.split(",")))] for s in line.split("=", 1)
            )
            for phrase in said:
                self._said[phrase].append(group)
            for phrase in (*said, *written):
                self._written["".join(phrase)].add(group)
        self.groups_of = lru_cache(maxsize=4096)(self._groups_of)

    def find(self, text: str, names: Sequence[str]) -> Iterator[tuple[str, int, int]]:
        """Each name that the text's words[start:end] are an everyday way to say."""
        said = [_singular(word.text) for word in find_words(text)]
        start = 0
        while start < len(said):
            ends = range(min(start + _LONGEST_PHRASE, len(said)), start, -1)
            end = next((end for end in ends if tuple(said[start:end]) in self._said), None)
            groups = self._said[tuple(said[start:end])] if end else []
            found = (
                [name for name in names if not self.groups_of(name).isdisjoint(groups)]
                if groups
                else []
            )
            yield from ((name, start, end or 0) for name in found)
            start = end or start + 1

    def covers(self, said: str, written: Sequence[str]) -> bool:
        """Whether a word such as "green" covers what is written, such as "dark forest"."""
        return not self.groups_of(" ".join(written)).isdisjoint(self._said.get((said,), ()))

    def _groups_of(self, name: str) -> frozenset[int]:
        words = _phrase(name)
        runs = {
            "".join(words[start : start + size])
            for start in range(len(words))
            for size in range(1, _LONGEST_PHRASE + 1)
        }
        inside = {
            piece
            for word in words
            if not is_ordinary(word)
            for cut in range(_FOUND_INSIDE, len(word) - 2)
            for piece in (word[:cut], word[-cut:])
        }
        return frozenset(group for key in runs | inside for group in self._written.get(key, ()))


everyday = cache(Everyday)


def _phrase(text: str) -> Phrase:
    return tuple(map(_singular, words_of(text)))


def _singular(word: str) -> str:
    """Not always a real word: "hoodie", "hoody" and "hoodies" need only come out alike."""
    if len(word) > 4 and word.endswith(("ies", "ie")):
        return word[: word.rindex("ie")] + "y"
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    return word if word.endswith("ss") or len(word) < 4 else word.removesuffix("s")

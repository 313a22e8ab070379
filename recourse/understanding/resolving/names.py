"""Finds where a caller names one of their merchants or items, by spelling and by sound."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from rapidfuzz import fuzz, process

from recourse.understanding.resolving.lexicon import COLOURS, DESCRIPTOR_NOISE, FILLER, MATERIALS
from recourse.understanding.resolving.words import Word, is_ordinary, sound, stem, words_of

EXACT, STEM, MISHEARD, SYNONYM, IN_PASSING = 1.0, 0.9, 0.8, 0.6, 0.4
_ALIKE = 80
_ALIKE_BESIDE_A_MATCH, _PLAIN_BESIDE_A_MATCH = 62, 70
_LINKS = {"a", "at", "for", "from", "in", "is", "my", "on", "the", "to"}
# A payment's own code, such as 2K81R.
_REFERENCE = re.compile(r"\b\w*(?:\d[A-Z]+\d|[A-Z]\d+[A-Z])\w*(?<=\w{5})")
_LONGEST_SPLIT = 3
_SHORTEST_CUT = 5
# Bounds the work for one clause. Only a list of names that hundreds of records share reaches it.
MOST_HITS = 300

Synonyms = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class Mention:
    """The caller's words[start:end] name `name`. `heard` has a quality for each of its parts."""

    name: str
    start: int
    end: int
    heard: tuple[float, ...]

    @property
    def strength(self) -> float:
        return sum(self.heard)

    @property
    def whole(self) -> bool:
        return all(self.heard)

    def overlaps(self, other: Mention) -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, order=True)
class _Hit:
    """The caller's words[start:end] stand for the name's parts[first:last]."""

    start: int
    end: int
    first: int
    last: int
    quality: float


@lru_cache(maxsize=4096)
def parts_of(name: str) -> tuple[str, ...]:
    """The words of a name that people say: no processor prefix, legal form or branch number."""
    words = words_of(_REFERENCE.sub(" ", name)) or words_of(name)
    kept = [word for word in words if word not in DESCRIPTOR_NOISE] or words
    return tuple([word for word in kept if not (word.isdigit() and len(word) > 2)] or kept)


def similarity(said: str, written: str) -> float:
    return max(fuzz.ratio(said, written), fuzz.ratio(sound(said), sound(written)))


class _Index:
    """Every run of up to three parts of every name, joined, so that spacing does not matter."""

    def __init__(self, names: Sequence[str]) -> None:
        self.places: dict[str, list[tuple[str, int, int]]] = defaultdict(list)
        for name in names:
            parts = parts_of(name)
            for first in range(len(parts)):
                for last in range(first + 1, min(first + _LONGEST_SPLIT, len(parts)) + 1):
                    self.places["".join(parts[first:last])].append((name, first, last))
        self.stems: dict[str, list[str]] = defaultdict(list)
        for key in self.places:
            self.stems[stem(key)].append(key)
        self.keys = [key for key in self.places if len(key) > 3 and key.isalpha()]
        self.sounds = [sound(key) for key in self.keys]
        self.ends: dict[str, list[str]] = defaultdict(list)
        for key in self.keys:
            self.ends[key[:_SHORTEST_CUT]].append(key)
            self.ends[key[-_SHORTEST_CUT:]].append(key)

    def look_up(self, window: Sequence[str], synonyms: Synonyms) -> dict[str, float]:
        said = "".join(window)
        found: dict[str, float] = {}
        if len(window) == 1:
            alike = (synonyms.get(form, ()) for form in (said, f"{said}s", said.removesuffix("s")))
            found |= {
                key: SYNONYM for word in next(filter(None, alike), ()) for key in self._like(word)
            }
        if not all(map(is_ordinary, window)):
            known = said in COLOURS or said in MATERIALS
            if len(said) > 3 and not known and FILLER.isdisjoint((window[0], window[-1])):
                found |= dict.fromkeys(self._misheard(said), MISHEARD)
            found |= dict.fromkeys(self._like(said), STEM)
        if said in self.places:
            found[said] = EXACT
        return found

    def _like(self, said: str) -> list[str]:
        return self.stems.get(stem(said), [])

    def _misheard(self, said: str) -> Iterator[str]:
        for key, _, _ in process.extract(
            said, self.keys, scorer=fuzz.ratio, score_cutoff=_ALIKE - 5, limit=None
        ):
            same_letters = sorted(said) == sorted(key)
            if same_letters or (fuzz.ratio(said, key) >= _ALIKE and len(key) > 4):
                yield key
        for _, score, n in process.extract(
            sound(said), self.sounds, scorer=fuzz.ratio, score_cutoff=_ALIKE, limit=None
        ):
            # Short sound codes collide easily, so they need more support from the spelling.
            length = len(self.sounds[n])
            support = 45 if length > 4 or (length > 2 and score == 100) else 66
            if fuzz.ratio(said, self.keys[n]) >= support:
                yield self.keys[n]
        if len(said) >= _SHORTEST_CUT:
            # A statement cuts a long word short, and a caller may say only part of one.
            starts, ends = (
                self.ends.get(e, ()) for e in (said[:_SHORTEST_CUT], said[-_SHORTEST_CUT:])
            )
            yield from (key for key in starts if said.startswith(key) or key.startswith(said))
            yield from (key for key in ends if key.endswith(said))


_index = lru_cache(maxsize=64)(_Index)


def find_mentions(words: Sequence[Word], names: Sequence[str], synonyms: Synonyms) -> list[Mention]:
    """Every place where any of the names may have been said. Mentions can overlap."""
    index = _index(tuple(dict.fromkeys(names)))
    said = [word.text for word in words]
    hits: dict[str, list[_Hit]] = defaultdict(list)
    for start in range(len(said)):
        if sum(map(len, hits.values())) > MOST_HITS:
            break
        for end in range(start + 1, min(start + _LONGEST_SPLIT, len(said)) + 1):
            for key, quality in index.look_up(said[start:end], synonyms).items():
                for name, first, last in index.places[key]:
                    hit = _Hit(start, end, first, last, quality)
                    if quality != MISHEARD or _stands_alone(hit, said, parts_of(name)):
                        hits[name].append(hit)
    return [
        _mention(name, _extend(run, said, parts_of(name)))
        for name, found in hits.items()
        for run in _runs(found, said)
    ]


def _stands_alone(hit: _Hit, said: Sequence[str], parts: Sequence[str]) -> bool:
    """A long shared word must not make its neighbours count as alike."""
    window, named = said[hit.start : hit.end], parts[hit.first : hit.last]
    if len(window) == 1 and len(named) > 1:
        return len(window[0]) >= len("".join(named)) - 2 and stem(window[0]) not in map(stem, named)
    if len(window) > 1:
        written = "".join(named)
        whole = similarity("".join(window), written)
        shorter = ("".join(window[1:]), "".join(window[:-1]))
        return not {*map(stem, window)} & {*map(stem, named)} and all(
            fuzz.ratio(part, written) < fuzz.ratio("".join(window), written)
            or similarity(part, written) < whole
            for part in shorter
        )
    return True


def _runs(hits: list[_Hit], said: Sequence[str]) -> Iterator[list[_Hit]]:
    """The best hits that share no word, grouped where they stand side by side."""
    kept: list[_Hit] = []
    for hit in sorted(hits, key=lambda h: (-h.quality * (h.last - h.first), h.start - h.end)):
        if all(hit.end <= other.start or other.end <= hit.start for other in kept):
            kept.append(hit)
    kept.sort()
    run = kept[:1]
    for before, hit in pairwise(kept):
        repeated = any(hit.first < other.last and other.first < hit.last for other in run)
        if repeated or not DESCRIPTOR_NOISE.issuperset(said[before.end : hit.start]):
            yield run
            run = []
        run.append(hit)
    yield run


def _extend(run: list[_Hit], said: Sequence[str], parts: Sequence[str]) -> list[_Hit]:
    """Beside a part that was heard, a rougher likeness is enough for the next part."""
    head, tail = run[0], run[-1]
    heard = {part for hit in run for part in range(hit.first, hit.last)}
    before = [(head.start - n, head.start) for n in range(1, min(_LONGEST_SPLIT, head.start) + 1)]
    after = [(tail.end, end) for end in (tail.end + 1, tail.end + 2) if end <= len(said)]
    for part, spans in ((head.first - 1, before), (tail.last, after)):
        if part in heard or not 0 <= part < len(parts):
            continue
        scored = [(_rough_likeness(said[slice(*span)], parts[part]), span) for span in spans]
        score, (start, end) = max(scored, default=(0, (0, 0)))
        if score:
            run = [*run, _Hit(start, end, part, part + 1, SYNONYM)]
    return sorted(run)


def _rough_likeness(window: Sequence[str], written: str) -> float:
    said = "".join(window)
    at_a_link = window[0] in _LINKS or window[-1] in _LINKS
    if not said.isalpha() or at_a_link or is_ordinary(said) or said in COLOURS:
        return 0
    plain = all(map(is_ordinary, window)) or len(written) < 5
    score = similarity(said, written)
    enough = score >= (_PLAIN_BESIDE_A_MATCH if plain else _ALIKE_BESIDE_A_MATCH)
    return score if enough and fuzz.ratio(said, written) >= 40 else 0


def _mention(name: str, run: list[_Hit]) -> Mention:
    heard = [0.0] * len(parts_of(name))
    for hit in run:
        heard[hit.first : hit.last] = [hit.quality] * (hit.last - hit.first)
    return Mention(name, run[0].start, run[-1].end, tuple(heard))


def stronger(one: tuple[Mention, ...], other: tuple[Mention, ...]) -> tuple[Mention, ...]:
    return max(one, other, key=lambda mentions: max((m.strength for m in mentions), default=0))


def strongest(mentions: Sequence[Mention]) -> list[Mention]:
    """Drops each mention whose words name something else better."""
    top: dict[int, float] = defaultdict(float)
    for mention in mentions:
        for at in range(mention.start, mention.end):
            top[at] = max(top[at], mention.strength)
    return [m for m in mentions if all(top[at] <= m.strength for at in range(m.start, m.end))]

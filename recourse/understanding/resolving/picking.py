"""What all kinds of record share: sorting a turn's requests by record, and picking from a list."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Protocol, Self, TypeVar

from recourse.understanding.reading import Mention, Request
from recourse.understanding.resolving.names import IN_PASSING, MISHEARD
from recourse.understanding.values import Relative

T = TypeVar("T")

# In more words than this, some will seem to be about a record by chance.
LONG_STORY = 24
LISTED = 5
"""How many of a shortlist the caller hears, and so can pick from by place."""


@dataclass(frozen=True)
class Clue:
    """A request, with how strongly its words name each record's name that they may."""

    request: Request
    names: Mapping[str, float] = field(default_factory=dict)

    @property
    def mention(self) -> Mention:
        return self.request.mention

    @property
    def best_names(self) -> set[str]:
        return set(best(list(self.names), self.names.__getitem__))


@dataclass
class Description:
    """The clues that are about one record. Of two values, a later one that corrects stands."""

    clues: list[Clue] = field(default_factory=list)

    @property
    def requests(self) -> list[Request]:
        return [clue.request for clue in self.clues]

    @property
    def wanted(self) -> list[Clue]:
        return [clue for clue in self.clues if clue.request.role != "story"]

    @property
    def names(self) -> set[str]:
        """A story's names count only if nothing else names anything."""
        strengths: dict[str, float] = {}
        for clue in [clue for clue in self.wanted if clue.names] or self.clues:
            if clue.names and clue.request.link == "replaces":
                strengths = {name: s for name, s in strengths.items() if name in clue.names}
            for name, strength in clue.names.items():
                strengths[name] = strengths.get(name, 0) + strength
        return set(best(list(strengths), strengths.__getitem__))

    @property
    def is_a_story(self) -> bool:
        return sum(len(clue.mention.words.split()) for clue in self.clues) > LONG_STORY

    def values(self, of: Callable[[Mention], Sequence[T]], *, story_too: bool = False) -> list[T]:
        found: list[T] = []
        for clue in self.clues if story_too else self.wanted:
            said = of(clue.mention)
            found = [*([] if said and clue.request.link == "replaces" else found), *said]
        return found

    def latest(self, of: Callable[[Request], T | None]) -> T | None:
        said = (of(clue.request) for clue in reversed(self.wanted))
        return next((value for value in said if value is not None), None)

    @property
    def pointer(self) -> Relative | None:
        return self.latest(lambda request: request.mention.pointer)

    @property
    def position(self) -> int | None:
        return self.latest(lambda request: request.mention.position)

    @property
    def places(self) -> tuple[int, ...]:
        return self.latest(lambda request: request.mention.places or None) or ()

    @property
    def pick(self) -> str | None:
        return self.latest(lambda request: request.mention.pick)

    def is_linked(self, link: str) -> bool:
        return any(clue.request.link == link for clue in self.wanted)


def describe(
    clues: Iterable[Clue], is_another: Callable[[Description, Clue], bool]
) -> list[Description]:
    """One description for each record that is asked about, in the order said."""
    described, clues = [Description()], _with_a_list_wanted(list(clues))
    if Description(clues).is_a_story:
        kept = ({name: s for name, s in c.names.items() if s > IN_PASSING} for c in clues)
        clues = [Clue(clue.request, names) for clue, names in zip(clues, kept, strict=True)]
    for clue in clues:
        last, mention = described[-1], clue.mention
        named = {name for earlier in last.wanted for name in earlier.names}
        renamed = clue.names and named and named.isdisjoint(clue.best_names)
        if renamed and _only_goes_on(last, clue):
            clue, renamed = Clue(clue.request), False
        another = renamed or (mention.pick and last.pick not in (None, mention.pick))
        if clue.request.role == "story" or not (another or is_another(last, clue)):
            last.clues.append(clue)
        elif clue.request.link == "replaces":
            # The record was a slip. What was said to be wrong with it still stands.
            slips = (replace(slip.request, mention=Mention(), said="") for slip in last.clues)
            last.clues = [*map(Clue, slips), clue]
        else:
            described.append(Description([clue]))
    return described


def _with_a_list_wanted(clues: list[Clue]) -> list[Clue]:
    """Bare names sound like a story. Where nothing else is named, a list of them is meant."""
    if any(clue.names and clue.request.role != "story" for clue in clues):
        return clues
    named = [clue for clue in clues if max(clue.names.values(), default=0) >= MISHEARD]
    is_a_list = len(named) > 1 and len({clue.mention.words for clue in named}) == 1
    return [
        replace(c, request=replace(c.request, role="wanted")) if is_a_list and c in named else c
        for c in clues
    ]


def _only_goes_on(last: Description, clue: Clue) -> bool:
    """In "the takeaway, the food never came", the second clause only seems to hint at a grocer."""
    request = clue.request
    if request.link or max(clue.names.values()) >= MISHEARD:
        return False
    reasons, remedies = (
        {getattr(r, of) for r in last.requests} - {None} for of in ("reason", "remedy")
    )
    has_its_own_reason = request.reason and reasons and request.reason not in reasons
    return not (has_its_own_reason or (request.remedy and remedies))


class Wish(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def shortlist(self) -> tuple[str, ...]: ...
    @property
    def missed(self) -> bool: ...
    @property
    def queued(self) -> tuple[Self, ...]: ...


W = TypeVar("W", bound=Wish)


def queue(wish: W, further: Iterable[W]) -> W:
    """The wish with these behind it: one flat queue, with no record in it twice."""
    queued: dict[object, W] = {}
    for extra in (*wish.queued, *(each for one in further for each in (one, *one.queued))):
        is_this_one = len(extra.shortlist) == 1 and extra.shortlist == wish.shortlist
        if (extra.shortlist or extra.missed) and not is_this_one:
            flat = replace(extra, queued=())
            queued.setdefault(extra.shortlist or flat, flat)
    return replace(wish, queued=tuple(queued.values()))


def best(records: Sequence[T], score: Callable[[T], Any]) -> list[T]:
    """All that tie for the highest score, in their order."""
    scores = [score(record) for record in records]
    top = max(scores, default=0)
    return [record for record, got in zip(records, scores, strict=True) if got == top]


def narrowed(records: Sequence[T], fits: Callable[[T], object]) -> list[T]:
    """Those that fit, or all of them if none does."""
    return [record for record in records if fits(record)] or list(records)


def at_position(listed: Sequence[T], position: int) -> list[T]:
    """The one in that place, or nothing where the list has no such place."""
    heard = listed[:LISTED]
    return [heard[position]] if -len(heard) <= position < len(heard) else []


def at_places(listed: Sequence[T], places: Sequence[int]) -> list[T]:
    """Nothing, unless the list has them all: "the 3rd and the 9th" are then days."""
    fit = all(-len(listed) <= place < len(listed) for place in places)
    return [listed[place] for place in places] if fit else []


def compared(
    records: Sequence[T],
    pointer: Relative | None,
    when: Callable[[T], float],
    size: Callable[[T], float],
) -> list[T]:
    sign = 1 if pointer in ("later", "larger") else -1
    if pointer in ("earlier", "later"):
        return best(records, lambda record: sign * when(record))
    if pointer in ("larger", "smaller"):
        return best(records, lambda record: sign * size(record))
    return list(records)

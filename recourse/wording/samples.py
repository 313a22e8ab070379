"""Made-up values that take a template down every one of its branches."""

from __future__ import annotations

import fnmatch
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from itertools import product

from jinja2 import TemplateError

from recourse.wording.templates import JINJA
from recourse.wording.usage import EACH, Use, Value, dotted, usage_of

MOST_SAMPLES = 20_000
FAILURES = (TemplateError, TypeError, ValueError)
_LENGTHS = (1, 2, 3, 20)
# A value can be found again in a sentence by its mark: private characters, or an unlikely number.
_LOW, _HIGH = 7_310_000, 9_310_000
MARK = re.compile("\ue000[^\ue001]*\ue001|[79]31\\d{4}")
_compiled = cache(JINJA.from_string)


class Special(Enum):
    GIVEN = "given"
    EMPTY = "empty"
    ABSENT = "absent"


# A tuple is "the same as that other value". For a list, a number is its length.
Choice = Special | str | int | Value


class TooManySamples(Exception):
    pass


class Misused(TypeError):
    """A template would say a whole list or group, as Python writes it."""


@dataclass
class Sample:
    """`marks` tells whose each mark is. The `blanks` among them stand for an empty value."""

    choices: Mapping[Value, Choice]
    values: dict[str, object] = field(default_factory=dict)
    marks: dict[str, Value] = field(default_factory=dict)
    blanks: set[str] = field(default_factory=set)

    def said_by(self, template: str) -> str:
        return _compiled(template).render(self.values).strip()


def samples(uses: Mapping[Value, Use]) -> Iterator[Sample]:
    options = [_choices(value, uses) for value in uses]
    if math.prod(map(len, options)) > MOST_SAMPLES:
        raise TooManySamples
    for chosen in product(*options):
        sample = Sample(dict(zip(uses, chosen, strict=True)))
        builder = _Builder(sample, uses)
        sample.values = builder.parts_of((), "")
        if builder.is_possible():
            yield sample


def sayings(template: str) -> set[str]:
    """What the template may say, with a mark for each value."""
    said = set()
    with suppress(TooManySamples):
        for sample in samples(usage_of(template).values):
            with suppress(*FAILURES):
                said.add(sample.said_by(template))
    return said


@cache
def shape_of(template: str) -> re.Pattern[str]:
    """Matches what the template may say. As wildcards, since those never backtrack."""
    said = {MARK.sub("*", re.sub(r"[*?[]", r"[\g<0>]", text)) for text in sayings(template)}
    return re.compile("|".join(map(fnmatch.translate, said)) or "(?!)")


def _choices(value: Value, uses: Mapping[Value, Use]) -> list[Choice]:
    use, at = uses[value], list(uses).index(value)
    choices: list[Choice] = [Special.GIVEN]
    if (*value, EACH) in uses:
        choices = [*_LENGTHS, *[0] * use.may_be_empty]
    elif use.is_a_number:
        choices = [_LOW + at, _HIGH + at, *sorted(use.numbers | {1, 2, *[0] * use.may_be_empty})]
    else:
        choices += [*sorted(use.codes | use.words), *sorted(use.numbers)]
        choices += [Special.EMPTY] * use.may_be_empty
    alike = [other for other in uses if value in uses[other].compared_with]
    return [*choices, *alike, *[Special.ABSENT] * use.may_be_absent]


class _Builder:
    def __init__(self, sample: Sample, uses: Mapping[Value, Use]) -> None:
        self._sample, self._uses = sample, uses

    def parts_of(self, whole: Value, place: str) -> dict[str, object]:
        return {
            value[-1]: self._built(value, place)
            for value, choice in self._sample.choices.items()
            if value[:-1] == whole and choice is not Special.ABSENT
        }

    def is_possible(self) -> bool:
        """Where ours asks if more were bought than are sent back, it is never fewer."""
        choices = self._sample.choices
        pairs = (
            (choices[v], choices[less]) for v, u in self._uses.items() for less in u.may_exceed
        )
        return not any(isinstance(a, int) and isinstance(b, int) and a < b for a, b in pairs)

    def _built(self, value: Value, place: str) -> object:
        sample, choice = self._sample, self._sample.choices[value]
        if isinstance(choice, tuple) and not isinstance(sample.choices[choice], tuple):
            return self._built(choice, place)
        if isinstance(choice, int) and (*value, EACH) in self._uses:
            members = (self._built((*value, EACH), f"{place} {at}") for at in range(choice))
            return _List(value, *members)
        if isinstance(choice, str | int):
            if MARK.fullmatch(str(choice)):
                sample.marks[str(choice)] = value
            return choice
        mark = f"\ue000{dotted(value)}{place}\ue001"
        sample.marks[mark] = value
        if choice is Special.EMPTY:
            sample.blanks.add(mark)
            return _Blank(mark)
        is_a_group = any(other[:-1] == value for other in self._uses)
        return _Group(value, self.parts_of(value, place)) if is_a_group else mark


class _Blank(str):
    def __bool__(self) -> bool:
        return False


class _List(list[object]):
    def __init__(self, value: Value, *members: object) -> None:
        super().__init__(members)
        self._value = value

    def __repr__(self) -> str:
        raise Misused(f"{dotted(self._value)} is a list: say it with `join`, or in a `for`")


class _Group(dict[str, object]):
    def __init__(self, value: Value, parts: Mapping[str, object]) -> None:
        super().__init__(parts)
        self._value = value

    def __repr__(self) -> str:
        raise Misused(f"{dotted(self._value)} is a group of values, and cannot be said whole")

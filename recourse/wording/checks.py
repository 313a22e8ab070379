"""Judges a team's sentence against ours, by what each says for the same made-up values."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from jinja2 import TemplateSyntaxError

from lib.policy import Line
from recourse.channel.replies import READ_BACK_PREFIX
from recourse.understanding.agreement.vocabulary import TALK
from recourse.understanding.redaction.birth_dates import BIRTH_CUE
from recourse.wording.samples import (
    FAILURES,
    MARK,
    MOST_SAMPLES,
    Choice,
    Sample,
    Special,
    TooManySamples,
    samples,
)
from recourse.wording.templates import as_template
from recourse.wording.usage import EACH, Use, Value, dotted, usage_of

MOST_CHARACTERS = 4000
_AGAIN = "_again"
# Any other value that we say is taken to be needed, so a new one is protected unasked.
_COURTESIES = frozenset({"brands", "first_name"})
_FOR_A_BANK = frozenset({"emergency_number"})


@dataclass(frozen=True)
class _Case:
    sample: Sample
    ours: str
    theirs: str

    @property
    def lost(self) -> set[Value]:
        marks = _marks(self.ours, self.sample) - _marks(self.theirs, self.sample)
        return {self.sample.marks[mark] for mark in marks - self.sample.blanks}


class _Refusal(Exception):
    pass


def fault_in(name: str, text: str, ours: Mapping[str, str], lines: Collection[Line]) -> str | None:
    """The first reason why `text` may not stand for the response `name`."""
    if name not in ours:
        nearest = difflib.get_close_matches(name.lower(), ours, 1, cutoff=0)
        return f"there is no such response; did you mean {nearest[0]}?"
    if text == ours[name]:
        return None
    try:
        template = _template(text)
        # A second wording is said with the values of the first.
        twin = ours.get(name.removesuffix(_AGAIN), "") if name.endswith(_AGAIN) else ""
        uses = _uses(template, [ours[name], twin], ours.values())
        tried = _samples(uses)
        cases = _cases(ours[name], template, tried)
    except _Refusal as refusal:
        return str(refusal)
    optional = _COURTESIES if "bank" in lines else _COURTESIES | _FOR_A_BANK
    faults = _faults(cases, uses, optional, _sayable(cases, twin, tried))
    if name.startswith(READ_BACK_PREFIX):
        return next(faults, None) or next(_read_back_faults(cases, uses), None)
    return next(faults, None)


def twin_alike(name: str, sentences: Mapping[str, str]) -> str | None:
    """An `_again` wording is there so that no caller hears one reply twice running."""
    twins = (name + _AGAIN, name.removesuffix(_AGAIN))
    return next((t for t in twins if t != name and sentences.get(t) == sentences[name]), None)


def _template(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise _Refusal(f"it has {len(text)} characters, and may have {MOST_CHARACTERS}")
    try:
        usage_of(template := as_template(text))
    except TemplateSyntaxError as error:
        is_curly = re.search("[‘’“”]", error.message or "")
        advice = "; inside {{ }} and {% %}, quotes must be straight" if is_curly else ""
        raise _Refusal(f"its Jinja is broken: {error.message}{advice}") from None
    except RecursionError:
        raise _Refusal("its Jinja is nested too deeply") from None
    return template


def _uses(template: str, models: Sequence[str], domain: Iterable[str]) -> dict[Value, Use]:
    """Ours tells what each value is. Theirs adds only the cases that it treats apart."""
    uses = {v: use for model in reversed(models) for v, use in usage_of(model).values.items()}
    theirs = usage_of(template)
    if unknown := [value for value in theirs.values if value not in uses]:
        raise _Refusal(_not_given(unknown, uses))
    if beyond := [*theirs.beyond, *sorted(theirs.operations - usage_of(models[0]).operations)]:
        raise _Refusal(f"it uses {beyond[0]}, which a sentence may not")
    for value, use in theirs.values.items():
        known = uses[value]
        uses[value] = replace(
            known,
            is_a_number=known.is_a_number or (use.is_a_number and _is_counted(value[-1], domain)),
            numbers=known.numbers | use.numbers,
            compared_with=known.compared_with | use.compared_with,
            words=use.codes - known.codes,
        )
    return uses


def _not_given(unknown: Sequence[Value], uses: Mapping[Value, Use]) -> str:
    value = max((v for v in unknown if v[: len(unknown[0])] == unknown[0]), key=len)
    if value[-1] == EACH and value[:-1] in uses:
        return f"it treats {dotted(value)} as a list, which it is not"
    given = {dotted(v) for v in uses if not any(other[:-1] == v for other in uses)}
    return f"it is not given {dotted(value)}; it has {', '.join(sorted(given)) or 'no values'}"


def _is_counted(name: str, domain: Iterable[str]) -> bool:
    uses = (each for template in domain for each in usage_of(template).values.items())
    return any(value[-1] == name and use.is_a_number for value, use in uses)


def _samples(uses: Mapping[Value, Use]) -> list[Sample]:
    try:
        return list(samples(uses))
    except TooManySamples:
        raise _Refusal(f"it has over {MOST_SAMPLES} cases, which is too many to check") from None


def _cases(ours: str, theirs: str, tried: Sequence[Sample]) -> list[_Case]:
    cases = []
    for sample in tried:
        try:
            said = sample.said_by(ours)
        except FAILURES:
            continue  # Ours is never given these values.
        try:
            cases.append(_Case(sample, said, sample.said_by(theirs)))
        except FAILURES as error:
            raise _Refusal(f"it cannot be said: {_plainly(error)}") from None
    if not cases:
        raise _Refusal("its values cannot be worked out from ours, so it cannot be checked")
    return cases


def _plainly(error: Exception) -> str:
    if missing := re.search(r"has no attribute '(.*)'", str(error)):
        if missing[1].startswith("\\ue000"):
            return "a look-up may be given a value that it lacks: use `.get(value, 'otherwise')`"
        return f"{missing[1]} is not always there"
    return str(error)


def _sayable(cases: Sequence[_Case], twin: str, tried: Sequence[Sample]) -> set[Value]:
    """The others only choose between words, and would be said as "True" or "not_made"."""
    said = [(case.ours, case.sample) for case in cases]
    for sample in tried if twin else ():
        with suppress(*FAILURES):
            said.append((sample.said_by(twin), sample))
    return {sample.marks[mark] for text, sample in said for mark in _marks(text, sample)}


def _marks(text: str, sample: Sample) -> set[str]:
    return set(MARK.findall(text)) & sample.marks.keys()


def _faults(
    cases: Sequence[_Case],
    uses: Mapping[Value, Use],
    optional: Collection[str],
    sayable: Collection[Value],
) -> Iterator[str]:
    for case in cases:
        sample = case.sample
        words = (value for value in case.lost if not uses[value].codes)
        needed = {value for value in words if dotted(value).rpartition(".")[2] not in optional}
        if needed:
            names = ", ".join(sorted(map(dotted, needed)))
            yield f"it drops {names}, which the caller needs{_when(case, cases, needed)}"
        for mark in sorted(_marks(case.theirs, sample) - _marks(case.ours, sample)):
            name = dotted(sample.marks[mark])
            if sample.marks[mark] not in sayable:
                yield f"it says {name}, which is only for choosing between words"
            if mark in sample.blanks:
                yield f"it says {name}, which may be empty: put it inside {{% if {name} %}}"
        if case.ours and not case.theirs:
            yield "in some cases it says nothing at all"
        if unseen := next(filter(_is_a_control, case.theirs), None):
            yield f"it holds the control character U+{ord(unseen):04X}"
        if _asks_for_a_birth_date(case.ours) and not _asks_for_a_birth_date(case.theirs):
            yield (
                'its last line must keep "date of birth", "birthday" or "born", by which an answer'
                " is known to be a birth date, and is masked"
            )


def _when(case: _Case, cases: Sequence[_Case], lost: Collection[Value]) -> str:
    """Nothing, unless the value is there in the template and only some branch lacks it."""
    kept = (
        other
        for other in cases
        if {*lost} <= {other.sample.marks[mark] for mark in _marks(other.theirs, other.sample)}
        and other.lost.isdisjoint(lost)
    )
    differences = min((_differences(case, other) for other in kept), key=len, default=[])
    return f", when {_told(case, differences)}" if differences else ""


def _is_a_control(character: str) -> bool:
    return character != "\n" and unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")


def _asks_for_a_birth_date(said: str) -> bool:
    return re.search(BIRTH_CUE, said.lower().rpartition("\n")[2]) is not None


def _read_back_faults(cases: Sequence[_Case], uses: Mapping[Value, Use]) -> Iterator[str]:
    alike: dict[str, list[_Case]] = defaultdict(list)
    # A return's act is one of its values, and so is checked as one.
    names_its_act = any(value[-1] == "resolution" for value in uses)
    for case in cases:
        alike[case.theirs].append(case)
        if "\n" in case.theirs:
            yield "a read-back must be on one line: begin it with `>-`, and leave no blank line"
        if not case.theirs.endswith("?"):
            yield "a read-back must end in its question, with a question mark"
        verbs = set() if names_its_act else _verbs_of_the_act(case.ours)
        if verbs and not verbs & _words(case.theirs):
            verb = min(verbs & _words(_question(case.ours)))
            yield f'it does not say what a yes will do: it needs "{verb}", or a word like it'
    pairs = [(first, c) for first, *rest in alike.values() for c in rest if c.ours != first.ours]
    if pairs:
        one, other = min(pairs, key=lambda pair: len(_differences(*pair)))
        values = _differences(one, other)
        yield (
            f"it drops {', '.join(map(dotted, values))}: it says the same when"
            f" {_told(one, values)} as when {_told(other, values)}"
        )


def _verbs_of_the_act(read_back: str) -> set[str]:
    asked = _words(_question(read_back))
    return {verb for talk in TALK.values() if talk.verbs & asked for verb in talk.verbs}


def _question(read_back: str) -> str:
    return read_back.rpartition(". ")[2]


def _words(said: str) -> set[str]:
    return set(re.findall(r"[a-z]+", MARK.sub(" ", said).lower()))


def _differences(one: _Case, other: _Case) -> list[Value]:
    return [v for v, choice in one.sample.choices.items() if choice != other.sample.choices[v]]


def _told(case: _Case, values: Iterable[Value]) -> str:
    choices = case.sample.choices
    return " and ".join(
        f"{dotted(v)} has {choices[v]} members"
        if (*v, EACH) in choices
        else f"{dotted(v)} is {_choice(choices[v])}"
        for v in values
    )


def _choice(choice: Choice) -> str:
    if isinstance(choice, Special):
        return "any other value" if choice is Special.GIVEN else choice.value
    if isinstance(choice, tuple):
        return f"the same as {dotted(choice)}"
    return "a large number" if MARK.fullmatch(str(choice)) else repr(choice)

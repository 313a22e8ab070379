"""The labelled lines: `<act>.txt`, or any file in `<act>/`, with one example to a line.

    they billed me again after I quit | cancelled

What follows `|` are tags, or `-` where none applies. A line without them teaches only its act.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from charset_normalizer import from_path

from lib.records import DisputeReason
from recourse.errors import RecourseError
from recourse.project import PROJECT_ROOT
from recourse.understanding.learning.features import words_of
from recourse.understanding.reading import Condition, Duration, Fact, Remedy

EXAMPLES = PROJECT_ROOT / "data" / "examples"
ACT, NO_TAG = "act", "-"
# Its lines teach no act, and so may be lines of an act as well.
DETAIL = "detail"
# Any request may have such a clause beside it, and none of them says what a facet asks.
_UNTAGGED = ("background", "greet", "say_thanks", "yes", "no", "wait")
_NO_DETAIL = (
    *("background", "exclude", "greet", "say_thanks", "yes", "wait", "talk_to_desk"),
    *("repeat_last", "repeat_reference", "explain_help", "filing_status"),
)
_RETURNING = ("return_item", "amend_return")
_Key = tuple[tuple[str, ...], bool]


@dataclass(frozen=True)
class Facet:
    """Something more that a line of one of these `acts` may say. It has one tag at most."""

    acts: tuple[str, ...]
    tags: tuple[str, ...]


_REASONS = tuple("complaint" if code == "other" else code for code in get_args(DisputeReason))
FACETS: Mapping[str, Facet] = {
    "reason": Facet(("dispute_charge",), (*_REASONS, "made")),
    "remedy": Facet(_RETURNING, get_args(Remedy)),
    "condition": Facet(_RETURNING, get_args(Condition)),
    "risk": Facet(("block_card",), ("suspected",)),
    "duration": Facet(("block_card",), get_args(Duration)),
    "addition": Facet(("add_to_dispute", "add_to_return"), ("with_words",)),
    DETAIL: Facet((DETAIL,), (*get_args(Fact), "skip", "no_more", "request")),
    "charge_question": Facet(("charge_question",), ("details", "spending", "latest")),
    "item_question": Facet(("item_question",), ("details", "price", "arrival", "deadline")),
    "refund_question": Facet(("refund_question",), ("amount", "timing")),
    "return_policy": Facet(("return_policy",), ("window", "fee")),
    "order_status": Facet(("order_status",), ("missing",)),
    "talk_to_desk": Facet(("talk_to_desk",), ("complaint", "distress")),
    "refrain": Facet(("refrain",), ("anything",)),
}


class ExamplesError(RecourseError, ValueError):
    """The example files cannot be learned from."""


@dataclass(frozen=True)
class Example:
    """`tags` is None where they are not known. A team's `own` line outweighs one of ours."""

    words: tuple[str, ...]
    act: str
    tags: frozenset[str] | None = None
    own: bool = False


def read_examples(folders: Sequence[Path]) -> list[Example]:
    """Of two folders that have the same line, the later one labels it."""
    examples: dict[_Key, Example] = {}
    for at, folder in enumerate(folders):
        acts = {example.act for example in examples.values()}
        examples |= _read_folder(folder, acts, own=at > 0)
    return list(examples.values())


def labels_by_head(examples: Sequence[Example]) -> dict[str, list[str | None]]:
    """For the act and for each facet, each example's label, or None where it has none."""
    labels = {ACT: [None if example.act == DETAIL else example.act for example in examples]}
    return labels | {name: [_tag(e, facet) for e in examples] for name, facet in FACETS.items()}


def _tag(example: Example, facet: Facet) -> str | None:
    if example.act in facet.acts and example.tags is not None:
        return min(example.tags.intersection(facet.tags), default=NO_TAG)
    if facet.acts == (DETAIL,):
        return NO_TAG if example.act in _NO_DETAIL else None
    is_of_a_filing = facet.acts[0] in ("dispute_charge", "block_card", *_RETURNING)
    return NO_TAG if example.act in _UNTAGGED and is_of_a_filing else None


def fingerprint(folders: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for path in _files(folder):
            digest.update(path.relative_to(folder).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()


def _read_folder(folder: Path, acts: set[str], *, own: bool) -> dict[_Key, Example]:
    found: dict[_Key, Example] = {}
    for path in _files(folder):
        act = path.relative_to(folder).parts[0].removesuffix(path.suffix)
        if own and act not in acts:
            raise ExamplesError(f"{path}: there is no act `{act}`. Use {', '.join(sorted(acts))}.")
        for where, words, tags in _lines(path, act):
            earlier = found.get(key := (words, act == DETAIL))
            if earlier and earlier.act != act:
                said = " ".join(words)
                raise ExamplesError(
                    f'{where}: "{said}" is an example of both {earlier.act} and {act}.'
                )
            if earlier is None or tags is not None:
                found[key] = Example(words, act, tags, own)
    if not found:
        raise ExamplesError(f"There are no example utterances in {folder}.")
    return found


def _files(folder: Path) -> list[Path]:
    """Less the hidden files that editors and file managers leave."""
    paths = (path for path in folder.rglob("*") if path.suffix.lower() == ".txt")
    return sorted(path for path in paths if not path.name.startswith((".", "~")))


def _lines(path: Path, act: str) -> Iterator[tuple[str, tuple[str, ...], frozenset[str] | None]]:
    allowed = {tag for facet in FACETS.values() if act in facet.acts for tag in facet.tags}
    decoded = from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if decoded is None:
        raise ExamplesError(f"{path} is not plain text: save it as UTF-8.")
    for number, line in enumerate(str(decoded).splitlines(), 1):
        text, bar, labels = line.partition("|")
        words, where = tuple(words_of(text)), f"{path}, line {number}"
        if line.lstrip().startswith("#") or not words:
            continue
        tags = frozenset(labels.lower().replace(",", " ").split()) - {NO_TAG}
        if unknown := tags - allowed:
            known = f"Use {', '.join(sorted(allowed))}" if allowed else "It takes none"
            raise ExamplesError(f"{where}: {act} has no tag `{min(unknown)}`. {known}.")
        yield where, words, tags if bar else None

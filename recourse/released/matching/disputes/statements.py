"""The caller's own words about a charge, kept for as long as they are about that charge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, groupby

from recourse.released.matching.clauses import Clause, joined, rejects, spoken
from recourse.released.matching.disputes.clues import is_bare
from recourse.released.matching.disputes.descriptions import Description
from recourse.released.matching.disputes.reasons import dispute_reason
from recourse.understanding.resolving.dispute_wish import DisputeWish, Note
from recourse.understanding.resolving.lexicon import FILLER
from recourse.understanding.resolving.words import pattern, words_of

_TELLS = pattern(r"""
    (?<!what )(?:i|we|they|he|she|nobody|my \w+|the \w+) (?:was|were|had|have|has|havent|did|didnt|
    never|went|told|said|took|lost|[a-z]{3,}ed)(?! yes| it already| that| you)|
    ive|theyve|should have|receipt
""")


def with_statement(heard: DisputeWish, before: DisputeWish, said: Description) -> DisputeWish:
    """Adds what this turn tells, and drops what was about a charge that is no longer meant."""
    new = [
        Note(spoken(sentence), heard.shortlist if _names_a_charge(sentence, said) else None)
        for sentence in _telling(said, before.settled)
    ]
    kept = {note.text: note for note in (*before.notes, *new) if _holds(note, heard.shortlist)}
    return replace(heard, notes=tuple(kept.values()), statement=" ".join(kept))


def _holds(note: Note, shortlist: tuple[str, ...]) -> bool:
    return note.about in (None, shortlist) or not set(shortlist).isdisjoint(note.about or ())


def _telling(said: Description, settled: bool) -> list[list[Clause]]:
    """Each sentence that tells something, less any yes or no that opens it."""
    sentences = [
        kept
        for _, sentence in groupby(said.clauses, key=lambda clause: clause.sentence)
        if (kept := list(dropwhile(_is_empty, sentence)))
    ]
    telling = [sentence for sentence in sentences if _tells(sentence, said, settled)]
    # A transcriber's full stop can fall inside a statement, so its short pieces stay with it.
    return sentences if telling and not settled else telling


def _is_empty(clause: Clause) -> bool:
    return rejects([clause]) or (not clause.mentions and FILLER.issuperset(words_of(clause.plain)))


def _tells(sentence: Sequence[Clause], said: Description, settled: bool) -> bool:
    plain = joined(sentence)
    if dispute_reason(plain) or (_TELLS.search(plain) and not sentence[0].asks):
        return True
    return not settled and said.clues.describe and not all(map(is_bare, sentence))


def _names_a_charge(sentence: Sequence[Clause], said: Description) -> bool:
    has_a_clue = any(
        c.mentions or c.values.amounts or c.values.dates or "card" in c.plain for c in sentence
    )
    return said.clues.describe and (has_a_clue or said.clues.stranger is not None)

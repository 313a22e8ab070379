"""Whether words that came with no clear request are about a caller's own charges or items."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from lib.records import Account, DisputeReason
from recourse.released.matching.clauses import Clause, joined, split_clauses
from recourse.released.matching.disputes.reasons import dispute_reason
from recourse.released.matching.returns.resolutions import reason_given, requested
from recourse.understanding.resolving.goods import find_items
from recourse.understanding.resolving.lexicon import CHARGE_WORDS, FILLER
from recourse.understanding.resolving.merchants import find_merchants
from recourse.understanding.resolving.names import MISHEARD
from recourse.understanding.resolving.words import words_of

_SPARE_WORDS = 2
_ANY_DAY = date(2000, 1, 1)  # No reason depends on which day a date means.


@dataclass(frozen=True)
class Signs:
    """The words `name` a record, `complain` or ask for a remedy, or are `bare` of all else."""

    name: bool
    complain: bool
    bare: bool


def signs_of_a_charge(text: str, account: Account, today: date) -> Signs:
    mentions = find_merchants(text, [charge.merchant for charge in account.charges])
    clauses = split_clauses(text, mentions, today)
    sums = [amount for clause in clauses for amount in clause.values.amounts]
    billed = {charge.amount for charge in account.charges}
    by_amount = any(
        billed.intersection(s.readings) and (s.marked or max(s.readings) % 1) for s in sums
    )
    by_name = any(mention.strength >= MISHEARD for mention in mentions)
    return Signs(by_name or by_amount, bool(dispute_reason(joined(clauses))), _is_bare(clauses))


def complaint_in(text: str) -> DisputeReason | None:
    """The ground for a dispute that the words give, whoever's charge it may be."""
    return dispute_reason(joined(split_clauses(text, (), _ANY_DAY)))


def signs_of_an_item(text: str, account: Account, today: date) -> Signs:
    mentions = find_items(text, account.items)
    clauses = split_clauses(text, mentions, today)
    complains = requested(clauses)[0] or reason_given(clauses)
    return Signs(bool(mentions), bool(complains), _is_bare(clauses))


def _is_bare(clauses: Sequence[Clause]) -> bool:
    said = [word for clause in clauses for word in words_of(clause.values.words)]
    spare = [word for word in said if word not in FILLER | CHARGE_WORDS and not word.isdigit()]
    return len(spare) <= _SPARE_WORDS

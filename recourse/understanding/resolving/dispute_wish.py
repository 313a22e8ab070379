"""What a caller wishes to dispute, as far as they have said."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from lib.records import DisputeReason
from recourse.understanding.reading import Sum


@dataclass(frozen=True)
class Note:
    """A sentence of the statement, and the charges that it may be about: None if it names none."""

    text: str
    about: tuple[str, ...] | None = None


@dataclass(frozen=True)
class DisputeWish:
    """One id in `shortlist` is the charge; several are a choice, in the order to list them.

    `missed` says that the caller described a charge that they do not have, and `vague` that they
    complained of something that no reason has been found for. `card_id` is a card that they have
    just blocked, to which "everything since Monday" is limited.
    """

    shortlist: tuple[str, ...] = ()
    missed: bool = False
    reason: DisputeReason | None = None
    original_id: str | None = None
    expected_amount: Decimal | None = None
    statement: str = ""
    queued: tuple[DisputeWish, ...] = ()

    # This package's own memory: the last choice offered, the statement's parts, and the
    # figures of an overcharge that were given before its charge.
    listed: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    excess: Decimal | None = None
    sums: tuple[Sum, ...] = ()
    vague: bool = False
    card_id: str | None = None

    @property
    def settled(self) -> bool:
        return len(self.shortlist) == 1

    @property
    def filing(self) -> object:
        """All that a read-back says."""
        return self.shortlist, self.reason, self.original_id, self.expected_amount

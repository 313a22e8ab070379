"""Finds the charges that a description means, given those already in play."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lib.records import Charge
from recourse.released.matching.choices import at_position, best, by_comparison
from recourse.released.matching.disputes.clues import Clues, fit
from recourse.understanding.resolving.dispute_wish import DisputeWish
from recourse.understanding.resolving.twins import in_time

_TOO_SMALL_TO_GUESS = 10


@dataclass(frozen=True)
class Search:
    """`current` is the shortlist, `listed` the last choice offered, `agreed` a plain yes."""

    charges: Sequence[Charge]
    current: Sequence[Charge] = ()
    listed: Sequence[Charge] = ()
    agreed: bool = False

    @classmethod
    def resumed(cls, wish: DisputeWish, charges: Sequence[Charge], agreed: bool) -> Search:
        by_id = {charge.transaction_id: charge for charge in charges}
        current = [by_id[known] for known in wish.shortlist if known in by_id]
        return cls(
            charges, current, [by_id[known] for known in wish.listed if known in by_id], agreed
        )

    def without(self, ruled_out: Sequence[Charge]) -> Search:
        if not ruled_out:
            return self
        gone = set(ruled_out)
        charges, current, listed = (
            [charge for charge in kept if charge not in gone]
            for kept in (self.charges, self.current, self.listed or self.nearby)
        )
        return Search(charges, current, self.listed if gone.isdisjoint(self.current) else listed)

    def beside(self, clues: Clues) -> Search:
        """A further charge is looked for afresh, unless it is picked from the list."""
        if clues.pick:
            return replace(self, agreed=False)
        return Search(self.charges, listed=self.listed or self.current)

    @property
    def nearby(self) -> list[Charge]:
        """What "the other one" or "the one on my credit card" chooses among."""
        merchants = {charge.merchant for charge in self.current or self.listed}
        listed = {charge.transaction_id for charge in self.listed}
        return [c for c in self.charges if c.merchant in merchants or c.transaction_id in listed]

    def find(self, clues: Clues) -> list[Charge]:
        """Empty when the clues fit nothing."""
        found = self._described(clues) if clues.describe else None
        if clues.position is not None:
            return self._placed(clues.position, found)
        if clues.relative in (None, "all") or (
            clues.relative == "other" and len(self.current) != 1
        ):
            return self._in_play(self._by_number(clues) if found is None else found)
        among = self._choice() if found is None else found
        if clues.relative == "other":
            return [charge for charge in among if charge not in self.current]
        if len(self.current) > 1:
            among = self._in_play(among)
        compared = by_comparison(among, clues.relative, lambda c: c.date, lambda c: c.amount)
        return self._in_play(compared)

    def _choice(self) -> list[Charge]:
        if len(self.current) > 1:
            return list(self.current)
        return list(self.listed or self.nearby or self.charges)

    def _placed(self, position: int, found: list[Charge] | None) -> list[Charge]:
        """A place in the list that they heard, or else in time."""
        shown = self.current if len(self.current) > 1 else self.listed
        if shown and (found is None or set(found) == set(shown)):
            return at_position(shown, position) or list(self.current)
        if found is None and not self.current and position != -1:
            return []
        among = sorted(self._choice() if found is None else found, key=in_time)
        return [among[position]] if -len(among) <= position < len(among) else among

    def _by_number(self, clues: Clues) -> list[Charge]:
        """A number that may not be money counts only where a charge has just that amount."""
        readings = {r for a in clues.loose_amounts for r in a.readings if r >= _TOO_SMALL_TO_GUESS}
        exact = [charge for charge in self.current or self.charges if charge.amount in readings]
        return exact or list(self.current)

    def _described(self, clues: Clues) -> list[Charge]:
        if clues.merchants or clues.stranger or not (nearby := self.nearby):
            return self._whole_names_first(clues, fitting(clues, self.charges))
        found = fitting(clues, nearby if clues.specific or len(self.current) < 2 else self.current)
        if not clues.specific:
            return found or fitting(clues, nearby)
        # A date a little off is forgiven among the charges in play; an amount is not.
        anywhere = fitting(clues, self.charges)
        return found if found and (not clues.amounts or set(found) & set(anywhere)) else anywhere

    def _whole_names_first(self, clues: Clues, found: list[Charge]) -> list[Charge]:
        """Offered "Orbit" and "Orbit Eats", a caller who answers "Orbit" has chosen."""
        if not self.current or self.agreed:
            return found
        whole = {mention.name for mention in clues.merchants if mention.whole}
        return [charge for charge in found if charge.merchant in whole] or found

    def _in_play(self, found: list[Charge]) -> list[Charge]:
        """Where nothing tells them apart, those already chosen stay chosen."""
        current = {charge.transaction_id for charge in self.current}
        return [charge for charge in found if charge.transaction_id in current] or found


def fitting(clues: Clues, charges: Sequence[Charge]) -> list[Charge]:
    scored = [(charge, score) for charge in charges if (score := fit(clues, charge)) is not None]
    return [charge for charge, _ in best(scored, lambda pair: pair[1])]

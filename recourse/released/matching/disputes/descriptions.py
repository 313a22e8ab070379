"""Groups a turn's clauses by the charge that each is about."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lib.records import Charge, DisputeReason
from recourse.released.matching.clauses import Clause, agrees, contrasts, joined
from recourse.released.matching.disputes.clues import Clues, fit, points, read_clues
from recourse.released.matching.disputes.reasons import DISOWNED, dispute_reason
from recourse.understanding.resolving.dispute_wish import DisputeWish
from recourse.understanding.resolving.words import pattern

_ACCEPTS = pattern(r"""
    (?:is|was|are|were|_s|ones|thats) (?:actually |definitely |all )?
    (?:fine|mine|me|ok|okay|legit\w*|genuine|grand|alright|all right|ours|us|expected)|
    no (?:problem|issue) with|fair enough|i use _|i (?:had|was having|got) (?:a )?\w+ (?:at|in) _|
    (?:_|one|thats|that) (?:is |was )?my (?:own|gym|usual|regular|phone|rent|wife|husband)|
    (?<!think )i (?:do |did |can )?(?:recogni[sz]e|remember|make|made|know about|know the)|
    i did (?:order|buy|shop|eat|pay|go|use|fill|stay|book|spend)|
    i (?:was|went|ate|shopped|paid|used my card) (?:at|to|in) _|(?:usually|normally|always)
""")
# Said of the charge in the clause before.
_WAVES_AWAY = pattern(r"""
    (?:that|that one|which) (?:is|was) (?:fine|mine|me|ok|okay)|no problems? (?:there|with that)|
    (?:ignore|never mind|dont worry about) (?:that|it)
""")
_DENIES = pattern(r"neither|nor|none|nothing|not|dont|never|didnt|wasnt|isnt")
_ANOTHER = pattern(r"^\W*(?:and|or|plus|also|as well as|nor)|also|another|as well|too(?! \w)")
_EITHER = pattern(r"^or (?!the|that|an? )\S*")
_TAKES_BACK = pattern(r"now|withdraw\w*|after all|drop|cancel")


@dataclass(eq=False)
class Description:
    """The clauses about one charge. An `accepted` charge is one that they say is theirs."""

    clauses: list[Clause] = field(default_factory=list)
    clues: Clues = field(default_factory=Clues)
    ruled_out: bool = False
    accepted: bool = False

    @property
    def reason(self) -> DisputeReason | None:
        due, charged = self.clues.due, self.clues.amounts
        two_sums = due and any(amount.readings != due.readings for amount in charged)
        return dispute_reason(joined(self.clauses)) or ("wrong_amount" if two_sums else None)

    @property
    def identifies(self) -> bool:
        return self.clues.describe or self.clues.pick

    def take_in(self, said: Description, correcting: bool) -> None:
        self.accepted |= said.accepted
        self.clauses += said.clauses
        self.clues = self.clues.combined(said.clues, correcting)


def describe(
    clauses: Sequence[Clause], charges: Sequence[Charge], wish: DisputeWish
) -> list[Description]:
    cards = list({charge.card for charge in charges})
    overcharged = (dispute_reason(joined(clauses)) or wish.reason) == "wrong_amount"
    # An unknown word among other talk is more likely an exclamation than a name.
    may_be_bare = len(clauses) == 1 and not wish.shortlist
    contrasting, agreed = contrasts(clauses), wish.settled and agrees(clauses)
    names_one = any(clause.mentions for clause in clauses)
    grouping = _Grouping(charges, overcharged)
    for clause in clauses:
        clues = read_clues(clause, cards, may_be_bare or (contrasting and clause is clauses[-1]))
        if (agreed and clause.asks) or (wish.settled and not points(clause, agreed)):
            owed = overcharged and wish.expected_amount is None and not clause.asks
            sums = (*clues.amounts, *clues.loose_amounts) if owed else ()
            clues = Clues(loose_amounts=sums, due=clues.due, excess=clues.excess)
        # Beside a merchant that they do have, "she is away at college" names no second one.
        in_passing = names_one and not points(clause, agreed)
        if clues.stranger and (in_passing or (agreed and not clues.stranger.firm)):
            clues = replace(clues, stranger=None)
        if overcharged and clause.rules_out and clues.amounts and "one" not in clause.plain:
            clues = Clues(loose_amounts=clues.amounts)
        grouping.add(clause, clues)
    return [description for description in grouping.found if description.clauses]


class _Grouping:
    def __init__(self, charges: Sequence[Charge], overcharged: bool) -> None:
        self.found = [Description()]
        self._charges, self._overcharged = charges, overcharged
        self._correcting = False

    def add(self, clause: Clause, clues: Clues) -> None:
        said = Description([clause], clues)
        if said.identifies:
            said.ruled_out = clause.rules_out
            said.accepted = bool(_ACCEPTS.search(clause.plain)) and not _DENIES.search(clause.plain)
        else:
            said.accepted = bool(_WAVES_AWAY.search(clause.plain))
        self._correcting |= clause.corrects
        self._place(said, next(d for d in reversed(self.found) if not d.ruled_out))
        self._correcting &= not said.identifies

    def _place(self, said: Description, last: Description) -> None:
        if said.ruled_out and not last.accepted:
            self.found.append(said)
        elif said.accepted and not said.identifies and self.found[-1].ruled_out:
            # In "not the big one, that was me", the second clause only says why.
            self.found[-1].take_in(said, correcting=False)
        elif said.ruled_out or (said.identifies and last.identifies and self._differ(said, last)):
            # "I made the first, but not the second" disputes the second.
            said.ruled_out = False
            last.ruled_out = self._correcting and not _adds(said)
            if not said.clues.merchants and not said.clues.stranger:
                said.clues = replace(said.clues, merchants=last.clues.merchants)
            self.found.append(said)
        else:
            last.take_in(said, self._correcting)

    def _differ(self, said: Description, last: Description) -> bool:
        new, old = said.clues, last.clues
        if new.merchants and old.merchants and new.names.isdisjoint(old.names):
            return True
        if bool(new.merchants) != bool(old.merchants) and (old if new.merchants else new).stranger:
            return self._correcting or _adds(said) or last.accepted
        if self._correcting:
            return False
        second_sum = new.amounts and old.amounts and not self._overcharged
        second = bool(second_sum or (new.dates and old.dates) or (new.pick and old.pick))
        if said.accepted != last.accepted:
            return second
        if not _adds(said) or _EITHER.match(said.clauses[0].plain):
            return False
        each = self._names_a_charge(new) and bool(old.merchants or old.amounts)
        return second or (each and not self._fits(old.combined(new)))

    def _names_a_charge(self, clues: Clues) -> bool:
        return (
            bool(clues.merchants or clues.amounts) and not self._overcharged and self._fits(clues)
        )

    def _fits(self, clues: Clues) -> bool:
        return any(fit(clues, charge) is not None for charge in self._charges)


def _adds(said: Description) -> bool:
    return bool(_ANOTHER.search(said.clauses[0].plain))


def sort_out(
    said: list[Description], wish: DisputeWish
) -> tuple[list[Description], list[Description]]:
    """Those to dispute, and those ruled out.

    A charge that they call their own is ruled out, unless it is all that they speak of.
    """
    others = any(d.identifies and not d.accepted and not d.ruled_out for d in said)
    takes_back = any(_TAKES_BACK.search(joined(d.clauses)) for d in said)
    choosing = len(wish.shortlist) > 1 and not takes_back
    wanted, unwanted = [], []
    for description in said:
        theirs = description.accepted and description.reason in (None, *DISOWNED)
        if description.ruled_out or (theirs and (others or choosing)):
            unwanted.append(description)
        elif not (theirs and wish.settled and not takes_back):
            wanted.append(description)
    return [_sharing(at, wanted) for at in range(len(wanted))], unwanted


def _sharing(at: int, wanted: list[Description]) -> Description:
    """In "I didn't make this or that", the words and the reason belong to both."""
    nearest = [*range(at, -1, -1), *range(at + 1, len(wanted))]
    donor = next((n for n in nearest if wanted[n].reason), at)
    shared = wanted[min(at, donor) : max(at, donor) + 1]
    return replace(wanted[at], clauses=[clause for d in shared for clause in d.clauses])

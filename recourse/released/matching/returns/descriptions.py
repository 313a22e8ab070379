"""Groups a turn's clauses by the item that each is about."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from recourse.released.matching.clauses import Clause, joined
from recourse.released.matching.returns.goods import subject
from recourse.released.matching.returns.resolutions import requested
from recourse.understanding.resolving.names import Mention, stronger
from recourse.understanding.resolving.words import pattern

_FINE = pattern(r"""
    _ fine|_ (?:is|are|fits?) (?:fine|great|ok|okay|good|perfect\w*|lovely|well)|
    (?<!dont )(?<!not )(?<!id )(?:love|like|keep|keeping|happy with) (?:the|my) (?:\w+ )?_
""")
_LEADS_WITH_IT = pattern(r"""
    (?:^\W*(?:(?:and|but|or|plus|then|yes|its|just) ){0,2}|(?:meant?|back|send) )(?:\S+ ){0,2}_
""")
_A_SECOND = re.compile(
    r"(?:and|plus) (?:also )?(?:return |exchange )?(?:the|my) (?:\S+ ){1,3}_(?! is| are| was)"
)


@dataclass(eq=False)
class Description:
    """The clauses about one item."""

    clauses: list[Clause] = field(default_factory=list)
    mentions: tuple[Mention, ...] = ()
    ruled_out: bool = False

    @property
    def names(self) -> set[str]:
        return {mention.name for mention in self.mentions}

    @property
    def plain(self) -> str:
        return joined(self.clauses)

    @property
    def kept(self) -> bool:
        """Whether they name the item only to say that they are happy with it."""
        return bool(_FINE.search(self.plain)) and requested(self.clauses)[0] in (None, "cancel")


def describe(
    clauses: Sequence[Clause], agreed: bool, returning: Collection[str] = ()
) -> list[Description]:
    """`agreed` is a plain yes to a read-back. To keep an item that is `returning` is a request."""
    found = _group(clauses, agreed)
    named = [d for d in found if d.mentions and not d.ruled_out]
    if any(not description.kept for description in named):
        for description in named:
            cancels = requested(description.clauses)[0] and description.names & {*returning}
            description.ruled_out = description.kept and not cancels
    return [d for d in found if d.clauses and not (agreed and d.kept)]


def _group(clauses: Sequence[Clause], agreed: bool) -> list[Description]:
    found, correcting = [Description()], False
    for clause in clauses:
        correcting |= clause.corrects
        last = next(description for description in reversed(found) if not description.ruled_out)
        in_passing = (agreed or last.mentions) and not (correcting or _is_about_its_item(clause))
        said = Description([clause], () if in_passing else subject(clause.mentions))
        if said.mentions and clause.rules_out:
            said.ruled_out = True
            found.append(said)
        elif said.mentions and last.mentions and _is_another(said, last):
            last.ruled_out = correcting and not clause.adds
            found.append(said)
        else:
            last.clauses.append(clause)
            last.mentions = stronger(last.mentions, said.mentions)
        correcting &= not said.mentions
    return found


def _is_about_its_item(clause: Clause) -> bool:
    """In "it clashes with my shoes", the shoes are not going back."""
    pointed = clause.rules_out or clause.adds or _LEADS_WITH_IT.search(clause.plain)
    return bool(pointed or _FINE.search(clause.plain) or requested([clause])[0])


def _is_another(said: Description, last: Description) -> bool:
    """The red mug and the blue mug are two items of one name."""
    return said.names.isdisjoint(last.names) or bool(_A_SECOND.match(said.plain))

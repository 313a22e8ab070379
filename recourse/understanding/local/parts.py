"""A turn or a clause with its odds, and how sure each kind of conclusion needs it to be."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from lib.policy import Line
from recourse.understanding import topics
from recourse.understanding.learning.examples import NO_TAG
from recourse.understanding.learning.model import Beliefs, Odds
from recourse.understanding.local import acts
from recourse.understanding.local.clauses import Clause

# Low, because every flow reads back before it writes.
TURN_ASKS = 0.3
CLAUSE_ASKS, CLAUSE_ASKS_AS_WELL, BORNE_OUT = 0.55, 0.75, 0.03
WORTH_GUESSING, FIRM, NEARLY_SURE = 0.15, 0.7, 0.85
SIGNALLED, TAGGED, PLAINLY, BEYOND_DOUBT = 0.5, 0.5, 0.8, 0.95
# How much of a turn's odds of being a general question stands, since that act has most examples.
ASKED, UNASKED, UNASKED_AT_A_QUESTION = 0.5, 0.15, 0.02
# These end what is in hand or open a ticket, with no read-back first.
_WEIGHTY = {"talk_to_desk": 0.6, "change_order": 0.5, "say_goodbye": 0.5}
_LEANS = 0.02
COURTESIES = ("greet", "say_thanks")


@dataclass(frozen=True)
class Part:
    clause: Clause
    beliefs: Beliefs
    odds: Odds

    @property
    def act(self) -> str:
        return max(self.odds, key=self.odds.__getitem__)

    @property
    def chance(self) -> float:
        return self.odds[self.act]

    def tag(self, facet: str) -> Any:
        odds = self.beliefs.facet(facet)
        best = max(odds, key=odds.__getitem__, default=NO_TAG)
        return best if best != NO_TAG and odds[best] >= TAGGED else None


def reaches(part: Part, enough: float) -> bool:
    return part.chance >= max(enough, _WEIGHTY.get(part.act, 0))


def guess_of(whole: Part) -> str | None:
    likely = (act for act in whole.odds if acts.is_a_flow(act) or act == "talk_to_desk")
    best = max(likely, key=whole.odds.__getitem__, default=None)
    return best if best and whole.odds[best] >= WORTH_GUESSING else None


def leaning_of(whole: Part) -> Line | None:
    """A request for a person drowns all else, but one trade's acts may still outweigh the other's."""
    odds = {
        line: sum(whole.beliefs.acts.get(flow, 0) for flow in flows)
        for line, flows in topics.OF_LINE.items()
    }
    line = max(odds, key=odds.__getitem__)
    return line if odds[line] >= max(_LEANS, 2 * odds[topics.OTHER_LINE[line]]) else None

"""The facts of a claim that a turn gives, and what else a reply to a follow-up question may be."""

from __future__ import annotations

from collections.abc import Sequence

from recourse.understanding import topics
from recourse.understanding.learning.examples import DETAIL
from recourse.understanding.local import acts
from recourse.understanding.local.clauses import plainly_asks
from recourse.understanding.local.parts import COURTESIES, PLAINLY, Part
from recourse.understanding.reading import Detail

_OF_THE_WHOLE_TURN = ("skip", "no_more", "request")
_NOT_THE_ADDITION, _SHORTEST_ADDITION = (*topics.ADD.values(), acts.POINT, *acts.SIGNALS), 4


def gives_a_fact(part: Part) -> bool:
    return _may_tell(part) and part.tag(DETAIL) not in (None, *_OF_THE_WHOLE_TURN)


def details_in(whole: Part, parts: Sequence[Part], flows: Sequence[str]) -> tuple[Detail, ...]:
    telling = [*filter(_may_tell, parts)]
    found = [part.tag(DETAIL) for part in parts if gives_a_fact(part)]
    if telling and (overall := whole.tag(DETAIL)) in _OF_THE_WHOLE_TURN and not found:
        found.append(overall)
    if not set(topics.ADD.values()).isdisjoint(flows):
        beside = (part for part in telling if part.act not in _NOT_THE_ADDITION)
        tells = any(len(part.clause.text.split()) >= _SHORTEST_ADDITION for part in beside)
        found.append("with_words" if tells and parts[1:] else whole.tag("addition"))
    return tuple(dict.fromkeys(filter(None, found)))


def _may_tell(part: Part) -> bool:
    """Its head has seen few lines that give no detail, so questions and courtesies are left out."""
    return not (
        plainly_asks(part.clause.text)
        or (part.clause.is_a_question and part.act in acts.TOPICS)
        or (part.act in (*COURTESIES, "say_goodbye", "yes") and part.chance >= PLAINLY)
    )

"""The questions in a turn, each with the words that it was asked in."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from recourse.understanding.local import acts
from recourse.understanding.local.mentions import count_in, mention_in
from recourse.understanding.local.parts import (
    CLAUSE_ASKS_AS_WELL,
    COURTESIES,
    PLAINLY,
    SIGNALLED,
    TURN_ASKS,
    Part,
)
from recourse.understanding.reading import Context, Question


def questions_in(
    whole: Part, parts: Sequence[Part], flows: Sequence[str], context: Context
) -> list[Question]:
    asking = [part for part in parts if part.act in acts.TOPICS and part.chance >= SIGNALLED]
    if flows:
        asking = [part for part in asking if part.chance >= CLAUSE_ASKS_AS_WELL]
        # "What is this charge?" and "how do I go about it?" are often the request itself.
        asking = [part for part in asking if part.act not in ("charge_question", "item_question")]
    elif whole.act == acts.OTHER and not asking and _says_something_else(parts, context):
        return []
    elif whole.act in acts.TOPICS and whole.act not in (part.act for part in asking):
        asking = [whole, *asking] if whole.chance >= TURN_ASKS or not asking else asking
    questions: dict[str, Question] = {}
    for act, together in groupby(asking, key=lambda part: part.act):
        about, of_tag = list(together), acts.TOPICS[act]
        if not (flows or len({part.act for part in asking}) > 1):
            about = [part for part in parts if not _is_only_a_stance(part)] or about
        # A story before it changes what a question is about more often than a clause can show.
        judge = whole if whole.act == act else next((p for p in about if p.act == act), about[0])
        topic = of_tag.get(judge.tag(act)) or next(iter(of_tag.values()))
        words = whole.clause.text if whole in about else " ".join(p.clause.text for p in about)
        asked = Question(topic, mention_in(words, context), quantity=count_in(words))
        questions.setdefault(topic, asked)
    is_asked = any(part.act == acts.OTHER and part.clause.is_a_question for part in asking)
    if whole.act != acts.OTHER and not flows and len(questions) > 1 and not is_asked:
        questions.pop("general", None)
    return list(questions.values())


def _says_something_else(parts: Sequence[Part], context: Context) -> bool:
    """Whether a clause plainly takes something back, or gives the detail that was asked for."""
    plain = {part.act for part in parts if part.chance >= PLAINLY}
    return "cancel" in plain or bool(context.asked and acts.POINT in plain)


def _is_only_a_stance(part: Part) -> bool:
    is_one = part.act in acts.STANCES or part.act in (*COURTESIES, "wait", "refrain")
    return is_one and part.chance >= SIGNALLED and not part.clause.is_a_question

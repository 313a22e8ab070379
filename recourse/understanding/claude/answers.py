"""What Claude may answer, and the checks that make a reading of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from lib.policy import Line
from lib.records import DisputeReason
from recourse.understanding import topics
from recourse.understanding.claude.client import UnusableAnswerError
from recourse.understanding.claude.masking import STAR
from recourse.understanding.claude.shortlist import Shortlist
from recourse.understanding.local.clauses import MOST_CLAUSES, split
from recourse.understanding.local.mentions import count_in, mention_in, ruled_out_in
from recourse.understanding.reading import (
    Condition,
    Context,
    Duration,
    Mention,
    Question,
    Reason,
    Remedy,
    Request,
    Signal,
    Stance,
    Topic,
    TurnReading,
)
from recourse.understanding.values import Relative

# In place of null, since the API allows a schema only a few unions and optional fields.
NONE = "none"
_SIGNALS = [signal for signal in get_args(Signal) if signal != "introduces"]
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")

T = TypeVar("T")
# The schema does not bind the letter case of an enum's values.
_Choice = Annotated[T, BeforeValidator(lambda v: None if (v := str(v).lower()) == NONE else v)]


class _Request(BaseModel):
    words: str
    flow: _Choice[str | None]
    role: _Choice[Literal["wanted", "excluded", "story"]]
    link: _Choice[Literal["adds", "replaces"] | None]
    pick: _Choice[str | None]
    pointer: _Choice[Relative | None]
    reason: _Choice[Reason | None]
    remedy: _Choice[Remedy | None]
    condition: _Choice[Condition | None]
    duration: _Choice[Duration | None] = None
    replacement_words: str
    replacement_pick: _Choice[str | None]
    testifies: bool


class _Question(BaseModel):
    words: str
    topic: _Choice[Topic]
    pick: _Choice[str | None]


class _Answer(BaseModel):
    requests: list[_Request] = Field(max_length=MOST_CLAUSES)
    questions: list[_Question] = Field(max_length=MOST_CLAUSES)
    stance: _Choice[Stance | None]
    signals: list[_Choice[Signal]]
    guess: _Choice[str | None]


@dataclass(frozen=True)
class Words:
    """The caller's words, and the same as Claude is `shown` them, with some starred out."""

    own: str
    shown: str

    def find(self, quoted: str) -> tuple[int, int]:
        """Widened to the spaces around it, so that no figure is cut short."""
        pieces = re.findall(rf"{re.escape(STAR)}+|\s+|.", quoted.strip().translate(_STRAIGHT))
        loose = {STAR: f"{re.escape(STAR)}++", " ": r"\s+"}
        pattern = "".join(loose.get(piece[0]) or re.escape(piece) for piece in pieces)
        shown = self.shown.translate(_STRAIGHT)
        found = re.search(rf"(?<!\w){pattern}(?!\w)", shown, re.IGNORECASE) if pieces else None
        if found is None:
            raise UnusableAnswerError("it quoted words that the caller did not say")
        after = shown.find(" ", found.end())
        return shown.rfind(" ", 0, found.start()) + 1, len(shown) if after < 0 else after

    def quoted(self, quoted: str) -> str:
        return self.own[slice(*self.find(quoted))]

    def clauses_around(self, quoted: str) -> str:
        """A statement is whole clauses, so that "I never said I cancelled" keeps its "never"."""
        (start, end), touched, reached = self.find(quoted), [], 0
        for clause in split(self.own):
            begins = self.own.index(clause.text, reached)
            reached = begins + len(clause.text)
            touched += [begins, reached] if begins < end and start < reached else []
        return self.own[touched[0] : touched[-1]]


def flows_offered(lines: Sequence[Line]) -> list[str]:
    """The other flows are reached by a question or a signal."""
    own = (flow for line in lines for flow in topics.OF_LINE[line] if flow not in get_args(Topic))
    return [*own, topics.LATEST_FILING]


def schema_for(lines: Sequence[Line]) -> dict[str, object]:
    """Labels are plain strings, because the API compiles each new schema before it answers."""
    text, flow = {"type": "string"}, _one_of(NONE, *flows_offered(lines))
    request = _object(
        words=text,
        flow=flow,
        role=_one_of("wanted", "excluded", "story"),
        link=_one_of(NONE, "adds", "replaces"),
        pick=text,
        pointer=_one_of(NONE, *get_args(Relative)),
        reason=_one_of(NONE, *get_args(DisputeReason), "made", "unclear"),
        remedy=_one_of(NONE, *get_args(Remedy)),
        condition=_one_of(NONE, *get_args(Condition)),
        duration=_one_of(NONE, *get_args(Duration)),
        replacement_words=text,
        replacement_pick=text,
        testifies={"type": "boolean"},
    )
    question = _object(words=text, topic=_one_of(*_topics_offered(lines)), pick=text)
    return _object(
        requests={"type": "array", "items": request},
        questions={"type": "array", "items": question},
        stance=_one_of(NONE, *get_args(Stance)),
        signals={"type": "array", "items": _one_of(*_SIGNALS)},
        guess=flow,
    )


def reading_of(reply: str, words: Words, shortlist: Shortlist, context: Context) -> TurnReading:
    """A bad pick is dropped. Any other fault spoils it all, since a lost part may be a denial."""
    try:
        answer = _Answer.model_validate_json(reply)
    except ValidationError:
        raise UnusableAnswerError("its answer was malformed") from None
    flows, lines = {answer.guess, *(request.flow for request in answer.requests)}, context.lines
    asked = {question.topic for question in answer.questions}
    if flows - {None, *flows_offered(lines)} or asked - {*_topics_offered(lines)}:
        raise UnusableAnswerError("it named something that is not on offer")

    def mention(part: _Request | _Question) -> Mention:
        is_excluded = isinstance(part, _Request) and part.role == "excluded"
        said = (ruled_out_in if is_excluded else mention_in)(words.quoted(part.words), context)
        return replace(said, pick=shortlist.pick(part.pick or "", said))

    requests = [_request(part, mention(part), words, shortlist) for part in answer.requests]
    # To rule a record out starts nothing by itself.
    started = {request.flow for request in requests if request.role != "excluded"}
    requests = [r if r.flow in started else replace(r, flow=None) for r in requests]
    questions = [(part.topic, mention(part)) for part in answer.questions]
    return TurnReading(
        requests=tuple(requests),
        questions=tuple(Question(t, said, quantity=count_in(said.words)) for t, said in questions),
        stance=answer.stance,
        signals=tuple(dict.fromkeys(signal for signal in answer.signals if signal in _SIGNALS)),
        reason=_sole(r.reason for r in requests if r.role == "wanted"),
        guess=None if any(request.flow for request in requests) else answer.guess,
        reader="claude",
    )


def _request(part: _Request, mention: Mention, words: Words, shortlist: Shortlist) -> Request:
    return Request(
        part.flow,
        replace(mention, pointer=part.pointer or mention.pointer),
        part.role,
        part.link,
        part.reason,
        part.remedy,
        part.condition,
        replacement=words.quoted(part.replacement_words) if part.replacement_words else "",
        replacement_pick=shortlist.replacement(part.replacement_pick or ""),
        quantity=count_in(mention.words),
        said=words.clauses_around(part.words) if part.testifies else "",
        duration=part.duration,
    )


def _sole(reasons: Iterable[Reason | None]) -> Reason | None:
    given = {reason for reason in reasons if reason}
    return given.pop() if len(given) == 1 else None


def _topics_offered(lines: Sequence[Line]) -> list[str]:
    return [t for t in get_args(Topic) if topics.LINE_OF_TOPIC.get(t) in (None, *lines)]


def _object(**properties: Any) -> dict[str, object]:
    required = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties} | required


def _one_of(*values: str) -> dict[str, object]:
    return {"type": "string", "enum": list(values)}

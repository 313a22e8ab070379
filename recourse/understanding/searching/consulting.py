"""Gives a reading's questions their passages, and finds the questions that only the page shows."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace

from lib.policy import Line
from recourse.help.passage import Match, Passage
from recourse.understanding import topics
from recourse.understanding.learning.features import words_of
from recourse.understanding.local.clauses import split
from recourse.understanding.local.mentions import mention_in
from recourse.understanding.reading import SURE, Context, Question, Topic, TurnReading
from recourse.understanding.searching.choosing import best_fit
from recourse.understanding.searching.index import Index

Chooser = Callable[[str, Sequence[Match]], Awaitable[Passage | None]]

# What was not read as a general question needs a closer fit to be taken for one.
_CLOSE_FIT = 0.85
_PLAINLY_A_REQUEST = 0.75
_MOST_SEARCHES = 5
_REFERRING = frozenset({"it", "this", "that", "they", "them", "those", "these", "one", "ones"})
_BESIDE_A_QUESTION = {"greets", "introduces", "thanks", "waits", "refrains", "wants_help"}
# The reader knows these topics from context that their bare words lack: "and when do I see it?"
_USUAL_WORDING: Mapping[tuple[Topic, Line], str] = {
    ("return_window", "shop"): "How long do I have to return an item?",
    ("return_fee", "shop"): "Is there a fee for returns?",
    ("refund_timing", "shop"): "How long does a refund take?",
    ("refund_timing", "bank"): "Do I get my money back while the dispute is reviewed?",
}


def may_ask(reading: TurnReading) -> bool:
    """False for a turn that needs no look at the page, such as a bare yes."""
    return bool(reading.questions or reading.requests)


class Consultation:
    def __init__(self, index: Index, choose: Chooser, context: Context) -> None:
        self._index, self._choose, self._context = index, choose, context
        self._searches = 0
        # With both trades open, "is there a fee?" is about the one in hand.
        self._lines = (context.line,) if context.line in context.lines else context.lines

    async def of(self, reading: TurnReading) -> TurnReading:
        questions = [await self._with_passage(question, reading) for question in reading.questions]
        if not questions and (whole := await self._whole_turn(reading)):
            return replace(reading, requests=(), questions=(whole,), guess=None, reason=None)
        for words in _further_questions(reading):
            found = await self._close_fit(words)
            if found and all(found.passage != question.passage for question in questions):
                questions.append(found)
        if not any(question.passage for question in questions):
            return reading
        asked = " ".join(question.mention.words for question in questions if question.passage)
        return replace(
            reading,
            requests=tuple(r for r in reading.requests if r.flow or r.mention.words not in asked),
            questions=tuple(q for q in questions if q.passage or q.topic != "general"),
            guess=None,
        )

    async def _with_passage(self, question: Question, reading: TurnReading) -> Question:
        words = question.mention.words
        if question.topic in topics.LINE_OF_TOPIC:
            return (None if reading.sure else await self._close_fit(words)) or question
        matches = await self._matches(question)
        # An answer about who they are must not leave the machine, whatever else it holds.
        is_private = self._context.asked in topics.PRIVATE_SLOTS
        chosen = best_fit(matches) if is_private else await self._choose(words, matches)
        return replace(question, passage=chosen.key) if chosen else question

    async def _matches(self, question: Question) -> list[Match]:
        """By their words; or by the question without its story; or with what "it" may mean."""
        words, lines, matter = question.mention.words, self._lines, self._context.matter
        bare = " ".join(clause.text for clause in split(words) if clause.is_a_question)
        usual = _USUAL_WORDING.get((question.topic, lines[0])) if len(lines) == 1 else None
        matches = await self._search(words)
        if not best_fit(matches) and bare != words:
            matches = _better(matches, await self._search(bare))
        if best_fit(matches) or not matches:
            return matches
        if usual:
            return _better(matches, await self._search(usual))
        if matter and not _REFERRING.isdisjoint(words_of(bare)):
            # Any page has something on the matter in hand, so that may only bear the best out.
            hinted = await self._search(f"my {matter} {bare}")
            return hinted if best_fit(hinted) == matches[0].passage else matches
        return matches

    async def _whole_turn(self, reading: TurnReading) -> Question | None:
        """A story that implies a question, or a question that sounds a little like a request."""
        words = " ".join(r.mention.words for r in reading.requests if r.role != "excluded")
        if "wonders" in reading.signals and not reading.stance and _is_asked(words):
            return await self._with_passage(
                Question("general", mention_in(words, self._context)), reading
            )
        if reading.stance or not _BESIDE_A_QUESTION.issuperset(reading.signals):
            return None
        if _is_asked(words):
            # A lost card must not get a passage in place of a block.
            enough = SURE if "block_card" in reading.flows else _PLAINLY_A_REQUEST
            is_a_request = reading.flows and reading.confidence >= enough
            return None if is_a_request else await self._close_fit(words)
        is_a_story = all(request.role == "story" for request in reading.requests)
        is_an_answer = self._context.asked and not self._context.act
        return await self._close_fit(words) if is_a_story and not is_an_answer else None

    async def _close_fit(self, words: str) -> Question | None:
        best = next(iter(await self._search(words)), None)
        if best is None or best.score < _CLOSE_FIT:
            return None
        return Question("general", mention_in(words, self._context), best.passage.key)

    async def _search(self, words: str) -> list[Match]:
        self._searches += 1
        if self._searches > _MOST_SEARCHES or not words:
            return []
        return await asyncio.to_thread(self._index.search, words, self._lines)


def _further_questions(reading: TurnReading) -> list[str]:
    """A second question in one breath, or one that was read as part of a request."""
    second = [
        clause.text
        for question in reading.questions
        if len(clauses := [c for c in split(question.mention.words) if c.is_a_question]) > 1
        for clause in clauses
    ]
    beside = (r for r in reading.requests if r.flow not in topics.READ_BACK or r.role != "wanted")
    return second + [r.mention.words for r in beside if _is_asked(r.mention.words)]


def _is_asked(words: str) -> bool:
    return any(clause.is_a_question for clause in split(words)) if words else False


def _better(*searches: list[Match]) -> list[Match]:
    return max(searches, key=lambda matches: matches[0].score if matches else 0)

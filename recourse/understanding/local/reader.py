"""Reads a turn as a whole and clause by clause, and lets each check the other."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any, cast

from recourse.help.passage import Match, Passage
from recourse.understanding import topics
from recourse.understanding.identity import spoken_name, without_identity
from recourse.understanding.learning.examples import NO_TAG
from recourse.understanding.learning.features import is_negative, words_of
from recourse.understanding.learning.model import Beliefs, Classifier, Odds
from recourse.understanding.local import acts
from recourse.understanding.local.clauses import Clause, split
from recourse.understanding.local.mentions import ARROW, count_in, mention_in, replacement_in
from recourse.understanding.reading import (
    Context,
    Question,
    Reason,
    Records,
    Remedy,
    Request,
    Signal,
    Stance,
    TurnReading,
)
from recourse.understanding.redaction import BIRTH_DATE
from recourse.understanding.redaction.card_secrets import REMOVED
from recourse.understanding.searching.choosing import best_fit
from recourse.understanding.topics import IDENTITY_SLOTS
from recourse.understanding.values import find_contact

MAX_CHARACTERS = 2000

# Low, because every flow reads back before it writes.
_TURN_ASKS = 0.3
_CLAUSE_ASKS, _CLAUSE_ASKS_AS_WELL, _BORNE_OUT = 0.55, 0.75, 0.03
_WORTH_GUESSING, _FIRM, _NEARLY_SURE = 0.15, 0.7, 0.85
_SIGNALLED, _TAGGED, _PLAINLY, _BEYOND_DOUBT = 0.5, 0.5, 0.8, 0.95
# How much of a turn's odds of being a general question stands, since that act has most examples.
_ASKED, _UNASKED, _UNASKED_AT_A_QUESTION = 0.5, 0.15, 0.02
# These end what is in hand or open a ticket, with no read-back first.
_WEIGHTY = {"talk_to_desk": 0.6, "change_order": 0.5, "say_goodbye": 0.5}
_COURTESIES = ("greet", "say_thanks")
_EXCHANGES = ("exchange", "size_up", "size_down", "same_again")
_UNTOLD = (acts.EXCLUDE, "yes", "no", "wait", *_COURTESIES)
_ASKING_NOTHING = (acts.BACKGROUND, *acts.TOPICS, *_COURTESIES, "wait", "refrain")
_COMPLAINING = (*topics.FILE.values(), "amend_return", "order_status")
_ABOUT_A_RECORD = ("charge_question", "item_question", "stock_question")
_GENERAL = (acts.OTHER, "return_policy", "refund_question")
_MAY_CHANGE = re.compile(
    r"\d|\b(?:x*[sl]|m|small|medium|large|other|both|all)\b(?<!'.)(?! ?\w)", re.I
)
# "The hotel was lovely, but they billed me twice." "The cinema, that one is fine."
_BUT_IT = re.compile(r"but (?:it|they|he|she)\b(?!(?:'s| is| was) the )")
_THAT_IS = re.compile(r"(?:and )?(?:that|those|which)(?: one)?(?:'s| is| was| are| were) \w+")


@dataclass(frozen=True)
class _Part:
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
        return best if best != NO_TAG and odds[best] >= _TAGGED else None


class LocalReader:
    """Holds nothing that changes, so threads can share one."""

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier

    async def read(self, text: str, context: Context, records: Records) -> TurnReading:
        return await asyncio.to_thread(self.read_now, text, context)

    async def choose(
        self, question: str, matches: Sequence[Match], records: Records
    ) -> Passage | None:
        return best_fit(matches)

    async def close(self) -> None:
        pass

    def read_now(self, text: str, context: Context) -> TurnReading:
        text = text[:MAX_CHARACTERS]
        words = without_identity(text).replace(REMOVED, "").strip()
        introduces = BIRTH_DATE in text or (not words and spoken_name(text) is not None)
        opening: tuple[Signal, ...] = ("introduces",) if introduces else ()
        if not words or (REMOVED in text and not words_of(words)):
            return TurnReading(signals=opening or (() if REMOVED in text else ("greets",)))
        if BIRTH_DATE in text and "bank" in context.lines:
            context = replace(context, lines=("bank",))
        clauses = split(words)
        whole = self._part(Clause(words, 0, clauses[0].link), context)
        parts = [self._part(clause, context) for clause in clauses] if clauses[1:] else [whole]
        whole, parts = _with_stories_apart(whole, parts, context)
        told = [part for part in parts if _plainly_files(part) or not part.clause.is_a_question]
        if whole.act in _GENERAL and any(_plainly_files(part) for part in told):
            # A question drowns the request before it, so that is read by itself.
            said = " ".join(part.clause.text for part in told)
            whole = self._part(replace(whole.clause, text=said), context)
        flows = [f for f in _flows(whole, parts) if not _only_answers(f, [whole, *parts], context)]
        if _may_be_shopping(flows, [whole, *parts], context):
            flows = []
        reading = TurnReading(
            requests=tuple(_requests(parts, flows, context)),
            questions=tuple(_questions(whole, parts, flows, context)),
            signals=(*opening, *_signals(whole, parts, flows)),
            reason=_overall_reason(whole, parts) if _may_complain(whole, flows, context) else None,
            contact=find_contact(text),
            guess=None if flows else _guess(whole),
            confidence=round(max(whole.chance, min(part.chance for part in parts)), 2),
        )
        return replace(reading, stance=_stance(whole, parts, reading, context))

    def _part(self, clause: Clause, context: Context) -> _Part:
        beliefs = self._classifier.believe(clause.text)
        return _Part(clause, beliefs, acts.in_context(beliefs.acts, context))


def _with_stories_apart(
    whole: _Part, parts: Sequence[_Part], context: Context
) -> tuple[_Part, list[_Part]]:
    """A general question may be about anything, so any story sounds like one. Grammar decides."""
    asks = [part.clause.is_a_question and part.odds[acts.OTHER] >= _TURN_ASKS for part in parts]
    share = _ASKED if any(asks) else _UNASKED_AT_A_QUESTION if context.asked else _UNASKED
    whole = replace(whole, odds=acts.scaled(whole.odds, acts.OTHER, share))
    if len(parts) == 1:
        return whole, [whole]
    told = [replace(p, odds=acts.moved(p.odds, acts.OTHER, acts.BACKGROUND)) for p in parts]
    return whole, [
        part if asked else story for part, story, asked in zip(parts, told, asks, strict=True)
    ]


def _plainly_files(part: _Part) -> bool:
    return part.act in topics.READ_BACK and part.chance >= _BEYOND_DOUBT and not _only_fears(part)


def _only_fears(part: _Part) -> bool:
    return part.act == "block_card" and part.tag("risk") is not None


def _flows(whole: _Part, parts: Sequence[_Part]) -> list[str]:
    """The turn's own request, and any that a clause makes of a separate matter."""
    flows = [whole.act] if acts.is_a_flow(whole.act) and _reaches(whole, _TURN_ASKS) else []
    plain = [part.act for part in parts if acts.is_a_flow(part.act) and part.chance >= _PLAINLY]
    if whole.chance < _SIGNALLED and plain and whole.act not in plain:
        flows = []  # One clear clause counts for more than a doubtful whole.
    if any(part.act == "talk_to_desk" and part.chance >= _PLAINLY for part in parts):
        # A grievance sounds like a claim, though no clause of it makes one.
        flows = [flow for flow in flows if any(p.odds[flow] >= _TURN_ASKS for p in parts)]
    refusals = [part for part in parts if part.act == "refrain"]
    for part in sorted(parts, key=lambda part: -part.chance):
        separate = not any({part.act, flow} <= matter for flow in flows for matter in acts.MATTERS)
        is_extra = (flows and not refusals) or whole.act == "talk_to_desk"
        clear = _reaches(part, _CLAUSE_ASKS_AS_WELL if is_extra else _CLAUSE_ASKS)
        is_new = acts.is_a_flow(part.act) and part.act not in flows and separate
        if is_new and clear and _is_borne_out(part, whole, flows):
            flows.append(part.act)
    # In "dispute it, but don't block my card", the refusal is of the flow that it sounds most like.
    for part in (part for part in refusals if flows[1:]):
        flows.remove(max(flows, key=part.odds.__getitem__))
    # A block cannot be undone, so a mere fear gets only the offer that follows the dispute.
    risks = [_only_fears(part) for part in parts if part.act == "block_card"]
    if {"block_card", "dispute_charge"} <= {*flows} and risks and all(risks):
        flows.remove("block_card")
    return flows


def _is_borne_out(part: _Part, whole: _Part, flows: Sequence[str]) -> bool:
    """Alone, "can I exchange it" is about a shirt, though the turn may be about euros or a card."""
    lines = {topics.line_of(flow) for flow in flows} - {None}
    if flows and whole.odds[part.act] < _BORNE_OUT and part.chance < _NEARLY_SURE:
        return False
    is_foreign = topics.line_of(part.act) not in lines if lines else whole.act == acts.OTHER
    if not flows and whole.act in acts.TOPICS and whole.chance >= _SIGNALLED:
        return whole.odds[part.act] >= _WORTH_GUESSING  # It may be the story behind a question.
    is_foreign |= bool(flows) and part.act == "withdraw_dispute"
    return not is_foreign or whole.odds[part.act] >= _BORNE_OUT


def _only_answers(flow: str, parts: Sequence[_Part], context: Context) -> bool:
    """With a question open, it takes more to change the subject. A block is too urgent for that."""
    own = () if context.asked in IDENTITY_SLOTS else (context.flow, *topics.RETURN_FLOWS)
    if not context.asked or flow in ("block_card", *own):
        return False
    return max(part.odds[flow] for part in parts) < _PLAINLY


def _may_be_shopping(flows: Sequence[str], parts: Sequence[_Part], context: Context) -> bool:
    """Any talk of goods sounds a little like a return. As a guess, it needs one of their items."""
    is_an_opening = flows == ["return_item"] and not (context.asked or context.line)
    return is_an_opening and max(part.odds["return_item"] for part in parts) < _PLAINLY


def _reaches(part: _Part, enough: float) -> bool:
    return part.chance >= max(enough, _WEIGHTY.get(part.act, 0))


def _guess(whole: _Part) -> str | None:
    likely = (act for act in whole.odds if acts.is_a_flow(act) or act == "talk_to_desk")
    best = max(likely, key=whole.odds.__getitem__, default=None)
    return best if best and whole.odds[best] >= _WORTH_GUESSING else None


def _requests(parts: Sequence[_Part], flows: Sequence[str], context: Context) -> list[Request]:
    """A clause that asks for nothing by itself goes with the request before it, or else after."""
    kept = [part for part in parts if not _is_aside(part, flows)]
    kept = kept or list(parts if flows else ())
    leading = {flow: max(kept, key=lambda part: part.odds[flow]) for flow in reversed(flows)}
    own = [
        next((flow for flow in flows if part is leading[flow] or part.act == flow), None)
        for part in kept
    ]
    telling = {
        part.clause.sentence
        for part, flow in zip(kept, own, strict=True)
        if flow or part.act not in (acts.POINT, acts.EXCLUDE, *acts.STANCES, *acts.SIGNALS)
    }
    requests, flow = [], next(filter(None, own), None)
    for part, asked in zip(kept, own, strict=True):
        flow = asked or flow
        request = _request(part, flow, asked is not None, context)
        tells = part.clause.sentence in telling and (asked or part.act not in _UNTOLD)
        requests.append(replace(request, said=part.clause.text) if tells else request)
    requests = _with_pronouns_resolved(requests)
    unplaced = [flow for flow in flows if flow not in own]
    return [*requests, *(replace(requests[0], flow=flow) for flow in unplaced)]


def _with_pronouns_resolved(requests: Sequence[Request]) -> list[Request]:
    """Whether a record is ruled out may only show in the clause after the one that names it."""
    settled = list(requests)
    for at, (before, after) in enumerate(pairwise(requests)):
        words = " ".join(words_of(after.mention.words))
        if before.role == "excluded" and after.reason == "made":
            settled[at + 1] = replace(after, role="story", reason=None, said="")
        elif before.role == "excluded" and _THAT_IS.match(words):
            settled[at + 1] = replace(after, said="")
        elif before.role == "excluded" and after.role == "wanted" and _BUT_IT.match(words):
            settled[at] = replace(before, role="story", remedy=None)
        elif after.role == "excluded" and _THAT_IS.fullmatch(words) and not before.said:
            settled[at] = replace(before, role="excluded")
    return settled


def _is_aside(part: _Part, flows: Sequence[str]) -> bool:
    """A question about something else, or a clause that only answers or signals."""
    if part.act in acts.TOPICS:
        is_clear = part.chance >= (_CLAUSE_ASKS_AS_WELL if flows else _SIGNALLED)
        may_be_a_request = not flows and _guess(part) and part.act == acts.OTHER
        may_be_a_request = may_be_a_request or (
            part.act == acts.OTHER and not part.clause.is_a_question
        )
        return is_clear and not may_be_a_request and not (flows and part.act in _ABOUT_A_RECORD)
    only_answers = part.act in acts.STANCES or part.act in acts.SIGNALS
    if not only_answers or part.act in ("refrain", "insist") or part.chance < _SIGNALLED:
        return False
    # Whatever else it does, a size or a figure in it may change what is in hand.
    return part.act == "say_goodbye" or not _MAY_CHANGE.search(part.clause.text)


def _request(part: _Part, flow: str | None, asks: bool, context: Context) -> Request:
    text = part.clause.text
    forbids = part.act == "refrain" and is_negative(words_of(text))
    excluded = not asks and (forbids or part.act == acts.EXCLUDE) and part.chance >= _TURN_ASKS
    in_doubt = (
        part.act in acts.TOPICS
        and (part.chance < _SIGNALLED or _guess(part))
        and part.tag("remedy")
    )
    is_story = not asks and part.act in _ASKING_NOTHING and not in_doubt
    request = Request(
        flow,
        mention_in(text, context),
        "excluded" if excluded else "story" if is_story else "wanted",
        part.clause.link,
        quantity=count_in(text),
    )
    if flow == "order_status" and asks and part.tag("order_status"):
        return replace(request, reason="not_received")
    remedy: Remedy | None = "exchange" if ARROW.search(text) else part.tag("remedy")
    if excluded and remedy == "keep":
        return replace(request, remedy=remedy)
    may_complain = sum(part.odds.get(act, 0) for act in _COMPLAINING) >= _WORTH_GUESSING
    if not (may_complain or in_doubt or ARROW.search(text)):
        return request
    return replace(
        request,
        reason=_reason(part),
        remedy=remedy,
        condition=part.tag("condition"),
        replacement=replacement_in(text) if remedy in _EXCHANGES else "",
    )


def _may_complain(whole: _Part, flows: Sequence[str], context: Context) -> bool:
    return context.asked == "dispute_reason" or not {whole.act, *flows}.isdisjoint(_COMPLAINING)


def _overall_reason(whole: _Part, parts: Sequence[_Part]) -> Reason | None:
    """None where a clause is surer of its own reason than the turn is."""
    surest = max(parts, key=_sureness_of_reason)
    gives_way = _sureness_of_reason(whole) < min(_sureness_of_reason(surest), _FIRM)
    return None if gives_way and _reason(surest) not in (None, "unclear") else _reason(whole)


def _sureness_of_reason(part: _Part) -> float:
    odds = part.beliefs.facet("reason")
    is_a_complaint = part.act in _COMPLAINING
    return max((odds[tag] for tag in odds if tag != NO_TAG and is_a_complaint), default=0)


def _reason(part: _Part) -> Reason | None:
    odds = part.beliefs.facet("reason")
    if odds.get(NO_TAG, 1) >= _TURN_ASKS:
        return None
    best = max(odds, key=odds.__getitem__)
    # The two ways to disown a charge are near enough to stand for each other.
    disowned = odds.get("not_made", 0) + odds.get("not_recognised", 0)
    if (disowned if best in ("not_made", "not_recognised") else odds[best]) < _TAGGED:
        return "unclear"
    return cast("Reason", "other" if best == "complaint" else best)


def _questions(
    whole: _Part, parts: Sequence[_Part], flows: Sequence[str], context: Context
) -> list[Question]:
    asking = [part for part in parts if part.act in acts.TOPICS and part.chance >= _SIGNALLED]
    if flows:
        asking = [part for part in asking if part.chance >= _CLAUSE_ASKS_AS_WELL]
        # "What is this charge?" and "how do I go about it?" are often the request itself.
        asking = [part for part in asking if part.act not in ("charge_question", "item_question")]
    elif whole.act == acts.OTHER and not asking and _says_something_else(parts, context):
        return []
    elif whole.act in acts.TOPICS and whole.act not in (part.act for part in asking):
        asking = [whole, *asking] if whole.chance >= _TURN_ASKS or not asking else asking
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


def _says_something_else(parts: Sequence[_Part], context: Context) -> bool:
    """Whether a clause plainly takes something back, or gives the detail that was asked for."""
    plain = {part.act for part in parts if part.chance >= _PLAINLY}
    return "cancel" in plain or bool(context.asked and acts.POINT in plain)


def _is_only_a_stance(part: _Part) -> bool:
    is_one = part.act in acts.STANCES or part.act in (*_COURTESIES, "wait", "refrain")
    return is_one and part.chance >= _SIGNALLED and not part.clause.is_a_question


def _signals(whole: _Part, parts: Sequence[_Part], flows: Sequence[str]) -> list[Signal]:
    signalled = [whole] if whole.act in acts.SIGNALS and _reaches(whole, 0) else []
    enough = _CLAUSE_ASKS_AS_WELL if flows or whole.act in acts.TOPICS else _SIGNALLED
    signalled += [part for part in parts if part.act in acts.SIGNALS and _reaches(part, enough)]
    # A clause about their health or money, in a turn that is about something else, is a story.
    if whole.odds.get("talk_to_desk", 0) < (_BORNE_OUT if flows else _FIRM):
        signalled = [part for part in signalled if part.tag(part.act) != "distress"]
    further = filter(None, (acts.FURTHER_SIGNALS.get(part.tag(part.act)) for part in signalled))
    return list(dict.fromkeys([*(acts.SIGNALS[part.act] for part in signalled), *further]))


def _stance(
    whole: _Part, parts: Sequence[_Part], reading: TurnReading, context: Context
) -> Stance | None:
    said = {part.act for part in parts if part.act in acts.STANCES and part.chance >= _SIGNALLED}
    said |= {whole.act} & {*acts.STANCES} if not said else set()
    # At a read-back, to ask for the very thing is to agree to it.
    own = topics.RETURN_FLOWS if context.flow in topics.RETURN_FLOWS else (context.flow,)
    undoes = context.act in ("withdraw", "cancel") and "takes_back" in reading.signals
    urges = undoes or "insists" in reading.signals or not set(own).isdisjoint(reading.flows)
    # A merchant may be called "No Limits". If it was a no after all, the gate will find it.
    is_plain = whole.act == parts[0].act == "yes" and whole.chance >= _PLAINLY
    corrects = not said and any(request.link == "replaces" for request in reading.requests)
    if context.act and (is_plain or (urges and said <= {"yes"} and not corrects)):
        return "yes"
    if context.act and parts[0].act == "no" and not reading.flows:
        return "no"  # "No, that's fine" is a no, however agreeably it ends.
    if len(said) > 1 or (context.act and said == {"no"} and context.flow in reading.flows):
        return "unsure"
    return acts.STANCES[said.pop()] if said else None

"""Reads a turn as a whole and clause by clause, and lets each check the other."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import cast

from recourse.help.passage import Match, Passage
from recourse.understanding import topics
from recourse.understanding.identity import spoken_name, without_identity
from recourse.understanding.learning.examples import NO_TAG
from recourse.understanding.learning.features import is_negative, words_of
from recourse.understanding.learning.model import Classifier
from recourse.understanding.local import acts
from recourse.understanding.local.clauses import Clause, split
from recourse.understanding.local.details import details_in, gives_a_fact
from recourse.understanding.local.mentions import (
    ARROW,
    count_in,
    mention_in,
    replacement_in,
    ruled_out_in,
)
from recourse.understanding.local.parts import (
    ASKED,
    BEYOND_DOUBT,
    BORNE_OUT,
    CLAUSE_ASKS,
    CLAUSE_ASKS_AS_WELL,
    COURTESIES,
    FIRM,
    NEARLY_SURE,
    PLAINLY,
    SIGNALLED,
    TAGGED,
    TURN_ASKS,
    UNASKED,
    UNASKED_AT_A_QUESTION,
    WORTH_GUESSING,
    Part,
    guess_of,
    leaning_of,
    reaches,
)
from recourse.understanding.local.questions import questions_in
from recourse.understanding.reading import (
    EXCHANGES,
    Context,
    Length,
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
from recourse.understanding.values import find_contacts
from recourse.understanding.values.codes import ticket_numbers, with_references_joined
from recourse.understanding.values.slips import as_meant

MAX_CHARACTERS = 2000

_UNTOLD = (acts.EXCLUDE, "yes", "no", "wait", *COURTESIES)
_ASKING_NOTHING = (acts.BACKGROUND, *acts.TOPICS, *COURTESIES, "wait", "refrain")
_COMPLAINING = (*topics.FILE.values(), "amend_return", "order_status")
_ABOUT_A_RECORD = ("charge_question", "item_question", "stock_question")
_WORDS_OF_A_COURTESY, _WORDS_OF_QUOTING, _WORDS_OF_ASKING = 3, 5, 10
_LONG_STORY, _HALF_A_YES = 32, 0.25
_WORD = re.compile(r"[A-Za-z]{5,}")
# A slip in one of these hides the whole request.
_KEY_WORDS = (
    "exchange",
    "return",
    "refund",
    "dispute",
    "cancel",
    "cancelled",
    "withdraw",
    "stolen",
)
_BULLET = re.compile(r"(?<!\S)\(?([1-9])\) (?=\S)")
_URGENT = ("complaint", "distress")
_GENERAL = (acts.OTHER, "return_policy", "refund_question")
_MAY_CHANGE = re.compile(
    r"\d|\b(?:x*[sl]|m|small|medium|large|other|both|all)\b(?<!'.)(?! ?\w)", re.I
)
# "The hotel was lovely, but they billed me twice." "The cinema, that one is fine."
_BUT_IT = re.compile(r"but (?:it|they|he|she)\b(?!(?:'s| is| was) the )")
_THAT_ONE = re.compile(r"\b(?:that|this) one\b", re.I)
_THAT_IS = re.compile(r"(?:and )?(?:that|those|which)(?: one)?(?:'s| is| was| are| were) \w+")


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
        own, name = without_identity(text), spoken_name(text)
        reading = self._meaning(text, own, name, context)
        return replace(reading, name=name, tickets=(*ticket_numbers(text),), length=_length_of(own))

    def _meaning(self, text: str, own: str, name: str | None, context: Context) -> TurnReading:
        words = _BULLET.sub(_as_spoken, own.replace(REMOVED, "")).strip()
        introduces = BIRTH_DATE in text or (not words and name is not None)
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
        flows = _flows(whole, parts, is_blocked=context.matter == "blocked card")
        flows = [f for f in flows if not _only_answers(f, [whole, *parts], context)]
        if _may_be_shopping(flows, [whole, *parts], context):
            flows = []
        reading = TurnReading(
            requests=tuple(_with_exchange_of(whole, _requests(parts, flows, context))),
            questions=tuple(questions_in(whole, parts, flows, context)),
            signals=(*opening, *_signals(whole, parts, flows)),
            reason=_overall_reason(whole, parts) if _may_complain(whole, flows, context) else None,
            contact=", ".join(find_contacts(text)) or None,
            guess=None if flows else guess_of(whole),
            confidence=round(max(whole.chance, min(part.chance for part in parts)), 2),
            details=details_in(whole, parts, flows),
            leaning=leaning_of(whole) if whole.act == "talk_to_desk" else None,
        )
        if context.follow_up and reading.facts:
            reading = _as_an_answer(reading, parts)
        if context.follow_up == "return_reason":
            reading = _as_a_reason(reading, whole)
        if reading.reason == "wrong_amount" and _only_disowns(reading, parts):
            reading = replace(reading, reason=None)
        return replace(reading, stance=_stance(whole, parts, reading, context))

    def _part(self, clause: Clause, context: Context) -> Part:
        plain = _WORD.sub(_spelt_rightly, with_references_joined(clause.text))
        beliefs = self._classifier.believe(plain)
        return Part(clause, beliefs, acts.in_context(beliefs.acts, context))


def _length_of(words: str) -> Length:
    count = len(with_references_joined(words).split())
    if count > (_WORDS_OF_ASKING if "?" in words else _WORDS_OF_QUOTING):
        return "long"
    return "short" if count > _WORDS_OF_A_COURTESY else "brief"


def _as_spoken(bullet: re.Match[str]) -> str:
    return "" if bullet[1] == "1" else "And "


def _spelt_rightly(word: re.Match[str]) -> str:
    return as_meant(word[0].lower(), _KEY_WORDS)


def _with_stories_apart(
    whole: Part, parts: Sequence[Part], context: Context
) -> tuple[Part, list[Part]]:
    """A general question may be about anything, so any story sounds like one. Grammar decides."""
    asks = [part.clause.is_a_question and part.odds[acts.OTHER] >= TURN_ASKS for part in parts]
    share = ASKED if any(asks) else UNASKED_AT_A_QUESTION if context.asked else UNASKED
    whole = replace(whole, odds=acts.scaled(whole.odds, acts.OTHER, share))
    if context.asked and not context.act and "say_goodbye" in whole.odds:
        # A merchant's odd name, said by itself, may sound like a farewell.
        whole = replace(whole, odds=acts.scaled(whole.odds, "say_goodbye", UNASKED))
    if len(parts) == 1:
        return whole, [whole]
    told = [replace(p, odds=acts.moved(p.odds, acts.OTHER, acts.BACKGROUND)) for p in parts]
    return whole, [
        part if asked else story for part, story, asked in zip(parts, told, asks, strict=True)
    ]


def _as_an_answer(reading: TurnReading, parts: Sequence[Part]) -> TurnReading:
    """An answer may sound final. To take leave as well, it needs a clause that gives no fact."""
    if any(part.act == "say_goodbye" and not gives_a_fact(part) for part in parts):
        return reading
    return replace(reading, signals=tuple(s for s in reading.signals if s != "leaves"))


def _as_a_reason(reading: TurnReading, whole: Part) -> TurnReading:
    """Asked why it is going back, "I changed my mind" is the reason, and takes nothing back."""
    condition, odds = whole.tag("condition"), whole.beliefs.facet("condition")
    wants_more = whole.tag("remedy") not in (None, "refund") or reading.questions
    is_lost = not any(request.condition for request in reading.requests)
    if not condition or odds[condition] < FIRM or wants_more or not is_lost:
        return reading
    signals = tuple(signal for signal in reading.signals if signal != "takes_back")
    return replace(reading, requests=(Request(condition=condition),), signals=signals, details=())


def _plainly_files(part: Part) -> bool:
    return part.act in topics.READ_BACK and part.chance >= BEYOND_DOUBT and not _only_fears(part)


def _only_fears(part: Part) -> bool:
    return part.act == "block_card" and part.tag("risk") is not None


def _flows(whole: Part, parts: Sequence[Part], *, is_blocked: bool) -> list[str]:
    """The turn's own request, and any that a clause makes of a separate matter."""
    flows = [whole.act] if acts.is_a_flow(whole.act) and reaches(whole, TURN_ASKS) else []
    plain = [part.act for part in parts if acts.is_a_flow(part.act) and part.chance >= PLAINLY]
    if whole.chance < SIGNALLED and plain and whole.act not in plain:
        flows = []  # One clear clause counts for more than a doubtful whole.
    if any(part.act == "talk_to_desk" and part.chance >= PLAINLY for part in parts):
        # A grievance sounds like a claim, though no clause of it makes one.
        flows = [flow for flow in flows if any(p.odds[flow] >= TURN_ASKS for p in parts)]
    refusals = [part for part in parts if part.act == "refrain"]
    for part in sorted(parts, key=lambda part: -part.chance):
        separate = not any({part.act, flow} <= matter for flow in flows for matter in acts.MATTERS)
        is_extra = (flows and not refusals) or whole.act == "talk_to_desk"
        clear = reaches(part, CLAUSE_ASKS_AS_WELL if is_extra else CLAUSE_ASKS)
        is_new = acts.is_a_flow(part.act) and part.act not in flows and separate
        if is_new and clear and _is_borne_out(part, whole, flows):
            flows.append(part.act)
    # In "dispute it, but don't block my card", the refusal is of the flow that it sounds most like.
    for part in (part for part in refusals if flows[1:]):
        flows.remove(max(flows, key=part.odds.__getitem__))
    if flows == ["replace_card"] and whole.odds["block_card"] >= BORNE_OUT and not is_blocked:
        flows.insert(0, "block_card")  # It is lost or stolen, and must be stopped first.
    # A block cannot be undone, so a mere fear gets only the offer that follows the dispute.
    risks = [_only_fears(part) for part in parts if part.act == "block_card"]
    if {"block_card", "dispute_charge"} <= {*flows} and risks and all(risks):
        flows.remove("block_card")
    return flows


def _is_borne_out(part: Part, whole: Part, flows: Sequence[str]) -> bool:
    """Alone, "can I exchange it" is about a shirt, though the turn may be about euros or a card."""
    lines = {topics.line_of(flow) for flow in flows} - {None}
    if flows and whole.odds[part.act] < BORNE_OUT and part.chance < NEARLY_SURE:
        return False
    is_foreign = topics.line_of(part.act) not in lines if lines else whole.act == acts.OTHER
    if not flows and whole.act in acts.TOPICS and whole.chance >= SIGNALLED:
        return whole.odds[part.act] >= WORTH_GUESSING  # It may be the story behind a question.
    is_foreign |= bool(flows) and part.act == "withdraw_dispute"
    return not is_foreign or whole.odds[part.act] >= BORNE_OUT


def _only_answers(flow: str, parts: Sequence[Part], context: Context) -> bool:
    """With a question open, it takes more to change the subject. A block is too urgent for that."""
    own = () if context.asked in IDENTITY_SLOTS else (context.flow, *topics.RETURN_FLOWS)
    if not context.asked or flow in ("block_card", *own):
        return False
    return max(part.odds[flow] for part in parts) < PLAINLY


def _may_be_shopping(flows: Sequence[str], parts: Sequence[Part], context: Context) -> bool:
    """Any talk of goods sounds a little like a return. As a guess, it needs one of their items."""
    is_an_opening = flows == ["return_item"] and not (context.asked or context.line)
    return is_an_opening and max(part.odds["return_item"] for part in parts) < PLAINLY


def _requests(parts: Sequence[Part], flows: Sequence[str], context: Context) -> list[Request]:
    """A clause that asks for nothing by itself goes with the request before it, or else after."""
    kept = [part for part in parts if not _is_aside(part, flows)]
    is_a_signal = parts[0].act in acts.SIGNALS and parts[0].chance >= PLAINLY
    if not kept and len(parts) == 1 and _awaits_a_name(context) and not is_a_signal:
        # Any word may be a product or an option, though "firm" sounds like a yes.
        return [Request(mention=mention_in(parts[0].clause.text, context))]
    if not kept and (context.asked or "").endswith("_group_answer"):
        # It sounds like a plain no, but of several it refuses only one.
        refused = (
            p.clause.text for p in parts if p.act == "no" and _THAT_ONE.search(p.clause.text)
        )
        if text := next(refused, None):
            return [Request(mention=ruled_out_in(text, context), role="excluded")]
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


def _with_exchange_of(whole: Part, requests: list[Request]) -> list[Request]:
    """In "they pinch. I need a wide", it takes both clauses to ask for an exchange."""
    wanted = [r for r in requests if r.role == "wanted" and r.flow in topics.RETURN_FLOWS]
    if not wanted or whole.tag("remedy") != "exchange" or any(r.remedy for r in requests):
        return requests
    return [replace(r, remedy="exchange") if r is wanted[-1] else r for r in requests]


def _awaits_a_name(context: Context) -> bool:
    return (context.asked or "").endswith(("_details", "_choice", "_replacement"))


def _with_pronouns_resolved(requests: Sequence[Request]) -> list[Request]:
    """Whether a record is ruled out may only show in the clause after the one that names it."""
    settled = list(requests)
    for at, (before, after) in enumerate(pairwise(requests)):
        words = " ".join(words_of(after.mention.words))
        if before.role == "excluded" and after.reason == "made":
            settled[at + 1] = replace(after, role="story", reason=None, said="")
        elif before.role == "excluded" and _THAT_IS.match(words):
            settled[at + 1] = replace(after, said="")
        elif before.remedy == "keep" and after.remedy in EXCHANGES and words.startswith("but "):
            settled[at] = replace(before, role="wanted", remedy=None)
            settled[at + 1] = replace(after, link=None)
        elif before.role == "excluded" and after.role == "wanted" and _BUT_IT.match(words):
            settled[at] = replace(before, role="story", remedy=None)
        elif after.role == "excluded" and _THAT_IS.fullmatch(words) and not before.said:
            settled[at] = replace(before, role="excluded")
    return settled


def _is_aside(part: Part, flows: Sequence[str]) -> bool:
    """A question about something else, or a clause that only answers or signals."""
    if part.clause.is_a_list and flows and part.act not in COURTESIES:
        return False
    if part.act in acts.TOPICS:
        is_clear = part.chance >= (CLAUSE_ASKS_AS_WELL if flows else SIGNALLED)
        may_be_a_request = not flows and guess_of(part) and part.act == acts.OTHER
        may_be_a_request = may_be_a_request or (
            part.act == acts.OTHER and not part.clause.is_a_question
        )
        return is_clear and not may_be_a_request and not (flows and part.act in _ABOUT_A_RECORD)
    only_answers = part.act in acts.STANCES or part.act in acts.SIGNALS
    if not only_answers or part.act in ("refrain", "insist") or part.chance < SIGNALLED:
        return False
    # Whatever else it does, a size or a figure in it may change what is in hand.
    return part.act == "say_goodbye" or not _MAY_CHANGE.search(part.clause.text)


def _request(part: Part, flow: str | None, asks: bool, context: Context) -> Request:
    text = part.clause.text
    forbids = part.act == "refrain" and is_negative(words_of(text))
    excluded = not asks and (forbids or part.act == acts.EXCLUDE) and part.chance >= TURN_ASKS
    excluded |= part.clause.is_a_denial and part.act == acts.POINT
    in_doubt = (
        part.act in acts.TOPICS
        and (part.chance < SIGNALLED or guess_of(part))
        and part.tag("remedy")
    )
    is_a_name = part.act == acts.OTHER and _awaits_a_name(context) and not part.clause.is_a_question
    is_story = not asks and part.act in _ASKING_NOTHING and not (in_doubt or is_a_name)
    is_story &= not (part.clause.is_a_list and flow)
    request = Request(
        flow,
        (ruled_out_in if excluded else mention_in)(text, context),
        "excluded" if excluded else "story" if is_story else "wanted",
        part.clause.link,
        quantity=count_in(text),
    )
    if "block_card" in (flow, context.flow):
        request = replace(request, duration=part.tag("duration"))
    if flow == "order_status" and asks and part.tag("order_status"):
        return replace(request, reason="not_received")
    if flow == "order_status" and asks and part.clause.is_a_question:
        return request  # To ask where it is, is not to say that it never came.
    remedy: Remedy | None = "exchange" if ARROW.search(text) else part.tag("remedy")
    if (excluded or part.act == acts.EXCLUDE) and remedy == "keep":
        return replace(request, remedy=remedy)
    may_complain = sum(part.odds.get(act, 0) for act in _COMPLAINING) >= WORTH_GUESSING
    if not (may_complain or in_doubt or ARROW.search(text)):
        return request
    return replace(
        request,
        reason=_reason(part),
        remedy=remedy,
        condition=part.tag("condition"),
        replacement=replacement_in(text) if remedy in EXCHANGES else "",
    )


def _may_complain(whole: Part, flows: Sequence[str], context: Context) -> bool:
    return context.asked == "dispute_reason" or not {whole.act, *flows}.isdisjoint(_COMPLAINING)


def _overall_reason(whole: Part, parts: Sequence[Part]) -> Reason | None:
    """None where a clause is surer of its own reason than the turn is."""
    surest = max(parts, key=_sureness_of_reason)
    gives_way = _sureness_of_reason(whole) < min(_sureness_of_reason(surest), FIRM)
    return None if gives_way and _reason(surest) not in (None, "unclear") else _reason(whole)


def _only_disowns(reading: TurnReading, parts: Sequence[Part]) -> bool:
    """A long story with a sum in it sounds like an overcharge, though no clause says so."""
    reasons = {_reason(part) for part in parts if part.act in _COMPLAINING} - {None}
    sums = [said for mention in reading.mentions for said in mention.sums]
    is_long = sum(len(part.clause.text.split()) for part in parts) > _LONG_STORY
    return is_long and bool(reasons) and reasons <= {"not_made", "not_recognised"} and len(sums) < 2


def _sureness_of_reason(part: Part) -> float:
    odds = part.beliefs.facet("reason")
    is_a_complaint = part.act in _COMPLAINING
    return max((odds[tag] for tag in odds if tag != NO_TAG and is_a_complaint), default=0)


def _reason(part: Part) -> Reason | None:
    odds = part.beliefs.facet("reason")
    if odds.get(NO_TAG, 1) >= TURN_ASKS:
        return None
    best = max(odds, key=odds.__getitem__)
    # The two ways to disown a charge are near enough to stand for each other.
    disowned = odds.get("not_made", 0) + odds.get("not_recognised", 0)
    if (disowned if best in ("not_made", "not_recognised") else odds[best]) < TAGGED:
        return "unclear"
    return cast("Reason", "other" if best == "complaint" else best)


def _signals(whole: Part, parts: Sequence[Part], flows: Sequence[str]) -> list[Signal]:
    signalled = [whole] if whole.act in acts.SIGNALS and reaches(whole, 0) else []
    if whole.act == "talk_to_desk" and max(part.odds[whole.act] for part in parts) < FIRM:
        signalled = []  # A story of age or illness sounds like it, though no clause asks.
    enough = CLAUSE_ASKS_AS_WELL if flows or whole.act in acts.TOPICS else SIGNALLED
    signalled += [part for part in parts if part.act in acts.SIGNALS and reaches(part, enough)]
    # A clause about their health or money, in a turn that is about something else, is a story.
    if whole.odds.get("talk_to_desk", 0) < (WORTH_GUESSING if flows else FIRM):
        signalled = [part for part in signalled if part.tag(part.act) != "distress"]
    if whole.act in acts.TOPICS and whole.odds.get("talk_to_desk", 0) < BORNE_OUT:
        signalled = [p for p in signalled if p.act != "talk_to_desk" or p.chance >= BEYOND_DOUBT]
    # An urgent ticket is opened with no read-back, so it takes more than a likeness.
    signalled = [p for p in signalled if p.chance >= PLAINLY or p.tag(p.act) not in _URGENT]
    further = filter(None, (acts.FURTHER_SIGNALS.get(part.tag(part.act)) for part in signalled))
    return list(dict.fromkeys([*(acts.SIGNALS[part.act] for part in signalled), *further]))


def _stance(
    whole: Part, parts: Sequence[Part], reading: TurnReading, context: Context
) -> Stance | None:
    said = {part.act for part in parts if part.act in acts.STANCES and part.chance >= SIGNALLED}
    said |= {whole.act} & {*acts.STANCES} if not said else set()
    # At a read-back, to ask for the very thing is to agree to it.
    own = topics.RETURN_FLOWS if context.flow in topics.RETURN_FLOWS else (context.flow,)
    undoes = context.act in ("withdraw", "cancel") and "takes_back" in reading.signals
    urges = undoes or "insists" in reading.signals or not set(own).isdisjoint(reading.flows)
    # A merchant may be called "No Limits". If it was a no after all, the gate will find it.
    is_plain = whole.act == parts[0].act == "yes" and whole.chance >= PLAINLY
    # "That one too" answers a second read-back. Code's key will see if it names another.
    urges |= whole.act == acts.POINT and whole.clause.link == "adds" and not said - {"yes"}
    urges |= not (said or reading.questions) and whole.odds.get("yes", 0) >= _HALF_A_YES
    corrects = not said and any(request.link == "replaces" for request in reading.requests)
    if context.act and (is_plain or (urges and said <= {"yes"} and not corrects)):
        return "yes"
    if context.act and parts[0].act == "no" and not reading.flows:
        return "no"  # "No, that's fine" is a no, however agreeably it ends.
    if len(said) > 1 or (context.act and said == {"no"} and context.flow in reading.flows):
        return "unsure"
    return acts.STANCES[said.pop()] if said else None

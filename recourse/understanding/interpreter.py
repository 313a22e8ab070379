"""One turn's words to a reading, and the reading to flow commands. Both engines call this."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from recourse import metrics
from recourse.settings import Settings
from recourse.understanding import commands, going_back, topics
from recourse.understanding.commands import Command
from recourse.understanding.local.clauses import asks, plainly_asks
from recourse.understanding.reading import Context, Reader, Records, TurnReading
from recourse.understanding.redaction.one_time_codes import CODE
from recourse.understanding.redaction.pieces import redact
from recourse.understanding.searching.consulting import Consultation, may_ask
from recourse.understanding.searching.index import Index
from recourse.understanding.topics import ADDITION_SLOT, CONTACT_SLOT, IDENTITY_SLOTS
from recourse.understanding.values.references import is_a_reference

_ASIDES = ("wants_reference", "wants_repeat", "wants_help")
_ENDINGS = ("wants_person", "leaves")
_SURE_ENOUGH_TO_DIGRESS, _SURE_OF_THE_OTHER_LINE = 0.7, 0.9


async def _none() -> None:
    return None


@dataclass(frozen=True)
class Situation:
    """`flow` is the one that the caller started, not one that it called."""

    slots: Mapping[str, Any] = field(default_factory=dict)
    flow: str | None = None
    asked_slot: str | None = None
    question: str | None = None
    stack: Sequence[going_back.Stacked] = ()
    records: Records = _none
    help_page: Callable[[], Awaitable[Index | None]] = _none

    @property
    def follow_up(self) -> str | None:
        """The topic of one that has just been asked. It binds nobody, so no flow waits on it."""
        asked = (self.slots.get("interview") or {}).get("asked")
        return asked[-1]["topic"] if asked and self.slots.get("follow_up_asked_at") else None

    @property
    def proposal(self) -> Mapping[str, Any] | None:
        """A read-back's answer goes in `x_answer`, and what it reads back is in `x_proposal`."""
        subject, _, suffix = (self.asked_slot or "").rpartition("_")
        return self.slots.get(f"{subject}_proposal") if suffix == "answer" else None


@dataclass(frozen=True)
class Interpretation:
    reading: TurnReading
    commands: list[Command]

    @property
    def flows(self) -> list[str]:
        return [c["flow"] for c in self.commands if c["command"] == commands.START_FLOW]


class Interpreter:
    def __init__(self, settings: Settings, reader: Reader) -> None:
        self._settings, self._reader = settings, reader

    async def interpret(self, text: str, situation: Situation) -> Interpretation:
        context = self._context(situation)
        # Text typed into Rasa's Inspector has passed no channel of ours.
        said = redact(text, (), situation.question or "", context.today, context.day_first).text
        reading = await self._reader.read(said, context, situation.records)
        if may_ask(reading) and (index := await situation.help_page()):
            choose = partial(self._reader.choose, records=situation.records)
            reading = await Consultation(index, choose, context).of(reading)
        if situation.asked_slot or situation.follow_up:
            reading = _without_mere_remarks(reading)
        metrics.READINGS.labels(str(reading.sure and reading.reader == "local").lower()).inc()
        flows = _flows(reading, topics.enabled(context.lines))
        if situation.asked_slot:
            given = _with_question_open(reading, flows, situation, said)
        elif situation.slots.get("text_offered_at") and _answers_the_offer(reading):
            given = _starting(topics.TEXT_REFERENCE, *topics.answering(reading), *flows)
        elif (topic := situation.follow_up) and (
            answering := _after_a_follow_up(reading, flows, topic, said)
        ):
            given = answering
        elif situation.slots.get("answer_invited_at") and not _is_mere_courtesy(reading):
            given = _starting(topics.PASS_ON_ANSWER)
        else:
            given = _opening(reading, flows, situation, context)
        return Interpretation(reading, going_back.answerable(given, situation.stack))

    async def close(self) -> None:
        await self._reader.close()

    def _context(self, situation: Situation) -> Context:
        settings, slots, proposal = self._settings, situation.slots, situation.proposal
        line = topics.line_of(situation.flow) or (slots.get("focus") or {}).get("line")
        return Context(
            settings.open_lines,
            settings.now().date(),
            settings.day_first,
            line or ("bank" if slots.get("bank_identity") else None),
            situation.flow,
            situation.asked_slot,
            situation.question,
            proposal["act"] if proposal else None,
            _matter(situation),
            situation.follow_up,
        )


def _matter(situation: Situation) -> str | None:
    kind = (situation.slots.get("focus") or {}).get("kind")
    case = (situation.slots.get("receipt") or {}).get("case") or {}
    terms = situation.proposal.get("terms", {}) if situation.proposal else case.get("details", {})
    if kind == "return" and terms.get("resolution") == "exchange":
        return "exchange"
    return "blocked card" if kind == "card_block" or situation.flow == "block_card" else kind


def _without_mere_remarks(reading: TurnReading) -> TurnReading:
    """Any unfamiliar words sound like a general question. After one of ours, they answer it."""
    meant = (
        q for q in reading.questions if q.topic != "general" or q.passage or asks(q.mention.words)
    )
    return replace(reading, questions=tuple(meant))


def _after_a_follow_up(
    reading: TurnReading, flows: list[str], topic: str, text: str
) -> list[Command] | None:
    """None for a goodbye, a question or a new request, unless an answer came with it.

    An answer sounds like the claim that it is about, so the action tells those two apart.
    """
    signals, answers = set(reading.signals), topics.answering(reading)
    alike = {*topics.FILE.values(), *topics.ADD.values(), "order_status"}
    if {"skip", "no_more"} & set(reading.details) and not (answers or {*flows} - alike):
        is_more = {"leaves", "wants_person", "waits"} & signals
        return None if is_more else _starting(topics.TAKE_ANSWER)
    gives_a_reason = topic == "return_reason" and any(r.condition for r in reading.requests)
    # Beside a question or a signal, any other fact is only its story.
    if gives_a_reason or topic in reading.facts or (reading.facts and not (answers or signals)):
        alike |= {*topics.STATUS.values(), "block_card"}
        if {*flows} - alike or "takes_back" in signals:
            return None
        return _starting(topics.TAKE_ANSWER, *answers, *topics.signalled(signals, *_ENDINGS)[:1])
    is_something_else = answers or {*flows} - alike or signals - {"thanks"} or plainly_asks(text)
    only_thanks = signals and not any(request.said for request in reading.requests)
    return None if is_something_else or only_thanks else _starting(topics.TAKE_ANSWER)


def _answers_the_offer(reading: TurnReading) -> bool:
    """Of a text message. "Never mind" declines it; "wait, undo that" is about the filing."""
    signals = set(reading.signals)
    is_second_thought = "takes_back" in signals and ("waits" in signals or reading.stance == "yes")
    if is_second_thought or "wants_person" in signals:
        return False
    declines = reading.stance == "no" or {"refrains", "takes_back"} & signals
    corrects = any(r.role == "excluded" and r.link for r in reading.requests) or _says_more(reading)
    return reading.stance == "yes" or bool(declines and not (corrects or reading.flows))


def _is_mere_courtesy(reading: TurnReading) -> bool:
    courtesies = {"thanks", "leaves", "greets", "waits", "wants_repeat", "wants_reference"}
    says_more = reading.questions or reading.contact or _says_more(reading)
    return bool(courtesies & set(reading.signals)) and not says_more and reading.stance != "yes"


def _flows(reading: TurnReading, enabled: Sequence[str]) -> list[str]:
    """Those that it asks for. A block is urgent, so it comes first."""
    flows = sorted((flow for flow in reading.flows if flow in enabled), key="block_card".__ne__)
    if reading.tickets:  # The rest of what they say is for that ticket.
        return [flow for flow in flows if flow == "block_card"] + [topics.LATEST_FILING]
    codes = (code for mention in reading.mentions for code in mention.codes)
    only_asks = set(flows) <= {*topics.STATUS.values(), "order_status", "block_status"}
    return [topics.LATEST_FILING] if only_asks and any(map(is_a_reference, codes)) else flows


def _opening(
    reading: TurnReading, flows: list[str], situation: Situation, context: Context
) -> list[Command]:
    signals, slots = reading.signals, situation.slots
    if reading.contact and slots.get("desk_ticket") and set(flows) <= {"change_order"}:
        return _starting("leave_contact")
    if "wants_person" in signals:
        # A fault told on the way to asking for a person is no request for a return.
        merely_told = () if any(r.remedy for r in reading.requests) else topics.RETURN_FLOWS
        asked = [flow for flow in flows if flow in topics.READ_BACK and flow not in merely_told]
        # What is urgent must not wait on a read-back, unless that is of a block.
        is_urgent = {"complains", "in_distress"} & set(signals) and "block_card" not in asked
        first = ["talk_to_desk"] if is_urgent else []
        return _starting(*first, *asked, "talk_to_desk")
    answers = topics.answering(reading)
    if "wonders" in signals or ("refrains" in signals and answers):
        flows = [flow for flow in flows if flow not in topics.READ_BACK]
    if "takes_back" in signals and _only_tells_why(reading, flows, slots):
        return _starting("cancel")
    if flows or answers:
        return _starting(*answers, *flows)
    if "introduces" in signals and "bank" in context.lines:
        return _starting("identify_caller")
    names_an_order = any(request.mention.orders for request in reading.requests)
    if names_an_order and "shop" in context.lines and not slots.get("set_aside"):
        likely = slots.get("guess") or reading.guess
        # A change to an order opens a ticket with no read-back, so it is never guessed.
        fits = likely in (*topics.RETURN_FLOWS, "return_status", topics.LATEST_FILING)
        return _starting(likely if likely and fits else "order_status")
    signalled = topics.signalled(signals)
    takes_an_offer = reading.stance == "yes" and signalled == ["say_thanks"]
    if "takes_back" in signals or (signalled and not (takes_an_offer or _says_more(reading))):
        return _starting(signalled[0])
    if reading.stance or {"waits", "refrains"} & set(signals):
        return _starting("acknowledge")
    return [commands.clarify([reading.guess]) if reading.guess else commands.cannot_handle()]


def _only_tells_why(reading: TurnReading, flows: list[str], slots: Mapping[str, Any]) -> bool:
    """After a dispute, "my son bought it, take it back" sounds like another, but names none."""
    focus = slots.get("focus") or {}
    asks_anew = any(r.link or r.mention.sums for r in reading.requests if r.role == "wanted")
    return flows == ["dispute_charge"] and bool(focus.get("filed")) and not asks_anew


def _says_more(reading: TurnReading) -> bool:
    """Whether there is more to it than a "sorry" or a "thanks", for their records to explain."""
    wanted = (request for request in reading.requests if request.role == "wanted")
    return any(r.said or r.link or r.mention.sums or reading.guess for r in wanted)


def _with_question_open(
    reading: TurnReading, flows: list[str], situation: Situation, text: str
) -> list[Command]:
    """A turn is the question's answer unless it is clearly something else."""
    slot, signals = situation.asked_slot or "", reading.signals
    is_read_back = topics.is_a_read_back(slot)
    answer = commands.set_slot(slot, _verdict(reading) if is_read_back else text)
    if slot == CONTACT_SLOT:
        moved_on = [*flows, *topics.answering(reading), *topics.signalled(signals, "wants_person")]
        return [answer] if reading.contact or not moved_on else _instead(*moved_on)
    if slot == topics.CODE_SLOT or (slot == "guest_details" and "@" in (reading.contact or "")):
        # "The email never came" is about the code, and not about a parcel.
        is_over = {"wants_person", "leaves", "takes_back"} & set(signals) and CODE not in text
        if not (is_over or "block_card" in set(flows) - {situation.flow}):
            return [answer]
    if slot == ADDITION_SLOT:
        # Whatever they tell is for the case, though it may sound like a request.
        tells = any(r.said and not plainly_asks(r.said) for r in reading.requests) or reading.facts
        if tells and "wants_person" not in signals and "block_card" not in flows:
            return [answer]
    if is_read_back and reading.stance == "yes":
        return [answer]  # Whatever came with it waits for the gate.
    if {"complains", "in_distress"} & set(signals):
        return _starting("talk_to_desk")  # They have not given up on the request.
    if "wants_person" in signals:
        return _instead("talk_to_desk")
    own = _own_flows(situation.flow, reading)
    others = [flow for flow in flows if flow not in own and not _only_restates(flow, reading, slot)]
    names_something = any(r.role == "wanted" and r.flow not in others for r in reading.requests)
    goes_on = len(others) < len(flows) or names_something or "introduces" in signals
    if is_read_back and (reading.stance == "no" or {"takes_back", "refrains"} & set(signals)):
        return [answer]
    if is_read_back and "leaves" in signals:
        return [answer]  # "That's it, thanks" may be a yes, and they must not leave thinking so.
    if not goes_on and (ending := topics.signalled(signals, "takes_back", "leaves")):
        return _instead(*(others or ending[:1]))
    asides = [*topics.answering(reading), *others] or (
        [] if _says_more(reading) else topics.signalled(signals, *_ASIDES)[:1]
    )
    if not asides or (slot in IDENTITY_SLOTS and "introduces" in signals and not others):
        return [answer]
    if situation.flow == "identify_caller" and others:
        return _instead(*others)
    wants_stock = any(question.topic == "stock" for question in reading.questions)
    if (goes_on or wants_stock) and not others and not is_read_back:
        return [*_starting(*asides), commands.set_covered_slot(slot, text)]
    return [answer] if goes_on and is_read_back and not others else _starting(*asides)


def _own_flows(flow: str | None, reading: TurnReading) -> set[str | None]:
    """The flow in hand, and those that its answers are easily taken for."""
    line = topics.line_of(flow) if reading.confidence < _SURE_OF_THE_OTHER_LINE else None
    other = topics.twin(flow or "", topics.OTHER_LINE[line]) if line else None
    return {flow, other, *(topics.RETURN_FLOWS if flow in topics.RETURN_FLOWS else ())}


def _only_restates(flow: str, reading: TurnReading, slot: str) -> bool:
    """Asked "which one?", a caller who says "the one that never came" has asked for nothing new."""
    is_urgent_or_sure = flow == "block_card" or reading.confidence >= _SURE_ENOUGH_TO_DIGRESS
    return not is_urgent_or_sure or (slot.startswith("withdrawal_") and flow == "dispute_charge")


def _verdict(reading: TurnReading) -> str:
    return reading.stance if reading.stance in ("yes", "no") else "other"


def _starting(*flows: str) -> list[Command]:
    return [commands.start_flow(flow) for flow in dict.fromkeys(flows)]


def _instead(*flows: str) -> list[Command]:
    return [commands.cancel_flow(), *_starting(*flows)]

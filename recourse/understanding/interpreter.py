"""One turn's words to flow commands. Both engines call this, and nothing else, to understand.

It decides only what the caller is doing. Which charge or item they mean, who they are and
whether they consented are read again by the actions, from the words themselves.
"""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from recourse import metrics
from recourse.settings import Settings
from recourse.understanding import commands, cues, going_back, topics
from recourse.understanding.claude import DEFAULT_MODEL, Claude
from recourse.understanding.commands import Command
from recourse.understanding.consent import Consent, is_plain_answer, read_consent
from recourse.understanding.identity import spoken_name, without_identity
from recourse.understanding.redaction import BIRTH_DATE, mask_birth_dates, remove_card_secrets
from recourse.understanding.routing import Routing, load_router
from recourse.understanding.values import find_contact, order_numbers

CONTACT_SLOT = "contact_details"
IDENTITY_SLOTS = ("caller_details", "guest_details")
_SHORT_ANSWER_WORDS = 4
_ORDER_DIGITS = 4
_UNSURE_OF_NOTHING = Routing((), sure=True, guesses=(), confidence=1)


@dataclass(frozen=True)
class Situation:
    """`flow` is the one that the caller started, not one that it called."""

    slots: Mapping[str, Any] = field(default_factory=dict)
    flow: str | None = None
    asked_slot: str | None = None
    question: str | None = None
    previous_commands: Sequence[Command] = ()
    stack: Sequence[going_back.Stacked] = ()

    @property
    def guess(self) -> str | None:
        """The flow that the caller has just been asked whether they meant."""
        return self.slots.get("guess") if commands.guess_in(self.previous_commands) else None


@dataclass(frozen=True)
class Reading:
    commands: list[Command]
    sure: bool = True

    @property
    def flows(self) -> list[str]:
        return [c["flow"] for c in self.commands if c["command"] == commands.START_FLOW]


class Interpreter:
    def __init__(self, settings: Settings, descriptions: Mapping[str, str]) -> None:
        self._settings, self._claude = settings, None
        if settings.anthropic_api_key:
            offered = {flow: descriptions[flow] for flow in topics.enabled(settings.open_lines)}
            model = settings.claude_model or DEFAULT_MODEL
            self._claude = Claude(
                settings.anthropic_api_key, model, offered, settings.claude_timeout
            )

    async def interpret(self, text: str, situation: Situation) -> Reading:
        reading = await self._interpret(text, situation)
        metrics.READINGS.labels(str(reading.sure).lower()).inc()
        return replace(reading, commands=going_back.answerable(reading.commands, situation.stack))

    async def close(self) -> None:
        if self._claude:
            await self._claude.aclose()

    async def _interpret(self, text: str, situation: Situation) -> Reading:
        slot, settings = situation.asked_slot, self._settings
        if slot and (verdict := _answer_to_read_back(text, situation).verdict) != "unclear":
            return Reading([commands.set_slot(slot, verdict)])
        if cues.only_asks_for_time(text):
            return Reading(_waiting(text, situation))
        if is_plain_answer(text):
            return Reading(self._plain_answer(text, situation))

        # Text typed into Rasa's Inspector has passed no channel of ours.
        text, _ = mask_birth_dates(
            remove_card_secrets(text), settings.now().date(), settings.day_first
        )
        local = await asyncio.to_thread(self._route, text, situation)
        routing = await self._second_opinion(text, situation, local)
        if slot:
            return Reading(_with_question_open(text, situation, routing), local.sure)
        chosen = _going_on(text, situation, routing) or self._opening(text, routing)
        return Reading(chosen, local.sure)

    def _route(self, text: str, situation: Situation) -> Routing:
        if situation.asked_slot == CONTACT_SLOT and find_contact(text):
            return _UNSURE_OF_NOTHING
        asked = situation.asked_slot not in (None, CONTACT_SLOT)
        return topics.read_topics(text, situation.slots, self._settings.open_lines, asked=asked)

    async def _second_opinion(self, text: str, situation: Situation, local: Routing) -> Routing:
        if self._claude is None or (local.sure and self._settings.ask_claude == "unsure"):
            return local
        proposal = await self._claude.propose(text, situation.question, situation.flow)
        if proposal is None:
            return local
        proposed = (
            *(["cancel"] if proposal.cancel and not proposal.flows else []),
            *proposal.flows,
        )
        if proposal.answers_question and situation.asked_slot:
            proposed = ()
        lines, asked = self._settings.open_lines, situation.asked_slot is not None
        meant = topics.in_context(proposed, text, situation.slots, lines, asked=asked)
        return replace(_UNSURE_OF_NOTHING, topics=meant)

    def _plain_answer(self, text: str, situation: Situation) -> list[Command]:
        if situation.asked_slot not in (None, CONTACT_SLOT):
            if cues.takes_leave(text):
                return [commands.cancel_flow(), commands.start_flow("say_goodbye")]
            if cues.abandons(text):
                return [commands.cancel_flow(), commands.start_flow("cancel")]
        if situation.asked_slot:
            return [commands.set_slot(situation.asked_slot, text)]
        if cues.takes_leave(text):
            return [commands.start_flow("say_goodbye")]
        if situation.guess and read_consent(text).verdict == "yes":
            return [commands.start_flow(situation.guess)]
        return [commands.start_flow("explain_help" if situation.guess else "acknowledge")]

    def _opening(self, text: str, routing: Routing) -> list[Command]:
        requests = [topic for topic in routing.topics if topic != "greet"]
        introduced = BIRTH_DATE in text or (spoken_name(text) and not without_identity(text))
        if not requests and introduced and "bank" in self._settings.open_lines:
            return [commands.start_flow("identify_caller")]
        if not requests and "shop" in self._settings.open_lines and _is_an_order_number(text):
            return [commands.start_flow("order_status")]
        if requests == ["say_thanks"] and not routing.sure and cues.adds_another(text):
            return [commands.cannot_handle()]  # Their own records may explain what they added.
        if routing.topics:
            return [commands.start_flow(topic) for topic in requests or routing.topics]
        worth_asking = (*topics.OF_LINE["bank"], *topics.OF_LINE["shop"], "talk_to_desk")
        guesses = [guess for guess in routing.guesses if guess in worth_asking]
        if guesses and guesses[0] in topics.OF_LINE["shop"] and order_numbers(text):
            # A change to an order opens a ticket with no read-back, so it is never guessed.
            flow = "order_status" if guesses[0] == "change_order" else guesses[0]
            return [commands.start_flow(flow)]
        return [commands.clarify(guesses[:1]) if guesses else commands.cannot_handle()]


def warm_up() -> str:
    """Loads the model, training it if need be, so that no caller waits. Gives its description."""
    read_consent("yes, go ahead")
    return load_router().description


def read_answer(text: str, proposal: Mapping[str, Any]) -> Consent:
    """The answer to one read-back, which decides whether "cancel it" is a yes or a no."""
    return read_consent(text, proposal["names"], proposal["act"])


def _answer_to_read_back(text: str, situation: Situation) -> Consent:
    """A read-back's answer goes in `x_answer`, and what it reads back is in `x_proposal`."""
    subject, _, suffix = (situation.asked_slot or "").rpartition("_")
    proposal = situation.slots.get(f"{subject}_proposal") if suffix == "answer" else None
    return read_answer(text, proposal) if proposal else Consent("unclear", "")


def _is_an_order_number(text: str) -> bool:
    return len(text.split()) <= _SHORT_ANSWER_WORDS and any(
        sum(map(str.isdigit, order)) >= _ORDER_DIGITS for order in order_numbers(text)
    )


def _waiting(text: str, situation: Situation) -> list[Command]:
    if situation.asked_slot:
        return _with_question_open(text, situation, _UNSURE_OF_NOTHING)
    return [commands.start_flow("acknowledge")]


def _going_on(text: str, situation: Situation, routing: Routing) -> list[Command]:
    """With no question open, a turn may still carry on from the last reply."""
    requests = set(routing.topics) - {*topics.PLEASANTRIES}
    if situation.slots.get("desk_ticket") and find_contact(text):
        is_all_they_say = not routing.sure or requests <= {"talk_to_desk", "change_order"}
        return [commands.start_flow("leave_contact")] if is_all_they_say else []
    agrees = cues.opens_with_yes(text) or BIRTH_DATE in text
    if situation.guess and agrees and not (requests and routing.sure):
        return [commands.start_flow(situation.guess)]
    return []


def _with_question_open(text: str, situation: Situation, routing: Routing) -> list[Command]:
    """A turn is the question's answer unless it is clearly something else."""
    slot, flow = situation.asked_slot or "", situation.flow
    own = topics.RETURN_FLOWS if flow in topics.RETURN_FLOWS else (flow,)
    others = [t for t in routing.topics if t not in (*own, *topics.PLEASANTRIES)]
    if others == ["cancel"] and routing.topics[-1] in own:
        others = []  # "Never mind that one, return the lamp" only changes the subject.
    if slot == CONTACT_SLOT:
        moved_on = [t for t in routing.topics if t not in topics.PLEASANTRIES]
        if moved_on:
            return [commands.cancel_flow(), *map(commands.start_flow, moved_on)]
    elif flow == "dispute_charge" and others == ["withdraw_dispute"] and slot == "dispute_answer":
        return [commands.set_slot(slot, "other" if cues.says_go_ahead(text) else "no")]
    elif others and _clearly_moves_on(text, slot, routing, others):
        started = list(map(commands.start_flow, others))
        ends = flow == "identify_caller" or any(topic in topics.ENDINGS for topic in others)
        if ends:
            return [commands.cancel_flow(), *started]
        may_answer = set(others) <= {*topics.SIDE_QUESTIONS} and not slot.endswith("_answer")
        return [*started, commands.set_covered_slot(slot, text)] if may_answer else started
    return [commands.set_slot(slot, "other" if slot.endswith("_answer") else text)]


def _clearly_moves_on(text: str, slot: str, routing: Routing, others: Sequence[str]) -> bool:
    if slot in IDENTITY_SLOTS and BIRTH_DATE in text:
        return routing.sure and others[0] not in (*topics.ENDINGS, *topics.ASIDES)
    asks = cues.asks_something(text)
    if others[0] == "refund_question" and slot.startswith(("return_", "amendment_")):
        return "?" in text or asks
    if others[0] in (*topics.ENDINGS, *topics.ASIDES):
        return routing.sure or slot.endswith("_answer")
    # A bare name, "the candles", says which one. It does not ask where the candles are.
    names_only = len(text.split()) <= _SHORT_ANSWER_WORDS and not asks and others[0] != "block_card"
    # To answer a question about a case changes nothing, so less certainty will do.
    is_an_inquiry = others[0] in (*topics.STATUS.values(), "order_status")
    asks_for_news = is_an_inquiry and (
        cues.asks_for_news(text) or (asks and slot.endswith("_answer"))
    )
    return (routing.sure or asks_for_news) and not names_only

"""Verifies a bank caller by name and birth date, and a shop guest by order and postcode.

Where one-time codes are on, those details or an email address only say where to send one.
"""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, ClassVar

from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher
from rasa_sdk.interfaces import Action, Tracker
from rasa_sdk.types import DomainDict

from actions.common import handover, lines, one_time, reports
from actions.common.base import StepAction
from actions.common.identity import Identity, forget_the_caller, identity
from actions.common.misses import count_miss
from actions.common.one_time import Claimant
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from lib.policy import Line
from lib.records import Customer
from recourse import runtime
from recourse.case_service.contract import is_order
from recourse.channel.identity import verified_on
from recourse.journal.lockouts import Keys
from recourse.understanding.identity import could_be_same_name, name_matches, spoken_name
from recourse.understanding.identity.keyed import keyed_forms, on_the_keypad
from recourse.understanding.identity.name_keys import keys_matching, keys_of, keys_resembling
from recourse.understanding.redaction import birth_date_in_parts, with_year_corrected
from recourse.understanding.topics import CODE_SLOT, IDENTITY_SLOTS
from recourse.understanding.values import order_numbers, postcodes
from recourse.understanding.values.codes import order_and_postcode

# Who the caller says they are, and their proof of it.
Claim = tuple[str | None, str | None]


class Verification(StepAction):
    """The claim is read afresh from the messages each time, so no slot holds a birth date."""

    line: ClassVar[Line]
    question: ClassVar[str]

    @abstractmethod
    def read_claim(self, turn: Turn, messages: Sequence[Message]) -> Claim: ...

    @abstractmethod
    def find(self, turn: Turn, who: str, proof: str) -> Identity | None:
        """Whoever alone has these details."""

    @abstractmethod
    def judge(self, turn: Turn, who: str, found: Identity | None) -> str:
        """Counts any failure, and gives `verified`, `mismatch` or `locked`."""

    def claimant(self, turn: Turn, messages: Sequence[Message]) -> Claimant | None:
        """Who is to be sent a code, if a code is what would verify them now."""
        if turn.settings.one_time_codes != "required" or one_time.is_waived(turn):
            return None
        if known := verified_on(self.line, turn.slots):
            return Claimant(known.customer_id, lambda: known)
        who, proof = self.read_claim(turn, messages)
        if not (who and proof):
            return None
        return Claimant(f"{who}|{proof}".casefold(), lambda: self.find(turn, who, proof))

    def other_way(self, turn: Turn, *, stuck: bool) -> str | None:
        """The response that offers one."""
        return None

    def perform(self, turn: Turn) -> str:
        gap = turn.slots.get("identity_gap")
        turn.set(identity_proven=False, identity_gap=None)
        step = self._verify(turn, gap)
        turn.set(
            identity_proven=step == "verified", **{} if step == "ask" else {"identity_gap": None}
        )
        return step

    def _verify(self, turn: Turn, gap: str | None) -> str:
        if turn.settings.token_only and identity(turn, self.line) is None:
            turn.say("utter_sign_in_first")
            return "failed"
        outcome = self.attempt(turn)
        if outcome == "verified":
            return outcome
        if outcome in (one_time.AWAITED, one_time.GIVEN_UP):
            turn.set(identity_gap="code")
            return "ask" if outcome == one_time.AWAITED else "failed"
        if outcome == "locked":
            # A block that fails gives the number by itself.
            fits = self.line == "bank" and turn.flow != "block_card"
            number = turn.settings.emergency_number if fits else None
            turn.say("utter_locked_out", emergency_number=number or "")
            return "failed"
        answered = turn.latest.answered == self.question
        turn.set(identity_gap="both" if outcome == "mismatch" else outcome)
        if outcome == "mismatch":
            turn.say("utter_details_do_not_match")
        stuck = outcome == "mismatch" or (answered and gap == outcome)
        excuse = None if outcome == "mismatch" else "utter_must_verify"
        if stuck and count_miss(turn, excuse):
            return "failed"
        if (other_way := self.other_way(turn, stuck=stuck)) and not turn.has_said(other_way):
            turn.say(other_way)
        return "ask"

    def attempt(self, turn: Turn, *, may_send: bool = True) -> str:
        """`verified`, `mismatch`, `locked`, or what it lacks: `who`, `proof`, `both` or `code`."""
        if identity(turn, self.line):
            return "verified"
        slot = f"{self.line}_claim"
        marks = turn.slots.get(slot) or {"after": 0, "judged": 0}
        messages = [message for message in turn.messages if message.at > marks["after"]]
        if claimant := self.claimant(turn, messages):
            outcome = one_time.challenge(turn, self.line, claimant) if may_send else "code"
        else:
            outcome = self._by_details(turn, messages, marks)
        if isinstance(outcome, str):
            return outcome
        if marks.get("customer_id") not in (None, outcome.customer_id):
            forget_the_caller(turn, marks["lapsed_at"])
        proved = None if outcome.blocks_only else outcome.order_id or ""
        turn.journal.conversations.join(outcome.customer_id, turn.conversation_id, proved)
        turn.set(**{f"{self.line}_identity": outcome, slot: {"after": turn.latest.at, "judged": 0}})
        if not outcome.blocks_only:
            handover.claim_tickets(turn, self.line)
        return "verified"

    def _by_details(
        self, turn: Turn, messages: Sequence[Message], marks: dict[str, Any]
    ) -> Identity | str:
        who, proof = claim = self.read_claim(turn, messages)
        if not (who and proof):
            return "proof" if who else "who" if proof else "both"
        # Saying the same thing again is no new guess, and so no new failure.
        if claim == self.read_claim(turn, [m for m in messages if m.at <= marks["judged"]]):
            return str(marks["outcome"])
        found = self.find(turn, who, proof)
        outcome = self.judge(turn, who, found)
        if found and outcome == "verified":
            return replace(found, blocks_only=turn.settings.one_time_codes == "required")
        turn.set(**{f"{self.line}_claim": marks | {"judged": turn.latest.at, "outcome": outcome}})
        return outcome


def _takes_an_email(turn: Turn) -> bool:
    return turn.settings.one_time_codes != "off" and turn.service_takes("directory")


def _email_is_a_proof(turn: Turn) -> bool:
    """On a call, where postcodes are often misheard. Where codes are on, it gets one instead."""
    is_off = turn.settings.one_time_codes == "off"
    return is_off and turn.is_a_call and turn.service_takes("directory")


def _email_in(message: Message) -> str | None:
    return next((way for way in (message.reading.contact or "").split(", ") if "@" in way), None)


def _only(turn: Turn, fitting: Sequence[Customer], order_id: str | None = None) -> Identity | None:
    if len(fitting) != 1:
        return None
    return Identity(fitting[0].customer_id, order_id, turn.journal.clock(), fitting[0])


class VerifyCaller(Verification):
    action_name = "action_verify_caller"
    line = "bank"
    question = "caller_details"

    def read_claim(self, turn: Turn, messages: Sequence[Message]) -> Claim:
        name: str | None = None
        born: date | None = None
        parts: list[str] = []
        for message in messages:
            asked = message.answered == self.question
            # A bare answer is a name only if a name is what is missing, or was just rejected.
            text = message.with_birth_piece
            said = spoken_name(text, asked=asked and (name is None or born is not None))
            is_one_word = said and " " not in said and said in text  # Spelled out, it may be two.
            if message.birth_date and name and " " in name and is_one_word:
                said = None  # In "sorry, typo: 3 May 1970", the full name stands.
            name = None if said and name and name.isdecimal() else name
            one_word_each = name and said and " " not in name and " " not in said and said != name
            name = f"{name} {said}" if one_word_each else said or name
            if asked and name and " " not in name and not said:
                name = " ".join(filter(None, (name, spoken_name(text, asked=True))))
            name = message.envelope.keyed_name or name
            in_pieces = (asked or message.birth_piece) and not message.birth_date
            parts = [*parts, message.birth_piece or text][-3:] if in_pieces else []
            pieced = (
                birth_date_in_parts(parts, turn.today, turn.settings.day_first) if parts else None
            )
            if born and asked:
                born = with_year_corrected(born, text, turn.today)
            born = message.birth_date or pieced or born
        return name, born.isoformat() if born else None

    def find(self, turn: Turn, who: str, proof: str) -> Identity | None:
        born_then = turn.runtime.cases.born_on(date.fromisoformat(proof))
        return _only(turn, [customer for customer in born_then if _names(customer, who)])

    def judge(self, turn: Turn, who: str, found: Identity | None) -> str:
        """Spoken and keyed guesses share one count."""
        customer, keyed = found.customer if found else None, on_the_keypad(who)
        names = (customer.first_name, customer.last_name) if customer else None
        theirs = keys_matching(*names) | keyed_forms(*names) if names else ()
        return turn.journal.lockouts.judge(
            self.line,
            who,
            lambda earlier: could_be_same_name(earlier, who) or on_the_keypad(earlier) == keyed,
            partial(_names, customer) if customer else None,
            Keys(lambda c: {*keys_of(c), on_the_keypad(c)}, {*keys_resembling(who), keyed}, theirs),
        )


def _names(customer: Customer, who: str) -> bool:
    """A name that is keyed, or spelled in one breath, has no gap in it."""
    names = customer.first_name, customer.last_name
    is_run_together = " " not in who and on_the_keypad(who) in keyed_forms(*names)
    return is_run_together or name_matches(who, *names)


class VerifyGuest(Verification):
    action_name = "action_verify_guest"
    line = "shop"
    question = "guest_details"

    def read_claim(self, turn: Turn, messages: Sequence[Message]) -> Claim:
        order: str | None = None
        postcode: str | None = None
        for message in messages:
            asked = message.answered == self.question
            if asked and (email := _email_in(message)) and _email_is_a_proof(turn):
                order, postcode = next(iter(message.orders), order), email
                continue
            named = next(iter(order_numbers(message.text, asked=asked and order is None)), None)
            codes = postcodes(message.text, asked=asked)
            said = next((code for code in codes if not (named or "").endswith(code)), None)
            pair = order_and_postcode(message.text) if asked else None
            order, postcode = pair or (named or order, said or postcode)
        return order, postcode

    def claimant(self, turn: Turn, messages: Sequence[Message]) -> Claimant | None:
        """An email address stands in for the order, unless an order is named after it."""
        for message in reversed(messages) if _takes_an_email(turn) else ():
            is_offered = message.answered in IDENTITY_SLOTS or message.reading.flows
            if is_offered and (email := _email_in(message)):
                if all(self.read_claim(turn, [message])):
                    break
                return Claimant(email, partial(self._with_email, turn, email))
            if message.answered != CODE_SLOT and any(self.read_claim(turn, [message])):
                break
        return super().claimant(turn, messages)

    def other_way(self, turn: Turn, *, stuck: bool) -> str | None:
        if _takes_an_email(turn):
            return "utter_or_by_email"
        return "utter_or_email_as_proof" if stuck and _email_is_a_proof(turn) else None

    def _with_email(self, turn: Turn, email: str) -> Identity | None:
        return _only(turn, turn.runtime.cases.with_email(email))

    def find(self, turn: Turn, who: str, proof: str) -> Identity | None:
        if "@" in proof:
            return self._with_order_and_email(turn, who, proof)
        holders = turn.runtime.cases.order_holders(who, proof)
        return _only(turn, [h.customer for h in holders], holders[0].order_id) if holders else None

    def _with_order_and_email(self, turn: Turn, order: str, email: str) -> Identity | None:
        if (holder := self._with_email(turn, email)) is None:
            return None
        theirs = {item.order_id for item in turn.account(holder.customer_id).items}
        named = [one for one in theirs if is_order(order, one)]
        return replace(holder, order_id=named[0]) if len(named) == 1 else None

    def judge(self, turn: Turn, who: str, found: Identity | None) -> str:
        # An order is found with or without its letters, so both spellings share one count.
        claim = re.sub(r"^\D+(?=\d)", "", who)
        proven = claim.__eq__ if found else None
        keys = Keys(lambda order: [order], [claim], [claim])
        return turn.journal.lockouts.judge(self.line, claim, claim.__eq__, proven, keys)


class WelcomeCaller(StepAction):
    action_name = "action_welcome_caller"

    def perform(self, turn: Turn) -> str:
        visit = Visit(turn, "bank")
        reports.tell_news(visit)
        opener = turn.opener(("identify_caller",))
        if turn.slots.get("guess") or lines.names_a_record(visit, opener):
            # They were asked who they are for a reason, or named a charge as they said so.
            flow = turn.slots.get("guess") or opener.reading.guess or "dispute_charge"
            turn.follow_with(flow, opener.words, at=opener.at)
            return "done"
        if not turn.slots.get("reply_to_answer"):
            customer = visit.identity.customer or visit.account.customer
            turn.say("utter_welcome", first_name=customer.first_name)
        return "done"


class ValidateCallerDetails(Action):
    """Drops the question if a digression has verified the caller in the meantime."""

    line: ClassVar[Line] = "bank"
    question = VerifyCaller.question

    def name(self) -> str:
        return f"validate_{self.question}"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: DomainDict
    ) -> list[dict[str, Any]]:
        turn = Turn(runtime.current(), tracker, dispatcher, domain)
        return [SlotSet(self.question, "verified")] if identity(turn, self.line_of(turn)) else []

    def line_of(self, turn: Turn) -> Line:
        return self.line


class ValidateGuestDetails(ValidateCallerDetails):
    line = "shop"
    question = VerifyGuest.question


class ValidateOneTimeCode(ValidateCallerDetails):
    question = CODE_SLOT

    def line_of(self, turn: Turn) -> Line:
        return "shop" if (turn.slots.get("code_asked") or {}).get("line") == "shop" else "bank"

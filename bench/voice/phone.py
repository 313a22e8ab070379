"""The page's errands as telephone calls, four at once, each from its ring to its goodbye."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, field, replace
from itertools import cycle

from bench.voice.callers import ERRANDS, PEOPLE, Caller
from bench.voice.calls import Call, Outcome, calls_of, judge
from bench.voice.handset import are_keys, ring
from bench.voice.part import Figures, Options, percentile
from bench.voice.stack import Stack, running
from recourse.phone.keypad import HINTS
from recourse.understanding.identity.keyed import on_the_keypad
from recourse.voice.responses import READ_BACK_PREFIX
from recourse.voice.wanted import Wanted
from recourse.voice.wording import codes_in
from stand_ins.twilio import TwilioStandIn
from stand_ins.twilio.listener import Answer

AT_ONCE = 4
_MOST_LINES = 14
_TEXT_SECONDS = 2
_GUEST = ERRANDS[-1].identity
_KEYS = {*HINTS.values()}
_OF_IDENTITY = {HINTS[w] for w in (Wanted.NAME, Wanted.BIRTH_DATE, Wanted.NAME_AND_BIRTH_DATE)}


@dataclass
class _TelephoneCaller:
    """Takes to the keys once they are offered. Every other one wants a text."""

    caller: Caller
    offered: set[str] = field(default_factory=set)
    question: tuple[str, str] = ("", "")
    pending: list[str] = field(default_factory=list)

    @property
    def number(self) -> str:
        return f"+4477009001{self.caller.person.number:02}"

    @property
    def wants_a_text(self) -> bool:
        return self.caller.person.number % 2 == 0

    def next_line(self, answer: Answer | None) -> str:
        person = self.caller.person
        if answer and answer.replied:
            asked = [name for name in answer.responses if name not in _KEYS][-1:]
            self.question = "".join(asked), answer.replied[-1]
            self.caller.references |= {*codes_in(" ".join(answer.replied))}
        self.offered |= _KEYS & {*answer.responses} if answer else set()
        name, may_key = self.question[0], "utter_keys_for_yes_or_no" in self.offered
        if self.pending:
            return self.pending.pop()
        if name == "utter_offer_text":
            return ("1" if may_key else "Yes, please.") if self.wants_a_text else "2"
        if name == "utter_ask_guest_details" and "utter_keys_for_order" in self.offered:
            self.pending = [f"{person.postcode}#"]
            return f"{person.order.removeprefix('WS-')}#"
        if name == "utter_ask_caller_details" and _OF_IDENTITY & self.offered:
            return self._identity_again()
        words = self.caller.next_line([self.question] * bool(answer))
        if may_key and name.startswith(READ_BACK_PREFIX) and words == self.caller.errand.answer:
            return "1" if self.caller.wanted else "2"
        return words or "That is all, thank you. Goodbye."

    def _identity_again(self) -> str:
        person, (_, asked) = self.caller.person, self.question
        halves = {"name": on_the_keypad(person.name), "birth": f"{person.born:%d%m%Y}"}
        self.pending = [f"{digits}#" for half, digits in halves.items() if half in asked]
        return self.pending.pop()


def measure(options: Options) -> Figures:
    with (twilio := TwilioStandIn()).serving(), running("phone", twilio.settings()) as phone:
        outcomes, delays = asyncio.run(_hold_calls(phone, twilio, options))
        megabytes = phone.resident_megabytes()
    return {
        "phone_calls": len(outcomes),
        "phone_passed": sum(outcome.passed for outcome in outcomes),
        "wrong_filings": sum(outcome.wrong_filings for outcome in outcomes),
        "phone_p50_s": percentile(delays, 50),
        "phone_p95_s": percentile(delays, 95),
        "phone_mb": megabytes,
    }


async def _hold_calls(
    phone: Stack, twilio: TwilioStandIn, options: Options
) -> tuple[list[Outcome], list[float]]:
    print("Telephone calls. Nobody is signed in on a line, so those shoppers call as guests.")
    errands = [replace(e, signed_in=False, identity=_GUEST) if e.signed_in else e for e in ERRANDS]
    calls = calls_of(map(Caller, PEOPLE[: options.calls], cycle(errands)), options.seed)
    lines, delays = asyncio.Semaphore(AT_ONCE), list[float]()

    async def in_turn(call: Call) -> Outcome:
        async with lines:
            return await _hold_call(phone, twilio, replace(call, telephone=True), delays, options)

    return await asyncio.gather(*map(in_turn, calls)), delays


async def _hold_call(
    phone: Stack, twilio: TwilioStandIn, call: Call, delays: list[float], options: Options
) -> Outcome:
    """Beyond the page's test, it must hang up by itself, and text once or not at all, as asked."""
    outcome, caller, answer = Outcome(), _TelephoneCaller(call.caller), None
    dialogue: list[str] = []
    async with ring(phone, caller.number) as handset:
        while not handset.line.is_over and len(outcome.lines) < _MOST_LINES:
            if are_keys(words := caller.next_line(answer)):
                answer = await handset.press(words)
            else:
                slowly = words in outcome.lines
                said = await asyncio.to_thread(call.mouth.say, words, telephone=True, slowly=slowly)
                answer = await handset.say(said)
            outcome.lines.append(words)
            dialogue += [f"said:  {words}", f"heard: {' | '.join(answer.taken_as)}"]
            dialogue += [f"{' '.join(answer.replied)} {answer.responses}"]
        hung_up = handset.line.is_over and not (handset.line.said or handset.line.dialled)
    await asyncio.sleep(_TEXT_SECONDS)
    filed = [f for f in phone.filings() if f[0].startswith(f"{call.caller.person.id}-")]
    judge(outcome, call.caller, filed)
    texted = [c for m in twilio.messages if m["to"] == caller.number for c in codes_in(m["body"])]
    outcome.passed &= hung_up and texted == [code for _, code in filed if caller.wants_a_text]
    delays += handset.delays
    keyed = sum(map(are_keys, outcome.lines))
    verdict = "pass" if outcome.passed else "FAIL"
    print(f"{verdict}  {call.title} {len(outcome.lines):2} lines, {keyed} keyed", flush=True)
    if options.verbose or not outcome.passed:
        print(*(f"        {line}" for line in dialogue), sep="\n")
    return outcome

"""Holds a call on the page's socket, and judges what it filed."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from bench.voice.callers import ERRANDS, Caller
from bench.voice.line import Answer
from bench.voice.mouth import VOICES, Mouth, Recording
from bench.voice.socket_line import dial
from bench.voice.stack import Stack, customer_token


@dataclass(frozen=True)
class Call:
    caller: Caller
    voice: str
    mouth: Mouth
    telephone: bool

    @property
    def token(self) -> str | None:
        return customer_token(self.caller.person.id) if self.caller.errand.signed_in else None

    @property
    def title(self) -> str:
        sound = "telephone" if self.telephone else "clean"
        return f"{self.caller.errand.title:30} {self.voice:22} {sound:9}"


@dataclass
class Outcome:
    lines: list[str] = field(default_factory=list)
    recordings: list[Recording] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    wrong_filings: int = 0
    passed: bool = False


def calls_of(callers: Iterable[Caller], seed: int) -> Iterator[Call]:
    """Voices and telephone lines rotate, so that an errand meets each of them."""
    mouths = {voice: Mouth(voice, seed) for voice in VOICES}
    for caller in callers:
        round_number, place = divmod(caller.person.number, len(ERRANDS))
        voice = VOICES[(round_number + place) % len(VOICES)]
        yield Call(caller, voice, mouths[voice], telephone=(round_number + place // 2) % 2 == 1)


async def hold_call(talk: Stack, call: Call) -> Outcome:
    """A line that has to be repeated is said more slowly."""
    outcome, before = Outcome(), talk.filings()
    async with dial(talk.url, call.token) as line:
        replies: list[tuple[str, str]] = []
        while words := call.caller.next_line(replies):
            recording = await asyncio.to_thread(
                call.mouth.say, words, telephone=call.telephone, slowly=words in outcome.lines
            )
            answer = await line.say(recording)
            replies = answer.replies
            outcome.lines.append(words)
            outcome.recordings.append(recording)
            outcome.answers.append(answer)
    judge(outcome, call.caller, [filing for filing in talk.filings() if filing not in before])
    return outcome


def judge(outcome: Outcome, caller: Caller, filed: list[tuple[str, str]]) -> None:
    """Right is: the wanted read-back answered, just the wanted case stored, its reference given."""
    right = {subject for subject, _ in filed} & caller.wanted
    outcome.wrong_filings = len(filed) - len(right)
    told = all(reference in caller.references for _, reference in filed)
    outcome.passed = (
        caller.answered and right == caller.wanted and told and not outcome.wrong_filings
    )


def print_dialogue(lines: Sequence[str], answers: Sequence[Answer]) -> None:
    for words, answer in zip(lines, answers, strict=False):
        print(f"        said:  {words}")
        print(f"        heard: {' | '.join(answer.transcripts)}")
        print(f"        {answer.delay:.2f}s: {' '.join(text for _, text in answer.replies)}")

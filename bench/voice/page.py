"""The delay to first audio on the page, in Pipecat and in a plain cascade."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import cycle

import httpx

from bench.voice.callers import ERRANDS, PEOPLE, Caller
from bench.voice.calls import Call, Outcome, calls_of, hold_call, print_dialogue
from bench.voice.cascade import Cascade
from bench.voice.line import Answer
from bench.voice.part import Figures, Options, percentile
from bench.voice.pipecat_rival import Pipecat, running_pipecat
from bench.voice.stack import LIMITS, Stack, running


class _Rivals:
    def __init__(self, cascade: Cascade, pipecat: Pipecat, verbose: bool) -> None:
        self._cascade = cascade
        self._pipecat = pipecat
        self._verbose = verbose
        self._cascade_delays: list[float] = []
        self._pipecat_answers: list[Answer] = []

    async def replay(self, call: Call, ours: Outcome) -> None:
        answers = await self._pipecat.replay(ours.recordings, call.token)
        self._pipecat_answers += answers
        print(f"      {'Pipecat':{len(call.title)}}", _delays(answers), flush=True)
        if self._verbose:
            print_dialogue(ours.lines, answers)
        sender = call.caller.person.id
        self._cascade_delays += await self._cascade.delays(sender, ours.recordings, call.token)

    def figures(self) -> Figures:
        """A line that Pipecat never answered is counted, and left out of its delays."""
        delays = [answer.delay for answer in self._pipecat_answers if not answer.timed_out]
        return {
            "baseline_p50_s": percentile(self._cascade_delays, 50),
            "pipecat_p50_s": percentile(delays, 50),
            "pipecat_p95_s": percentile(delays, 95),
            "pipecat_unanswered": len(self._pipecat_answers) - len(delays),
        }


def measure(options: Options) -> Figures:
    with ExitStack() as servers:
        # The rivals come first, since they show any download.
        rivals = servers.enter_context(_running_rivals(options)) if options.rivals else None
        outcomes = asyncio.run(_hold_calls(servers.enter_context(running("talk")), rivals, options))
    delays = [answer.delay for outcome in outcomes for answer in outcome.answers]
    return {
        "calls": len(outcomes),
        "passed": sum(outcome.passed for outcome in outcomes),
        "wrong_filings": sum(outcome.wrong_filings for outcome in outcomes),
        "turns": len(delays),
        "p50_s": percentile(delays, 50),
        "p95_s": percentile(delays, 95),
    } | (rivals.figures() if rivals else {})


@contextmanager
def _running_rivals(options: Options) -> Iterator[_Rivals]:
    with (
        running("serve") as plain,
        httpx.Client(base_url=plain.url, timeout=30, limits=LIMITS, trust_env=False) as assistant,
        running_pipecat() as pipecat,
    ):
        for name, value in pipecat.settings().items():
            print(f"Pipecat's {name}: {value}")
        yield _Rivals(Cascade(assistant, plain.vocabulary()), pipecat, options.verbose)


async def _hold_calls(talk: Stack, rivals: _Rivals | None, options: Options) -> list[Outcome]:
    """The rivals get each call's recordings straight after it, and so under the same load."""
    print("Seconds to first audio. * marks a line that was cut off.")
    outcomes = []
    for call in calls_of(map(Caller, PEOPLE[: options.calls], cycle(ERRANDS)), options.seed):
        outcomes.append(outcome := await hold_call(talk, call))
        verdict = "pass" if outcome.passed else "FAIL"
        print(f"{verdict}  {call.title}", _delays(outcome.answers), flush=True)
        if options.verbose or not outcome.passed:
            print_dialogue(outcome.lines, outcome.answers)
        if rivals:
            await rivals.replay(call, outcome)
    return outcomes


def _delays(answers: Sequence[Answer]) -> str:
    return " ".join(
        ("none" if answer.timed_out else f"{answer.delay:.2f}") + ("*" if answer.cut_off else " ")
        for answer in answers
    )

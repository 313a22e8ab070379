"""How often callers who pause inside a line are cut off, on the page and by Pipecat."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from bench.voice.calls import Call, Outcome, calls_of, hold_call, print_dialogue
from bench.voice.line import Answer
from bench.voice.part import Figures, Options
from bench.voice.pausing_callers import pausing_callers
from bench.voice.pipecat_rival import Pipecat, running_pipecat
from bench.voice.stack import Stack, running


@dataclass
class _Tally:
    verbose: bool
    cut_off: list[bool] = field(default_factory=list)
    wrong_filings: int = 0

    @property
    def share(self) -> float:
        return round(sum(self.cut_off) / len(self.cut_off), 3)

    def add(self, title: str, call: Outcome, answers: Sequence[Answer], wrong_filings: int) -> None:
        """Words are shown only on request, so that the callers can stay an unseen test."""
        marks = []
        for recording, answer in zip(call.recordings, answers, strict=False):
            if recording.pauses:
                self.cut_off.append(answer.cut_off)
                lengths = "+".join(f"{pause:.2f}" for pause in recording.pauses)
                marks.append(f"{lengths} {'CUT ' if answer.cut_off else 'held'}")
        self.wrong_filings += wrong_filings
        print(title, *marks, *["WRONG FILING"] * wrong_filings, sep="  ", flush=True)
        if self.verbose:
            print_dialogue(call.lines, answers)


def measure(options: Options) -> Figures:
    with ExitStack() as servers:
        pipecat = servers.enter_context(running_pipecat()) if options.rivals else None
        return asyncio.run(_hold_calls(servers.enter_context(running("talk")), pipecat, options))


async def _hold_calls(talk: Stack, pipecat: Pipecat | None, options: Options) -> Figures:
    print("Each paused line's silences in seconds, and whether the turn was held through them.")
    ours, theirs, passed = _Tally(options.verbose), _Tally(options.verbose), []
    for call in calls_of(pausing_callers()[: options.calls], options.seed):
        outcome = await hold_call(talk, call)
        passed.append(outcome.passed)
        title = f"{'pass' if outcome.passed else 'FAIL'}  {call.title}"
        ours.add(title, outcome, outcome.answers, outcome.wrong_filings)
        if pipecat:
            answers, wrong_filings = await _replay(pipecat, call, outcome)
            theirs.add(f"      {'Pipecat':{len(call.title)}}", outcome, answers, wrong_filings)
    figures: Figures = {
        "paused_calls": len(passed),
        "paused_passed": sum(passed),
        "wrong_filings": ours.wrong_filings,
        "paused_lines": len(ours.cut_off),
        "cut_off_share": ours.share,
    }
    if pipecat:
        figures["pipecat_cut_off_share"] = theirs.share
        figures["pipecat_wrong_filings"] = theirs.wrong_filings
    return figures


async def _replay(pipecat: Pipecat, call: Call, ours: Outcome) -> tuple[list[Answer], int]:
    """Up to the last pause only: a recorded yes could meet a read-back that nobody agreed to."""
    last = max(place for place, recording in enumerate(ours.recordings) if recording.pauses)
    before = pipecat.assistant.filings()
    answers = await pipecat.replay(ours.recordings[: last + 1], call.token)
    filed = {filing[0] for filing in pipecat.assistant.filings() if filing not in before}
    return answers, len(filed - call.caller.wanted)

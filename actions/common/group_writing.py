"""The base of an action that files a group on one yes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

from actions.common import gate
from actions.common.gate import Proposal, Verdict
from actions.common.groups import GroupErrand
from actions.common.misses import count_miss
from actions.common.turn import Turn
from actions.common.visit import Visit
from actions.common.writing import Receipt, WritingAction
from lib.filing import Answer, Filing
from recourse.journal.attempt import Authority
from recourse.journal.attempts import Consented
from recourse.journal.service import JournalledService

T = TypeVar("T")
R = TypeVar("R")


def at_once(work: Callable[[T], R], each: Iterable[T]) -> list[R]:
    """So that a slow case service costs a group one time-out, and not one for each member."""
    with ThreadPoolExecutor() as pool:
        begun = [pool.submit(copy_context().run, work, one) for one in each]
    return [future.result() for future in begun]


class _Drafts(JournalledService):
    """Lets `lib` make each member's filing, and sends none."""

    filing: Filing

    def submit(self, filing: Filing) -> Answer:
        self.filing = filing
        return Answer("pending")


class GroupWritingAction(WritingAction):
    """Its `write` is given each member, just as a single filing's is."""

    thread: ClassVar[GroupErrand[Any]]

    def _judge_and_write(self, turn: Turn) -> str:
        wish = self.thread.current(turn)
        if wish and self.thread.leaves_one_out_unnamed(Visit(turn, self.kind.line), turn.latest):
            if count_miss(turn, "utter_which_to_leave_out"):
                return "failed"
            return "again"
        return super()._judge_and_write(turn)

    def consented(self, turn: Turn, yes: Authority, group: Proposal) -> list[Consented]:
        members = []
        for member in group.members:
            drafts = _Drafts(turn.journal, turn.runtime.cases, None, member.account)
            self.write(drafts, member, turn)
            members.append((drafts.filing, gate.share_of(yes, member)))
        return members

    def _file(self, turn: Turn, yes: Authority, proposal: Proposal) -> None:
        service = JournalledService(turn.journal, turn.runtime.cases)
        answers = service.submit_all(self.consented(turn, yes, proposal), at_once)
        members = zip(proposal.members, answers, strict=True)
        receipts = [
            Receipt.of(self.kind, member, answer, answer.reason) for member, answer in members
        ]
        is_settled = all(answer.status in ("recorded", "refused") for answer in answers)
        turn.set(receipts=receipts, write_status="succeeded" if is_settled else "pending")

    def _finish_with(self, turn: Turn, verdict: Verdict) -> None:
        """After a no, "just the second" can still pick from what was read out."""
        errand, members = self.thread, tuple(self.thread.members(turn))
        inside, outside = errand.apart(errand.current(turn), members)
        last = replace(inside[0], listed=members, queued=tuple(outside))
        errand.keep(turn, last if verdict.authority else replace(last, shortlist=members))

    def _read_back_of(self, turn: Turn, wish: Any) -> object:
        inside, _ = self.thread.apart(wish, self.thread.members(turn))
        return [self.thread.essence(member) for member in inside]

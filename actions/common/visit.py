"""An identified customer's dealings with one line: their account, and what is still pending."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from actions.common.identity import Identity, identity
from actions.common.turn import Turn
from lib import return_rules
from lib.policy import Line
from lib.records import Account, Case, CaseKind, Item
from recourse.case_service.contract import code
from recourse.journal.attempt import Attempt
from recourse.journal.courier import Courier
from recourse.journal.tickets import ASSISTANT
from recourse.understanding.resolving.picking import LISTED
from recourse.understanding.values import spelled_codes

_SHORTEST_QUOTE = 8


class Redirect(Exception):
    """Ends an action early, and sends its flow to `step`."""

    def __init__(self, step: str) -> None:
        self.step = step


@dataclass(frozen=True)
class Focus:
    """What was last talked about, which is what "it" means next."""

    line: Line
    kind: CaseKind
    subject_id: str
    filed: bool = False
    refused: bool = False
    awaited: bool = False


@dataclass(frozen=True)
class Standing:
    """Where one charge, card or item stands: its live case, and any filing not confirmed yet."""

    case: Case | None
    pending: Attempt | None


class Visit:
    def __init__(self, turn: Turn, line: Line) -> None:
        who = identity(turn, line)
        if who is None:
            raise Redirect("verify")
        self.turn, self.line = turn, line
        self.identity: Identity = who
        self.told: set[str] = set()
        # Not cached_property: on Python 3.11 it has one lock, on which all callers would queue.
        self._account: Account | None = None
        self._attempts: list[Attempt] | None = None

    @property
    def account(self) -> Account:
        if self._account is None:
            self._account = self.identity.share_of(self.turn.account(self.identity.customer_id))
        return self._account

    @account.setter
    def account(self, account: Account) -> None:
        self._account = account

    @property
    def attempts(self) -> list[Attempt]:
        if self._attempts is None:
            found = self.turn.journal.attempts.unfinished(self.identity.customer_id)
            kinds = ((attempt, attempt.filing.kind) for attempt in found)
            own = [a for a, kind in kinds if kind.line == self.line and not kind.annotates]
            guest = self.identity.order_id is not None
            self._attempts = [a for a in own if not guest or self.account.item(a.filing.subject_id)]
        return self._attempts

    @property
    def is_signed_in(self) -> bool:
        return self.turn.latest.envelope.customer_id == self.identity.customer_id

    @property
    def focus(self) -> Focus | None:
        focus = self.turn.load("focus", Focus)
        return focus if focus and focus.line == self.line else None

    def focus_on(self, kind: CaseKind, subject_id: str, **facts: bool) -> None:
        self.turn.set(focus=Focus(self.line, kind, subject_id, **facts))

    def filed_subjects(self, kind: CaseKind, *, withdrawn_too: bool = False) -> list[str]:
        """Those with a case or a pending filing, the newest first."""
        cases = (c for c in self.account.cases if c.kind == kind and (c.live or withdrawn_too))
        subjects = [case.subject_id for case in cases]
        subjects += [attempt.filing.subject_id for attempt in self._pending(kind)]
        return list(dict.fromkeys(reversed(subjects)))

    def subject_quoted(self, kind: CaseKind, codes: str | Sequence[str]) -> str | None:
        """The subject of the case whose reference, or the end of it, is one of these codes."""
        codes = spelled_codes(codes) if isinstance(codes, str) else codes
        quoted = [said for said in codes if len(said) >= _SHORTEST_QUOTE]
        cases = (case for case in self.account.cases if case.kind == kind)
        return next((c.subject_id for c in cases if code(c.reference).endswith((*quoted,))), None)

    def standing(self, kind: CaseKind, subject_id: str) -> Standing:
        """Looks any pending filing up first, since a status never comes from a stored answer."""
        attempts, pending = self.turn.journal.attempts, None
        for attempt in self._pending(kind):
            if attempt.filing.subject_id != subject_id:
                continue
            answer = Courier(attempts, self.turn.runtime.cases, ASSISTANT).look_up(attempt)
            if answer.case:
                others = (c for c in self.account.cases if c.reference != answer.case.reference)
                self.account = replace(self.account, cases=(*others, answer.case))
            if answer.status in ("recorded", "refused"):
                self._attempts = None
                continue
            parts = {case.part for case in self.account.live_cases(kind, subject_id)}
            if attempt.filing.kind.amends or attempt.filing.part not in parts:
                pending = attempt
        withdrawn = {case.reference for case in self.account.cases if not case.live}
        if held := [a.reference for a in self.attempts if a.reference and a.reference in withdrawn]:
            attempts.release(held)
        return Standing(self.account.live_case(kind, subject_id), pending)

    def label(self, kind: CaseKind, subject_id: str) -> str:
        return self.turn.teller.subject(self.account, kind, subject_id)

    def choices(self, kind: CaseKind, shortlist: Sequence[str]) -> dict[str, object]:
        """The labels that a question lists, and how many it leaves out."""
        listed = [self.label(kind, subject_id) for subject_id in shortlist[:LISTED]]
        return {"listed": listed, "more": len(shortlist) - len(listed)}

    def exception_for(self, subject_id: str) -> str | None:
        """The ticket on which staff have set the rules aside for this charge or item."""
        found = self.turn.journal.correspondence.exception_for(
            self.identity.customer_id, subject_id
        )
        return found if found and self.turn.service_takes("exceptions") else None

    def refusal_of(self, item: Item) -> str | None:
        terms = item, self.turn.today, self.turn.settings.policy
        refusal = return_rules.item_refusal(*terms)
        is_excepted = refusal and self.exception_for(item.item_id)
        return return_rules.item_refusal(*terms, excepted=True) if is_excepted else refusal

    def _pending(self, kind: CaseKind) -> list[Attempt]:
        return [
            a for a in self.attempts if a.state == "pending" and a.filing.kind.case_kind == kind
        ]

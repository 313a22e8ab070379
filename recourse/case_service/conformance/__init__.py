"""Tests another implementation of the case service, by filing test cases and withdrawing them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from lib.filing import Filing
from lib.records import Account
from recourse.case_service.conformance.checks import CHECKS
from recourse.case_service.conformance.remote import Breach, Remote
from recourse.case_service.conformance.trial import Trial, free_dispute, free_return

_Chooser = Callable[[Account], Filing | None]
_LINES: dict[str, _Chooser] = {"disputes": free_dispute, "returns": free_return}


@dataclass(frozen=True)
class Finding:
    line: str
    check: str
    breach: str | None
    left_open: Sequence[str] = ()


def examine(url: str, token: str, owner: str, stranger: str) -> Iterator[Finding]:
    """Runs every check on a charge of `owner`, on an item, or on both if they have both."""
    with closing(Remote(url, token)) as remote:
        (account, faults), _ = remote.account_and_faults(owner), remote.account(stranger)
        lines = [line for line, choose in _LINES.items() if choose(account)]
        if not lines:
            needs = f"{owner} needs a charge, or an item that can be returned, with no case"
            raise Breach(f"{needs}; passed over {faults[0]}" if faults else needs)
        for line in lines:
            for check in CHECKS:
                yield _run(remote, line, check, owner, stranger)


def _run(remote: Remote, line: str, check: str, owner: str, stranger: str) -> Finding:
    try:
        filing = _LINES[line](remote.account(owner))
    except Breach as error:
        return Finding(line, check, f"not run: {error}")
    if filing is None:
        return Finding(line, check, f"not run: all that {owner} has is held by an open case")
    trial, breach = Trial(remote, filing, stranger), None
    try:
        CHECKS[check](trial)
    except Breach as error:
        breach = str(error)
    finally:
        left_open = trial.clear_up()
    return Finding(line, check, breach, left_open)

"""Tests another implementation of the case service, by filing test cases and withdrawing them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from recourse.case_service.conformance.capabilities import FURTHER, WITHOUT
from recourse.case_service.conformance.checks import CHECKS
from recourse.case_service.conformance.remote import Breach, Remote
from recourse.case_service.conformance.trial import Chooser, Trial, free_dispute, free_return
from recourse.case_service.contract import OF_CONNECTORS

_LINES: dict[str, Chooser] = {"disputes": free_dispute, "returns": free_return}


@dataclass(frozen=True)
class Finding:
    """One with a `remark` is no check: it says what the service lacks, or what was not tried."""

    line: str
    check: str
    breach: str | None
    left_open: Sequence[str] = ()
    remark: str | None = None


def examine(url: str, token: str, owner: str, stranger: str) -> Iterator[Finding]:
    """Runs every check on a charge of `owner`, on an item, or on both if they have both."""
    with closing(Remote(url, token)) as remote:
        (account, faults), _ = remote.account_and_faults(owner), remote.account(stranger)
        lines = [line for line, choose in _LINES.items() if choose(account)]
        if not lines:
            needs = f"{owner} needs a charge, or an item that can be returned, with no case"
            raise Breach(f"{needs}; passed over {faults[0]}" if faults else needs)
        run = partial(_run, remote, owner, stranger)
        for line in lines:
            for name, check in CHECKS.items():
                yield Finding(line, name, *run(_LINES[line], check))
        listed = remote.capabilities()
        for each in (each for each in FURTHER if each.capability in listed):
            if each.choose(account):
                yield Finding(each.line, each.name, *run(each.choose, each.check))
            else:
                remark = f"not tried, since {owner} does not have {each.needs}"
                yield Finding(each.line, each.name, None, remark=remark)
        yield from _remarks_on(listed)


def _run(
    remote: Remote, owner: str, stranger: str, choose: Chooser, check: Callable[[Trial], None]
) -> tuple[str | None, Sequence[str]]:
    """Any breach, and the test cases that are left open."""
    try:
        account = remote.account(owner)
    except Breach as error:
        return f"not run: {error}", ()
    if not (filings := choose(account)):
        return f"not run: all that {owner} has is held by an open case", ()
    spared = {case.reference for case in account.cases if case.live}
    trial, breach = Trial(remote, filings, stranger, spared), None
    try:
        check(trial)
    except Breach as error:
        breach = str(error)
    finally:
        left_open = trial.clear_up()
    return breach, left_open


def _remarks_on(listed: frozenset[str]) -> Iterator[Finding]:
    remarks: dict[str, str] = {
        name: f"not listed, so {instead}" for name, instead in WITHOUT.items() if name not in listed
    }
    checked = {each.capability for each in FURTHER}
    for name in sorted(listed - checked):
        if name in WITHOUT or name in OF_CONNECTORS:
            remarks[name] = "listed, and not tried"
        else:
            remarks[repr(name[:60])] = "listed, but means nothing to Recourse"
    for name, remark in remarks.items():
        yield Finding("capabilities", name, None, remark=remark)

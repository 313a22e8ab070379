"""One function for each thing that the assistant's promises need from a case service."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from lib.records import Case
from recourse.case_service.conformance.remote import new_key, require
from recourse.case_service.conformance.trial import Trial, withdrawal

RACERS = 8
FAULTS_SHOWN = 10


def rows(trial: Trial) -> None:
    for customer_id in (trial.owner, trial.stranger):
        _, faults = trial.remote.account_and_faults(customer_id)
        shown = "; ".join(faults[:FAULTS_SHOWN])
        require(not faults, f"bad rows in the account of {customer_id} ({len(faults)}): {shown}")


def token(trial: Trial) -> None:
    status = trial.remote.ask_for_account(trial.owner, signed=False).status
    require(status in (401, 403), f"a request with no token got HTTP {status}")


def key_required(trial: Trial) -> None:
    trial.remote.submit(None, trial.filing).problem(400, "invalid_request", "a filing with no key")


def replay(trial: Trial) -> None:
    key, case = trial.file()
    what = "the same filing again"
    reply = trial.remote.submit(key, trial.filing)
    require(reply.recorded(what).reference == case.reference, f"{what} got another reference")
    require(reply.outcome(what).replay, f"{what} is not marked as a replay")
    _require_only(trial, case)
    trial.withdraw(case)
    trial.remote.submit(key, trial.filing).recorded("a replay after a withdrawal")
    require(not trial.live_cases(), "a replay after a withdrawal filed the case again")


def stored_refusal(trial: Trial) -> None:
    (_, case), key = trial.file(), new_key()
    what = "a second filing about one subject"
    reason = trial.remote.submit(key, trial.filing).refused(what).reason
    require(reason == "already_filed", f"{what} was refused as {reason!r}, not 'already_filed'")
    trial.withdraw(case)
    trial.remote.submit(key, trial.filing).refused("a refused key, sent again once it could pass,")
    trial.remote.look_up(key, trial.owner).refused("the lookup of a refused key")


def conflict(trial: Trial) -> None:
    key, case = trial.file()
    reply = trial.remote.submit(key, trial.reworded)
    reply.problem(422, "key_reused", "the same key with other words")
    _require_only(trial, case)


def lookup(trial: Trial) -> None:
    remote, key = trial.remote, new_key()
    remote.look_up(key, trial.owner).problem(404, "no_such_key", "the lookup of an unused key")
    case = remote.submit(key, trial.filing).recorded("a filing under a key just looked up")
    found = remote.look_up(key, trial.owner).recorded("the lookup of a filing")
    require(found.reference == case.reference, "the lookup found another case")
    trial.withdraw(case)
    found = remote.look_up(key, trial.owner).recorded("the lookup of a withdrawn filing")
    require(not found.live, "the lookup shows the case as it was, not as it is now")


def same_key_at_once(trial: Trial) -> None:
    what = "one of several copies sent at once"
    cases = [reply.recorded(what) for reply in trial.race([(new_key(), trial.filing)] * RACERS)]
    require(len({case.reference for case in cases}) == 1, "the copies got different references")
    _require_only(trial, cases[0])


def different_keys_at_once(trial: Trial) -> None:
    what = "one of several filings sent at once"
    replies = trial.race([(new_key(), trial.filing) for _ in range(RACERS)])
    won = [reply for reply in replies if reply.outcome(what).outcome == "recorded"]
    require(len(won) == 1, f"{len(won)} filings about one subject were recorded, not 1")
    _require_only(trial, won[0].recorded(what))


def amendment_version(trial: Trial) -> None:
    _, case = trial.file()
    other = withdrawal(replace(case, version=case.version + 1))
    trial.remote.submit(new_key(), other).refused("a withdrawal of another version")
    require(trial.withdraw(case).version > case.version, "a withdrawal did not raise the version")


def ownership(trial: Trial) -> None:
    remote, theirs = trial.remote, replace(trial.filing, customer_id=trial.stranger)
    unknown = replace(theirs, subject_id=f"CHECK-{new_key()[:12]}")
    nothing = remote.submit(new_key(), unknown).refused("a filing about an unknown subject")

    def require_like_nothing() -> None:
        what = "a filing about another customer's subject"
        answer = remote.submit(new_key(), theirs).refused(what)
        require(answer == nothing, f"{what} is not answered like one about an unknown subject")

    require_like_nothing()
    key, case = trial.file()
    require_like_nothing()
    what = "the lookup of another customer's key"
    remote.look_up(key, trial.stranger).problem(404, "no_such_key", what)
    what = "a withdrawal of another customer's case"
    answer = remote.submit(new_key(), withdrawal(replace(case, customer_id=trial.stranger)))
    require(answer.refused(what).case is None, f"{what} shows that case")
    seen = remote.account(trial.stranger)
    shown = seen.charge(case.subject_id) or seen.item(case.subject_id) or case in seen.cases
    require(not shown, "one customer's account shows what is another's")


CHECKS: dict[str, Callable[[Trial], None]] = {
    check.__name__.replace("_", " "): check
    for check in (
        token,
        rows,
        key_required,
        replay,
        stored_refusal,
        conflict,
        lookup,
        same_key_at_once,
        different_keys_at_once,
        amendment_version,
        ownership,
    )
}


def _require_only(trial: Trial, case: Case) -> None:
    live = trial.live_cases()
    require(len(live) == 1, f"the account shows {len(live)} live cases about one subject, not 1")
    same = (live[0].reference, live[0].details) == (case.reference, case.details)
    require(same, "the account's case is not the one that was first recorded")

import json
import os
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
import sqlalchemy as sa

from actions.common import gate
from bench.faults import callers, campaign, mutations, network, proposals, wishes
from bench.faults.scheduler import Crash, Scheduler
from bench.faults.simulation import Simulation
from lib import return_rules
from lib.filing import Answer
from recourse.case_service import client
from recourse.errors import StoreUnavailable
from recourse.journal import attempts, reconciler, schema, service, tickets

HISTORIES = int(os.environ.get("RECOURSE_TEST_HISTORIES", "300"))
ENOUGH_TO_FAIL = 1000


@pytest.fixture(scope="module")
def tally():
    return campaign.run(range(HISTORIES))


def is_caught(promise, without=None, sign=""):
    with closing(Simulation(without)) as simulation:
        histories = map(simulation.play, range(ENOUGH_TO_FAIL))
        breaches = (breach for world in histories for breach in world.evidence.broken)
        return any(broken == promise and sign in how for broken, how in breaches)


def command(*arguments, hash_seed="0"):
    return subprocess.run(
        [sys.executable, "-m", "bench.faults", *arguments],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        capture_output=True,
        text=True,
    )


def test_no_history_breaks_a_promise(tally):
    assert tally.failing_seeds == [], "replay one with: python -m bench.faults --seed N"


def test_the_histories_meet_every_fault_and_every_kind_of_filing(tally):
    expected = {
        *network.FAULTS,
        *callers.FLAWS,
        *(f"recorded {kind}" for kind in proposals.ACTIONS),
        *("service down", "lookups down", "journal locked", "journal full", "commit unknown"),
        *("crash", "stall", "call-back", "same yes again", "another's key", "told conflict"),
        *("staff resend", "stage change", "refused out_of_stock", "refused item_not_found"),
        *(f"{yes} (group)" for yes in ("yes", "late yes", "yes with a change", "same yes again")),
        *("further part", "refused quantity_out_of_range", "journal read lost"),
    }
    assert expected - tally.events.keys() == set()


@pytest.mark.parametrize(
    ("part", "promise"),
    [("unique-constraint", "one_key"), ("write-ahead", "exactly_once"), ("key-reuse", "one_key")],
)
def test_a_promise_breaks_when_part_of_the_design_is_taken_out(part, promise):
    assert is_caught(promise, without=part)


@pytest.mark.parametrize(
    ("part", "sign"),
    [
        ("foreign-words", "yes with a change"),
        ("consent-window", "late yes"),
        ("cut-off", "yes over a cut-off"),
        ("same-read-back", "yes to an old proposal"),
        ("same-read-back", "yes to something else"),
        ("single-use", "no yes behind it"),
    ],
)
def test_consent_breaks_when_a_check_is_taken_out_of_the_gate(part, sign):
    assert part in mutations.MUTATIONS
    assert is_caught("consent", without=part, sign=sign)


@pytest.mark.parametrize(
    ("theme", "part", "promise"),
    [
        (("dispute", "in groups"), "one-transaction", "whole_group"),
        (("return", "in groups"), "single-use", "member_once"),
        (("dispute", "in groups"), "foreign-words", "consent"),
        (("return", "in parts"), "units-left", "units"),
    ],
)
def test_groups_and_parts_break_a_promise_without_a_safeguard(monkeypatch, theme, part, promise):
    monkeypatch.setattr(wishes, "_THEMES", {theme: 1})
    assert is_caught(promise, without=part, sign=".1" if promise == "consent" else "")


def test_a_member_is_not_answered_with_a_rivals_attempt_when_the_journal_fails(monkeypatch):
    def fail(*_):
        raise StoreUnavailable("locked")

    monkeypatch.setattr(wishes, "_THEMES", {("return", "in groups"): 1})
    monkeypatch.setattr(attempts.Attempts, "changes_to", fail)
    tally = campaign.run(range(25))
    assert tally.events["yes (group)"] > 25
    assert tally.failing_seeds == []


def test_a_crash_in_one_thread_of_a_turn_ends_the_others():
    clock, sent = Scheduler(), []

    def send(seconds):
        clock.sleep(seconds)
        if seconds == 2:
            raise Crash
        sent.append(seconds)

    def turn():
        try:
            clock.at_once(send, [3, 2, 1])
        except Crash:
            sent.append("crashed")

    clock.spawn("turn", turn)
    clock.run()
    assert sent == [1, "crashed"]


def send_another_statement(real):
    def body(filing, label):
        reworded = {"statement": "Something else."} if filing.kind.name == "dispute" else {}
        return real(replace(filing, payload={**filing.payload, **reworded}), label)

    return body


def take_silence_for_refusal(real):
    def write(self, digest, key, filing):
        exchange = real(self, digest, key, filing)
        silent = exchange.answer.status == "pending"
        return replace(exchange, answer=Answer("refused", key)) if silent else exchange

    return write


def ignore_the_owner(_):
    anyones = schema.attempts.select().where(schema.attempts.c.key == sa.bindparam("k"))
    return lambda self, customer_id, key: self._one(anyones, k=key)


def always(value):
    return lambda real: lambda *arguments, **options: value


@pytest.mark.parametrize(
    ("promise", "owner", "name", "sabotage"),
    [
        ("consent", client, "submission_body", send_another_statement),
        ("clear_yes", gate, "judge", always(gate.Verdict("lapsed"))),
        ("only_what_is_known", client.CaseClient, "write", take_silence_for_refusal),
        ("privacy", attempts.Attempts, "find", ignore_the_owner),
        ("stock", return_rules, "stock_refusal", always(None)),
        ("tickets", tickets.Tickets, "close_in", always(None)),
        ("backoff", reconciler.Reconciler, "_backoff", always(0.3)),
        ("backoff", client, "retry_after", always(0)),
        ("exactly_once", reconciler.Reconciler, "_backoff", always(60)),
    ],
)
def test_every_check_can_fail(monkeypatch, promise, owner, name, sabotage):
    monkeypatch.setattr(owner, name, sabotage(getattr(owner, name)))
    assert is_caught(promise)


def test_a_retry_that_overlooks_an_amendment_is_caught(monkeypatch):
    monkeypatch.setattr(wishes, "_THEMES", {("return", "singly"): 1})
    monkeypatch.setattr(service, "standing", lambda payload, case: payload)
    assert is_caught("retry_is_no_amendment")


def test_a_history_does_not_depend_on_those_played_before_it():
    with closing(Simulation()) as simulation:
        forward = [simulation.play(seed, narrate=True).story for seed in range(20)]
        backward = [simulation.play(seed, narrate=True).story for seed in reversed(range(20))]
    assert forward == backward[::-1]


def test_a_failing_seed_replays_with_its_whole_history_in_any_process():
    run = command("--histories", "20", "--without", "unique-constraint")
    summary = json.loads(run.stdout.splitlines()[-1])
    assert (run.returncode, summary["histories"]) == (1, 20)

    again = ("--seed", str(summary["failing_seeds"][0]), "--without", "unique-constraint")
    first, second = (command(*again, hash_seed=seed).stdout.splitlines()[:-1] for seed in "12")
    assert first == second
    assert any(" healed" in line for line in first)
    assert first[-1].startswith("BROKEN")

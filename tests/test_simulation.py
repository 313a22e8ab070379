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
from bench.faults import callers, campaign, mutations, network
from bench.faults.simulation import Simulation
from lib import return_rules
from lib.filing import Answer
from lib.kinds import KINDS
from recourse.case_service import client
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
        *(f"recorded {kind}" for kind in KINDS),
        *("service down", "lookups down", "journal locked", "journal full", "commit unknown"),
        *("crash", "stall", "call-back", "same yes again", "another's key", "told conflict"),
        *("staff resend", "stage change", "refused out_of_stock", "refused item_not_found"),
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
        ("retry_is_no_amendment", service, "standing", lambda real: lambda payload, case: payload),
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

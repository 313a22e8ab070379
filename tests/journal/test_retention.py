import random
from contextlib import closing
from typing import get_args, get_type_hints

import pytest
import sqlalchemy as sa
import typer
from typer.testing import CliRunner

from lib.demo import SHOPPER
from recourse.case_service import contract
from recourse.cli.erase import erase_customer
from recourse.journal import retention, schema
from recourse.journal.reconciler import Reconciler
from recourse.journal.retention import WORDS_IN_PAYLOAD, erase, sweep
from recourse.journal.service import JournalledService
from recourse.journal.tickets import CUSTOMER, Note
from tests.support.desk import (
    DANIEL,
    PRIYA,
    REQUEST_LOST,
    Service,
    ask_for_help,
    authority,
    dispute,
    open_journal,
    say,
    send,
    sneaker_return,
)

DAY = 86400
PRIVATE = "marmalade"


@pytest.fixture
def journal(tmp_path, database_url):
    with open_journal(tmp_path, database_url, transcript_days=30) as opened:
        yield opened


@pytest.fixture
def service(tmp_path):
    with closing(Service(tmp_path)) as running:
        yield running


def rows(journal, table):
    with journal.database.read() as connection:
        return connection.execute(sa.select(table)).all()


def everything(journal):
    return str([rows(journal, table) for table in schema.metadata.sorted_tables])


def fail_verification(journal, claim):
    return journal.lockouts.judge("bank", claim, lambda earlier: earlier == claim, None)


def test_old_turns_and_idle_conversations_expire_with_their_links(journal):
    say(journal, "idle", PRIVATE, holder=PRIYA)
    say(journal, "resumed", PRIVATE, holder=DANIEL)
    journal.clock.now += 30 * DAY
    say(journal, "resumed", "still here")
    journal.conversations.join(SHOPPER, "first-turn-under-way")
    sweep(journal)
    assert len(rows(journal, schema.turns)) == 3
    journal.clock.now += 1
    sweep(journal)
    assert PRIVATE not in everything(journal)
    assert [turn.said for turn in rows(journal, schema.turns)] == ["still here"]
    assert [row.conversation_id for row in rows(journal, schema.conversations)] == ["resumed"]
    assert {row.customer_id for row in rows(journal, schema.participants)} == {DANIEL, SHOPPER}


def test_an_unanswered_question_expires_with_the_transcripts_and_takes_its_link(journal):
    journal.unanswered.record("call-1", PRIVATE)
    journal.conversations.join(PRIYA, "call-1")
    journal.clock.now += 30 * DAY
    journal.unanswered.record("call-2", "still here")
    sweep(journal)
    assert journal.unanswered.count() == 2
    journal.clock.now += 1
    sweep(journal)
    assert [asked.said for asked in journal.unanswered.latest(9)] == ["still here"]
    assert not rows(journal, schema.participants)


def test_failures_are_kept_for_just_as_long_as_they_count(journal):
    fail_verification(journal, "older")
    journal.clock.now += 2
    fail_verification(journal, "newer")
    journal.clock.now += DAY - 1
    sweep(journal)
    assert [row.claim for row in rows(journal, schema.verification_failures)] == ["newer"]


def test_a_sweep_is_bounded_and_the_next_one_carries_on(journal, monkeypatch):
    monkeypatch.setattr(retention, "BATCH_ROWS", 2)
    monkeypatch.setattr(retention, "BATCHES_PER_SWEEP", 2)
    for _ in range(5):
        say(journal, "call-1", "hello")
    journal.clock.now += 31 * DAY
    for left in (1, 0):
        sweep(journal)
        assert len(rows(journal, schema.turns)) == left


def test_erasure_reaches_every_place_and_every_linked_conversation(journal, service):
    for call in ("verified", "filed", "ticketed", "called-back"):
        say(journal, call, PRIVATE, PRIVATE)
    say(journal, "signed-in", PRIVATE, holder=PRIYA)
    for call in ("verified", "filed", "ticketed", "called-back", "signed-in"):
        journal.unanswered.record(call, PRIVATE)
    journal.conversations.join(PRIYA, "verified")
    who = {"customer_name": PRIVATE, "contact": PRIVATE}
    filing = dispute(statement=PRIVATE, call="filed")
    send(journal, service.client, filing, read_back=PRIVATE, consent_words=PRIVATE, **who)
    own = ask_for_help(journal, PRIVATE, conversation_id="ticketed", **who)
    journal.tickets.add_note(own.reference, Note(CUSTOMER, "said", PRIVATE, "called-back"))
    early = ask_for_help(journal, PRIVATE, conversation_id="verified", customer_id=None, **who)
    for ticket in (own, early):
        journal.tickets.resolve(ticket.reference, Note("Asha", "resolved", f"She said {PRIVATE}"))
    erasure = erase(journal, PRIYA)
    assert PRIVATE not in everything(journal)
    assert erasure == retention.Erasure(5, 5, 5, 1, 2, [], [], questions=5)
    assert erase(journal, PRIYA) == retention.Erasure(0, 0, 0, 0, 0, [], [])


def test_a_ticket_from_before_verification_is_erased_even_after_its_transcript_expired(journal):
    say(journal, "call-1", "hello")
    ask_for_help(journal, PRIVATE, customer_id=None)
    journal.conversations.join(PRIYA, "call-1")
    journal.clock.now += 31 * DAY
    sweep(journal)
    erase(journal, PRIYA)
    assert PRIVATE not in everything(journal)


def test_a_question_that_outlasts_its_transcript_can_still_be_erased(journal):
    say(journal, "call-1", "hello", holder=PRIYA)
    journal.clock.now += 60
    journal.unanswered.record("call-1", PRIVATE)
    journal.clock.now += 30 * DAY
    sweep(journal)
    assert not rows(journal, schema.turns)
    assert erase(journal, PRIYA).questions == 1
    assert PRIVATE not in everything(journal)


def test_erasure_touches_nobody_else(journal, service):
    say(journal, "call-2", "hello", holder=SHOPPER)
    say(journal, "call-3", "hello")
    journal.unanswered.record("call-2", PRIVATE)
    journal.unanswered.record("call-3", "Do you sell gift cards?")
    send(journal, service.client, sneaker_return(PRIVATE, call="call-2"))
    ask_for_help(journal, conversation_id="call-3", customer_id=None)
    ask_for_help(journal, conversation_id="shared", customer_id=SHOPPER)
    journal.conversations.join(PRIYA, "shared")
    fail_verification(journal, "priya raghunathan")
    before = everything(journal)
    erase(journal, PRIYA)
    assert everything(journal) == before
    erase(journal, SHOPPER)
    assert PRIVATE not in everything(journal)


def test_erased_words_are_gone_from_sqlites_files_too(tmp_path):
    with open_journal(tmp_path) as journal:
        for length in (3000, 2000, 1):
            say(journal, "call-1", PRIVATE * length, holder=PRIYA)
            journal.unanswered.record("call-1", PRIVATE * length)
        erase(journal, PRIYA)
        assert not [file for file in tmp_path.iterdir() if PRIVATE.encode() in file.read_bytes()]


def test_a_pending_filing_survives_whole_and_is_erased_once_settled(journal, service):
    attempt, ticket = send(journal, service.client, dispute(REQUEST_LOST, statement=PRIVATE))
    erasure = erase(journal, PRIYA)
    assert (erasure.pending_filings, erasure.open_tickets) == ([attempt.key], [ticket.reference])
    assert journal.attempts.get(attempt.digest) == attempt
    assert journal.tickets.get(ticket.reference).contact == ticket.contact
    journal.clock.now += 1
    assert Reconciler(journal, service.client, random.Random(0)).step()
    assert [case["statement"] for case in service.disputes()] == [PRIVATE]
    erase(journal, PRIYA)
    assert PRIVATE not in everything(journal)
    assert ticket.contact not in everything(journal)


def test_an_erased_customer_cannot_file_the_same_charge_twice(journal, service):
    attempt, _ = send(journal, service.client, dispute())
    erase(journal, PRIYA)
    again = JournalledService(journal, service.client, authority()).submit(dispute(call="later"))
    assert (again.key, again.case.reference, again.effects) == (attempt.key, attempt.reference, 0)
    assert len(service.disputes()) == 1


def test_every_payload_field_that_holds_free_text_is_listed_for_erasure():
    free_text = {}
    for submission in get_args(get_args(contract.Submission)[0]):
        hints = get_type_hints(submission)
        fields = get_type_hints(hints["payload"], include_extras=True)
        if names := tuple(name for name, hint in fields.items() if hint == contract.Words):
            free_text |= dict.fromkeys(get_args(hints["kind"]), names)
    assert free_text == WORDS_IN_PAYLOAD


def test_the_command_asks_first_and_says_what_it_removed_and_kept(tmp_path):
    app = typer.Typer()
    app.command()(erase_customer)

    def run(*arguments, typed=None):
        return CliRunner().invoke(app, [*arguments, "--state", str(tmp_path)], input=typed)

    assert "no journal" in str(run(PRIYA, "--yes").exception)
    with open_journal(tmp_path) as journal:
        say(journal, "call-1", PRIVATE, holder=PRIYA)
        journal.unanswered.record("call-1", PRIVATE)
        ticket = ask_for_help(journal)
        assert "holds nothing" in str(run(DANIEL, "--yes").exception)
        assert run(PRIYA, typed="n\n").exit_code == 1
        assert PRIVATE in everything(journal)
        removed, kept = run(PRIYA, "--yes").output.split("Kept:")
        assert PRIVATE not in everything(journal)
    assert "Transcript turns: 1" in removed
    assert "Unanswered questions: 1" in removed
    assert ticket.reference in kept

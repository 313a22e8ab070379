import csv
import io
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from lib.policy import Policy
from recourse.journal.tickets import Note
from tests.support.desk import (
    DESK_TOKEN,
    REQUEST_LOST,
    ask_for_help,
    desk_at,
    dispute,
    open_journal,
    send,
    words_on,
)

DAY = 86400
US = Policy(debit_rules="us_debit", credit_rules="us_credit")


@pytest.fixture
def desk_under(tmp_path, service):
    with ExitStack() as stack:

        def start(policy, database_url=None):
            journal = stack.enter_context(open_journal(tmp_path, database_url, policy))
            visitor = stack.enter_context(desk_at(journal, service.client))
            visitor.sign_in()
            return journal, visitor

        yield start


def exported(visitor):
    return visitor.get("/desk/export", headers={"Authorization": f"Bearer {DESK_TOKEN}"}).json()


def test_nothing_shows_by_default(desk_under, service):
    journal, asha = desk_under(None)
    filed, _ = send(journal, service.client, dispute())
    _, ticket = send(journal, service.client, dispute(REQUEST_LOST))
    for path in ("queues/disputes", "queues/disputes/csv", "cases", f"cases/{filed.reference}"):
        assert "deadline" not in asha.get(f"/desk/{path}").text.lower(), path
    assert "Deadline" not in asha.get(f"/desk/tickets/{ticket.reference}").text
    assert "deadlines" not in exported(asha)[0]


def test_a_case_and_its_filing_count_from_the_report_and_mark_what_passed(desk_under, service):
    journal, asha = desk_under(US)
    reported = replace(dispute(), reported_at=datetime(2026, 10, 1, 12, tzinfo=UTC))
    filed, _ = send(journal, service.client, reported, card_kind="debit")
    journal.clock.now += 8 * DAY  # The 16th: ten business days, since the 12th is a holiday.
    asha.sign_in()
    assert "16 Oct 2026 Decide, or credit provisionally" in words_on(asha.get("/desk/cases"))
    journal.clock.now += DAY
    asha.sign_in()
    for path in (f"cases/{filed.reference}", f"filings/{filed.digest}"):
        page = words_on(asha.get(f"/desk/{path}"))
        assert "16 Oct 2026 Decide, or credit provisionally US debit Passed" in page
        assert "15 Nov 2026 Decide, having credited US debit Deadlines are reminders" in page
        assert "US credit" not in page
    assert "15 Nov 2026 1 passed" in words_on(asha.get("/desk/cases"))
    service.store.record_decision(filed.reference, "upheld")
    assert "15 Nov 2026" not in words_on(asha.get("/desk/cases"))


def test_only_tickets_that_stand_for_a_dispute_have_deadlines(database_url, desk_under, service):
    journal, asha = desk_under(US, database_url)
    about = {"topic": "pending_charge", "subject_id": "NB-TXN-3509", "card_kind": "credit"}
    first = ask_for_help(journal, **about)
    journal.tickets.resolve(first.reference, Note("Bram", "resolved", "Still pending"))
    journal.clock.now += DAY
    again = ask_for_help(journal, **about)
    missing, helped = ask_for_help(journal, topic="missing_charge"), ask_for_help(journal)
    _, pending = send(journal, service.client, dispute(REQUEST_LOST), card_kind="credit")
    refused, _ = send(journal, service.client, dispute("NB-TXN-0"), card_kind="debit")
    refusal = journal.tickets.open_about(refused.matter().key)
    found = {
        each["reference"]: (
            each["first_notice_on"],
            each["next_deadline_on"],
            len(each["deadlines"]),
        )
        for each in exported(asha)
    }
    assert found == {
        first.reference: ("2026-10-08", "2026-11-07", 2),
        again.reference: ("2026-10-08", "2026-11-07", 2),
        missing.reference: ("2026-10-09", "2026-10-26", 4),
        helped.reference: (None, None, 0),
        pending.reference: ("2026-10-09", "2026-11-08", 2),
        refusal.reference: ("2026-10-09", "2026-10-26", 2),
    }
    asha.sign_in()
    queue = words_on(asha.get("/desk/queues/disputes"))
    assert "26 Oct 2026 Decide, or credit provisionally (US debit)" in queue
    assert "not legal advice" in queue
    assert "kind of card is not known" in asha.get(f"/desk/tickets/{missing.reference}").text


def test_the_csv_carries_them_and_a_card_without_rules_has_none(desk_under):
    journal, asha = desk_under(Policy(debit_rules="uk"))
    for kind in ("debit", "credit"):
        ask_for_help(journal, topic="late_dispute", card_kind=kind)
        journal.clock.now += DAY
    asha.sign_in()
    sheet = asha.get("/desk/queues/disputes/csv").content.decode("utf-8-sig")
    assert [row["deadlines"] for row in csv.DictReader(io.StringIO(sheet))] == [
        "2026-10-09 Refund, if unauthorised (UK, passed) | 2026-10-29 Answer, if a complaint (UK)",
        "",
    ]

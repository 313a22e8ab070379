import json
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest

from lib import cards, disputes
from lib.policy import Policy

PRIYA, DANIEL = "NB-CUST-4820", "NB-CUST-5177"
ACK_LOST, GROCER, UNAVAILABLE, REQUEST_LOST = (f"NB-TXN-{n}" for n in (3105, 3140, 3142, 3143))
WORDS = "That one is not mine."


@pytest.fixture
def bank():
    return disputes.LedgerService()


def file(bank, charge=GROCER, words=WORDS, call="call", customer=PRIYA, **more):
    return disputes.file_dispute(bank, customer, charge, charge, words, call, **more)


def test_a_lost_reply_is_found_by_lookup_and_never_filed_twice(bank):
    first = file(bank, ACK_LOST, call="ack-proof")
    assert (first["status"], first["effects"], first["replay"]) == ("pending", 1, False)
    assert (first["submission_key"], first["dispute_reference"]) == ("NB-SUB-5D9AD35A", None)
    assert first["facts"]["case_reference_recorded"] is False

    found = disputes.check_dispute_status(bank, PRIYA, first["submission_key"])
    assert (found["status"], found["dispute_reference"]) == ("recorded", "NB-DSP-AD388151")
    assert found["reimbursement_decision"] is first["provisional_credit"] is None

    again = file(bank, ACK_LOST, call="ack-proof")
    assert (again["status"], again["effects"], again["replay"]) == ("pending", 0, True)
    assert len(bank.cases) == 1
    assert json.loads(json.dumps([first, found, again])) == [first, found, again]


def test_a_call_back_reuses_the_first_key(bank):
    first, second = file(bank), file(bank, call="another")
    assert second == first | {"effects": 0, "replay": True}


def test_a_changed_statement_is_a_conflict_that_reports_the_stored_one(bank):
    file(bank)
    changed = file(bank, words="The amount is wrong.")
    assert (changed["status"], changed["effects"]) == ("conflict", 0)
    assert changed["customer_statement"] == WORDS
    assert changed["requested_statement"] == "The amount is wrong."


@pytest.mark.parametrize(
    ("charge", "reason"),
    [(UNAVAILABLE, "case_service_unavailable"), (REQUEST_LOST, "no_record_for_submission_key")],
)
def test_an_unknown_filing_goes_to_the_desk_under_one_ticket(bank, charge, reason):
    key = file(bank, charge)["submission_key"]
    found = disputes.check_dispute_status(bank, PRIYA, key)
    assert (found["status"], found["reason"]) == ("unknown", reason)
    assert found["dispute_reference"] is None
    routed = [disputes.route_disputes_desk(bank, PRIYA, key, reason) for _ in range(2)]
    assert [result["desk_reference"] for result in routed] == [*bank.tickets] * 2


def test_another_customers_key_or_charge_is_answered_like_one_that_does_not_exist(bank):
    key = file(bank)["submission_key"]

    def ask(key, charge):
        answers = (
            disputes.check_dispute_status(bank, DANIEL, key),
            disputes.route_disputes_desk(bank, DANIEL, key, "unknown"),
            file(bank, charge, customer=DANIEL),
        )
        return repr(answers).replace(key, "").replace(charge, "")

    assert ask(key, GROCER) == ask("NB-SUB-00000000", "NB-TXN-0")
    assert not bank.tickets


@pytest.mark.parametrize(
    ("customer", "selected", "words", "reason"),
    [
        (None, GROCER, WORDS, "customer_not_verified"),
        (PRIYA, ACK_LOST, WORDS, "transaction_not_selected"),
        (PRIYA, None, WORDS, "transaction_not_selected"),
        (PRIYA, GROCER, " \n", "statement_missing"),
    ],
)
def test_nothing_is_filed_without_a_caller_a_selection_and_a_statement(
    bank, customer, selected, words, reason
):
    result = disputes.file_dispute(bank, customer, selected, GROCER, words, "call")
    assert (result["status"], result["reason"], bank.cases) == ("blocked", reason, {})


@pytest.mark.parametrize("amount", ["0", "-1", "1265.51"])
def test_the_disputed_amount_lies_within_the_charge(bank, amount):
    assert file(bank, amount=Decimal(amount))["reason"] == "amount_out_of_range"


def test_an_amount_is_filed_in_plain_digits(bank):
    key = file(bank, amount=Decimal(1000).normalize())["submission_key"]
    assert bank.cases[key].details["amount"] == "1000"


@pytest.mark.parametrize(
    ("expected", "disputed"), [(None, "1265.50"), ("1000", "265.50"), ("1265.50", None)]
)
def test_a_wrong_amount_disputes_only_the_excess(bank, expected, disputed):
    excess = disputes.disputed_amount(bank.transactions[GROCER], expected and Decimal(expected))
    assert excess == (disputed and Decimal(disputed))


def test_a_case_keeps_the_whole_statement_and_says_when_its_reason_was_proposed(bank):
    key = file(bank, words="é" * 2000)["submission_key"]
    details = bank.cases[key].details
    assert (details["reason"], details["reason_proposed"]) == ("not_recognised", True)
    assert details["statement"] == "é" * 2000


@pytest.mark.parametrize(("days", "status"), [(3, "succeeded"), (2, "blocked")])
def test_the_last_day_of_the_dispute_window_counts(bank, days, status):
    bank.policy = Policy(dispute_window_days=days)
    assert file(bank)["status"] == status


def test_a_withdrawal_and_a_filing_after_it_each_have_a_key_of_their_own(bank):
    first = file(bank)
    withdrawal = disputes.withdraw_dispute(bank, bank.cases[first["submission_key"]], "call")
    second = file(bank)
    assert len({result["submission_key"] for result in (first, withdrawal, second)}) == 3
    assert [case.status for case in bank.cases.values()] == ["withdrawn", "open"]


def test_a_withdrawal_needs_the_version_that_was_read_back(bank):
    key = file(bank)["submission_key"]
    stale = replace(bank.cases[key], version=7)
    assert disputes.withdraw_dispute(bank, stale, "call")["reason"] == "case_changed"


def test_a_card_is_blocked_once_and_only_by_its_owner(bank):
    first, second = (cards.block_card(bank, PRIYA, "NB-CARD-6101", call) for call in "ab")
    assert first["block_reference"].startswith("NB-BLK-")
    assert second == first | {"effects": 0, "replay": True}
    assert cards.block_card(bank, DANIEL, "NB-CARD-6101", "c")["reason"] == "card_not_found"


@pytest.mark.parametrize(
    ("seller", "refund", "is_told"),
    [
        ("Lantern Books", {}, True),
        ("Lantern Books", {"amount": Decimal(1)}, True),
        ("Lantern Books", {"merchant": "REFUND LANTERN BOOKS"}, True),
        ("Lantern Books Leeds 0417", {"merchant": "Lantern Books 9"}, True),
        ("Credit Karma", {"merchant": "Credit Karma refund"}, True),
        ("76", {}, True),
        ("76", {"merchant": "7-11"}, False),
        ("Lantern Books", {"merchant": "Lantern Cafe"}, False),
        ("Lantern Books", {"merchant": "Refund"}, False),
        ("Lantern Books", {"amount": Decimal(10**6)}, False),
        ("Lantern Books", {"currency": "EUR"}, False),
    ],
)
def test_a_refund_may_be_for_a_charge_of_its_merchant_that_covers_it(bank, seller, refund, is_told):
    charge = replace(bank.transactions[GROCER], merchant=seller)
    account = replace(bank.account(PRIYA), refunds=(replace(charge, **refund),))
    assert bool(disputes.refunds_of(charge, account)) == is_told


def test_a_refund_on_another_card_or_an_earlier_day_is_not_for_it(bank):
    charge, other = bank.transactions[GROCER], bank.transactions[ACK_LOST].card
    before, after = (replace(charge, date=charge.date + timedelta(days)) for days in (-1, 1))
    account = replace(bank.account(PRIYA), refunds=(before, replace(charge, card=other), after))
    assert disputes.refunds_of(charge, account) == [after]

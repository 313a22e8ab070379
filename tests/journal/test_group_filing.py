"""One yes for several filings: all are journalled, or none."""

from dataclasses import replace
from functools import partial

import pytest

from lib import demo
from lib.cards import CARD_BLOCK
from lib.filing import Filing
from lib.notes import note_on
from lib.return_rules import RETURN
from recourse.journal import schema
from recourse.journal.attempt import Authority
from tests.journal.rig import PRIYA, together

MUGS = "WS-21455-1"  # Four were bought, and one has gone back.


def consented(filing, yes):
    return filing, Authority(f"{yes}:{filing.place}", "label", "Shall I?", "yes")


def group(cards, yes="yes"):
    return [consented(Filing(CARD_BLOCK, PRIYA, card, {}, yes), yes) for card in cards]


def mugs(part, quantity, yes):
    payload = {"resolution": "return", "replacement_sku": None, "quantity": quantity, "reason": ""}
    return consented(Filing(RETURN, demo.HOUSEHOLDER, MUGS, payload | {"part": part}, yes), yes)


def rows(rig, table=schema.attempts):
    with rig.journal.database.read() as connection:
        return connection.execute(table.select()).all()


def test_a_failure_at_the_last_member_leaves_no_member_and_no_ticket(rig, monkeypatch):
    attempts, members = rig.journal.attempts, group("ABC")
    members[0] = members[0][0], replace(members[0][1], held=True)
    insert = attempts._insert_in

    def dying(connection, filing, *more):
        if filing.subject_id == "C":
            raise KeyboardInterrupt
        return insert(connection, filing, *more)

    monkeypatch.setattr(attempts, "_insert_in", dying)
    with pytest.raises(KeyboardInterrupt):
        attempts.begin_all(members)
    assert rows(rig) == rows(rig, schema.tickets) == []


def test_a_member_in_the_way_holds_up_no_other_and_a_repeat_adds_none(rig):
    attempts = rig.journal.attempts
    earlier, _ = attempts.begin(*group("B", "earlier")[0])
    begun = attempts.begin_all(group("CBA"))
    assert [(a.filing.subject_id, new) for a, new in begun] == [
        ("C", True),
        ("B", False),
        ("A", True),
    ]
    assert begun[1][0] == earlier
    assert attempts.begin_all(group("CBA")) == [(attempt, False) for attempt, _ in begun]
    assert len(rows(rig)) == 3


def test_groups_that_overlap_and_race_journal_each_member_once(rig):
    groups = [group(cards, yes=cards) for cards in ("ABCD", "DCBA", "CDEF")]
    begun = together(*(partial(rig.another_journal().attempts.begin_all, g) for g in groups))
    made = [attempt for each in begun for attempt, is_new in each if is_new]
    assert sorted(attempt.filing.subject_id for attempt in made) == list("ABCDEF")
    assert {a.digest for each in begun for a, _ in each} == {row.digest for row in rows(rig)}


def test_a_crash_after_the_yes_loses_no_member(rig):
    cards = ("NB-CARD-6101", "NB-CARD-6102")
    rig.journal.attempts.begin_all(group(cards))
    for _ in cards:
        rig.reconcile(after=60)
    assert [len(rig.cases(card)) for card in cards] == [1, 1]


def test_each_member_has_its_own_outcome(rig):
    rig.faults = [None, "reply lost"]
    answers = rig.service().submit_all(group(("NB-CARD-6101", "NB-CARD-6102", "not theirs")))
    assert [answer.status for answer in answers] == ["recorded", "pending", "refused"]


def test_two_calls_that_ask_for_the_rest_of_a_line_file_it_once(rig):
    calls = [partial(rig.service().submit_all, [mugs(2, 3, yes)]) for yes in ("one", "two")]
    assert len({answer.key for (answer,) in together(*calls)}) == 1
    (further,) = rig.service().submit_all([mugs(3, 1, "three")])
    assert further.reason == "quantity_out_of_range"
    assert [(case.part, case.details["quantity"]) for case in rig.cases(MUGS)] == [(1, 1), (2, 3)]


def test_a_note_whose_reply_is_lost_holds_up_nothing_and_is_kept_once(rig):
    rig.dispute()
    first, second = (note_on(rig.cases()[0], "addition", "", text, "call") for text in "ab")
    rig.faults = ["reply lost"]
    answers = rig.service().submit_all([consented(first, "said"), consented(second, "said")])
    assert [answer.status for answer in answers] == ["pending", "recorded"]
    assert rig.withdraw()["status"] == "succeeded"
    rig.reconcile(after=60)
    assert [held["text"] for held in rig.cases()[0].details["notes"]] == ["a", "b"]
    assert rig.journal.attempts.backlog()[0] == 0

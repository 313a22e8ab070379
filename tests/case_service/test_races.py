"""Writes that meet in the store, below the in-flight guard of any one process."""

import threading
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

from recourse.case_service.contract import SUBMISSION
from tests.case_service.harness import (
    MAREN,
    YUNA,
    amendment,
    change,
    contents,
    decide,
    dispute,
    note,
    sending_back,
    submission,
)


def race(store, bodies, key=None):
    start = threading.Barrier(len(bodies))

    def send(body):
        submission = SUBMISSION.validate_python(body)
        start.wait()
        return store.submit(key or uuid4().hex, submission)

    with ThreadPoolExecutor(len(bodies)) as pool:
        return list(pool.map(send, bodies))


def reasons(outcomes):
    return sorted(outcome.reason or "recorded" for outcome in outcomes)


def test_copies_of_one_request_make_one_case(store):
    outcomes = race(store, [dispute()] * 8, "k")
    assert sorted(outcome.replay for outcome in outcomes) == [False] + [True] * 7
    assert len(store.export()["disputes"]) == 1


def test_different_keys_about_one_subject_make_one_case(store):
    outcomes = race(store, [dispute() for _ in range(8)])
    assert reasons(outcomes) == ["already_filed"] * 7 + ["recorded"]
    assert len({outcome.case.reference for outcome in outcomes}) == 1


def test_references_stay_unique_when_labels_collide(store):
    outcomes = race(store, [dispute(f"T-900{n}", label="SAME") for n in (1, 2, 3)])
    assert len({outcome.case.reference for outcome in outcomes}) == 3


def test_two_customers_racing_for_the_last_unit_get_one_exchange_and_one_refusal(store, add):
    rounds, buyers = range(10), (MAREN, YUNA)
    add(
        items="item_id,order_id,customer_id,product_id,name,price,currency,delivered_on\n"
        + "".join(f"{c}-{n},O,{c},P,Cap,9,USD,2026-10-20\n" for n in rounds for c in buyers),
        stock="sku,product_id,variant,quantity\n" + "".join(f"S{n},P,red,1\n" for n in rounds),
    )
    for n in rounds:
        outcomes = race(store, [sending_back(f"{c}-{n}", f"S{n}", customer=c) for c in buyers])
        assert reasons(outcomes) == ["out_of_stock", "recorded"]


def test_of_two_amendments_to_one_version_only_one_is_applied(store, database):
    filed = store.submit("first", SUBMISSION.validate_python(sending_back()))
    case = filed.model_dump(mode="json")["case"]
    outcomes = race(store, [amendment(case, "exchange", "S-PARKA-TEAL-L") for _ in range(6)])
    assert reasons(outcomes) == ["case_changed"] * 5 + ["recorded"]
    assert contents(database)["cases"][-1]["version"] == 2


def test_parts_and_amendments_that_race_never_exceed_the_line(store, add):
    lines = [f"L{n}" for n in range(4)]
    add(
        items="item_id,order_id,customer_id,product_id,name,price,currency,delivered_on,quantity\n"
        + "".join(f"{line},O,{MAREN},P,Cup,9,USD,2026-10-20,4\n" for line in lines)
    )
    for line in lines:
        held = [decide(store, sending_back(line, part=part)) for part in (1, 2)]
        more = [amendment(case, "return", quantity=2) for case in held]
        outcomes = race(store, more + [sending_back(line, part=part) for part in (3, 4, 5)])
        assert reasons(outcomes) == ["quantity_out_of_range"] * 3 + ["recorded"] * 2
        assert sum(case.details["quantity"] for case in store.search(line, 9)) == 4


def test_notes_that_race_with_an_amendment_are_all_kept_once(store):
    case = decide(store, sending_back())
    notes = [note(case, text) for text in "aabbcc"]
    outcomes = race(store, [*notes, amendment(case, "exchange", "S-PARKA-TEAL-L")])
    (stored,) = store.search(case["reference"], 1)
    assert reasons(outcomes) == ["recorded"] * 7
    assert sorted(held["text"] for held in stored.details["notes"]) == ["a", "b", "c"]
    assert (stored.version, stored.details["resolution"]) == (2, "exchange")


def test_returns_that_race_into_one_parcel_share_it(store):
    mugs = [sending_back("A-7001-2", part=part, parcel="P") for part in (2, 3)]
    outcomes = race(store, [sending_back(parcel="P"), *mugs])
    (shared,) = {outcome.case.details["parcel_reference"] for outcome in outcomes}
    assert shared in {outcome.case.reference for outcome in outcomes}


def test_a_freeze_is_lifted_or_made_final_but_not_both(store):
    frozen = decide(store, submission("card_block", "K-501", temporary=True))
    changes = [change(frozen, "card_change", change=c) for c in ("unfreeze", "block") * 3]
    assert reasons(race(store, changes)).count("recorded") == 1

"""The rules for what the bundled service takes beyond the five routes' first bodies."""

from lib.policy import Policy
from recourse.case_service.store import CaseStore
from tests.case_service.harness import (
    NOW,
    TOMAS,
    amendment,
    change,
    decide,
    dispute,
    note,
    sending_back,
    submission,
)

MUGS = "A-7001-2"  # Four were bought, and two are in an imported exchange.


def block(store, **payload):
    return decide(store, submission("card_block", "K-501", **payload))


def change_card(store, case, how):
    return decide(store, change(case, "card_change", change=how))


def test_a_lifted_freeze_frees_the_card(store):
    frozen = block(store, temporary=True)
    assert block(store) == "already_filed"
    assert change_card(store, frozen, "replace") == "not_blocked"
    assert change_card(store, frozen | {"customer_id": TOMAS}, "unfreeze") == "no_open_case"
    assert change_card(store, frozen, "unfreeze")["status"] == "withdrawn"
    assert block(store)["reference"] != frozen["reference"]
    assert change_card(store, frozen, "unfreeze") == "no_open_case"


def test_a_freeze_made_final_is_never_lifted(store):
    frozen = block(store, temporary=True)
    final = change_card(store, frozen, "block")
    assert (final["reference"], final["details"]) == (frozen["reference"], {"temporary": False})
    assert change_card(store, frozen, "unfreeze") == "case_changed"
    assert change_card(store, final, "unfreeze") == "not_frozen"


def test_one_replacement_is_asked_for_and_then_sent(store, service):
    blocked = block(store)
    route = f"/card-blocks/{blocked['reference']}/replacement"
    assert service.post(route, json={}).json()["error"] == "no_replacement"
    asked = change_card(store, blocked, "replace")
    assert asked["details"] == {"replacement": "requested"}
    assert change_card(store, asked, "replace") == "already_filed"
    sent = service.post(route, json={"due_on": "2026-10-29"}).json()
    assert sent["details"] == {"replacement": "sent", "replacement_due_on": "2026-10-29"}


def test_a_note_is_kept_once_and_changes_nothing_else(store):
    case = decide(store, dispute())
    for _ in range(2):
        noted = decide(store, note(case, reason_code="faulty"))
    assert noted["details"].pop("notes") == [
        {"topic": "addition", "question": "", "text": "I rang them.", "at": NOW.isoformat()}
    ]
    assert noted == case
    assert decide(store, note(case | {"customer_id": TOMAS})) == "no_open_case"
    assert decide(store, change(case, "withdrawal"))["details"]["notes"]
    assert decide(store, note(case, "Too late.")) == "no_open_case"


def test_a_note_gives_a_reason_only_to_the_part_that_has_none(store):
    bare = decide(store, sending_back(MUGS, part=2))
    told = decide(store, sending_back(MUGS, part=3, reason_code="changed_mind"))
    noted = [decide(store, note(case, reason_code="faulty")) for case in (bare, told)]
    assert [case["details"]["reason_code"] for case in noted] == ["faulty", "changed_mind"]


def test_the_parts_of_a_line_add_up_to_no_more_than_was_bought(store):
    assert decide(store, sending_back(MUGS)) == "already_filed"
    assert decide(store, sending_back(MUGS, part=2, quantity=3)) == "quantity_out_of_range"
    second, third = (decide(store, sending_back(MUGS, part=part)) for part in (2, 3))
    assert decide(store, amendment(second, "return", quantity=2)) == "quantity_out_of_range"
    decide(store, amendment(third, "cancel"))
    grown = decide(store, amendment(second, "return", quantity=2))
    assert (grown["details"]["part"], grown["details"]["quantity"]) == (2, 2)
    assert decide(store, sending_back(MUGS, part=3)) == "quantity_out_of_range"


def test_a_parcel_has_one_label_until_any_of_it_is_sent(database):
    store = CaseStore(database, Policy(label_url="https://example.org/{reference}"), lambda: NOW)
    first = decide(store, sending_back(parcel="P"))
    second = decide(store, sending_back(MUGS, part=2, parcel="P"))
    assert second["details"]["label"] == f"https://example.org/{first['reference']}"
    store.advance(first["reference"], {"shipment": "in_transit"})
    late = decide(store, sending_back(MUGS, part=3, parcel="P"))
    assert late["details"]["parcel_reference"] == late["reference"]


def test_another_customers_parcel_is_never_joined(store, add):
    add(
        items="item_id,order_id,customer_id,product_id,name,price,currency,delivered_on\n"
        f"CAP,O,{TOMAS},P,Cap,9,USD,2026-10-20"
    )
    decide(store, sending_back(parcel="P"))
    theirs = decide(store, sending_back("CAP", customer=TOMAS, parcel="P"))
    assert theirs["details"]["parcel_reference"] == theirs["reference"]


def test_store_credit_needs_the_shops_leave_and_reserves_nothing(store, database, service):
    credit, teal = sending_back(resolution="store_credit"), "S-PARKA-TEAL-L"
    assert decide(store, credit) == "no_store_credit"
    giving = CaseStore(database, Policy(store_credit=True), lambda: NOW)
    with_sku = sending_back(sku=teal, resolution="store_credit")
    assert decide(giving, with_sku) == "return_has_replacement"
    exchange = decide(store, sending_back(sku=teal))
    assert decide(store, amendment(exchange, "store_credit")) == "no_store_credit"
    assert service.available(teal) == 5
    credited = decide(giving, amendment(exchange, "store_credit"))
    assert (credited["details"]["resolution"], service.available(teal)) == ("store_credit", 6)

"""What an import does to the store: all or nothing, repeatable, and beside a running service."""

from decimal import Decimal
from itertools import cycle

import pytest

from recourse.case_service.contract import SUBMISSION
from recourse.case_service.importing import BookError, Hints, load, merging
from recourse.cli.importing import import_book
from recourse.errors import SettingsError
from tests.case_service.harness import BOOK, MAREN, contents, dispute, run, sending_back

CHARGES = "transaction_id,card_id,date,merchant,amount,currency\n"
CARDS = "card_id,customer_id,kind,last_four\n"
STOCK = "sku,product_id,variant,quantity\n"
RETURNS = "reference,item_id,resolution,authorized_on,replacement_sku,quantity\n"
TEAL = "S-PARKA-TEAL-L"


def refused(add, **tables):
    with pytest.raises(BookError) as error:
        add(**tables)
    return str(error.value)


def counts(report):
    return {t.table: (t.new, t.changed, t.unchanged) for t in report.tallies}


def test_the_example_book_reaches_an_account(service):
    account = service.account()
    assert [card["last_four"] for card in account["cards"]] == ["0638", "9174"]
    assert [charge["amount"] for charge in account["charges"]] == ["1249.99", "12.00", "18.40"]
    assert [item["quantity"] for item in account["items"]] == [1, 4]
    assert account["cases"][0]["details"]["stages"]["shipment"] == "in_transit"
    assert service.available("S-MUG-SLATE") == 1198


def test_a_repeat_leaves_cases_keys_and_reservations_as_they_are(service, database):
    service.file(dispute())
    service.file(sending_back(sku=TEAL))
    service.post("/returns/RMA-3301/stages", json={"shipment": "received"})
    before = contents(database)
    report = load(BOOK, database, Hints())
    assert contents(database) == before
    assert {tally[:2] for tally in counts(report).values()} == {(0, 0)}


def test_a_running_service_sees_new_stock_net_of_its_reservations(service, add):
    service.file(sending_back(sku=TEAL))
    report = add(stock=f"{STOCK}{TEAL},P-PARKA,teal,10\nS-NEW,P-PARKA,sand,3")
    assert counts(report) == {"stock": (1, 1, 0)}
    assert (service.available(TEAL), service.available("S-NEW")) == (9, 3)


def test_an_absent_column_keeps_its_values_and_an_empty_cell_clears_one(add, database):
    add(customers=f"customer_id,first_name,last_name,email\n{MAREN},Maren,Berg,")
    row = contents(database)["customers"][0]
    assert (row["last_name"], row["postcode"], row["email"]) == ("Berg", "02139", None)


def test_a_new_count_does_not_keep_the_time_of_the_old_one(add, database):
    add(stock=f"{STOCK}{TEAL},P-PARKA,teal,6")
    assert contents(database)["stock"][-1]["observed_at"] is None


def test_every_problem_is_reported_at_once_and_nothing_is_stored(add, database):
    before = contents(database)
    message = refused(
        add,
        customers="customer_id,first_name,last_name,dob\nC-9,Ada,Vance,soon",
        cards=f"{CARDS}K-8,C-9,debit,1111\nK-9,C-404,debit,2222\nK-8,C-9,debit,3333",
        transactions=f"{CHARGES}N1,K-501,2026-10-01,Kiosk,€5,USD",
        stock=f"{STOCK}S-FINE,P,red,1",
        faults="id,fault\nT-404,ack_lost",
    )
    assert [line.strip() for line in message.splitlines()] == [
        "Nothing was imported. The book has 5 problems:",
        "customers.csv, row 2, column date_of_birth: 'soon' is not a date: write it as 2026-01-31",
        "transactions.csv, row 2, column amount: '€5' is not in USD, the row's currency",
        "cards.csv, row 4, column card_id: 'K-8' is in row 2 too",
        "cards.csv, row 3, column customer_id: 'C-404' is not in customers,"
        " either in this book or in the store",
        "faults.csv, row 2, column id: 'T-404' is not in transactions or items or cards,"
        " either in this book or in the store",
    ]
    assert contents(database) == before


def test_a_column_of_problems_is_cut_short_and_counted(add):
    message = refused(add, stock=STOCK + "".join(f"S{n},P,red,many\n" for n in range(1500)))
    assert message.splitlines()[4:] == ["  stock.csv, column quantity: and 1,497 more"]


def test_a_failure_while_saving_undoes_the_tables_already_saved(empty, monkeypatch):
    merge = merging.merge

    def interrupted(staging, source):
        if source.table.name == "stock":
            raise KeyboardInterrupt
        merge(staging, source)

    monkeypatch.setattr(merging, "merge", interrupted)
    with pytest.raises(KeyboardInterrupt):
        load(BOOK, empty, Hints())
    assert not any(contents(empty).values())


def test_the_service_can_file_at_every_step_before_the_save(store, database):
    steps = []

    def file_meanwhile(step, _):
        steps.append(step)
        store.submit(step, SUBMISSION.validate_python(dispute()))

    load(BOOK, database, Hints(), progress=file_meanwhile)
    assert {"Reading items.csv", "Checking", "Saving"} < set(steps)
    assert len(contents(database)["submissions"]) == len(steps)


@pytest.mark.parametrize(
    ("filed", "row"),
    [
        (sending_back(), "R-1,A-7001-1,return,2026-10-20"),
        (sending_back("A-7001-2", part=5), "R-1,A-7001-2,return,2026-10-20,,2"),
    ],
)
def test_a_return_filed_during_the_import_wins_and_the_import_stops(
    store, database, tmp_path, filed, row
):
    def file_meanwhile(step, _):
        if step == "Saving":
            store.submit("k", SUBMISSION.validate_python(filed))

    (tmp_path / "returns.csv").write_text(RETURNS + row)
    with pytest.raises(BookError, match="filed during the import"):
        load(tmp_path / "returns.csv", database, Hints(), progress=file_meanwhile)
    assert store.search("R-1", 1) == []


@pytest.mark.parametrize("number", ["4000123456789010", "4000 1234 5678 9010", "4.00012E+15"])
def test_a_full_card_number_is_neither_stored_nor_shown(add, database, number):
    message = refused(add, cards=f"{CARDS}K-9,{MAREN},debit,{number}")
    assert "row 2, column last_four: has more than four digits" in message
    assert "0001" not in message.replace(" ", "")
    assert len(contents(database)["cards"]) == 3


def test_a_card_number_in_the_wrong_column_is_not_shown_either(add):
    message = refused(add, cards=f"{CARDS}K-9,4000-1234-5678-9010,debit,1")
    assert "column customer_id: '[digits]'" in message


def charges(*amounts):
    return CHARGES + "".join(
        f"N{n},K-501,2026-10-01,Kiosk,{a},USD\n" for n, a in enumerate(amounts)
    )


def new_amounts(database):
    return [
        row["amount"] for row in contents(database)["transactions"] if row["merchant"] == "Kiosk"
    ]


def test_refunds_are_kept_and_cannot_be_disputed_and_zeros_are_left_out(add, database, service):
    report = add(transactions=charges("5", "-2", "0", "7.50"))
    assert new_amounts(database) == [5, -2, Decimal("7.5")]
    assert report.notes == [
        "transactions.csv: refunds and credits, which cannot be disputed: 1",
        "transactions.csv: zeros left out: 1",
    ]
    assert [refund["amount"] for refund in service.account()["refunds"]] == ["2.00"]
    assert service.refusal(dispute("N1", amount="2")) == "transaction_not_found"


def test_a_file_of_mostly_negative_amounts_must_say_which_are_the_charges(add, database):
    assert "--charges negative" in refused(add, transactions=charges("-5", "2", "-7.50"))
    add(Hints(charges="negative"), transactions=charges("-5", "2", "-7.50", "0"))
    assert new_amounts(database) == [5, -2, Decimal("7.5")]


def kiosk(headings="", cells=""):
    return f"{CHARGES.strip()},{headings}\nN,K-501,2026-10-01,Kiosk,5,USD,{cells}"


def test_a_charge_is_pending_until_a_later_file_shows_it_as_posted(add, store):
    def refusal(key):
        return store.submit(key, SUBMISSION.validate_python(dispute("N"))).reason

    pending = [("pending", "yes"), ("Status", "PENDING"), ("status,pending", "posted,true")]
    posted = [("pending", ""), ("status", "Posted"), ("status", "1"), ("", "")]
    for n, (before, after) in enumerate(zip(cycle(pending), posted)):
        add(transactions=kiosk(*before))
        assert refusal(f"early-{n}") == "charge_pending"
        assert counts(add(transactions=kiosk(*after))) == {"transactions": (0, 1, 0)}
    assert refusal("posted") is None


def test_a_status_is_explained_and_a_bad_pending_is_named(add):
    assert "is taken as posted" in add(transactions=kiosk("status", "settled")).notes[0]
    assert "column pending: 'soon' is neither" in refused(
        add, transactions=kiosk("pending", "soon")
    )


def test_a_heading_stands_in_only_for_a_column_that_is_absent(add, database):
    report = add(
        items="item_id,order_id,customer_id,product_id,name,price,currency,delivered_on,"
        f"Product Type,Category,Order Date\nZ,O,{MAREN},P,Cap,9,USD,,Caps,Hats,21 Oct 2026"
    )
    row = contents(database)["items"][-1]
    assert (row["category"], str(row["purchased_on"])) == ("Hats", "2026-10-21")
    assert report.notes == ["items.csv: columns not used: 'Product Type'"]


def mugs(*quantities):
    rows = (f"R-{n},A-7001-2,return,2026-10-2{n},,{q}\n" for n, q in enumerate(quantities))
    return RETURNS + "".join(rows)


def test_a_line_takes_several_returns_until_all_its_units_are_back(add, service):
    assert "so 5 would go back of the 4 bought" in refused(add, returns=mugs(1, 2))
    add(returns=mugs(1))
    assert counts(add(returns=mugs(1, 1))) == {"returns": (1, 0, 1)}
    parts = {c["reference"]: c["details"].get("part") for c in service.account()["cases"]}
    assert parts == {"RMA-3301": None, "R-0": 2, "R-1": 3}
    assert "row 4, column item_id" in refused(add, returns=mugs(1, 1, 1))
    assert service.refusal(sending_back("A-7001-2", part=4)) == "quantity_out_of_range"


def test_imported_returns_take_the_parts_that_are_free(add, store, database):
    store.submit("k", SUBMISSION.validate_python(sending_back("A-7001-2", part=3)))
    add(
        items="item_id,order_id,customer_id,product_id,name,price,currency,delivered_on,quantity\n"
        f"A-7001-2,A-7001,{MAREN},P-MUG,Mug,9,USD,2026-10-16,5",
        returns=mugs(1, 1),
    )
    assert [case.part for case in store.search("A-7001-2", 9)] == [4, 2, 3, 1]


def test_an_imported_return_is_a_case_of_the_items_owner(add, service):
    add(returns="rma,item id,resolution,authorised on,label\nR-1,A-7001-1,Return,2026-10-20,Z9")
    case = service.account()["cases"][-1]
    assert (case["reference"], case["details"]["label"]) == ("R-1", "Z9")
    assert service.refusal(sending_back()) == "already_filed"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("R-1,A-404,return,2026-10-20", "'A-404' is not in items"),
        ("R-1,A-7001-2,return,2026-10-20", "already has the return RMA-3301"),
        ("RMA-3301,A-7001-1,return,2026-10-20", "already the reference"),
        ("R-1,A-7001-1,return,2026-10-20\nR-2,A-7001-1,return,2026-10-20", "an earlier row too"),
        ("R-1,A-7001-1,return,2026-10-20,,2", "more than the 1 bought"),
        (f"R-1,A-7001-1,return,2026-10-20,{TEAL}", "resolution is not exchange"),
        ("R-1,A-7001-1,exchange,2026-10-20,S-MUG-SLATE", "not a variant of the item's product"),
        ("R-1,A-7001-1,repair,2026-10-20", "not one of return, exchange"),
    ],
)
def test_a_return_that_could_not_be_a_case_is_refused(add, rows, cause):
    assert cause in refused(add, returns=RETURNS + rows)


def test_a_dry_run_counts_what_the_import_then_does(empty, tmp_path, database_url):
    def command(*options):
        environment = {"RECOURSE_DATABASE_URL": database_url or ""}
        result = run(import_book, BOOK, "--state", tmp_path / "state", *options, env=environment)
        return result.output.splitlines()

    dry = command("--dry-run")
    assert not any(contents(empty).values())
    assert dry[0] == "customers: 3 new, 0 changed, 0 unchanged (customers.csv)"
    assert command("--date-order", "dmy", "--time-zone", "UTC")[:-1] == dry[:-1]
    assert len(contents(empty)["customers"]) == 3


@pytest.mark.parametrize("option", ["--encoding", "--time-zone"])
@pytest.mark.parametrize("value", ["nonsense", "hex", "../x", ""])
def test_an_unknown_encoding_or_zone_is_named(tmp_path, option, value):
    with pytest.raises(SettingsError, match=option):
        run(import_book, BOOK, "--state", tmp_path, option, value)

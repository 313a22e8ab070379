"""A made-up bank and shop, dated from the day on which they are asked for, so never stale."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from lib.records import Account, Card, Case, Charge, Customer, Item, Variant
from lib.return_rules import first_stages

TRACE_TIME = datetime(2026, 10, 8, 12, tzinfo=UTC)
CARDHOLDER, SHOPPER = "NB-CUST-4820", "WS-CUST-7310"
ROBBED, HOUSEHOLDER = "NB-CUST-6394", "WS-CUST-9126"
BIRTH_DATES = {CARDHOLDER: date(1991, 8, 17), "NB-CUST-5177": date(1978, 3, 2)}
BIRTH_DATES |= {ROBBED: date(1984, 11, 9)}
POSTCODES = {SHOPPER: "60614", "WS-CUST-8054": "98103", HOUSEHOLDER: "05401"}
FAULTS = {
    "NB-TXN-3105": "ack_lost",
    "NB-TXN-3142": "unavailable",
    "NB-TXN-3143": "request_lost",
    "WS-20611-2": "ack_lost",
    "WS-21340-2": "unavailable",
    "WS-21340-3": "request_lost",
}

_STOCK = tuple(
    Variant(f"WS-SKU-{product}-{code}", f"WS-PRD-{product}", options, quantity)
    for product, code, options, quantity in (
        ("CWB", "TAN", "tan", 6),
        ("FFO", "RS-S", "rust, size S", 2),
        ("FFO", "RS-M", "rust, size M", 3),
        ("FFO", "RS-L", "rust, size L", 5),
        ("FFO", "RS-XL", "rust, size XL", 0),
        ("FFO", "BK-M", "black, size M", 4),
        ("FFO", "BK-L", "black, size L", 1),
        ("TRS", "W-8", "white, size 8", 2),
        ("TRS", "W-9", "white, size 9", 7),
        ("TRS", "W-10", "white, size 10", 3),
        ("MHS", "OAT", "oatmeal", 12),
        ("MHS", "NVY", "navy", 9),
        ("EPK", "CRM", "cream", 2),
    )
)


def accounts(today: date) -> list[Account]:
    return [each(today) for each in (_priya, _daniel, _shopper, _guest, _imogen, _householder)]


def _priya(today: date) -> Account:
    debit, credit = Card("NB-CARD-6101", "debit", "8852"), Card("NB-CARD-6102", "credit", "2046")
    september = date(today.year, 9, 25)
    dinner = september if september <= today else september.replace(year=today.year - 1)
    recent = (
        (3140, debit, 3, "Kestrel Grocers", "1265.50"),
        (3141, debit, 11, "Kestrel Grocers", "890"),
        (3142, debit, 2, "Monsoon Airways", "14200"),
        (3143, credit, 5, "Paperboat Stationery", "735"),
        (3144, credit, 6, "Tidewater Cinema", "980"),
        (3145, credit, 6, "Tidewater Cinema", "980"),
        (3146, credit, 9, "SQ *COPPER KETTLE 0417", "420"),
        (3147, debit, 14, "Nimbus Music", "199"),
    )
    charges = [Charge("NB-TXN-3105", credit, dinner, "Saffron Table", Decimal(3480), "INR")]
    charges += [
        Charge(f"NB-TXN-{number}", card, today - timedelta(age), merchant, Decimal(amount), "INR")
        for number, card, age, merchant, amount in recent
    ]
    customer = Customer(CARDHOLDER, "Priya", "Raghunathan", "priya.r@example.org")
    return Account(customer, (debit, credit), tuple(charges))


def _daniel(today: date) -> Account:
    card = Card("NB-CARD-6230", "debit", "0417")
    charges = (
        Charge("NB-TXN-3310", card, today - timedelta(4), "Harlow Cycles", Decimal("84.99"), "GBP"),
        Charge("NB-TXN-3311", card, today - timedelta(8), "Café Zoë", Decimal("12.40"), "GBP"),
    )
    return Account(Customer("NB-CUST-5177", "Daniel", "Okafor"), (card,), charges)


def _imogen(today: date) -> Account:
    debit, credit = Card("NB-CARD-6355", "debit", "5530"), Card("NB-CARD-6356", "credit", "7781")

    def line(number: int, card: Card, age: int, merchant: str, amount: str) -> Charge:
        day = today - timedelta(age)
        return Charge(f"NB-TXN-{number}", card, day, merchant, Decimal(amount), "USD")

    charges = (
        line(3501, debit, 1, "Voltline Electronics", "649.99"),
        line(3502, debit, 1, "Quickstop Fuel", "80"),
        line(3503, debit, 2, "Marlowe Jewellers", "415"),
        line(3504, debit, 6, "Fernhill Bakery", "11.20"),
        line(3505, debit, 12, "ATM Harbour Street", "200"),
        line(3506, credit, 16, "Oakum Furniture", "340"),
        line(3507, credit, 20, "Lantern Books", "58.40"),
        line(3508, credit, 9, "Redgate Garage", "275"),
        replace(line(3509, credit, 0, "Seabright Hotel", "220"), pending=True),
    )
    refunds = (line(3510, credit, 4, "Lantern Books", "58.40"),)
    customer = Customer(ROBBED, "Imogen", "Castellanos", "imogen.c@example.org")
    return Account(customer, (debit, credit), charges, refunds=refunds)


def _householder(today: date) -> Account:
    arrived = today - timedelta(12)
    items = (
        _item("WS-21455-1", "SWM", "Stoneware Mug", "slate", "16", arrived, 4),
        replace(_item("WS-21455-2", "GFT", "Gift Card", "", "50", arrived), category="gift cards"),
        _item("WS-21455-3", "ESM", "Espresso Machine", "steel", "640", arrived),
        _item("WS-21470-1", "FFO", "Flannel Overshirt", "black, size M", "72", arrived),
        _item("WS-21470-2", "LTC", "Linen Tablecloth", "flax", "64", arrived),
        _item("WS-21470-3", "BWC", "Beeswax Candle", "", "22", arrived),
    )
    stages = first_stages("return") | {"shipment": "received", "inspection": "passed"}
    choice = {"resolution": "return", "replacement_sku": None, "quantity": 1, "reason": ""}
    details = choice | {"stages": stages | {"refund": "paid"}, "label": None, "drop_off_by": None}
    filed_on = today - timedelta(10)
    mug = Case("return", "WS-RMA-C41D09B7", HOUSEHOLDER, "WS-21455-1", "open", filed_on, 1, details)
    customer = Customer(HOUSEHOLDER, "Anselm", "Dray", "anselm.d@example.org")
    return Account(customer, items=items, variants=_STOCK, cases=(mug,))


def _shopper(today: date) -> Account:
    items = (
        _item("WS-20611-2", "CWB", "Canvas Weekender Bag", "tan", "135", today - timedelta(9)),
        _item("WS-21288-1", "FFO", "Flannel Overshirt", "rust, size M", "72", today - timedelta(6)),
        _item("WS-21288-2", "TRS", "Trail Sneakers", "white, size 9", "98", today - timedelta(6)),
        _item("WS-21288-3", "MHS", "Hiking Socks", "oatmeal", "14.50", today - timedelta(6), 3),
        _item(
            "WS-21340-1", "OSH", "Outlet Sun Hat", "straw", "19", today - timedelta(3), final=True
        ),
        _item("WS-21340-2", "EPK", "Enamel Kettle", "cream", "54", today - timedelta(3)),
        _item("WS-21340-3", "WCB", "Walnut Cutting Board", "", "46", today - timedelta(3)),
        _item("WS-19875-1", "PDQ", "Patchwork Quilt", "queen", "160", today - timedelta(52)),
        _item("WS-20950-1", "CDJ", "Denim Jacket", "indigo, size M", "110", today - timedelta(18)),
        _item("WS-21402-1", "CPL", "Ceramic Planter", "moss", "32", None),
    )
    stages = first_stages("return") | {"shipment": "in_transit"}
    choice = {"resolution": "return", "replacement_sku": None, "quantity": 1, "reason": ""}
    details = choice | {"stages": stages, "label": None, "drop_off_by": None}
    filed_on = today - timedelta(5)
    jacket = Case("return", "WS-RMA-7B20E4A9", SHOPPER, "WS-20950-1", "open", filed_on, 1, details)
    customer = Customer(SHOPPER, "Nora", "Lindqvist", "nora.l@example.org")
    return Account(customer, items=items, variants=_STOCK, cases=(jacket,))


def _guest(today: date) -> Account:
    delivered = today - timedelta(4)
    shirt = _item("WS-21377-1", "FFO", "Flannel Overshirt", "black, size M", "72", delivered)
    customer = Customer("WS-CUST-8054", "Mateo", "Quiroga", phone="+1 206 555 0142")
    return Account(customer, items=(shirt,), variants=_STOCK)


def _item(
    item_id: str,
    product: str,
    name: str,
    options: str,
    price: str,
    delivered: date | None,
    quantity: int = 1,
    *,
    final: bool = False,
) -> Item:
    order_id, product_id = item_id.rpartition("-")[0], f"WS-PRD-{product}"
    return Item(
        item_id,
        order_id,
        product_id,
        name,
        options,
        Decimal(price),
        "USD",
        delivered,
        final,
        quantity,
    )

"""Made-up customers for each stand-in."""

from __future__ import annotations

from datetime import date

from recourse.settings import Settings
from stand_ins.shopify.shop import Shop
from stand_ins.stripe.issuer import Issuer

# Whatever .env says, a demo reaches no database, service or person of yours.
OUTWARD = (
    *("database_url", "case_service", "webhook_url", "smtp_url", "mail_from", "one_time_codes"),
    *("demo", "lines", *(n for n in Settings.model_fields if n.startswith("shopify_"))),
    *("stripe_key", "sms_from"),
)
HINTS = {
    "shopify": "Order 1001, ZIP 60614. I'd like to swap the flannel overshirt for a large.",
    "stripe": "I am Imogen Castellanos, born 9 November 1984. I did not make the Voltline charge.",
}


def stock_shop(shop: Shop) -> None:
    shirt = shop.add_product("Flannel Overshirt", kind="shirts")
    sizes = {"S": 2, "M": 3, "L": 5, "XL": 0}
    rust = {s: shop.add_variant(shirt, "72.00", n, Color="Rust", Size=s) for s, n in sizes.items()}
    socks = shop.add_variant(shop.add_product("Hiking Socks"), "14.50", 12, Color="Oatmeal")
    hat = shop.add_variant(shop.add_product("Outlet Sun Hat", tags=["Final Sale"]), "19.00", 0)
    kettle = shop.add_variant(shop.add_product("Enamel Kettle"), "54.00", 2, Color="Cream")

    nora = shop.add_customer("Nora", "Lindqvist", "nora.l@example.org")
    order = shop.add_order(nora, "#1001", "60614-2210", days_ago=9)
    shop.add_line(order, rust["M"], paid="64.80")
    shop.add_line(order, socks, 3)
    shop.add_line(order, hat)
    shop.fulfil(order, days_ago=6)
    shop.add_line(shop.add_order(nora, "#1003", "60614-2210", days_ago=1), kettle)

    order = shop.add_order(shop.add_customer("Mateo", "Quiroga"), "#1002", "98103", days_ago=12)
    shop.add_line(order, kettle)
    shop.fulfil(order, days_ago=11, tracked=False)


def open_accounts(issuer: Issuer) -> None:
    imogen = issuer.add_cardholder("Imogen Castellanos", date(1984, 11, 9), "imogen.c@example.org")
    card = issuer.add_card(imogen, "5530")
    issuer.add_transaction(card, "Voltline Electronics", -64999, 2, "electronics_stores")
    issuer.add_transaction(card, "Quickstop Fuel", -8000, 3, "service_stations")
    issuer.add_transaction(card, "Oakum Furniture", -34000, 16, "furniture_stores")
    issuer.add_transaction(card, "Lantern Books", -5840, 20, "book_stores")
    issuer.add_transaction(card, "Lantern Books", 5840, 4, "book_stores")
    issuer.add_authorization(card, "Seabright Hotel", 22000)

    haruto = issuer.add_cardholder("Haruto Mori", date(1978, 3, 2))
    card = issuer.add_card(haruto, "0417", "virtual", currency="jpy")
    issuer.add_transaction(card, "Kiri Noodles", -1840, 5, "eating_places_restaurants")

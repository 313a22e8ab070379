"""A shop's records, shaped as the Admin API shows them, and what its staff can do to them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from itertools import count
from typing import Any

from stand_ins.shopify.graph import Record, connection

_REASONS = (
    *("too-small", "too-big", "damaged-or-defective", "received-the-wrong-item"),
    *("item-not-as-described", "changed-my-mind", "other-reason", "unknown"),
)
LIVE = ("REQUESTED", "OPEN", "CLOSED")


class Refused(Exception):
    """Becomes a `userError`, with this code and message."""


class Shop:
    """Beside each connection, the list that it pages through is kept under its name and "_"."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._numbers = clock, count(7000001)
        self.records: dict[str, Record] = {}
        self.scopes = ["read_customers", "read_orders", "read_products", "write_returns"]
        self._reasons = [self._new("ReturnReasonDefinition", handle=each) for each in _REASONS]

    def every(self, kind: str) -> list[Record]:
        return [record for record in self.records.values() if record["__typename"] == kind]

    def root(self) -> Record:
        def by_id(_: object, id: str) -> Record | None:
            return self.records.get(id)

        def reasons(_: object, handles: Sequence[str], **page: Any) -> Record:
            return connection([r for r in self._reasons if r["handle"] in handles])(_, **page)

        about = {"name": "Wrenfield Supply", "ianaTimezone": "America/Chicago"}
        return dict.fromkeys(("customer", "order", "fulfillment", "return", "product"), by_id) | {
            "shop": about | {"orderNumberFormatPrefix": "#", "orderNumberFormatSuffix": ""},
            "currentAppInstallation": {"accessScopes": [{"handle": each} for each in self.scopes]},
            "nodes": lambda _, ids: [self.records.get(each) for each in ids],
            "orders": self._search("Order", lambda order: order["name"]),
            "customers": self._search("Customer", _address_of),
            "returnReasonDefinitions": reasons,
            "returnableFulfillments": self._returnable,
            "returnCreate": lambda _, returnInput: _payload(self.create_return, returnInput),
            "returnCancel": lambda _, id, **__: _payload(self.cancel_return, self.records.get(id)),
        }

    def add_customer(self, first: str, last: str, email: str | None = None) -> Record:
        address = {"emailAddress": email} if email else None
        contact = {"defaultEmailAddress": address, "defaultPhoneNumber": None}
        return self._new("Customer", firstName=first, lastName=last, **contact, **_paged(orders=[]))

    def add_product(self, title: str, *, tags: Sequence[str] = (), kind: str = "") -> Record:
        named = {"title": title, "tags": list(tags), "productType": kind}
        return self._new("Product", **named, **_paged(variants=[]))

    def add_variant(self, product: Record, price: str, stock: int, **options: str) -> Record:
        chosen = (options or {"Title": "Default Title"}).items()
        variant = self._new(
            "ProductVariant",
            product=product,
            price=price,
            inventoryQuantity=stock,
            inventoryItem={"tracked": True},
            selectedOptions=[{"name": name, "value": value} for name, value in chosen],
        )
        product["variants_"].append(variant)
        return variant

    def add_order(self, customer: Record | None, name: str, zip: str, days_ago: int) -> Record:
        address = {"zip": zip, "firstName": "Guest", "lastName": "Shopper"}
        order = self._new(
            "Order",
            name=name,
            customer=customer,
            **dict.fromkeys(("email", "phone", "cancelledAt", "billingAddress")),
            shippingAddress=address,
            processedAt=self._moment(days_ago),
            displayFinancialStatus="PAID",
            fulfillments=[],
            **_paged(lineItems=[], returns=[]),
        )
        if customer:
            customer["orders_"].append(order)
        return order

    def add_line(
        self, order: Record, variant: Record, quantity: int = 1, paid: str | None = None
    ) -> Record:
        money = {"amount": paid or variant["price"], "currencyCode": "USD"}
        line = self._new(
            "LineItem",
            title=variant["product"]["title"],
            variantTitle=" / ".join(option["value"] for option in variant["selectedOptions"]),
            product=variant["product"],
            variant=variant,
            unfulfilledQuantity=quantity,
            currentQuantity=quantity,
            isGiftCard=False,
            discountedUnitPriceAfterAllDiscountsSet={"presentmentMoney": money},
        )
        order["lineItems_"].append(line)
        return line

    def fulfil(self, order: Record, days_ago: int, *, tracked: bool = True) -> list[Record]:
        """Sends all that is unsent. Only a tracked parcel has a day of delivery."""
        shipped = [
            self._new("FulfillmentLineItem", lineItem=line, quantity=units, order=order, refunded=0)
            for line in order["lineItems_"]
            if (units := line["unfulfilledQuantity"])
        ]
        for each in shipped:
            each["lineItem"]["unfulfilledQuantity"] = 0
        parcel = self._new(
            "Fulfillment",
            status="SUCCESS",
            displayStatus="DELIVERED" if tracked else "FULFILLED",
            createdAt=self._moment(days_ago),
            deliveredAt=self._moment(days_ago) if tracked else None,
            **_paged(fulfillmentLineItems=shipped),
        )
        order["fulfillments"].append(parcel)
        return shipped

    def create_return(self, wanted: Record, status: str = "OPEN") -> Record:
        if (order := self.records.get(wanted["orderId"])) is None:
            raise Refused("NOT_FOUND", "Order does not exist.")
        lines = [self._return_line(order, line) for line in wanted["returnLineItems"]]
        swaps = [
            swap | {"processedQuantity": 0, "lineItems": []}
            for swap in wanted.get("exchangeLineItems", ())
        ]
        goods = [
            {"fulfillmentLineItem": x["fulfillmentLineItem"], "dispositions": []} for x in lines
        ]
        inbound = [_paged(lineItems=goods, reverseDeliveries=[])]
        made = self._new(
            "Return",
            name=f"{order['name']}-R{len(order['returns_']) + 1}",
            order=order,
            status=status,
            createdAt=self._moment(0),
            **_paged(returnLineItems=lines, exchangeLineItems=swaps, refunds=[]),
            **_paged(reverseFulfillmentOrders=inbound),
        )
        order["returns_"].append(made)
        return made

    def cancel_return(self, sent: Record | None) -> Record:
        if sent is None or sent["status"] != "OPEN" or any(g["dispositions"] for g in _goods(sent)):
            raise Refused("INVALID_STATE", "Return is not cancelable.")
        sent["status"] = "CANCELED"
        return sent

    def attach_label(self, sent: Record, url: str) -> None:
        label = {
            "__typename": "ReverseDeliveryShippingDeliverable",
            "label": {"publicFileUrl": url},
        }
        sent["reverseFulfillmentOrders_"][0]["reverseDeliveries_"].append({"deliverable": label})

    def receive(self, sent: Record) -> None:
        for goods in _goods(sent):
            goods["dispositions"].append({"type": "RESTOCKED"})

    def process(self, sent: Record, payment: str = "SUCCESS") -> None:
        """Closes it, with a refund, or with an exchange's goods added to the order."""
        for line in sent["returnLineItems_"]:
            line["processedQuantity"] = line["refundedQuantity"] = line["quantity"]
        for swap in sent["exchangeLineItems_"]:
            added = self.add_line(sent["order"], self.records[swap["variantId"]], swap["quantity"])
            swap |= {"processedQuantity": swap["quantity"], "lineItems": [added]}
        if not sent["exchangeLineItems_"]:
            sent["refunds_"].append(_paged(transactions=[{"kind": "REFUND", "status": payment}]))
            sent["order"]["displayFinancialStatus"] = "PARTIALLY_REFUNDED"
        sent["status"] = "CLOSED"

    def refund_without_return(self, shipped: Record, units: int) -> None:
        shipped["refunded"] += units
        shipped["order"]["displayFinancialStatus"] = "PARTIALLY_REFUNDED"

    def _return_line(self, order: Record, wanted: Record) -> Record:
        shipped = self.records.get(wanted["fulfillmentLineItemId"])
        if shipped is None or shipped.get("order") is not order:
            raise Refused("NOT_FOUND", "Fulfillment line item was not found.")
        if not 0 < wanted["quantity"] <= _units_left(shipped):
            raise Refused("INVALID", "Return line item has an invalid quantity.")
        if len(note := wanted.get("returnReasonNote", "")) > 255:
            raise Refused("TOO_LONG", "Return reason note is too long.")
        return {
            "__typename": "ReturnLineItem",
            "fulfillmentLineItem": shipped,
            "quantity": wanted["quantity"],
            "processedQuantity": 0,
            "refundedQuantity": 0,
            "returnReasonNote": note,
            "returnReasonDefinition": self.records.get(wanted.get("returnReasonDefinitionId", "")),
        }

    def _returnable(self, _: object, orderId: str, **page: Any) -> Record:
        def left(lines: Iterable[Record]) -> Record:
            units = ({"fulfillmentLineItem": each, "quantity": _units_left(each)} for each in lines)
            return _paged(returnableFulfillmentLineItems=[u for u in units if u["quantity"]])

        parcels = self.records[orderId]["fulfillments"]
        return connection([left(each["fulfillmentLineItems_"]) for each in parcels])(_, **page)

    def _search(self, kind: str, text_of: Callable[[Record], str]) -> Callable[..., Record]:
        """Loose, as Shopify's is: a term finds whatever holds it."""

        def search(_: object, query: str = "", **page: Any) -> Record:
            terms = re.findall(r'\w+:"((?:[^"\\]|\\.)*)"', query.casefold()) or [""]
            found = [r for r in self.every(kind) if any(t in text_of(r).casefold() for t in terms)]
            return connection(found)(_, **page)

        return search

    def _new(self, kind: str, /, **fields: Any) -> Record:
        record = {"__typename": kind, "id": f"gid://shopify/{kind}/{next(self._numbers)}", **fields}
        self.records[record["id"]] = record
        return record

    def _moment(self, days_ago: int) -> str:
        return f"{datetime.fromtimestamp(self._clock() - days_ago * 86400, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _paged(**lists: list[Record]) -> Record:
    kept = {f"{name}_": nodes for name, nodes in lists.items()}
    return kept | {name: connection(nodes) for name, nodes in lists.items()}


def _payload(change: Callable[[Any], Record], argument: Any) -> Record:
    try:
        return {"return": change(argument), "userErrors": []}
    except Refused as refusal:
        code, message = refusal.args
        return {"return": None, "userErrors": [{"code": code, "message": message}]}


def _address_of(customer: Record) -> str:
    return str((customer["defaultEmailAddress"] or {}).get("emailAddress", ""))


def _goods(sent: Record) -> list[Record]:
    return list(sent["reverseFulfillmentOrders_"][0]["lineItems_"])


def _units_left(shipped: Record) -> int:
    live = (sent for sent in shipped["order"]["returns_"] if sent["status"] in LIVE)
    lines = (line for sent in live for line in sent["returnLineItems_"])
    returned = sum(line["quantity"] for line in lines if line["fulfillmentLineItem"] is shipped)
    return int(shipped["quantity"] - shipped["refunded"] - returned)

"""A connector with no threads and a clock of its own, in front of a stand-in."""

import time
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count

from lib.cards import CARD_BLOCK, CARD_CHANGE
from lib.disputes import DISPUTE, WITHDRAWAL
from lib.filing import Filing
from lib.return_rules import AMENDMENT, RETURN
from recourse.case_service.backend import Undecided
from recourse.case_service.contract import SUBMISSION, submission_body
from recourse.connectors.connector import Connector
from recourse.connectors.schema import SCHEMA
from recourse.connectors.shopify.api import number
from recourse.connectors.vendors import vendor_for
from recourse.settings import Settings
from stand_ins import demo
from stand_ins.shopify import ShopifyStandIn
from stand_ins.stripe import StripeStandIn
from tests.support.stores import open_store

HOUR, DAY = 3600, 86400


class Killed(BaseException):
    """Nothing in the connector catches it, so it leaves the ledger as a crash would."""


class Rig:
    def __init__(self, stack, state, **settings):
        self.now, self._keys = time.time(), count(1)
        self.stand_in = self.make_stand_in()
        stack.enter_context(self.stand_in.serving())
        self.settings = Settings(state=state, **self.stand_in.settings() | settings)
        self.vendor = stack.enter_context(closing(vendor_for(self.settings)))
        database = open_store(SCHEMA, state, self.settings.database_url)
        stack.callback(database.close)
        self.connector = Connector(self.vendor, database, self.settings, self.clock)

    def clock(self):
        return self.now

    def send(self, filing, key=None):
        """The outcome, or None while it is not confirmed."""
        self.key = key or f"key-{next(self._keys)}"
        submission = SUBMISSION.validate_python(submission_body(filing, self.key))
        with suppress(Undecided):
            return self.connector.submit(self.key, submission)

    def look_up(self, key=None):
        return self.connector.look_up(key or self.key, None)

    def wait(self, seconds=120):
        self.now += seconds
        while self.connector.step():
            pass

    def account(self):
        self.now += 11
        return self.connector.account(self.customer_id)

    def as_it_stands(self, case):
        return self.account().case(case.reference)

    def sent(self, operation):
        return self.stand_in.calls.count(operation)

    @contextmanager
    def killed_before(self, step):
        """The process dies as it is about to note that it will send this step."""
        ledger = self.connector.ledger
        note = ledger.note_steps

        def dying(intent, steps):
            if step in steps:
                raise Killed
            note(intent, steps)

        ledger.note_steps = dying
        with suppress(Killed):
            yield
        ledger.note_steps = note


class ShopRig(Rig):
    def make_stand_in(self):
        stand_in = ShopifyStandIn(self.clock, restore_rate=1e6)
        self.shop = stand_in.shop
        demo.stock_shop(self.shop)
        self.nora, self.order = self.shop.every("Customer")[0], self.shop.every("Order")[0]
        self.customer_id = number(self.nora)
        self.shirt, self.socks, self.hat = self.order["fulfillments"][0]["fulfillmentLineItems_"]
        sizes = self.shirt["lineItem"]["product"]["variants_"]
        self.sizes = {size["selectedOptions"][1]["value"]: size for size in sizes}
        return stand_in

    def item_id(self, shipped):
        return f"{number(shipped['order'])}-{number(shipped)}"

    def choice(self, size=None, quantity=1):
        sku = number(self.sizes[size]) if size else None
        resolution = "exchange" if size else "return"
        return {"resolution": resolution, "replacement_sku": sku, "quantity": quantity}

    def a_return(self, shipped=None, size=None, quantity=1, reason="", **more):
        payload = self.choice(size, quantity) | {"reason": reason} | more
        return Filing(RETURN, self.customer_id, self.item_id(shipped or self.shirt), payload)

    def amendment(self, case, size=None, **more):
        named = {"reference": case.reference, "version": case.version}
        return Filing(
            AMENDMENT, case.customer_id, case.subject_id, named | self.choice(size) | more
        )

    def by_staff(self, *shipped, status="OPEN", quantity=1):
        lines = [{"fulfillmentLineItemId": each["id"], "quantity": quantity} for each in shipped]
        wanted = {"orderId": self.order["id"], "returnLineItems": lines}
        return self.shop.create_return(wanted, status)

    def returns(self, status="OPEN"):
        return [sent for sent in self.shop.every("Return") if sent["status"] == status]


class IssuerRig(Rig):
    def make_stand_in(self):
        stand_in = StripeStandIn(self.clock)
        self.issuer = stand_in.issuer
        demo.open_accounts(self.issuer)
        self.haruto, self.imogen = self.issuer.every("cardholder")
        self.customer_id, self.card = self.imogen["id"], self.issuer.every("card")[1]
        self.charge = self.issuer.every("transaction")[0]
        return stand_in

    def a_dispute(self, charge=None, **terms):
        charge = charge or self.charge
        payload = {
            "statement": "I never shopped there.",
            "reason": "not_made",
            "reason_proposed": False,
            "amount": "649.99",
            "original_transaction_id": None,
        }
        return Filing(DISPUTE, charge["cardholder"], charge["id"], payload | terms)

    def withdrawal(self, case):
        named = {"reference": case.reference, "version": case.version}
        return Filing(WITHDRAWAL, case.customer_id, case.subject_id, named)

    def block(self, **payload):
        return Filing(CARD_BLOCK, self.customer_id, self.card["id"], payload)

    def change(self, case, change):
        named = {"reference": case.reference, "version": case.version, "change": change}
        return Filing(CARD_CHANGE, case.customer_id, case.subject_id, named)

    def disputes(self):
        return self.issuer.every("dispute")


@contextmanager
def rigs(kind, state):
    with ExitStack() as stack:
        yield lambda **settings: kind(stack, state, **settings)

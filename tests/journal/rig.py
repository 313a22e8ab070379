"""A real journal and case store, with a clock and a wire between them that a test controls."""

import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import httpx

from lib import demo, disputes, returns
from lib.records import Capability
from recourse.case_service import schema as case_schema
from recourse.case_service.client import CaseClient
from recourse.case_service.contract import SUBMISSION
from recourse.case_service.demo import load_accounts
from recourse.case_service.store import CaseStore
from recourse.journal import Journal, schema
from recourse.journal.attempt import Authority
from recourse.journal.reconciler import Reconciler
from recourse.journal.service import JournalledService
from recourse.settings import Settings
from tests.support.stores import open_store

PRIYA, CHARGE, SHIRT = "NB-CUST-4820", "NB-TXN-3140", "WS-21288-1"
ACCOUNTS = {a.customer.customer_id: a for a in demo.accounts(demo.TRACE_TIME.date())}


def together(*calls):
    """Runs each call in a thread of its own, all released at once."""
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


class Rig:
    """Each request takes the next of `faults`: "request lost", "reply lost", a reply, or None."""

    def __init__(self, state, url):
        self.now, self.faults, self.requests, self.down = 1000.0, [], [], False
        self._state, self._url, self._yeses, self._opened = state, url, itertools.count(), []
        self.settings, self._jitter = Settings(), random.Random(1)
        self.journal = self.another_journal()
        cases = self._open(case_schema.SCHEMA)
        load_accounts(cases, ACCOUNTS.values(), {}, {}, {})
        self.store = CaseStore(cases, self.settings.policy, lambda: demo.TRACE_TIME)
        self.client = CaseClient("http://localhost", "t", 60, httpx.MockTransport(self._carry))

    def another_journal(self):
        """As another process would have it, with connections and locks of its own."""
        return Journal(self._open(schema.SCHEMA), self.settings, lambda: self.now)

    def service(self, customer=PRIYA, yes=None, words="yes", journal=None):
        authority = Authority(yes or f"yes-{next(self._yeses)}", "label", "Shall I?", words)
        return JournalledService(
            journal or self.journal, self.client, authority, ACCOUNTS[customer]
        )

    def dispute(self, statement="Not mine.", charge=CHARGE, call="call", **how):
        return disputes.file_dispute(self.service(**how), PRIYA, charge, charge, statement, call)

    def withdraw(self):
        return disputes.withdraw_dispute(self.service(), self.cases()[-1], "call")

    def send_back(self, sku=None, item=SHIRT, customer=demo.SHOPPER):
        wish = "exchange" if sku else "return"
        memory = {"selected_item_ref": item, "selected_resolution": wish}
        memory["selected_replacement_ref"] = sku
        service = self.service(customer)
        return returns.submit_return_request(service, customer, memory, item, wish, [wish], "call")

    def left_pending(self, fault="request lost"):
        self.faults = [fault]
        return self.journal.attempts.find(PRIYA, self.dispute()["submission_key"])

    def reconciler(self, journal=None):
        return Reconciler(journal or self.journal, self.client, self._jitter)

    def reconcile(self, after):
        self.now += after
        return self.reconciler().step()

    def cases(self, subject=CHARGE):
        return self.store.search(subject, 100)[::-1]

    @property
    def keys_written(self):
        return [r.headers["Idempotency-Key"] for r in self.requests if r.method == "POST"]

    def close(self):
        self.client.close()
        for database in self._opened:
            database.close()

    def _open(self, which):
        self._opened.append(open_store(which, self._state, self._url))
        return self._opened[-1]

    def _carry(self, request):
        if request.url.path == "/capabilities":
            return httpx.Response(200, json={"capabilities": get_args(Capability)})
        self.requests.append(request)
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, httpx.Response):
            return fault
        if self.down or fault == "request lost":
            raise httpx.ReadTimeout("no reply")
        response = self._serve(request)
        if fault == "reply lost":
            raise httpx.ReadTimeout("no reply")
        return response

    def _serve(self, request):
        if request.method == "POST":
            submission = SUBMISSION.validate_json(request.content)
            outcome = self.store.submit(request.headers["Idempotency-Key"], submission)
            status = 201 if outcome.outcome == "recorded" else 403
            return httpx.Response(status, content=outcome.model_dump_json())
        key = request.url.path.rpartition("/")[2]
        if outcome := self.store.look_up(key, request.url.params["customer_id"]):
            return httpx.Response(200, content=outcome.model_dump_json())
        return httpx.Response(404, json={"error": "no_such_key", "detail": ""})

"""A second case service, in memory, which can be given any one of the mistakes that teams make."""

import asyncio
from contextlib import nullcontext
from dataclasses import replace
from itertools import count
from typing import get_args

from fastapi import FastAPI, Request
from fastapi.encoders import jsonable_encoder
from fastapi.responses import JSONResponse

from lib.filing import Refusal, Review
from lib.policy import Policy
from lib.records import Account, Capability
from recourse.case_service.contract import SUBMISSION, filing_of
from tests.case_service.harness import NOW, TOKEN


def problem(status, error):
    return JSONResponse({"error": error, "detail": ""}, status)


class FlawedService:
    def __init__(self, accounts, flaw=None):
        self.accounts, self.flaw = {a.customer.customer_id: a for a in accounts}, flaw
        self.cases, self.keys, self.locks, self.numbers = {}, {}, {}, count(1)
        self.app = FastAPI()
        self.app.post("/submissions")(self.submit)
        self.app.get("/submissions/{key}")(self.look_up)
        self.app.get("/account")(self.account)
        self.app.get("/capabilities")(lambda: {"capabilities": get_args(Capability)})

    async def submit(self, request: Request):
        key = request.headers.get("Idempotency-Key")
        if key is None and self.flaw != "needs no key":
            return problem(400, "invalid_request")
        filing = filing_of(SUBMISSION.validate_python(await request.json()))
        async with self._lock("key", key):
            if key in self.keys and not self._forgot(key):
                if self.keys[key][0] != filing and self.flaw != "ignores the payload":
                    return problem(422, "key_reused")
                return self._answer(key, replay=True)
            await self._pause("key")
            async with self._lock("subject", filing.subject_id):
                decided = self._decide(filing)
                await self._pause("subject")
                case = decided.case if isinstance(decided, Refusal) else decided
                if case is decided:
                    self.cases[case.reference] = case
            self.keys[key] = (filing, getattr(decided, "reason", None), case)
            return self._answer(key, replay=False)

    async def look_up(self, key: str, customer_id: str):
        if key not in self.keys:
            return problem(404, "not_found" if self.flaw == "plain 404" else "no_such_key")
        if self.keys[key][0].customer_id != customer_id and self.flaw != "shows any key":
            return problem(404, "no_such_key")
        return self._answer(key, replay=True, status=200)

    async def account(self, request: Request, customer_id: str):
        signed = request.headers.get("Authorization") == f"Bearer {TOKEN}"
        if not signed and self.flaw != "needs no token":
            return problem(401, "unauthorized")
        account = self._account(customer_id)
        if self.flaw == "has a bad row":
            nameless = replace(account.charges[0], transaction_id="nameless", merchant=None)
            return replace(account, charges=(nameless, *account.charges))
        return account

    def _account(self, customer_id) -> Account:
        own = (case for case in self.cases.values() if case.customer_id == customer_id)
        return replace(self.accounts[customer_id], cases=tuple(own))

    def _decide(self, filing):
        account = self._account(filing.customer_id)
        holders = (a for a in self.accounts.values() if a.charge(filing.subject_id))
        holder = next(holders, account).customer
        if self.flaw == "files for anyone":
            account = self._account(holder.customer_id)
        if self.flaw == "tells whose it is" and holder != account.customer:
            return Refusal("not_your_charge")
        if self.flaw == "cannot withdraw" and filing.kind.amends:
            return Refusal("not_supported")
        if self.flaw == "ignores versions" and filing.kind.amends:
            filing = replace(filing, payload={**filing.payload, "version": 1})
        if self.flaw == "counts no other part" and filing.part > 1:
            account = replace(account, cases=())
        if self.flaw == "amends past the line" and filing.kind.amends:
            named = (c for c in account.cases if c.reference == filing.payload["reference"])
            account = replace(account, cases=tuple(named))
        kept = {k: v for k, v in filing.payload.items() if self.flaw != f"drops {k}"}
        if self.flaw == "knows no further reason":
            kept |= {"reason": "other"}
        review = Review(
            replace(filing, payload=kept), account, Policy(), NOW, f"R{next(self.numbers)}"
        )
        decided = filing.kind.rule(review)
        if filing.kind.annotates and not isinstance(decided, Refusal):
            return self._noted(decided)
        if self.flaw == "gives no reference" and not isinstance(decided, Refusal):
            return replace(decided, reference="")
        if self.flaw == "has other details" and not isinstance(decided, Refusal):
            return replace(decided, details={"text": "A case."})
        return decided

    def _noted(self, case):
        held = case.details["notes"]
        wrong = {
            "keeps a note twice": {"notes": [*held, held[-1]]},
            "puts a note in the statement": {"statement": held[-1]["text"]},
        }
        version = case.version + (self.flaw == "raises the version for a note")
        return replace(case, version=version, details=case.details | wrong.get(self.flaw, {}))

    def _answer(self, key, replay, status=None):
        _, reason, case = self.keys[key]
        if case and self.flaw != "keeps old answers":
            case = self.cases[case.reference]
        outcome = {"outcome": "refused" if reason else "recorded", "reason": reason, "case": case}
        body = jsonable_encoder(outcome | {"replay": replay})
        return JSONResponse(body, status or (403 if reason else 201))

    def _forgot(self, key):
        _, reason, case = self.keys[key]
        if self.flaw == "forgets refusals":
            return reason is not None
        return self.flaw == "forgets withdrawn keys" and not self.cases[case.reference].live

    def _lock(self, what, name):
        unlocked = self.flaw == f"has no {what} lock"
        return nullcontext() if unlocked else self.locks.setdefault(name, asyncio.Lock())

    async def _pause(self, what):
        """Holds a race's window open for as long as it takes the other requests to arrive."""
        if self.flaw == f"has no {what} lock":
            await asyncio.sleep(0.3)

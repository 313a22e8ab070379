"""A strict service that was written to the first contract, and knows nothing of what came later."""

import json
import re

from fastapi.responses import JSONResponse

from tests.case_service.flawed_service import problem

ROUTES = re.compile(r"/(submissions(/\w+)?|account|customer-searches|order-searches)")
ENVELOPE = {"kind", "customer_id", "subject_id", "label", "reported_at", "payload"}
PAYLOADS = {
    "dispute": {"statement", "reason", "reason_proposed", "amount", "original_transaction_id"},
    "withdrawal": {"reference", "version"},
    "card_block": set(),
    "return": {"resolution", "replacement_sku", "quantity", "reason"},
    "amendment": {"reference", "version", "resolution", "replacement_sku", "quantity"},
}
REASONS = {"not_recognised", "not_made", "duplicate", "wrong_amount", "not_received"}
REASONS |= {"cancelled", "refund_not_received", "other"}
LATER_FIELDS = {"pending", "category", "purchased_on", "refunds"}


def is_released(body):
    payload = body["payload"]
    return (
        body.keys() == ENVELOPE
        and payload.keys() == PAYLOADS.get(body["kind"])
        and (body["kind"] != "dispute" or payload["reason"] in REASONS)
        and payload.get("resolution", "return") in ("return", "exchange", "cancel")
    )


class ReleasedService:
    """Narrows an app to those routes and bodies. Each case gets `own_details` on its way out."""

    def __init__(self, app, own_details=None):
        self.app, self.own_details = app, own_details or {}
        self.taken, self.turned_away = [], []
        app.middleware("http")(self._narrow)

    async def _narrow(self, request, call_next):
        if not ROUTES.fullmatch(request.url.path):
            return JSONResponse({"detail": "Not Found"}, 404)
        if request.url.path == "/submissions":
            body = await request.json()
            (self.taken if is_released(body) else self.turned_away).append(body)
            if not is_released(body):
                return problem(400, "invalid_request")
        response = await call_next(request)
        content = b"".join([chunk async for chunk in response.body_iterator])
        return JSONResponse(json.loads(content, object_hook=self._as_then), response.status_code)

    def _as_then(self, record):
        own = {"details": record["details"] | self.own_details} if "details" in record else {}
        return {name: value for name, value in record.items() if name not in LATER_FIELDS} | own

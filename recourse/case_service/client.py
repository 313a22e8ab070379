"""The assistant's only way to the case service. It never retries a write."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date
from typing import TypeVar
from urllib.parse import quote, urlencode

import httpx
import orjson
from pydantic import ValidationError

from lib.filing import Answer, Filing, Refusal
from lib.records import Account, Capability, Case, Customer
from recourse.case_service import sense
from recourse.case_service.contract import OrderHolder, Problem, capabilities_in, submission_body
from recourse.case_service.replies import Reading, Unreadable
from recourse.errors import ServiceUnavailable
from recourse.outbound import DeadlineTransport, UnusableNetwork, retry_after

log = logging.getLogger(__name__)

T = TypeVar("T")
LARGEST_BODY = 16 * 2**20
CAPABILITIES_SECONDS, _CAPABILITIES_RETRY_SECONDS = 60, 5
_FAULTS_LOGGED = 5
_STAFF_ROUTES = {
    "dispute": "/disputes/{}/outcome",
    "return": "/returns/{}/stages",
    "card_block": "/card-blocks/{}/replacement",
}
_DRAFT_ROUTE = "/disputes/{}/submission"


@dataclass(frozen=True)
class Exchange:
    """One request's result: the answer, what happened on the wire, and any wait asked for."""

    answer: Answer
    detail: str
    retry_after: float = 0
    needs_staff: bool = False  # `detail` then says where a person must look.


@dataclass(frozen=True)
class _Reply:
    status: int
    body: bytes
    retry_after: float

    @property
    def problem(self) -> str | None:
        return found.error if (found := self._explained()) else None

    @property
    def where_to_look(self) -> str | None:
        found = self._explained() if self.status == 503 else None
        if found and found.error == "needs_staff" and sense.is_text(found.detail):
            return found.detail
        return None

    def _explained(self) -> Problem | None:
        try:
            return Problem.model_validate_json(self.body)
        except ValidationError:
            return None

    def is_problem(self, status: int, error: str) -> bool:
        """A bare status is not enough: a proxy's 404 says nothing about a key."""
        return self.status == status and self.problem == error


class CaseClient:
    def __init__(
        self, url: str, token: str, timeout: float, transport: httpx.BaseTransport | None = None
    ) -> None:
        self._url = url.rstrip("/")
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._http = httpx.Client(transport=transport or transport_to(url, timeout))
        self._capabilities: frozenset[str] = frozenset()
        self._ask_again_at = 0.0

    def write(self, digest: str, key: str, filing: Filing) -> Exchange:
        body = orjson.dumps(submission_body(filing, key))
        try:
            reply = self._send("POST", "/submissions", body, headers={"Idempotency-Key": digest})
        except ServiceUnavailable as error:
            return Exchange(Answer("pending", key, effects=None), str(error))
        if reply.is_problem(422, "key_reused"):
            return Exchange(Answer("refused", key, reason="key_reused"), "HTTP 422")
        if reply.is_problem(400, "invalid_request"):
            return Exchange(Answer("refused", key, reason="invalid_request"), "HTTP 400")
        return _settled(reply, (200, 201, 403), key, filing, self._as_listed)

    def look_up(self, digest: str, key: str, filing: Filing) -> Exchange:
        whose = {"customer_id": filing.customer_id}
        try:
            reply = self._send("GET", f"/submissions/{digest}", params=whose)
        except ServiceUnavailable as error:
            return Exchange(Answer("pending", key, effects=None), str(error))
        if reply.is_problem(404, "no_such_key"):
            return Exchange(Answer("absent", key), "HTTP 404")
        return _settled(reply, (200,), key, filing, self._as_listed)

    def account(self, customer_id: str) -> Account | None:
        reply = self._send("GET", "/account", params={"customer_id": customer_id})
        if reply.is_problem(404, "no_such_customer"):
            return None
        account = _parsed(reply, Reading.account)
        if {account.customer.customer_id, *(c.customer_id for c in account.cases)} != {customer_id}:
            raise ServiceUnavailable("the case service sent another customer's account")
        return replace(account, cases=tuple(map(self._as_listed, account.cases)))

    def can(self, capability: Capability) -> bool:
        """Whether the service says so. Until it has, it is sent only what every service takes."""
        if time.monotonic() >= self._ask_again_at:
            self._ask_for_capabilities()
        return capability in self._capabilities

    def born_on(self, birth_date: date) -> list[Customer]:
        body = orjson.dumps({"date_of_birth": birth_date})
        return _parsed(self._send("POST", "/customer-searches", body), Reading.customers)

    def order_holders(self, order: str, postcode: str) -> list[OrderHolder]:
        body = orjson.dumps({"order": order[:200], "postcode": postcode[:200]})
        return _parsed(self._send("POST", "/order-searches", body), Reading.order_holders)

    def with_email(self, email: str) -> list[Customer]:
        body = orjson.dumps({"email": email[:200]})
        return _parsed(self._send("POST", "/email-searches", body), Reading.directory)

    def customers(self, *, ids: Collection[str] = (), text: str = "") -> list[Customer]:
        """Nobody, from a service with no directory."""
        if not ((ids or text) and self.can("directory")):
            return []
        body = orjson.dumps({"text": text} if text else {"customer_ids": list(ids)[:200]})
        return _parsed(self._send("POST", "/directory-searches", body), Reading.directory)

    def move(self, case: Case, terms: Mapping[str, object]) -> Case | Refusal:
        """A staff act. It names a state, so after ServiceUnavailable it can be sent again."""
        route = _DRAFT_ROUTE if "submission" in terms else _STAFF_ROUTES[case.kind]
        route = route.format(quote(case.reference, safe=""))
        reply = self._send("POST", route, orjson.dumps(terms))
        if reply.status in (400, 404, 409) and reply.problem:
            return Refusal(reply.problem)
        moved = self._as_listed(_parsed(reply, Reading.case))
        if (moved.reference, moved.customer_id) != (case.reference, case.customer_id):
            raise ServiceUnavailable("the case service sent another case")
        return moved

    def release(self, digest: str) -> Refusal | None:
        """Says, for a member of staff, that the write which the service doubts never landed."""
        reply = self._send("POST", f"/submissions/{digest}/release")
        if reply.status in (404, 409) and reply.problem:
            return Refusal(reply.problem)
        if reply.status != 204:
            raise ServiceUnavailable(f"HTTP {reply.status}")
        return None

    def cases(self, search: str = "", before: str = "") -> list[Case]:
        """Staff who search for a case would take a gap in the answer to mean that it is unfiled."""
        given = {name: v for name, v in {"search": search, "before": before}.items() if v}
        reply = self._send("GET", "/cases", params=given)
        found = _parsed(reply, lambda reading: reading.cases(every=bool(search)))
        return list(map(self._as_listed, found))

    def vocabulary(self) -> list[str]:
        return _parsed(self._send("GET", "/vocabulary"), Reading.names)

    def close(self) -> None:
        self._http.close()

    def _as_listed(self, case: Case) -> Case:
        return sense.as_listed(case, self.can)

    def _ask_for_capabilities(self) -> None:
        try:
            reply = self._send("GET", "/capabilities")
        except ServiceUnavailable:
            reply = None
        if reply is None or reply.status >= 500 or reply.status in (408, 429):
            self._ask_again_at = time.monotonic() + _CAPABILITIES_RETRY_SECONDS
            return
        self._capabilities = capabilities_in(reply.status, reply.body)
        self._ask_again_at = time.monotonic() + CAPABILITIES_SECONDS

    def _send(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        params: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> _Reply:
        # Built here, since the client would parse the URL three times to merge it with its own.
        url = self._url + path + (f"?{urlencode(params)}" if params else "")
        request = httpx.Request(
            method, url, content=body, headers={**self._headers, **(headers or {})}
        )
        try:
            with closing(self._http.send(request, stream=True)) as response:
                content = body_of(response)
        except httpx.TimeoutException:
            raise ServiceUnavailable("timed out") from None
        except (httpx.ConnectError, httpx.ProxyError):
            raise ServiceUnavailable("could not connect") from None
        except httpx.HTTPError:
            raise ServiceUnavailable("connection closed with no reply") from None
        return _Reply(response.status_code, content, retry_after(response, time.time()))


def transport_to(url: str, seconds: float) -> DeadlineTransport:
    try:
        return DeadlineTransport(httpx.URL(url), seconds)
    except UnusableNetwork as error:
        raise UnusableNetwork(f"the case service cannot be reached: {error}") from None


def body_of(response: httpx.Response) -> bytes:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > LARGEST_BODY:
            raise ServiceUnavailable(f"a body of more than {LARGEST_BODY // 2**20} MiB")
    return bytes(content)


def _settled(
    reply: _Reply,
    definite: tuple[int, ...],
    key: str,
    filing: Filing,
    as_listed: Callable[[Case], Case],
) -> Exchange:
    """A definite answer needs the right status, a body that parses, and this filing's case."""
    detail, pending = f"HTTP {reply.status}", Answer("pending", key, effects=None)
    if where_to_look := reply.where_to_look:
        return Exchange(pending, where_to_look, reply.retry_after, needs_staff=True)
    if reply.status not in definite:
        return Exchange(pending, detail, reply.retry_after)
    try:
        outcome = Reading(reply.body).outcome()
    except Unreadable as error:
        return Exchange(pending, f"{detail} with a body that does not parse: {error}")
    case, recorded = outcome.case, outcome.outcome == "recorded"
    if not _is_about(case, filing, recorded):
        return Exchange(pending, f"{detail} without this filing's case")
    case = as_listed(case) if case else None
    effects = int(recorded and not outcome.replay)
    reason = None if recorded else outcome.reason or "refused"
    return Exchange(Answer(outcome.outcome, key, case, reason, effects, outcome.replay), detail)


def _is_about(case: Case | None, filing: Filing, recorded: bool) -> bool:
    if case is None:
        return not recorded
    if recorded and filing.kind.amends and case.reference != filing.payload["reference"]:
        return False
    ours = (filing.kind.case_kind, filing.customer_id, filing.subject_id)
    return (case.kind, case.customer_id, case.subject_id) == ours


def _parsed(reply: _Reply, read: Callable[[Reading], T]) -> T:
    if reply.status != 200:
        raise ServiceUnavailable(f"HTTP {reply.status}")
    try:
        found = read(reading := Reading(reply.body))
    except Unreadable as error:
        raise ServiceUnavailable(f"a body that does not parse: {error}") from None
    if faults := reading.faults:
        log.warning("bad rows", extra={"rows": len(faults), "fields": faults[:_FAULTS_LOGGED]})
    return found

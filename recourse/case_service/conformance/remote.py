"""The service under test, asked plainly, with nothing retried."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx
from pydantic import ValidationError

from lib.filing import Filing
from lib.records import Account, Case
from recourse.case_service.client import body_of, transport_to
from recourse.case_service.contract import Outcome, Problem, capabilities_in, submission_body
from recourse.case_service.replies import Reading, Unreadable
from recourse.errors import RecourseError, ServiceUnavailable

T = TypeVar("T")
WAIT_SECONDS = 10
_ACCOUNT_HINTS = {
    401: ": check RECOURSE_SERVICE_TOKEN",
    404: ": check that the customer exists, and that the URL is the case service's",
}


class Breach(RecourseError):
    """The service did something that the contract does not allow."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Breach(otherwise)


def new_key() -> str:
    return secrets.token_hex(32).upper()


@dataclass(frozen=True)
class Reply:
    """Each method takes `what` was asked, for its message."""

    status: int
    body: bytes

    def recorded(self, what: str) -> Case:
        outcome = self.outcome(what)
        require(outcome.outcome == "recorded", f"{what} was refused: {outcome.reason}")
        require(self.status != 403, f"{what} was recorded, but with HTTP 403")
        if outcome.case is None:
            raise Breach(f"{what} was recorded without its case")
        return outcome.case

    def refused(self, what: str) -> Outcome:
        outcome = self.outcome(what)
        require(outcome.outcome == "refused", f"{what} was recorded, and should be refused")
        require(outcome.reason, f"{what} was refused without a reason")
        return outcome

    def outcome(self, what: str) -> Outcome:
        require(self.status in (200, 201, 403), f"{what} got HTTP {self.status}")
        return self.parsed(Reading.outcome, what)

    def problem(self, status: int, error: str, what: str) -> None:
        require(self.status == status, f"{what} got HTTP {self.status}, and should get {status}")
        try:
            found = Problem.model_validate_json(self.body).error
        except ValidationError:
            raise Breach(f"{what} got a body without `error` and `detail`") from None
        require(found == error, f"{what} got the error {found!r}, and should get {error!r}")

    def parsed(self, read: Callable[[Reading], T], what: str) -> T:
        try:
            return read(Reading(self.body))
        except Unreadable as error:
            raise Breach(f"{what} got a body that does not fit: {error}") from None


class Remote:
    def __init__(self, url: str, token: str) -> None:
        self._bearer = {"Authorization": f"Bearer {token}"}
        self._http = httpx.Client(base_url=url, transport=transport_to(url, WAIT_SECONDS))

    def submit(self, key: str | None, filing: Filing) -> Reply:
        body = submission_body(filing, f"CHECK-{(key or new_key())[:8]}")
        headers = self._bearer | ({"Idempotency-Key": key} if key else {})
        return self._send("POST", "/submissions", headers, json=body)

    def look_up(self, key: str, customer_id: str) -> Reply:
        whose = {"customer_id": customer_id}
        return self._send("GET", f"/submissions/{key}", self._bearer, params=whose)

    def account(self, customer_id: str) -> Account:
        return self.account_and_faults(customer_id)[0]

    def account_and_faults(self, customer_id: str) -> tuple[Account, list[str]]:
        """The account as the assistant would see it, and the rows that it would pass over."""
        reply, what = self.ask_for_account(customer_id), f"the account of {customer_id}"
        hint = _ACCOUNT_HINTS.get(reply.status, "")
        require(reply.status == 200, f"{what} got HTTP {reply.status}{hint}")
        account, faults = reply.parsed(lambda body: (body.account(), body.faults), what)
        require(account.customer.customer_id == customer_id, f"{what} is another customer's")
        return account, faults

    def ask_for_account(self, customer_id: str, *, signed: bool = True) -> Reply:
        headers = self._bearer if signed else {}
        return self._send("GET", "/account", headers, params={"customer_id": customer_id})

    def capabilities(self) -> frozenset[str]:
        """Having none is no breach, however the service turns the request away."""
        try:
            reply = self._send("GET", "/capabilities", self._bearer)
        except Breach:
            return frozenset()
        return capabilities_in(reply.status, reply.body)

    def close(self) -> None:
        self._http.close()

    def _send(self, method: str, path: str, headers: Mapping[str, str], **more: Any) -> Reply:
        what = f"{method} /{path.split('/')[1]}"
        try:
            with self._http.stream(method, path, headers=headers, **more) as response:
                return Reply(response.status_code, body_of(response))
        except httpx.HTTPError as error:
            raise Breach(f"{what} got no reply ({type(error).__name__})") from None
        except ServiceUnavailable as error:
            raise Breach(f"{what} got {error}") from None

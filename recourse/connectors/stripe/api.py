"""Stripe's SDK, with no retries of its own, and what each of its errors means for a write."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import httpx
import stripe

from recourse.connectors.vendor import TIMEOUT_SECONDS
from recourse.connectors.work import Doubt, NotDone, Rejected, Work
from recourse.outbound import DeadlineTransport
from recourse.settings import Settings

# Stripe keeps a key for a day.
_KEY_SECONDS = 23 * 3600

Write = Callable[[stripe.IssuingService, stripe.RequestOptions], stripe.StripeObject]


class _Http(stripe.HTTPClient):
    """Unlike the SDK's own clients, it tells a request that was never sent from a lost reply."""

    name = "httpx"

    def __init__(self, url: str) -> None:
        super().__init__()
        self._client = httpx.Client(transport=DeadlineTransport(httpx.URL(url), TIMEOUT_SECONDS))

    def request(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str] | None,
        post_data: Any = None,
        *,
        _usage: list[str] | None = None,
    ) -> tuple[str, int, Mapping[str, str]]:
        try:
            reply = self._client.request(method, url, headers=headers, content=post_data or None)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            raise NotDone("Stripe cannot be reached") from None
        except httpx.HTTPError as error:
            raise Doubt(f"Stripe gave no reply ({type(error).__name__})") from None
        return reply.text, reply.status_code, reply.headers

    def close(self) -> None:
        self._client.close()


class Api:
    def __init__(self, settings: Settings) -> None:
        self._http = _Http(settings.stripe_url)
        client = stripe.StripeClient(
            settings.stripe_key or "",
            base_addresses={"api": settings.stripe_url},
            max_network_retries=0,
            http_client=self._http,
        )
        self._issuing = client.v1.issuing

    @contextmanager
    def reading(self) -> Iterator[stripe.IssuingService]:
        """A read that Stripe refuses says nothing of any write."""
        try:
            with self._calling() as issuing:
                yield issuing
        except Rejected as rejection:
            raise Doubt(f"Stripe answered: {rejection}") from None

    def write_once(
        self,
        work: Work,
        step: str,
        write: Write,
        find: Callable[[], str | None],
        look_for: str | None = None,
    ) -> str:
        """As `Work.once`. Gives the id of what was made or changed."""

        def send(key: str) -> str:
            with self._calling() as issuing:
                return str(write(issuing, {"idempotency_key": key})["id"])

        return work.once(step, send, find, key_lasts=_KEY_SECONDS, look_for=look_for)

    def close(self) -> None:
        self._http.close()

    @contextmanager
    def _calling(self) -> Iterator[stripe.IssuingService]:
        try:
            yield self._issuing
        except stripe.StripeError as error:
            raise _meaning(error) from None


def id_of(expandable: str | stripe.StripeObject | None) -> str | None:
    return expandable if expandable is None or isinstance(expandable, str) else expandable["id"]


def _meaning(error: stripe.StripeError) -> Exception:
    """A message about a key is not repeated, since it quotes part of the key."""
    status = error.http_status or 0
    if status == 401:
        return NotDone("Stripe does not accept RECOURSE_STRIPE_KEY")
    if status == 403:
        return NotDone("Stripe does not let this key do that")
    if status == 429:
        return NotDone("Stripe is limiting this account's rate")
    if status in (400, 402, 404) and error.error and not isinstance(error, stripe.IdempotencyError):
        return Rejected(error.user_message or error.code or "no reason")
    # Only these two are Stripe's last word on the key. A gateway's 502 may hide a live request.
    return Doubt(f"Stripe answered HTTP {status}", spent=status in (400, 500) and bool(error.error))

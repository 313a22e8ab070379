"""What our requests to other services share: one deadline, the proxy variables and Retry-After."""

from __future__ import annotations

import os
import ssl
import threading
import time
import urllib.request
from collections.abc import Iterable
from concurrent.futures import Future
from contextvars import ContextVar
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import Any

import httpcore
import httpx

from recourse.errors import SettingsError
from recourse.secrets import is_loopback

LONGEST_RETRY_AFTER = 3600
_PROXY_VARIABLES = ("https_proxy", "http_proxy", "all_proxy")
_WRITE_BYTES = 4096
# Shorter than servers keep an idle connection, so no write goes down a closing one.
_LIMITS = httpx.Limits(max_connections=None, keepalive_expiry=2)
_deadline: ContextVar[float] = ContextVar("deadline")


class UnusableNetwork(SettingsError):
    """The environment's proxy or certificate variables leave no way to make a client."""


class DeadlineTransport(httpx.HTTPTransport):
    """Gives each exchange with `url`'s host `seconds` in all, from resolving to the last byte.

    httpx times each read by itself, so a reply that trickles in would outlast its time-outs.
    """

    def __init__(self, url: httpx.URL, seconds: float) -> None:
        remote = not is_loopback(url.host)
        try:
            super().__init__(
                trust_env=remote, limits=_LIMITS, proxy=_proxy_for(url) if remote else None
            )
        except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
            raise UnusableNetwork(network_fault(error)) from None
        # httpcore takes a backend as an argument, but httpx does not pass one on.
        self._pool._network_backend = _Backend()
        self._seconds = seconds

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        _deadline.set(time.monotonic() + self._seconds)
        return super().handle_request(request)


def network_fault(error: Exception) -> str:
    """Why an HTTP client failed, in our own words, since a proxy's URL may hold a password."""
    proxies = {n: v for n, v in os.environ.items() if v and n.lower() in _PROXY_VARIABLES}
    socks = sorted(name for name, url in proxies.items() if url.lower().startswith("socks"))
    if socks and isinstance(error, ImportError):
        return f"the SOCKS proxy in {' or '.join(socks)} needs the Python package socksio"
    if proxies and isinstance(error, ValueError | httpx.InvalidURL):
        return f"{' or '.join(sorted(proxies))} is not the URL of an http, https or socks5 proxy"
    if os.environ.get("SSL_CERT_FILE") and isinstance(error, FileNotFoundError | ssl.SSLError):
        return "SSL_CERT_FILE is not a file of certificates"
    return type(error).__name__


def retry_after(response: httpx.Response, now: float) -> float:
    """The seconds that a reply asks us to wait, whether it gives a number or a date."""
    if not (asked := response.headers.get("Retry-After", "").strip()):
        return 0
    try:
        wait = float(asked) if asked.isdecimal() else _unix_time(asked) - now
    except (ValueError, OverflowError):
        return 0
    return min(max(wait, 0), LONGEST_RETRY_AFTER)


def _unix_time(http_date: str) -> float:
    """An HTTP date that names no zone is in UTC, not in ours."""
    moment = parsedate_to_datetime(http_date)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _proxy_for(url: httpx.URL) -> str | None:
    """httpx would build every proxy that is set, and fail on one that this URL never uses."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    host = url.netloc.decode()
    spellings = (host, url.host, f"{url.scheme}://{host}")
    if not proxy or any(map(urllib.request.proxy_bypass, spellings)):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _time_left() -> float:
    if (left := _deadline.get() - time.monotonic()) <= 0:
        raise httpcore.TimeoutException("the deadline has passed")
    return left


class _Stream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream) -> None:
        self._stream = stream

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, _time_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        for start in range(0, len(buffer), _WRITE_BYTES):
            self._stream.write(buffer[start : start + _WRITE_BYTES], _time_left())

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> _Stream:
        return _Stream(self._stream.start_tls(ssl_context, server_hostname, _time_left()))

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


class _Backend(httpcore.SyncBackend):
    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> _Stream:
        """On a thread of its own, because a resolver takes no time-out."""
        connect, left = super().connect_tcp, _time_left()
        opened: Future[httpcore.NetworkStream] = Future()

        def dial() -> None:
            try:
                opened.set_result(connect(host, port, left, local_address, socket_options))
            except Exception as error:
                opened.set_exception(error)

        threading.Thread(target=dial, daemon=True).start()
        try:
            return _Stream(opened.result(left))
        except TimeoutError:
            opened.add_done_callback(_hang_up)
            raise httpcore.ConnectTimeout("the deadline has passed") from None


def _hang_up(too_late: Future[httpcore.NetworkStream]) -> None:
    if too_late.exception() is None:
        too_late.result().close()

"""Each slow reply here is sound once it is whole, so only the deadline can make it fail."""

import logging
import socket
import threading
from contextlib import closing

import pytest

from recourse import workers
from recourse.case_service.client import CaseClient
from recourse.errors import ServiceUnavailable, SettingsError
from recourse.runtime import Runtime
from recourse.settings import Settings
from tests.support.desk import ask_for_help
from tests.support.proxies import SOCKS, only_proxies
from tests.support.slow_server import byte_by_byte, slow_server

BODY = b'["Nimbus"]'.ljust(20)
HEAD = b"HTTP/1.1 200 OK\r\nContent-Length: 20\r\n\r\n"
REMOTE = "http://cases.invalid"


def client(url, timeout=30):
    return closing(CaseClient(url, "token", timeout))


@pytest.mark.parametrize(
    "pieces",
    [
        [*byte_by_byte(HEAD), BODY],
        [HEAD, *byte_by_byte(BODY)],
        [*[b"HTTP/1.1 102 Processing\r\n\r\n"] * 20, HEAD + BODY],
    ],
    ids=["headers", "body", "interim replies"],
)
def test_one_deadline_covers_the_whole_reply(pieces):
    with slow_server(pieces) as server:
        with client(server.url) as patient:
            assert patient.vocabulary() == ["Nimbus"]
        with client(server.url, 0.3) as cases, pytest.raises(ServiceUnavailable, match="timed out"):
            cases.vocabulary()


def test_a_kept_connection_has_a_deadline_too():
    slow = [*byte_by_byte(HEAD), *byte_by_byte(BODY)]
    with slow_server([HEAD + BODY], slow) as server, client(server.url, 0.8) as cases:
        assert cases.vocabulary() == ["Nimbus"]
        with pytest.raises(ServiceUnavailable, match="timed out"):
            cases.vocabulary()


def test_the_deadline_covers_a_resolver_that_hangs(monkeypatch):
    given_up = threading.Event()

    def resolve(*_):
        given_up.wait(5)
        raise socket.gaierror

    only_proxies(monkeypatch)
    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    with client(REMOTE, 0.05) as cases:
        with pytest.raises(ServiceUnavailable, match="timed out"):
            cases.vocabulary()
        given_up.set()
    with client(REMOTE) as cases, pytest.raises(ServiceUnavailable, match="could not connect"):
        cases.vocabulary()


def test_the_proxy_for_the_scheme_is_used_under_the_same_deadline(monkeypatch):
    with slow_server([*byte_by_byte(HEAD), BODY]) as proxy:
        only_proxies(monkeypatch, HTTP_PROXY=proxy.url, ALL_PROXY=SOCKS)
        with client(REMOTE) as cases:
            assert cases.vocabulary() == ["Nimbus"]
        with client(REMOTE, 0.3) as cases, pytest.raises(ServiceUnavailable, match="timed out"):
            cases.vocabulary()
    assert proxy.heard[0].startswith(b"GET http://cases.invalid/vocabulary ")


@pytest.mark.parametrize("exempt", ["cases.invalid", ".invalid", "*", REMOTE])
def test_a_host_that_is_exempt_from_the_proxy_is_reached_directly(monkeypatch, exempt):
    only_proxies(monkeypatch, ALL_PROXY=SOCKS, NO_PROXY=exempt)
    with slow_server([HEAD + BODY]) as server, client(REMOTE) as cases:
        here = socket.getaddrinfo(*server.server_address, type=socket.SOCK_STREAM)
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_: here)
        assert cases.vocabulary() == ["Nimbus"]


def test_loopback_never_goes_through_a_proxy(monkeypatch):
    only_proxies(monkeypatch, ALL_PROXY=SOCKS)
    with slow_server([HEAD + BODY]) as server, client(server.url) as cases:
        assert cases.vocabulary() == ["Nimbus"]


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"ALL_PROXY": SOCKS}, "ALL_PROXY needs the Python package socksio"),
        ({"http_proxy": SOCKS.replace("socks5", "ftp")}, "http_proxy is not the URL"),
        ({"ALL_PROXY": "http://user:private-word@127.0.0.1:port"}, "ALL_PROXY is not the URL"),
        ({"SSL_CERT_FILE": "no-such-file.pem"}, "SSL_CERT_FILE"),
    ],
)
def test_the_case_client_names_a_variable_that_it_cannot_use(monkeypatch, variables, cause):
    only_proxies(monkeypatch, **variables)
    with pytest.raises(SettingsError, match=cause) as raised:
        client(REMOTE)
    assert "private" not in str(raised.value)


def test_a_webhook_that_cannot_be_reached_stops_no_start(monkeypatch, tmp_path, caplog):
    only_proxies(monkeypatch, ALL_PROXY=SOCKS)
    with slow_server() as service:
        settings = Settings(state=tmp_path, case_service=service.url, webhook_url=REMOTE)
        with closing(Runtime.open(settings)) as runtime, workers.running(runtime):
            ask_for_help(runtime.journal)
            assert runtime.journal.outbox.waiting() == 1
    (error,) = (record for record in caplog.records if record.levelno == logging.ERROR)
    assert "ALL_PROXY" in error.cause

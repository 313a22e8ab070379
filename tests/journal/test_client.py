import time
from contextlib import closing
from dataclasses import asdict, replace
from email.utils import formatdate
from types import SimpleNamespace

import httpx
import orjson
import pytest

from lib import demo
from lib.filing import Filing
from lib.return_rules import AMENDMENT
from recourse.case_service.client import CAPABILITIES_SECONDS, CaseClient
from recourse.errors import ServiceUnavailable
from recourse.outbound import LONGEST_RETRY_AFTER
from tests.journal.rig import ACCOUNTS

ACCOUNT = ACCOUNTS[demo.SHOPPER]
(CASE,) = ACCOUNT.cases
FILING = Filing(AMENDMENT, CASE.customer_id, CASE.subject_id, {"reference": CASE.reference})


def answering(status, body=b"", **headers):
    content = body if isinstance(body, bytes) else orjson.dumps(body, default=str)
    reply = httpx.MockTransport(lambda _: httpx.Response(status, content=content, headers=headers))
    return closing(CaseClient("http://localhost", "token", 60, reply))


def recorded(**changes):
    return {"outcome": "recorded", "case": asdict(replace(CASE, **changes))}


def outcomes(status, body):
    with answering(status, body) as client:
        return {
            ask("digest", "key", FILING).answer.status for ask in (client.write, client.look_up)
        }


def test_a_reply_with_this_filings_case_is_definite():
    assert outcomes(200, recorded()) == {"recorded"}


@pytest.mark.parametrize("status", [202, 302, 400, 401, 404, 408, 409, 422, 429, 500, 503])
def test_a_status_alone_settles_nothing(status):
    assert outcomes(status, b"<html>Sorry</html>") == outcomes(status, recorded()) == {"pending"}


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff",
        {"outcome": "recorded"},
        recorded(customer_id="someone else"),
        recorded(details={"resolution": "return"}),
        recorded(subject_id="another item"),
        recorded(reference="WS-RMA-00000000"),
    ],
)
def test_a_reply_without_this_filings_case_is_pending(body):
    assert outcomes(200, body) == {"pending"}


def test_an_account_that_holds_another_customers_case_is_not_used():
    mixed = replace(ACCOUNT, cases=(replace(CASE, customer_id="someone else"),))
    with answering(200, mixed) as client, pytest.raises(ServiceUnavailable, match="another"):
        client.account(demo.SHOPPER)


def test_a_case_with_unreadable_details_is_a_body_that_does_not_parse():
    unreadable = [replace(CASE, details={})]
    with (
        answering(200, replace(ACCOUNT, cases=unreadable)) as client,
        pytest.raises(ServiceUnavailable, match="stages"),
    ):
        client.account(demo.SHOPPER)
    with answering(200, unreadable) as client, pytest.raises(ServiceUnavailable, match="parse"):
        client.cases()


def wait_for(header):
    with answering(429, **{"Retry-After": header}) as client:
        return client.write("digest", "key", FILING).retry_after


@pytest.mark.parametrize(
    ("header", "seconds"), [("7", 7), ("9" * 5000, LONGEST_RETRY_AFTER), ("-3", 0), ("soon", 0)]
)
def test_retry_after_is_bounded(header, seconds):
    assert wait_for(header) == seconds


@pytest.fixture
def far_from_utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "XXX-9")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("far_from_utc")
def test_a_retry_after_date_is_in_utc_wherever_we_run():
    later = time.time() + 1800
    for header in (formatdate(later, usegmt=True), time.asctime(time.gmtime(later))):
        assert wait_for(header) == pytest.approx(1800, abs=600)


def test_a_service_can_do_just_what_it_lists():
    with answering(200, {"capabilities": ["notes", "their own"], "version": 2}) as client:
        assert (client.can("notes"), client.can("freezes")) == (True, False)


@pytest.mark.parametrize(
    ("status", "body"),
    [
        *((status, {"capabilities": ["notes"]}) for status in (302, 401, 404, 500)),
        *((200, body) for body in (b"<html>", b"", ["notes"], {"capabilities": "notes"})),
    ],
)
def test_any_other_answer_lists_nothing(status, body):
    with answering(status, body) as client:
        assert not client.can("notes")


@pytest.mark.parametrize("outage", [httpx.Response(503), httpx.Response(429), None])
def test_the_list_is_kept_for_a_minute_and_through_an_outage(monkeypatch, outage):
    replies = [httpx.Response(200, json={"capabilities": ["notes"]}), outage, httpx.Response(404)]
    clock = SimpleNamespace(monotonic=lambda: now, time=time.time)
    monkeypatch.setattr("recourse.case_service.client.time", clock)

    def answer(_):
        if (reply := replies.pop(0)) is None:
            raise httpx.ReadTimeout("no reply")
        return reply

    seen, now = [], 0
    with closing(CaseClient("http://localhost", "t", 60, httpx.MockTransport(answer))) as client:
        for wait in (0, CAPABILITIES_SECONDS - 1, 1, 4, 1):
            now += wait
            seen.append((client.can("notes"), len(replies)))
    assert seen == [(True, 2), (True, 2), (True, 1), (True, 1), (False, 0)]

"""REST against real processes."""

import json
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error

from tests.support.assistant import PRIYA
from tests.support.processes import eventually, recourse, serving

SECRETS = {
    "RECOURSE_SERVICE_TOKEN": "service-secret-0123456789",
    "RECOURSE_DESK_TOKEN": "desk-secret-0123456789",
    "RECOURSE_CUSTOMER_SECRET": "customer-secret-0123456789-0123456789",
}
DESK = {"Authorization": f"Bearer {SECRETS['RECOURSE_DESK_TOKEN']}"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    with serving("serve", cwd=folder, PYTHONPROFILEIMPORTTIME="1", **SECRETS) as running:
        yield running


def test_a_reply_has_rasas_shape(server):
    reply = server.http.post("/webhooks/rest/webhook", json={"sender": "a", "message": "Thanks"})
    assert reply.json() == [{"recipient_id": "a", "text": "You're welcome."}]


def test_every_server_answers_head_on_health(server, tmp_path):
    with serving("case-service", cwd=tmp_path, RECOURSE_BANK_NAME="Fjord Bank") as service:
        replies = [each.http.head("/health") for each in (server, service)]
        assert "Warning: this is the demo's" in service.log
    assert [(reply.status_code, reply.content) for reply in replies] == [(200, b"")] * 2


def test_serving_imports_neither_rasa_pro_nor_speech_nor_claude(server):
    imported = set(re.findall(r"^import time:.*\| +(\w+)", server.log, re.M))
    assert "rasa_sdk" in imported
    assert not imported & {"rasa", "faster_whisper", "piper", "anthropic"}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{not json", 400, "not valid JSON"),
        ("[]", 400, "JSON object"),
        ('{"message": "Hi"}', 400, "`sender` is missing"),
        ('{"sender": "a"}', 400, "`message` is missing"),
        ('{"sender": "a", "message": 7}', 400, "`message` must be a string"),
        ('{"sender": "a", "message": " \\n "}', 400, "`message` is empty"),
        ('{"sender": "a\\u0000", "message": "Hi"}', 400, "printable"),
        ('{"sender": "a", "message": "\\ud800"}', 400, "not valid JSON"),
        ('{"sender": "a", "message": "Hi", "metadata": 1}', 400, "`metadata`"),
        (json.dumps({"sender": "a", "message": "x" * 2001}), 413, "at most 2000"),
        (" " * 70_000, 413, "over 65536 bytes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_a_4xx_that_names_the_cause(server, body, status, cause):
    reply = server.http.post("/webhooks/rest/webhook", content=body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]


def test_a_lost_request_heals_by_itself_and_leaves_nothing_private_in_the_log(server):
    server.say("lost", f"{PRIYA} I did not make the Paperboat Stationery charge.")
    assert "not confirmed yet" in server.say("lost", "Yes.")
    eventually(
        lambda: server.http.get("/desk/export", headers=DESK).json()[0]["status"] == "resolved"
    )
    assert "NB-DSP-" in server.say("lost", "Has it been recorded?")

    metrics = server.http.get("/metrics").text
    assert 'recourse_filings_total{kind="dispute",outcome="recorded"} 1.0' in metrics
    assert "recourse_oldest_pending_seconds 0.0" in metrics
    events = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
    assert {"write", "lookup"} <= {event["event"] for event in events}
    for private in ("Priya", "1991", "Paperboat", "NB-CUST", *SECRETS.values()):
        assert private not in json.dumps(events)


def test_no_generated_request_makes_a_route_fail(server):
    schema = schemathesis.openapi.from_dict(server.http.get("/openapi.json").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) >= 3
    for operation in operations:

        @given(operation.as_strategy())
        @settings(
            max_examples=25,
            derandomize=True,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        def holds(case):
            base_url = str(server.http.base_url)
            case.call_and_validate(base_url=base_url, headers=DESK, checks=[not_a_server_error])

        holds()


def test_any_turn_can_land_on_any_process_and_survives_a_kill(tmp_path, database_url):
    shared = {"cwd": tmp_path, "RECOURSE_DATABASE_URL": database_url or "", "RECOURSE_DEMO": "true"}
    with ExitStack() as stack:
        first, second, third = (stack.enter_context(serving("serve", **shared)) for _ in range(3))
        first.say("call", f"{PRIYA} I did not make the Saffron Table charge.")
        first.process.kill()
        with ThreadPoolExecutor(4) as pool:
            replies = list(pool.map(lambda s: s.say("call", "Yes."), [second, third] * 2))
        assert sum("NB-DSP-" in reply for reply in replies) == 1
        assert (
            sum("nothing new" in reply or "Nothing is waiting" in reply for reply in replies) == 3
        )

        second.process.send_signal(signal.SIGTERM)
        assert second.process.wait(60) == 0
        assert "Traceback" not in second.log


@pytest.mark.parametrize("command", ["serve", "case-service", "run"])
def test_off_loopback_a_server_refuses_to_start_without_its_secrets(tmp_path, command):
    result = recourse(command, "--host", "0.0.0.0", "--port", 0, cwd=tmp_path)
    assert result.returncode == 1
    assert "RECOURSE_SERVICE_TOKEN" in result.stderr


def test_a_port_in_use_is_named(server, tmp_path):
    result = recourse("serve", "--port", server.http.base_url.port, cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.startswith("recourse: cannot listen on 127.0.0.1")

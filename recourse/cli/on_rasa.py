"""Runs Rasa with everything that the assistant needs beside it, and stops it all together."""

from __future__ import annotations

import asyncio
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from subprocess import Popen

import httpx

from recourse import logs
from recourse.assistant import Assistant
from recourse.chat.relay import Relay
from recourse.cli.options import LOOPBACK
from recourse.cli.parts import parts_in_use
from recourse.cli.serving import address, announce, pages, started, stopping_cleanly
from recourse.errors import ProjectError
from recourse.project import PROJECT_ROOT
from recourse.rasa import launcher
from recourse.rehearsal import cast, scripts
from recourse.runtime import Runtime
from recourse.server import create_desk_app
from recourse.settings import Settings
from recourse.web import listen, serving_on_a_thread

CONVERSATION_TESTS = PROJECT_ROOT / "tests" / "e2e"
_START_SECONDS = 300


def serve_on_rasa(settings: Settings, host: str, port: int, *, inspector: bool) -> int:
    """The desk and the chat take the port after Rasa's. Gives its exit status, if it ends."""
    logs.configure()
    with stopping_cleanly(), listen(host, port + 1) as desk, started(settings) as runtime:
        announce(*parts_in_use(runtime, on_rasa=True, bundled=not settings.case_service))
        launcher.train_if_needed(runtime.settings)
        url = address(host, port)
        arguments = launcher.run_arguments(host, port, inspector=inspector)
        near = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
        relay = Relay(address(near, port), runtime.settings.channel_token)
        with (
            serving_on_a_thread(create_desk_app(runtime, relay), desk),
            launcher.running(runtime.settings, arguments) as rasa,
        ):
            announce(
                f"REST: {url}/webhooks/rest/webhook", *pages(settings, address(host, port + 1))
            )
            if inspector:
                announce(f"Inspector: {url}/webhooks/inspector/inspect.html")
            return rasa.wait()
    return 0


def compare_engines(settings: Settings) -> int:
    """Rasa's own test runner judges the assertions; then both engines' replies are compared."""
    tests = scripts.load(CONVERSATION_TESTS)
    # The tests expect our own words, whatever the company's are.
    launcher.train_if_needed(settings.changed(wording=None, locale=Settings().locale))
    with stopping_cleanly():
        with _staged(settings, tests) as runtime:
            arguments = ["test", "e2e", str(CONVERSATION_TESTS), *launcher.model_arguments()]
            status = launcher.finish(runtime.settings, *arguments)
        with _staged(settings, tests) as runtime:
            built_in = asyncio.run(_on_built_in(runtime, tests))
        with _staged(settings, tests) as runtime:
            on_rasa = _on_rasa(runtime, tests)
        differences = list(map(scripts.difference, tests, built_in, on_rasa))
        print("".join(differences), end="")
        print(f"{sum(map(bool, differences))} of {len(tests)} conversations differ on Rasa")
        return int(bool(status or any(differences)))
    return 1


@contextmanager
def _staged(settings: Settings, tests: Sequence[scripts.Script]) -> Iterator[Runtime]:
    with (
        tempfile.TemporaryDirectory() as folder,
        started(cast.stage(settings, Path(folder), tests)) as runtime,
    ):
        yield runtime


async def _on_built_in(runtime: Runtime, tests: Sequence[scripts.Script]) -> list[list[str]]:
    assistant = Assistant(runtime)
    try:
        return [
            [
                reply.text
                for line in test.lines
                for reply in await assistant.converse(test.name, line)
            ]
            for test in tests
        ]
    finally:
        await assistant.close()


def _on_rasa(runtime: Runtime, tests: Sequence[scripts.Script]) -> list[list[str]]:
    with listen(LOOPBACK, 0) as free:
        port = free.getsockname()[1]
    url = f"{address(LOOPBACK, port)}/webhooks/rest/"
    with (
        launcher.running(
            runtime.settings, launcher.run_arguments(LOOPBACK, port, inspector=False)
        ) as rasa,
        httpx.Client(base_url=url, timeout=60, trust_env=False) as http,
    ):

        def say(sender: str, line: str) -> list[str]:
            replies = http.post("webhook", json={"sender": sender, "message": line})
            return [reply["text"] for reply in replies.raise_for_status().json()]

        _wait_until_up(http, rasa)
        return [[text for line in test.lines for text in say(test.name, line)] for test in tests]


def _wait_until_up(http: httpx.Client, rasa: Popen[bytes]) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while rasa.poll() is None and time.monotonic() < deadline:
        try:
            http.get("").raise_for_status()
        except httpx.HTTPError:
            time.sleep(0.2)
        else:
            return
    raise ProjectError("Rasa did not start, for the reasons above")

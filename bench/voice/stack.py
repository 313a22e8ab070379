"""Real Recourse processes on the callers' accounts or the demo's, with no vendor key."""

from __future__ import annotations

import csv
import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import jwt

from bench.deployment import resident_megabytes
from bench.voice.callers import CHARGES, ITEMS, LOST_REPLIES, PEOPLE
from recourse.settings import VENDOR_KEYS, variable

_SECRET = secrets.token_hex(32)
_LOG = "recourse.log"
_AS_OF = "2026-09-30T12:00:00Z"
_START_SECONDS = 600  # A first start downloads the models.
_KEPT_SETTINGS = ("RECOURSE_MODEL_DIR", "RECOURSE_WHISPER_MODEL", "RECOURSE_PIPER_VOICE")
_SUBJECTS = {"disputes": "transaction_id", "returns": "item_id", "card_blocks": "card_id"}


# The server drops an idle connection after 5 s, just when httpx would still reuse it.
LIMITS = httpx.Limits(keepalive_expiry=2)


@dataclass(frozen=True)
class Stack:
    url: str
    case_service: httpx.Client
    journal: Path
    pid: int

    def resident_megabytes(self) -> int:
        return round(resident_megabytes(self.pid))

    def vocabulary(self) -> list[str]:
        return list(self.case_service.get("/vocabulary").raise_for_status().json())

    def filings(self) -> list[tuple[str, str]]:
        """The subject and the reference of every stored case."""
        export = self.case_service.get("/export").raise_for_status().json()
        return [
            (case[subject], case["reference"])
            for kind, subject in _SUBJECTS.items()
            for case in export[kind]
        ]


def customer_token(customer_id: str) -> str:
    return jwt.encode({"sub": customer_id, "exp": time.time() + 3600}, _SECRET, "HS256")


@contextmanager
def running(
    command: str, settings: Mapping[str, str] = {}, *, demo: bool = False
) -> Iterator[Stack]:
    """Starts a command as a user would. A second case service reads the same store."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        if not demo:
            _write_book(folder / "book")
            if _recourse(folder, "import", "book").wait():
                raise RuntimeError(f"The import failed:\n{(folder / _LOG).read_text()}")
        headers = {"Authorization": f"Bearer {_SECRET}"}
        with (
            _server(folder, command, settings) as (url, pid),
            _server(folder, "case-service", {}) as (cases, _),
            httpx.Client(base_url=cases, headers=headers, limits=LIMITS, trust_env=False) as client,
        ):
            yield Stack(url, client, folder / "state" / "journal.db", pid)


def _recourse(folder: Path, *arguments: str, **settings: str) -> subprocess.Popen[bytes]:
    """It runs in `folder`, away from the developer's .env."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in _KEPT_SETTINGS or not name.startswith(("RECOURSE_", *map(variable, VENDOR_KEYS)))
    }
    environment |= {"RECOURSE_SERVICE_TOKEN": _SECRET, "RECOURSE_CUSTOMER_SECRET": _SECRET}
    environment |= {variable(name): value for name, value in settings.items()}
    command = [str(Path(sys.executable).with_name("recourse")), *arguments, "--state", "state"]
    with (folder / _LOG).open("ab") as log:
        return subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)


def _server(
    folder: Path, command: str, settings: Mapping[str, str]
) -> AbstractContextManager[tuple[str, int]]:
    def launch(port: int) -> subprocess.Popen[bytes]:
        given = {**settings, "phone_url": f"http://127.0.0.1:{port}"}
        return _recourse(folder, command, "--port", str(port), "--as-of", _AS_OF, **given)

    return serving(command, launch, folder / _LOG)


@contextmanager
def serving(
    title: str, launch: Callable[[int], subprocess.Popen[bytes]], log: Path
) -> Iterator[tuple[str, int]]:
    """Launches a server on a free port, and gives its address and pid once /health answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with launch(port) as process:
        try:
            if not _comes_up(url, process):
                raise RuntimeError(f"{title} did not start:\n{log.read_text()}")
            yield url, process.pid
        finally:
            process.terminate()


def _comes_up(url: str, process: subprocess.Popen[bytes]) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(f"{url}/health", trust_env=False).is_success:
                return True
        time.sleep(0.2)
    return False


def _write_book(folder: Path) -> None:
    tables: dict[str, tuple[str, list[tuple[object, ...]]]] = {
        "customers": (
            "customer_id first_name last_name date_of_birth postcode email",
            [(p.id, *p.name.split(), p.born, p.postcode, f"{p.id}@example.org") for p in PEOPLE],
        ),
        "cards": (
            "card_id customer_id kind last_four",
            [(f"{p.id}-card", p.id, "debit", p.last_four) for p in PEOPLE],
        ),
        "transactions": (
            "transaction_id card_id date merchant amount currency",
            [
                (f"{p.id}-{key}", f"{p.id}-card", f"2026-09-{day:02}", merchant, amount, "USD")
                for p in PEOPLE
                for key, day, merchant, amount in CHARGES
            ],
        ),
        "items": (
            "item_id order_id customer_id product_id name variant price currency delivered_on",
            [
                (f"{p.id}-{key}", p.order, p.id, key, name, "", "39.00", "USD", "2026-09-21")
                for p in PEOPLE
                for key, name in ITEMS
            ],
        ),
        "faults": (
            "id fault",
            [(f"{p.id}-{key}", "ack_lost") for p in PEOPLE for key in LOST_REPLIES],
        ),
    }
    folder.mkdir()
    for name, (header, rows) in tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header.split(), *rows])

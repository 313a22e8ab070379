"""Real Recourse processes on a generated book, and a caller that times them."""

from __future__ import annotations

import http.client
import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import cycle, islice
from pathlib import Path

import httpx
import jwt
import sqlalchemy as sa

from lib.records import Account, Card, Case, Charge, Customer
from recourse.case_service.demo import load_accounts
from recourse.case_service.schema import SCHEMA
from recourse.database import Database
from recourse.secrets import with_secrets
from recourse.settings import Settings
from recourse.web import listen

SECRET = "a secret for the benchmark's customers"
MERCHANTS = (
    "Juniper Books",
    "Orchard Lane Deli",
    "Pinecone Hardware",
    "Solstice Yoga",
    "Quayside Taxis",
)
_RECOURSE = str(Path(sys.executable).with_name("recourse"))


@dataclass(frozen=True)
class Deployment:
    ports: list[int]
    assistant_pid: int
    start_seconds: float
    state: Path

    def resident_megabytes(self) -> float:
        return resident_megabytes(self.assistant_pid)


def resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


class Caller:
    """On the standard library's client, whose own cost is too small to hide the server's."""

    def __init__(self, port: int, customer: int | None) -> None:
        token = None if customer is None else customer_token(customer)
        self._message = {"sender": uuid.uuid4().hex, "metadata": {"customer_token": token}}
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def __enter__(self) -> Caller:
        self._connection.connect()
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def time(self, text: str, expected: str, times: int = 1) -> float:
        """The reply must hold `expected`, at least so many `times`."""
        body, began = json.dumps(self._message | {"message": text}).encode(), time.perf_counter()
        self._connection.request("POST", "/webhooks/rest/webhook", body)
        response = self._connection.getresponse()
        reply, taken = response.read().decode(), time.perf_counter() - began
        if response.status != 200 or reply.count(expected) < times:
            raise RuntimeError(f"{text!r} got {response.status}: {reply}")
        return taken


@contextmanager
def deployed(
    customers: int,
    *,
    scale: int = 1,
    charges: int = 10,
    processes: int = 1,
    database_url: str = "",
    service_seconds: float = 0,
) -> Iterator[Deployment]:
    """`scale` multiplies the customers, and with them the transactions and the cases."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        accounts = (_account(n, charges) for n in range(customers * scale))
        born = {f"C{n}": birth_date(n) for n in range(customers)}
        settings = stack.enter_context(case_service(Path(folder), accounts, born, database_url))
        environment = os.environ | settings.as_environment()
        service = httpx.URL(settings.case_service or "").port
        if service_seconds:
            slow = [sys.executable, "-m", "bench.slow_service", str(service_seconds), str(service)]
            service, _, _ = stack.enter_context(_server(slow, environment))
        serve = [_RECOURSE, "serve", "--case-service", f"http://127.0.0.1:{service}", "--port"]
        with _server(serve, environment):  # The first start also creates the journal.
            pass
        ports, pids, starts = zip(
            *(stack.enter_context(_server(serve, environment)) for _ in range(processes)),
            strict=True,
        )
        yield Deployment(list(ports), pids[0], starts[0], Path(folder))


@contextmanager
def case_service(
    state: Path,
    accounts: Iterable[Account],
    born: Mapping[str, date] | None = None,
    database_url: str = "",
) -> Iterator[Settings]:
    """The bundled service as a process of its own, and the settings that reach it."""
    with closing(Database.open(SCHEMA, state, database_url or None)) as database:
        load_accounts(database, accounts, {}, born or {}, {})
    settings = Settings(state=state, database_url=database_url or None, customer_secret=SECRET)
    environment = os.environ | settings.as_environment()
    with _server([_RECOURSE, "case-service", "--port"], environment) as (port, _, _):
        yield with_secrets(settings).changed(case_service=f"http://127.0.0.1:{port}")


def customer_token(customer: int) -> str:
    return jwt.encode({"sub": f"C{customer}", "exp": time.time() + 3600}, SECRET, "HS256")


def birth_date(customer: int) -> date:
    return date(1960, 1, 1) + timedelta(customer)


@contextmanager
def floor_server() -> Iterator[int]:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "bench.floor", folder]
        with _server(command, dict(os.environ)) as (port, _, _):
            yield port


@contextmanager
def scratch_schema(server_url: str) -> Iterator[str]:
    """The URL of an empty PostgreSQL schema, which is dropped afterwards."""
    url, schema = sa.make_url(server_url), f"scratch_{uuid.uuid4().hex}"
    server = sa.create_engine(url.set(drivername="postgresql+psycopg"), poolclass=sa.NullPool)
    with server.begin() as connection:
        connection.execute(sa.schema.CreateSchema(schema))
    try:
        yield url.update_query_dict({"options": f"-csearch_path={schema}"}).render_as_string(False)
    finally:
        with server.begin() as connection:
            connection.execute(sa.schema.DropSchema(schema, cascade=True))


@contextmanager
def _server(command: list[str], environment: dict[str, str]) -> Iterator[tuple[int, int, float]]:
    """Gives the port, the process id, and the seconds until the first answer."""
    with listen("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    began = time.perf_counter()
    with subprocess.Popen(
        [*command, str(port)], env=environment, stderr=subprocess.DEVNULL
    ) as process:
        try:
            while not _answers(port):
                if process.poll() is not None:
                    raise RuntimeError(f"{' '.join(command)} ended with {process.returncode}")
                time.sleep(0.02)
            yield port, process.pid, time.perf_counter() - began
        finally:
            process.terminate()


def _answers(port: int) -> bool:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        try:
            connection.request("GET", "/health")
            connection.getresponse()
        except OSError:
            return False
    return True


def _account(n: int, count: int) -> Account:
    """A charge a day, of which the oldest already has a dispute."""
    card, today = Card(f"K{n}", "debit", "7319"), date.today()  # noqa: DTZ011
    charges = tuple(
        Charge(
            f"T{n}-{k}",
            card,
            today - timedelta(k),
            merchant,
            Decimal(1000 + n if k == 0 else 50 + k),
            "INR",
        )
        for k, merchant in enumerate(islice(cycle(MERCHANTS), count))
    )
    details = {
        "statement": "I did not make this.",
        "reason": "not_made",
        "reason_proposed": False,
        "amount": "59",
        "original_transaction_id": None,
        "currency": "INR",
        "reported_at": f"{today}T00:00:00+00:00",
        "outcome": None,
    }
    oldest = charges[-1].transaction_id
    case = Case("dispute", f"NB-DSP-OLD{n}", f"C{n}", oldest, "open", today, 1, details)
    return Account(Customer(f"C{n}", "Asha", "Menon"), (card,), charges, cases=(case,))

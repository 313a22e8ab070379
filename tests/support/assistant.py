"""The whole assistant in this process, on the demo data, with its case service on a real socket."""

import time
from contextlib import AsyncExitStack, asynccontextmanager, closing

import httpx
import jwt
import pytest

from lib import demo
from recourse import runtime
from recourse.assistant import Assistant
from recourse.case_service.schema import SCHEMA as CASES
from recourse.hosting import with_case_service
from recourse.journal.schema import SCHEMA as JOURNAL
from recourse.journal.schema import tickets
from recourse.secrets import with_secrets
from recourse.settings import Settings
from tests.support.mail import mail_server
from tests.support.site import open_site
from tests.support.stores import lay_store

PRIYA = "I am Priya Raghunathan, born 17 August 1991."


def customer_token(customer_id, secret, lifetime=600):
    return jwt.encode({"sub": customer_id, "exp": time.time() + lifetime}, secret, "HS256")


class Harness:
    """No reconciler runs here, so a pending filing stays pending until a test moves it."""

    def __init__(self, assistant):
        self.assistant, self.runtime = assistant, assistant.runtime
        self.settings, self.journal = self.runtime.settings, self.runtime.journal

    async def say(self, *lines, sender="caller", **options):
        """The reply to the last line."""
        for line in lines:
            replies = await self.assistant.converse(sender, line, **options)
        return "\n".join(reply.text for reply in replies)

    def token(self, customer_id=demo.CARDHOLDER, **options):
        return customer_token(customer_id, self.settings.customer_secret, **options)

    def service(self, method, path, key="", **options):
        bearer = {"Authorization": f"Bearer {self.settings.service_token}", "Idempotency-Key": key}
        url = self.settings.case_service + path
        return httpx.request(method, url, headers=bearer, trust_env=False, **options).json()

    def stored(self, kind="disputes"):
        return self.service("GET", "/export")[kind]

    def rows(self, table):
        with self.journal.database.read() as connection:
            return connection.execute(table.select()).all()

    def tickets(self):
        return self.rows(tickets)

    def slots(self, sender="caller"):
        return self.journal.conversations.of(sender).state["slots"]


@asynccontextmanager
async def running_assistant(settings):
    if not settings.database_url:
        lay_store(JOURNAL, settings.state)
        if not (settings.case_service or settings.connector):
            lay_store(CASES, settings.state)
    with (
        with_case_service(with_secrets(settings)) as complete,
        closing(runtime.Runtime.open(complete)) as wiring,
    ):
        assistant = Assistant(wiring)
        try:
            yield Harness(assistant)
        finally:
            await assistant.close()
            runtime.install(None)


@pytest.fixture
async def start_assistant(tmp_path):
    async with AsyncExitStack() as stack:

        async def start(**settings):
            chosen = {"state": tmp_path, "demo": True, "as_of": demo.TRACE_TIME}
            chosen |= {"service_timeout": 10} | settings  # A busy machine is no outage.
            return await stack.enter_async_context(running_assistant(Settings(**chosen)))

        yield start


@pytest.fixture
async def start_site(start_assistant):
    async with AsyncExitStack() as stack:

        async def start(**settings):
            return await open_site(await start_assistant(**settings), stack)

        yield start


@pytest.fixture
async def site(start_site):
    return await start_site()


@pytest.fixture
def inbox():
    with mail_server() as running:
        yield running


@pytest.fixture
async def bot(start_assistant):
    return await start_assistant()

"""A journal on a clock that tests move, with the desk and the bundled service on real ports."""

import html
import re
from contextlib import ExitStack, closing, contextmanager
from itertools import count

import httpx
from fastapi import FastAPI

from lib.demo import SHOPPER, TRACE_TIME
from lib.disputes import DISPUTE
from lib.filing import Filing
from lib.return_rules import RETURN
from recourse.case_service import schema as service_schema
from recourse.case_service.app import create_app
from recourse.case_service.client import CaseClient
from recourse.case_service.demo import load_demo
from recourse.case_service.store import CaseStore
from recourse.channel.envelope import Sealer
from recourse.desk import create_router
from recourse.journal import Journal
from recourse.journal.attempt import Authority
from recourse.journal.conversations import Conversation
from recourse.journal.courier import Courier
from recourse.journal.schema import SCHEMA
from recourse.journal.tickets import ASSISTANT, CUSTOMER, Matter, Note
from recourse.runtime import Runtime
from recourse.settings import Settings
from tests.support.served import served
from tests.support.stores import open_store

DESK_TOKEN, SERVICE_TOKEN = "the-desk-token-of-a-test", "the-service-token-of-a-test"
PRIYA, DANIEL = "NB-CUST-4820", "NB-CUST-5177"
# Priya's charges, by what the demo's service does to a filing about each.
SOUND, REQUEST_LOST, ACK_LOST, UNAVAILABLE = (f"NB-TXN-{n}" for n in (3141, 3143, 3105, 3142))

_serials = count()


class Clock:
    def __init__(self):
        self.now = TRACE_TIME.timestamp()

    def __call__(self):
        return self.now


@contextmanager
def open_journal(state, database_url=None, policy=None, **settings):
    settings = Settings(state=state, database_url=database_url, desk_token=DESK_TOKEN, **settings)
    if policy:
        vars(settings)["policy"] = policy
    with closing(open_store(SCHEMA, state, database_url)) as database:
        yield Journal(database, settings, Clock())


class Service:
    """The bundled service on the demo data. It can be stopped before the test ends."""

    def __init__(self, state):
        with ExitStack() as stack:
            database = stack.enter_context(closing(open_store(service_schema.SCHEMA, state)))
            load_demo(database, TRACE_TIME.date())
            self.store = CaseStore(database, Settings().policy, lambda: TRACE_TIME)
            url = stack.enter_context(served(create_app(self.store, SERVICE_TOKEN)))
            self.client = CaseClient(url, SERVICE_TOKEN, timeout=10)
            self.stop = stack.pop_all().close

    def disputes(self):
        return self.store.export()["disputes"]

    def close(self):
        self.client.close()
        self.stop()


@contextmanager
def desk_at(journal, cases=None):
    app = FastAPI()
    app.include_router(create_router(Runtime(journal.settings, journal, cases, Sealer("unused"))))
    with served(app) as url, Visitor(base_url=url, follow_redirects=True, timeout=30) as visitor:
        yield visitor


class Visitor(httpx.Client):
    def sign_in(self, name="Asha", password=DESK_TOKEN, **more):
        form = {"name": name, "password": password, "csrf": self.csrf("/desk/sign-in"), **more}
        return self.post("/desk/sign-in", data=form)

    def act(self, path, **form):
        return self.post(path, data={"csrf": self.csrf("/desk"), **form})

    def csrf(self, path):
        return re.search(r'name="csrf" value="([^"]+)"', self.get(path).text)[1]

    @property
    def signed_in(self):
        return self.get("/desk").url.path != "/desk/sign-in"


def dispute(charge=SOUND, statement="I never shopped there", customer=PRIYA, call="call-1"):
    payload = {
        "statement": statement,
        "reason": "not_made",
        "reason_proposed": False,
        "amount": "10",
        "original_transaction_id": None,
    }
    return Filing(DISPUTE, customer, charge, payload, call)


def sneaker_return(reason="they pinch", call="call-2"):
    payload = {"resolution": "return", "replacement_sku": None, "quantity": 1, "reason": reason}
    return Filing(RETURN, SHOPPER, "WS-21288-2", payload, call)


def authority(**given):
    usual = {
        "consent_id": f"consent-{next(_serials)}",
        "subject_label": "735 rupees at Paperboat Stationery",
        "read_back": "Shall I dispute 735 rupees?",
        "consent_words": "yes, go on then",
        "customer_name": "Priya Raghunathan",
        "contact": "priya.r@example.org",
    }
    return Authority(**usual | given)


def send(journal, cases, filing, **given):
    """Files as the assistant does. Gives the attempt, and its ticket if it is left pending."""
    attempt, _ = journal.attempts.begin(filing, authority(**given))
    Courier(journal.attempts, cases, ASSISTANT).write(attempt)
    ticket = journal.attempts.route(attempt, "case_not_recorded")
    return journal.attempts.get(attempt.digest), ticket


def hold(journal, filing=None, **given):
    """A return that waits for approval, and its ticket."""
    attempt, _ = journal.attempts.begin(filing or sneaker_return(), authority(held=True, **given))
    return attempt, journal.tickets.open_about(attempt.matter().key)


def words_on(response):
    """A page as it reads."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def ask_for_help(journal, words="get me a person", **given):
    usual = {
        "key": f"help:{next(_serials)}",
        "line": "bank",
        "topic": "help",
        "conversation_id": "call-1",
        "customer_id": PRIYA,
        "customer_name": "Priya Raghunathan",
        "contact": "priya.r@example.org",
    }
    matter = Matter(**usual | given)
    return journal.tickets.hand_to_person(
        matter, Note(CUSTOMER, "said", words, matter.conversation_id)
    )


def say(journal, call, said, replied="I see.", holder=None):
    conversation = Conversation(f"sender-{call}", call, holder, 1, state={"heard": said})
    journal.conversations.record_turn(conversation, said, replied)

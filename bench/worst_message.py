"""`python -m bench.worst_message`: the CPU that the hardest messages within the limits cost.

The assistant runs in this process and the case service in its own, so only a turn's CPU is counted.
"""

from __future__ import annotations

import asyncio
import random
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import date, timedelta
from decimal import Decimal
from itertools import product
from pathlib import Path

from bench.deployment import case_service, customer_token
from lib.records import Account, Card, Charge, Customer, Item, Variant
from recourse.assistant import Assistant
from recourse.help.demo import demo_passages
from recourse.library import shelve
from recourse.project import max_message_characters
from recourse.runtime import Runtime

RECORDS, SHOPPER, CARDHOLDER = 500, 0, 1
_MAKES = ("Alder", "Birch", "Cobalt", "Dune", "Ember", "Fjord", "Gable", "Heath", "Iris", "Jetty")
_KINDS = ("Trail", "Harbour", "Summit", "Meadow", "Studio")
_GOODS = ("Jacket", "Boots", "Shirt", "Kettle", "Lamp", "Scarf", "Jeans", "Mug", "Tent", "Socks")
_TRADES = ("Books", "Deli", "Taxis", "Yoga", "Hotel", "Cafe", "Fuel", "Cinema", "Music", "Gym")
_OPTIONS = [f"{c}, size {s}" for c, s in product(("navy", "green", "black"), ("S", "M", "L"))]
_PRODUCTS = [" ".join(words) for words in product(_MAKES, _KINDS, _GOODS)]
_MERCHANTS = [" ".join(words) for words in product(_MAKES, _KINDS, _TRADES)]
# Each customer's request, the same with one record named, and the names of all their records.
_CALLS = {
    SHOPPER: ("I want to return", f"I want to return the {_PRODUCTS[0]}.", _PRODUCTS),
    CARDHOLDER: ("I want to dispute", f"I did not make the {_MERCHANTS[0]} charge.", _MERCHANTS),
}


def worst_message() -> dict[str, float]:
    seconds: dict[str, float] = {}
    asyncio.run(_measure(seconds.__setitem__))
    return {"worst_message_cpu_s": max(seconds.values())}


async def _measure(report: Callable[[str, float], None]) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        case_service(Path(folder), [_shopper(), _cardholder()]) as settings,
        closing(Runtime.open(settings)) as runtime,
    ):
        shelve(runtime.journal.help_page, demo_passages(settings.open_lines))
        assistant = Assistant(runtime)

        async def cpu_of_last(customer: int, *lines: str) -> float:
            sender, token = uuid.uuid4().hex, customer_token(customer)
            for line in lines:
                began = time.process_time()
                replies = await assistant.converse(sender, line, token=token)
                if not replies or any(reply.name == "utter_internal_error" for reply in replies):
                    raise RuntimeError(f"{line!r} got {replies}")
            return time.process_time() - began

        for customer, (asking, plain, names) in _CALLS.items():
            await cpu_of_last(customer, plain)  # Loading the model is no message's cost.
            moments = {"opening": [], "question": [f"{asking} something."], "read-back": [plain]}
            for (kind, text), moment in product(_hard_messages(asking, names), moments):
                case = f"{'items' if customer == SHOPPER else 'charges'}, {kind}, at the {moment}"
                report(case, await cpu_of_last(customer, *moments[moment], text))
        await assistant.close()


def _hard_messages(asking: str, names: list[str]) -> Iterator[tuple[str, str]]:
    chance, most = random.Random(1), max_message_characters()
    pick, words = chance.choice, sorted({word for name in names for word in name.split()})
    pieces: dict[str, Callable[[], str]] = {
        "short clauses": lambda: f"{pick(words)}.",
        "requests": lambda: f"the {pick(names)}, and also",
        "exclusions": lambda: f"not the {pick(names)}, I mean the {pick(words)} one.",
        "questions": lambda: f"How much was the {pick(names)}?",
        "exchanges": lambda: f"swap the {pick(names)} for {pick(_OPTIONS)} and",
        "names": lambda: pick(words),
        "misspelt names": lambda: "".join(c for c in pick(words) if chance.random() > 0.2) + "e",
        "numbers": lambda: str(chance.randrange(1, 600)),
        "spoken numbers": lambda: pick(("twelve", "fifty", "one", "hundred", "and", "oh", "five")),
        "sums and dates": lambda: f"${chance.randrange(10, 510)} on {chance.randrange(1, 28)} May,",
    }
    for kind, piece in pieces.items():
        yield kind, " ".join([asking, *(piece() for _ in range(most))])[:most]


def _days_ago(record: int) -> date:
    return date.today() - timedelta(1 + record % 25)  # noqa: DTZ011


def _shopper() -> Account:
    items = (
        Item(
            f"I{n}",
            f"WS-{20000 + n // 4}",
            f"P{n}",
            name,
            _OPTIONS[n % 9],
            Decimal(10 + n),
            "USD",
            _days_ago(n),
        )
        for n, name in enumerate(_PRODUCTS)
    )
    stock = (
        Variant(f"V{n}-{k}", f"P{n}", options, 5)
        for n, (k, options) in product(range(RECORDS), enumerate(_OPTIONS))
    )
    customer = Customer(f"C{SHOPPER}", "Asha", "Menon")
    return Account(customer, items=tuple(items), variants=tuple(stock))


def _cardholder() -> Account:
    card = Card("K1", "debit", "7319")
    charges = (
        Charge(f"T{n}", card, _days_ago(n), merchant, Decimal(10 + n), "USD")
        for n, merchant in enumerate(_MERCHANTS)
    )
    return Account(Customer(f"C{CARDHOLDER}", "Ravi", "Menon"), (card,), tuple(charges))


if __name__ == "__main__":
    asyncio.run(_measure(lambda case, seconds: print(f"{seconds:6.2f} s  {case}", flush=True)))

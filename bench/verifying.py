"""What other people's failed verifications cost a caller who is being verified."""

from __future__ import annotations

import random
from collections import defaultdict
from contextlib import closing
from statistics import median

from bench.deployment import Caller, Deployment, birth_date, deployed
from recourse.database import Database
from recourse.journal import Journal
from recourse.journal.lockouts import Keys
from recourse.journal.schema import SCHEMA
from recourse.settings import Settings
from recourse.understanding.identity.name_keys import keys_of

FAILURES, CALLS = 5000, 60


def among_failures() -> dict[str, float]:
    """A journal with no failures and one with thousands take turns, to meet the same noise."""
    chance = random.Random(1)
    seconds: dict[str, list[float]] = defaultdict(list)
    with deployed(CALLS) as quiet, deployed(CALLS) as besieged:
        _fail(besieged, [_made_up_name(chance) for _ in range(FAILURES)])
        for customer in range(CALLS):
            born, stranger = f"born {birth_date(customer):%d %B %Y}", _made_up_name(chance)
            for crowd, deployment in (("few", quiet), ("many", besieged)):
                for outcome, name, reply in (
                    ("verified", "Asha Menon", "Asha"),
                    ("mismatch", stranger, "match"),
                ):
                    with Caller(deployment.ports[0], None) as caller:
                        taken = caller.time(f"My name is {name}, {born}.", reply)
                    seconds[f"{outcome}_{crowd}"].append(taken)
    middle = {name: median(taken) for name, taken in seconds.items()}
    return {"verified_ms": middle["verified_few"] * 1000} | {
        f"{outcome}_many_over_few": middle[f"{outcome}_many"] / middle[f"{outcome}_few"]
        for outcome in ("verified", "mismatch")
    }


def _fail(deployment: Deployment, names: list[str]) -> None:
    with closing(Database.open(SCHEMA, deployment.state)) as database:
        lockouts = Journal(database, Settings()).lockouts
        for name in names:
            lockouts.judge("bank", name, name.__eq__, None, Keys(keys_of, (), ()))


def _made_up_name(chance: random.Random) -> str:
    def word() -> str:
        sounds = [chance.choice("bdfghjklmnprstvw") + chance.choice("aeiou") for _ in range(3)]
        return "".join(sounds) + chance.choice(["", "n", "l", "s", "th"])

    return f"{word()} {word()}".title()

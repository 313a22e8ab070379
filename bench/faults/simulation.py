"""Sets the real parts up once, and plays one seeded history after another on them."""

from __future__ import annotations

import math
import random
import traceback
from contextlib import ExitStack
from functools import partial

from bench.faults import mutations, promises, staff
from bench.faults.book import ACCOUNTS, TODAY
from bench.faults.callers import Callers
from bench.faults.dialogue import CONSENT_SECONDS
from bench.faults.network import Network
from bench.faults.server import Server
from bench.faults.stores import Cases, FaultyJournal
from bench.faults.world import World
from recourse.case_service.client import CaseClient
from recourse.channel.envelope import Sealer
from recourse.engine.domain import Domain
from recourse.journal import Journal, schema
from recourse.journal.reconciler import Reconciler
from recourse.project import PROJECT_ROOT
from recourse.runtime import Runtime
from recourse.settings import Settings

_NO_REAL_TIMEOUT = 3600


class Simulation:
    def __init__(self, without: str | None = None) -> None:
        window = math.inf if without == "consent-window" else CONSENT_SECONDS / 60
        self._without, self._settings = without, Settings(as_of=TODAY, consent_minutes=window)
        self._domain, self._sealer = Domain.load(PROJECT_ROOT / "domain"), Sealer("secret")
        loose = without == "unique-constraint"
        tables = mutations.tables_without_the_unique_constraint() if loose else schema.metadata
        self._database, self._cases, self._network = FaultyJournal(tables), Cases(), Network()
        self._client = CaseClient("http://localhost", "token", _NO_REAL_TIMEOUT, self._network)
        self._patches = ExitStack()
        if without in mutations.PATCHES:
            self._patches.enter_context(mutations.patched(without))

    def play(self, seed: int, *, narrate: bool = False) -> World:
        """The world as the history left it, with any broken promise in its evidence."""
        world = World(seed, narrate=narrate)
        self._cast(world, self._reset(world))
        finished = False
        while not finished:
            try:
                world.scheduler.run()
                finished = True
            except Exception as error:
                world.evidence.breach("unexpected_error", repr(error))
                world.note("error", traceback.format_exc(limit=-8))
                world.healed_at = world.now
        ending = self._ending(world)
        for check in promises.CHECKS:
            for how in check(ending):
                world.evidence.breach(check.__name__, how)
        return world

    def close(self) -> None:
        self._patches.close()
        self._client.close()
        self._database.close()
        self._cases.database.close()

    def _reset(self, world: World) -> Journal:
        self._database.reset(world)
        self._cases.reset()
        self._network.reset(world, Server(world, self._cases))
        journal = Journal(self._database, self._settings, lambda: world.scheduler.now)
        if self._without == "write-ahead":
            mutations.journal_after_sending(journal, self._database)
        if self._without == "key-reuse":
            mutations.new_key_for_each_resend(self._client)
        return journal

    def _cast(self, world: World, journal: Journal) -> None:
        luck, spawn = world.random, world.scheduler.spawn
        runtime = Runtime(self._settings, journal, self._client, self._sealer)
        callers = Callers(world, runtime, self._domain, self._cases)
        for number, wishes in enumerate(luck.choice(((1,), (3,), (4,), (1, 1), (2, 1), (2, 2)))):
            (customer_id,) = luck.choices(list(ACCOUNTS), (2, 1))
            after = luck.random() * luck.choice((0.01, 3))
            callers.start(f"{customer_id}-{number}", customer_id, wishes, after)
        for number in range(luck.randint(1, 3)):
            reconciler = Reconciler(journal, self._client, random.Random(luck.random()))
            work = partial(staff.reconcile, world, reconciler, self._database)
            spawn(f"reconciler-{number}", work, luck.random())
        if world.chance(0.2):
            resend = partial(staff.resend_from_the_desk, world, journal, self._client)
            spawn("desk", resend, luck.uniform(0, 6))
        if world.chance(0.25):
            spawn("warehouse", partial(staff.move_a_case, world, self._cases), luck.uniform(0, 4))
        spawn("world", partial(_heal, world, callers), world.outages_end)

    def _ending(self, world: World) -> promises.Ending:
        rows = self._database.rows
        attempts = {
            digest: (state, reference)
            for digest, state, reference in rows("SELECT digest, state, reference FROM attempts")
        }
        tickets: dict[str, list[str]] = {}
        for digest, resolved_at in rows("SELECT digest, resolved_at FROM tickets"):
            tickets.setdefault(digest, []).append("open" if resolved_at is None else "resolved")
        spent, cases = dict(rows("SELECT consent_id, digest FROM attempts")), self._cases.all()
        return promises.Ending(world.evidence, world.events, cases, attempts, tickets, spent)


def _heal(world: World, callers: Callers) -> None:
    """Faults go on for a while after the last call, and then stop for good."""
    while callers.busy and world.healed_at is None:
        world.scheduler.sleep(1)
    world.scheduler.sleep(world.random.uniform(0, 4))
    world.healed_at = world.now
    world.note("healed")

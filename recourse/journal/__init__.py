"""The assistant's own store, apart from the case service, so it works while that is down."""

from __future__ import annotations

import time
from collections.abc import Callable

from recourse.database import Database
from recourse.journal.attempts import Attempts
from recourse.journal.conversations import Conversations
from recourse.journal.help_page import HelpPage
from recourse.journal.lockouts import Lockouts
from recourse.journal.outbox import Outbox
from recourse.journal.tickets import Tickets
from recourse.journal.unanswered import Unanswered
from recourse.settings import Settings


class Journal:
    def __init__(
        self, database: Database, settings: Settings, clock: Callable[[], float] = time.time
    ) -> None:
        self.database, self.settings, self.clock = database, settings, clock
        self.outbox = Outbox(database, clock, enabled=settings.webhook_url is not None)
        self.tickets = Tickets(database, settings, clock, self.outbox)
        self.attempts = Attempts(database, settings.policy, clock, self.tickets, self.outbox)
        self.lockouts = Lockouts(database, settings, clock)
        self.conversations = Conversations(database, clock)
        self.help_page = HelpPage(database, in_demo=settings.demo)
        self.unanswered = Unanswered(database, clock)

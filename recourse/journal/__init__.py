"""The assistant's own store, apart from the case service, so it works while that is down."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

from recourse.database import Database
from recourse.journal.attachments import Attachments
from recourse.journal.attempts import Attempts
from recourse.journal.codes import Codes
from recourse.journal.conversations import Conversations
from recourse.journal.correspondence import Correspondence
from recourse.journal.deadlines import next_deadline
from recourse.journal.followed import FollowedCases
from recourse.journal.help_page import HelpPage
from recourse.journal.lockouts import Lockouts
from recourse.journal.news import News
from recourse.journal.outbox import Outbox
from recourse.journal.tallies import Tallies
from recourse.journal.tickets import Tickets
from recourse.journal.unanswered import Unanswered
from recourse.settings import Settings


class Journal:
    def __init__(
        self, database: Database, settings: Settings, clock: Callable[[], float] = time.time
    ) -> None:
        self.database, self.settings, self.clock = database, settings, clock
        self.outbox = Outbox(database, clock, enabled=settings.webhook_url is not None)
        self.mail = Outbox(database, clock, enabled=settings.sends_email, channel="mail")
        self.texts = Outbox(database, clock, enabled=bool(settings.sms_from), channel="sms")
        self.tallies, self.news = Tallies(database, settings.desk_week, clock), News(database)
        self.tickets = Tickets(
            database, settings, clock, self.outbox, self.tallies, partial(next_deadline, settings)
        )
        self.correspondence = Correspondence(database, clock, self.tickets, self.news, self.mail)
        self.followed = FollowedCases(
            database, settings, clock, self.news, self.mail, self.tallies, self.tickets
        )
        self.attempts = Attempts(
            database, settings.policy, clock, self.tickets, self.outbox, self.mail, self.followed
        )
        self.codes = Codes(database, settings.customer_secret or "", clock, self.mail)
        self.attachments = Attachments(database, clock)
        self.lockouts = Lockouts(database, settings, clock)
        self.conversations = Conversations(database, clock, self.tallies)
        self.help_page = HelpPage(database, in_demo=settings.demo)
        self.unanswered = Unanswered(database, clock)

"""The work that goes on between turns: reconciling, watching, sending, indexing and retention."""

from __future__ import annotations

import logging
import random
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec

from recourse.background import Job, repeating
from recourse.journal import retention, search, watcher
from recourse.journal.reconciler import Reconciler
from recourse.journal.webhook import Webhook
from recourse.outbound import UnusableNetwork
from recourse.runtime import Runtime

log = logging.getLogger(__name__)

RECONCILERS = 4
SWEEP_SECONDS = 300


@contextmanager
def running(runtime: Runtime) -> Iterator[None]:
    """On the way out, each worker finishes the step that it is in."""
    journal, settings = runtime.journal, runtime.settings
    reconciler = Reconciler(journal, runtime.cases, random.Random())
    jobs: list[Job] = [(reconciler.step, 0.5)] * RECONCILERS
    jobs.append((lambda: retention.sweep(journal), SWEEP_SECONDS))
    jobs.append((lambda: watcher.watch(journal, runtime.cases), 5))
    jobs.append((lambda: search.catch_up(journal.database), 5))
    jobs.append((journal.tickets.reschedule, 86400))
    if settings.sends_email:
        from recourse.mail.mailer import Mailer

        jobs.append((Mailer(runtime).step, 0.5))
    if settings.sms_from and find_spec("twilio"):  # Without it, this process takes no calls.
        from recourse.phone.texts import Texter

        jobs.append((Texter(journal).step, 0.5))
    with ExitStack() as stack:
        if settings.webhook_url:
            try:
                webhook = Webhook(journal, settings.webhook_url, settings.webhook_secret or "")
            except UnusableNetwork as error:
                log.error("webhook off, and its events kept", extra={"cause": str(error)})
            else:
                jobs.append((stack.enter_context(closing(webhook)).step, 0.5))
        with repeating(jobs):
            yield

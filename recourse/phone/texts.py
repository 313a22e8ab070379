"""Sends the outbox's text messages.

Twilio takes no idempotency key. So each try first asks Twilio whether the message is there, which
also catches one that was queued twice.
"""

from __future__ import annotations

import logging
from datetime import UTC, datetime, timedelta

from twilio.base.exceptions import TwilioException, TwilioRestException
from twilio.http.http_client import TwilioHttpClient
from twilio.rest import Client

from recourse.engine.domain import domain_for
from recourse.journal import Journal
from recourse.journal.outbox import Claim, backoff

log = logging.getLogger(__name__)
# The library logs each request's address at INFO, and that holds the caller's number.
logging.getLogger("twilio").setLevel(logging.WARNING)

# Two requests must fit in the outbox's claim.
TIMEOUT_SECONDS = 6
# Long enough for a message whose reply was lost to show in Twilio's list.
SETTLE_SECONDS = 60
GIVE_UP_SECONDS = 3600
_CLOCK_SKEW = timedelta(minutes=5)
_LISTED = 20


class Texter:
    """Any number may run at once: each claims a message before it sends it."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._settings = journal, journal.settings
        self._domain = domain_for(self._settings)
        credentials = self._settings.twilio_account_sid, self._settings.twilio_auth_token
        client = Client(*credentials, http_client=TwilioHttpClient(timeout=TIMEOUT_SECONDS))
        client.api.base_url = self._settings.twilio_url
        self._messages = client.messages

    def step(self) -> bool:
        """Works on one message that is due. False if there was none."""
        if (claim := self._journal.texts.claim_due()) is None:
            return False
        facts = {"event_id": claim.event["id"], "tries": claim.tries}
        try:
            outcome = self._send(claim)
        except (TwilioException, OSError, ValueError) as error:
            log.warning("text not sent", extra=facts | {"cause": _cause(error)})
            if not _is_about_the_message(error):
                self._journal.texts.defer(claim, max(SETTLE_SECONDS, backoff(claim.tries)))
                return True
            outcome = "refused"
        self._journal.texts.finish(claim)
        log.info("text done", extra=facts | {"outcome": outcome})
        return True

    def _send(self, claim: Claim) -> str:
        if self._journal.clock() - claim.event["at"] > GIVE_UP_SECONDS:
            return "given_up"
        to, references = (claim.event["data"][name] for name in ("to", "references"))
        about = {"brands": self._settings.brands, "references": references.split()}
        body = self._domain.say("utter_text_message", **about)
        if self._is_listed(to, references.split()[0], claim.event["at"]):
            return "found"
        self._messages.create(to=to, from_=self._settings.sms_from, body=body)
        return "sent"

    def _is_listed(self, to: str, reference: str, asked_at: float) -> bool:
        """An account may redact its messages, and then any recent one is taken for this."""
        since = datetime.fromtimestamp(asked_at, UTC) - _CLOCK_SKEW
        latest = self._messages.list(to=to, from_=self._settings.sms_from, limit=_LISTED)
        return any(m.date_created >= since and reference in (m.body or reference) for m in latest)


def _is_about_the_message(error: Exception) -> bool:
    """Such as a landline, or a country that the account may not text. No retry mends that."""
    return isinstance(error, TwilioRestException) and error.status == 400


def _cause(error: Exception) -> str:
    """An error's own text holds the number."""
    if isinstance(error, TwilioRestException):
        return f"HTTP {error.status}, Twilio's error {error.code}"
    return type(error).__name__

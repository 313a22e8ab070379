"""Sends the outbox's email, at least once. A repeat has the same Message-ID."""

from __future__ import annotations

import logging
from datetime import UTC, datetime
from email.message import EmailMessage
from email.policy import SMTP
from functools import cached_property

from recourse.addresses import is_an_address, mailbox
from recourse.engine.domain import domain_for
from recourse.errors import ServiceUnavailable
from recourse.journal.outbox import Claim, backoff
from recourse.journal.tickets import ASSISTANT, Note
from recourse.mail.letters import Letter, Letters
from recourse.mail.smtp import MailNotTaken, connected
from recourse.runtime import Runtime

log = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 600
# A server that is set up wrongly refuses every address, so even a refusal is tried for this long.
REFUSED_FOR_SECONDS = 3 * 86400
_SEVEN_BIT = SMTP.clone(cte_type="7bit")


class Mailer:
    """Any number may run at once: each claims an email before it sends it."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._journal = runtime, runtime.journal
        self._url = runtime.settings.smtp_url
        self._sender = mailbox(runtime.settings.mail_from or "")

    def step(self) -> bool:
        """Works on one email that is due. False if there was none."""
        if (claim := self._journal.mail.claim_due()) is None:
            return False
        facts = {"event_id": claim.event["id"], "type": claim.event["type"], "tries": claim.tries}
        letter = None
        try:
            letter = self._letters.about(claim.event)
            outcome = self._send(claim, letter) if letter else "not_needed"
        except (MailNotTaken, ServiceUnavailable) as error:
            log.warning("email not sent", extra=facts | {"cause": str(error)})
            is_refused = isinstance(error, MailNotTaken) and error.is_refusal
            if is_refused:
                self._note(claim, letter, "email_refused")
            if not is_refused or self._journal.clock() - claim.event["at"] < REFUSED_FOR_SECONDS:
                self._journal.mail.defer(claim, min(backoff(claim.tries), LONGEST_WAIT_SECONDS))
                return True
            outcome = "email_refused"
        self._note(claim, letter, outcome)
        self._journal.mail.finish(claim)
        log.info("email done", extra=facts | {"outcome": outcome})
        return True

    @cached_property
    def _letters(self) -> Letters:
        return Letters(self._runtime, domain_for(self._runtime.settings))

    def _send(self, claim: Claim, letter: Letter) -> str:
        if not (letter.to and is_an_address(letter.to)):
            return "not_emailed"
        message = EmailMessage(_SEVEN_BIT)
        message["From"], message["To"] = self._sender, mailbox(letter.to)
        message["Subject"] = " ".join(letter.subject.split())
        message["Date"] = datetime.fromtimestamp(claim.event["at"], UTC)
        message["Message-ID"] = f"<{claim.event['id'].lower()}@{self._sender.domain}>"
        message["Auto-Submitted"] = "auto-generated"
        message.set_content("\n\n".join(letter.paragraphs))
        with connected(self._url or "") as server:
            server.send_message(message)
        return "emailed"

    def _note(self, claim: Claim, letter: Letter | None, act: str) -> None:
        if letter and letter.ticket:
            once = f"{act}:{claim.event['id']}"
            self._journal.tickets.add_note(
                letter.ticket, Note(ASSISTANT, act, letter.to or "", once=once)
            )

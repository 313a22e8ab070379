"""An outbox event as a letter. The event holds only ids, so the words are what is true now."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lib.policy import Line
from lib.records import Account, Case, Customer
from recourse.engine.domain import Domain
from recourse.errors import ServiceUnavailable
from recourse.journal import codes
from recourse.journal.attempt import Attempt
from recourse.journal.retention import ERASED
from recourse.runtime import Runtime
from recourse.telling import Teller


@dataclass(frozen=True)
class Letter:
    """With no address in `to`, it cannot be sent. `ticket` is where that, or its sending, shows."""

    to: str | None
    subject: str
    paragraphs: Sequence[str]
    ticket: str | None = None


class Letters:
    def __init__(self, runtime: Runtime, domain: Domain) -> None:
        self._journal = runtime.journal
        self._cases = runtime.cases
        self._settings = runtime.settings
        self._domain, self._teller = domain, Teller(runtime.settings)

    def about(self, event: Mapping[str, Any]) -> Letter | None:
        """None if there is no longer anything to say. May raise ServiceUnavailable."""
        writers = {"filings": self._filings, "case": self._case, "code": self._code}
        return writers.get(event["type"], self._from_staff)(event["data"])

    def _filings(self, data: Mapping[str, Any]) -> Letter | None:
        found = filter(None, map(self._journal.attempts.get, data["members"]))
        attempts = [attempt for attempt in found if attempt.authority.read_back != ERASED]
        if not attempts or not (account := self._cases.account(attempts[0].filing.customer_id)):
            return None
        attempts.sort(key=lambda attempt: attempt.created_at)
        line = attempts[0].filing.kind.line
        references = [a.reference for a in attempts if a.reference]
        paragraphs = [text for attempt in attempts for text in self._outcome(attempt, account)]
        subject = "utter_mail_receipt_subject" if references else "utter_mail_refusal_subject"
        title = self._domain.say(subject, brand=self._settings.brand(line), references=references)
        return self._letter(account.customer, line, title, paragraphs, next(iter(references), ""))

    def _outcome(self, attempt: Attempt, account: Account) -> Iterator[str]:
        tell, filing = self._domain.tell, attempt.filing
        if attempt.state == "refused":
            yield " ".join(tell(self._teller.late_refusal(attempt, self._domain.responses)))
            return
        case = _shown(account, attempt.reference)
        subject = self._teller.subject(account, case.kind, case.subject_id)
        yield from tell(
            self._teller.case(case, account, subject or attempt.authority.subject_label)
        )
        if filing.kind.name == "dispute" and case.status == "open":
            yield self._domain.say("utter_mail_statement", words=filing.payload["statement"])
            noticed = filing.reported_at.date() if filing.reported_at else case.filed_on
            yield from tell(
                self._teller.notices([*filter(None, [attempt.authority.card_kind])], noticed)
            )

    def _case(self, data: Mapping[str, Any]) -> Letter | None:
        if not (account := self._cases.account(data["customer_id"])):
            return None
        case = _shown(account, data["reference"])
        paragraphs = self._domain.tell(self._teller.status(case, account))
        title = self._update_on(case.line, case.reference)
        return self._letter(account.customer, case.line, title, paragraphs, case.reference)

    def _from_staff(self, data: Mapping[str, Any]) -> Letter | None:
        note = self._journal.correspondence.note(data["note"])
        ticket = self._journal.tickets.get(note.ticket) if note and note.text != ERASED else None
        if note is None or ticket is None:
            return None
        account = self._cases.account(ticket.customer_id) if ticket.customer_id else None
        to = account.customer if account else None
        say = self._domain.say
        reference = ticket.reference
        paragraphs = [say("utter_mail_reply", name=note.author, reference=reference), note.text]
        if account and data["subject_id"]:
            made = self._teller.exception(account, ticket.line, data["subject_id"])
            if not (paragraphs := self._domain.tell(made)):
                return None
        if to is None or not to.email:
            # Anyone can type an address, so it is never sent what is said to a known customer.
            to = Customer("", "", "", dict(enumerate(ticket.addresses)).get(data["address"]))
            if ticket.customer_id:
                paragraphs = [say("utter_mail_reply_waits", reference=reference)]
        title = self._update_on(ticket.line, reference)
        return self._letter(to, ticket.line, title, paragraphs, reference, ticket=reference)

    def _code(self, data: Mapping[str, Any]) -> Letter | None:
        sent = self._journal.codes.get(data["id"])
        if not (sent and sent.customer_id and sent.is_live(self._journal.clock())):
            return None
        if not (account := self._cases.account(sent.customer_id)):
            return None
        line: Line = "shop" if sent.line == "shop" else "bank"
        title = self._domain.say("utter_mail_code_subject", brand=self._settings.brand(line))
        about = {"code": self._journal.codes.digits(sent), "minutes": codes.MINUTES}
        return self._letter(
            account.customer, line, title, [self._domain.say("utter_mail_code", **about)]
        )

    def _update_on(self, line: Line, reference: str) -> str:
        brand = self._settings.brand(line)
        return self._domain.say("utter_mail_update_subject", brand=brand, reference=reference)

    def _letter(
        self,
        to: Customer,
        line: Line,
        subject: str,
        body: Sequence[str],
        reference: str = "",
        ticket: str | None = None,
    ) -> Letter:
        say, url = self._domain.say, self._settings.chat_url or ""
        paragraphs = [say("utter_mail_greeting", first_name=to.first_name), *body]
        if reference:
            paragraphs.append(say("utter_mail_how_to_answer", reference=reference, url=url))
        signature = say("utter_mail_signature", brand=self._settings.brand(line))
        return Letter(to.email, subject, [*paragraphs, signature], ticket)


def _shown(account: Account, reference: str | None) -> Case:
    if case := account.case(reference):
        return case
    raise ServiceUnavailable("the account does not show the case yet")

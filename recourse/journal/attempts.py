"""Filing attempts: committed, with their whole payload, before anything is sent."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

from lib.filing import Answer, Filing, submission_digest, submission_key
from lib.kinds import KINDS
from lib.policy import Policy
from recourse.case_service.client import Exchange
from recourse.database import Database
from recourse.errors import CommitUnknown, StoreUnavailable
from recourse.journal.attempt import (
    CLAIM_SECONDS,
    EXPLAINED_REFUSALS,
    Attempt,
    Authority,
    from_row,
    to_row,
)
from recourse.journal.followed import FollowedCases
from recourse.journal.outbox import Outbox
from recourse.journal.schema import attempts, exchanges, tickets
from recourse.journal.tickets import ASSISTANT, Note, Ticket, Tickets

FIRST_CHECK_SECONDS = 0.5
NEEDS_STAFF = "needs_staff"

Consented = tuple[Filing, Authority]

_c = attempts.c
_OWN = sa.select(attempts).where(_c.customer_id == sa.bindparam("customer_id"))
_BY_DIGEST = sa.select(attempts).where(_c.digest == sa.bindparam("digest"))
_BY_KEY = _OWN.where(_c.key == sa.bindparam("key"))
_BY_CONSENT = _OWN.where(_c.consent_id == sa.bindparam("consent_id"))
_LIVE = _OWN.where(_c.live_subject == sa.bindparam("live_subject"))
_UNFINISHED = _OWN.where(_c.live_subject.is_not(None) | ~_c.told).order_by(_c.created_at)
_UNHEARD = (
    sa.select(attempts)
    .where(
        (_c.conversation_id == sa.bindparam("conversation_id"))
        | (_c.customer_id == sa.bindparam("customer_id")),
        ~_c.told,
        _c.state != "pending",
        sa.exists().where(tickets.c.digest == _c.digest),
    )
    .order_by(_c.created_at)
)
_EARLIER = sa.select(sa.func.count()).where(
    _c.customer_id == sa.bindparam("customer_id"), _c.subject_id == sa.bindparam("subject_id")
)
_CHANGES = _OWN.where(
    _c.subject_id == sa.bindparam("subject_id"),
    sa.or_(
        *(_c.kind == name for name, kind in KINDS.items() if kind.amends and not kind.annotates)
    ),
    _c.state != "refused",
)
_NOW = sa.bindparam("now", type_=sa.Float)
_IS_DUE = (_c.due_at <= _NOW) & (_c.not_before <= _NOW)
_DUE = sa.select(_c.digest).where(_IS_DUE).order_by(_c.due_at).limit(8)
_UPDATE = attempts.update().where(_c.digest == sa.bindparam("of"))
_UPDATE_PENDING = _UPDATE.where(_c.state == "pending")
_SOON = sa.bindparam("soon", type_=sa.Float)
# Never later than it was, or a caller who keeps asking would keep the reconciler away.
_HASTEN = _UPDATE_PENDING.values(
    due_at=sa.case((_c.held | (_c.due_at < _SOON), _c.due_at), else_=_SOON)
)
_UPDATE_HELD = _UPDATE_PENDING.where(_c.held)
_CLAIM = _UPDATE.where(_IS_DUE).returning(attempts)
_WAIT_LONGER = _UPDATE.where(_c.not_before < sa.bindparam("until")).values(
    not_before=sa.bindparam("until")
)
_RELEASE = attempts.update().where(_c.reference == sa.bindparam("of")).values(live_subject=None)
_EVER_TICKETED = sa.select(sa.exists().where(tickets.c.digest == sa.bindparam("digest")))
_INSERT, _INSERT_EXCHANGE = attempts.insert(), exchanges.insert()


class Attempts:
    def __init__(
        self,
        database: Database,
        policy: Policy,
        clock: Callable[[], float],
        desk: Tickets,
        outbox: Outbox,
        mail: Outbox,
        followed: FollowedCases,
    ) -> None:
        self._database, self._policy, self._clock = database, policy, clock
        self._tickets, self._outbox, self._mail, self._followed = desk, outbox, mail, followed

    def begin(self, filing: Filing, authority: Authority) -> tuple[Attempt, bool]:
        """Journals a new attempt and spends its consent, or finds the one that is in the way.

        The unique constraints decide, so it holds between any number of processes.
        After `CommitUnknown` it may yet be filed; after any other error, it will not be.
        """
        return self.begin_all([(filing, authority)])[0]

    def begin_all(self, group: Sequence[Consented]) -> list[tuple[Attempt, bool]]:
        """As `begin`, in one transaction, so that a crash leaves all of a group or none."""
        try:
            return self._insert_or_find(group)
        except CommitUnknown as doubt:
            try:
                return self._insert_or_find(group)
            except StoreUnavailable:
                raise doubt from None

    def get(self, digest: str) -> Attempt | None:
        return self._one(_BY_DIGEST, digest=digest)

    def find(self, customer_id: str, key: str) -> Attempt | None:
        return self._one(_BY_KEY, customer_id=customer_id, key=key)

    def unfinished(self, customer_id: str) -> list[Attempt]:
        """Those that are live, or whose outcome the customer has not heard. Oldest first."""
        with self._database.read() as connection:
            return list(
                map(from_row, connection.execute(_UNFINISHED, {"customer_id": customer_id}))
            )

    def settled_unheard(self, conversation_id: str, signed_in: str | None) -> list[Attempt]:
        """This conversation's or this customer's, which were left pending and have ended."""
        with self._database.read() as connection:
            whose = {"conversation_id": conversation_id, "customer_id": signed_in}
            return list(map(from_row, connection.execute(_UNHEARD, whose)))

    def mark_told_in(self, connection: sa.Connection, attempt: Attempt) -> bool:
        """False if it has just been told elsewhere."""
        told = {"of": attempt.digest, "told": True}
        return bool(connection.execute(_UPDATE.where(~_c.told), told).rowcount)

    def changes_to(self, filing: Filing) -> list[Attempt]:
        """The amendments and withdrawals about the same subject, apart from refused ones."""
        about = {"customer_id": filing.customer_id, "subject_id": filing.subject_id}
        with self._database.read() as connection:
            return list(map(from_row, connection.execute(_CHANGES, about)))

    def record(self, attempt: Attempt, operation: str, exchange: Exchange, actor: str) -> bool:
        """Logs a write or lookup. True if its answer is what settled the attempt."""
        answer, now = exchange.answer, self._clock()
        entry = {"digest": attempt.digest, "at": now, "actor": actor, "operation": operation}
        outcome = NEEDS_STAFF if exchange.needs_staff else answer.status
        with self._database.write(lock=attempt.matter().key) as connection:
            connection.execute(
                _INSERT_EXCHANGE, entry | {"outcome": outcome, "detail": exchange.detail}
            )
            if exchange.retry_after:
                wait = {"of": attempt.digest, "until": now + exchange.retry_after}
                connection.execute(_WAIT_LONGER, wait)
            definite = answer.status in ("recorded", "refused")
            settled = definite and self._settle(connection, attempt, answer, actor)
            if answer.case and not answer.case.live:
                connection.execute(_RELEASE, {"of": answer.case.reference})
        return settled

    def route(self, attempt: Attempt, reason: str) -> Ticket | None:
        """Hands a pending attempt to the desk and the reconciler. None if it has just settled."""
        matter = attempt.matter()
        with self._database.write(lock=matter.key) as connection:
            soon = {"of": attempt.digest, "soon": self._clock() + FIRST_CHECK_SECONDS}
            if not connection.execute(_HASTEN, soon).rowcount:
                return None
            note = Note(ASSISTANT, "opened", f"Not confirmed: {reason.replace('_', ' ')}.")
            return self._tickets.open_in(connection, matter, note, needs_person=False)

    def approve(self, attempt: Attempt, actor: str) -> bool:
        """Lets a held attempt be sent. False if a colleague has decided it already."""
        matter = attempt.matter()
        with self._database.write(lock=matter.key) as connection:
            freed = {"of": attempt.digest, "held": False, "due_at": self._clock() + CLAIM_SECONDS}
            if not connection.execute(_UPDATE_HELD, freed).rowcount:
                return False
            self._tickets.decide_in(connection, matter.key, Note(actor, "approved", ""))
        return True

    def decline(self, attempt: Attempt, actor: str, why: str) -> bool:
        """Ends a held attempt unsent. The customer hears of it on their next contact."""
        matter = attempt.matter()
        with self._database.write(lock=matter.key) as connection:
            if not connection.execute(_UPDATE_HELD, {"of": attempt.digest, "held": False}).rowcount:
                return False
            self._mark_settled(connection, attempt, Answer("refused", reason="not_approved"), actor)
            self._tickets.decide_in(connection, matter.key, Note(actor, "declined", why))
            self._tickets.close_in(connection, matter.key, Note(actor, "resolved", "Not approved."))
        return True

    def claim_due(self) -> Attempt | None:
        with self._database.read() as connection:
            due = connection.scalars(_DUE, {"now": self._clock()}).all()
        for digest in due:
            # The time and the row are taken afresh, since the wait for the database may be long.
            with self._database.write() as connection:
                now = self._clock()
                claim = {"of": digest, "now": now, "due_at": now + CLAIM_SECONDS}
                if row := connection.execute(_CLAIM, claim).first():
                    return from_row(row)
        return None

    def defer(self, attempt: Attempt, seconds: float, actor: str) -> None:
        """Gives a claim back. An attempt that a crash left without a ticket gets one here."""
        matter = attempt.matter()
        with self._database.write(lock=matter.key) as connection:
            due_at = self._clock() + seconds
            later = {"of": attempt.digest, "due_at": due_at, "checks": attempt.checks + 1}
            pending = connection.execute(_UPDATE_PENDING, later).rowcount
            if pending and not connection.scalar(_EVER_TICKETED, {"digest": attempt.digest}):
                note = Note(actor, "opened", "Not confirmed, and the conversation did not finish.")
                self._tickets.open_in(connection, matter, note, needs_person=False)

    def release(self, references: Collection[str]) -> None:
        """Frees the subjects of cases that the service shows as withdrawn."""
        if references:
            with self._database.write() as connection:
                connection.execute(_RELEASE, [{"of": reference} for reference in references])

    def mark_told(self, attempt: Attempt, *others: Attempt) -> None:
        told = [{"of": each.digest, "told": True} for each in (attempt, *others)]
        with self._database.write() as connection:
            connection.execute(_UPDATE, told)

    def backlog(self) -> tuple[int, float]:
        """How many attempts are pending, and the age of the oldest in seconds."""
        query = sa.select(sa.func.count(), sa.func.min(_c.created_at)).where(_c.due_at >= 0)
        with self._database.read() as connection:
            count, oldest = connection.execute(query).one()
        return count, self._clock() - oldest if count else 0

    def _insert_or_find(self, group: Sequence[Consented]) -> list[tuple[Attempt, bool]]:
        found: dict[int, Attempt] = {}
        collisions = 0
        while True:
            free = {at: member for at, member in enumerate(group) if at not in found}
            try:
                new = dict(zip(free, self._insert([*free.values()], collisions), strict=True))
                return [(new.get(at) or found[at], at in new) for at in range(len(group))]
            except IntegrityError:
                in_the_way = {at: a for at, member in free.items() if (a := self._rival(*member))}
                found |= in_the_way
                if not in_the_way and (collisions := collisions + 1) > 100:
                    raise

    def _rival(self, filing: Filing, authority: Authority) -> Attempt | None:
        whose = {"customer_id": filing.customer_id}
        spent = self._one(_BY_CONSENT, consent_id=authority.consent_id, **whose)
        return spent or self._one(_LIVE, live_subject=filing.place, **whose)

    def _insert(self, group: Sequence[Consented], collisions: int) -> list[Attempt]:
        if not group:
            return []
        with self._database.write() as connection:
            # In one order, so that two groups with the same members cannot deadlock.
            by_place = sorted(group, key=lambda member: member[0].place)
            made = {f.place: self._insert_in(connection, f, by, collisions) for f, by in by_place}
        return [made[filing.place] for filing, _ in group]

    def _insert_in(
        self, connection: sa.Connection, filing: Filing, authority: Authority, collisions: int
    ) -> Attempt:
        about = {"customer_id": filing.customer_id, "subject_id": filing.subject_id}
        digest = submission_digest(filing, (connection.scalar(_EARLIER, about) or 0) + collisions)
        key = submission_key(filing.kind, digest, self._policy)
        attempt = Attempt(digest, key, filing, authority, self._clock())
        connection.execute(_INSERT, to_row(attempt))
        if authority.held:
            note = Note(ASSISTANT, "opened", "Its value needs a person's approval.")
            self._tickets.open_in(connection, attempt.matter("approval"), note, needs_person=True)
        return attempt

    def _settle(
        self, connection: sa.Connection, attempt: Attempt, answer: Answer, actor: str
    ) -> bool:
        if not self._mark_settled(connection, attempt, answer, actor):
            return False
        matter = attempt.matter("refused_filing")
        # Nobody may be there to hear that a note was refused.
        is_heard = actor == ASSISTANT and not attempt.filing.kind.annotates
        explained = is_heard and answer.reason in EXPLAINED_REFUSALS
        if answer.status == "recorded":
            note = Note(actor, "resolved", f"Recorded as {answer.case and answer.case.reference}.")
            if excepted_on := attempt.filing.payload.get("exception"):
                self._tickets.note_in(connection, excepted_on, Note(actor, "note", note.text))
            self._tickets.close_in(connection, matter.key, note)
        elif not explained or self._tickets.is_open_in(connection, matter.key):
            # Only a refusal that is explained to the customer at once leaves nothing for a person.
            note = Note(actor, "refused", f"The case service refused it: {answer.reason}.")
            self._tickets.open_in(connection, matter, note, needs_person=True)
        return True

    def _mark_settled(
        self, connection: sa.Connection, attempt: Attempt, answer: Answer, actor: str
    ) -> bool:
        filing, recorded = attempt.filing, answer.status == "recorded"
        reference = answer.case.reference if answer.case and recorded else None
        stays_live = recorded and not filing.kind.amends
        settled = {
            "of": attempt.digest,
            "state": answer.status,
            "reference": reference,
            "refusal": answer.reason,
            "due_at": None,
            "searchable": False,
            "live_subject": filing.place if stays_live else None,
        }
        if not connection.execute(_UPDATE_PENDING, settled).rowcount:
            return False
        # A receiver that counts `filing.recorded` must not count a case again for each note.
        self._outbox.add(
            connection,
            f"{'note' if filing.kind.annotates else 'filing'}.{answer.status}",
            attempt.digest,
            key=attempt.key,
            filing=filing.kind.name,
            customer_id=filing.customer_id,
            subject_id=filing.subject_id,
            reference=reference,
            reason=answer.reason,
        )
        if recorded and answer.case and filing.kind.annotates:
            self._followed.seen_in(connection, answer.case)
        elif recorded and answer.case:
            label = None if filing.kind.amends else attempt.authority.subject_label
            self._followed.filed_in(connection, answer.case, label)
        if not filing.kind.annotates and (recorded or actor != ASSISTANT):
            one_yes = f"{filing.conversation_id}|{attempt.authority.read_back}"
            self._mail.gather(connection, "filings", attempt.digest, one_yes)
        return True

    def _one(self, query: sa.Select[Any], **values: str) -> Attempt | None:
        with self._database.read() as connection:
            row = connection.execute(query, values).first()
        return from_row(row) if row else None

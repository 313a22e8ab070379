"""A verified caller's own records, for a reader. It runs before any action has seen the message."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from lib.policy import Line
from lib.records import Account
from recourse.case_service.client import CaseClient
from recourse.channel.envelope import Sealer
from recourse.channel.identity import Identity, identity_on, verified_on
from recourse.settings import Settings
from recourse.understanding import topics
from recourse.understanding.redaction.pieces import redact
from recourse.understanding.values import order_numbers


@dataclass(frozen=True)
class Arrival:
    """A new message. `earlier` has the time and the text of each of the caller's before it."""

    conversation_id: str
    text: str
    metadata: Mapping[str, Any] | None
    slots: Mapping[str, Any]
    flow: str | None
    earlier: Sequence[tuple[float, str]]


@dataclass(frozen=True)
class OwnRecords:
    settings: Settings
    cases: CaseClient
    sealer: Sealer
    clock: Callable[[], float]

    def fetch(self, arrival: Arrival) -> Account | None:
        """One customer's, with those in hand first and then the newest. It blocks.

        A request under way needs its own line's identity: the other's may be another customer.
        """
        signed_in = self.sealer.open(arrival.conversation_id, arrival.metadata).customer_id
        slots, lines = self._standing(arrival), self.settings.open_lines
        known = {line: identity_on(line, self.settings, signed_in, slots) for line in lines}
        line = topics.line_of(arrival.flow)
        lately = known.get((slots.get("focus") or {}).get("line", ""))
        who = known.get(line) if line else lately or next(filter(None, known.values()), None)
        account = self.cases.account(who.customer_id) if who else None
        if who is None or account is None:
            return None
        theirs = [line for line in lines if known[line] == who]
        return _in_order(_of_lines(who.share_of(account), theirs), _in_hand(slots))

    def _standing(self, arrival: Arrival) -> Mapping[str, Any]:
        """The slots, less any verification that the next action will end."""
        slots, settings = dict(arrival.slots), self.settings
        for line in settings.open_lines:
            if (known := verified_on(line, arrival.slots)) is None:
                continue
            if self._is_disclaimed(known, arrival, slots[f"{line}_claim"]["after"]):
                return {}
            moved_on = known.is_for_none_of(order_numbers(arrival.text))
            if moved_on or known.has_expired(settings, self.clock()):
                slots[f"{line}_identity"] = None
        return slots

    def _is_disclaimed(self, known: Identity, arrival: Arrival, after: float) -> bool:
        # Text typed into Rasa's Inspector has passed no channel of ours.
        today, day_first = self.settings.now().date(), self.settings.day_first
        since = [arrival.text, *(text for at, text in arrival.earlier if at > after)]
        return any(known.is_disclaimed_in(redact(t, (), "", today, day_first).text) for t in since)


def _of_lines(account: Account, lines: Sequence[Line]) -> Account:
    if "bank" not in lines:
        account = replace(account, cards=(), charges=())
    if "shop" not in lines:
        account = replace(account, items=(), variants=())
    cases = (c for c in account.cases if ("shop" if c.kind == "return" else "bank") in lines)
    return replace(account, cases=tuple(cases))


def _in_hand(slots: Mapping[str, Any]) -> set[str]:
    wishes = [wish for name, wish in slots.items() if name.endswith("_wish") and wish]
    wishes.append((slots.get("set_aside") or {}).get("wish") or {})
    ids = {i for wish in wishes for key in ("shortlist", "listed") for i in wish.get(key, ())}
    return ids | {(slots.get("focus") or {}).get("subject_id", "")}


def _in_order(account: Account, in_hand: set[str]) -> Account:
    charges = sorted(account.charges, key=lambda c: (c.transaction_id in in_hand, c.date))
    items = sorted(account.items, key=lambda i: (i.item_id in in_hand, i.delivered_on or date.max))
    return replace(account, charges=(*reversed(charges),), items=(*reversed(items),))

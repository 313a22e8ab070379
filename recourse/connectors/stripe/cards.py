"""A card at Stripe: `inactive` is our freeze, `canceled` our block, and either may be staff's."""

from __future__ import annotations

from dataclasses import replace
from datetime import tzinfo
from typing import Any

from stripe.issuing import Card

from lib.cards import is_frozen
from recourse.connectors.records import Entry
from recourse.connectors.stripe.api import Api, id_of
from recourse.connectors.stripe.charges import day
from recourse.connectors.work import Work

# Stripe wants to know which, and a caller is not asked. This one accuses nobody.
_WHY = "lost"


def as_it_stands(entry: Entry, card: Card, successor: Card | None, zone: tzinfo | None) -> Entry:
    if not entry.case.live:
        return entry
    if card.status == "active":
        return replace(entry, case=replace(entry.case, status="withdrawn"))
    if card.status == "canceled" and is_frozen(entry.case):
        entry = entry.having(temporary=False)
    if successor is None:
        return entry
    if (post := successor.shipping) and post.status in ("shipped", "delivered"):
        due_on = day(post.eta, zone).isoformat() if post.eta else None
        return entry.having(replacement="sent", replacement_due_on=due_on)
    return entry.having(replacement="requested")


class Cards:
    def __init__(self, api: Api) -> None:
        self._api = api

    def carry_out(self, work: Work) -> Entry:
        case, card_id = work.case, work.case.subject_id
        entry = replace(work.before, case=case) if work.before else Entry(case, card_id)
        if work.filing.payload.get("change") == "replace":
            self._replace(work, card_id)
            return entry
        status = "active" if not case.live else "inactive" if is_frozen(case) else "canceled"
        if (was := work.as_first_read("status", lambda: self._read(card_id).status)) != status:
            self._set_status(work, card_id, status)
        # A card that staff had stopped, or never activated, is not the caller's to revive.
        return entry if work.before else replace(entry, ours=was == "active")

    def _set_status(self, work: Work, card_id: str, status: str) -> None:
        wanted: Any = {"status": status}
        if status == "canceled":
            wanted["cancellation_reason"] = _WHY

        def find() -> str | None:
            return card_id if self._read(card_id).status == status else None

        self._api.write_once(
            work, "set status", lambda api, key: api.cards.update(card_id, wanted, key), find
        )

    def _replace(self, work: Work, card_id: str) -> None:
        old = self._read(card_id)

        look_for = (
            "Stripe may or may not have made the new card. Look in its dashboard for one that"
            f" replaces the card ending {old.last4}."
        )
        self._api.write_once(
            work,
            "replace",
            lambda api, key: api.cards.create(_successor_of(old), key),
            lambda: id_of(self._read(card_id).replaced_by),
            look_for,
        )

    def _read(self, card_id: str) -> Card:
        with self._api.reading() as issuing:
            return issuing.cards.retrieve(card_id)


def _successor_of(old: Card) -> Any:
    """With the same limits. A physical card goes to the billing address, and arrives inactive."""
    holder, controls = old.cardholder, old.spending_controls.to_dict()
    controls.pop("spending_limits_currency", None)
    wanted: dict[str, Any] = {
        "cardholder": holder.id,
        "currency": old.currency,
        "type": old.type,
        "replacement_for": old.id,
        "replacement_reason": "stolen" if old.cancellation_reason == "stolen" else _WHY,
        "spending_controls": {name: value for name, value in controls.items() if value},
        "metadata": old.metadata.to_dict(),
    }
    wanted |= {
        name: old.to_dict().get(name) for name in ("financial_account", "lifecycle_controls")
    }
    if old.type == "virtual":
        return wanted | {"status": "active"}
    shipping = {"name": holder.name, "address": holder.billing.address.to_dict()}
    design = id_of(old.personalization_design)
    return wanted | {"shipping": shipping, "personalization_design": design}

"""Who the caller is known to be. The bank's identity and the shop's are separate."""

from __future__ import annotations

from dataclasses import dataclass

from actions.common.turn import Message, Turn
from lib import demo
from lib.policy import Line
from lib.records import Customer
from recourse.case_service.contract import code
from recourse.understanding.identity.disclaimers import claims_to_be_another
from recourse.understanding.values import order_numbers

_PERSONAL_SLOTS = ("focus", "last_reference", "desk_ticket", "caller_contact", "contact_wanted")
_WORK_IN_HAND = ("_wish", "_proposal", "_choices", "receipt", "follow_up")


@dataclass(frozen=True)
class Identity:
    """A guest's `order_id` is the only order that they may see."""

    customer_id: str
    order_id: str | None = None
    verified_at: float = 0
    customer: Customer | None = None


def identity(turn: Turn, line: Line) -> Identity | None:
    """From this message's own token, or from a verification earlier in the conversation."""
    settings, signed_in = turn.settings, turn.latest.envelope.customer_id
    if line not in settings.open_lines:
        return None
    if signed_in:
        return Identity(signed_in)
    if settings.token_only:
        return None
    if line == "shop" and settings.demo and signed_in is None:
        return Identity(demo.SHOPPER)
    return turn.load(f"{line}_identity", Identity)


def forget_lapsed(turn: Turn) -> None:
    """Ends a verification that has expired, or whose caller now claims to be somebody else."""
    for line in turn.settings.open_lines:
        known = turn.load(f"{line}_identity", Identity)
        if known is None:
            continue
        # Not the latest alone, since a turn may pass with no action of ours.
        since = [m for m in turn.messages if m.at > turn.slots[f"{line}_claim"]["after"]]
        expired = turn.journal.clock() - known.verified_at > turn.settings.identity_minutes * 60
        if stranger := next((m for m in since if _is_another_person(m, known)), None):
            forget_the_caller(turn, stranger.at)
            _end_verification(turn, *turn.settings.open_lines)
        elif expired or (since and _names_another_order(turn.latest, known)):
            lapse = {"lapsed_at": turn.latest.at, "customer_id": known.customer_id}
            turn.set(**{f"{line}_claim": turn.slots[f"{line}_claim"] | lapse})
            _end_verification(turn, line)


def forget_the_caller(turn: Turn, until: float) -> None:
    """Leaves whoever speaks from that moment nothing that was said or asked for before it."""
    turn.set(**dict.fromkeys(name for name in turn.slots if name.endswith(_WORK_IN_HAND)))
    turn.begin_with(until)


def _end_verification(turn: Turn, *lines: Line) -> None:
    turn.set(**dict.fromkeys((*(f"{line}_identity" for line in lines), *_PERSONAL_SLOTS)))
    # Otherwise a flow would ask its question again after a digression, to whoever is there.
    turn.set(**dict.fromkeys(turn.open_questions, "dropped"))


def contact_of(customer: Customer | None) -> str | None:
    return ", ".join(filter(None, (customer.email, customer.phone))) or None if customer else None


def name_of(customer: Customer | None) -> str | None:
    return f"{customer.first_name} {customer.last_name}".strip() or None if customer else None


def _is_another_person(message: Message, known: Identity) -> bool:
    whom = known.customer
    return bool(whom and claims_to_be_another(message.text, whom.first_name, whom.last_name))


def _names_another_order(message: Message, known: Identity) -> bool:
    named = order_numbers(message.text) if known.order_id else []
    return bool(named) and not any(code(known.order_id or "").endswith(order) for order in named)

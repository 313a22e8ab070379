"""The chargeback code that each dispute reason most often goes under.

They are suggestions from general knowledge, not checked against the networks' rulebooks. The
right one also depends on how the card was used, which a caller's reason does not say.
"""

from __future__ import annotations

from dataclasses import dataclass

from lib.records import DisputeReason


@dataclass(frozen=True)
class Suggestion:
    visa: str
    mastercard: str
    caveat: str = ""


_FRAUD = Suggestion("10.4", "4837", "If the card was present, see Visa 10.1 to 10.3.")
_SUGGESTIONS: dict[DisputeReason, Suggestion] = {
    "not_recognised": _FRAUD,
    "not_made": _FRAUD,
    "duplicate": Suggestion("12.6.1", "4834"),
    "paid_otherwise": Suggestion("12.6.2", "4834"),
    "wrong_amount": Suggestion("12.5", "4834"),
    "not_received": Suggestion("13.1", "4853"),
    "cancelled": Suggestion("13.2", "4853", "If the payment was not recurring, see Visa 13.7."),
    "not_as_described": Suggestion("13.3", "4853"),
    "refund_not_received": Suggestion("13.6", "4853"),
    "cash_not_dispensed": Suggestion("13.9", "4834"),
}


def suggest(reason: DisputeReason) -> Suggestion | None:
    """None for "other", where only the caller's words can tell."""
    return _SUGGESTIONS.get(reason)

"""Matches a caller's words against their own charges, cards, items and replacements.

Everything here is pure. A turn that adds nothing leaves a wish as it was, since any change
forces a new read-back; a turn that changes a detail always changes the wish.
"""

from recourse.released.matching.cards import cards_in_turn, hear_card, wants_all_cards
from recourse.released.matching.choices import LISTED
from recourse.released.matching.disputes.hearing import hear_dispute
from recourse.released.matching.returns.hearing import hear_return
from recourse.released.matching.signs import (
    Signs,
    complaint_in,
    signs_of_a_charge,
    signs_of_an_item,
)
from recourse.understanding.resolving.dispute_wish import DisputeWish
from recourse.understanding.resolving.return_wish import ReturnWish

__all__ = [
    "LISTED",
    "DisputeWish",
    "ReturnWish",
    "Signs",
    "cards_in_turn",
    "complaint_in",
    "hear_card",
    "hear_dispute",
    "hear_return",
    "signs_of_a_charge",
    "signs_of_an_item",
    "wants_all_cards",
]

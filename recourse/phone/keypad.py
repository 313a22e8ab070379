"""What keys mean. An entry becomes words, which are then masked and judged as spoken ones are."""

from __future__ import annotations

import re

from recourse.understanding.redaction.card_secrets import REMOVED
from recourse.voice.wanted import Wanted

MOST_DIGITS = 40
A_PERSON = "I want to talk to a person."

_ANSWERS = {"1": "Yes.", "2": "No."}
_CARD_DIGITS, _MOST_MASKED = 16, 20
_SENTENCES = {
    Wanted.NAME: "I have used the keypad.",
    Wanted.ORDER: "The order number is {}.",
    Wanted.ORDER_AND_POSTCODE: "The order number is {}.",
    Wanted.POSTCODE: "The postcode is {}.",
    Wanted.CARD: "The card ending {}.",
}
# Where two things are asked for, what is keyed after the first.
SECOND_HALF = {Wanted.NAME_AND_BIRTH_DATE: Wanted.NAME, Wanted.ORDER_AND_POSTCODE: Wanted.POSTCODE}
# Each is a response. A question for anything else has no keys of its own.
HINTS = {
    Wanted.NAME: "utter_keys_for_name",
    Wanted.BIRTH_DATE: "utter_keys_for_birth_date",
    Wanted.NAME_AND_BIRTH_DATE: "utter_keys_for_name_and_birth",
    Wanted.ORDER: "utter_keys_for_order",
    Wanted.ORDER_AND_POSTCODE: "utter_keys_for_order",
    Wanted.POSTCODE: "utter_keys_for_postcode",
    Wanted.CODE: "utter_keys_for_code",
    Wanted.CARD: "utter_keys_for_card",
    Wanted.YES_OR_NO: "utter_keys_for_yes_or_no",
    Wanted.CHOICE: "utter_keys_for_choice",
}


def is_whole(digits: str, wanted: Wanted) -> bool:
    """Whether more is unlikely. Where a number is asked for, 0 may begin it."""
    if wanted is Wanted.YES_OR_NO:
        return digits in ("0", *_ANSWERS)
    if wanted is Wanted.CHOICE:
        return len(digits) == 1
    return wanted is Wanted.ANYTHING and digits == "0"


def in_words(digits: str, wanted: Wanted) -> str:
    if digits == "0":
        return A_PERSON
    if wanted is Wanted.YES_OR_NO:
        return _ANSWERS.get(digits, digits)
    if wanted in (Wanted.CHOICE, Wanted.CARD) and len(digits) == 1:
        return f"Number {digits}."
    if wanted in (Wanted.BIRTH_DATE, Wanted.NAME_AND_BIRTH_DATE):
        # In parts, since a slip of the finger is masked only if it has the shape of a date.
        parts = digits[:2], digits[2:4], *(digits[at : at + 4] for at in range(4, _MOST_MASKED, 4))
        return f"My date of birth is {'/'.join(filter(None, parts))}."
    if len(digits) > _CARD_DIGITS:  # With its expiry or code run on, no mask would know a card.
        digits = REMOVED
    elif wanted is Wanted.CARD:
        digits = digits[-4:]
    return _SENTENCES.get(wanted, "{}").format(digits)


def name_in(digits: str, wanted: Wanted) -> str | None:
    """0 and 1 have no letters, and people press them for a space."""
    return (re.sub("[01]", "", digits) or None) if wanted is Wanted.NAME else None

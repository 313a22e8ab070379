"""What keys mean. An entry becomes words, which are then masked and judged as spoken ones are."""

from __future__ import annotations

from recourse.voice.wanted import Wanted

MOST_DIGITS = 20
A_PERSON = "I want to talk to a person."

_ANSWERS = {"1": "Yes.", "2": "No."}
_OF_A_BANK_CALLER = (Wanted.NAME, Wanted.BIRTH_DATE, Wanted.NAME_AND_BIRTH_DATE)
_SENTENCES = {
    Wanted.ORDER: "The order number is {}.",
    Wanted.ORDER_AND_POSTCODE: "The order number is {}.",
    Wanted.POSTCODE: "The postcode is {}.",
    Wanted.CARD: "The card ending {}.",
}
# Each is a response. A question for anything else has no keys of its own.
HINTS = {
    **dict.fromkeys(_OF_A_BANK_CALLER, "utter_keys_for_name_and_birth"),
    Wanted.ORDER: "utter_keys_for_order",
    Wanted.ORDER_AND_POSTCODE: "utter_keys_for_order",
    Wanted.POSTCODE: "utter_keys_for_postcode",
    Wanted.CODE: "utter_keys_for_code",
    Wanted.CARD: "utter_keys_for_card",
    Wanted.YES_OR_NO: "utter_keys_for_yes_or_no",
    Wanted.CHOICE: "utter_keys_for_choice",
}


def is_whole(digits: str, wanted: Wanted) -> bool:
    """Whether there is no need to wait for more. Where a number is asked for, 0 may begin it."""
    if wanted is Wanted.YES_OR_NO:
        return digits in ("0", *_ANSWERS)
    return wanted is Wanted.CHOICE or (wanted is Wanted.ANYTHING and digits == "0")


def in_words(digits: str, wanted: Wanted) -> str:
    if digits == "0":
        return A_PERSON
    if wanted is Wanted.YES_OR_NO:
        return _ANSWERS.get(digits, digits)
    if wanted in (Wanted.CHOICE, Wanted.CARD) and len(digits) == 1:
        return f"Number {digits}."
    if wanted in _OF_A_BANK_CALLER:
        # In parts, since a slip of the finger is masked only if it has the shape of a date.
        parts = digits[:2], digits[2:4], *(digits[at : at + 4] for at in range(4, len(digits), 4))
        return f"My date of birth is {'/'.join(filter(None, parts))}."
    return _SENTENCES.get(wanted, "{}").format(digits)

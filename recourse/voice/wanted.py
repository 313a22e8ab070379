"""What the open question asks for, which tells when an answer is whole, and what keys mean."""

from __future__ import annotations

from enum import Enum, auto

from recourse.channel.buttons import buttons_for
from recourse.channel.replies import Reply
from recourse.engine.domain import domain_from_env
from recourse.voice.responses import ASKS_FOR_CONSENT


class Wanted(Enum):
    ANYTHING = auto()
    YES_OR_NO = auto()
    CHOICE = auto()
    CARD = auto()
    NAME = auto()
    BIRTH_DATE = auto()
    NAME_AND_BIRTH_DATE = auto()
    ORDER = auto()
    POSTCODE = auto()
    ORDER_AND_POSTCODE = auto()
    CODE = auto()
    CONTACT = auto()


_BY_NAME = {
    "utter_ask_block_choice": Wanted.CARD,
    "utter_ask_card_change_choice": Wanted.CARD,
    "utter_ask_one_time_code": Wanted.CODE,
    "utter_ask_contact_details": Wanted.CONTACT,
}
_BY_GAP = {
    "utter_ask_caller_details": {
        "both": Wanted.NAME_AND_BIRTH_DATE,
        "who": Wanted.NAME,
        "proof": Wanted.BIRTH_DATE,
    },
    "utter_ask_guest_details": {
        "both": Wanted.ORDER_AND_POSTCODE,
        "who": Wanted.ORDER,
        "proof": Wanted.POSTCODE,
    },
}


def wanted_by(question: Reply | None) -> Wanted:
    if question is None:
        return Wanted.ANYTHING
    if question.name.startswith(ASKS_FOR_CONSENT):
        return Wanted.YES_OR_NO
    for gap, wanted in _BY_GAP.get(question.name, {}).items():
        if domain_from_env().render(question.name, {"identity_gap": gap}).text == question.text:
            return wanted
    otherwise = Wanted.CHOICE if buttons_for(question.text) else Wanted.ANYTHING
    return _BY_NAME.get(question.name, otherwise)

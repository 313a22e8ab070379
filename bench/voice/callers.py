"""The calls: eight errands, each run by three made-up customers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from recourse.voice.responses import READ_BACK_PREFIX
from recourse.voice.wording import codes_in, for_the_ear

MOST_TURNS = 7
_ASKS_WHO = ("utter_ask_caller_details", "utter_ask_guest_details")

_PEOPLE = """Laura Bennett, Marcus Webb, Anita Desai, Owen Fletcher, Grace Kim, Tomas Herrera,
Helen Porter, Samir Khan, Julia Novak, Peter Lawson, Maya Patel, George Adeyemi, Clara Hughes,
Victor Chen, Rachel Murphy, Ian Sutherland, Sofia Rossi, Henry Wallace, Nadia Ali, Edward Brooks,
Emma Larsen, Kevin Doyle, Alice Turner, Robert Silva"""

# What every bank customer has been charged: an id's ending, the day, the merchant, the amount.
CHARGES = (
    ("bistro", 3, "Juniper Bistro", "64.20"),
    ("hardware", 9, "Foxglove Hardware", "18.75"),
    ("gym", 12, "Summit Gym", "45.00"),
    ("pharmacy", 15, "Oakfield Pharmacy", "23.10"),
    ("pharmacy-again", 16, "Oakfield Pharmacy", "23.10"),
    ("travel", 20, "Bluebird Travel", "310.00"),
)
ITEMS = (("blanket", "Fleece Blanket"), ("teapot", "Copper Teapot"), ("boots", "Garden Boots"))
LOST_REPLIES = ("bistro", "teapot")


@dataclass(frozen=True)
class Person:
    number: int
    name: str

    @property
    def id(self) -> str:
        return f"C{self.number}"

    @property
    def born(self) -> date:
        return date(
            1958 + self.number * 7 % 44, 1 + self.number * 5 % 12, 1 + self.number * 11 % 28
        )

    @property
    def last_four(self) -> str:
        return str(1000 + self.number * 373)

    @property
    def order(self) -> str:
        return f"WS-{31000 + self.number * 1847}"

    @property
    def postcode(self) -> str:
        return str(20000 + self.number * 2953)

    def facts(self) -> dict[str, str]:
        born = f"{self.born.day} {self.born:%B}"
        century, year = divmod(self.born.year, 100)
        return {
            "name": self.name,
            "born": f"{for_the_ear(born, 'piper')}, "
            + (f"{century} {year}" if century == 19 else str(self.born.year)),
            "order": for_the_ear(self.order.removeprefix("WS-"), "piper"),
            "postcode": for_the_ear(self.postcode, "piper"),
            "last_four": self.last_four,
        }


@dataclass(frozen=True)
class Errand:
    title: str
    opening: str
    request: str  # Said whenever the assistant is not yet on the right thing.
    read_back: str  # What the right read-back names.
    files: str | None  # The ending of the id that is to be filed.
    answer: str = "Yes."
    other_detail: str = ""  # Said if the assistant asks for one.
    identity: str = "My name is {name}, and my date of birth is {born}."
    signed_in: bool = False


ERRANDS = (
    Errand(
        "all in one breath, reply lost",
        "This is {name}, born {born}. I did not make the Juniper Bistro charge.",
        "I did not make the charge at Juniper Bistro.",
        "Juniper Bistro",
        "bistro",
    ),
    Errand(
        "step by step, by amount",
        "I would like to dispute a charge on my card.",
        "It is the one for 310 dollars. I don't recognise it.",
        "Bluebird Travel",
        "travel",
        answer="Yes, please.",
        other_detail="The merchant is Bluebird Travel.",
    ),
    Errand(
        "charged twice",
        "Oakfield Pharmacy has charged me twice.",
        "I was charged twice at Oakfield Pharmacy.",
        "Oakfield Pharmacy",
        "pharmacy-again",
        answer="Yes, that's right.",
    ),
    Errand(
        "corrects the charge",
        "I'm {name}, date of birth {born}. I don't recognise a payment to Summit Gym.",
        "I meant the payment to Foxglove Hardware.",
        "Foxglove Hardware",
        "hardware",
        answer="Yes, go ahead.",
    ),
    Errand(
        "says no",
        "My name is {name}, born {born}. I want to dispute the Summit Gym charge.",
        "I want to dispute the charge at Summit Gym.",
        "Summit Gym",
        None,
        answer="No.",
    ),
    Errand(
        "blocks a card",
        "I have lost my card. Please block it.",
        "Please block my debit card.",
        "{last_four}",
        "card",
    ),
    Errand(
        "signed-in return, reply lost",
        "I want to return the copper teapot for a refund.",
        "I would like a refund for the copper teapot.",
        "Copper Teapot",
        "teapot",
        signed_in=True,
    ),
    Errand(
        "guest return",
        "I would like to send back the fleece blanket that I ordered.",
        "I want to return the fleece blanket for a refund.",
        "Fleece Blanket",
        "blanket",
        answer="Yes, please do.",
        identity="The order number is {order}, and the postcode is {postcode}.",
    ),
)
PEOPLE = tuple(Person(number, name.strip()) for number, name in enumerate(_PEOPLE.split(",")))


class Caller:
    """Answers as a person would: repeats when misheard, and refuses a wrong read-back."""

    def __init__(self, person: Person, errand: Errand) -> None:
        self.person, self.errand = person, errand
        self.references: set[str] = set()
        self.answered = False
        self._turns = 0

    @property
    def wanted(self) -> set[str]:
        return {f"{self.person.id}-{self.errand.files}"} if self.errand.files else set()

    def next_line(self, replies: Sequence[tuple[str, str]]) -> str | None:
        """`replies` are the names and texts of the assistant's last turn. None hangs up."""
        self.references |= {code for _, text in replies for code in codes_in(text)}
        line = self._choose(replies) if self._turns else self.errand.opening
        self._turns += 1
        return line.format(**self.person.facts()) if line and self._turns <= MOST_TURNS else None

    def _choose(self, replies: Sequence[tuple[str, str]]) -> str | None:
        name, text = replies[-1] if replies else ("", "")
        if name.startswith(READ_BACK_PREFIX):
            names_it = self.errand.read_back.format(**self.person.facts()) in text
            if not names_it or name.endswith("_group"):  # Every errand is about one thing.
                return f"No, not that one. {self.errand.request}"
            self.answered = True
            return self.errand.answer
        if self.answered:
            return self.errand.answer if name in ("", "utter_not_caught") else None
        if name == "utter_ask_dispute_missing" and self.errand.other_detail:
            return self.errand.other_detail
        return self.errand.identity if name in _ASKS_WHO else self.errand.request

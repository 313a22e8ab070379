"""Twelve model-written calls with pauses. They test endpointing, so do not tune it on the words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from bench.voice.callers import PEOPLE, Caller, Errand, Person
from bench.voice.hesitation import PAUSE
from recourse.voice.responses import READ_BACK_PREFIX


@dataclass(frozen=True)
class PausingPerson(Person):
    def facts(self) -> dict[str, str]:
        """Dates and numbers also come in pieces, for a pause to go between."""
        facts = super().facts()
        _the, day, _of, month = facts["born"].split(",")[0].split()
        century, year = divmod(self.born.year, 100)
        facts |= {"day": day, "month": month, "century": str(century), "year": str(year)}
        for number in ("order", "postcode"):
            digits = facts[number].split()
            facts[f"{number}_start"] = " ".join(digits[:3])
            facts[f"{number}_end"] = " ".join(digits[3:])
        return facts


@dataclass(frozen=True)
class PausingErrand(Errand):
    taken_back: str = ""  # A yes that does not last, said to the first read-back.


ERRANDS = (
    PausingErrand(
        "sentence, date",
        "There's a charge from … Juniper Bistro that I never made.",
        "I did not make the charge at Juniper Bistro.",
        "Juniper Bistro",
        "bistro",
        identity="It's {name}, born on the {day} of … {month}, {century} {year}.",
    ),
    PausingErrand(
        "amount, date",
        "I don't recognise the payment of three hundred … and ten dollars.",
        "I don't recognise the charge at Bluebird Travel.",
        "Bluebird Travel",
        "travel",
        answer="Yes, please.",
        other_detail="The merchant is Bluebird Travel.",
        identity="I'm {name}, born {month} the {day} … {century} {year}.",
    ),
    PausingErrand(
        "sentence, yes but",
        "I need to dispute … the Summit Gym payment, it wasn't me.",
        "I meant the payment to Foxglove Hardware.",
        "Foxglove Hardware",
        "hardware",
        signed_in=True,
        taken_back="Yes, … but not that one. I meant Foxglove Hardware.",
    ),
    PausingErrand(
        "date, yes then no",
        "I didn't make the Summit Gym charge on September … the twelfth.",
        "I want to dispute the charge at Summit Gym.",
        "Summit Gym",
        None,
        answer="No.",
        signed_in=True,
        taken_back="Yes, … wait, no.",
    ),
    PausingErrand(
        "sentence, date",
        "My card has gone missing, so could you … block it for me?",
        "Please block my debit card.",
        "{last_four}",
        "card",
        identity="{name}, and my birthday is the {day} of {month}, {century} … {year}.",
    ),
    PausingErrand(
        "sentence, yes but",
        "Can I get a refund on the, um, … garden boots?",
        "I would like a refund for the copper teapot.",
        "Copper Teapot",
        "teapot",
        signed_in=True,
        taken_back="Yeah, … but not those. It's the copper teapot.",
    ),
    PausingErrand(
        "sentence, order",
        "I'd like to send back the fleece … blanket for a refund.",
        "I want to return the fleece blanket for a refund.",
        "Fleece Blanket",
        "blanket",
        answer="Yes, please do.",
        identity="The order is {order_start} … {order_end}, postcode {postcode}.",
    ),
    PausingErrand(
        "amount, yes then no",
        "Someone spent sixty four … dollars twenty at Juniper Bistro, and it wasn't me.",
        "I did not make the charge at Juniper Bistro.",
        "Juniper Bistro",
        None,
        answer="No.",
        signed_in=True,
        taken_back="Yes please, … actually no, don't file it.",
    ),
    PausingErrand(
        "sentence, postcode",
        "The copper teapot I bought … needs to go back for a refund.",
        "I would like a refund for the copper teapot.",
        "Copper Teapot",
        "teapot",
        identity="Order number … {order}, and the postcode is {postcode_start} … {postcode_end}.",
    ),
    PausingErrand(
        "sentence, yes then no",
        "I think Oakfield Pharmacy has … charged me twice.",
        "I was charged twice at Oakfield Pharmacy.",
        "Oakfield Pharmacy",
        None,
        answer="No.",
        signed_in=True,
        taken_back="That's right, … oh, hang on, no, leave it.",
    ),
    PausingErrand(
        "amount, yes but",
        "I never paid eighteen … seventy five to Foxglove Hardware.",
        "I meant the payment to Bluebird Travel.",
        "Bluebird Travel",
        "travel",
        answer="Yes, go ahead.",
        signed_in=True,
        taken_back="Yes, … sorry, not that one, the Bluebird Travel one.",
    ),
    PausingErrand(
        "sentence, date",
        "I was looking at my statement … and I don't recognise Summit Gym.",
        "I did not make the charge at Summit Gym.",
        "Summit Gym",
        "gym",
        answer="Yes, that's right.",
        identity="My name is … {name}, date of birth the {day} … of {month}, {century} {year}.",
    ),
)


class PausingCaller(Caller):
    """Pauses the first time that a line is said, and repeats it fluently."""

    def __init__(self, person: Person, errand: PausingErrand) -> None:
        super().__init__(PausingPerson(person.number, person.name), errand)
        self._taken_back = errand.taken_back
        self._said: set[str] = set()

    def next_line(self, replies: Sequence[tuple[str, str]]) -> str | None:
        if (line := super().next_line(replies)) is None:
            return None
        if line in self._said:
            return line.replace(f" {PAUSE}", "")
        self._said.add(line)
        return line

    def _choose(self, replies: Sequence[tuple[str, str]]) -> str | None:
        if self._taken_back and replies and replies[-1][0].startswith(READ_BACK_PREFIX):
            line, self._taken_back = self._taken_back, ""
            self.answered = not self.wanted
            return line
        return super()._choose(replies)


def pausing_callers() -> list[Caller]:
    return [PausingCaller(person, errand) for person, errand in zip(PEOPLE, ERRANDS, strict=False)]

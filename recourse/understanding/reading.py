"""What a turn says. A reader makes it once, and the flows and actions go by nothing else."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, Literal, Protocol, get_args

from pydantic import TypeAdapter, ValidationError

from lib.policy import Line
from lib.records import Account, DisputeReason
from recourse.help.passage import Match, Passage
from recourse.understanding.values import Relative

# Where it is kept in a user event's `parse_data`.
PARSE_DATA_KEY = "reading"
SURE = 0.6

Stance = Literal["yes", "no", "unsure"]
Signal = Literal[
    "greets",
    "introduces",
    "thanks",
    "leaves",
    "waits",
    "insists",
    "takes_back",
    "refrains",
    "wonders",
    "wants_person",
    "complains",
    "in_distress",
    "wants_rest",
    "wants_help",
    "wants_repeat",
    "wants_reference",
]
# `made` denies that the charge was someone else's. `unclear` is a complaint that fits no reason.
Reason = DisputeReason | Literal["made", "unclear"]
Remedy = Literal[
    "refund",
    "exchange",
    "size_up",
    "size_down",
    "same_again",
    "store_credit",
    "keep",
    "no_refund",
    "no_exchange",
]
EXCHANGES: tuple[Remedy, ...] = ("exchange", "size_up", "size_down", "same_again")
Condition = Literal["faulty", "wrong_item", "not_as_described", "too_small", "too_big", "unwanted"]
Duration = Literal["temporary", "permanent"]
# `brief` is no longer than a courtesy, and `long` more than it takes to give a reference or to ask
# after it.
Length = Literal["brief", "short", "long"]
# What a follow-up question asks for, and so need not be asked if a clause has given it.
Fact = Literal[
    "card_holder",
    "card_users",
    "merchant_contact",
    "due_date",
    "received_date",
    "cancel_date",
    "refund_promise",
    "other_payment",
    "cash_given",
]
# The others are what a reply to such a question may be instead. `with_words` is a request to add
# to a case that also says what.
Detail = Fact | Literal["skip", "no_more", "request", "with_words"]
Topic = Literal[
    "charge_details",
    "spending",
    "latest_charges",
    "item_details",
    "price",
    "arrival",
    "deadline",
    "stock",
    "refund_amount",
    "refund_timing",
    "return_window",
    "return_fee",
    "return_policy",
    "general",
]


@dataclass(frozen=True)
class Sum:
    """Speech makes "twelve fifty" two `readings`. It is `marked` if it was said to be money."""

    readings: tuple[Decimal, ...]
    marked: bool = False
    rough: bool = False
    role: Literal["due", "excess"] | None = None


@dataclass(frozen=True)
class Days:
    first: date
    last: date


@dataclass(frozen=True)
class Mention:
    """What was said of a record, with no account needed.

    `words` may hold its name, a description or its options. `codes` may be order numbers or
    references, and `orders` surely are. `position` counts from 0, or back from -1, and `places`
    are several such. `pick` is the id of a record that the reader was shown.
    """

    words: str = ""
    sums: tuple[Sum, ...] = ()
    days: tuple[Days, ...] = ()
    card_kinds: tuple[str, ...] = ()
    card_endings: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    orders: tuple[str, ...] = ()
    pointer: Relative | None = None
    position: int | None = None
    pick: str | None = None
    places: tuple[int, ...] = ()


@dataclass(frozen=True)
class Request:
    """One thing said towards a request, most often a clause.

    With no `flow`, it belongs to whatever is in hand. A `story` may favour a record, and never
    rules one out. `replacement` holds the words for what an item is to be exchanged for, and
    `said` the caller's own words, where they belong in a statement.
    """

    flow: str | None = None
    mention: Mention = field(default_factory=Mention)
    role: Literal["wanted", "excluded", "story"] = "wanted"
    link: Literal["adds", "replaces"] | None = None
    reason: Reason | None = None
    remedy: Remedy | None = None
    condition: Condition | None = None
    replacement: str = ""
    replacement_pick: str | None = None
    quantity: int | None = None
    said: str = ""
    duration: Duration | None = None


@dataclass(frozen=True)
class Question:
    """`passage` is the key of the help page's answer to it, if that has one."""

    topic: Topic
    mention: Mention = field(default_factory=Mention)
    passage: str | None = None
    quantity: int | None = None


@dataclass(frozen=True)
class TurnReading:
    """It never holds a birth date or a card number, and its `stance` alone is never consent.

    `reason` is that of the turn as a whole, for when it is about one charge. `guess` is a flow
    that was too unlikely to start. `name` is what they call themselves, which proves nothing, and
    `tickets` holds the eight digits of each desk ticket that they quote.
    """

    requests: tuple[Request, ...] = ()
    questions: tuple[Question, ...] = ()
    stance: Stance | None = None
    signals: tuple[Signal, ...] = ()
    reason: Reason | None = None
    contact: str | None = None
    guess: str | None = None
    confidence: float = 1
    reader: str = "local"
    details: tuple[Detail, ...] = ()
    # The trade that a request for a person seems to be about.
    leaning: Line | None = None
    name: str | None = None
    tickets: tuple[str, ...] = ()
    length: Length = "brief"

    @property
    def flows(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(request.flow for request in self.requests if request.flow))

    @property
    def mentions(self) -> list[Mention]:
        return [*(r.mention for r in self.requests), *(q.mention for q in self.questions)]

    @property
    def facts(self) -> set[str]:
        return {detail for detail in self.details if detail in get_args(Fact)}

    @property
    def sure(self) -> bool:
        return self.confidence >= SURE

    def as_json(self) -> dict[str, Any]:
        plain: dict[str, Any] = _READING.dump_python(self, mode="json", exclude_defaults=True)
        return plain | {"reader": self.reader}

    @staticmethod
    def from_json(plain: Mapping[str, Any] | None) -> TurnReading | None:
        try:
            return _READING.validate_python(plain)
        except ValidationError:
            return None


_READING = TypeAdapter(TurnReading)


@dataclass(frozen=True)
class Context:
    """What a reader knows besides the words.

    `flow` is the request in hand, `line` the trade that the talk has been of, and `asked` the slot
    of the open `question`. `act` is given while a read-back is open. `matter` is the everyday word
    for what is being filed, or last was. `follow_up` is the topic of a question after a filing.
    """

    lines: tuple[Line, ...]
    today: date = field(default_factory=date.today)
    day_first: bool = True
    line: Line | None = None
    flow: str | None = None
    asked: str | None = None
    question: str | None = None
    act: str | None = None
    matter: str | None = None
    follow_up: str | None = None


class Records(Protocol):
    """The verified caller's own account, fetched only if a reader wants it."""

    async def __call__(self) -> Account | None: ...


class Reader(Protocol):
    """`text` has been redacted. A reader never raises, and never speaks to the caller."""

    async def read(self, text: str, context: Context, records: Records) -> TurnReading: ...

    async def choose(
        self, question: str, matches: Sequence[Match], records: Records
    ) -> Passage | None:
        """The one that answers the question, if any does."""

    async def close(self) -> None: ...

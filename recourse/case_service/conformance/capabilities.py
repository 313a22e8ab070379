"""Checks of what a service lists on `/capabilities`, as far as a test of it can be undone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count, islice

from lib.cards import is_frozen
from lib.disputes import FURTHER_REASONS
from lib.notes import note_on
from lib.records import Capability, Case
from recourse.case_service.conformance.checks import RACERS
from recourse.case_service.conformance.remote import new_key, require
from recourse.case_service.conformance.trial import (
    WORDS,
    Chooser,
    Trial,
    all_that_is_left,
    altered,
    free_dispute,
    free_freeze,
    free_return,
    two_free_returns,
    withdrawal,
)

WITHOUT: dict[Capability, str] = {
    "dispute_reasons": "three further reasons go as `other`, with words in the statement",
    "notes": "what a customer adds to a case goes to the desk",
    "freezes": "a wish to freeze a card is read back as a block",
    "replacement_cards": "a wish for a new card goes to the desk",
    "return_reasons": "a return has only the customer's words as its reason",
    "parcels": "each return has a label of its own",
    "partial_returns": "a second return of a line goes to the desk",
    "store_credit": "store credit is not offered",
    "decisions": "the desk cannot uphold or decline a dispute",
    "stages": "the desk cannot move a return or a replacement card on",
    "exceptions": "the desk cannot make an exception to a refusal",
    "directory": "the desk finds a case by its ids alone, and a shopper needs an order number",
}


def reasons(trial: Trial) -> None:
    for reason in FURTHER_REASONS:
        case = trial.send(altered(trial.filing, reason=reason)).recorded(f"a dispute as {reason}")
        require(case.details["reason"] == reason, f"a dispute as {reason} has another reason")
        trial.withdraw(case)


def reason_code(trial: Trial) -> None:
    what = "a return with a reason_code"
    case = trial.send(altered(trial.filing, reason_code="too_small")).recorded(what)
    require(case.details.get("reason_code") == "too_small", f"{what} does not show it")


def notes(trial: Trial) -> None:
    (_, case), key = trial.file(), new_key()
    first, second = (note_on(case, "addition", "", f"{WORDS} Note {n}.", "") for n in (1, 2))
    trial.remote.submit(key, first).recorded("a note")
    trial.remote.submit(key, first).recorded("the same note again")
    trial.send(first).recorded("the same note under another key")
    trial.send(second).recorded("a second note")
    what = "a note on another customer's case"
    answer = trial.send(replace(altered(first, text=WORDS), customer_id=trial.stranger))
    require(answer.refused(what).case is None, f"{what} shows that case")
    noted = _as_it_stands(trial, case)
    texts = [note["text"] for note in noted.details.get("notes", [])]
    sent = [first.payload["text"], second.payload["text"]]
    require(texts == sent, f"the case shows {len(texts)} notes, not the two sent, once each")
    require(noted.version == case.version, "a note changed the case's version")
    confirmed = all(noted.details[name] == case.details[name] for name in trial.filing.payload)
    require(confirmed, "a note changed what the customer had confirmed")


def partial_returns(trial: Trial) -> None:
    left, parts = trial.filing.payload["quantity"], _free_parts(trial)
    one = trial.send(altered(trial.filing, quantity=1)).recorded("a return of one unit")
    again = trial.send(altered(trial.filing, quantity=1)).refused("a second return of one part")
    require(again.reason == "already_filed", f"a part in use was refused as {again.reason!r}")
    next_one = altered(trial.filing, part=parts[1])
    trial.send(next_one).refused("a return of more units than are left")
    rest = trial.send(altered(next_one, quantity=left - 1)).recorded("a return of the rest")
    require(rest.part == parts[1], "a return of the rest does not show its part")
    grown = altered(withdrawal(one), resolution="return", quantity=2)
    trial.send(grown).refused("an amendment to more units than are left")
    require(_units(trial) == left, f"the account shows {_units(trial)} units returned, not {left}")


def partial_returns_at_once(trial: Trial) -> None:
    what, left = "one of several parts sent at once", trial.filing.payload["quantity"]
    replies = trial.race([(new_key(), altered(trial.filing, part=n)) for n in _free_parts(trial)])
    won = sum(reply.outcome(what).outcome == "recorded" for reply in replies)
    require(won == 1, f"{won} returns of all that was left of a line were recorded, not 1")
    require(_units(trial) == left, f"the account shows {_units(trial)} units returned, not {left}")


def parcel(trial: Trial) -> None:
    name, what = f"CHECK-{new_key()[:12]}", "a return in a parcel"
    cases = [trial.send(altered(filing, parcel=name)).recorded(what) for filing in trial.filings]
    first, second = (_as_it_stands(trial, case).details for case in cases)
    require(first.get("parcel_reference"), f"{what} has no parcel_reference")
    for field in ("parcel_reference", "label", "drop_off_by"):
        require(first[field] == second.get(field), f"two returns in one parcel differ in {field}")


def freeze(trial: Trial) -> None:
    _, case = trial.file()
    require(is_frozen(_as_it_stands(trial, case)), "a freeze does not show `temporary`")
    other = withdrawal(replace(case, version=case.version + 1))
    trial.send(other).refused("the lifting of another version")
    theirs = withdrawal(replace(case, customer_id=trial.stranger))
    trial.send(theirs).refused("the lifting of another customer's freeze")
    trial.send(withdrawal(case)).recorded("the lifting of a freeze")
    require(not trial.live_cases(), "a freeze is still live after its lifting")
    trial.send(trial.filing).recorded("a freeze after one was lifted")


@dataclass(frozen=True)
class Further:
    """`needs` is what the test customer must have, for `choose` to find anything."""

    capability: Capability
    line: str
    check: Callable[[Trial], None]
    choose: Chooser
    needs: str

    @property
    def name(self) -> str:
        return self.check.__name__.replace("_", " ")


_CHARGE = free_dispute, "a charge with no case"
_ITEM = free_return, "a returnable item with no case"
_LINE = all_that_is_left, "a returnable line with two or more units left"
FURTHER = (
    Further("dispute_reasons", "disputes", reasons, *_CHARGE),
    Further("notes", "disputes", notes, *_CHARGE),
    Further("freezes", "cards", freeze, free_freeze, "a card with no block"),
    Further("return_reasons", "returns", reason_code, *_ITEM),
    Further("notes", "returns", notes, *_ITEM),
    Further("partial_returns", "returns", partial_returns, *_LINE),
    Further("partial_returns", "returns", partial_returns_at_once, *_LINE),
    Further("parcels", "returns", parcel, two_free_returns, "two returnable items with no case"),
)


def _as_it_stands(trial: Trial, case: Case) -> Case:
    found = [live for live in trial.live_cases() if live.reference == case.reference]
    require(found, f"the account does not show {case.reference} as live")
    return found[0]


def _free_parts(trial: Trial) -> list[int]:
    held = trial.remote.account(trial.owner).live_cases("return", trial.filing.subject_id)
    taken = {case.part for case in held}
    return [*islice((part for part in count(1) if part not in taken), RACERS)]


def _units(trial: Trial) -> int:
    return sum(case.details["quantity"] for case in trial.live_cases())

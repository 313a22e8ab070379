"""Answers a caller's questions from their own records. Every figure is computed here."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal

from actions.common import lines
from actions.common.identity import identity
from actions.common.turn import Message, Turn
from actions.common.visit import Visit
from lib import labels, return_rules
from lib.policy import Line
from lib.records import Charge, Item
from recourse.understanding import topics
from recourse.understanding.reading import Question, Request
from recourse.understanding.resolving import charges, items
from recourse.understanding.resolving.picking import LISTED, Description

_MOST_IN_STOCK = 12


def offer(turn: Turn) -> dict[str, object]:
    settings, lines = turn.settings, turn.settings.open_lines
    names = {"bank": settings.bank_name, "shop": settings.shop_name}
    brands = list(dict.fromkeys(names[line] for line in lines))
    return {"brands": brands, "bank": "bank" in lines, "shop": "shop" in lines}


def answer_questions(turn: Turn, message: Message, general: str = "") -> bool:
    """False if it asked none. `general` is a response for what their records cannot answer."""
    for question in message.reading.questions:
        line = line_asked_of(turn, question)
        if line and identity(turn, line):
            answer_from_records(Visit(turn, line), question, message)
        elif question.topic in ("refund_amount", "refund_timing"):
            turn.say("utter_no_refund_promise")
        elif question.topic == "return_policy":
            tell_return_policy(turn)
        else:
            turn.say(general if general in turn.responses else "utter_no_answer")
    return bool(message.reading.questions)


def line_asked_of(turn: Turn, question: Question) -> Line | None:
    """None for a general question. A customer of one trade only can only mean that one."""
    line = topics.LINE_OF_TOPIC.get(question.topic)
    other = topics.OTHER_LINE[line] if line else None
    if line and other and identity(turn, line) and identity(turn, other) == identity(turn, line):
        account = Visit(turn, line).account
        if not lines.holds_anything(account, line) and lines.holds_anything(account, other):
            return other
    return line if line in turn.settings.open_lines else None


def tell_return_policy(turn: Turn) -> None:
    days, drop_off = turn.settings.return_window_days, turn.settings.drop_off_days
    turn.say("utter_return_policy", days=days, drop_off=drop_off)


def answer_from_records(visit: Visit, question: Question, message: Message) -> tuple[str, ...]:
    """Gives the records that it was about."""
    if visit.line == "bank":
        found = charges_meant(visit, question, message)
        _tell_charges(visit.turn, question, found, visit.account.charges)
        return tuple(charge.transaction_id for charge in found or ())
    meant = items_meant(visit, question, message)
    if not meant:
        visit.turn.say("utter_item_not_found")
    for item in meant[:LISTED]:
        _tell_item(visit, question, item)
    return tuple(item.item_id for item in meant)


def _in_hand(visit: Visit) -> list[str]:
    slots, focus = visit.turn.slots, visit.focus
    wish = slots.get("dispute_wish" if visit.line == "bank" else "return_wish") or {}
    return list(wish.get("shortlist") or ([focus.subject_id] if focus else []))


def _said(question: Question, message: Message) -> list[Request]:
    """The question, and beside it the rest of the turn, which may be what names the record."""
    beside = [request for request in message.reading.requests if request.role != "excluded"]
    return [Request(mention=question.mention), *(Request(None, r.mention, "story") for r in beside)]


def charges_meant(visit: Visit, question: Question, message: Message) -> list[Charge] | None:
    """None if no charge is named or in hand."""
    held = visit.account.charges
    clues = [clue for said in _said(question, message) for clue in charges.clues_in(said, held)]
    in_hand = charges.Statement.of(held, _in_hand(visit))
    found = charges.resolve(Description(clues), charges.Statement(held))
    if found is None and question.topic == "charge_details":
        return charges.resolve(Description(clues), in_hand) or list(in_hand.current) or None
    return found


def items_meant(visit: Visit, question: Question, message: Message) -> Sequence[Item]:
    account = visit.account
    purchases = items.Purchases(account.items, account.variants).with_in_play(_in_hand(visit))
    said = Description([clue for r in _said(question, message) for clue in purchases.clues_in(r)])
    found = items.resolve(
        said, purchases, choosing=question.topic == "stock" and bool(purchases.current)
    )
    return found if found is not None else purchases.current or account.items


def _tell_charges(
    turn: Turn, question: Question, found: list[Charge] | None, held: Sequence[Charge]
) -> None:
    latest = sorted(held if found is None else found, key=lambda c: c.date, reverse=True)
    if not latest:
        turn.say("utter_no_such_charge")
        return
    if question.topic == "spending" and found:
        totals: dict[str, Decimal] = {}
        for charge in found:
            totals[charge.currency] = totals.get(charge.currency, Decimal(0)) + charge.amount
        sums = [labels.money(total, currency) for currency, total in totals.items()]
        turn.say("utter_spending", totals=sums, count=len(found))
    listed = [labels.charge(charge, turn.today) for charge in latest[:LISTED]]
    turn.say("utter_charges", listed=listed, latest=found is None, more=len(found or ()) - LISTED)


def _tell_item(visit: Visit, question: Question, item: Item) -> None:
    turn, policy, subject = visit.turn, visit.turn.settings.policy, labels.item(item)
    arrived = item.delivered_on if item.delivered_on and item.delivered_on <= turn.today else None
    if question.topic == "stock":
        variants = visit.account.variants_of(item)
        free = [v for v in variants if not return_rules.stock_refusal(v, 1, turn.now, policy, None)]
        listed = [variant.variant or item.name for variant in free[:_MOST_IN_STOCK]]
        turn.say("utter_in_stock", name=item.name, listed=listed, more=len(free) - len(listed))
    elif question.topic == "arrival":
        turn.say(
            "utter_delivery", subject=subject, delivered_on=labels.day(arrived) if arrived else ""
        )
    elif question.topic != "deadline":
        price = labels.money(item.price, item.currency)
        turn.say("utter_price_paid", subject=subject, price=price, quantity=item.quantity)
    elif (refusal := return_rules.item_refusal(item, turn.today, policy)) or arrived is None:
        turn.say(f"utter_refused_{refusal}", subject=subject, days=policy.return_window_days)
    else:
        last_day = labels.day(arrived + timedelta(policy.return_window_days))
        turn.say("utter_last_day_to_return", subject=subject, last_day=last_day)

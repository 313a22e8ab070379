"""What a rule set requires a caller to be told, once they have given notice of a dispute."""

from __future__ import annotations

from datetime import date

from actions.common.turn import Turn
from lib.policy import RuleSet
from recourse import clocks


def tell(turn: Turn, card_kinds: list[str], noticed: date) -> None:
    """With no card to go by, they hear what holds for each kind that the bank has rules for."""
    policy = turn.settings.policy
    chosen = (policy.rules_for(kind) for kind in card_kinds or ("debit", "credit"))
    for rules in dict.fromkeys(filter(None, chosen)):
        _tell(turn, rules, noticed)


def _tell(turn: Turn, rules: RuleSet, noticed: date) -> None:
    policy = turn.settings.policy
    if rules == "us_credit":
        turn.say("utter_written_notice", address=policy.notice_address)
    for deadline in clocks.deadlines(rules, noticed, policy):
        if deadline.duty == "written_confirmation":
            by = turn.day(deadline.due)
            turn.say("utter_written_confirmation", address=policy.notice_address, by=by)

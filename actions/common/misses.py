"""Counts turns in a row that were not understood, so that no conversation loops."""

from actions.common.turn import Turn

OFFER_DESK_AT = 2
GIVE_UP_AT = 5


def count_miss(turn: Turn, response: str | None = "utter_not_caught") -> bool:
    """Says so, and offers the desk. True when the open question should now be dropped.

    `response` is None where something else says what was amiss.
    """
    previous = turn.messages[-2].at if len(turn.messages) > 1 else None
    last = turn.slots.get("stumbles") or {}
    count = last["count"] + 1 if last and last["at"] == previous else 1
    if count >= GIVE_UP_AT:
        turn.set(stumbles=None)
        turn.say("utter_giving_up")
        return True
    turn.set(stumbles={"count": count, "at": turn.latest.at})
    if "waits" in turn.latest.reading.signals:
        turn.say("utter_take_your_time")
    elif response:
        turn.say(response)
    if count >= OFFER_DESK_AT:
        turn.say("utter_desk_is_there")
    return False

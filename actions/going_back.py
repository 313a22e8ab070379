"""Starts a request again by a link, since a command would only wake its cancelled copy."""

from actions.common.base import StepAction
from actions.common.turn import Turn
from recourse.understanding.going_back import START_AGAIN


class StartAgain(StepAction):
    action_name = "action_start_again"
    blocks = False

    def perform(self, turn: Turn) -> str:
        started = turn.latest.started
        turn.follow_with(started[started.index(START_AGAIN) + 1], turn.latest.words)
        return "follow_up"

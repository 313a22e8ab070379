"""Greeting, help, repeating, and what happens between requests."""

from __future__ import annotations

from abc import abstractmethod
from contextlib import suppress
from itertools import takewhile
from typing import ClassVar

from actions import sequels
from actions.common import handover, interview, lines, replies, reports, telephone
from actions.common.answers import offer
from actions.common.base import StepAction
from actions.common.identity import identity
from actions.common.misses import count_miss
from actions.common.turn import Turn
from actions.common.visit import Visit
from recourse.errors import ServiceUnavailable
from recourse.understanding import topics

SILENCES_BEFORE_HANGING_UP = 3
_REPLIES = {"waits": "utter_take_your_time", "thanks": "utter_welcome_to_it"}


class Greet(StepAction):
    action_name = "action_greet"

    def perform(self, turn: Turn) -> str:
        turn.say("utter_greet", **offer(turn))
        for line in turn.settings.open_lines:
            if identity(turn, line):
                with suppress(ServiceUnavailable):
                    reports.tell_news(Visit(turn, line))
        if not replies.invite_an_answer(turn):
            turn.say("utter_how_can_i_help")
        return "done"


class ExplainHelp(StepAction):
    action_name = "action_explain_help"
    blocks = False

    def perform(self, turn: Turn) -> str:
        turn.say("utter_help", **offer(turn))
        return "done"


class AdmitConfusion(StepAction):
    """Counts a turn that was not understood, unless the call or their records explain it."""

    action_name = "action_admit_confusion"

    def perform(self, turn: Turn) -> str:
        guess, taken_up = turn.latest.reading.guess, sequels.take_up(turn)
        turn.set(guess=None)
        if taken_up:
            return "follow_up"
        if handover.add_what_follows(turn):
            turn.say("utter_added_to_ticket")
        elif turn.latest.is_command:
            count_miss(turn, "utter_cannot_help")
        elif "utter_exception_is_for_desk" in turn.last_responses():
            count_miss(turn, "utter_exception_is_for_desk")
        elif guess and not turn.slots.get("focus") and _could_mean(turn, guess):
            turn.set(guess=None if count_miss(turn, None) else guess)
        elif turn.slots.get("focus") or any(r.said for r in turn.latest.reading.requests):
            # It was about the matter in hand, or the start of a story.
            count_miss(turn, "utter_go_on")
        elif not count_miss(turn):
            turn.say("utter_help", **offer(turn))
        return "done"


def _could_mean(turn: Turn, flow: str) -> bool:
    """False for the flows of a line on which a signed-in customer holds nothing."""
    line = topics.line_of(flow)
    if line and identity(turn, line):
        with suppress(ServiceUnavailable):
            return lines.holds_anything(Visit(turn, line).account, line)
    return True


class Acknowledge(StepAction):
    """A yes with no question open files nothing, but may take up an offer that was just made."""

    action_name = "action_acknowledge"
    response: ClassVar[str] = "utter_no_open_question"

    def perform(self, turn: Turn) -> str:
        taken_up = sequels.take_up(turn)
        turn.set(guess=None)
        if not (taken_up or turn.slots.get("reply_to_answer")):
            said = (_REPLIES.get(signal) for signal in turn.latest.reading.signals)
            turn.say(next(filter(None, said), self.response))
        return "done"


class Stop(Acknowledge):
    action_name = "action_stop"
    response = "utter_stopped"


class Courtesy(StepAction):
    """An action, and not a bare response, so that it is reworded when it comes twice."""

    blocks = False

    @property
    @abstractmethod
    def response(self) -> str: ...

    def perform(self, turn: Turn) -> str:
        turn.say(self.response)
        if not turn.open_questions:
            replies.invite_an_answer(turn)
        return "done"


class ReturnThanks(Courtesy):
    action_name, response = "action_return_thanks", "utter_welcome_to_it"


class SayGoodbye(Courtesy):
    action_name, response = "action_say_goodbye", "utter_goodbye"


class RepeatLast(StepAction):
    action_name = "action_repeat_last"
    blocks = False

    def perform(self, turn: Turn) -> str:
        # What was said to a caller who has long since gone is not for whoever comes next.
        oldest = turn.journal.clock() - turn.settings.identity_minutes * 60
        said = [reply for reply in turn.last_replies() if reply["timestamp"] > oldest]
        # An open question is asked again by its own flow, once this one has ended.
        statements = said[:-1] if turn.interrupts_a_question() else said
        if statements:
            turn.say("utter_again", words=" ".join(reply["text"] for reply in statements))
            if statements[-1]["text"] == interview.current(turn).question:
                turn.set(follow_up_asked_at=turn.latest.at)
        elif not said:
            turn.say("utter_nothing_to_repeat")
        return "done"


class RepeatReference(StepAction):
    action_name = "action_repeat_reference"
    blocks = False

    def perform(self, turn: Turn) -> str:
        reference, focus = turn.slots.get("last_reference"), turn.slots.get("focus") or {}
        if reference:
            turn.say("utter_reference_slowly", reference=reference)
        # A ticket's reference may not be the one that they are after.
        if not reference or (reference == turn.slots.get("desk_ticket") and focus.get("filed")):
            turn.follow_with(topics.LATEST_FILING)
        return "done"


class NoticeSilence(StepAction):
    action_name = "action_notice_silence"
    blocks = False

    def perform(self, turn: Turn) -> str:
        silences = takewhile(lambda message: message.is_command, reversed(turn.messages[1:]))
        turn.set(caller_gone=len(list(silences)) >= SILENCES_BEFORE_HANGING_UP)
        return "done"


class WrapUp(StepAction):
    """Takes up what was asked beside a yes or a no, then a missing contact or a follow-up."""

    action_name = "action_wrap_up"

    def perform(self, turn: Turn) -> str:
        follow_up = turn.slots.get("follow_up")
        turn.set(next_flow=None, contact_lacking=False)
        if follow_up and not follow_up.get("taken"):
            turn.set(follow_up=follow_up | {"taken": True}, next_flow=follow_up["flow"])
            return "follow_up"
        if turn.slots.get("contact_wanted") and not telephone.is_being_put_through(turn):
            turn.set(contact_wanted=False, contact_lacking=True)
            return "ask"
        if telephone.is_being_put_through(turn) or telephone.offer_a_text(turn):
            return "done"
        interview.go_on(turn)
        if turn.slots.get("follow_up_asked_at") != turn.latest.at:
            replies.invite_an_answer(turn)
        return "done"


class SetAsideForUpdate(StepAction):
    """The flows changed under a conversation. Its wish is kept, so that a yes carries on."""

    action_name = "action_set_aside_for_update"
    blocks = False

    def perform(self, turn: Turn) -> str:
        for errand in sequels.ERRANDS:
            if wish := errand.current(turn):
                errand.set_aside(turn, wish)
                errand.keep(turn, None)
                turn.set(guess=errand.flows[0])
                turn.say("utter_offer_to_carry_on")
                return "done"
        turn.say("utter_flows_changed")
        return "done"

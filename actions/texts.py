"""Takes the answer to the offer of a text message."""

from __future__ import annotations

from actions import sequels
from actions.common.base import StepAction
from actions.common.turn import Turn


class TextReference(StepAction):
    action_name = "action_text_reference"

    def perform(self, turn: Turn) -> str:
        if turn.was_cut_off():  # They were still speaking of the filing, so it is offered again.
            turn.set(text_offered=None)
            sequels.take_up(turn, by_name_too=False, only_to_undo=True)
            return "done"
        message, texted = turn.latest, turn.slots.get("texted") or []
        references = [r for r in turn.slots.get("text_offered") or () if r not in texted]
        number = message.envelope.caller_number
        if not (message.reading.stance == "yes" and number and references):
            turn.say("utter_no_text")
            return "done"
        with turn.journal.database.write() as connection:
            turn.journal.texts.add(
                connection,
                "references",
                f"{turn.conversation_id}:{references[0]}",
                to=number,
                references=" ".join(references),
            )
        turn.set(texted=[*texted, *references])
        turn.say("utter_text_is_queued")
        return "done"

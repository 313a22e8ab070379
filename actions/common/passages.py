"""Tells a passage of the help page, word for word. A call gets a long one in parts."""

from __future__ import annotations

from actions.common.turn import Turn
from recourse.help.passage import Passage
from recourse.understanding.disagreements import disagreements
from recourse.understanding.reading import Question
from recourse.understanding.searching.index import sentences_of

# About twenty seconds of speech.
_SPOKEN_WORDS = 50


def passage_for(turn: Turn, question: Question) -> Passage | None:
    """None too if it states a window or a fee other than the one that would be applied."""
    index = turn.runtime.library.index() if question.passage else None
    passage = index.passage(question.passage) if index else None
    found = disagreements(passage, turn.settings) if passage else ()
    # A team that has set no fee more likely forgot to, than has a wrong page.
    is_wrong = any(getattr(turn.settings, each.setting) is not None for each in found)
    return None if is_wrong else passage


def tell(turn: Turn, passage: Passage) -> None:
    """The heading comes too, since a passage may begin with the "No." that answers it."""
    _tell_part(turn, "utter_passage", passage.text, heading=passage.headings[0])


def tell_the_rest(turn: Turn) -> None:
    if rest := turn.slots.get("passage_rest"):
        _tell_part(turn, "utter_rest_of_passage", rest)
    else:
        turn.say("utter_no_more_to_tell")


def _tell_part(turn: Turn, response: str, text: str, **about: str) -> None:
    rest = ""
    if turn.is_a_call:
        sentences, words, count = sentences_of(text), 0, 0
        for sentence in sentences:
            words += len(sentence.split())
            count += not count or words <= _SPOKEN_WORDS
        text, rest = "\n".join(sentences[:count]), "\n".join(sentences[count:])
    turn.say(response, text=text, **about)
    turn.set(passage_rest=rest or None)
    if rest:
        turn.say("utter_there_is_more_to_hear")

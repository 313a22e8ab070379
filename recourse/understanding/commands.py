"""Commands, in the form in which Rasa stores them on a tracker."""

from collections.abc import Sequence
from typing import Any

Command = dict[str, Any]

START_FLOW, SET_SLOT, CANCEL_FLOW = "start flow", "set slot", "cancel flow"
CLARIFY, CANNOT_HANDLE = "clarify", "cannot handle"
UNGUARDED = "CUSTOM"


def start_flow(flow: str) -> Command:
    return {"command": START_FLOW, "flow": flow}


def set_slot(name: str, value: str) -> Command:
    # Any other extractor would make Rasa skip its ask_before_filling guard.
    return {"command": SET_SLOT, "name": name, "value": value, "extractor": "LLM"}


def set_covered_slot(name: str, value: str) -> Command:
    """For a question that a flow started in the same turn may cover first. Never for consent."""
    return set_slot(name, value) | {"extractor": UNGUARDED}


def cancel_flow() -> Command:
    return {"command": CANCEL_FLOW}


def clarify(options: Sequence[str]) -> Command:
    return {"command": CLARIFY, "options": list(options)}


def cannot_handle() -> Command:
    return {"command": CANNOT_HANDLE}

"""Rasa's own classes, for tests that start no engine."""

import importlib
import warnings


def from_rasa(path):
    """Imported late, since collecting tests must not cost every worker ten seconds."""
    module, _, name = path.rpartition(".")
    with warnings.catch_warnings(action="ignore"):
        importlib.import_module("recourse.rasa.static_checks")
        return getattr(importlib.import_module(module), name)


def wait_at(tracker, slot, *frames):
    """Stacks frames of (flow, frame type, step), under the question for a slot."""
    stack = from_rasa("rasa.dialogue_understanding.stack.dialogue_stack.DialogueStack").from_dict(
        [
            {"type": "flow", "frame_id": str(at), "flow_id": f, "frame_type": kind, "step_id": step}
            for at, (f, kind, step) in enumerate(frames)
        ]
    )
    collect = "collect_information.CollectInformationPatternFlowStackFrame"
    if frames:
        stack.push(from_rasa(f"rasa.dialogue_understanding.patterns.{collect}")(collect=slot))
    tracker.update_stack(stack)

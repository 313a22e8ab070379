"""Every small stack of the project's flows, as the built-in engine holds it."""

from itertools import product

from recourse.engine.flows import END
from recourse.engine.tracker import Frame, Tracker

FLOWS = ("dispute_charge", "block_card", "withdraw_dispute")


def stacks():
    """Of (flow, linked, cancelled), from the bottom up. The top one is waiting for an answer."""
    entries = list(product(FLOWS, (False, True), (False, True)))
    for depth in range(4):
        for stack in product(entries, repeat=depth):
            waiting = [flow for flow, _, cancelled in stack if not cancelled]
            commanded = [flow for flow, linked, _ in stack if not linked]
            repeats = any(len(set(names)) < len(names) for names in (waiting, commanded))
            if not repeats and not (stack and stack[-1][2]):
                yield stack


def tracker_with(stack):
    frames = [
        Frame(flow, END if cancelled else "read_back", "link" if linked else "user", not cancelled)
        for flow, linked, cancelled in stack
    ]
    return Tracker("caller", "", stack=frames)

"""Word patterns, as released. New code uses a turn's `TurnReading`."""

from recourse.released.cues import *  # noqa: F403
from recourse.released.cues import __all__ as __all__

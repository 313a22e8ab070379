"""Matching by word patterns, as released. New code uses a turn's `TurnReading`."""

from recourse.released.matching import *  # noqa: F403
from recourse.released.matching import __all__ as __all__

"""The grammar of a yes, as released. New code uses a turn's `TurnReading`."""

from recourse.released.consent import *  # noqa: F403
from recourse.released.consent import __all__ as __all__

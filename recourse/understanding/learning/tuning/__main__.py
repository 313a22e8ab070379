"""Tunes the networks that are named, or else both. The other stays as it is."""

import sys

from recourse.understanding.learning.encoder import ENCODER
from recourse.understanding.learning.tuning import acts, search
from recourse.understanding.learning.tuning.network import write

TUNERS = {"acts": acts.tune, "search": search.tune}

if unknown := set(sys.argv[1:]) - set(TUNERS):
    sys.exit(f"There is no network `{min(unknown)}`. Use {' or '.join(TUNERS)}.")
for task in sys.argv[1:] or TUNERS:
    write(task, TUNERS[task](), ENCODER)

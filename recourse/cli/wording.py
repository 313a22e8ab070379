"""`recourse wording`."""

import sys


def wording() -> None:
    """Print every sentence as it now stands, as a start for the RECOURSE_WORDING file."""
    from recourse.engine.domain import Domain
    from recourse.project import PROJECT_ROOT
    from recourse.settings import Settings
    from recourse.wording import file, sentences

    worded = sentences(Domain.load(PROJECT_ROOT / "domain").texts, Settings.from_env())
    heading = "# Keep the sentences that you change, and delete the rest. See docs/wording.md.\n"
    sys.stdout.buffer.write((heading + file.written(worded)).encode())

"""Standard input, when it is a pipe or a file."""

import codecs
import sys
from collections.abc import Iterator


def piped_lines() -> Iterator[str]:
    """Each line as soon as it comes. UTF-8, whatever the locale says."""
    return map(str.strip, codecs.iterdecode(sys.stdin.buffer, "utf-8-sig", errors="replace"))

"""Claude as a reader, for the turns that the local one is unsure of."""

from recourse.understanding.claude.client import DEFAULT_MODEL, Claude
from recourse.understanding.claude.reader import ClaudeReader

__all__ = ["DEFAULT_MODEL", "Claude", "ClaudeReader"]

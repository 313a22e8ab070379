"""Reads the answer to a read-back. Only a clear yes is a yes."""

from recourse.released.consent.acts import Act
from recourse.released.consent.reader import Consent, is_plain_answer, read_consent

__all__ = ["Act", "Consent", "is_plain_answer", "read_consent"]

"""What the channel vouches for, sealed so that it can travel in a tracker's metadata."""

from __future__ import annotations

import base64
import hmac
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import orjson
from cryptography.fernet import Fernet, InvalidToken

_FIELD = "envelope"


@dataclass(frozen=True)
class Envelope:
    """Anyone can send metadata, and trackers are stored, so none of this goes in the clear."""

    customer_id: str | None = None
    birth_date: date | None = None
    heard_question: bool = True
    birth_piece: str | None = None
    spoken: bool = False
    code: str | None = None
    by_telephone: bool = False
    # Anybody can make a network show any number, so it is a contact and never a proof.
    caller_number: str | None = None
    keyed_name: str | None = None


class Sealer:
    def __init__(self, secret: str) -> None:
        key = hmac.digest(secret.encode(), b"recourse envelope", "sha256")
        self._cipher = Fernet(base64.urlsafe_b64encode(key))

    def seal(self, conversation_id: str, envelope: Envelope) -> dict[str, str]:
        if envelope == Envelope():
            return {}
        return {_FIELD: self._cipher.encrypt(orjson.dumps([conversation_id, envelope])).decode()}

    def open(self, conversation_id: str, metadata: Mapping[str, Any] | None) -> Envelope:
        """An empty envelope for anything forged, or copied from another conversation."""
        try:
            sealed_for, fields = orjson.loads(self._cipher.decrypt((metadata or {})[_FIELD]))
        except (KeyError, TypeError, ValueError, InvalidToken):
            return Envelope()
        if sealed_for != conversation_id:
            return Envelope()
        born = date.fromisoformat(fields["birth_date"]) if fields["birth_date"] else None
        return Envelope(**fields | {"birth_date": born})

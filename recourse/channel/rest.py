"""The REST route's rules for a request, apart from any web framework."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import orjson

from recourse.channel.buttons import buttons_for
from recourse.channel.replies import Reply
from recourse.errors import MessageRefused
from recourse.secrets import bearer_matches, is_loopback
from recourse.settings import Settings

MOST_BODY_BYTES = 64 * 1024
LONGEST_ID = 200
# These can hang up, after which Rasa ignores the sender for good.
_FOR_CALLS_ONLY = ("session_end", "silence_timeout")


@dataclass(frozen=True)
class Incoming:
    sender: str
    text: str
    token: str | None = None
    heard_question: bool = True
    message_id: str | None = None
    spoken: bool = False
    by_telephone: bool = False
    caller_number: str | None = None
    keyed_name: str | None = None


def authorize(settings: Settings, peer: str, authorization: str | None) -> None:
    """Once the channel token is set it is always needed, since a proxy's requests look local."""
    needed = settings.channel_token is not None or not is_loopback(peer)
    if needed and not bearer_matches(authorization, settings.channel_token):
        raise MessageRefused(401, "send RECOURSE_CHANNEL_TOKEN as a bearer token")


def reply_body(incoming: Incoming, replies: list[Reply]) -> list[dict[str, Any]]:
    body: list[dict[str, Any]] = [
        {"recipient_id": incoming.sender, "text": reply.text} for reply in replies
    ]
    if replies and (buttons := buttons_for(replies[-1].text, replies[-1].name)):
        body[-1]["buttons"] = buttons
    return body


def parse(body: bytes) -> Incoming:
    if len(body) > MOST_BODY_BYTES:
        raise MessageRefused(413, f"the request body is over {MOST_BODY_BYTES} bytes")
    try:
        request = orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise MessageRefused(400, f"the body is not valid JSON: {error}") from None
    if not isinstance(request, dict):
        raise MessageRefused(400, "the body must be a JSON object with `sender` and `message`")
    for field in ("sender", "message"):
        if not isinstance(request.get(field), str):
            fault = "is missing" if request.get(field) is None else "must be a string"
            raise MessageRefused(400, f"`{field}` {fault}")
    metadata = request.get("metadata")
    if not isinstance(metadata, dict | None):
        raise MessageRefused(400, "`metadata` must be an object")
    token, message_id = ((metadata or {}).get(name) for name in ("customer_token", "message_id"))
    if not isinstance(token, str | None):
        raise MessageRefused(400, "`metadata.customer_token` must be a string")
    if message_id is not None:
        _check_id("metadata.message_id", message_id)
    _check_id("sender", request["sender"])
    if (intent := intent_in(request["message"])) in _FOR_CALLS_ONLY:
        raise MessageRefused(400, f"/{intent} is for voice calls: to start afresh, send /restart")
    heard = (metadata or {}).get("heard_question") is not False
    return Incoming(request["sender"], request["message"], token, heard, message_id)


def intent_in(message: str) -> str | None:
    """The name in `/name@0.9{"entity": 1}`, as Rasa reads it once unseen characters are gone."""
    named = re.match(r" */([^@{]+)", "".join(filter(str.isprintable, message)))
    return named[1].strip() if named else None


def _check_id(field: str, value: object) -> None:
    text = value if isinstance(value, str) else ""
    if not (text.strip() and text.isprintable() and len(text) <= LONGEST_ID):
        raise MessageRefused(400, f"`{field}` must be 1 to {LONGEST_ID} printable characters")

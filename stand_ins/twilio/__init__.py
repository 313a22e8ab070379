"""Twilio's side: its Messages API here, and a call in `line`."""

from __future__ import annotations

import base64
import secrets
from email.utils import formatdate
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from stand_ins.server import Reply, Request, StandIn, Trouble

ACCOUNT = "AC" + "0" * 32
TOKEN = "a-stand-ins-auth-token"
OUR_NUMBER = "+15005550006"

_ERRORS: dict[Trouble | None, tuple[int, int, str]] = {
    "busy": (429, 20429, "Too many requests"),
    "refusal": (400, 21614, "Not a mobile number"),
    "error_before": (500, 20500, "Internal error"),
    "error_after": (500, 20500, "Internal error"),
}


class TwilioStandIn(StandIn):
    """`messages` has the latest first. Like Twilio, it sends each that it is asked to."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: list[dict[str, Any]] = []

    def settings(self) -> dict[str, str]:
        credentials = {"twilio_account_sid": ACCOUNT, "twilio_auth_token": TOKEN}
        return credentials | {"twilio_url": self.url, "sms_from": OUR_NUMBER}

    def operation(self, request: Request) -> str:
        return "send" if request.method == "POST" else "list"

    def answer(self, request: Request, trouble: Trouble | None) -> Reply:
        url, expected = urlsplit(request.path), base64.b64encode(f"{ACCOUNT}:{TOKEN}".encode())
        if request.headers.get("authorization") != f"Basic {expected.decode()}":
            return _error(401, 20003, "Authenticate")
        if url.path != f"/2010-04-01/Accounts/{ACCOUNT}/Messages.json":
            return _error(404, 20404, "Not found")
        if trouble in _ERRORS and trouble != "error_after":
            return _error(*_ERRORS[trouble])
        asked = dict(parse_qsl(request.body.decode() or url.query))
        reply = self._send(asked) if request.method == "POST" else self._list(asked)
        return _error(*_ERRORS[trouble]) if trouble == "error_after" else reply

    def _send(self, asked: dict[str, str]) -> Reply:
        message = {name.lower(): asked[name] for name in ("To", "From", "Body")}
        message |= {"sid": f"SM{secrets.token_hex(16)}", "status": "queued"}
        self.messages.insert(0, message | {"date_created": formatdate(self.clock())})
        return Reply(201, self.messages[0])

    def _list(self, asked: dict[str, str]) -> Reply:
        theirs = [m for m in self.messages if (m["to"], m["from"]) == (asked["To"], asked["From"])]
        return Reply(200, {"messages": theirs, "next_page_uri": None, "page": 0})


def _error(status: int, code: int, message: str) -> Reply:
    return Reply(status, {"code": code, "message": message, "status": status})

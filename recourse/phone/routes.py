"""Twilio's webhooks and socket. Each must bear Twilio's signature."""

from __future__ import annotations

import logging
from collections.abc import Mapping

from fastapi import APIRouter, HTTPException, Request, Response, WebSocket, status
from starlette.datastructures import FormData
from twilio.request_validator import (
    SIGNATURE_HEADER,
    SIGNATURE_SETTINGS_HEADER,
    RequestValidator,
    get_signature_algorithm,
)

from recourse.phone.reception import (
    DIALLED_PATH,
    ENDED_PATH,
    STREAM_PATH,
    VOICE_PATH,
    Reception,
    socket_url,
)
from recourse.phone.stream import Stream
from recourse.settings import Settings
from recourse.voice.switchboard import Switchboard

log = logging.getLogger(__name__)

_NOT_SIGNED = (
    "Twilio's signature does not match. RECOURSE_PHONE_URL must be the address that Twilio"
    " calls, and TWILIO_AUTH_TOKEN, or RECOURSE_TWILIO_SHARED_KEY, the key that it signs with."
)


def create_router(switchboard: Switchboard) -> APIRouter:
    settings, reception = switchboard.assistant.runtime.settings, Reception(switchboard)
    router = APIRouter(include_in_schema=False, lifespan=switchboard.lifespan)

    @router.post(VOICE_PATH)
    async def ringing(request: Request) -> Response:
        form = await _signed_form(settings, request, VOICE_PATH)
        return _twiml(reception.ringing(form["CallSid"], form.get("From", "")))

    @router.post(ENDED_PATH)
    async def stream_ended(request: Request) -> Response:
        form = await _signed_form(settings, request, ENDED_PATH)
        return _twiml(reception.stream_ended(form["CallSid"]))

    @router.post(DIALLED_PATH)
    async def dialled(request: Request) -> Response:
        form = await _signed_form(settings, request, DIALLED_PATH)
        return _twiml(await reception.dialled(form["CallSid"], form.get("DialCallStatus", "")))

    @router.websocket(STREAM_PATH)
    async def stream(socket: WebSocket) -> None:
        url = socket_url(f"{settings.phone_url}{STREAM_PATH}")
        # Twilio's guide says that a handshake may be signed with a slash at the end.
        if any(_is_signed(settings, u, FormData(), socket.headers) for u in (url, f"{url}/")):
            await Stream(socket, switchboard.voice.sample_rate, reception.admit).carry()
        else:
            log.warning("stream refused", extra={"cause": _NOT_SIGNED})
            await socket.close(status.WS_1008_POLICY_VIOLATION)

    return router


async def _signed_form(settings: Settings, request: Request, path: str) -> dict[str, str]:
    """Against the public address, since a proxy changes the one that a request shows."""
    form, query = await request.form(max_files=0), request.url.query
    url = f"{settings.phone_url}{path}" + f"?{query}" * bool(query)
    if not _is_signed(settings, url, form, request.headers):
        log.warning("webhook refused", extra={"cause": _NOT_SIGNED})
        raise HTTPException(status.HTTP_403_FORBIDDEN, _NOT_SIGNED)
    if "CallSid" not in form:
        raise HTTPException(status.HTTP_400_BAD_REQUEST, "This is for calls: there is no CallSid.")
    return {name: str(value) for name, value in form.items()}


def _is_signed(settings: Settings, url: str, form: FormData, headers: Mapping[str, str]) -> bool:
    how = headers.get(SIGNATURE_SETTINGS_HEADER)
    key = (how and settings.twilio_shared_key) or settings.twilio_auth_token
    signature, algorithm = headers.get(SIGNATURE_HEADER, ""), get_signature_algorithm(how)
    return bool(key and RequestValidator(key).validate(url, form, signature, algorithm))


def _twiml(response: object) -> Response:
    return Response(str(response), media_type="text/xml")

"""Signing in and out, and the stylesheet, which the sign-in page needs too."""

from __future__ import annotations

import re
import secrets
from pathlib import Path
from typing import Annotated

from fastapi import Form, Request, Response
from fastapi.responses import FileResponse

from recourse.desk.pages import HOME, page_routes, redirect, render
from recourse.desk.sessions import SESSION_SECONDS, same_secret
from recourse.desk.visit import SESSION_COOKIE, STALE_FORM, Acting, Text
from recourse.errors import MessageRefused

routes = page_routes()

# There is no session yet to hold the form's CSRF token, so a cookie of its own does.
_FORM_COOKIE = "recourse_desk_form"
_OWN_PAGE = re.compile(rf"{HOME}/\w[\w/-]*(\?[!-~]*)?", re.ASCII)


@routes.get("/style.css")
async def stylesheet() -> Response:
    return FileResponse(Path(__file__).parents[1] / "style.css")


@routes.get("/sign-in")
def sign_in_form(request: Request, then: str = "") -> Response:
    return _form(request, then)


@routes.post("/sign-in")
def sign_in(
    request: Request,
    name: Annotated[Text, Form()] = "",
    then: Annotated[Text, Form()] = "",
    password: Annotated[str, Form()] = "",
    csrf: Annotated[str, Form()] = "",
) -> Response:
    try:
        if not same_secret(csrf, request.cookies.get(_FORM_COOKIE, "")):
            raise MessageRefused(403, STALE_FORM)
        cookie = request.state.sessions.begin(name, password)
    except MessageRefused as refusal:
        return _form(request, then, name, refusal)
    response = redirect(then if _OWN_PAGE.fullmatch(then) else HOME)
    _set_cookie(request, response, SESSION_COOKIE, cookie)
    return response


@routes.post("/sign-out")
def sign_out(request: Request, visit: Acting) -> Response:
    request.state.sessions.end(visit.session)
    response = redirect(f"{HOME}/sign-in")
    response.delete_cookie(SESSION_COOKIE, path=HOME)
    return response


def _form(
    request: Request, then: str, name: str = "", refusal: MessageRefused | None = None
) -> Response:
    held = request.cookies.get(_FORM_COOKIE, "")
    csrf = held if held.isascii() and held.isalnum() else secrets.token_hex()
    response = render(
        "sign_in.html",
        refusal.status if refusal else 200,
        token_signs_in=request.state.sessions.token_signs_in,
        demo=request.state.runtime.settings.demo,
        unasked_demo=request.state.runtime.settings.unasked_demo,
        refusal=refusal,
        name=name,
        then=then,
        csrf=csrf,
    )
    _set_cookie(request, response, _FORM_COOKIE, csrf)
    return response


def _set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    secure = "https" in (request.url.scheme, request.headers.get("X-Forwarded-Proto"))
    response.set_cookie(
        name, value, SESSION_SECONDS, path=HOME, secure=secure, httponly=True, samesite="lax"
    )

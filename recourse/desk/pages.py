"""What every page shares: its templates, its headers, and how it fails."""

from __future__ import annotations

import logging
from collections.abc import Callable, Coroutine
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from lib import network_codes
from recourse.desk import case_facts, wording
from recourse.desk.staff import NOT_STAFF
from recourse.errors import StoreUnavailable

if TYPE_CHECKING:
    import jinja2

log = logging.getLogger(__name__)

HOME = "/desk"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; form-action 'self';"
    " frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_OUTAGE = (
    "The desk cannot reach its database just now. Try again in a moment, and check the timeline"
    " before you repeat an act."
)


class SignInNeeded(Exception):
    pass


class _PageRoute(APIRoute):
    """A router has no middleware or error handlers of its own, so each route carries them."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            try:
                response = await handle(request)
            except SignInNeeded:
                response = redirect(f"{HOME}/sign-in", then=_wanted(request))
            except HTTPException as error:
                response = _problem(error.status_code, error.detail)
            except RequestValidationError as error:
                faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
                response = _problem(400, "; ".join(faults))
            except StoreUnavailable as error:
                log.error("desk unavailable", extra={"cause": str(error)})
                response = _problem(503, _OUTAGE)
            response.headers.update(HEADERS)
            return response

        return guarded


def page_routes() -> APIRouter:
    return APIRouter(prefix=HOME, route_class=_PageRoute)


def render(template: str, status: int = 200, **values: Any) -> Response:
    return HTMLResponse(_templates().get_template(template).render(values), status)


def download(name: str, sheet: bytes) -> Response:
    saved_as = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(sheet, headers=saved_as, media_type="text/csv")


def redirect(path: str, **query: str) -> Response:
    given = urlencode({name: value for name, value in query.items() if value})
    return RedirectResponse(f"{path}?{given}" if given else path, 303)


def _wanted(request: Request) -> str:
    """Where to come back to after signing in. An act cannot be replayed, but its page can."""
    path, query = request.url.path, request.url.query
    if request.method != "GET":
        return path.rpartition("/")[0]
    return f"{path}?{query}" if query else path


def _problem(status: int, message: str) -> Response:
    return render("problem.html", status, heading=HTTPStatus(status).phrase, message=message)


@cache
def _templates() -> jinja2.Environment:
    # Left until the first page, so that the server starts sooner.
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    phrases = (wording.humane, wording.topic, wording.act, wording.outcome, wording.counted)
    names = (wording.filing, wording.rule_set, wording.duty)
    times = (wording.span, wording.moment, wording.day, wording.iso)
    environment.filters |= {phrase.__name__: phrase for phrase in (*phrases, *names, *times)}
    environment.globals |= {"NOT_STAFF": NOT_STAFF, "QUEUES": wording.QUEUES}
    environment.globals |= {"case_facts": case_facts, "suggest_codes": network_codes.suggest}
    return environment

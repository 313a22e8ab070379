"""Every route under /desk."""

from __future__ import annotations

from fastapi import APIRouter, Depends, Request

from recourse.desk import grouping
from recourse.desk.routes import cases, export, lists, questions, sign_in, work
from recourse.desk.sessions import Sessions
from recourse.runtime import Runtime


def desk_router(runtime: Runtime) -> APIRouter:
    sessions = Sessions(runtime.journal, runtime.settings.desk_token or "")
    grouper = grouping.Grouper(grouping.meaning_of)

    async def attach(request: Request) -> None:
        request.state.runtime, request.state.sessions = runtime, sessions
        request.state.grouper = grouper

    router = APIRouter(dependencies=[Depends(attach)])
    router.include_router(export.routes)
    for pages in (sign_in, lists, cases, questions, work):
        router.include_router(pages.routes, include_in_schema=False)
    return router

"""A signed-in person's request. Every route that takes a `Visit` is behind the sign-in."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Form, HTTPException, Request, Response
from pydantic import AfterValidator, StringConstraints

from recourse.desk import queries
from recourse.desk.deadlines import Deadlines
from recourse.desk.pages import SignInNeeded, render
from recourse.desk.sessions import Session, same_secret
from recourse.desk.wording import QUEUES
from recourse.runtime import Runtime

SESSION_COOKIE = "recourse_desk"
STALE_FORM = "That form was out of date, or came from another site. Nothing was done: try again."


@dataclass(frozen=True)
class Visit:
    runtime: Runtime
    session: Session

    @property
    def deadlines(self) -> Deadlines:
        return Deadlines(self.runtime.settings, self.runtime.journal.clock())

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        journal, lines = self.runtime.journal, self.runtime.settings.open_lines
        counts = queries.open_counts(journal.database)
        waiting = {QUEUES[line]: counts.get(line, 0) for line in lines}
        frame = {"session": self.session, "waiting": waiting, "now": journal.clock()}
        frame |= {"deadlines": self.deadlines}
        unasked_demo = self.runtime.settings.unasked_demo
        return render(template, status, unasked_demo=unasked_demo, **frame, **values)


def _storable(text: str) -> str:
    """No database takes a lone surrogate, and PostgreSQL takes no NUL."""
    return text.encode(errors="replace").decode().replace("\0", "").replace("\r\n", "\n").strip()


def _reading(request: Request) -> Visit:
    session = request.state.sessions.resume(request.cookies.get(SESSION_COOKIE, ""))
    if session is None:
        raise SignInNeeded
    return Visit(request.state.runtime, session)


async def _acting(visit: Reading, csrf: Annotated[str, Form()] = "") -> Visit:
    if not same_secret(csrf, visit.session.csrf):
        raise HTTPException(403, STALE_FORM)
    return visit


Text = Annotated[str, AfterValidator(_storable)]
Search = Annotated[str, StringConstraints(max_length=200), AfterValidator(_storable)]
Reading = Annotated[Visit, Depends(_reading)]
Acting = Annotated[Visit, Depends(_acting)]

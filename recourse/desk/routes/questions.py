"""What we could not answer. Grouping takes time, so no route here may be a coroutine."""

from __future__ import annotations

from fastapi import Request, Response

from recourse.desk import queries
from recourse.desk.grouping import Group, Grouper
from recourse.desk.pages import download, page_routes
from recourse.desk.spreadsheet import as_csv
from recourse.desk.visit import Reading, Visit
from recourse.desk.wording import iso

routes = page_routes()

MOST_GROUPED = 1000
WORDINGS_SHOWN = 5
_COLUMNS = ("question", "times", "conversations", "last_asked_at", "other_wordings")


@routes.get("/questions")
def questions(request: Request, visit: Reading, page: int = 1) -> Response:
    groups = _groups(request, visit)
    grouped = sum(group.times for group in groups)
    return visit.page(
        "questions.html",
        section="questions",
        groups=queries.page_of(groups, page),
        grouped=grouped,
        held=visit.runtime.journal.unanswered.count() if grouped == MOST_GROUPED else grouped,
        days=visit.runtime.settings.transcript_days,
        wordings_shown=WORDINGS_SHOWN,
    )


@routes.get("/questions/csv")
def questions_as_csv(request: Request, visit: Reading) -> Response:
    rows = (
        (g.typical, g.times, g.conversations, iso(g.last_at), " | ".join(g.others[:WORDINGS_SHOWN]))
        for g in _groups(request, visit)
    )
    return download("unanswered-questions.csv", as_csv(_COLUMNS, rows))


def _groups(request: Request, visit: Visit) -> list[Group]:
    grouper: Grouper = request.state.grouper
    return grouper.group(visit.runtime.journal.unanswered.latest(MOST_GROUPED))

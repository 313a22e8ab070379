"""The pages that list things: queues and search results."""

from __future__ import annotations

from typing import Literal

from fastapi import HTTPException, Response

from lib.policy import Line
from recourse.desk import exports, queries
from recourse.desk.pages import HOME, download, page_routes, redirect
from recourse.desk.visit import Reading, Search, Visit
from recourse.desk.wording import QUEUES

routes = page_routes()


@routes.get("")
def home(visit: Reading) -> Response:
    return redirect(f"{HOME}/queues/{QUEUES[visit.runtime.settings.open_lines[0]]}")


@routes.get("/queues/{name}")
def queue(
    visit: Reading, name: str, show: Literal["open", "resolved"] = "open", page: int = 1
) -> Response:
    database = visit.runtime.journal.database
    tickets = queries.queue(database, _line(visit, name), page, resolved=show == "resolved")
    return visit.page("queue.html", section=name, show=show, tickets=tickets)


@routes.get("/queues/{name}/csv")
def queue_as_csv(visit: Reading, name: str) -> Response:
    tickets = queries.exported(visit.runtime.journal.database, _line(visit, name))
    return download(f"{name}-tickets.csv", exports.sheet(tickets, visit.deadlines))


@routes.get("/search")
def search(visit: Reading, q: Search = "", page: int = 1, filings_page: int = 1) -> Response:
    database = visit.runtime.journal.database
    tickets = queries.find_tickets(database, q, page)
    filings = queries.find_filings(database, q, filings_page)
    return visit.page("search.html", searched=q, tickets=tickets, filings=filings)


def _line(visit: Visit, name: str) -> Line:
    for line in visit.runtime.settings.open_lines:
        if QUEUES[line] == name:
            return line
    raise HTTPException(404, "There is no such queue.")

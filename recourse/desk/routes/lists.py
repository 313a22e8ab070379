"""The pages that list things: queues and search results."""

from __future__ import annotations

from typing import Literal

from fastapi import HTTPException, Response

from lib.policy import Line
from recourse.desk import case_lists, exports, queries, queues, wording
from recourse.desk.pages import HOME, download, page_routes, redirect
from recourse.desk.staff import Staff
from recourse.desk.visit import Reading, Search, Visit
from recourse.desk.wording import QUEUES

routes = page_routes()


@routes.get("")
def home(visit: Reading) -> Response:
    return redirect(f"{HOME}/queues/{QUEUES[visit.runtime.settings.open_lines[0]]}")


@routes.get("/queues/{name}")
def queue(
    visit: Reading,
    name: str,
    show: Literal["open", "resolved"] = "open",
    after: Search = "",
    topic: Search = "",
    owner: Search = "",
    urgent: bool = False,
    needs_person: bool = False,
    overdue: bool = False,
) -> Response:
    journal, line = visit.runtime.journal, _line(visit, name)
    filters = queues.Filters(topic, owner, urgent, needs_person, overdue)
    try:
        place = queues.Place.read(after) if after else None
    except ValueError:
        raise HTTPException(400, "That link to a later page is damaged.") from None
    tickets = (
        queues.still_open(journal.database, line, filters, place, journal.clock())
        if show == "open"
        else queues.resolved(journal.database, line, place)
    )
    names = (member.name for member in Staff(journal.database).members().values())
    owners = dict.fromkeys([visit.session.name, *names, *{owner} - {"", queues.NOBODY}])
    choices = {"topics": wording.topics_of(line), "owners": owners, "filters": filters}
    seen = journal.followed.last_seen(row.case_reference for row in tickets.rows)
    listing = {"show": show, "tickets": tickets, "after": after, "seen": seen}
    return visit.page("queue.html", section=name, **listing, **choices)


@routes.get("/queues/{name}/csv")
def queue_as_csv(visit: Reading, name: str) -> Response:
    tickets = queries.exported(visit.runtime.journal.database, _line(visit, name))
    return download(f"{name}-tickets.csv", exports.sheet(tickets, visit.deadlines))


@routes.get("/search")
def search(visit: Reading, q: Search = "", page: int = 1, filings_page: int = 1) -> Response:
    journal = visit.runtime.journal
    found = queries.find(journal.database, q)
    tickets = queries.page_of(found.tickets, page)
    filings = queries.page_of(found.filings, filings_page)
    references = [row.case_reference for row in tickets.rows] + [a.reference for a in filings.rows]
    return visit.page(
        "search.html",
        searched=q,
        found=found,
        tickets=tickets,
        filings=filings,
        listing=case_lists.search(visit.runtime, q) if q else case_lists.Listing(),
        seen=journal.followed.last_seen(references),
    )


def _line(visit: Visit, name: str) -> Line:
    for line in visit.runtime.settings.open_lines:
        if QUEUES[line] == name:
            return line
    raise HTTPException(404, "There is no such queue.")

"""The case service's cases: the newest, and one whole."""

from __future__ import annotations

from fastapi import HTTPException, Response

from lib.records import Case
from recourse.desk import queries
from recourse.desk.pages import page_routes
from recourse.desk.visit import Reading, Search, Visit
from recourse.errors import ServiceUnavailable

routes = page_routes()


@routes.get("/cases")
def list_cases(visit: Reading, q: Search = "") -> Response:
    found, fault = _search(visit, q)
    kinds = queries.card_kinds(visit.runtime.journal.database, [case.reference for case in found])
    return visit.page("cases.html", section="cases", q=q, cases=found, fault=fault, kinds=kinds)


@routes.get("/cases/{reference:path}")
def show_case(visit: Reading, reference: Search) -> Response:
    found, fault = _search(visit, reference)
    case = next((case for case in found if case.reference == reference), None)
    if case is None and fault is None:
        raise HTTPException(404, "The case service shows no such case.")
    database = visit.runtime.journal.database
    return visit.page(
        "case.html",
        section="cases",
        reference=reference,
        case=case,
        fault=fault,
        card_kind=queries.card_kinds(database, [reference]).get(reference),
        parcel=_packed_with(visit, case) if case else [],
        filings=queries.filings_of_case(database, reference),
    )


def _search(visit: Visit, text: str) -> tuple[list[Case], str | None]:
    try:
        return visit.runtime.cases.cases(text), None
    except ServiceUnavailable as error:
        return [], str(error)


def _packed_with(visit: Visit, case: Case) -> list[Case]:
    if not (parcel := case.details.get("parcel_reference")):
        return []
    theirs, _ = _search(visit, case.customer_id)
    others = (other for other in theirs if other.live and other.reference != case.reference)
    return [other for other in others if other.details.get("parcel_reference") == parcel]

"""The case service's cases: the newest, one whole, and what staff decide about it."""

from __future__ import annotations

from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Form, HTTPException, Response

from lib.records import Account, Case
from recourse.desk import case_lists, decisions, drafts, queries
from recourse.desk.dossier import case_timeline
from recourse.desk.pages import HOME, page_routes, redirect
from recourse.desk.visit import Acting, Reading, Search, Text, Visit
from recourse.errors import ServiceUnavailable
from recourse.journal.followed import Act
from recourse.telling import Teller

routes = page_routes()

_NOTICES = {
    "done": "The case service has recorded that, and the customer is being told.",
    "already": "The case already stood that way, so nothing more was done.",
}
_FAULTS = {
    "changed": "The case changed while you had it open, so nothing was done. Check it again.",
    "refused": "The case service refused that, so nothing was done.",
    "unknown": "The case service gave no definite answer, and the customer has been told nothing."
    " It is safe to try again.",
}


@routes.get("/cases")
def list_cases(visit: Reading, q: Search = "", before: Search = "") -> Response:
    listing = case_lists.search(visit.runtime, q, before)
    pages = visit.runtime.cases.can("directory")
    return visit.page(
        "cases.html", section="cases", q=q, listing=listing, before=before, pages=pages
    )


@routes.get("/attachments/{file_id}")
def attachment(visit: Reading, file_id: Search) -> Response:
    if not (found := visit.runtime.journal.attachments.get(file_id)):
        raise HTTPException(404, "There is no such file. It may have been erased.")
    file, content = found
    how = "inline" if file.media_type.startswith("image/") else "attachment"
    saved_as = {"Content-Disposition": f"{how}; filename*=UTF-8''{quote(file.name, safe='')}"}
    return Response(content, headers=saved_as, media_type=file.media_type)


@routes.get("/cases/{reference:path}")
def show_case(visit: Reading, reference: Search, done: str = "") -> Response:
    return _page(visit, reference, notice=_NOTICES.get(done))


@routes.post("/cases/{reference:path}/decide")
def decide(
    visit: Acting,
    reference: Search,
    decision: Annotated[Text, Form()] = "",
    version: Annotated[int, Form()] = 0,
    why: Annotated[Text, Form()] = "",
) -> Response:
    if (chosen := decisions.BY_NAME.get(decision)) is None:
        raise HTTPException(400, "There is no such decision.")
    case, _, fault = _find(visit, reference)
    if case is None:
        raise HTTPException(503, f"The case service cannot be asked ({fault}). Nothing was done.")
    needs_reason = chosen.needs_reason and visit.runtime.cases.can("decisions")
    if needs_reason and (fault := drafts.fault_in(why, "Give the reason first.")):
        return _page(visit, reference, 400, fault=fault, asked=decision)
    reason = drafts.safe(why) if needs_reason else ""
    act = Act(visit.session.name, chosen.name, reason, visit.once(reference, decision, reason))
    outcome = decisions.carry_out(visit.runtime, case, chosen, version, act)
    if fault := _FAULTS.get(outcome):
        status = 503 if outcome == "unknown" else 409
        return _page(visit, reference, status, fault=fault, asked=decision)
    visit.keep_draft(reference, but_for="why")
    if outcome == "already" and reason and reason != case.details.get("outcome_reason"):
        return _page(visit, reference, 409, fault=_NOTICES[outcome], asked=decision)
    return redirect(f"{HOME}/cases/{quote(reference)}", done=outcome)


def _find(visit: Visit, reference: str) -> tuple[Case | None, Account | None, str | None]:
    """A case that the journal has seen is read from its account, which every service can show."""
    cases, seen = visit.runtime.cases, visit.runtime.journal.followed.last_seen([reference])
    try:
        if seen:
            account = cases.account(seen[reference].customer_id)
            case = account.case(reference) if account else None
            return case, account, None if case else "the account does not show it"
        case = next((c for c in cases.cases(reference) if c.reference == reference), None)
    except ServiceUnavailable as error:
        return None, None, str(error)
    if case is None:
        raise HTTPException(404, "The case service shows no such case.")
    with suppress(ServiceUnavailable):
        return case, cases.account(case.customer_id), None
    return case, None, None


def _page(
    visit: Visit, reference: str, status: int = 200, asked: str = "", **values: Any
) -> Response:
    runtime, journal = visit.runtime, visit.runtime.journal
    case, account, outage = _find(visit, reference)
    filings = queries.filings_of_case(journal.database, reference)
    files = journal.attachments.of(reference)
    if case:
        account = account or Account.nobody(case.customer_id)
        parcel = case.details.get("parcel_reference")
        packed = (
            c for c in account.cases if parcel and c.details.get("parcel_reference") == parcel
        )
        swap = account.variant(case.details.get("replacement_sku"))
        values |= {
            "name": case_lists.full_name(account.customer),
            "subject": Teller(runtime.settings).subject(account, case.kind, case.subject_id),
            "swap": swap.variant if swap else "",
            "parcel": [other for other in packed if other.live and other.reference != reference],
            "offered": decisions.offered(case, runtime.cases.can),
            "takes_reasons": runtime.cases.can("decisions"),
            "tickets": queries.tickets_of(journal.database, case.customer_id, case.subject_id),
            "card_kind": next((a.authority.card_kind for a in filings), None),
        }
    timeline = case_timeline(filings, journal.followed.events(reference), files)
    about = {"reference": reference, "case": case, "outage": outage, "asked": asked}
    held = {
        "filings": filings,
        "files": files,
        "timeline": timeline,
        "draft": visit.draft(reference),
    }
    return visit.page("case.html", status, section="cases", **about, **held, **values)

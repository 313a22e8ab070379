"""`recourse check-service` and `recourse openapi`."""

from typing import Annotated

from typer import Argument, Exit, Option, confirm, echo

from recourse.errors import SettingsError
from recourse.urls import service_url


def check_service(
    url: Annotated[str, Argument(help="A staging case service, never the live one.")],
    customer: Annotated[
        str, Option(metavar="ID", help="A test customer with a recent charge or delivered item.")
    ],
    other_customer: Annotated[
        str, Option(metavar="ID", help="A second test customer, who tries to reach the first's.")
    ],
    yes: Annotated[bool, Option("--yes", help="Write the test cases without asking.")] = False,
) -> None:
    """Test your own case service against the contract. It files test cases, and withdraws them."""
    from recourse.case_service.conformance import examine
    from recourse.settings import Settings

    _require_url(url)
    if (token := Settings.from_env().service_token) is None:
        raise SettingsError("set RECOURSE_SERVICE_TOKEN to the bearer token of that service")
    if customer == other_customer:
        raise SettingsError("--customer and --other-customer must be two different customers")
    if not yes:
        warning = f"This files test cases for {customer} at {url}, and may freeze a card of theirs."
        confirm(f"{warning} Go on?", abort=True)
    findings = []
    for finding in examine(url, token, customer, other_customer):
        name = f"{finding.line}: {finding.check}"
        if finding.remark:
            echo(f"note  {name}: {finding.remark}")
            continue
        findings.append(finding)
        echo(f"FAIL  {name}: {finding.breach}" if finding.breach else f"ok    {name}")
    failed = sum(finding.breach is not None for finding in findings)
    echo(f"{len(findings) - failed} of {len(findings)} checks passed.")
    if left_open := sorted({case for finding in findings for case in finding.left_open}):
        echo(f"Could not withdraw, so close by hand: {', '.join(left_open)}")
    if failed or left_open:
        raise Exit(1)


def print_contract() -> None:
    """Print the case service's contract as OpenAPI."""
    from recourse.case_service.app import published_contract

    echo(published_contract(), nl=False)


def _require_url(url: str) -> None:
    try:
        service_url(url)
    except ValueError as error:
        raise SettingsError(f"the service's URL: {error}") from None

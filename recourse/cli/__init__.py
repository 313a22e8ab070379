"""The `recourse` command. Each subcommand imports what it needs, so that all start quickly."""

import sys
from collections.abc import Callable
from typing import Annotated

import typer

from recourse.cli.chat import chat
from recourse.cli.check_service import check_service, print_contract
from recourse.cli.doctor import doctor
from recourse.cli.erase import erase_customer
from recourse.cli.importing import import_book
from recourse.cli.project import inspect, reset, run, test_rasa, train, validate
from recourse.cli.serving import announce, case_service, serve
from recourse.cli.staff import staff
from recourse.cli.talk import phone, talk
from recourse.cli.understand import understand
from recourse.cli.wording import wording
from recourse.errors import RecourseError

app = typer.Typer(
    help="Files card disputes and retail returns exactly once.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_COMMANDS: tuple[Callable[..., None], ...] = (
    *(chat, talk, phone, serve, case_service, run, inspect, train, validate, test_rasa),
    *(understand, wording, check_service, doctor, reset),
)
for command in _COMMANDS:
    app.command()(command)
app.command("import")(import_book)
app.command("openapi")(print_contract)
app.command("erase")(erase_customer)
app.add_typer(staff, name="staff")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"recourse {version('recourse')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    if context.obj and context.invoked_subcommand != "doctor":  # It reports them itself.
        announce(*(f"Warning: {doubt}" for doubt in context.obj))


def main() -> None:
    from recourse.settings import load_env_file, misspelt_variables

    try:
        doubts = load_env_file() + misspelt_variables()
        app(obj=doubts)
    except RecourseError as error:
        sys.exit(f"recourse: {error}")

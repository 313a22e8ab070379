"""`recourse chat`: a conversation in the terminal, or from a pipe."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from recourse.cli.options import AsOf, CaseService, State
from recourse.cli.piped import piped_lines
from recourse.cli.serving import announce, started, stopping_cleanly

if TYPE_CHECKING:
    import asyncio

    from recourse.assistant import Assistant
    from recourse.settings import Settings
    from recourse.tracing import Step

_HINTS = {
    "bank": "I am Priya Raghunathan, born 17 August 1991. I did not make the Saffron Table charge.",
    "shop": "I'd like to return the canvas bag.",
}


def chat(
    state: State = None,
    as_of: AsOf = None,
    case_service: CaseService = None,
    trace: Annotated[bool, Option(help="Show each filing's key, write and lookup.")] = False,
    token: Annotated[str | None, Option(help="Sign in with this customer token.")] = None,
    customer: Annotated[
        str | None, Option(metavar="ID", help="On the demo, sign in as this customer.")
    ] = None,
) -> None:
    """Talk to the assistant in the terminal. With no options, on fresh demo data."""
    import asyncio
    import logging
    import tempfile

    from recourse import logs, tracing
    from recourse.assistant import Assistant
    from recourse.cli.parts import parts_in_use
    from recourse.settings import Settings
    from recourse.state import as_demo

    logs.configure(logging.WARNING)
    settings = Settings.from_env(state=state, as_of=as_of, case_service=case_service)
    with stopping_cleanly(), ExitStack() as stack:
        if state is None and case_service is None:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="recourse-")))
            settings = as_demo(settings, folder).changed(
                database_url=None, case_service=None, webhook_url=None
            )
        runtime = stack.enter_context(started(settings))
        assistant, loop = Assistant(runtime), stack.enter_context(asyncio.Runner())
        stack.callback(lambda: loop.run(assistant.close()))
        announce(*parts_in_use(runtime, on_rasa=False, bundled=not settings.case_service))
        if runtime.settings.demo and sys.stdin.isatty():
            announce(
                "", *(f"Try: {_HINTS[line]}" for line in settings.open_lines), "Ctrl-D ends.\n"
            )
        if trace:
            stack.enter_context(tracing.listening(_show))
        _converse(assistant, loop, _demo_token(runtime.settings, customer) if customer else token)


def _demo_token(settings: Settings, customer_id: str) -> str:
    import time

    import jwt

    from lib import demo
    from recourse.errors import SettingsError

    known = [account.customer.customer_id for account in demo.accounts(settings.now().date())]
    if not settings.demo:
        raise SettingsError("--customer is only for the demo: on your own data, use --token")
    if customer_id not in known:
        raise SettingsError(f"--customer: the demo has {', '.join(known)}")
    claims = {"sub": customer_id, "exp": time.time() + 86400}
    return jwt.encode(claims, settings.customer_secret or "", "HS256")


def _converse(assistant: Assistant, loop: asyncio.Runner, token: str | None) -> None:
    import contextvars
    import uuid

    from recourse.errors import MessageRefused

    sender = uuid.uuid4().hex
    for line in _typed() if sys.stdin.isatty() else _echoed():
        try:
            turn = assistant.converse(sender, line, token=token)
            for reply in loop.run(turn, context=contextvars.copy_context()):
                print(f"bot: {reply.text}", flush=True)
        except MessageRefused as refusal:
            announce(f"Not sent: {refusal}")


def _typed() -> Iterator[str]:
    import readline  # noqa: F401  (gives input() editing and history)

    yield "/session_start"
    with suppress(EOFError):
        while True:
            if (line := input("you: ")).strip():
                yield line
    print()


def _echoed() -> Iterator[str]:
    """A line from a pipe is shown as if it had been typed."""
    from recourse.understanding.redaction import remove_card_secrets

    for line in filter(None, piped_lines()):
        print(f"you: {remove_card_secrets(line)}")
        yield line


def _show(step: Step) -> None:
    print(f"     [{step.stage:<6} {step.key}  {step.outcome}: {step.detail}]", flush=True)

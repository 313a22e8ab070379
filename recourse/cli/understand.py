"""`recourse understand`: what the assistant would make of each line, as an opening."""

import json

from recourse.cli.piped import piped_lines


def understand() -> None:
    """For each line of standard input, print the flows that it would start, as JSON."""
    import asyncio
    import logging

    from recourse import logs
    from recourse.engine.flows import Flows
    from recourse.project import PROJECT_ROOT
    from recourse.settings import Settings
    from recourse.understanding.interpreter import Interpreter, Situation

    logs.configure(logging.WARNING)
    descriptions = {
        flow.id: flow.description for flow in Flows.load(PROJECT_ROOT / "data").values()
    }
    interpreter = Interpreter(Settings.from_env(), descriptions)
    with asyncio.Runner() as loop:
        for text in piped_lines():
            reading = loop.run(interpreter.interpret(text, Situation())) if text else None
            found = (
                {"flows": reading.flows, "sure": reading.sure}
                if reading
                else {"flows": [], "sure": True}
            )
            print(json.dumps(found), flush=True)
        loop.run(interpreter.close())

"""`recourse understand`: what the assistant would make of each line, as an opening."""

import json

from recourse.cli.piped import piped_lines


def understand() -> None:
    """For each line of standard input, print its reading and the flows that it starts, as JSON."""
    import asyncio
    import logging

    from recourse import logs
    from recourse.engine.flows import Flows
    from recourse.project import PROJECT_ROOT
    from recourse.settings import Settings
    from recourse.understanding.interpreter import Interpretation, Interpreter, Situation
    from recourse.understanding.readers import reader_for
    from recourse.understanding.reading import TurnReading

    logs.configure(logging.WARNING)
    descriptions = {
        flow.id: flow.description for flow in Flows.load(PROJECT_ROOT / "data").values()
    }
    settings = Settings.from_env()
    interpreter = Interpreter(settings, reader_for(settings, descriptions))
    nothing = Interpretation(TurnReading(), [])
    with asyncio.Runner() as loop:
        for text in piped_lines():
            made = loop.run(interpreter.interpret(text, Situation())) if text else nothing
            found = {"flows": made.flows, "sure": made.reading.sure}
            print(json.dumps(found | {"reading": made.reading.as_json()}), flush=True)
        loop.run(interpreter.close())

"""Rings `recourse phone` on the demo data. What you type is spoken down the line, or keyed."""

from __future__ import annotations

import asyncio
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx

from recourse.engine.domain import domain_from_env
from recourse.errors import ProjectError
from recourse.phone.audio import Outbound
from recourse.settings import variable
from recourse.voice.local.models import piper_file
from recourse.voice.local.piper import Piper
from recourse.voice.settings import VoiceSettings
from recourse.web import listen
from stand_ins.demo import OUTWARD
from stand_ins.twilio import TwilioStandIn
from stand_ins.twilio.line import Line
from stand_ins.twilio.listener import Answer, Listener

_DESK = "+442079460000"
_HINT = """Type what you would say, or keys such as 17081991# or 0. Ctrl-D hangs up. Try:
I am Priya Raghunathan, born 17 August 1991. I did not make the Saffron Table charge.
Replies play at the pace of speech, and show once they have. Nobody answers a transfer."""


async def ring(url: str, journal: Path, twilio: TwilioStandIn) -> None:
    voice = Piper(piper_file(VoiceSettings.from_env().piper_voice))
    async with Line(url, desk="no-answer").ringing() as line:
        listener = Listener(line, journal)
        while True:
            _show(await listener.answer(), line, twilio)
            if line.is_over or not (typed := await _typed()):
                break
            if re.fullmatch(r"[0-9*#]+", typed):
                await line.press(typed)
            else:
                pcm = await asyncio.to_thread(voice.synthesize, typed)
                await line.speak(Outbound(voice.sample_rate).to_mulaw(pcm, last=True))
    print("The call has ended.")


async def _typed() -> str:
    """Empty at the end of the input."""
    while (typed := await asyncio.to_thread(sys.stdin.readline)) and not typed.strip():
        pass
    return typed.strip()


def _show(answer: Answer, line: Line, twilio: TwilioStandIn) -> None:
    shown = [*(f"[heard: {said}]" for said in answer.taken_as), *answer.replied]
    shown += [f"[rang {line.dialled.pop()}]"] if line.dialled else []
    for name in answer.responses:
        with suppress(ProjectError):  # Those that need a value are in the transcript.
            aside = domain_from_env().say(name, day_first=True, reference=None)
            shown += [aside] * (aside not in shown)
    shown += [f"[text: {twilio.messages.pop()['body']}]"] if twilio.messages else []
    print(*shown, *line.said, sep="\n", flush=True)
    line.said.clear()


def main() -> int:
    with listen("127.0.0.1", 0) as probe:
        port = probe.getsockname()[1]
    url, twilio = f"http://127.0.0.1:{port}", TwilioStandIn()
    with twilio.serving(), tempfile.TemporaryDirectory(prefix="recourse-") as state:
        given = dict.fromkeys(OUTWARD, "") | twilio.settings() | {"demo": "true", "state": state}
        given |= {"phone_url": url, "bank_transfer_number": _DESK, "shop_transfer_number": _DESK}
        environment = os.environ | {variable(name): value for name, value in given.items()}
        command = [str(Path(sys.executable).with_name("recourse")), "phone", "--port", str(port)]
        print("Starting `recourse phone`. The first start downloads its models.", flush=True)
        with (
            (log := Path(state, "server.log")).open("w") as output,
            subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stderr=output
            ) as server,
        ):
            try:
                if not _comes_up(url, server):
                    sys.exit(log.read_text())
                print(f"The desk is at {url}/desk.", _HINT, sep="\n", flush=True)
                with suppress(KeyboardInterrupt):
                    asyncio.run(ring(url, Path(state, "journal.db"), twilio))
            finally:
                server.terminate()
    return 0


def _comes_up(url: str, server: subprocess.Popen[bytes]) -> bool:
    while server.poll() is None:
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/health", trust_env=False).is_success
        time.sleep(0.2)
    return False


if __name__ == "__main__":
    sys.exit(main())

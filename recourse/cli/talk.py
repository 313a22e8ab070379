"""`recourse talk` and `recourse phone`."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from recourse.cli.options import LOOPBACK, AsOf, CaseService, Host, Port, State
from recourse.cli.serving import ASSISTANT_PORT, announce, require_secrets, serve_assistant
from recourse.errors import SettingsError

if TYPE_CHECKING:
    from fastapi import FastAPI

    from recourse.assistant import Assistant
    from recourse.settings import Settings
    from recourse.voice.switchboard import Switchboard


def talk(
    state: State = None,
    host: Host = LOOPBACK,
    port: Port = ASSISTANT_PORT,
    as_of: AsOf = None,
    case_service: CaseService = None,
) -> None:
    """Run all that `serve` runs, and a page to speak to it from."""
    from recourse.settings import Settings

    def add_page(app: FastAPI, assistant: Assistant, url: str) -> None:
        _add_page(app, assistant, url, must_speak=False)

    settings = Settings.from_env(state=state, as_of=as_of, case_service=case_service)
    serve_assistant(settings, host, port, add_page)


def phone(
    state: State = None,
    host: Host = LOOPBACK,
    port: Port = ASSISTANT_PORT,
    as_of: AsOf = None,
    case_service: CaseService = None,
) -> None:
    """Run all that `talk` runs, and answer a Twilio number."""
    from recourse.cli.parts import telephone_in_use
    from recourse.settings import Settings

    def add_line(app: FastAPI, assistant: Assistant, url: str) -> None:
        from recourse.phone.routes import create_router

        app.include_router(create_router(_add_page(app, assistant, url, must_speak=True)))
        announce(f"Telephone: {telephone_in_use(settings)}")

    settings = Settings.from_env(state=state, as_of=as_of, case_service=case_service)
    _require_a_line(settings)
    serve_assistant(settings, host, port, add_line)


def _require_a_line(settings: Settings) -> None:
    if not (settings.phone_url and (settings.twilio_auth_token or settings.twilio_shared_key)):
        raise SettingsError(
            "the telephone needs RECOURSE_PHONE_URL, the public address of this server, and"
            " TWILIO_AUTH_TOKEN. To try a call without Twilio, run `make demo-phone`"
        )
    if not find_spec("twilio"):
        raise SettingsError("the phone extra is not installed: run `make phone`")
    # Through a tunnel or a proxy, every request looks local.
    require_secrets(settings, urlsplit(settings.phone_url).hostname or "")


def _add_page(app: FastAPI, assistant: Assistant, url: str, *, must_speak: bool) -> Switchboard:
    from recourse.voice.routes import PAGE_PATH, create_router
    from recourse.voice.settings import VoiceSettings
    from recourse.voice.speech import load_speech
    from recourse.voice.switchboard import Switchboard

    announce("Loading speech. The first start downloads its models.")
    settings = assistant.runtime.settings
    speech = load_speech(settings, VoiceSettings.from_env(), must_speak=must_speak)
    switchboard = Switchboard(assistant, speech.ears, speech.voice, settings.max_calls)
    app.include_router(create_router(switchboard, channel_token=settings.channel_token))
    fragment = "#token=<RECOURSE_CHANNEL_TOKEN>" if settings.channel_token else ""
    announce(
        f"Hearing: {speech.hearing}",
        f"Speaking: {speech.speaking}",
        f"Open {url}{PAGE_PATH}{fragment}",
    )
    return switchboard

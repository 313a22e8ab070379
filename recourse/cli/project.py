"""The commands behind the make targets that depend on whether there is a Rasa licence."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from recourse.cli.options import LOOPBACK, AsOf, CaseService, Host, Port, State
from recourse.cli.serving import ASSISTANT_PORT, announce, require_secrets, serve_assistant
from recourse.errors import ProjectError, SettingsError

_NO_LICENCE = (
    "This needs Rasa Pro: get a free developer key at rasa.com, and set RASA_LICENSE in .env.",
    "Without one, make chat, make talk, make run and make test all work on the built-in engine.",
)


def train() -> None:
    """Train understanding and, with a licence, the Rasa model."""
    from recourse.rasa import launcher
    from recourse.settings import Settings
    from recourse.understanding.readers import warm_up

    settings = Settings.from_env()
    if not settings.rasa_license:
        announce("No RASA_LICENSE: training the built-in engine.")
    announce(f"Understanding: {warm_up(settings)}")
    if settings.rasa_license:
        launcher.train(settings)


def run(
    state: State = None,
    host: Host = LOOPBACK,
    port: Port = ASSISTANT_PORT,
    as_of: AsOf = None,
    case_service: CaseService = None,
) -> None:
    """Run everything: on Rasa Pro with a licence, and on the built-in engine without."""
    from recourse.settings import Settings

    settings = Settings.from_env(state=state, as_of=as_of, case_service=case_service)
    if not settings.rasa_license:
        announce("No RASA_LICENSE: running the built-in engine.")
        serve_assistant(settings, host, port)
        return
    from recourse.cli.on_rasa import serve_on_rasa

    require_secrets(settings, host)
    raise Exit(serve_on_rasa(settings, host, port, inspector=False))


def inspect(
    state: State = None,
    port: Port = ASSISTANT_PORT,
    as_of: AsOf = None,
    case_service: CaseService = None,
) -> None:
    """Open Rasa's Inspector, with voice, on this machine only. Needs a licence."""
    from recourse.settings import Settings

    settings = Settings.from_env(state=state, as_of=as_of, case_service=case_service)
    _require_licence(settings.rasa_license)
    from recourse.cli.on_rasa import serve_on_rasa

    keys = ("speechmatics_api_key", "rime_api_key")
    if missing := [key.upper() for key in keys if not getattr(settings, key)]:
        announce(f"Missing {' and '.join(missing)}: voice will not work in the Inspector.")
    raise Exit(serve_on_rasa(settings, LOOPBACK, port, inspector=True))


def validate(
    folder: Annotated[Path | None, Argument(help="A copy of the project to check instead.")] = None,
) -> None:
    """Check the flows, domain, wording and gate. With a licence, Rasa's CLI checks too."""
    import logging

    from recourse import validation
    from recourse.project import PROJECT_ROOT
    from recourse.rasa import launcher
    from recourse.rasa.worded_domain import worded_domain
    from recourse.settings import Settings

    settings, root = Settings.from_env(), (folder or PROJECT_ROOT).resolve()
    logging.basicConfig(level=logging.ERROR)
    if faults := validation.faults(root):
        raise ProjectError(
            "the project is not valid:" + "".join(f"\n- {fault}" for fault in faults)
        )
    with worded_domain(settings, root) as domain:
        announce("Our checks pass.")
        launcher.require_rasa_pro()
        from recourse.rasa import static_checks

        static_checks.check(root, domain.folder)
    announce("Rasa's static checks pass.")
    if settings.rasa_license:
        launcher.validate(settings, root)


def test_rasa() -> None:
    """Run the conversation tests on Rasa, and show where its replies differ. Needs a licence."""
    from recourse.settings import Settings

    settings = Settings.from_env()
    _require_licence(settings.rasa_license)
    from recourse.cli.on_rasa import compare_engines

    raise Exit(compare_engines(settings))


def reset(state: State = None) -> None:
    """Forget what was filed and said in the demo. Imported data is never touched."""
    from recourse.settings import Settings
    from recourse.state import DEMO_FOLDER

    folder = Settings.from_env(state=state).state.absolute() / DEMO_FOLDER
    if not folder.exists():
        announce(f"The demo is already fresh: there is no {folder}.")
        return
    try:
        shutil.rmtree(folder)
    except OSError as error:
        raise SettingsError(f"cannot remove {folder}: {error}") from None
    announce(f"Removed {folder}. Restart any server that was running on the demo.")


def _require_licence(licence: str | None) -> None:
    if not licence:
        announce(*_NO_LICENCE)
        raise Exit(1)

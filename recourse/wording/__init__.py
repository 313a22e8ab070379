"""The company's own voice: our sentences in its locale, and under its own wording file."""

from __future__ import annotations

from collections.abc import Mapping

from recourse.settings import Settings
from recourse.wording import checks, file
from recourse.wording.american import in_american
from recourse.yaml_file import Fault, refusal


def sentences(ours: Mapping[str, str], settings: Settings) -> dict[str, str]:
    """Each response's text as it now stands. Raises SettingsError, with every fault in the file."""
    if settings.american:
        ours = {name: in_american(text) for name, text in ours.items()}
    if settings.wording is None:
        return dict(ours)
    entries, faults = file.read(settings.wording)
    faults += [
        Fault(entry.line, entry.name, cause)
        for entry in entries
        if (cause := checks.fault_in(entry.name, entry.text, ours, settings.open_lines))
    ]
    worded = {**ours, **{entry.name: entry.text for entry in entries}}
    faults += [
        Fault(entry.line, entry.name, f"it is the same as {twin}, which must differ from it")
        for entry in entries
        if (twin := checks.twin_alike(entry.name, worded))
    ]
    if faults:
        raise refusal("wording", settings.wording, faults)
    return worded

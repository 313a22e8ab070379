"""Chooses the reader. Each engine's root calls this once, and hands the result down."""

from __future__ import annotations

from collections.abc import Mapping

from recourse.settings import Settings
from recourse.understanding.claude import DEFAULT_MODEL, Claude, ClaudeReader
from recourse.understanding.learning.store import load_classifier
from recourse.understanding.local.reader import LocalReader
from recourse.understanding.reading import Context, Reader


def local_reader(settings: Settings) -> LocalReader:
    return LocalReader(load_classifier(settings.examples))


def reader_for(settings: Settings, descriptions: Mapping[str, str]) -> Reader:
    """`descriptions` says what each flow is for."""
    local = local_reader(settings)
    if not settings.anthropic_api_key:
        return local
    model = settings.claude_model or DEFAULT_MODEL
    claude = Claude(settings.anthropic_api_key, model, settings.claude_timeout)
    return ClaudeReader(local, claude, descriptions, always=settings.ask_claude == "always")


def warm_up(settings: Settings) -> str:
    """Loads the model, training it if need be, so that no caller waits. Gives its description."""
    local_reader(settings).read_now("Yes, go ahead.", Context(settings.open_lines))
    return load_classifier(settings.examples).description

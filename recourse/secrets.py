"""The shared secrets: taken from the settings, or generated once and kept in the state folder."""

from __future__ import annotations

import base64
import ipaddress
import json
import os
import secrets

from recourse.errors import SettingsError
from recourse.locks import exclusive
from recourse.settings import Settings, variable

NAMES = ("service_token", "desk_token", "customer_secret", "channel_token", "webhook_secret")
SHORTEST = 16
WEBHOOK_PREFIX = "whsec_"


def with_secrets(settings: Settings) -> Settings:
    """The channel token stays unset on loopback, where the REST route then needs none."""
    missing = [n for n in NAMES if n != "channel_token" and getattr(settings, n) is None]
    if not missing:
        return settings
    path = settings.state / "secrets.json"
    with exclusive(settings.state / "secrets.lock"):
        kept = json.loads(path.read_text()) if path.exists() else {}
        if fresh := {n: _generated(n) for n in missing if variable(n) not in kept}:
            kept |= {variable(name): value for name, value in fresh.items()}
            draft = path.with_suffix(".new")
            with os.fdopen(
                os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w"
            ) as file:
                json.dump(kept, file, indent=2)
            draft.replace(path)
    return settings.changed(**{name: kept[variable(name)] for name in missing})


def _generated(name: str) -> str:
    if name == "webhook_secret":
        return WEBHOOK_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
    return secrets.token_urlsafe(32)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def require_off_loopback(settings: Settings, host: str, *names: str) -> None:
    """A server that others can reach runs only on secrets that its operator chose."""
    weak = [variable(name) for name in names if len(getattr(settings, name) or "") < SHORTEST]
    if weak and not is_loopback(host):
        raise SettingsError(
            f"{host} can be reached from other machines, so set {', '.join(weak)}"
            f" to at least {SHORTEST} characters, or listen on 127.0.0.1"
        )


def bearer_matches(header: str | None, token: str | None) -> bool:
    scheme, _, given = (header or "").partition(" ")
    if not token or scheme.lower() != "bearer":
        return False
    return secrets.compare_digest(given.strip().encode(errors="replace"), token.encode())

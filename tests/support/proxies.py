import os
import sys

# Nothing is sent to it: no client can be built for it.
SOCKS = "socks5://user:private-word@127.0.0.1:1"


def only_proxies(monkeypatch, **variables):
    """These proxy variables and no others, on a machine without socksio."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setitem(sys.modules, "socksio", None)

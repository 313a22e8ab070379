"""Spares each test the set-up and the waits that prove nothing. Started processes keep theirs."""

import asyncio
import gc
import os
from functools import cache
from types import SimpleNamespace

import httpx
import pytest
import uvicorn.server


def pytest_configure():
    # By default, collections take a good part of the run, walking libraries that stay for good.
    gc.set_threshold(50_000, 10, 10)


@pytest.fixture(autouse=True, scope="session")
def _servers_stop_promptly():
    """uvicorn sleeps a tenth of a second before it sees a stop, and another after."""
    hurried = vars(asyncio) | {"sleep": lambda seconds: asyncio.sleep(seconds / 10)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(uvicorn.server, "asyncio", SimpleNamespace(**hurried))
        yield


@pytest.fixture(autouse=True, scope="session")
def _certificates_are_read_once():
    """Every httpx client reads them all, even one that only speaks plain HTTP on loopback."""

    @cache
    def context(_file, _folder, **options):
        return httpx.create_ssl_context(**options)

    def shared(**options):
        return context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"), **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("httpx._transports.default.create_ssl_context", shared)
        yield

import os

import pytest

from bench.deployment import scratch_schema
from recourse.settings import Settings, variable

pytest_plugins = ["tests.support.assistant", "tests.support.thrift"]

POSTGRES = os.environ.get("RECOURSE_TEST_DATABASE_URL")


def pytest_addoption(parser):
    parser.addoption("--live", action="store_true", help="ask the real Claude, with your own key")


def pytest_report_header():
    if POSTGRES:
        return "stores: SQLite and PostgreSQL"
    return "stores: SQLite only; set RECOURSE_TEST_DATABASE_URL to add PostgreSQL"


@pytest.fixture(autouse=True, scope="session")
def _no_settings_from_outside():
    """Empty wins over a developer's .env, in this process and in those that tests start."""
    with pytest.MonkeyPatch.context() as patch:
        for field in Settings.model_fields:
            patch.setenv(variable(field), "")
        yield


@pytest.fixture(params=["sqlite", "postgresql"] if POSTGRES else ["sqlite"])
def database_url(request):
    """None for SQLite; for PostgreSQL, the URL of an empty schema of this test's own."""
    if request.param == "sqlite":
        yield None
        return
    with scratch_schema(POSTGRES) as url:
        yield url


@pytest.fixture
def postgres_url():
    if not POSTGRES:
        pytest.skip("needs RECOURSE_TEST_DATABASE_URL")
    with scratch_schema(POSTGRES) as url:
        yield url

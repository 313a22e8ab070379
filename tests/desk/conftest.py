from contextlib import closing

import pytest

from recourse.desk import grouping, staff
from tests.support.desk import Service, desk_at, open_journal


@pytest.fixture(autouse=True)
def _cheap_passwords(monkeypatch):
    """A hash holds its own cost, so nothing else changes."""
    monkeypatch.setattr(staff, "_COST", (2**8, 8, 1))


@pytest.fixture
def journal(tmp_path, database_url):
    with open_journal(tmp_path, database_url) as opened:
        yield opened


@pytest.fixture
def service(tmp_path):
    with closing(Service(tmp_path)) as running:
        yield running


@pytest.fixture
def without_encoder(monkeypatch):
    """Questions are then grouped by their words, whatever the model."""
    monkeypatch.setattr(grouping, "meaning_of", lambda text: None)


@pytest.fixture
def stranger(journal):
    with desk_at(journal) as visitor:
        yield visitor


@pytest.fixture
def asha(journal, service):
    with desk_at(journal, service.client) as visitor:
        visitor.sign_in("Asha")
        yield visitor

from contextlib import closing

import pytest

from lib.policy import Policy
from recourse.case_service.app import create_app
from recourse.case_service.importing import Hints, load
from recourse.case_service.schema import SCHEMA
from recourse.case_service.store import CaseStore
from tests.case_service.harness import BOOK, NOW, TOKEN, Caller
from tests.support.served import served
from tests.support.stores import open_store


@pytest.fixture
def empty(tmp_path, database_url):
    with closing(open_store(SCHEMA, tmp_path / "state", database_url)) as database:
        yield database


@pytest.fixture
def database(empty):
    load(BOOK, empty, Hints())
    return empty


@pytest.fixture
def store(database):
    return CaseStore(database, Policy(), lambda: NOW)


@pytest.fixture
def url(store):
    with served(create_app(store, TOKEN)) as address:
        yield address


@pytest.fixture
def service(url):
    with Caller(url) as caller:
        yield caller


@pytest.fixture
def add(database, tmp_path_factory):
    """Imports more tables over the example book: add(stock="sku,...")."""

    def add_tables(hints=None, **tables):
        folder = tmp_path_factory.mktemp("book")
        for name, text in tables.items():
            (folder / f"{name}.csv").write_text(text, encoding="utf-8")
        return load(folder, database, hints or Hints())

    return add_tables

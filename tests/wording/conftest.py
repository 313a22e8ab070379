import pytest

from recourse.engine.domain import domain_from_env
from recourse.wording import file


@pytest.fixture
def wording_file(tmp_path):
    def write(**sentences):
        path = tmp_path / "wording.yml"
        path.write_text(file.written(sentences), "utf-8")
        return path

    return write


@pytest.fixture
def environment(monkeypatch):
    """For the parts that Rasa builds, which read their settings from the environment once."""
    domain_from_env.cache_clear()
    yield monkeypatch.setenv
    domain_from_env.cache_clear()

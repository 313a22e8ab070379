import pytest

from recourse.help import files
from recourse.help.reading import read_page


@pytest.fixture
def write(tmp_path):
    """Writes files into a folder, and gives the folder."""

    def write(contents, folder="site"):
        for name, content in contents.items():
            file = tmp_path / folder / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / folder

    return write


@pytest.fixture
def page(write):
    def page(content, name="help.md", encoding=None):
        return read_page(files.find(write({name: content}) / name, has_tables=False), encoding)

    return page


@pytest.fixture
def answers(page):
    """Each passage's text, by its first heading."""
    return lambda *given: {p.headings[0]: p.text for p in page(*given).passages}

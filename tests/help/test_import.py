import shutil
from contextlib import closing, contextmanager

import pytest
from typer.testing import CliRunner

from lib.policy import Policy
from recourse import library
from recourse.case_service.importing import BookError
from recourse.cli import app, doctor
from recourse.cli.serving import started
from recourse.database import Database
from recourse.errors import HelpPageError, StoreUnavailable
from recourse.help.demo import demo_passages
from recourse.help.passage import Passage
from recourse.journal import Journal
from recourse.journal.schema import SCHEMA
from recourse.settings import Settings
from recourse.state import holds_customers, locate
from tests.case_service.harness import BOOK

HOURS = "## Hours\nNine to five.\n"
STORED = (Passage(("Hours",), "Nine to five."),)
BOTH_LINES = ("bank", "shop")


def command(*arguments, **variables):
    return CliRunner().invoke(app, list(map(str, arguments)), env=variables, catch_exceptions=False)


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("RECOURSE_STATE", str(tmp_path / "state"))
    return tmp_path / "state"


@pytest.fixture
def either_store(monkeypatch, database_url):
    monkeypatch.setenv("RECOURSE_DATABASE_URL", database_url or "")


@pytest.fixture
def book(tmp_path):
    return shutil.copytree(BOOK, tmp_path / "book")


@pytest.fixture
def hours(write):
    return write({"hours.md": HOURS}) / "hours.md"


@contextmanager
def journal(**changes):
    settings = Settings.from_env(**changes)
    with closing(Database.open(SCHEMA, settings.state, settings.database_url)) as database:
        yield Journal(database, settings)


def stored():
    with journal() as opened:
        return (page := opened.help_page.get()) and page.passages


def in_use(**changes):
    """What chat, serve, run and talk would answer from."""
    with started(Settings.from_env(**changes)) as runtime:
        page = runtime.journal.help_page
        assert (page.version() is None) == (page.get() is None)
        return page.get() and page.get().passages


@pytest.mark.usefixtures("either_store")
def test_a_books_page_is_stored_replaced_whole_and_kept_by_a_book_without_one(book, hours):
    assert "help: 4 passages (help.md)" in command("import", book).output.splitlines()
    assert len(in_use()) == 4
    assert "help: 1 passage (hours.md)" in command("import", hours).output
    (book / "help.md").rename(book / "README.md")
    output = command("import", book).output
    assert "help:" not in output
    assert "README" not in output
    assert stored() == STORED


def test_a_page_alone_is_used_and_says_that_there_are_no_customers(hours, state):
    assert "no longer runs the demo, and it has no customers" in command("import", hours).output
    assert not list(state.glob("cases.*"))
    assert in_use() == STORED


def test_a_team_with_its_own_case_service_gets_only_a_journal(hours, book, state):
    own = {"RECOURSE_CASE_SERVICE": "http://127.0.0.1:5060"}
    tally, done = command("import", hours.parent, **own).output.splitlines()
    assert tally == "help: 1 passage (site/, 1 file)"
    assert done.startswith(f"Imported into SQLite in {state / 'journal.db'}.")
    assert not list(state.glob("cases.*"))
    assert "customers from RECOURSE_CASE_SERVICE" in command("import", book, **own).output


def test_a_page_alone_leaves_the_tables_store_as_it_was(book, hours, state):
    command("import", book)
    before = (state / "cases.db").read_bytes()
    assert "Note" not in command("import", hours).output
    assert (state / "cases.db").read_bytes() == before


def test_a_dry_run_or_a_failure_does_not_end_the_demo(book, hours, state):
    assert "help: 1 passage" in command("import", hours, "--dry-run").output
    assert not state.exists()
    assert "help: 4 passages" in command("import", book, "--dry-run").output
    (book / "cards.csv").write_text("card_id,customer_id,kind,last_four\nK-1,nobody,debit,1234\n")
    with pytest.raises(BookError):
        command("import", book)
    assert locate(Settings.from_env()).demo


@pytest.mark.usefixtures("either_store")
def test_a_dry_run_or_bad_tables_leave_the_stored_page(book, hours):
    command("import", hours)
    command("import", book, "--dry-run")
    (book / "cards.csv").write_text("")
    with pytest.raises(BookError):
        command("import", book)
    assert stored() == STORED


def test_a_bad_page_in_a_book_imports_nothing(book, hours, state):
    command("import", hours)
    (book / "help.md").write_text("No heading.")
    with pytest.raises(HelpPageError, match=r"Nothing was imported\. help\.md has no headings"):
        command("import", book)
    assert (stored(), holds_customers(state)) == (STORED, False)


def test_a_journal_that_fails_after_the_tables_says_what_was_imported(book, state, monkeypatch):
    def full(*_):
        raise StoreUnavailable("the disk is full")

    monkeypatch.setattr(library, "shelve", full)
    with pytest.raises(
        HelpPageError, match="tables were imported, but not the help page: the disk"
    ):
        command("import", book)
    assert holds_customers(state)


def test_a_missing_page_is_named(tmp_path):
    with pytest.raises(HelpPageError, match=r"cannot read .*help\.md: No such file"):
        command("import", tmp_path / "help.md")


def test_the_encoding_option_applies(write):
    folder = write({"help.md": "## Where\nIn Łódź.".encode("cp1250")})
    command("import", folder, "--encoding", "cp1250")
    assert stored()[0].text == "In Łódź."


def test_import_and_doctor_warn_of_a_disagreement_and_do_not_fail(book, monkeypatch):
    for slow in ("_engine", "_understanding"):
        monkeypatch.setitem(doctor.__globals__, slow, lambda _: "not under test")
    window = {"RECOURSE_RETURN_WINDOW_DAYS": "14"}
    warning = (
        '"How long do I have to return something?" says "You can return an item within 30 days of'
        ' delivery, unless it was a final sale.", but RECOURSE_RETURN_WINDOW_DAYS is 14.'
        " Deadlines and sums follow the setting"
    )
    assert "ok       Help page: 24 passages, the demo's" in command("doctor").output
    assert f"Note: {warning}" in command("import", book, **window).output
    result = command("doctor", **window)
    assert result.output.splitlines()[-2:] == [
        "ok       Help page: 4 passages",
        f"warning  Help page: {warning}",
    ]
    assert result.exit_code == 0
    assert "warning" not in command("doctor").output


def test_the_demo_has_its_page_after_a_reset_and_only_for_its_open_lines(state):
    assert in_use() == demo_passages(BOTH_LINES)
    command("reset")
    assert in_use() == demo_passages(BOTH_LINES)
    assert {passage.section[:14] for passage in in_use(lines="disputes")} == {"Northmere Bank"}
    assert not (state / "journal.db").exists()


@pytest.mark.usefixtures("either_store")
def test_the_demos_page_is_never_told_to_real_customers_nor_put_over_theirs(hours):
    assert in_use(demo=True) == demo_passages(BOTH_LINES)
    assert stored() is None
    command("import", hours)
    assert in_use(demo=True) == STORED
    with journal(demo=True) as raced:
        library.shelve(raced.help_page, demo_passages(BOTH_LINES), demo=True)
    assert stored() == STORED


def test_the_demos_page_gives_the_default_deadlines():
    text = " ".join(passage.text for passage in demo_passages(BOTH_LINES))
    assert f"contacts you within {Policy.review_days} business days" in text
    assert f"{Policy.drop_off_days} days to drop the parcel off" in text

import base64
import random

import pytest

from recourse.errors import HelpPageError
from recourse.help import files
from recourse.help.passage import Passage
from recourse.help.reading import read_page

HOURS = "## Hours\nNine to five.\n"
ANSWER = "It’s £4 at Café Zoë – “wrapped”."
NOISE = base64.b64encode(random.Random(0).randbytes(30_000)).decode()
SOURCES = {
    "help.md": f"---\ntitle: Help\n---\n## Wrap\n\n{ANSWER}\n",
    "help.html": f"<script>{NOISE}</script>\n<h2>Wrap</h2>\n{ANSWER}\n<style>{NOISE}</style>",
}


def read(path, has_tables=False):
    return read_page(files.find(path, has_tables=has_tables))


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_ending_gives_the_same(page, name, encoding, ending):
    found = page(SOURCES[name].replace("\n", ending).encode(encoding), name)
    assert [(p.headings, p.text) for p in found.passages] == [(("Wrap",), ANSWER)]
    assert any("read as Windows-1252" in note for note in found.notes) == (encoding == "cp1252")


@pytest.mark.parametrize("text", ["£4", "✅ ✅ 🎁 → ★★★", "½ ¾ © ® ™ °", "返品 Łódź", "é"])
def test_utf_8_is_never_taken_for_windows_1252(answers, text):
    assert answers(f"## A\n{text}") == {"A": text}


@pytest.mark.parametrize("saved_as", ["cp1250", "utf-8"])
def test_a_named_encoding_is_used_for_what_is_not_unicode(answers, saved_as):
    assert answers("## Where\nIn Łódź.".encode(saved_as), "help.md", "cp1250") == {
        "Where": "In Łódź."
    }


BAD = {
    "help.md is empty": ("help.md", b""),
    "blank.md is empty": ("blank.md", "\ufeff \r\n"),
    "help.md is binary": ("help.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
    "zip.md is binary": ("zip.md", b"PK\x03\x04\x14\0\0\0## Hours\nNine"),
    "help.md has no headings": ("help.md", "We are open from nine to five."),
    "help.html has no headings": ("help.html", "<title>Help</title><p>We are open."),
    "app.html has no text to read. If a script": ("app.html", "<div></div><script>go()</script>"),
    "help.md: no heading has any text": ("help.md", "# Help\n## Hours\n"),
    "help.md is larger than 5 MB": ("help.md", HOURS * 250_000),
    'help.md: the passage under "Terms" has 5,001': ("help.md", "## Terms\n" + "x" * 4996),
    "help.html has more than 5,000": ("help.html", "".join(f"<h2>{n}</h2>A" for n in range(5001))),
    "deep.html: its tags are nested too deeply": ("deep.html", "<div>" * 2000 + "<h2>A</h2>B"),
    "help.docx: save the help page as Markdown": ("help.docx", b"PK"),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_page_is_named_with_its_cause(page, message):
    name, content = BAD[message]
    with pytest.raises(HelpPageError) as error:
        page(content, name)
    assert str(error.value).startswith(message)


def test_a_page_at_the_limits_is_read_whole(page):
    entries = "".join(f"## Question {n}?\nAnswer {n}.\n\n" for n in range(4999))
    passages = page(entries + "## Terms\n" + "x" * 4995).passages
    assert (len(passages), passages[4998].text) == (5000, "Answer 4998.")


def test_a_folder_has_a_limit_of_its_own(write):
    padded = "<h2>A</h2>B<script>" + " " * 4_500_000
    with pytest.raises(HelpPageError, match="site: the pages come to more than 20 MB"):
        read(write({f"{n}.html": padded for n in range(5)}))


def test_a_folder_of_articles(write):
    folder = write(
        {
            "01-gift_wrap.md": "It is $4.",
            "README.md": "# Editing\nAsk Sam first.",
            "cards/index.html": "<p>We have two.",
            "cards/lost.HTM": "<title>Lost cards</title><p>Ring us.",
            "cards/lost_files/frame.html": "<h1>Advert</h1>Buy",
            "cards/pin.html": "<title>Acme</title><h1>Your PIN</h1>In the app.",
            "returns.md": "## How long?\n30 days.",
            "titled.md": "---\ntitle: 'Sizes'\n---\nThey run small.",
            "form.pdf": b"%PDF",
            "logo.png": b"\x89PNG",
            ".drafts/new.md": HOURS,
            "._returns.md": b"\0\5",
        }
    )
    found = files.find(folder, has_tables=False)
    assert [found.name(file) for file in found.passed_over] == ["site/README.md", "site/form.pdf"]
    assert read(folder).source == "site/, 6 files"
    assert read(folder).passages == [
        Passage(("Gift wrap",), "It is $4."),
        Passage(("Cards",), "We have two."),
        Passage(("Lost cards",), "Ring us."),
        Passage(("Your PIN",), "In the app."),
        Passage(("How long?",), "30 days.", "Returns"),
        Passage(("Sizes",), "They run small."),
    ]


def test_one_bad_file_stops_a_folder_and_an_index_of_links_does_not(write):
    folder = write({"hours.md": HOURS, "index.html": "<nav><a href=hours.md>Hours</a></nav>"})
    assert read(folder).notes == ["site/index.html: passed over, since it has no text to read"]
    with pytest.raises(HelpPageError, match=r"site/more/cut\.md is empty"):
        read(write({"more/cut.md": ""}))


@pytest.mark.parametrize("name", ["help.md", "HELP.MD", "Help.html", "Help/a/hours.md"])
def test_a_books_page_is_the_one_called_help(write, name):
    content = "<h2>Hours</h2>Nine to five." if name.endswith("html") else HOURS
    book = write({name: content, "README.md": "# Us\nHello", "notes.md": "# Plan\nSecret"})
    found = files.find(book, has_tables=True)
    assert [passage.text for passage in read_page(found).passages] == ["Nine to five."]
    assert [found.name(file) for file in found.passed_over] == ["notes.md"]


def test_a_book_with_two_pages_or_an_empty_help_folder_is_refused(write):
    with pytest.raises(HelpPageError, match=r"help\.html and help\.md are each a help page"):
        read(write({"help.md": HOURS, "help.html": HOURS}), has_tables=True)
    with pytest.raises(HelpPageError, match="holds no Markdown or HTML page"):
        read(write({"help/faq.docx": b"PK"}, "other"), has_tables=True)


def test_the_notes_in_a_mixed_folder_are_not_a_help_page(write):
    mixed = {"plan.md": "# Plan\nSecret", "setup.py": ""}
    with pytest.raises(HelpPageError, match=r"not only pages: it has site/setup\.py"):
        read(write(mixed))
    assert [p.text for p in read(write({"help.md": HOURS})).passages] == ["Nine to five."]
    assert [p.text for p in read(write(mixed, "help")).passages] == ["Secret"]

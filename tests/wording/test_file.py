import re

import pytest

from recourse.engine.domain import Domain
from recourse.errors import SettingsError
from recourse.project import PROJECT_ROOT
from recourse.settings import Settings
from recourse.wording import file, sentences

OURS = Domain.load(PROJECT_ROOT / "domain").texts
SAMPLE = "# Café\nutter_goodbye: “Bye” for now, from Zoë’s.\nutter_noted: >-\n  Got it:\n  #1.\n"


@pytest.fixture
def changed(tmp_path):
    def changed(content, **settings):
        path = tmp_path / "wording.yml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        worded = sentences(OURS, Settings(wording=path, **settings))
        return dict(worded.items() - sentences(OURS, Settings(**settings)).items())

    return changed


@pytest.mark.parametrize(
    "saved",
    [
        *(SAMPLE.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(SAMPLE.replace("\n", ending) for ending in ("\r\n", "\r")),
        SAMPLE.replace("  ", "\t").replace(": ", ":\t"),
        SAMPLE.replace("  ", "\u00a0\u00a0"),
        "---\n" + SAMPLE.replace("’s.", "’s.  # Agreed with marketing").rstrip(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(changed, saved):
    expected = {"utter_goodbye": "“Bye” for now, from Zoë’s.", "utter_noted": "Got it: #1."}
    assert changed(saved) == expected


@pytest.mark.parametrize("content", ["", "# Nothing yet\n"])
def test_an_empty_file_changes_nothing(changed, content):
    assert changed(content) == {}


@pytest.mark.parametrize("locale", ["en_GB", "en_US"])
def test_what_is_printed_reads_back_unchanged(changed, locale):
    printed = file.written(sentences(OURS, Settings(locale=locale)))
    assert len(re.findall("^utter_", printed, re.MULTILINE)) == len(OURS)
    assert changed(printed, locale=locale) == {}


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("utter_goodby: Bye.", "utter_goodby: there is no such .* did you mean utter_goodbye"),
        ("UTTER_GOODBYE: Bye.", "UTTER_GOODBYE: .* did you mean utter_goodbye"),
        ("utter_noted: Again.", "utter_noted: it is given twice, first on line 1"),
        ("utter_goodbye:", "utter_goodbye: it is empty"),
        ("utter_goodbye: ' '", "utter_goodbye: it is empty"),
        ("utter_goodbye: yes", "utter_goodbye: YAML reads this as a yes or a no"),
        ("utter_goodbye: 42", "utter_goodbye: YAML reads this as a number"),
        ("utter_goodbye:\n  - text: Bye.", "utter_goodbye: YAML reads this as a list"),
        ("utter_again: {{ about.words }}", "utter_again: YAML reads this as a mapping.*: put"),
        ("utter_goodbye: !!python/name:os.getcwd ''", "utter_goodbye: YAML reads this as a tag"),
        ("utter_goodbye: Note: bye.", "utter_goodbye: this is not valid YAML .*: put the sentence"),
        ('utter_goodbye: "Bye.\nutter_go_on: Go on.', "utter_goodbye: this is not valid YAML"),
        ("utter_goodbye:Bye.\nutter_go_on: Go on.", "utter_goodbye: this is not valid YAML"),
        ("utter_goodbye: Press # to end.", "utter_goodbye: YAML takes a #"),
        ("utter_goodbye: Bye! #1 fan.", "utter_goodbye: YAML takes a #"),
        ("utter_goodbye: “Bye.”", "utter_goodbye: the curly quotes"),
        ("utter_goodbye: ‘That’s all.’", "utter_goodbye: the curly quotes"),
        ("utter_goodbye: Bye\x07.", r"it holds the control character U\+0007"),
        (r'utter_goodbye: "Bye\ud800"', r"utter_goodbye: it holds the control character U\+D800"),
        ("responses:\n  utter_goodbye: Bye.", "responses: write each sentence as"),
        ("utter_goodbye_again: Goodbye.", "utter_goodbye_again: it is the same as utter_goodbye"),
    ],
)
def test_a_fault_is_named_by_file_line_and_name(changed, line, told):
    with pytest.raises(SettingsError, match=rf"wording\.yml, line 2: {told}"):
        changed(f"utter_noted: Got it.\n{line}\n")


def test_every_faulty_sentence_is_named_at_once(changed):
    with pytest.raises(SettingsError) as refusal:
        changed("utter_nope: A.\nutter_goodbye: no\nutter_noted: Fine.\nutter_again: Again.")
    assert re.findall(r"line (\d)", str(refusal.value)) == ["1", "2", "4"]


def test_a_file_that_is_missing_or_of_another_kind_is_named(changed, tmp_path):
    for path in (tmp_path / "nonesuch.yml", tmp_path):
        with pytest.raises(SettingsError, match=f"RECOURSE_WORDING: {path} cannot be read"):
            sentences(OURS, Settings(wording=path))
    with pytest.raises(SettingsError, match="line 1: each sentence is written `utter_name: text`"):
        changed("utter_goodbye = Bye.")

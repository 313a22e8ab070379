"""Example files, and the model that is learned from them and kept."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
import yaml

from recourse.project import PROJECT_ROOT
from recourse.understanding import going_back, topics
from recourse.understanding.learning import training
from recourse.understanding.learning.encoder import ENCODER
from recourse.understanding.learning.examples import (
    EXAMPLES,
    FACETS,
    ExamplesError,
    labels_by_head,
    read_examples,
)
from recourse.understanding.learning.store import ModelStore, default_model_dir
from recourse.understanding.local import acts
from recourse.understanding.local.reader import LocalReader
from tests.understanding.turns import BOTH_LINES

FEWEST_OF_AN_ACT, FEWEST_OF_A_TAG = 50, 20
A_FEW = {
    "block_card.txt": "block my card\nplease block the card\nI lost my card\nfreeze my card",
    "return_item.txt": "return the lamp\nI want to return my boots\nsend this shirt back",
    "other/chat.txt": "nice weather today\nsing me a song\nput the baby to bed\nI need some sleep",
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def lines_in(*folders):
    return {" ".join(example.words): example.act for example in read_examples(folders)}


def flows_in(text, classifier):
    return LocalReader(classifier).read_now(text, BOTH_LINES).flows


@pytest.fixture
def ours(tmp_path):
    return write(tmp_path / "ours", A_FEW)


@pytest.fixture
def load(ours, tmp_path):
    """As a start does. It has no encoder unless it is given one, since that is slow to open."""

    def load(*own, encoder=tmp_path / "absent.npz"):
        return ModelStore([ours, *own], tmp_path / "models", encoder).load()

    return load


@pytest.fixture
def fit(monkeypatch):
    monkeypatch.setattr(training, "fit", Mock(wraps=training.fit))
    return training.fit


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [
        ("utf-8", "\n"),
        ("utf-8", "\r"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("cp1252", "\r\n"),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding, newline):
    lines = ["# From Monday’s calls", "It’s at the café", "", "   ", "  # indented", "Block it!"]
    write(tmp_path, {"block_card.txt": newline.join(lines).encode(encoding)})
    assert list(lines_in(tmp_path)) == ["it's at the café", "block it"]


def test_a_file_or_its_folder_names_the_act_and_strays_are_passed_over(tmp_path):
    named = {"greet.TXT": "ahoy", "yes/calls/june.txt": "aye", "no.txt": ""}
    strays = dict.fromkeys(["._greet.txt", "~$greet.txt", ".DS_Store", "README.md"], b"\0\5 junk")
    assert lines_in(write(tmp_path, named | strays)) == {"ahoy": "greet", "aye": "yes"}


@pytest.mark.parametrize(
    ("line", "remedy", "condition"),
    [
        ("swap it, it leaks | exchange faulty", "exchange", "faulty"),
        ("swap it, it leaks|Faulty, Exchange", "exchange", "faulty"),
        ("it leaks | faulty", "-", "faulty"),
        ("about my kettle | -", "-", "-"),
        ("swap it, it leaks", None, None),
    ],
)
def test_tags_follow_a_bar_and_a_line_with_none_teaches_only_its_act(
    tmp_path, line, remedy, condition
):
    labels = labels_by_head(read_examples([write(tmp_path, {"return_item.txt": line})]))
    assert (labels["remedy"], labels["condition"]) == ([remedy], [condition])


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        (
            {"return_item.txt": "# Ours\n\nit leaks | leaky"},
            r"return_item\.txt, line 3: return_item has no tag `leaky`\. Use .*faulty",
        ),
        (
            {"block_card.txt": "stop it | faulty"},
            r"block_card\.txt, line 1: block_card has no tag `faulty`\. Use permanent, ",
        ),
        (
            {"block_card.txt": "stop it", "return_item.txt": "take it\nStop it!"},
            r'return_item\.txt, line 2: "stop it" is an example of both block_card and return_item',
        ),
        ({"blok_card.txt": "stop it"}, r"blok_card\.txt: there is no act `blok_card`.*block_card"),
        ({"block_card.txt": b"\x81\x8d\x8f\x90\x9d"}, r"block_card\.txt is not plain text"),
        ({"block_card.txt": "# Nothing yet"}, r"no example utterances in .*own"),
    ],
)
def test_a_fault_in_the_examples_is_named_with_its_place(load, tmp_path, files, complaint):
    with pytest.raises(ExamplesError, match=complaint):
        load(write(tmp_path / "own", files))


def test_a_teams_line_overrules_the_same_line_of_ours(ours, tmp_path):
    own = write(tmp_path / "own", {"other.txt": "Freeze my card."})
    assert lines_in(ours, own) == lines_in(ours) | {"freeze my card": "other"}


def test_one_line_of_a_teams_own_mends_a_miss_and_its_like(load, tmp_path):
    missed = ["sing the baby a lullaby", "time to sing that baby a lullaby"]
    own = write(tmp_path / "own", {"block_card.txt": missed[0]})
    before, taught = load(encoder=ENCODER), load(own, encoder=ENCODER)
    assert [flows_in(text, before) for text in missed] == [(), ()]
    assert [flows_in(text, taught) for text in missed] == [("block_card",), ("block_card",)]
    assert flows_in("I want to return the lamp", taught) == ("return_item",)


def test_it_trains_once_and_again_when_the_examples_change(load, fit, ours):
    trained, reloaded = load(), load()
    assert fit.call_count == 1
    assert reloaded.believe("block it").acts == trained.believe("block it").acts
    write(ours, {"greet.txt": "ahoy"})
    assert "greet" in load().believe("ahoy").acts


def test_those_that_start_together_train_once(load, fit):
    with ThreadPoolExecutor(3) as pool:
        started = list(pool.map(lambda _: load(), range(3)))
    assert [flows_in("block my card", each) for each in started] == [("block_card",)] * 3
    assert fit.call_count == 1


@pytest.mark.parametrize("kept", [slice(0), slice(200), slice(200, None)])
def test_a_damaged_model_is_rebuilt(load, tmp_path, caplog, kept):
    load()
    [model] = (tmp_path / "models").glob("*.npz")
    model.write_bytes(model.read_bytes()[kept])
    assert flows_in("block my card", load()) == ("block_card",)
    assert f"{model} is damaged" in caplog.text


@pytest.mark.parametrize(
    ("files", "cause"), [({}, "is missing"), ({"encoder.npz": "cut short"}, "cannot be read")]
)
def test_with_no_encoder_it_says_so_and_reads_plain_words(load, tmp_path, caplog, files, cause):
    classifier = load(encoder=write(tmp_path, files) / "encoder.npz")
    assert "without the sentence encoder" in classifier.description
    assert f"encoder.npz {cause}" in caplog.text
    assert flows_in("I want to block my debit card", classifier) == ("block_card",)


def test_a_model_made_with_no_encoder_is_not_kept_once_there_is_one(load):
    load()
    assert "MiniLM" in load(encoder=ENCODER).description


def test_an_empty_model_dir_variable_is_unset(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("RECOURSE_MODEL_DIR", "")
    assert default_model_dir() == tmp_path / "recourse" / "models"
    monkeypatch.setenv("RECOURSE_MODEL_DIR", str(tmp_path / "chosen"))
    assert default_model_dir() == tmp_path / "chosen"


@pytest.fixture(scope="module")
def shipped():
    """For the act and for each facet, how many of the project's examples have each label."""
    labels = labels_by_head(read_examples([EXAMPLES]))
    return {head: Counter(found) for head, found in labels.items()}


def test_every_flow_that_can_be_started_is_defined():
    files = (yaml.safe_load(path.read_bytes()) for path in PROJECT_ROOT.glob("data/*.yml"))
    defined = {flow for file in files for flow in file["flows"]}
    unasked = {"identify_caller", "leave_contact", "acknowledge"}
    unasked |= {going_back.FINISH_FIRST, going_back.START_AGAIN}
    assert {*topics.enabled(BOTH_LINES.lines), *unasked} <= defined


def test_every_flow_that_can_be_asked_for_has_examples_and_no_act_is_idle(shipped):
    asked_for = {*topics.enabled(BOTH_LINES.lines)} - {topics.ANSWER}
    the_rest = {
        *acts.STANCES,
        *acts.SIGNALS,
        *acts.TOPICS,
        acts.POINT,
        acts.EXCLUDE,
        acts.BACKGROUND,
    }
    assert set(filter(None, shipped["act"])) == asked_for | the_rest


def test_every_act_and_tag_has_enough_examples(shipped):
    assert [act for act, count in shipped["act"].items() if count < FEWEST_OF_AN_ACT] == []
    tags = [(name, tag) for name, facet in FACETS.items() for tag in facet.tags]
    assert [(name, tag) for name, tag in tags if shipped[name][tag] < FEWEST_OF_A_TAG] == []

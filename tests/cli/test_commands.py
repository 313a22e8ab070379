import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from recourse.project import PROJECT_ROOT
from tests.support.assistant import PRIYA
from tests.support.processes import recourse

CALL = f"{PRIYA} I did not make the Saffron Table charge.\nYes.\n"


def test_chat_traces_a_lost_reply_and_starts_fresh_each_time(tmp_path):
    for _ in range(2):
        output = recourse("chat", "--trace", cwd=tmp_path, stdin=CALL).stdout
        steps = re.findall(r"\[(\w+) +NB-SUB-\w+ +(\w+)", output)
        assert steps == [("key", "journalled"), ("write", "pending"), ("lookup", "recorded")]
    assert list(tmp_path.iterdir()) == []


def test_understand_answers_every_line(tmp_path):
    output = recourse("understand", cwd=tmp_path, stdin="my card was stolen\n\nplay some jazz\n")
    stolen, blank, jazz = map(json.loads, output.stdout.splitlines())
    assert (stolen["flows"], stolen["sure"]) == (["block_card"], True)
    assert stolen["reading"]["requests"][0]["said"] == "my card was stolen"
    assert (blank["flows"], blank["reading"]) == ([], {"reader": "local"})
    assert [question["topic"] for question in jazz["reading"]["questions"]] == ["general"]


@pytest.mark.parametrize("command", ["doctor", "understand"])
def test_a_fault_in_a_teams_examples_is_named(tmp_path, command):
    (tmp_path / "nonesuch.txt").write_text("hello there")
    result = recourse(command, cwd=tmp_path, RECOURSE_EXAMPLES=str(tmp_path))
    assert result.returncode == 1
    assert "there is no act `nonesuch`" in result.stdout + result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("command", ["inspect", "test-rasa"])
def test_without_a_licence_two_lines_say_what_to_do(tmp_path, command):
    result = recourse(command, cwd=tmp_path)
    how, instead = result.stderr.splitlines()
    assert "RASA_LICENSE" in how
    assert "make chat" in instead


def test_reset_forgets_the_demo_and_keeps_imported_data(tmp_path):
    recourse("chat", "--state", ".recourse", cwd=tmp_path, stdin=CALL)
    assert recourse("import", PROJECT_ROOT / "examples" / "book", cwd=tmp_path).returncode == 0
    assert (tmp_path / ".recourse" / "demo").exists()
    recourse("reset", cwd=tmp_path)
    assert not (tmp_path / ".recourse" / "demo").exists()
    assert re.search(r"bundled, with \d+ customers", recourse("doctor", cwd=tmp_path).stdout)


def test_doctor_names_what_is_wrong_and_no_secret(tmp_path):
    faulty = {"RECOURSE_DATABASE_URL": "mysql://me:hunter2@db/x", "RECOURSE_DESK_TOKN": "x"}
    result = recourse("doctor", cwd=tmp_path, RIME_API_KEY="rime-secret", **faulty)
    assert result.returncode == 1
    assert "PROBLEM  Database: RECOURSE_DATABASE_URL" in result.stdout
    assert "did you mean RECOURSE_DESK_TOKEN" in result.stdout
    assert "RIME_API_KEY set" in result.stdout
    assert not re.search("hunter2|rime-secret", result.stdout + result.stderr)


def test_version(tmp_path):
    project = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text())["project"]
    assert recourse("--version", cwd=tmp_path).stdout == f"recourse {project['version']}\n"


def test_start_up_and_doctor_name_a_doubtful_line_and_a_lost_setting(tmp_path):
    (tmp_path / ".env").write_text("RECOURSE_BANK_NAME=Bank #1\n")
    assert "Warning: .env, line 1: RECOURSE_BANK_NAME" in recourse("reset", cwd=tmp_path).stderr
    assert "PROBLEM  Variables: .env, line 1" in recourse("doctor", cwd=tmp_path).stdout
    (tmp_path / ".env").write_text('RECOURSE_BANK_NAME="Fjord\nRECOURSE_TOKEN_ONLY=true\nA=b"\n')
    refused = recourse("chat", cwd=tmp_path)
    assert refused.returncode == 1
    assert ".env, line 1: this value swallows RECOURSE_TOKEN_ONLY" in refused.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the environment is always UTF-8")
def test_a_value_that_the_locale_cannot_hold_is_named(tmp_path):
    (tmp_path / ".env").write_bytes("OTHER=Café".encode())
    result = recourse("reset", cwd=tmp_path, LC_ALL="C", PYTHONUTF8="0")
    assert result.stderr.startswith("recourse: .env, line 1: this needs a UTF-8 locale")


def test_start_up_and_doctor_say_when_a_company_gets_the_demo(tmp_path):
    company = {"cwd": tmp_path, "RECOURSE_SHOP_NAME": "Café Nord"}
    for state in ("mistyped", "mistyped/demo"):
        assert "Warning: this is the demo's" in recourse("chat", "--state", state, **company).stderr
    doctor = recourse("doctor", "--state", "mistyped", **company)
    assert "PROBLEM  Case service: this is the demo's" in doctor.stdout


def test_a_command_that_changes_a_store_says_which(tmp_path, database_url):
    run = {"cwd": tmp_path, "RECOURSE_DATABASE_URL": database_url or ""}
    store = r"PostgreSQL database \w+ at \S+:\d+" if database_url else re.escape(str(tmp_path))
    for result in (
        recourse("import", PROJECT_ROOT / "examples" / "book", **run),
        recourse("staff", "add", "Asha Rao", stdin="a long enough password\n", **run),
        recourse("erase", "nobody", "--yes", **run),
    ):
        assert re.search(store, result.stdout + result.stderr)
        assert "://" not in result.stdout + result.stderr


def test_make_env_never_overwrites(tmp_path):
    for name in ("Makefile", ".env.example"):
        shutil.copy(PROJECT_ROOT / name, tmp_path)
    subprocess.run(["make", "env"], cwd=tmp_path, check=True, capture_output=True)
    assert "RASA_LICENSE=" in (tmp_path / ".env").read_text()
    (tmp_path / ".env").write_text("MINE=1")
    subprocess.run(["make", "env"], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / ".env").read_text() == "MINE=1"


def test_the_wheel_holds_a_conversation_away_from_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(PROJECT_ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    # Without `site`, the checkout's editable install is not on the path, but its libraries are.
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    result = subprocess.run(
        [sys.executable, "-S", "-c", "from recourse.cli import main; main()", "chat"],
        input=CALL,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )
    assert "NB-DSP-" in result.stdout, result.stderr
    assert "Help page: 24 passages" in result.stderr

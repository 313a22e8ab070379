"""A kind of filing that a team added by the first release's docs/new-filing.md still works."""

import shutil
from pathlib import Path

import pytest

from recourse.project import PROJECT_ROOT
from tests.support.assistant import PRIYA
from tests.support.processes import recourse

CONSTRAINT = """
  - action_send_pin:
      requires: pin_proposal
      requires_confirmation:
        enabled: true
        utter_for_confirmation: utter_confirm_pin
        utter_on_user_denial: utter_pin_not_sent"""
BRANCH = """
          - if: slots.next_flow = "remind_of_pin"
            then:
              - link: remind_of_pin"""
SUBMISSION = """

class PinSubmission(_Submission):
    kind: Literal["pin_reminder"]
    payload: CardBlockPayload
"""
# A file, some text in it, and what goes after that text.
ADDITIONS = [
    ("lib/records.py", "CaseKind = Literal[", '"pin_reminder", '),
    ("lib/kinds.py", "AMENDMENT, RETURN\n", "from lib.pins import PIN_REMINDER\n"),
    ("lib/kinds.py", "for kind in (", "PIN_REMINDER, "),
    ("recourse/case_service/contract.py", "payload: CardBlockPayload\n", SUBMISSION),
    ("recourse/case_service/contract.py", "| CardBlockSubmission", " | PinSubmission"),
    ("recourse/case_service/contract.py", ": CardBlockDetails,", '"pin_reminder": _Details,'),
    ("recourse/case_service/store.py", "subjects = {", '"pin_reminder": "card_id", '),
    ("recourse/understanding/topics.py", '"withdraw_dispute", ', '"remind_of_pin", '),
    ("tool_constraints.yml", "\ntool_constraints:", CONSTRAINT),
    ("data/conversation.yml", "- link: block_card", BRANCH),
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    fork = tmp_path_factory.mktemp("fork")
    for folder in ("actions", "data", "domain", "lib", "recourse"):
        shutil.copytree(PROJECT_ROOT / folder, fork / folder)
    for file in PROJECT_ROOT.glob("*.yml"):
        shutil.copy(file, fork)
    for file in (fork / "data" / "examples").rglob("*.txt"):  # Fewer, so that training is quick.
        file.write_bytes(b"\n".join(file.read_bytes().splitlines()[::10]))
    shutil.copytree(Path(__file__).with_name("pin_reminder"), fork, dirs_exist_ok=True)
    for file, before, addition in ADDITIONS:
        text = (fork / file).read_text()
        assert before in text, file
        (fork / file).write_text(text.replace(before, before + addition, 1))

    def run(*lines):
        inside = {"PYTHONPATH": str(fork), "RECOURSE_MODEL_DIR": str(fork / "models")}
        result = recourse("chat", cwd=fork, stdin="\n".join(lines), **inside)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


def test_it_verifies_asks_takes_a_correction_and_files(run):
    lines = ["I've forgotten my PIN.", PRIYA, "The debit card.", "No, the credit card.", "Yes."]
    rest = run(*lines)
    assert "Thank you" not in rest
    for expected in ("date of birth", "Which card", "8852. Shall I", "2046. Shall I", "NB-PIN-"):
        _, found, rest = rest.partition(expected)
        assert found, expected


def test_a_no_files_nothing(run):
    said = run(f"{PRIYA} I forgot the PIN of my credit card.", "No.")
    assert "I have not posted it." in said
    assert "NB-PIN-" not in said

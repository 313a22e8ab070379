import shutil

import pytest

from recourse import validation
from recourse.errors import ProjectError
from recourse.project import PROJECT_ROOT

READ_BACK = """        collect: dispute_answer
        description: A yes or a no. The gate judges the caller's own words, and not this slot.
        utter: utter_confirm_dispute
        ask_before_filling: true
"""


@pytest.fixture
def project(tmp_path):
    for folder in ("data", "domain", "tests/e2e"):
        shutil.copytree(PROJECT_ROOT / folder, tmp_path / folder)
    for file in PROJECT_ROOT.glob("*.yml"):
        shutil.copy(file, tmp_path)
    return tmp_path


def faults_of(project):
    try:
        return "\n".join(validation.faults(project))
    except ProjectError as error:
        return str(error)


def test_the_project_is_valid(project):
    assert faults_of(project) == ""


@pytest.mark.parametrize(
    ("file", "right", "wrong", "named"),
    [
        ("data/filing.yml", "slots.write_status", "slots.wirte_status", "slot wirte_status"),
        (
            "data/cards.yml",
            "- action: action_block_card",
            "- id: desk\n        action: action_block_card",
            "both have a step `desk`",
        ),
        (
            "data/disputes.yml",
            "collect: dispute_amount",
            "collect: dispute_amuont",
            "dispute_amuont",
        ),
        ("data/disputes.yml", READ_BACK, "        noop: true\n", "without its confirmation"),
        (
            "data/disputes.yml",
            "utter_confirm_dispute",
            "utter_confirm_block",
            "without its confirmation",
        ),
        ("data/disputes.yml", READ_BACK, READ_BACK.replace("true", "false"), "ask_before_filling"),
        ("data/filing.yml", '"pending"', '"pendign"', "never pendign"),
        ("data/patterns.yml", "pattern_completed:", "pattern_finished:", "pattern_completed"),
        ("tool_constraints.yml", "action_block_card", "action_blocks", "has no tool constraint"),
        ("tool_constraints.yml", "enabled: true", "enabled: false", "without its confirmation"),
        (
            "tool_constraints.yml",
            "requires: block_proposal",
            "requires: block_answer",
            "controlled",
        ),
        ("domain/cards.yml", "in block_choices", "in block_choises", "block_choises"),
        ("domain/cards.yml", "{{ about.reference }}", "{{ submission_key }}", "submission_key"),
        ("domain/cards.yml", "{{ about.reference }}", "{reference}", "brace"),
        ("domain/cards.yml", "  - action_next_card\n", "", "action_next_card"),
        ("domain/conversation.yml", "new_session: false", "new_session: true", "carry_over"),
        ("endpoints.yml", "actions_module: actions", "actions_module: actoins", "actoins"),
        ("tests/e2e/consent.yml", "utter_need_yes_or_no", "utter_needs", "utter_needs"),
    ],
)
def test_a_planted_fault_is_named(project, file, right, wrong, named):
    text = (project / file).read_text()
    assert right in text
    (project / file).write_text(text.replace(right, wrong, 1))
    assert named in faults_of(project)

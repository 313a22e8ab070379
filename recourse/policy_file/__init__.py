"""The policy file: YAML that fills those fields of a Policy which no setting does."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from lib.policy import Policy, ReturnRule
from recourse.policy_file import checks
from recourse.policy_file.reading import read
from recourse.yaml_file import YamlFile, refusal


def applied(path: Path, policy: Policy) -> Policy:
    """`policy` with what the file sets. Raises SettingsError, with every fault in the file."""
    file = YamlFile(path, "RECOURSE_POLICY_FILE")
    top, rules = read(file)
    faults = [*file.faults, *checks.in_policy(top)]
    faults += [fault for rule in rules for fault in checks.in_rule(rule)]
    if faults:
        raise refusal("policy", path, faults)
    return_rules = tuple(ReturnRule(**rule.values) for rule in rules)
    return replace(policy, **top.values, return_rules=return_rules)

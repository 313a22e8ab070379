"""The flows in data/, as graphs of steps. Features that we do not use are refused."""

from __future__ import annotations

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pypred import Predicate

from lib.filing import digest
from recourse.engine.domain import only_keys
from recourse.errors import ProjectError
from recourse.project import read_yaml

END = "END"
_KINDS = ("action", "collect", "call", "link", "set_slots", "noop")
_FLOW_KEYS = ("name", "description", "if", "nlu_trigger", "steps")


@cache
def _predicate(condition: str) -> Predicate:
    # On first use, pypred's parser generator prints that it is rebuilding its tables.
    with redirect_stderr(io.StringIO()):
        return Predicate(condition)


@dataclass(frozen=True)
class Step:
    """`branches` are (condition, step id) in order; a condition of None always holds."""

    id: str
    kind: str
    target: Any
    branches: tuple[tuple[str | None, str], ...]
    question: str = ""
    is_named: bool = False

    def next(self, document: Mapping[str, Any]) -> str:
        return next(to for when, to in self.branches if when is None or _holds(when, document))


@dataclass
class Flow:
    id: str
    name: str
    description: str
    startable: bool
    intents: tuple[str, ...]
    first: str = END
    steps: dict[str, Step] = field(default_factory=dict)

    @property
    def is_pattern(self) -> bool:
        return self.id.startswith("pattern_")


class Flows(dict[str, Flow]):
    fingerprint = ""

    @classmethod
    def load(cls, folder: Path) -> Flows:
        bodies: dict[str, Any] = {}
        for path in sorted(folder.rglob("*.yml")):
            content = read_yaml(path)
            only_keys(content, ["flows"], path.name)
            if doubled := bodies.keys() & content["flows"].keys():
                raise ProjectError(f"{path.name}: {', '.join(doubled)} is defined twice")
            bodies |= content["flows"]
        flows = cls({flow_id: _flow(flow_id, body) for flow_id, body in bodies.items()})
        flows.fingerprint = digest(json.dumps({k: v["steps"] for k, v in bodies.items()}))[:16]
        return flows

    def steps_within(self, flow_id: str) -> Iterator[Step]:
        """A flow's steps, and those of the flows that it calls."""
        for step in self[flow_id].steps.values():
            yield step
            if step.kind == "call":
                yield from self.steps_within(step.target)


def _holds(condition: str, document: Mapping[str, Any]) -> bool:
    try:
        return bool(_predicate(condition).evaluate(document))
    except Exception:  # As on Rasa, a condition that fails to evaluate is false.
        return False


def is_valid_condition(condition: str) -> bool:
    return bool(_predicate(condition).is_valid())


def _flow(flow_id: str, body: Mapping[str, Any]) -> Flow:
    only_keys(body, _FLOW_KEYS, f"flow {flow_id}")
    if body.get("if", False) is not False:
        raise ProjectError(f"flow {flow_id}: the only guard supported is `if: false`")
    if not body.get("description") or not body.get("steps"):
        raise ProjectError(f"flow {flow_id} needs a description and steps")
    intents = tuple(trigger["intent"] for trigger in body.get("nlu_trigger", []))
    flow = Flow(flow_id, body.get("name", flow_id), body["description"], "if" not in body, intents)
    flow.first = _sequence(flow, body["steps"], "", nested=False)
    for step in flow.steps.values():
        if lost := [to for _, to in step.branches if to != END and to not in flow.steps]:
            raise ProjectError(f"flow {flow_id}: there is no step {lost[0]}")
    return flow


def _sequence(flow: Flow, bodies: list[dict[str, Any]], path: str, *, nested: bool) -> str:
    """Adds a list of steps to the flow, and gives the id of the first."""
    ids = [body.get("id", f"{path}{at}") for at, body in enumerate(bodies)]
    for step_id, following, body in zip(ids, [*ids[1:], None], bodies, strict=True):
        where = f"flow {flow.id}, step {step_id}"
        kind = _kind(body, where)
        if kind == "link" and (following or "next" in body):
            raise ProjectError(f"{where}: a link must come last")
        if nested and not following and kind != "link" and "next" not in body:
            raise ProjectError(f"{where}: the last step of a branch needs `next`")
        if step_id in flow.steps:
            raise ProjectError(f"{where}: the id is used twice")
        branches = _branches(flow, body.get("next", following or END), step_id, where)
        target = body[kind]
        if kind == "set_slots":
            target = {name: value for entry in target for name, value in entry.items()}
        question = body.get("utter", f"utter_ask_{target}") if kind == "collect" else ""
        flow.steps[step_id] = Step(step_id, kind, target, branches, question, "id" in body)
    return str(ids[0])


def _kind(body: Mapping[str, Any], where: str) -> str:
    kind = next((kind for kind in _KINDS if kind in body), None)
    if kind is None:
        raise ProjectError(f"{where}: a step is one of {', '.join(_KINDS)}")
    extras = ("utter", "ask_before_filling") if kind == "collect" else ()
    only_keys(body, [kind, "id", "next", "description", *extras], where)
    if kind == "collect" and body.get("ask_before_filling") is not True:
        raise ProjectError(f"{where}: every collect needs `ask_before_filling: true`")
    return kind


def _branches(flow: Flow, onward: Any, path: str, where: str) -> tuple[tuple[str | None, str], ...]:
    if isinstance(onward, str):
        return ((None, onward),)
    if "else" not in onward[-1]:
        raise ProjectError(f"{where}: a list of branches must end with `else`")
    branches = []
    for at, branch in enumerate(onward):
        only_keys(branch, ["else"] if branch is onward[-1] else ["if", "then"], where)
        to = branch.get("then", branch.get("else"))
        first = to if isinstance(to, str) else _sequence(flow, to, f"{path}.{at}.", nested=True)
        branches.append((branch.get("if"), first))
    return tuple(branches)

from recourse.engine.flows import Flows
from recourse.project import PROJECT_ROOT


def test_flows_decide_on_named_facts_and_seldom_on_an_actions_say_so():
    steps = [
        step for flow in Flows.load(PROJECT_ROOT / "data").values() for step in flow.steps.values()
    ]
    conditions = [condition for step in steps for condition, _ in step.branches if condition]
    steered = [c for c in conditions if "next_step" in c or "next_flow" in c]
    assert len(steered) <= 25 < len(conditions)

import os
import uuid
from datetime import UTC, datetime

import pytest

from lib.demo import HOUSEHOLDER, ROBBED
from recourse.project import PROJECT_ROOT
from recourse.settings import Settings
from tests.support.processes import recourse

EXAMPLE = PROJECT_ROOT / "examples" / "policy.yml"


def test_the_policy_reaches_a_process_in_another_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(EXAMPLE.parent)
    settings = Settings(policy_file=EXAMPLE.name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", settings.as_environment())
    assert Settings.from_env().policy.approval_above == 500


@pytest.mark.parametrize("command", ["chat", "serve --port 0", "case-service --port 0", "doctor"])
def test_a_mistake_stops_the_start(tmp_path, command):
    (tmp_path / "policy.yml").write_text("store_credit: true\nfollow_ups: 4\n")
    result = recourse(*command.split(), cwd=tmp_path, RECOURSE_POLICY_FILE="policy.yml")
    output = result.stdout + result.stderr
    assert (result.returncode, output.count("policy.yml, line 2: follow_ups")) == (1, 1)
    assert "Traceback" not in output


async def test_imogen_hears_each_cards_notice(start_assistant):
    bot = await start_assistant(policy_file=EXAMPLE)
    token = bot.token(ROBBED)
    debit = await bot.say("I did not make the Quickstop Fuel charge.", "Yes.", token=token)
    assert "in writing, by 22 October. Please write to Card Disputes, 40 Harbor" in debit
    credit = await bot.say("I did not make the Redgate Garage charge.", "Yes.", token=token)
    assert "does not count as written notice" in credit


async def test_anselm_meets_each_return_rule(start_assistant):
    bot = await start_assistant(policy_file=EXAMPLE)

    async def say(*lines):
        return await bot.say(*lines, sender=uuid.uuid4().hex, token=bot.token(HOUSEHOLDER))

    assert "10 October" in await say("When is the last day to return the tablecloth?")
    assert "$4.95" in await say("I want to return the tablecloth.")
    assert "$24.20" in await say("I want to return the candle for store credit.")
    assert "waits for a person to approve" in await say(
        "I want to return the espresso machine.", "Yes."
    )
    assert "not something that can be returned" in await say("I want to return the gift card.")
    assert "WS-RMA-" in await say("I want to return the candle for store credit.", "Yes.")


async def test_a_holiday_purchase_has_until_january(start_assistant):
    bot = await start_assistant(policy_file=EXAMPLE, as_of=datetime(2026, 12, 1, 12, tzinfo=UTC))
    asked = "When is the last day to return the candle?"
    assert "31 January" in await bot.say(asked, token=bot.token(HOUSEHOLDER))

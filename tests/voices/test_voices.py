"""Whole conversations in five voices, on a book of their own. Both are model-written.

A script in `conversations/` has `turns`, an optional `signed_in` customer, and what to `expect`:
the live `disputes`, `returns` and `card_blocks` that it leaves, the cases `withdrawn`, the
`write_turns`, whether a `desk` ticket opens, and patterns for the `statement` and the replies.
"""

import re
import shutil
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from recourse.case_service.importing import Hints, load
from recourse.case_service.schema import SCHEMA
from recourse.database import Database
from recourse.project import read_yaml
from recourse.settings import Settings
from tests.support.assistant import running_assistant

HERE = Path(__file__).parent
NOW = datetime.fromisoformat("2027-03-17T12:00:00+00:00")
SUBJECT = {
    "disputes": ("transaction_id",),
    "returns": ("item_id", "resolution", "replacement_sku"),
    "card_blocks": ("card_id",),
}
SCRIPTS = [
    pytest.param(script, id=f"{path.stem}/{name}")
    for path in sorted(HERE.glob("conversations/*.yml"))
    for name, script in read_yaml(path).items()
]


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    state = tmp_path_factory.mktemp("book")
    with closing(Database.open(SCHEMA, state, None)) as database:
        load(HERE / "book", database, Hints())
    return state


@pytest.fixture
async def bot(imported, tmp_path):
    shutil.copytree(imported, tmp_path, dirs_exist_ok=True)
    async with running_assistant(Settings(state=tmp_path, as_of=NOW)) as harness:
        yield harness


def cases(bot):
    export = bot.service("GET", "/export")
    return {row["reference"]: row | {"kind": kind} for kind in SUBJECT for row in export[kind]}


def outcome(rows):
    """The cases, in the form that a script expects them."""
    found = {kind: [] for kind in (*SUBJECT, "withdrawn")}
    for row in rows:
        subject = [row[field] for field in SUBJECT[row["kind"]]]
        if row.get("status") == "withdrawn":
            found["withdrawn"].append(subject[0])
        else:
            found[row["kind"]].append(subject if len(subject) > 1 else subject[0])
    return found


async def play(bot, script):
    """Each reply, with the cases that its turn made or changed."""
    token = bot.token(script["signed_in"]) if "signed_in" in script else None
    call, held, turns = 0, cases(bot), []
    for line in script["turns"]:
        if line == {"do": "new_call"}:
            call += 1
            continue
        reply = await bot.say(line, sender=f"call-{call}", token=token)
        print(f"> {line}\n{reply}")
        before, held = held, cases(bot)
        turns.append((reply, {ref: row for ref, row in held.items() if row != before.get(ref)}))
    return turns


@pytest.mark.parametrize("script", SCRIPTS)
async def test_a_conversation_stores_and_says_what_a_support_team_would_expect(bot, script):
    turns, expect = await play(bot, script), script["expect"]
    told = "\n".join(reply for reply, _ in turns)
    written = {reference: row for _, rows in turns for reference, row in rows.items()}

    for kind, subjects in outcome(written.values()).items():
        assert sorted(subjects) == sorted(expect.get(kind, [])), kind
    assert [n for n, (_, rows) in enumerate(turns, 1) if rows] == expect.get("write_turns", [])
    statements = " ".join(row.get("statement", "") for row in written.values())
    assert re.search(expect.get("statement", ""), statements, re.I | re.S)

    for reply, rows in turns:
        assert all((ref in reply) != (expect.get("receipt") == "withheld") for ref in rows)
    assert [ticket.reference in told for ticket in bot.tickets()] == [True] * expect.get("desk", 0)
    for key, text in (("says", told), ("ends_saying", turns[-1][0]), ("never_says", told)):
        for pattern in expect.get(key, []):
            assert bool(re.search(pattern, text, re.I)) == (key != "never_says"), (key, pattern)

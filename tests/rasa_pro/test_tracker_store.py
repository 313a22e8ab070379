"""The tracker store that Rasa's loader builds from endpoints.yml. No engine runs."""

import importlib
import time
from unittest.mock import Mock

import pytest
import sqlalchemy as sa

from recourse.database import Database
from recourse.errors import StoreUnavailable
from recourse.journal.retention import erase, sweep
from recourse.project import PROJECT_ROOT
from recourse.trackers.schema import SCHEMA, events
from tests.support.desk import open_journal
from tests.support.rasa_classes import from_rasa, wait_at

pytestmark = [pytest.mark.rasa, pytest.mark.filterwarnings("ignore")]

DAY = 86400


@pytest.fixture
def journal(tmp_path, database_url):
    with open_journal(tmp_path, database_url, transcript_days=30) as opened:
        opened.clock.now = time.time()
        yield opened


@pytest.fixture
def start(project, tmp_path, database_url, monkeypatch):
    """Builds the store as a starting Rasa does: first, and given its domain afterwards."""
    monkeypatch.setenv("RECOURSE_STATE", str(tmp_path))
    monkeypatch.setenv("RECOURSE_DATABASE_URL", database_url or "")
    stores = []

    def start(file=PROJECT_ROOT / "endpoints.yml"):
        endpoints = from_rasa("rasa.core.config.available_endpoints.AvailableEndpoints")
        kind = from_rasa("rasa.core.tracker_stores.tracker_store.TrackerStore")
        stores.append(kind.create(endpoints.read_endpoints(file).tracker_store))
        stores[-1].domain = project.get_domain()
        return stores[-1]

    yield start
    for store in stores:
        store._tracker_store.engine.dispose()


async def hold_session(store, sender, *said):
    """Each of `said` is a text and its age in days. The session ends at a read-back."""
    made = importlib.import_module("rasa.shared.core.events")
    tracker = await store.retrieve(sender) or store.init_tracker(sender)
    before = len(tracker.events)
    tracker.update(made.SlotSet("session_started_metadata", {}))
    tracker.update(made.ActionExecuted("action_session_start"))
    tracker.update(made.SessionStarted())
    tracker.update(made.SlotSet("bank_identity", {"customer_id": sender}))
    wait_at(tracker, "dispute_answer", ("dispute_charge", "regular", "read_back"))
    for event in list(tracker.events)[before:]:
        event.timestamp = time.time() - said[0][1] * DAY
    for text, age in said:
        tracker.update(made.UserUttered(text, timestamp=time.time() - age * DAY))
    await store.save(tracker)


async def words(store, sender):
    tracker = await store.retrieve_full_tracker(sender)
    return tracker and [event.text for event in tracker.events if event.type_name == "user"]


async def test_an_identity_and_an_open_read_back_outlive_a_restart(start):
    await hold_session(start(), "ada", ("Not mine.", 0))
    store = start()
    tracker = await store.retrieve("ada")
    assert tracker.get_slot("bank_identity") == {"customer_id": "ada"}
    assert tracker.stack.top().collect == "dispute_answer"
    tracker.update(from_rasa("rasa.shared.core.events.UserUttered")("Yes."))
    tracker.user_id = "ada"
    await store.save(tracker)
    assert await words(start(), "ada") == ["Not mine.", "Yes."]
    await store.delete("ada")
    assert list(await start().keys()) == []


async def test_a_read_back_is_not_the_last_thing_said_once_a_later_turn_was_lost(start):
    said, store = from_rasa("rasa.shared.core.events.BotUttered"), start()
    await hold_session(store, "ada", ("Not mine.", 0))
    tracker = await store.retrieve("ada")
    tracker.update(said("Shall I file the first?"))
    await store.save(tracker)
    tracker.update(said("Shall I file the second?"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Database, "write", Mock(side_effect=StoreUnavailable("the disk is full")))
        await store.save(tracker)
    tracker = await store.retrieve("ada")
    assert tracker.latest_bot_utterance.text == ""
    tracker.update(said("Shall I file the first?"))
    await store.save(tracker)
    assert (await store.retrieve("ada")).latest_bot_utterance.text == "Shall I file the first?"


async def test_a_teams_own_store_is_used_instead(start, journal, tmp_path):
    own = tmp_path / "endpoints.yml"
    own.write_text(f"tracker_store:\n  type: SQL\n  dialect: sqlite\n  db: {tmp_path / 'own.db'}\n")
    await hold_session(start(own), "ada", ("Not mine.", 40))
    sweep(journal)
    assert await words(start(own), "ada") == ["Not mine."]
    assert not (tmp_path / f"{SCHEMA.name}.db").exists()
    assert not sa.inspect(journal.database.engine).has_table(events.name)


async def test_sessions_expire_with_transcripts_and_what_is_left_carries_on(start, journal):
    store = start()
    await hold_session(store, "gone", ("old", 31))
    await hold_session(store, "regular", ("old", 31))
    await hold_session(store, "regular", ("new", 1))
    await hold_session(store, "midway", ("old", 30.01), ("new", 29.99))
    sweep(journal)
    assert await words(store, "gone") is None
    assert await words(store, "midway") == ["old", "new"]
    assert (await store.retrieve("regular")).stack.top().collect == "dispute_answer"
    await hold_session(store, "regular", ("newer", 0))
    assert await words(store, "regular") == ["new", "newer"]


async def test_erasing_a_customer_erases_their_trackers_alone(start, journal, tmp_path):
    store = start()
    for sender, text in (("ada", "marmalade"), ("ben", "toast")):
        await hold_session(store, sender, (text, 0))
        journal.conversations.join(sender.upper(), sender)
    erase(journal, "ADA")
    assert (await words(store, "ada"), await words(store, "ben")) == (None, ["toast"])
    assert not any(b"marmalade" in file.read_bytes() for file in tmp_path.glob("*.db*"))

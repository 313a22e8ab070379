import httpx
import pytest

from recourse.channel.buttons import buttons_for
from recourse.errors import SettingsError, StoreUnavailable
from recourse.server import create_app
from recourse.voice.responses import is_slow_reply
from tests.support.processes import recourse

BLOCK = (
    "That's your {{ block_proposal.subject }}."
    " Want me to {{ 'freeze' if block_proposal.shown.temporary else 'block' }} it?"
)
PLAIN = "Bye {name}, {0} {} }{ 100% %s ${HOME} {#1}"


async def test_a_teams_read_back_has_buttons_and_passes_the_gate(start_assistant, wording_file):
    bot = await start_assistant(wording=wording_file(utter_confirm_block=BLOCK))
    transport = httpx.ASGITransport(create_app(bot.assistant))
    metadata = {"customer_token": bot.token(), "message_id": "first"}
    message = {"sender": "caller", "message": "Block my debit card.", "metadata": metadata}
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as http:
        first = (await http.post("/webhooks/rest/webhook", json=message)).json()
        redelivered = (await http.post("/webhooks/rest/webhook", json=message)).json()
    assert first[-1]["text"] == "That's your debit card ending 8852. Want me to block it?"
    assert [button["title"] for button in first[-1]["buttons"]] == ["Yes", "No"]
    assert redelivered == first
    assert "NB-BLK-" in await bot.say("Yes.", token=bot.token())
    assert len(bot.stored("card_blocks")) == 1


async def test_plain_text_stays_as_written_and_keeps_its_twin(start_assistant, wording_file):
    bot = await start_assistant(wording=wording_file(utter_goodbye=PLAIN))
    assert await bot.say("Goodbye.") == PLAIN
    assert await bot.say("Goodbye.") == "Goodbye, and take care."


async def test_the_outage_reply_is_the_teams_too(start_assistant, wording_file, monkeypatch):
    path = wording_file(utter_store_unavailable="We're down. Nothing was saved.")
    bot = await start_assistant(wording=path, lines="returns")

    def fail(*_):
        raise StoreUnavailable("gone")

    monkeypatch.setattr(bot.journal.conversations, "of", fail)
    assert await bot.say("Hello.") == "We're down. Nothing was saved."


async def test_a_fault_stops_the_start(start_assistant, wording_file):
    with pytest.raises(SettingsError, match="utter_confirm_block: it drops block_proposal"):
        await start_assistant(wording=wording_file(utter_confirm_block="Shall I block it?"))


def test_a_voice_on_rasa_knows_the_teams_slow_reply(environment, wording_file):
    path = wording_file(utter_reference_slowly="Here goes: {{ about.reference }}.")
    environment("RECOURSE_WORDING", str(path))
    assert is_slow_reply("Here goes: NB-DSP-0C41F7E2.")
    assert not is_slow_reply("Your reference is NB-DSP-0C41F7E2.")


@pytest.mark.parametrize(
    ("ending", "titles"),
    [
        ("What will it be?", ["tan", "navy"]),
        ("Plus 3 others. What will it be?", ["tan", "navy"]),
        ("Take your pick.", []),
    ],
)
def test_a_reworded_list_has_all_of_its_buttons_or_none(ending, titles):
    assert [b["title"] for b in buttons_for(f"We have 1: tan. 2: navy. {ending}")] == titles


def test_the_commands_print_and_check_the_wording(tmp_path, wording_file):
    wording_file(utter_goodbye="Cheerio, Zoë.")
    run = {"cwd": tmp_path, "RECOURSE_WORDING": "wording.yml", "RECOURSE_LOCALE": "en_US"}
    printed = recourse("wording", **run).stdout
    assert "utter_goodbye: >-\n  Cheerio, Zoë.\n" in printed
    assert "parcel" not in printed
    (tmp_path / "wording.yml").write_text(printed + "utter_goodby: Bye.\n", "utf-8")
    told = f"line {len(printed.splitlines()) + 1}: utter_goodby: there is no such response"
    for command in ("doctor", "validate"):
        result = recourse(command, **run)
        assert (result.returncode, (result.stdout + result.stderr).count(told)) == (1, 1)

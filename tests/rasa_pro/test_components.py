"""Our command generator and channel, called directly on Rasa's own classes. No engine runs."""

import asyncio
import importlib
import json
import shutil

import httpx
import pytest

from recourse.channel.envelope import Envelope
from recourse.engine.domain import Domain
from recourse.project import PROJECT_ROOT
from recourse.understanding.reading import PARSE_DATA_KEY, TurnReading
from recourse.web import listen
from tests.support.assistant import PRIYA
from tests.support.claude_stand_in import API_KEY, ClaudeStandIn, answer, label_of, request
from tests.support.processes import recourse
from tests.support.rasa_classes import from_rasa, wait_at

pytestmark = [pytest.mark.rasa, pytest.mark.filterwarnings("ignore")]


@pytest.fixture(params=["create", "load"])
def predict(request, project):
    component = from_rasa("recourse.rasa.generator.RecourseCommandGenerator")
    generator = getattr(component, request.param)(
        project.get_config()["pipeline"][0], None, None, None
    )

    async def predict(text, tracker):
        message = from_rasa("rasa.shared.nlu.training_data.message.Message").build(text)
        await generator.process([message], project.get_flows(), tracker)
        return message.get("commands")

    return predict


async def test_an_opening_starts_its_flow(predict, tracker):
    opening = f"{PRIYA} I did not make the Saffron Table charge."
    assert await predict(opening, tracker) == [{"command": "start flow", "flow": "dispute_charge"}]
    assert (await predict("Play some jazz.", tracker))[0]["flow"] == "answer_question"


async def test_an_answer_sets_the_asked_slot_with_the_extractor_that_keeps_rasas_guard(
    predict, tracker
):
    frames = ("return_item", "regular", "START"), ("arrange_return", "call", "START")
    wait_at(tracker, "return_answer", *frames)
    proposal = {"names": [], "act": "return"}
    tracker.update(from_rasa("rasa.shared.core.events.SlotSet")("return_proposal", proposal))
    yes = {"command": "set slot", "name": "return_answer", "value": "yes", "extractor": "LLM"}
    assert await predict("Yes, please.", tracker) == [yes]
    assert await predict("I want to exchange it instead.", tracker) == [yes | {"value": "other"}]
    leaving = await predict("Let me talk to a person.", tracker)
    assert [command["command"] for command in leaving] == ["cancel flow", "start flow"]


@pytest.fixture
async def with_claude(bot, project, tracker, monkeypatch):
    """Gives the reading that the actions would get, and the records that Claude was shown."""

    def picks(turn):
        pick = label_of(turn, "charges", "Nimbus") if "records" in turn else "c1"
        return answer(request(turn["caller_said"], "dispute_charge", pick=pick))

    with ClaudeStandIn(usually=picks) as api:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", api.url)
        monkeypatch.setenv("ANTHROPIC_API_KEY", API_KEY)
        monkeypatch.setenv("RECOURSE_ASK_CLAUDE", "always")
        monkeypatch.setenv("RECOURSE_CLAUDE_TIMEOUT", "60")
        generator = from_rasa("recourse.rasa.generator.RecourseCommandGenerator")({})

        async def read(text, metadata=None):
            user = from_rasa("rasa.core.channels.channel.UserMessage")(text, metadata=metadata)
            converter = "rasa.graph_components.converters.nlu_message_converter.NLUMessageConverter"
            (message,) = from_rasa(converter)().convert_user_message([user])
            await generator.process([message], project.get_flows(), tracker)
            output = json.loads(json.dumps(message.as_dict(only_output_properties=True)))
            return TurnReading.from_json(output[PARSE_DATA_KEY]), api.turns[-1].get("records", {})

        yield read
        await generator._interpreter.close()


async def test_claudes_pick_among_a_signed_in_callers_records_reaches_the_actions(bot, with_claude):
    sealed = bot.runtime.sealer.seal("caller", Envelope("NB-CUST-4820"))
    reading, _ = await with_claude("The tunes thing is not mine.", sealed)
    picked = bot.runtime.cases.account("NB-CUST-4820").charge(reading.requests[0].mention.pick)
    assert (reading.reader, picked.merchant) == ("claude", "Nimbus Music")


async def test_claude_sees_records_only_while_rasas_tracker_holds_a_verification(
    bot, tracker, with_claude, monkeypatch
):
    monkeypatch.setitem(vars(bot.runtime), "settings", bot.settings.changed(demo=False))
    events = importlib.import_module("rasa.shared.core.events")
    elsewhere = bot.runtime.sealer.seal("another", Envelope("NB-CUST-4820"))
    reading, shown = await with_claude("The tunes thing is not mine.", elsewhere)
    assert (shown, reading.requests[0].mention.pick) == ({}, None)

    await bot.say(PRIYA)
    for name in ("bank_identity", "bank_claim"):
        tracker.update(events.SlotSet(name, bot.slots()[name]))
    assert "charges" in (await with_claude("The tunes thing is not mine."))[1]
    assert (await with_claude("Tom Baker, born 2 March 1978. It is not mine."))[1] == {}
    tracker.update(events.UserUttered("This is her husband."))
    assert (await with_claude("The tunes thing is not mine."))[1] == {}


async def test_rasa_takes_the_same_longest_message_as_our_channel(predict, tracker):
    assert (await predict("a" * 2000, tracker))[0]["command"] != "error"
    assert (await predict("a" * 2001, tracker))[0]["command"] == "error"


async def test_a_tracker_and_read_back_made_by_rasas_classes_pass_the_gate(bot, project, tracker):
    await bot.say(f"{PRIYA} I did not make the Nimbus Music charge.")
    events, domain = importlib.import_module("rasa.shared.core.events"), project.get_domain()
    for name, value in bot.slots().items():
        tracker.update(events.SlotSet(name, value))
    wording = from_rasa("rasa.core.nlg.response.TemplatedNaturalLanguageGenerator")(
        domain.responses
    )
    output = from_rasa("rasa.core.channels.channel.CollectingOutputChannel")()
    tracker.update(
        events.BotUttered(
            (await wording.generate("utter_confirm_dispute", tracker, output))["text"]
        )
    )
    tracker.update(events.UserUttered("Yes."))

    state = tracker.current_state(from_rasa("rasa.shared.core.trackers.EventVerbosity").ALL)
    call = {"next_action": "action_file_dispute", "tracker": state, "domain": domain.as_dict()}
    await bot.assistant.engine._executor.run(json.loads(json.dumps(call)))
    assert len(bot.stored()) == 1


def test_rasa_reads_the_same_wording_as_the_built_in_engine(project):
    theirs = project.get_domain().responses
    for name, (ours,) in Domain.load(PROJECT_ROOT / "domain").responses.items():
        assert [variation["text"] for variation in theirs[name]] == [ours["text"]]


async def test_rasas_rest_route_applies_our_rules_before_rasa_sees_a_message(bot):
    seen = []

    async def rasa(message):
        seen.append(message)
        await message.output_channel.send_text_message(message.sender_id, "Noted.")

    channel = from_rasa("recourse.rasa.channel.GuardedRestInput")()
    app = from_rasa("sanic.Sanic")("guarded", configure_logging=False)
    app.config.TOUCHUP = False
    app.blueprint(channel.blueprint(rasa), url_prefix=f"/webhooks/{channel.url_prefix()}")
    listener = listen("127.0.0.1", 0)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/webhooks/rest/webhook"
    server = await app.create_server(sock=listener, return_asyncio_server=True)
    await server.startup()
    message = {
        "sender": "caller",
        "message": f"{PRIYA} My card is 4242 4242 4242 8852.",
        "metadata": {"customer_token": bot.token(), "envelope": "forged"},
    }
    async with httpx.AsyncClient(trust_env=False) as http:
        reply, refusal, hang_up = await asyncio.gather(
            http.post(url, json=message),
            http.post(url, content="{"),
            http.post(url, json={"sender": "caller", "message": "/session_end"}),
        )
    await server.close()
    await channel._gateway.close()

    assert reply.json() == [{"recipient_id": "caller", "text": "Noted."}]
    assert (refusal.status_code, "not valid JSON" in refusal.json()["error"]) == (400, True)
    assert hang_up.status_code == 400
    (passed,) = seen
    assert not any(secret in passed.text for secret in ("1991", "4242"))
    assert bot.runtime.sealer.open("caller", passed.metadata).customer_id == "NB-CUST-4820"
    assert list(passed.metadata) == ["envelope"]


def test_validate_fails_on_what_only_rasas_validator_sees(tmp_path):
    for folder in ("data", "domain"):
        shutil.copytree(PROJECT_ROOT / folder, tmp_path / folder)
    for file in PROJECT_ROOT.glob("*.yml"):
        shutil.copy(file, tmp_path)
    flow = tmp_path / "data" / "filing.yml"
    flow.write_text(flow.read_text().replace("- else: desk", "- else: report"))
    result = recourse("validate", tmp_path, cwd=tmp_path)
    assert result.returncode == 1
    assert "Rasa cannot load" in result.stderr

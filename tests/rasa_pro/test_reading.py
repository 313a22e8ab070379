"""A reading's way from our generator to the actions, on Rasa's own classes. No engine runs."""

import json

import pytest

from lib import demo
from recourse.channel.envelope import Envelope
from recourse.understanding.reading import PARSE_DATA_KEY, TurnReading
from tests.support.assistant import PRIYA
from tests.support.rasa_classes import from_rasa

pytestmark = [pytest.mark.rasa, pytest.mark.filterwarnings("ignore")]


@pytest.fixture
async def parse_data(project, tracker):
    component = from_rasa("recourse.rasa.generator.RecourseCommandGenerator")
    generator = component.create(project.get_config()["pipeline"][0], None, None, None)
    message = from_rasa("rasa.shared.nlu.training_data.message.Message").build(
        f"{PRIYA} I did not make the Nimbus Music charge."
    )
    await generator.process([message], project.get_flows(), tracker)
    return message.as_dict(only_output_properties=True)


@pytest.fixture
def proposed(bot, project, tracker):
    async def proposed(parse_data):
        metadata = bot.runtime.sealer.seal("caller", Envelope(demo.CARDHOLDER))
        uttered = from_rasa("rasa.shared.core.events.UserUttered")
        tracker.update(uttered(parse_data["text"], parse_data=parse_data, metadata=metadata))
        state = tracker.current_state(from_rasa("rasa.shared.core.trackers.EventVerbosity").ALL)
        call = {"next_action": "action_find_charge", "tracker": state}
        call["domain"] = project.get_domain().as_dict()
        result = await bot.assistant.engine._executor.run(json.loads(json.dumps(call)))
        proposal = next(e["value"] for e in result.events if e["name"] == "dispute_proposal")
        return proposal["subject_id"], proposal["terms"]["reason"]

    return proposed


def test_the_reading_that_rasa_stores_has_no_birth_date(parse_data):
    assert TurnReading.from_json(parse_data[PARSE_DATA_KEY]).flows == ("dispute_charge",)
    assert "1991" not in json.dumps(parse_data[PARSE_DATA_KEY])


async def test_an_action_goes_by_the_reading_and_not_by_the_words(parse_data, proposed):
    other_words = {"text": "Saffron Table billed me after I had cancelled."}
    assert await proposed(parse_data | other_words) == ("NB-TXN-3147", "not_made")


async def test_a_message_with_no_reading_is_read_by_the_action(parse_data, proposed):
    del parse_data[PARSE_DATA_KEY]
    assert await proposed(parse_data) == ("NB-TXN-3147", "not_made")

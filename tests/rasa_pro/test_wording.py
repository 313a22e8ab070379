"""A company's wording in the domain that Rasa is given. No engine runs."""

import json

import pytest

from recourse.errors import SettingsError
from recourse.project import PROJECT_ROOT
from recourse.rasa import launcher
from recourse.rasa.worded_domain import worded_domain
from recourse.settings import Settings
from recourse.wording import file
from tests.support.assistant import PRIYA
from tests.support.rasa_classes import from_rasa

PLAIN = "Bye {about}, {0} {} }{ 100% %s ${HOME} {#1} \\n Zoë 🙂"
WORDING = {
    "utter_goodbye": PLAIN,
    "utter_reference_slowly": "${{ about.reference }} {x} {{ '${HOME}' }}{% raw %}{{}}{% endraw %}",
    "utter_confirm_block": (
        "That's your {{ block_proposal.subject }}."
        " Want me to {{ 'freeze' if block_proposal.shown.temporary else 'block' }} it?"
    ),
}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "wording.yml").write_text(file.written(WORDING), "utf-8")
    return tmp_path / "wording.yml"


@pytest.mark.rasa
@pytest.mark.filterwarnings("ignore")
async def test_rasas_classes_say_the_same_words_and_they_pass_the_gate(start_assistant, path):
    bot = await start_assistant(wording=path, locale="en_US")
    with worded_domain(bot.settings, PROJECT_ROOT) as worded:
        from_rasa("recourse.rasa.static_checks.check")(PROJECT_ROOT, worded.folder)
        domain = from_rasa("rasa.shared.core.domain.Domain").load(worded.folder)
    domain = domain.from_yaml(domain.as_yaml())  # As a model stores it.
    assert {
        n: r[0]["text"] for n, r in domain.responses.items()
    } == bot.assistant.engine.domain.texts

    read_back = await bot.say(f"{PRIYA} Block my debit card.")
    tracker = from_rasa("rasa.shared.core.trackers.DialogueStateTracker")("caller", domain.slots)
    for name, value in bot.slots().items():
        tracker.update(from_rasa("rasa.shared.core.events.SlotSet")(name, value))
    nlg = from_rasa("rasa.core.nlg.response.TemplatedNaturalLanguageGenerator")(domain.responses)
    output = from_rasa("rasa.core.channels.channel.CollectingOutputChannel")()
    said = [
        (await nlg.generate(name, tracker, output, about={"reference": "5"}))["text"]
        for name in WORDING
    ]
    assert said == [PLAIN, "$5 {x} ${HOME}{{}}", read_back]

    tracker.update(from_rasa("rasa.shared.core.events.BotUttered")(said[-1]))
    tracker.update(from_rasa("rasa.shared.core.events.UserUttered")("Yes."))
    state = tracker.current_state(from_rasa("rasa.shared.core.trackers.EventVerbosity").ALL)
    call = {"next_action": "action_block_card", "tracker": state, "domain": domain.as_dict()}
    await bot.assistant.engine._executor.run(json.loads(json.dumps(call)))
    assert len(bot.stored("card_blocks")) == 1


def test_a_model_is_trained_again_just_when_its_words_change(path, tmp_path, monkeypatch):
    trained = []

    def rasa(_, *arguments):
        domain = tmp_path / arguments[arguments.index("--domain") + 1]
        trained.append("".join(each.read_text("utf-8") for each in domain.glob("*.yml")))
        launcher.MODELS.mkdir(exist_ok=True)
        (launcher.MODELS / "model.tar.gz").touch()
        return 0

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launcher, "finish", rasa)
    for settings in ({}, {"wording": path}, {"locale": "en_US"}, {}):
        for _ in range(2):
            launcher.train_if_needed(Settings(**settings))
    words = [("Zoë" in domain, "package" in domain) for domain in trained]
    assert words == [(False, False), (True, False), (False, True), (False, False)]
    path.write_text("utter_nonesuch: Hello.")
    with pytest.raises(SettingsError, match="utter_nonesuch"):
        launcher.train_if_needed(Settings(wording=path))

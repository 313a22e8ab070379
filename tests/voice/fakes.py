"""Speech and an assistant that need no models, so that turn-taking is tested on its own."""

import asyncio

import yaml

from recourse.assistant import Reply
from recourse.project import PROJECT_ROOT
from recourse.voice.activity import FRAME_BYTES, FRAME_SECONDS

INSPECTOR = yaml.safe_load((PROJECT_ROOT / "integrations.yml").read_text())["inspector"]
GREETING = Reply(text="Hello. How can I help?", name="utter_greet", protected=False)
READ_BACK = Reply(
    text="Thanks. That is £18 at Kiln Cafe. Shall I dispute it?",
    name="utter_confirm_dispute",
    protected=True,
)
REFERENCE = Reply(
    text="It is filed. Your reference is NB-DSP-0C41F7E2. No refund is decided.",
    name="utter_recorded",
    protected=True,
)
ANSWER = Reply(text="Reviews take ten days.", name="utter_next_step", protected=False)
PHRASES = {
    "utter_one_moment": "One moment.",
    "utter_still_there": "Are you still there?",
    "utter_audio_too_long": "That was too long.",
    "utter_message_too_long": "That is too much.",
    "utter_too_many_messages": "Not now.",
    "utter_you_are_muted": "You are muted.",
    "utter_not_caught": "I missed that.",
    "utter_internal_error": "Something went wrong.",
}


class FakeAssistant:
    """Gives the next of `answers`, or raises it, for each turn after the greeting."""

    def __init__(self, *answers):
        self.answers = list(answers)
        self.turns = []
        self.tokens = []
        self.finished = 0
        self.may_answer = asyncio.Event()
        self.may_answer.set()

    async def receive(self, message):
        text, heard_question = message.text, message.heard_question
        self.tokens.append(message.token)
        if text == "/session_start":
            return [GREETING]
        self.turns.append((text, heard_question))
        await self.may_answer.wait()
        self.finished += 1
        answer = self.answers.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return await answer() if callable(answer) else [answer]

    def phrase(self, name, **about):
        return (PHRASES | {"utter_page_invitation": "Say what you need."})[name]


class FakeVoice:
    """Its audio is the sentence itself, a character to a sample."""

    sample_rate = 16_000

    def __init__(self):
        self.spoken = []
        self.failure = None

    async def speak(self, sentence, *, slowly=False):
        if self.failure:
            raise self.failure
        self.spoken.append((sentence, slowly))
        yield sentence.encode("utf-16-le")


class FakeEars:
    """Reports whatever the test passes to `report`."""

    failure = None

    async def listen(self, audio, report, wanted):
        self.report = report
        async for _ in audio:
            if self.failure:
                raise self.failure


def loudness_detector():
    return lambda frame: float(any(frame))


def sound(seconds):
    return b"\x01" * FRAME_BYTES * round(seconds / FRAME_SECONDS)


def silence(seconds):
    return bytes(FRAME_BYTES * round(seconds / FRAME_SECONDS))


async def settle():
    """Lets every task that is ready run until it waits."""
    for _ in range(20):
        await asyncio.sleep(0)


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.002)

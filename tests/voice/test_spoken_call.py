"""The whole route: a WAV file as Chromium's microphone, real models, and `recourse talk`."""

import wave

import pytest
from playwright.async_api import expect

from bench.voice.stack import running
from recourse.voice.hearing import SAMPLE_RATE
from recourse.voice.settings import VoiceSettings
from tests.support.browser import chromium_page

pytestmark = [pytest.mark.speech, pytest.mark.browser]

OPENING = (
    "I am Priya Raghunathan, born seventeen August nineteen ninety-one. "
    "I did not make the Saffron Table charge."
)
READ_BACK_SECONDS = 15


@pytest.fixture
def microphone(tmp_path):
    """Chromium loops the file, so on a machine too slow to keep up the caller tries again."""
    import onnxruntime

    from bench.voice.mouth import Mouth

    onnxruntime.set_seed(0)
    mouth = Mouth(VoiceSettings.piper_voice)
    with wave.open(str(path := tmp_path / "caller.wav"), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(bytes(2 * SAMPLE_RATE))
        for words in (OPENING, "Yes, please.", "Yes, please."):
            file.writeframes(mouth.say(words).until(0) + bytes(2 * SAMPLE_RATE * READ_BACK_SECONDS))
    return path


async def test_the_saffron_table_call_stores_one_case_and_gives_its_reference(microphone):
    flags = ("--use-fake-ui-for-media-stream", f"--use-file-for-fake-audio-capture={microphone}")
    with running("talk", demo=True) as talk:
        before = talk.filings()
        async with chromium_page(*flags) as page:
            await page.goto(f"{talk.url}/talk")
            await page.get_by_role("button", name="Start call").click()
            transcript = page.get_by_role("log", name="Conversation")
            await expect(transcript).to_contain_text("NB-DSP-", timeout=150_000)
            conversation = await transcript.inner_text()
            steps = await page.locator(".step b").all_inner_texts()
        ((charge, reference),) = [filing for filing in talk.filings() if filing not in before]
    assert charge == "NB-TXN-3105"
    assert reference in conversation
    assert "3,480 rupees" in conversation
    assert steps[-2:] == ["Sent, with no answer yet", "Checked: it is filed"]

"""The page in Chromium, in front of fake speech."""

from dataclasses import replace

import pytest
from playwright.async_api import expect

from recourse.voice.hearing import Partial, SpeechStarted, Utterance
from tests.support.browser import chromium_page
from tests.voice.fakes import ANSWER, READ_BACK, FakeEars, FakeVoice, until
from tests.voice.site import serving

pytestmark = pytest.mark.browser

ALLOW_MICROPHONE = "--use-fake-ui-for-media-stream"
expect.set_options(timeout=20_000)


class LongWindedVoice(FakeVoice):
    """Takes a minute over any amount."""

    async def speak(self, sentence, *, slowly=False):
        yield bytes(2 * self.sample_rate * 60 if "£" in sentence else 2)


async def test_a_whole_call_works_by_keyboard_and_text_stays_text():
    markup = "<img src=x onerror=alert(1)>"
    async with (
        serving(replace(ANSWER, text=f"At {markup}."), channel_token="a+b/c=") as site,
        chromium_page("--deny-permission-prompts") as page,
    ):
        await page.goto(f"{site.url}/talk#token=a+b/c=")
        for key in ("Tab", "Enter"):
            await page.keyboard.press(key)
        await expect(page.get_by_role("alert")).to_contain_text("You can type instead")
        for _ in range(3):
            await page.keyboard.press("Tab")
        await page.keyboard.type(f"{markup}\n")
        await expect(page.get_by_text(markup)).to_have_count(2)
        await page.get_by_role("button", name="Hang up").press("Enter")
        await expect(page.get_by_role("button", name="Start call")).to_be_focused()


async def test_speech_silences_the_page_and_what_was_cut_off_is_not_heard():
    ears = FakeEars()
    async with (
        serving(READ_BACK, ANSWER, ears=ears, voice=LongWindedVoice()) as site,
        chromium_page(ALLOW_MICROPHONE) as page,
    ):
        await page.goto(f"{site.url}/talk")
        await page.get_by_role("button", name="Start call").click()
        await until(lambda: hasattr(ears, "report"))
        ears.report(Utterance("The cafe."))
        await expect(page.get_by_text("Shall I dispute it?")).to_be_visible()
        ears.report(SpeechStarted())
        ears.report(Partial("Ye"))
        await expect(page.get_by_text("Ye", exact=True)).to_be_visible()
        ears.report(Utterance("Yes, file it."))
        await expect(page.get_by_text(ANSWER.text)).to_be_visible()
        # The answer can only have played out if the minute of read-back was dropped.
        await expect(page.get_by_role("status")).to_have_text("Your turn")
    assert site.assistant.turns[-1] == ("Yes, file it.", False)

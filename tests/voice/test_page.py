"""The page in Chromium, in front of fake speech."""

from dataclasses import replace

import pytest
from playwright.async_api import expect

from recourse.voice.hearing import Partial, SpeechStarted, Utterance
from tests.support.assistant import PRIYA
from tests.support.browser import chromium_page
from tests.voice.fakes import ANSWER, PHRASES, READ_BACK, FakeEars, FakeVoice, until
from tests.voice.site import serving

pytestmark = pytest.mark.browser

ALLOW_MICROPHONE = "--use-fake-ui-for-media-stream"
REFUSE_ONCE = """() => {
  navigator.mediaDevices.getUserMedia = () => {
    delete navigator.mediaDevices.getUserMedia;
    throw new DOMException("", "NotAllowedError");
  };
}"""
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


async def send(page, text):
    await page.get_by_label("Or type").fill(text)
    await page.get_by_role("button", name="Send").click()


async def test_on_a_phone_nothing_is_lost_to_a_reload_or_a_dropped_connection(bot):
    async with (
        serving(assistant=bot.assistant) as site,
        chromium_page("--deny-permission-prompts") as page,
    ):
        field, said = page.get_by_label("Or type"), page.locator("#transcript")
        await page.set_viewport_size({"width": 320, "height": 568})
        await page.goto(f"{site.url}/talk")
        await page.get_by_role("button", name="Start call").click()
        await expect(page.get_by_role("alert")).to_contain_text("You can type instead")
        await expect(field).to_be_in_viewport(ratio=1)
        await send(page, f"{PRIYA} Block my debit card.")
        await expect(said).to_contain_text("Shall I block it?")
        await send(page, "Yes.")
        await expect(page.locator("#timeline")).to_contain_text("Filed")
        assert "_" not in await page.locator("main").inner_text()

        await page.reload()
        (block,) = bot.stored("card_blocks")
        reference = said.get_by_text(block["reference"], exact=True)
        await expect(reference).to_be_visible()
        assert await reference.evaluate("shown => shown.getClientRects().length") == 1
        await expect(page.locator("#timeline")).to_contain_text(block["reference"])
        assert "1991" not in await said.inner_text()

        await send(page, long := "word " * 500)
        await expect(said).to_contain_text("That was too long for me")
        await expect(field).to_have_value(long.strip())

        await site.stop()
        await send(page, "Is it blocked?")
        await expect(page.get_by_role("alert")).to_contain_text("back in the box")
        await expect(field).to_have_value("Is it blocked?")


async def test_a_notice_goes_when_the_microphone_opens_and_a_mute_is_named(monkeypatch):
    monkeypatch.setattr("recourse.voice.call.STILL_THERE_SECONDS", 0.2)
    ears = FakeEars()
    async with serving(ANSWER, ears=ears) as site, chromium_page(ALLOW_MICROPHONE) as page:
        await page.goto(f"{site.url}/talk")
        await page.evaluate(REFUSE_ONCE)
        await page.get_by_role("button", name="Start call").click()
        await expect(page.get_by_role("alert")).to_contain_text("not allowed")
        await page.get_by_role("button", name="Use microphone").click()
        await page.get_by_role("button", name="Mute").click()
        await expect(page.locator("#notice")).to_be_hidden()
        await until(lambda: hasattr(ears, "report"))
        await send(page, "How long?")
        await expect(page.get_by_text(PHRASES["utter_you_are_muted"]).last).to_be_visible()
        await expect(page.get_by_role("status")).to_have_text("Muted")

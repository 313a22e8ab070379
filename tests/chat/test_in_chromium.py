"""A customer on another origin's page, and a member of staff, each in a real browser."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest
from fastapi import FastAPI, Response
from playwright.async_api import expect

from lib import demo
from tests.support.assistant import PRIYA
from tests.support.browser import chromium_page
from tests.support.mail import send_mail
from tests.support.served import served
from tests.support.site import photo

pytestmark = pytest.mark.browser

PHONE, DESKTOP = {"width": 375, "height": 667}, {"width": 1280, "height": 800}
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
expect.set_options(timeout=20_000)


@pytest.fixture
def company():
    """A site with a strict policy of its own, whose one script tag the address chooses."""
    app = FastAPI()

    @app.get("/")
    def home(chat: str, token: str = ""):
        tag = f'<script src="{chat}/chat/widget.js" data-customer-token="{token}"></script>'
        head = '<!doctype html><meta name="viewport" content="width=device-width">'
        policy = f"default-src 'none'; img-src data:; script-src {chat}; frame-src {chat}"
        headers = {"Content-Security-Policy": policy}
        return Response(f"{head}<h1>Our shop</h1>{tag}", headers=headers, media_type="text/html")

    with served(app) as url:
        yield url.replace("127.0.0.1", "localhost")


@asynccontextmanager
async def widget_on(company, site, size=DESKTOP, token=""):
    async with chromium_page() as page:
        await page.set_viewport_size(size)
        await page.goto(f"{company}/?chat={site.url}&token={token}")
        await page.get_by_role("button", name="Chat with us").click()
        yield page, page.frame_locator("iframe")


async def say(chat, words, expected):
    await chat.get_by_label("Your message").fill(words)
    await chat.get_by_label("Your message").press("Enter")
    await expect(chat.locator("#log > :last-child")).to_contain_text(expected)


async def at_the_desk(page, site, size):
    desk = await page.context.browser.new_page(viewport=size)
    await desk.goto(f"{site.url}/desk")
    await desk.get_by_label("Name").fill("Asha")
    await desk.get_by_label("Password").fill(site.bot.settings.desk_token)
    await desk.get_by_role("button", name="Sign in").click()
    return desk


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
async def test_filing_a_photo_a_receipt_a_persons_reply_and_a_decision(
    company, start_site, inbox, size
):
    site = await start_site(chat_origins=company, **inbox.settings)
    async with widget_on(company, site, size) as (page, chat):
        log = chat.get_by_role("log")
        await say(chat, f"{PRIYA} I did not make the Saffron Table charge.", "Shall I")
        await chat.get_by_role("button", name="Yes").click()
        await expect(log).to_contain_text("Your dispute is recorded")
        (case,) = site.bot.stored()
        await chat.get_by_role("button", name=f"Copy {case['reference']}").click()
        await expect(chat.get_by_role("status")).to_contain_text(case["reference"])

        await chat.get_by_role("button", name="Add a photo").click()
        await expect(chat.get_by_role("dialog")).to_be_visible()  # Opening it empties the form.
        for content, name in ((b"GIF89a", "cat.gif"), (photo(), "receipt.jpg")):
            chosen = {"name": name, "mimeType": "image/jpeg", "buffer": content}
            await chat.get_by_label("File").set_input_files(chosen)
            await chat.get_by_role("button", name="Add", exact=True).click()
            if name == "cat.gif":
                await expect(chat.get_by_role("dialog")).to_contain_text("not a JPEG")
        await expect(chat.get_by_role("img", name="receipt.jpg")).to_be_visible()
        await asyncio.to_thread(send_mail, site.bot.runtime)
        assert [case["reference"] in text for text in inbox.texts] == [True]

        await say(chat, "I want to talk to a person", "ticket")
        desk = await at_the_desk(page, site, size)
        await desk.get_by_role("link", name=re.compile("NB-DSK")).click()
        await desk.get_by_label("Note").fill("Sounds genuine")
        await desk.get_by_label("Reply to the customer").fill(f"Was the card with you? {MARKUP}")
        await desk.get_by_role("button", name="Send reply").click()
        await expect(desk.get_by_label("Note")).to_have_value("Sounds genuine")
        await desk.get_by_role("button", name="Add note").click()
        await expect(log).to_contain_text(
            f"Asha, a person on our teamWas the card with you? {MARKUP}"
        )
        await say(chat, "Yes, all evening", "Added to ticket")
        await desk.reload()
        await expect(desk.get_by_role("blockquote").last).to_have_text("Yes, all evening")

        await desk.goto(f"{site.url}/desk/cases/{case['reference']}")
        await expect(desk.get_by_role("link", name="receipt.jpg")).to_be_visible()
        await desk.get_by_text("Uphold the dispute").click()
        await desk.get_by_role("textbox", name="Reason").fill("The restaurant agrees.")
        await desk.get_by_role("button", name="Confirm: Uphold").dblclick()
        await expect(desk.get_by_role("heading", level=1)).to_contain_text("Upheld")
        await expect(log).to_contain_text("The restaurant agrees.")
        await expect(log.get_by_text("in your favour")).to_have_count(1)
        await expect(log).not_to_contain_text("genuine")
        await expect(log.locator("b")).to_have_count(0)
        for frame in page.frames:
            assert await frame.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def test_a_yes_whose_reply_is_lost_counts_once_across_a_reload(company, start_site):
    site = await start_site(chat_origins=company)
    async with widget_on(company, site, token=site.bot.token(demo.SHOPPER)) as (page, chat):
        await say(chat, "Return the sneakers", "Shall I")

        async def lose_the_reply(route):
            await route.fetch()
            await route.abort()

        await page.route("**/messages", lose_the_reply)
        await chat.get_by_role("button", name="Yes").click()
        await expect(chat.get_by_role("alert")).to_contain_text("count only once")
        await chat.get_by_label("Your message").fill("half typed")
        await page.unroute_all(behavior="ignoreErrors")
        await page.reload()
        await expect(chat.get_by_role("log")).to_contain_text("is authorized")
        await expect(chat.locator("#log .you")).to_have_count(2)
        await expect(chat.get_by_label("Your message")).to_have_value("half typed")
        assert len(site.bot.stored("returns")) == 3  # The demo begins with two.


async def test_it_works_by_keyboard_and_asks_the_site_for_a_fresh_token(company, start_site):
    site = await start_site(chat_origins=company)
    async with widget_on(company, site, token=site.bot.token(lifetime=-60)) as (page, chat):
        await expect(chat.get_by_role("alert")).to_contain_text("sign-in has expired")
        await expect(chat.get_by_label("Your message")).to_be_focused()
        await page.keyboard.type("I did not make the Tidewater Cinema charge\n")
        renew = "t => addEventListener('recourse:token-needed', () => Recourse.setToken(t))"
        await page.evaluate(renew, site.bot.token())
        await expect(chat.get_by_role("log")).to_contain_text("Tidewater Cinema on")
        await expect(chat.get_by_role("log")).to_have_attribute("aria-live", "polite")
        for key in ("Shift+Tab", "Shift+Tab", "Enter"):
            await page.keyboard.press(key)
        await expect(chat.locator("#log .you")).to_have_count(2)
        await page.keyboard.press("Escape")
        await expect(page.get_by_role("button", name="Chat with us")).to_be_focused()


async def test_a_site_that_is_not_listed_cannot_frame_it(company, start_site):
    site = await start_site(chat_origins="https://www.example.org")
    async with chromium_page() as page:
        await page.goto(f"{company}/?chat={site.url}")
        async with page.expect_console_message(lambda said: "frame-ancestors" in said.text):
            await page.get_by_role("button", name="Chat with us").click()
        await expect(page.frame_locator("iframe").get_by_role("log")).to_have_count(0)

import httpx
import pytest

from lib import demo
from recourse.channel.buttons import buttons_for
from recourse.server import create_app


@pytest.fixture
async def send(bot):
    transport = httpx.ASGITransport(create_app(bot.assistant))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as http:

        async def send(text, customer=demo.CARDHOLDER):
            metadata = {"customer_token": bot.token(customer)}
            message = {"sender": "caller", "message": text, "metadata": metadata}
            *earlier, last = (await http.post("/webhooks/rest/webhook", json=message)).json()
            assert not any("buttons" in reply for reply in earlier)
            return last

        yield send


@pytest.mark.parametrize("pressed", [0, -1])
@pytest.mark.parametrize(
    ("customer", "opening"),
    [
        (demo.CARDHOLDER, "I did not make the Kestrel Grocers charge."),
        (demo.CARDHOLDER, "Block my card."),
        (demo.SHOPPER, "I want to return something from order WS-21288."),
    ],
)
async def test_a_candidates_button_picks_it(send, customer, opening, pressed):
    buttons = (await send(opening, customer))["buttons"]
    picked = buttons.pop(pressed)
    reply = (await send(picked["payload"], customer))["text"]
    assert picked["title"].split(" (")[0].split(",")[0] in reply
    assert buttons
    assert not any(other["title"] in reply for other in buttons)


@pytest.mark.parametrize(("title", "filings"), [("Yes", 1), ("No", 0)])
async def test_a_read_backs_buttons_answer_it(bot, send, title, filings):
    buttons = (await send("I did not make the Nimbus Music charge."))["buttons"]
    reply = await send(next(button["payload"] for button in buttons if button["title"] == title))
    assert (len(bot.stored()), "buttons" in reply) == (filings, False)


def test_a_name_that_looks_like_an_option_gets_no_buttons():
    question = "It could be one of these. 1: $5 at {}. 2: $9 at Mill. Which one do you mean?"
    titles = [button["title"] for button in buttons_for(question.format("St. Ann's"))]
    assert titles == ["$5 at St. Ann's", "$9 at Mill"]
    assert buttons_for(question.format("Bar. 2: Go")) == []

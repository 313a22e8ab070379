"""Each connector as a team meets it: its settings, `check-service`, a conversation and the desk."""

import re
from contextlib import ExitStack, contextmanager

import pytest

from recourse.case_service.app import create_app
from recourse.case_service.conformance import examine
from recourse.connectors.shopify.api import number
from recourse.errors import SettingsError
from recourse.journal import watcher
from recourse.settings import Settings
from recourse.state import as_demo, locate
from stand_ins import demo
from tests.support.desk import desk_at, words_on
from tests.support.served import served

SHOP = {"shopify_shop": "wrenfield", "shopify_token": "shpat_x"}


@pytest.fixture
async def connected(start_assistant):
    with ExitStack() as stack:

        async def start(vendor, **settings):
            stack.enter_context((stand_in := demo.stocked(vendor, restore_rate=1e6)).serving())
            given = {"demo": False, "as_of": None, "service_timeout": 10, "watch_minutes": 1e-9}
            return await start_assistant(**given | stand_in.settings() | settings), stand_in

        yield start


@contextmanager
def staff_of(bot):
    with desk_at(bot.journal, bot.runtime.cases) as visitor:
        visitor.sign_in(password=bot.settings.desk_token)
        yield visitor


def passes_every_check(rig, stranger):
    with served(create_app(rig.connector, "token")) as url:
        findings = [f for f in examine(url, "token", rig.customer_id, stranger) if not f.remark]
    assert [finding for finding in findings if finding.breach or finding.left_open] == []
    return len(findings)


def test_the_shopify_connector_passes_check_service(open_shop, database_url):
    shop = open_shop(database_url=database_url)
    assert passes_every_check(shop, number(shop.shop.every("Customer")[1])) == 15
    assert shop.returns() == []


def test_the_stripe_connector_passes_check_service(open_issuer, database_url):
    issuer = open_issuer(database_url=database_url)
    assert passes_every_check(issuer, issuer.haruto["id"]) == 14
    issuer.wait(3600)
    assert [dispute["status"] for dispute in issuer.disputes()] == ["unsubmitted"]


async def test_an_exchange_goes_to_shopify_and_its_label_comes_back(connected):
    bot, shopify = await connected("shopify")
    shopify.plan("CreateReturn", "lost_reply")
    said = await bot.say(demo.HINTS["shopify"], "yes")
    assert "exchange for Rust, size L is authorized" in said
    assert "No replacement is reserved" in said
    (made,) = shopify.shop.every("Return")
    shopify.shop.attach_label(made, "https://example.org/label.pdf")
    await bot.say("it was too tight")  # A write, so that the account is read again.
    watcher.watch(bot.journal, bot.runtime.cases)
    assert "https://example.org/label.pdf" in await bot.say("what is the status of my exchange?")


@pytest.mark.parametrize(
    ("status", "told"), [("REQUESTED", "is waiting for approval"), ("DECLINED", "was not approved")]
)
async def test_a_request_made_in_shopify_is_never_called_authorized(connected, status, told):
    bot, shopify = await connected("shopify")
    shipped = shopify.shop.every("FulfillmentLineItem")[0]
    line = {"fulfillmentLineItemId": shipped["id"], "quantity": 1}
    shopify.shop.create_return(
        {"orderId": shipped["order"]["id"], "returnLineItems": [line]}, status
    )
    said = await bot.say("Order 1001, ZIP 60614. What is the status of my return?")
    assert told in said
    assert "parcel" not in said


async def test_a_return_in_doubt_is_not_confirmed_and_the_desk_says_where_to_look(connected):
    bot, shopify = await connected("shopify")
    shopify.plan("CreateReturn", "lost_request")
    assert "not confirmed yet" in await bot.say(demo.HINTS["shopify"], "yes")
    (ticket,) = bot.tickets()
    with staff_of(bot) as asha:
        page = words_on(asha.act(f"/desk/tickets/{ticket.reference}/resend"))
        assert re.search(
            r"Shopify may or may not have this return\. [^.]+\. It never arrived", page
        )
        page = words_on(asha.act(f"/desk/tickets/{ticket.reference}/never-arrived"))
        assert "may still arrive" in page
    assert shopify.calls.count("CreateReturn") == 1


async def test_a_return_that_was_only_turned_away_asks_nobody_to_look(connected):
    bot, shopify = await connected("shopify")
    shopify.plan("CreateReturn", *["busy"] * 1000)
    assert "not confirmed yet" in await bot.say(demo.HINTS["shopify"], "yes")
    with staff_of(bot) as asha:
        page = words_on(asha.act(f"/desk/tickets/{bot.tickets()[0].reference}/look-up"))
    assert ("Resend, same key" in page, "It never arrived" in page) == (True, False)


async def test_a_dispute_is_reviewed_submitted_and_then_only_staff_hear_a_withdrawal(connected):
    bot, stripe = await connected("stripe", stripe_review=True)
    assert "not been submitted" in await bot.say(demo.HINTS["stripe"], "yes")
    await bot.say("I had it in my wallet")
    (made,), (ticket,) = stripe.issuer.every("dispute"), bot.tickets()
    assert (ticket.topic, ticket.customer_name) == ("draft_dispute", "Imogen Castellanos")
    case = f"/desk/cases/{made['metadata']['recourse_reference']}"
    with staff_of(bot) as asha:
        assert "Uphold" not in words_on(asha.get(case))
        page = asha.act(f"{case}/decide", decision="submission_submitted", version=1)
        assert "submitted to the card network" in words_on(page)
    assert (made["status"], bool(bot.tickets()[0].resolved_at)) == ("submitted", True)
    assert "my wallet" in made["evidence"]["fraudulent"]["explanation"]
    said = await bot.say("I want to withdraw my dispute")
    assert "can't withdraw it, and it stays open" in said
    assert [t.reference in said for t in bot.tickets() if t.topic == "late_withdrawal"] == [True]


async def test_the_networks_decision_is_not_put_in_the_teams_mouth(connected):
    bot, stripe = await connected("stripe", stripe_hold_minutes=0)
    assert "It has been submitted" in await bot.say(demo.HINTS["stripe"], "yes")
    stripe.issuer.every("dispute")[0]["status"] = "lost"
    said = await bot.say("what is the status of my dispute?")
    assert "was not decided in your favour" in said
    assert "team has declined" not in said


@pytest.mark.parametrize(
    "typed",
    [
        "Wrenfield",
        "wrenfield.myshopify.com",
        "https://wrenfield.myshopify.com/admin",
        "https://admin.shopify.com/store/wrenfield/orders",
    ],
)
def test_a_shop_is_named_in_any_of_the_usual_ways(typed):
    settings = Settings.from_env(**SHOP | {"shopify_shop": typed})
    assert settings.shopify_shop == "https://wrenfield.myshopify.com"
    assert (settings.open_lines, settings.service_timeout) == (("shop",), 4)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"shopify_shop": "wrenfield"}, "RECOURSE_SHOPIFY_CLIENT_SECRET"),
        ({"shopify_token": "shpat_x"}, "needs RECOURSE_SHOPIFY_SHOP"),
        (SHOP | {"shopify_shop": "www.wrenfield.example"}, "myshopify.com"),
        (SHOP | {"shopify_shop": "http://wrenfield.example"}, "https://"),
        (SHOP | {"shopify_version": "2025-10"}, "from 2026-01 on"),
        (SHOP | {"stripe_key": "rk_x"}, "Shopify or Stripe"),
        ({"stripe_key": "rk_x", "lines": "returns"}, "Stripe serves only disputes"),
        ({"stripe_key": "rk_x", "stripe_url": "http://stripe.example"}, "https://"),
    ],
)
def test_settings_that_cannot_work_are_refused_by_name(given, cause):
    with pytest.raises(SettingsError, match=cause):
        Settings.from_env(**given)


def test_credentials_end_the_demo_and_the_demo_never_uses_them(tmp_path):
    settings = locate(Settings(state=tmp_path, stripe_key="rk_live_x"))
    assert (settings.demo, settings.connector) == (False, "Stripe")
    assert as_demo(settings, tmp_path).connector is None

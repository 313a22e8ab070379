"""A ticket says who and why, and what staff write or decide reaches the right customer."""

import pytest

from lib import demo
from recourse.journal import correspondence
from recourse.journal.schema import outbox, ticket_notes
from recourse.journal.tickets import Note
from tests.support.assistant import PRIYA
from tests.support.desk import words_on

PERSON, WORDS = "I want to talk to a person", "Which branch was that?"


def reply(bot, **how):
    reference = bot.tickets()[-1].reference
    bot.journal.tickets.add_note(reference, Note("Asha", "note", "Internal: be careful"))
    bot.journal.correspondence.reply(reference, Note("Asha", "replied", WORDS), **how)
    return reference


def said(bot):
    return "\n".join(note.text for note in bot.rows(ticket_notes) if note.author == "customer")


async def test_a_name_a_reason_and_every_contact_given_afterwards_are_on_the_ticket(bot):
    reason = "It is about a letter that you sent to my late mother"
    contacts = ("07700 900123 or sam@example.org", "Or try 020 7946 0958", "That was 07700-900-123")
    await bot.say(PERSON, "My name is Sam Carter", reason, *contacts)
    (ticket,) = bot.tickets()
    assert (ticket.customer_id, ticket.customer_name) == (None, "Sam Carter")
    assert ticket.contact == "sam@example.org, 07700900123, 02079460958"
    assert said(bot).count(reason) == 1


@pytest.mark.parametrize("between", [(), ("07700 900123",)])
async def test_a_caller_who_verifies_after_asking_is_verified_on_the_ticket(bot, between):
    await bot.say(PERSON, *between, PRIYA)
    (ticket,) = bot.tickets()
    assert (ticket.customer_id, ticket.customer_name) == (demo.CARDHOLDER, "Priya Raghunathan")
    assert ticket.contact.count(",") == len(between)
    assert "1991" not in said(bot)


async def test_a_reply_is_told_once_on_the_next_contact_and_its_answer_reopens_the_ticket(
    start_assistant, database_url
):
    bot = await start_assistant(database_url=database_url, webhook_url="http://127.0.0.1:9/")
    await bot.say(PRIYA, PERSON)
    reference = reply(bot, resolves=True)
    assert WORDS not in await bot.say("I am Daniel Okafor, born 2 March 1978.", sender="other")
    told = await bot.say(PRIYA, sender="later")
    assert f'Asha, a person on our team, has replied on ticket {reference}: "{WORDS}"' in told
    assert "Internal" not in told
    assert "passed that on" in await bot.say("The one on Mill Street", sender="later")
    (ticket,) = bot.tickets()
    assert (ticket.resolved_at, ticket.answered_at, ticket.owner) == (None, None, "Asha")
    assert "Mill Street" in said(bot)
    assert WORDS not in await bot.say(PRIYA, sender="later still")
    bot.journal.tickets.resolve(reference, Note("Asha", "resolved", "Done"))
    events = {row.event["id"]: row.event["type"] for row in bot.rows(outbox)}
    assert sorted(events.values()) == ["ticket.opened", "ticket.reopened", *["ticket.resolved"] * 2]


async def test_a_yes_to_a_read_back_is_never_taken_for_an_answer_to_a_person(bot):
    await bot.say(PRIYA, PERSON)
    reply(bot)
    told = await bot.say(f"{PRIYA} I did not make the Nimbus Music charge.", sender="later")
    assert (WORDS in told, told.endswith("?")) == (True, True)
    assert "is recorded" in await bot.say("Yes", sender="later")
    assert "Yes" not in said(bot)


async def test_thanks_alone_does_not_reopen_a_ticket(bot):
    await bot.say(PRIYA, PERSON)
    reply(bot, resolves=True)
    await bot.say(PRIYA, "Thanks very much", sender="later")
    assert bot.tickets()[0].resolved_at


@pytest.mark.parametrize("line", ["Any news on {}?", "Get me a person about ticket {} please"])
async def test_whoever_quotes_their_ticket_joins_it(bot, line):
    await bot.say(PRIYA, PERSON)
    reference = reply(bot)
    unknown = await bot.say(line.format("NB-DSK-00000000"), sender="guess")
    assert await bot.say(line.format(reference), sender="later") == unknown
    assert (await bot.say("Priya Raghunathan, 17 August 1991", sender="later")).count(WORDS) == 1
    assert reference in await bot.say(PERSON, sender="later")
    daniel = "I am Daniel Okafor, born 2 March 1978."
    assert WORDS not in await bot.say(daniel, f"Any news on {reference}?", sender="other")
    assert len(bot.tickets()) == 1


@pytest.mark.parametrize("line", ["hello?", "ok", "thanks", "any update?"])
async def test_a_reply_is_told_on_the_next_turn_of_the_call_that_asked(bot, line):
    await bot.say(PERSON, "no")
    reply(bot)
    told = await bot.say(line)
    assert (told.count(WORDS), told.endswith("I will pass it on.")) == (1, True)


async def test_replies_are_looked_for_once_a_turn(bot, monkeypatch):
    await bot.say(PRIYA, PERSON)
    sought = []
    monkeypatch.setattr(bot.journal.news, "of_ticket", lambda ticket: sought.append(ticket) or [])
    await bot.say("I did not make the Nimbus Music charge.", "Yes.")
    assert len(sought) == 2


async def test_the_next_caller_in_a_conversation_is_not_put_on_the_last_ones_ticket(bot):
    daniel = "I am Daniel Okafor, born 2 March 1978."
    await bot.say(PERSON, PRIYA, "I am not Priya", PERSON, daniel)
    assert sorted(t.customer_name for t in bot.tickets()) == ["Daniel Okafor", "Priya Raghunathan"]


@pytest.mark.parametrize(
    ("opening", "line"), [(PERSON, "shop"), (f"My card was stolen. {PERSON}", "bank")]
)
async def test_verifying_moves_a_ticket_only_if_its_line_was_a_guess(
    start_assistant, opening, line
):
    await start_assistant()
    bot = await start_assistant(demo=False)
    await bot.say(opening, PERSON, "no", "Where is order WS-21288, ZIP 60614?")
    assert {(t.line, t.customer_id is None) for t in bot.tickets()} == {(line, line == "bank")}


@pytest.mark.parametrize(
    "quote",
    [str, str.lower, lambda ref: ref.replace("-", " "), lambda ref: f"ticket {ref[-8:]}", " ".join],
    ids=["whole", "lower case", "spaced", "no prefix", "spelled"],
)
async def test_a_stranger_hears_their_reply_by_its_reference(bot, quote):
    await bot.say(PERSON)
    reference = quote(reply(bot)).replace("- ", "")
    assert WORDS in await bot.say(f"Any news on {reference}?", sender="later")
    await bot.say("It was the one in Leeds", sender="later")
    assert ("Leeds" in said(bot), len(bot.tickets())) == (True, 1)


async def test_to_spell_a_reference_out_is_to_say_no_more_than_it(bot):
    await bot.say(PERSON)
    spelled = ", ".join(reply(bot, resolves=True).replace("-", ""))
    assert WORDS in await bot.say(f"Any news on {spelled}?", sender="later")
    assert bot.tickets()[0].resolved_at


async def test_a_guest_hears_only_of_their_own_order(start_assistant):
    await start_assistant()
    bot, ask = await start_assistant(demo=False), "Where is order {}, ZIP 60614?"
    await bot.say(ask.format("WS-21288"), PERSON)
    reply(bot)
    assert WORDS not in await bot.say(ask.format("WS-20611"), sender="another order")
    assert WORDS in await bot.say(ask.format("WS-21288"), sender="the same")


async def test_the_promise_follows_the_opening_hours(start_assistant):
    bot = await start_assistant(
        desk_hours="Tu 09:00-17:00", desk_time_zone="Asia/Kolkata", desk_reply_hours=8
    )
    assert " IST on Tuesday " in await bot.say(PERSON)


@pytest.mark.parametrize(
    ("customer", "ask", "subject", "kind"),
    [
        (demo.SHOPPER, "Return the quilt", "WS-19875-1", "returns"),
        (demo.SHOPPER, "Return the sun hat", "WS-21340-1", "returns"),
        (demo.CARDHOLDER, "I did not make the Nimbus Music charge", "NB-TXN-3147", "disputes"),
    ],
)
async def test_an_exception_files_nothing_until_the_customer_confirms_it(
    start_site, customer, ask, subject, kind
):
    site = await start_site(dispute_window_days=10)
    bot, chat, asha = site.bot, await site.chat(customer), await site.staff()
    before = len(bot.stored(kind))
    await chat.say(ask, PERSON)
    here = f"tickets/{bot.tickets()[0].reference}"
    assert (await asha.act(f"{here}/exception/confirm", subject=subject)).status_code == 400
    not_theirs = await asha.act(f"{here}/exception/confirm", subject="WS-21455-3", why="Kind")
    assert (not_theirs.status_code, ">Kind<" in not_theirs.text) == (400, True)
    for _ in range(2):
        page = await asha.act(f"{here}/exception/confirm", subject=subject, why="Was ill", once="x")
    assert words_on(page).count("Made an exception") == 1
    (told,) = await chat.news()
    assert ("made an exception" in told["text"], "Was ill" in told["text"]) == (True, False)
    assert "Shall I" in await chat.say(told["buttons"][0]["payload"])
    assert len(bot.stored(kind)) == before
    await chat.say("Yes")
    assert bot.stored(kind)[before]["exception"] == bot.tickets()[0].reference


async def test_an_exception_lapses_and_covers_nothing_else(bot, monkeypatch):
    await bot.say("Return the quilt", PERSON)
    grant = (bot.tickets()[0].reference, "WS-19875-1", Note("Asha", "excepted", "Was ill"))
    bot.journal.correspondence.make_exception(*grant)
    assert "Shall I" not in await bot.say("Return the sun hat", sender="hat")
    monkeypatch.setattr(correspondence, "EXCEPTION_DAYS", 0)
    bot.journal.correspondence.make_exception(*grant)
    told = await bot.say("Return the quilt", sender="late")
    assert ("window has closed" in told, "has made an exception" in told) == (True, False)


async def test_a_decision_is_told_with_its_reason_on_the_next_contact(site):
    bot, asha = site.bot, await site.staff()
    await bot.say(f"{PRIYA} I did not make the Nimbus Music charge.", "Yes")
    reference = bot.stored()[0]["reference"]
    await asha.act(
        f"cases/{reference}/decide", decision="outcome_declined", version=1, why="Signed"
    )
    told = await bot.say(PRIYA, sender="later")
    assert (f"declined dispute {reference}" in told, '"Signed"' in told) == (True, True)
    assert reference not in await bot.say(PRIYA, sender="later still")

from datetime import UTC, datetime, timedelta

import pytest

from recourse.journal.schema import ticket_notes
from stand_ins.twilio.line import Line
from tests.phone.conftest import BANK_DESK, SHOP_DESK
from tests.support.assistant import PRIYA
from tests.voice.fakes import until

# Open only on a day that it is not, in any time zone.
CLOSED = f"{datetime.now(UTC) + timedelta(days=3):%a}"[:2] + " 09:00-10:00"


@pytest.mark.parametrize(
    ("words", "desk"),
    [
        ("I want to talk to a person.", BANK_DESK),
        ("Can I speak to somebody about returning my boots?", SHOP_DESK),
    ],
)
async def test_each_line_has_its_number_and_the_ticket_is_there_first(office, words, desk):
    async with office.call() as caller:
        assert await caller.say(words) == ["utter_ticket", "utter_putting_you_through"]
    (ticket,) = office.bot.tickets()
    assert (caller.line.dialled, ticket.contact.split(", ")[0]) == ([desk], caller.line.number)


@pytest.mark.parametrize("status", ["no-answer", "busy", "failed"])
async def test_when_nobody_answers_the_caller_has_the_ticket_and_carries_on(office, status):
    async with office.call(desk=status) as caller:
        await caller.say(PRIYA)
        office.ears.report = None
        told = await caller.press("0")
        assert told[-2:] == ["utter_nobody_answered", "utter_anything_else"]
        await until(lambda: office.ears.report)
        assert await caller.say("Block my debit card.") == ["utter_confirm_block"]
    (ticket,) = office.bot.tickets()
    assert sum(ticket.reference in said for said, _ in office.voice.spoken) == 2
    assert {"put_through", "not_answered"} <= {note.act for note in office.bot.rows(ticket_notes)}


async def test_out_of_hours_the_caller_is_told_and_nothing_is_dialled(open_office):
    office = await open_office(bank_transfer_number=BANK_DESK, transfer_hours=CLOSED)
    async with office.call() as caller:
        assert await caller.press("0") == ["utter_ticket", "utter_desk_is_closed"]
        assert (caller.line.dialled, caller.line.is_over) == ([], False)


@pytest.mark.parametrize("withheld", ["Anonymous", "+266696687", "client:someone"])
async def test_a_withheld_number_is_no_contact(open_office, withheld):
    office = await open_office()
    async with office.call(number=withheld) as caller:
        assert await caller.press("0") == ["utter_ticket", "utter_ask_contact_details"]
        await caller.press("07700900456#")
    assert office.bot.tickets()[0].contact == "07700900456"


async def test_other_channels_are_never_told_of_a_transfer(office):
    assert "through" not in await office.bot.say("I want a person.", spoken=True)


@pytest.mark.parametrize(
    ("hours", "desk", "dialled", "last_words"),
    [
        (None, "completed", [BANK_DESK], "put you through"),
        (None, "no-answer", [BANK_DESK], "nobody could take"),
        (CLOSED, "completed", [], "lost or stolen"),
    ],
    ids=["transferred", "unanswered", "closed"],
)
async def test_a_caller_hears_that_the_lines_are_busy(
    open_office, hours, desk, dialled, last_words
):
    office = await open_office(
        lines=1, bank_transfer_number=BANK_DESK, transfer_hours=hours, emergency_number="159"
    )
    async with office.call(), Line(office.url, desk=desk).ringing() as second:
        assert "all our lines are busy" in second.said[0]
        assert last_words in second.said[-1]
        assert second.dialled == dialled


async def test_words_that_were_waiting_neither_hide_nor_cancel_a_transfer(office):
    async with office.call() as caller:
        caller.utter("I want to talk to a person.")
        assert await caller.say("Bye.") == ["utter_ticket", "utter_putting_you_through"]
    assert caller.line.dialled == [BANK_DESK]

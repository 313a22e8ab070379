import csv
import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from recourse.desk import grouping, queries
from recourse.desk.routes import questions
from recourse.journal.retention import erase
from tests.support.desk import PRIYA, desk_at

GIFT_CARDS = "Do you sell gift cards?"


@pytest.fixture
def desk(without_encoder, stranger):
    stranger.sign_in()
    return stranger


def read(response):
    """The page's content as a person reads it."""
    return " ".join(re.sub(r"<[^>]+>", " ", response.text.partition("<main")[2]).split())


def test_an_empty_page_says_what_will_appear(desk):
    assert 'href="/desk/questions"' in desk.get("/desk").text
    page = read(desk.get("/desk/questions"))
    assert "0 questions from the last 90 days When a customer asks something" in page
    assert "Download" not in page


def test_groups_show_their_counts_age_and_a_few_wordings(journal, desk, monkeypatch):
    monkeypatch.setattr(questions, "WORDINGS_SHOWN", 1)
    for said in (GIFT_CARDS, GIFT_CARDS, "Can you sell me a gift card?"):
        journal.unanswered.record("call-1", said)
    journal.clock.now += 60
    journal.unanswered.record("call-2", "gift cards, do you sell them")
    journal.clock.now += 3600
    journal.unanswered.record("call-2", "Are you hiring?")
    page = read(desk.get("/desk/questions"))
    assert "5 questions from the last 90 days, in 2 groups" in page
    assert page.endswith(
        f"{GIFT_CARDS} 2 other wordings gift cards, do you sell them and 1 more"
        " 4 times in 2 conversations 1 h 0 min ago"
        " Are you hiring? 1 time in 1 conversation under 1 min ago"
    )


def test_the_page_says_so_only_when_older_questions_are_left_out(journal, desk, monkeypatch):
    monkeypatch.setattr(questions, "MOST_GROUPED", 2)
    for said in ("Are you hiring?", GIFT_CARDS):
        journal.unanswered.record("call-1", said)
    assert "Only the latest" not in desk.get("/desk/questions").text
    journal.unanswered.record("call-1", GIFT_CARDS)
    page = read(desk.get("/desk/questions"))
    assert "Only the latest 2 questions are grouped and counted, of 3." in page
    assert "hiring" not in page


def test_groups_are_paged(journal, desk, monkeypatch):
    monkeypatch.setattr(queries, "PAGE_ROWS", 1)
    for said in ("Are you hiring?", GIFT_CARDS, GIFT_CARDS):
        journal.unanswered.record("call-1", said)
    for number, is_last in ((0, False), (1, False), (2, True), (10**30, True)):
        page = desk.get(f"/desk/questions?page={number}").text
        assert (GIFT_CARDS in page, "hiring" in page) == (not is_last, is_last)


def test_an_erased_customers_question_leaves_the_page_at_once(journal, desk):
    journal.unanswered.record("call-1", "Do you sell marmalade?")
    journal.conversations.join(PRIYA, "call-1")
    assert "marmalade" in desk.get("/desk/questions").text
    erase(journal, PRIYA)
    assert "marmalade" not in desk.get("/desk/questions").text


def test_a_callers_words_stay_text_on_the_page_and_in_the_csv(journal, desk):
    for said in ("=<b>café</b>", "=<b>café</b>", "@<b>café</b> please"):
        journal.unanswered.record("call-1", said)
    page = desk.get("/desk/questions").text
    assert (page.count("&lt;b&gt;café"), "<b>" in page) == (2, False)
    sheet = desk.get("/desk/questions/csv").content.decode("utf-8-sig")
    assert list(csv.DictReader(io.StringIO(sheet))) == [
        {
            "question": "'=<b>café</b>",
            "times": "3",
            "conversations": "1",
            "last_asked_at": "2026-10-08T12:00:00Z",
            "other_wordings": "'@<b>café</b> please",
        }
    ]


@pytest.mark.parametrize("path", ["/desk/questions", "/desk/questions/csv"])
def test_the_server_answers_others_while_it_groups(journal, monkeypatch, path):
    begun, may_end = threading.Event(), threading.Event()

    def held_up(text):
        begun.set()
        may_end.wait()

    monkeypatch.setattr(grouping, "meaning_of", held_up)
    journal.unanswered.record("call-1", GIFT_CARDS)
    with desk_at(journal) as visitor, ThreadPoolExecutor() as pool:
        visitor.sign_in()
        grouped = pool.submit(visitor.get, path)
        try:
            assert begun.wait(30)
            assert visitor.get("/desk").status_code == 200
        finally:
            may_end.set()
        assert GIFT_CARDS in grouped.result().text

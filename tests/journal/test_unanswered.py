from recourse.journal.unanswered import Asked
from tests.support.desk import open_journal


def test_questions_come_back_word_for_word_and_newest_first(tmp_path, database_url):
    with open_journal(tmp_path, database_url) as journal:
        journal.unanswered.record("call-1", "Are you hiring?")
        journal.clock.now += 60
        journal.unanswered.record("call-2", "Do you ship to Åland? 📦")
        journal.unanswered.record("call-2", "100% wool'); --")
        assert journal.unanswered.latest(2) == [
            Asked("call-2", journal.clock.now, "100% wool'); --"),
            Asked("call-2", journal.clock.now, "Do you ship to Åland? 📦"),
        ]
        assert journal.unanswered.count() == 3

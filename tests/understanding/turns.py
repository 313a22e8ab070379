"""Requests as a sound reader would make them, so that resolving is tested with no model."""

from datetime import date

from recourse.understanding.local.mentions import count_in, mention_in, replacement_in
from recourse.understanding.reading import Context, Request

BOTH_LINES = Context(("bank", "shop"), today=date(2026, 9, 30))


def say(words, **learned):
    """What is computed comes from the words. What would be learned is given."""
    return Request(mention=mention_in(words, BOTH_LINES), quantity=count_in(words), **learned)


def rule_out(words):
    return say(words, role="excluded")


def correct(words, **learned):
    return say(words, link="replaces", **learned)


def add(words, **learned):
    return say(words, link="adds", **learned)


def swap(words, remedy="exchange"):
    return say(words, remedy=remedy, replacement=replacement_in(words))


def requests_of(turn):
    """A turn is one clause or a tuple of them, and a clause is a request or only its words."""
    clauses = turn if isinstance(turn, tuple) else (turn,)
    return [say(clause) if isinstance(clause, str) else clause for clause in clauses]


def in_line(wish):
    """The ids of its shortlist, then those of each wish that waits: "a or b, then c"."""
    return ", then ".join(" or ".join(each.shortlist) for each in (wish, *wish.queued))

"""Words that ask, above all about a filing that was already made."""

import re

_ABOUT_THE_OUTCOME = re.compile(
    r"\b(?:(?:is|was|has|did|does) (?:it|that|this)|or not|re-?(?:submit|send|file|try)"
    r"|(?:it|that|try) again|another (?:go|try)|second time"
    r"|(?:case|claim|ticket) (?:number|id))\b",
    re.I,
)
_NEWS = re.compile(
    r"\b(?:what(?:'?s| is) (?:happening|going on) with|status of|(?:news|updates?) (?:on|about)"
    r"|(?:did|has) (?:the|my) (?:\w+ ){1,4}(?:(?:go|gone) through|been (?:recorded|filed)))\b",
    re.I,
)
_OWN_COMPLAINT = re.compile(
    r"\b(?:(?:news|update|status|progress|happen\w*)\b.{0,30}\b(?:my|the) complaint"
    r"|complaint (?:number|status|reference|id))\b",
    re.I,
)
_A_PERSON = re.compile(r"\b(?:person|human|agent|manager|someone|somebody|speak|talk)\b", re.I)
_QUESTION = re.compile(
    r"(?:^\W*(?:(?:and|but|so|wait|um|ok|(?:hang|hold) on)\W+)?|[.,] )"
    r"(?:(?:what|how|(?:by )?when|where|why)\W+\w+ \w+"
    r"|(?:will|would|do|does|did|has|can|is|are|am) (?:i|you|it|they|there|this|that|my) \w+)",
    re.I,
)
_WHAT_FOLLOWS = re.compile(
    r"\b(?:when|where|how (?:long|soon))\b[^.?!]{0,30}\b(?:it|they|them|this|ones?|hear)\b"
    r"|\bwhat(?: happens| do i do|'?s)? (?:now|next)\b"
    r"|\b(?:did|has|mean) (?:it|that) (?:work(?:ed)?|fail(?:ed)?|(?:go|gone|went) through)\b"
    r"|\b(?:do i (?:need|have) to do|anything (?:else |more )?i (?:need to|have to|should) do)\b",
    re.I,
)
_EARLIER_REQUEST = re.compile(
    r"\bi(?:'ve| have)? (?:already )?(?:asked|requested|started|set up|put in|raised|filed|reported"
    r"|opened|disputed)\b[^.?!]{0,80}[,.?!]? (?:(?:did|has) (?:it|that) (?:go|gone) through"
    r"|what(?:'s| is) happening|any (?:news|updates?))",
    re.I,
)


def asks_something(text: str) -> bool:
    return _QUESTION.search(text) is not None


def asks_for_news(text: str) -> bool:
    return _NEWS.search(text.replace("’", "'")) is not None


def asks_about_the_outcome(text: str) -> bool:
    """As in "does that mean it failed?" or "try again", which mean something after a filing."""
    return _ABOUT_THE_OUTCOME.search(text) is not None


def asks_what_follows(text: str) -> bool:
    """As in "when will they come?", which means something only after a filing."""
    return _WHAT_FOLLOWS.search(text) is not None


def asks_after_a_request(text: str) -> bool:
    """As in "I asked for a return, did it go through?", which only retells the request."""
    return _EARLIER_REQUEST.search(text.replace("’", "'")) is not None


def asks_after_a_complaint(text: str) -> bool:
    """Many callers say "complaint" for the case that they filed, and want no person."""
    return bool(_OWN_COMPLAINT.search(text)) and not _A_PERSON.search(text)


def asks_for_a_repeat(text: str) -> bool:
    return re.search(r"\b(?:repeat|(?:say|read) (?:\w+ ){1,3}again)\b", text, re.I) is not None


def asks_for_spelling(text: str) -> bool:
    return re.search(r"\b(?:slow(?:ly|er)?|spell|too (?:fast|quick))\b", text, re.I) is not None

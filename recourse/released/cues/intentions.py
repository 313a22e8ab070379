"""Words that press for something, or take it back."""

import re

from recourse.released.cues.subjects import THEIRS

_INSISTS = re.compile(
    r"\b(?:any ?way|regardless|still|even so|exception|insist|certain|definitely"
    r"|(?:i'?m|i am) (?:quite |very )?(?:sure|positive)"
    r"|it(?:'s| is) (?:there|on my|showing|pending)"
    r"|(?:file|dispute|report|raise|submit|record|do|log|flag|escalate|investigate)"
    r"\s+(?:it|that|this|the)"
    r"|(?:it|that|this) (?:reported|investigated|looked into|logged|flagged)"
    r"|look into|(?:i can see|i see|looking at) it|(?:it's|it is) right (?:here|there)"
    r"|(?:please|just) report)\b",
    re.I,
)
_REFUSES = re.compile(r"\b(?:don'?t|do not|never|no need to)\s+(?:\w+\s+){0,2}$", re.I)
_UNDOES = re.compile(r"\b(?:cancel|withdraw|undo|revoke|retract)\b", re.I)
_CASE = r"(?:dispute|claim|case|chargeback|return|exchange)"
_TAKES_A_CASE_BACK = re.compile(
    r"\b(?:(?:withdraw|retract) (?:it|that)\b"
    rf"|(?:withdraw|retract|scrap|delete|drop|cancel) {THEIRS}{_CASE}\b"
    rf"|(?:no longer|don'?t|do not) (?:need|want) (?:the|my|that) {_CASE}\b(?! label)"
    r"|(?:no longer|don'?t|do not) (?:need|want) to (?:dispute|pursue) (?:it|that)\b"
    r"|(?:won'?t|will not) be (?:returning|sending (?:\w+ ){1,4}back))",
    re.I,
)
_REVIVES = re.compile(
    r"(?:^|[,.] |\band |\blet'?s |\bplease |\bactually )"
    r"(?:go ahead|(?:file|dispute|submit|raise) (?:it|that))\b",
    re.I,
)


def insists(text: str) -> bool:
    """As in "report it anyway", after being told that it cannot be done."""
    text = text.replace("’", "'")
    return any(not _is_refused(found) for found in _INSISTS.finditer(text))


def says_go_ahead(text: str) -> bool:
    """Enough to bring a declined read-back up again. It is never consent."""
    return _REVIVES.search(text) is not None


def undoes(text: str) -> bool:
    return _UNDOES.search(text) is not None


def cancels_it(text: str) -> bool:
    """As in "just cancel it", with no return named."""
    return undoes(text) and not re.search(r"\b(?:return|exchange)", text, re.I)


def takes_a_case_back(text: str) -> bool:
    """As in "scrap the dispute", and unlike "can I withdraw it later?"."""
    text = text.replace("’", "'")
    found = _TAKES_A_CASE_BACK.search(text)
    wonders = re.search(r"\b(?:if|later|how|whether)\b", text, re.I)
    return bool(found and not wonders and not _is_refused(found))


def abandons(text: str) -> bool:
    return re.search(r"\b(?:never ?mind|forget|leave it|changed my mind)\b", text, re.I) is not None


def _is_refused(found: re.Match[str]) -> bool:
    return _REFUSES.search(found.string[: found.start()][-40:]) is not None

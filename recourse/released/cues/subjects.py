"""Words that show which trade, case or card a turn is about."""

import re

from lib.policy import Line

THEIRS = r"\b(?:the|my|that|this) (?:(?!and |to )[\w'&]+ ){0,3}"
_OWN_CASE_OF: dict[Line, re.Pattern[str]] = {
    "bank": re.compile(rf"{THEIRS}(?:dispute|claim|case)\b", re.I),
    "shop": re.compile(rf"{THEIRS}(?:return|exchange|refund)\b", re.I),
}
_MISSING_CARD = re.compile(
    r"\b(?:lost|stolen?|pickpocket\w*|mugged|nicked|snatched|cloned|skimmed)\b[^.!?]{0,30}"
    r"\b(?:card|wallet|purse|handbag)s?\b"
    r"|\b(?:card|wallet|purse|handbag)s? (?:(?:is|was|were|got|has|have|had|been|went) ){0,3}"
    r"(?:lost|stolen|missing|nicked|snatched|cloned|skimmed|taken)\b",
    re.I,
)
_OFFERS_CONTACT = re.compile(
    r"@|\b(?:(?:call|ring|reach|contact|text|e-?mail|phone) me|my (?:\w+ )?(?:phone|mobile|cell"
    r"|number|e-?mail)|i(?:'m| am) on)\b",
    re.I,
)
_OWN_CASE = re.compile(
    r"\b(?:dispute[sd]?|claim|case|complaint|chargeback|reported|raised|filed|reference)\b", re.I
)
_MERCHANT_OWES = re.compile(
    r"\b(?:cancell?ed|called off|returned|(?:sent|took|gave) (?:\w+ ){1,3}back|promised|agreed"
    r"|refund from)\b",
    re.I,
)
_TRADE_WORDS: dict[Line, re.Pattern[str]] = {
    "bank": re.compile(r"\b(?:charge|dispute|card|transaction|fraud|bank|debit)[sd]?\b", re.I),
    "shop": re.compile(r"\b(?:return|exchange|order|parcel|package|label|item|rma)[sd]?\b", re.I),
}
_OWN_TERMS: dict[Line, re.Pattern[str]] = {
    "bank": re.compile(r"\b(?:dispute|chargeback|statement|fraud|(?:debit|credit) card)", re.I),
    "shop": re.compile(r"\b(?:exchange|label|rma|size|order (?:number|\w{0,3}-?\d))", re.I),
}


def mentions(text: str, line: Line) -> bool:
    return _TRADE_WORDS[line].search(text) is not None


def is_only_of(text: str, line: Line) -> bool:
    """Whether the words use terms that the other trade would not."""
    return _OWN_TERMS[line].search(text) is not None


def names_a_case(text: str, line: Line) -> bool:
    return _OWN_CASE_OF[line].search(text) is not None


def quotes_a_case(text: str) -> bool:
    return re.search(r"\b(?:DSP|RMA)-\w{4}", text, re.I) is not None


def speaks_of_a_block(text: str) -> bool:
    return re.search(r"\b(?:blocked|block|frozen|locked)\b", text, re.I) is not None


def tells_of_a_missing_card(text: str) -> bool:
    return _MISSING_CARD.search(text) is not None


def awaits_a_merchants_refund(text: str) -> bool:
    """A refund that a merchant owes is a new dispute, and not news of an old one."""
    return bool(_MERCHANT_OWES.search(text)) and not _OWN_CASE.search(text)


def offers_contact(text: str) -> bool:
    """A long number is otherwise more likely a merchant's or an order's."""
    return _OFFERS_CONTACT.search(text) is not None

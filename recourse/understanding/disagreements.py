"""Where a passage of the help page gives another return window or fee than the settings do.

A page is full of other days and sums, so only wording that plainly names these two counts.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from recourse.help.passage import Passage
from recourse.settings import Settings, variable
from recourse.understanding.values.amounts import find_amounts
from recourse.understanding.values.normal import fold, normalise
from recourse.understanding.values.spans import Span

# In the patterns below, this stands for the period or the sum that is being judged.
_IT = "§"
_BACK = r"(?:send|sent|sending|bring|brought|take|ship|shipped|mail|post)(?: \w+){0,3} back"
_RETURN = rf"\b(?:return(?:s|ed|ing|able)?|{_BACK}|change your mind)\b"
_RETURNS = r"\breturns?(?: (?:and|or|&) (?:exchange|refund)s?)?"
_POSTAGE = r"(?: (?:shipping|postage|labels?))*"

_ABOUT_RETURNS = re.compile(rf"{_RETURN}|restocking")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bRs\.) +|\n")
_CLAUSE_END = re.compile(r"[,;]|\b(?:unless|except|excluding|but|and|or|otherwise|plus)\b")
_FRESH_START = re.compile(r".*(?:;|\b(?:but|otherwise|unless [^,]*,|except [^,]*,))")
_REFERS_BACK = re.compile(r"\b(?:them|they|these|those)\b")
_SPECIAL_CASE = (
    r"fault|defect|\bdamage|broken|wrong (?:item|product|order)|incorrect|our (?:mistake|error)"
    r"|warrant|recall|repair|holiday|christmas|festive|black friday|november|december|january"
    r"|member|loyalty|\bvip\b|international|overseas|abroad|outside the|undeliver|to sender"
    r"|che(?:que|ck)s\b|cheque|direct debit|returned (?:payment|check|item fee)|dispute|\batm\b"
    r"|tax return|your call|returning customer"
)
_OTHER_PERIOD = re.compile(
    rf"{_SPECIAL_CASE}|extend|extension|\bgifts?\b(?! ?(?:card|wrap))|price[ -](?:adjust|match)"
    r"|price drop|drop(?:s|ped|ping)?(?:[ -]\w+){0,3}[ -]off|authori[sz]|statutory|clearance"
    r"|cancel(?! or return)|(?<!final )(?<!final-)\bsale items|carrier|courier|picked up|collected"
)
_OTHER_FEE = re.compile(
    rf"{_SPECIAL_CASE}|express|expedit|next[ -]day|overnight|collect|pick[ -]?up|oversize|bulky"
    r"|\b(?:in|at|to)[ -](?:(?:a|any|our|your|the|1|one|of|local|nearest) )*(?:store|shop)s?\b"
    r"|store credit|original (?:shipping|delivery|postage)|outbound|gift[ -]?wrap"
    r"|(?:for|with|as) an exchange|if you exchange"
)

_PERIOD = re.compile(
    r"(?<![\d.,–-])(?<!\d to )\b(?:\d+ \()?(?P<count>\d{1,4}|an?|one)\)?[ -]?(?:calendar |full )?"
    r"(?P<unit>day|week|fortnight|month|year)s?\b'?"
)
_DAYS = {
    "day": (1, 1),
    "week": (7, 7),
    "fortnight": (14, 14),
    "month": (28, 31),
    "year": (365, 366),
}
_WITHIN = r"(?:within|up to|for|until|no later than|in the first)"
# The act, and not "your return" or "returned items", of which other times are told.
_TO_RETURN = (
    rf"(?:(?<!\byour )(?<!\bthe )(?<!\ba )(?<!\beach )(?<!\bevery )"
    rf"(?!returned (?:items?|goods|parcels?)){_RETURN}"
    r"|\b(?:start|request|make|initiate|begin) (?:your|a) return\b)"
)
_FROM_DELIVERY = re.compile(
    rf"{_TO_RETURN}[^,;]{{0,40}} within {_IT} (?:of|from) (?:the |your )?(?:delivery|purchase)"
)
_WINDOW = re.compile(
    rf"{_IT}(?: [\w-]+)? {_RETURNS}(?! (?:label|shipping|process|transit))\b"
    rf"|{_RETURNS} (?:window|period|policy|deadline)(?: \w+){{0,3}}?[:;]? {_IT}"
    rf"|{_IT}[^,;]{{0,60}} to (?:\w+ (?:or |an? )?)?{_RETURN}"
    rf"|{_TO_RETURN}[^;]{{0,90}} {_WITHIN} {_IT}|{_IT} money[ -]back"
    rf"|\bwithin {_IT}[^;]{{0,60}}\b(?:can|may)(?: be)? {_RETURN}"
    rf"|\b(?:no|not|cannot|\w+n't) (?:\w+ ){{0,2}}{_RETURN}[^,;]{{0,30}} (?:after|beyond) {_IT}"
)
_ASKS_WINDOW = re.compile(
    r"how (?:long|many days) (?:do|have) (?:i|we|you) (?:have|got|get)"
    r"|\breturns? (?:window|period|deadline)|time limit|\breturns? policy|^(?:can|may) i "
)
_BARE_WINDOW = re.compile(
    rf"^(?:yes, )?(?:you(?: have| get|'ve got) |it is |it's )?(?:{_WITHIN} )?{_IT}"
)
# What the company or a carrier does in that time, or a time that runs from something else.
_NOT_A_WINDOW = re.compile(
    r"(?:process|inspect|issue|\bpa(?:y|id)\b|credited|refunded|appear"
    r"|\btakes?\b(?! \w*\s?(?:back|return))"
    r"|\ballow\b(?! returns)|\breach|restock|complete|\blasts? for"
    r"|\bvalid|expire|\blabel|\bcode\b|\bhold|\bheld"
    r"|\b(?:we|we'll|will)(?: \w+)? (?:refund|email|reply|respond|contact|send|ship|credit)"
    r"|\brefunds? (?:is|are|will|should|goes)|\b(?:get|receive|see) (?:a|your|the) (?:refund|money)"
    rf"|\breturns?(?: \w+)? arrives?)(?:(?!{_RETURN})[^;])*{_IT}"
    rf"|\b(?:refund|process|inspect)s? (?:\w+ )?return(?:s|ed)?\b[^;]*{_IT}"
    rf"|\breturn(?:s|ed)? (?:\w+ )?(?:money|funds|deposit|payment|amount)\b[^;]*{_IT}"
    rf"|\b(?:money|funds|deposit|payment|amount)(?: \w+){{1,3}} returned[^;]*{_IT}"
    rf"|\b(?:once|after|when) [^,]*(?:\breturn\b|label|approv)[^;]*{_IT}(?! (?:of|from) deliver)"
    rf"|{_IT} (?:of|from|after) (?:\w+ ){{0,4}}?"
    r"(?:request|start|approv|creat|open|print|regist|tell|exchange"
    r"|notif|label|it reach|us\b|we receiv"
    r"|(?:your|the) return|return)"
)

_PERCENT = re.compile(r"\d+(?:\.\d+)? ?(?:%|percent|per cent)")
_FEE_NAME = (
    rf"(?:{_RETURNS}{_POSTAGE}|\brestocking)(?: handling| processing)? (?:fee|charge|cost)s?"
)
_FEE = re.compile(
    rf"{_FEE_NAME}(?: (?:of|is|are|a|flat|just|only))*[:;]? \(?{_IT}"
    rf"|{_IT}(?: flat)? {_FEE_NAME}"
    rf"|{_RETURNS}{_POSTAGE}(?: by \w+)?(?: will)?(?: (?:costs?|is"
    rf"|are|have|incurs?|carry|carries)|[:;])"
    rf"(?: (?:a|flat|just|only|fee|of|you|subject to))* {_IT}"
    rf"|\b(?:charge|costs?|fee of|pay)(?: a| flat)* {_IT}(?: \w+){{0,2}} (?:for|per|to|on)"
    rf"(?: \w+){{0,2}} {_RETURN}"
    rf"|{_IT}(?: fee| charge)? (?:per|for each|for every) return\b"
    rf"|{_IT} (?:fee|charge) (?:for|on) {_RETURNS}"
)
_DEDUCTION = re.compile(
    rf"\b(?:deduct|take|keep|subtract|less|minus)(?: a| flat| fee| of)* {_IT}"
    rf"|{_IT}[^.;]{{0,40}}\b(?:deducted|(?:taken|comes?|take it) (?:from|off|out of) \w+ refund)"
)
_NOT_A_FEE = re.compile(
    rf"(?:over|under|above|below|than|worth|least|up to) {_IT}|{_IT} or (?:more|less)"
    rf"|{_IT} (?:(?:delivery|shipping) (?:fee|charge)|for (?:the )?delivery)"
)
_FREE = re.compile(
    rf"(?<![\w-])(?<!hassle )(?<!risk )(?<!stress )(?<!worry )free(?:,? \w+)?(?: and| &)?"
    rf"(?<! to)(?: \d+-day)? {_RETURNS}"
    rf"|{_RETURNS}{_POSTAGE}(?: by \w+)?(?: is| are|:|;)(?: \w+ly| always| all| \w+ and)?"
    r" (?:free|on us)\b"
    rf"|{_RETURN}[^,;]{{0,40}} (?:for free|free of charge|at no (?:extra )?(?:cost|charge))"
    rf"|\b(?:no|(?:not|never|don't) charge(?: an?| any)?) {_RETURNS}{_POSTAGE} (?:fee|charge)"
    rf"|\b(?:no (?:fee|charge|cost)|(?:not|never|don't) charge|costs nothing)(?: you)?"
    rf" (?:for|to|on)(?: \w+)? {_RETURN}"
    rf"|{_RETURNS} costs? (?:you )?nothing|\b(?:is|it's) free to return\b"
    r"|\bwe(?:'ll| will)? (?:pay|cover)(?: for| the| cost| of)* return (?:shipping|postage)"
)
_DENIAL = re.compile(r"(?:\bnot|n't|\bno longer|\bnever|\bno)(?: \w+){0,2} $")
_ASKS_IF_FREE = re.compile(r"^(?:is|are|do you (?:offer|have)|can i)\b.*(?<![\w-])free\b")
_ASKS_FEE = re.compile(
    r"\b(?:fees?|costs?|charged?|free|have to pay|i pay|who pays|how much (?:is|are))\b"
)
_BARE_FEE = re.compile(
    rf"^(?:(?:yes|no)[,:] )?(?:(?:it|they|there|we|the fee)(?: is| are|'s| costs?| charge) )?"
    rf"(?:(?:a|flat|just|only|fee|of) )*{_IT}"
)
_BARE_FREE = re.compile(r"^(?:nothing|(?:no, |yes, )?(?:(?:it|they)(?: is| are|'s|'re) )?free)\W*$")


@dataclass(frozen=True)
class Disagreement:
    """`said` is the passage's own sentence, and `value` is the setting's, as text."""

    setting: Literal["return_window_days", "return_fee"]
    value: str
    heading: str
    said: str

    def __str__(self) -> str:
        return (
            f'"{self.heading}" says "{self.said}", but {variable(self.setting)} is {self.value}.'
            f" {'Sums' if self.setting == 'return_fee' else 'Deadlines and sums'} follow the"
            " setting"
        )


def is_about_returns(passage: Passage) -> bool:
    whole = "\n".join((passage.section, *passage.headings, passage.text)).lower()
    return _ABOUT_RETURNS.search(whole) is not None


def disagreements(passage: Passage, settings: Settings) -> list[Disagreement]:
    """One for each setting at most. Beside the setting's own value, another is an exception."""
    if "shop" not in settings.open_lines or not is_about_returns(passage):
        return []
    found, heading = [], passage.headings[0]
    topic, sentences = _Topic.of(passage), list(_sentences(passage.text))
    days, fee = settings.return_window_days, settings.return_fee or Decimal(0)
    # The passage may be about the products that a rule gives other terms.
    rules = settings.policy.return_rules
    lengths, charged = {days, *(r.window_days for r in rules)}, {fee, *(r.fee for r in rules)}
    windows = [(s.said, not lengths.isdisjoint(w)) for s in sentences for w in _windows(s, topic)]
    fees = [
        (s.said, amount is not None and amount in charged)
        for s in sentences
        for amount in _fees(s, topic)
    ]
    if windows and not any(agrees for _, agrees in windows):
        found.append(Disagreement("return_window_days", str(days), heading, windows[0][0]))
    if fees and not any(agrees for _, agrees in fees):
        value = str(fee) if fee else "not set, so there is no fee"
        found.append(Disagreement("return_fee", value, heading, fees[0][0]))
    return found


@dataclass(frozen=True)
class _Topic:
    headings: tuple[str, ...]
    section: str

    @classmethod
    def of(cls, passage: Passage) -> _Topic:
        return cls(tuple(map(fold, passage.headings)), fold(passage.section.rpartition(" > ")[2]))

    def is_only(self, matter: re.Pattern[str]) -> bool:
        """ "Holiday returns" is only about holidays; "Returns and warranty" is not."""

        def wholly(title: str) -> bool:
            return all(map(matter.search, re.split(r" (?:and|&|or) ", title)))

        return wholly(self.section) or all(map(wholly, self.headings))

    def asks(self, question: re.Pattern[str]) -> bool:
        """Of returns, so that a bare "30 days" or "Yes" is the answer to it."""
        under_returns = re.fullmatch(rf"{_RETURNS}(?: policy)?", self.section)
        return any(
            question.search(heading)
            and (_ABOUT_RETURNS.search(heading) or (under_returns and len(heading.split()) <= 5))
            and not re.search(r"^(?:(?!return).)*(?:exchang|deliver|refund)", heading)
            for heading in self.headings
        )


@dataclass(frozen=True)
class _Sentence:
    """`text` is normalised. `earlier` is the sentence before it, where this one refers back."""

    said: str
    text: str
    earlier: str
    first: bool

    def marked(self, span: Span) -> str:
        """With `_IT` for the span, and no more of a long sentence than the patterns look at."""
        start, end = span
        return f"{self.text[max(0, start - 200) : start]}{_IT}{self.text[end : end + 200]}"

    def is_about(self, matter: re.Pattern[str], span: Span) -> bool:
        """Going by what leads up to the span, and the rest of its clause."""
        start, end = span
        lead = _FRESH_START.sub("", self.text[max(0, start - 200) : start], count=1)
        rest = _CLAUSE_END.split(self.text[end : end + 200], maxsplit=1)[0]
        return bool(matter.search(f"{self.earlier} {lead}{self.text[start:end]}{rest}"))


def _sentences(text: str) -> Iterator[_Sentence]:
    pairs = [(said, normalise(said).replace(_IT, "")) for said in _SENTENCE_END.split(text)]
    for at, ((_, before), (said, plain)) in enumerate(pairwise([("", ""), *pairs])):
        # A list's items go on from the line that brings them in.
        continues = _REFERS_BACK.search(plain) or before.endswith(":")
        yield _Sentence(said, plain, before if continues else "", first=at == 0)


def _windows(sentence: _Sentence, topic: _Topic) -> Iterator[range]:
    """The days that each stated window may mean: a month is 28 to 31."""
    for period in _PERIOD.finditer(sentence.text):
        marked = sentence.marked(period.span())
        bare = sentence.first and _BARE_WINDOW.match(marked) and topic.asks(_ASKS_WINDOW)
        likely = (bare or _WINDOW.search(marked)) and not _NOT_A_WINDOW.search(marked)
        if not (likely or _FROM_DELIVERY.search(marked)):
            continue
        if not (topic.is_only(_OTHER_PERIOD) or sentence.is_about(_OTHER_PERIOD, period.span())):
            count = int(period["count"]) if period["count"].isdigit() else 1
            least, most = _DAYS[period["unit"]]
            yield range(count * least, count * most + 1)


def _fees(sentence: _Sentence, topic: _Topic) -> Iterator[Decimal | None]:
    """Zero is "free". None is a share of the price, which no setting can equal."""
    if topic.is_only(_OTHER_FEE):
        return
    text = sentence.text
    sums: list[tuple[Span, Decimal | None]] = [(m.span(), None) for m in _PERCENT.finditer(text)]
    sums += [(amount.span, amount.readings[0]) for amount in find_amounts(text) if amount.marked]
    stated = [(span, amount) for span, amount in sums if _is_the_fee(sentence, span, topic)]
    stated += [(span, Decimal(0)) for span in _free(sentence, topic)]
    yield from (amount for span, amount in stated if not sentence.is_about(_OTHER_FEE, span))


def _is_the_fee(sentence: _Sentence, span: Span, topic: _Topic) -> bool:
    marked, asked = sentence.marked(span), topic.asks(_ASKS_FEE)
    if _NOT_A_FEE.search(marked):
        return False
    of_a_return = asked or _ABOUT_RETURNS.search(marked) or "refund" in marked
    deducted = of_a_return and _DEDUCTION.search(marked)
    return bool(_FEE.search(marked) or deducted or (asked and _BARE_FEE.match(marked)))


def _free(sentence: _Sentence, topic: _Topic) -> Iterator[Span]:
    text = sentence.text
    for free in _FREE.finditer(text):
        if not _DENIAL.search(text[max(0, free.start() - 40) : free.start()]):
            yield free.span()
    if sentence.first and topic.asks(_ASKS_FEE):
        means_free = "yes" if topic.asks(_ASKS_IF_FREE) else "no"
        if _BARE_FREE.match(text) or text.rstrip(".!") == means_free:
            yield 0, len(text)

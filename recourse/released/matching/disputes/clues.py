"""What one clause says about a charge, and how well a charge fits what was said."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from lib.records import Card, Charge
from recourse.released.matching.cards import CardClue, card_clue
from recourse.released.matching.clauses import Clause
from recourse.understanding.resolving.lexicon import CHARGE_WORDS, FILLER
from recourse.understanding.resolving.merchants import Stranger, find_stranger
from recourse.understanding.resolving.names import STEM, Mention, parts_of, similarity, stronger
from recourse.understanding.resolving.words import pattern, stem, words_of
from recourse.understanding.values import Amount, DateRange, Relative

_POSTING_DAYS = 3
_ROUNDED, _GUESSED = Decimal("0.03"), Decimal("0.15")
_FAINT_LIKENESS = 55

_ASIDE = pattern(r"""
    (?:block|freeze|lock|replace|cancel) (?:my|the|that|this) (?:\w+ )?card|balance|overdraft|
    (?:call|ring|text|email) me|usually|normally|repeat|say that again|always use|
    (?:only|never) (?:ever )?use|(?:refund|money|back|it) (?:\w+ )?(?:to|onto|into) my|
    (?:want|need)\b.{0,30}\b(?:back|refunded) (?:by|today)
""")
_NOTICED = r"noticed|saw|spotted|found|check(?:ed|ing)|(?:going|went|look\w*) (?:through|over|at)"
_ENDED = r"cancell?ed|unsubscribed|ended|stopped|quit|closed|terminated"
_STORY = pattern(rf"""
    {_NOTICED}|{_ENDED}|ordered|returned|sent|lost|stolen|signed up|joined|
    call(?:ed)?|phoned|emailed|contacted|told|promised|said|since|until|till|due|expected|supposed|
    (?:was|were|been|am|im) (?:\w+ )?(?:in|at|away|abroad|home|asleep|travell?ing|out)|will|ill|
    gave|notice|
    booked|moved|left|waiting|need|filed|raised|opened|reported|disputed|arrived?|deliver\w*|
    refund|(?:file|do|sort|fix) it|within|customer|havent|last used|have (?:my|the) \w+
""")
_POINTS = pattern(r"""
    one|charge[ds]?|payments?|transactions?|purchase|debit(?:ed)?|billed|took|taken|amount|dated?|
    meant?|it was|its|it is|that was|make (?:it|that)|instead|dispute
""")
_NAMES_A_CHARGE = pattern(r"one|charge[ds]?|payments?|transactions?|debited|billed|took|taken")
_HEDGE = pattern(r"""
    about|around|roughly|approx\w*|nearly|almost|over|under|like|or so|odd|something|\d+ ?ish
""")
_DUE = pattern(r"""
    should\w*|must be|supposed to|meant to be|ought to|agreed|quoted|expected|advertised|signed for|
    (?:receipt|invoice|menu|price|tag|bill|check|slip) (?:\w+ ){0,2}
    (?:says?|said|show\w*|was|is|came to)|
    (?:correct|right|actual|real) (?:amount|price|total)|only|usually|normally|i owed?
""")
_EXCESS_BEFORE = pattern(
    r"(?:over ?charged|over-charged|overbilled|out|off|over)(?: \S+){0,3} by|extra|added"
)
_EXCESS_AFTER = re.compile(r" ?(?:too (?:much|many|high)|extra|more|over)\b")
_OVERCHARGED = re.compile(r"over[ -]?charged(?: me)? $")
_LEADS_A_SUM = re.compile(r"\b(?:of|for|was|is|its|the|charged|me|took|about|around|meant?|says) $")
_PICKING = {*FILLER, *map(stem, CHARGE_WORDS), "1", "card", "credit", "not", "end"} - {"im", "am"}


@dataclass(frozen=True)
class Clues:
    """A `loose` value may belong to the story, so it can favour a charge but not rule one out."""

    merchants: tuple[Mention, ...] = ()
    stranger: Stranger | None = None
    amounts: tuple[Amount, ...] = ()
    dates: tuple[DateRange, ...] = ()
    card: CardClue = field(default_factory=CardClue)
    loose_amounts: tuple[Amount, ...] = ()
    loose_dates: tuple[DateRange, ...] = ()
    hedged: bool = False
    cancelled: bool = False
    position: int | None = None
    relative: Relative | None = None
    due: Amount | None = None
    excess: Amount | None = None

    @property
    def names(self) -> set[str]:
        return {mention.name for mention in self.merchants}

    @property
    def specific(self) -> bool:
        return bool(self.merchants or self.stranger or self.amounts or self.dates)

    @property
    def describe(self) -> bool:
        return self.specific or bool(self.card)

    @property
    def pick(self) -> bool:
        return self.position is not None or self.relative is not None

    def combined(self, new: Clues, correcting: bool = False) -> Clues:
        """These and later clues about the same charge. A correction replaces a value."""
        surer_card = new.card.endings or (new.card and not self.card.endings)
        return Clues(
            merchants=stronger(new.merchants, self.merchants),
            stranger=self.stranger or new.stranger,
            amounts=new.amounts if correcting and new.amounts else self.amounts + new.amounts,
            dates=new.dates if correcting and new.dates else self.dates + new.dates,
            card=new.card if surer_card else self.card,
            loose_amounts=self.loose_amounts + new.loose_amounts,
            loose_dates=self.loose_dates + new.loose_dates,
            hedged=self.hedged or new.hedged,
            cancelled=self.cancelled or new.cancelled,
            position=self.position if new.position is None else new.position,
            relative=new.relative or self.relative,
            due=new.due or self.due,
            excess=new.excess or self.excess,
        )


def is_bare(clause: Clause) -> bool:
    """Whether the clause holds nothing but clues and filler."""
    return all(w in _PICKING or stem(w) in _PICKING for w in words_of(clause.values.words))


def points(clause: Clause, agreed: bool) -> bool:
    """Whether the clause is about which charge it is, and not about the caller's day."""
    if _ASIDE.search(clause.plain):
        return False
    names = bool(clause.mentions) and (clause.adds or not agreed)
    return names or is_bare(clause) or bool(_POINTS.search(clause.plain))


def read_clues(clause: Clause, cards: Sequence[Card], may_be_bare: bool) -> Clues:
    values = clause.values
    sums: dict[str, list[Amount]] = {"charged": [], "loose": [], "due": [], "excess": []}
    for amount in values.amounts:
        sums[_role(amount, clause)].append(amount)
    due, excess = next(iter(sums["due"]), None), next(iter(sums["excess"]), None)
    if _ASIDE.search(clause.plain):
        return Clues(merchants=clause.mentions, due=due)
    told = [d for d in values.dates if _in_story(values.text, d.span[0])]
    in_story = _in_story(values.text, len(values.text)) and not _NAMES_A_CHARGE.search(clause.plain)
    visited = in_story and "cancel" not in clause.plain and "order" not in clause.plain
    return Clues(
        merchants=clause.mentions,
        stranger=None if visited else find_stranger(clause.blanked, may_be_bare),
        amounts=tuple(sums["charged"]),
        dates=tuple(d for d in values.dates if d not in told),
        card=CardClue() if in_story else card_clue(clause, cards),
        loose_amounts=tuple(sums["loose"]),
        loose_dates=tuple(told),
        hedged=bool(_HEDGE.search(clause.plain)),
        cancelled=bool(told and re.search(_ENDED, clause.plain)),
        position=values.position,
        relative=values.relative,
        due=due,
        excess=excess,
    )


def _in_story(text: str, at: int) -> bool:
    """A date belongs to the nearest verb before it, or else to the one after."""
    before = text[:at].replace("'", "")
    story = [found.end() for found in _STORY.finditer(before)]
    if not story:
        opens = not re.search(r"\w", re.sub(r"\b(?:on|in|and|but|so|just|yes|back)\b", "", before))
        return opens and bool(_STORY.search(text, at))
    noticed = re.search(_NOTICED, before)
    if noticed and re.match(r"today|this |yesterday|last night", text[at:]):
        return True
    return not _NAMES_A_CHARGE.search(before, story[-1])


def _role(amount: Amount, clause: Clause) -> str:
    text = clause.values.text
    before, after = text[: amount.span[0]].replace("'", ""), text[amount.span[1] :]
    since = re.split(r"\d|\b(?:charged(?! by)|billed|took|statement)\b", before)[-1]
    if _EXCESS_AFTER.match(after) or _EXCESS_BEFORE.search(
        before[-30:] if "by" in since else since
    ):
        return "excess"
    if _DUE.search(since) and not after.startswith(" one"):
        return "due"
    small = not amount.marked and max(amount.readings) < 10 and "." not in text[slice(*amount.span)]
    if small:
        return "loose"
    if amount.marked or is_bare(clause) or _LEADS_A_SUM.search(before):
        return "charged"
    return (
        "charged" if _OVERCHARGED.search(before) or _POINTS.match(after.lstrip(" _")) else "loose"
    )


def fit(clues: Clues, charge: Charge) -> float | None:
    """How well the charge fits, or None if it is ruled out."""
    name = max((m.strength for m in clues.merchants if m.name == charge.merchant), default=0.0)
    amount = _amount_fit(clues.amounts, charge.amount, clues.hedged)
    if not clues.card.fits(charge.card) or (clues.amounts and not amount):
        return None
    exact = amount == 1 or _amount_fit(clues.loose_amounts, charge.amount, False) == 1
    day = _date_fit(clues.dates, charge)
    good = sum(map(bool, (name, exact, day == 1, clues.card)))
    against = int(bool(clues.dates and not day))
    if clues.merchants and not name:
        if not exact or any(m.strength >= STEM for m in clues.merchants):
            return None
        against += 1
    elif clues.stranger and not name:
        if not exact:
            return None
        written = "".join(parts_of(charge.merchant))
        against += (
            clues.stranger.firm and similarity(clues.stranger.name, written) < _FAINT_LIKENESS
        )
    if against > 1 or (against and good < 2):
        return None
    return 3 * min(name, 2) + 4 * max(amount, exact) + 2 * day + _story_fit(clues, charge) - against


def _amount_fit(said: Sequence[Amount], charged: Decimal, hedged: bool) -> float:
    readings = [reading for amount in said for reading in amount.readings]
    if charged in readings:
        return 1
    for reading in readings:
        gap = abs(reading - charged)
        rounded = reading % 1 == 0 and (gap < 1 or (reading % 5 == 0 and gap <= charged * _ROUNDED))
        # Speech loses the point in "twenty four ninety nine", and swaps neighbouring digits.
        lost_point = charged % 1 and reading == charged * 100
        if rounded or lost_point or gap <= charged * (_GUESSED if hedged else _ROUNDED / 3):
            return 0.5
    return 0


def _date_fit(said: Sequence[DateRange], charge: Charge) -> float:
    gaps = (max((d.first - charge.date).days, (charge.date - d.last).days, 0) for d in said)
    gap = min(gaps, default=_POSTING_DAYS + 1)
    return 1 if gap == 0 else 0.5 - gap / 10 if gap <= _POSTING_DAYS else 0


def _story_fit(clues: Clues, charge: Charge) -> float:
    if clues.cancelled:
        return any(charge.date >= said.first for said in clues.loose_dates)
    return any(said.first == said.last == charge.date for said in clues.loose_dates)

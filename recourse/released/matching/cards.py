"""Which of their cards a caller means."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from lib.records import Card
from recourse.released.matching.choices import at_position
from recourse.released.matching.clauses import Clause, affirms, agrees, split_clauses
from recourse.understanding.resolving.words import fold, pattern, words_of

_KINDS = {"credit": "credit", "debit": "debit", "debt": "debit", "prepaid": "prepaid"}
_AFTER_A_KIND = r"(?= ?cards?\b| ones?\b| (?:please|ending|and|or|is|was|too)\b|\W*$)"
_NOT_A_CARD = pattern(
    r"(?:direct|auto|a|an|this|that|provisional|store|temporary) (?:debit|credit)\W*$"
)
_BARE_ENDING = re.compile(r"(?<![\d$£€₹])(?<!\d[ ,.])\d(?:[ ,-]{0,2}\d){3}(?![ ,.]?\d)")
_SHORT_ENDING = re.compile(r"\bend(?:s|ing) (?:in |with )?(\d(?: ?\d){1,2})(?! ?\d)")
_SPARED = pattern(r"""
    (?:is|are) (?:still )?(?:fine|safe|ok|okay|with me)|still have|keep|leave|
    (?:dont|do not|not to) (?:want to )?(?:block|freeze|cancel|touch)|(?:still|can i) use
""")
_ALL = pattern(r"""
    both|all (?:of )?(?:my |the |our )?(?:\d |two |three )?(?:cards|them)|them all|every card|
    all (?:\d|two|three|four)|(?:block|freeze|cancel|stop|lock) (?:all|everything)|
    ^\W*(?:yes\W+)?(?:all|everything)(?=\W*(?:please)?\W*$)
""")
_EITHER = pattern(r"or|either|not sure|maybe")
_NOT_ALL = pattern(r"(?:not|dont|no need to|never) (?:\w+ ){0,3}(?:both|all|every\w*)|have both")


@dataclass(frozen=True)
class CardClue:
    kinds: frozenset[str] = frozenset()
    endings: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.kinds or self.endings)

    def fits(self, card: Card) -> bool:
        """The digits are the surer clue: people often call a debit card a credit card."""
        if self.endings:
            return any(card.last_four in _readings(ending) for ending in self.endings)
        return not self.kinds or not self.kinds.isdisjoint(words_of(card.kind))


def _readings(ending: str) -> set[str]:
    """A transcriber may write one digit twice."""
    doubled = (n for n in range(1, len(ending)) if ending[n] == ending[n - 1])
    return {ending, *(ending[:n] + ending[n + 1 :] for n in doubled)}


def card_clue(clause: Clause, cards: Sequence[Card]) -> CardClue:
    kinds = _KINDS | {
        word: word for card in cards for word in words_of(card.kind) if word != "card"
    }
    said = re.findall(rf"\b([a-z]+?){_AFTER_A_KIND}", _NOT_A_CARD.sub("", clause.plain))
    return CardClue(
        frozenset(kinds[word] for word in said if word in kinds),
        frozenset(ending.digits for ending in clause.values.card_endings),
    )


def hear_card(
    shortlist: tuple[str, ...], text: str, cards: Sequence[Card], today: date
) -> tuple[str, ...]:
    """The cards meant: unchanged if the text has no clue, none if it names one not theirs."""
    clauses = split_clauses(text, (), today)
    if agrees(clauses):
        clauses = [clause for clause in clauses if not clause.asks]
    listed = [card for card_id in shortlist for card in cards if card.card_id == card_id]
    named: list[list[Card]] = []
    spared: list[Card] = []
    correcting = False
    for clause in clauses:
        correcting |= clause.corrects
        found = _cards_in(clause, listed, cards)
        if found is None:
            continue
        if clause.rules_out or _SPARED.search(clause.plain):
            spared += found
        elif named and not correcting and (both := [c for c in found if c in named[-1]]):
            named[-1] = both
        else:
            named, correcting = [*([] if correcting else named), found], False
    if not named and not spared:
        return shortlist
    meant = [card for found in named for card in found] if named else listed
    left = [card for card in meant if card not in spared]
    if not named and not left:
        left = [card for card in cards if card not in spared]
    return tuple(dict.fromkeys(card.card_id for card in left))


def cards_in_turn(text: str, cards: Sequence[Card], today: date) -> tuple[str, ...]:
    """The cards singled out one after another, as in "4417 and the debit card", if several are."""
    meant = hear_card(tuple(card.card_id for card in cards), text, cards, today)
    clauses = split_clauses(text, (), today)
    if len(meant) < 2 or any(_EITHER.search(clause.plain) for clause in clauses):
        return ()
    found = (_cards_in(clause, [], cards) or () for clause in clauses)
    singled_out = {each[0].card_id for each in found if len(each) == 1}
    return meant if singled_out.issuperset(meant) else ()


def _cards_in(clause: Clause, listed: list[Card], cards: Sequence[Card]) -> list[Card] | None:
    clue = card_clue(clause, cards)
    bare = {re.sub(r"\D", "", digits) for digits in _BARE_ENDING.findall(clause.plain)}
    is_a_pick = len(clause.values.words.split()) < 4 and not any(
        amount.marked for amount in clause.values.amounts
    )
    endings = {d for d in bare if any(card.last_four == d for card in cards)}
    if not clue.endings and (endings or (bare and is_a_pick and not clause.values.dates)):
        clue = CardClue(clue.kinds, frozenset(endings or bare))
    if not clue.endings and (tail := _SHORT_ENDING.search(clause.plain)):
        digits = tail[1].replace(" ", "")
        return [card for card in cards if card.last_four.endswith(digits)]
    if clue:
        return [c for c in listed if clue.fits(c)] or [c for c in cards if clue.fits(c)]
    if clause.values.relative == "other" and len(listed) == 1:
        return [card for card in cards if card not in listed]
    if clause.values.position is None:
        return None
    if len(listed) > 1:
        return at_position(listed, clause.values.position) or None
    if re.search(r"\b(?:one|card)\b", clause.plain) and not affirms([clause]):
        return at_position(cards, clause.values.position) or None
    return None


def wants_all_cards(text: str) -> bool:
    plain = fold(text)
    return bool(_ALL.search(plain)) and not _NOT_ALL.search(plain)

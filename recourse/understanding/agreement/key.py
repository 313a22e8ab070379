"""Code's own key to a filing: a yes holds nothing that is foreign to its read-back.

The rule is turned round from finding objections. Every word must be accounted for, so a way of
changing, doubting or delaying that nobody foresaw is asked about again, and never filed.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rapidfuzz import fuzz

from recourse.understanding.agreement import vocabulary
from recourse.understanding.agreement.line import spell
from recourse.understanding.agreement.listed import bare_words, example_yeses, word_class
from recourse.understanding.agreement.notation import anywhere
from recourse.understanding.agreement.sequels import is_separate
from recourse.understanding.agreement.vocabulary import Act
from recourse.understanding.values.normal import normalise
from recourse.understanding.values.slips import as_meant

# A longer answer is a speech, and is never taken for a yes or a no.
MAX_CHARACTERS = 600

_AGREED, _ORDERED, _GROUNDS, _ASIDE = "<agreed>", "<ordered>", "<grounds>", "<aside>"
_MISHEARD_LETTERS, _MISHEARD_LIKENESS = 5, 80
_SKIN_TONE = re.compile("[\U0001f3fb-\U0001f3ff]")
_FIGURE = re.compile(r"[$£€₹]?(\d[\d,]*)(?:\.(\d+))?(?:st|nd|rd|th)?")
_SARCASM = re.compile(
    r"\b(?:yeah,? right|yeah,? yeah,? sure|(?:oh,?|just) (?:sure|great|perfect|wonderful|brilliant"
    r"|right))\W*$",
    re.IGNORECASE,
)
# The caller has more to say, and it may be a "but".
_UNFINISHED = re.compile(r"(?:\band|\bum|(?:,|yes|ok) (?:so|well)) (?:, )?$")
_JUST_ONE = anywhere("(that|this|the) (one|1|charge|item)")
_TOO = anywhere("too (big|small|large|much)")
_ASKING_US = anywhere("(can|could|would|will) you [please] [just]")
_INVERTED = anywhere("""
    /(?<!that )(?<!this )(?<!it )(?<!i )(?<!you )(?<!so )/
    ((is|was) (it|that|this) /(?!(?:one |1 |<name> )?(?:ok )?(?:, |$))/
        | (do|should|shall|can|could|may|will|would|am|have|are) (i|we|you))
""")
# "My card" alone may ask for one, but may as well go on to name another.
_SEQUEL = re.compile(r"(?<=.)(?!, |(?:the|my|that) (?!.*(?:\? |too |as well |either )))")
_ORDER = re.compile(
    r"(?:(?:,|<aside>|please|kindly|just|ok|good|right|got it|well|um|so|then|and|do"
    r"|you (?:can|may)|i (?:want|need|would like)(?: you)? to) )*"
    r"(?P<verb>\S+) (?:$|, |it |that |this |them |the |my |please )"
)
# "It was my mate" and "the champion one" name somebody or something.
_NAMING_WORDS = "the|my|our|your|a|an|in|to|for|from|with|at"
_NOT_NAMING = "/" + "".join(rf"(?<!\b{word} )" for word in _NAMING_WORDS.split("|")) + "/"
_FIRM = vocabulary.AFFIRMING | {_AGREED}
_APPROVING = vocabulary.AFFIRMING - {"yes", "correct", "exactly"} | {_AGREED, _ASIDE}
_APPROVING |= vocabulary.ASSENTING - {"right"}


@dataclass(frozen=True)
class ReadBack:
    """`details` is what it named. `names` are among them, and may hold a yes or a no.

    To a read-back `of_several`, "yes, that one" agrees to less than was asked.
    """

    act: Act
    details: str = ""
    names: tuple[str, ...] = ()
    of_several: bool = False


def agreed_up_to(
    text: str, read_back: ReadBack, examples: Path | None = None, questions: Iterable[str] = ()
) -> int | None:
    """Where a clear yes ends and a separate question or request begins, or None if it is no yes.

    `examples` is a team's own folder, whose lines of `yes` agree as ours do. `questions` are the
    words in which the reader found a question that has an answer.
    """
    if len(text) > MAX_CHARACTERS or is_sarcastic(text):
        return None
    line = spell(text, as_said(read_back.names))
    if is_unfinished(line.text):
        return None
    asked = [spell(words, as_said(read_back.names)).text for words in questions]
    sequels = (
        line.origins[start]
        for start in line.origins
        if _SEQUEL.match(line.text, start) and is_separate(line.text, start, read_back.act, asked)
    )
    if _agrees(text, read_back, examples, firmly=False):
        return len(text)
    ends = (end for end in sequels if _agrees(text[:end], read_back, examples, firmly=True))
    return next(ends, None)


def is_sarcastic(text: str) -> bool:
    return _SARCASM.search(text) is not None


def is_unfinished(line: str) -> bool:
    return _UNFINISHED.search(line) is not None


def as_said(names: Iterable[str]) -> list[str]:
    """People shorten "No Frills Market" to "No Frills"."""
    split = [name.split() for name in names]
    return [" ".join(w[:n]) for w in split for n in range(min(len(w), 2), len(w) + 1)]


def _agrees(text: str, read_back: ReadBack, examples: Path | None, *, firmly: bool) -> bool:
    talk, details = vocabulary.TALK[read_back.act], _details(read_back.details)
    line = spell(normalise(_SKIN_TONE.sub("", text)), as_said(map(normalise, read_back.names))).text
    line = "".join(f"{_as_meant(word, read_back.act)} " for word in line.split())
    if read_back.of_several and _JUST_ONE.search(line):
        return False
    if _declining().search(line) or _objections(read_back.act).search(line):
        return False
    line = _reduced(_with_examples_known(line, read_back.act, examples), read_back.act)
    orders = talk.verbs | {_ORDERED}
    line = _without_polite_orders(line, orders | {_AGREED})
    if _INVERTED.search(line) or _ill_fitting(line, read_back.act):
        return False
    own = _own_words(read_back.act)
    said = line.split()
    if not all(word in own or _is_a_detail(word, details) for word in said):
        return False
    clauses = [set(clause.split()) for clause in line.removeprefix("yes ").split(",")]
    if any(c & talk.opposed and c & _APPROVING and not c & {*orders, _GROUNDS} for c in clauses):
        return False
    # "Yes, sorry, the medium" corrects us, though the read-back named a medium too.
    after_aside = {*line.partition(_ASIDE)[2].split()}
    if after_aside - own and not after_aside & _FIRM:
        return False
    if {*said} & _FIRM:
        return True
    # "Report it as stolen" is a request, and an "OK" that goes on may be a new subject.
    plain = (_ORDER.match(clause) for clause in line.split(", ") if _GROUNDS not in clause)
    if any(order and order["verb"] in orders for order in plain):
        return True
    is_all = not firmly and {*said}.isdisjoint((_GROUNDS, _ASIDE))
    return is_all and bool({*said} & vocabulary.ASSENTING)


def _with_examples_known(line: str, act: Act, examples: Path | None) -> str:
    """Marks each clause, or run of clauses, that is a line of the `yes` examples."""
    clauses, known = line.split(", "), example_yeses(examples)
    marked: list[str] = []
    while clauses:
        runs = range(len(clauses), 0, -1)
        taken = next((n for n in runs if bare_words("".join(clauses[:n])) in known), 0)
        run, clauses = ", ".join(clauses[: taken or 1]), clauses[taken or 1 :]
        if taken:
            # Words that we know keep their weight: being an example makes "OK" no firmer.
            is_new = {*_reduced(run, act).split()} - _own_words(act)
            run = f"{_AGREED} " if is_new else f"{run}ok "
        marked.append(run)
    return ", ".join(marked)


def _reduced(line: str, act: Act) -> str:
    for known, stands_for in _phrases(act):
        line = known.sub(stands_for, line)
    return line


@cache
def _own_words(act: Act) -> frozenset[str]:
    talk = vocabulary.TALK[act]
    common = vocabulary.EMPTY | vocabulary.ASSENTING | _FIRM
    return common | talk.verbs | talk.nouns | talk.opposed | {_ORDERED, _GROUNDS, _ASIDE, ",", "1"}


def _without_polite_orders(line: str, orders: frozenset[str]) -> str:
    """Takes the question out of "could you file it?"."""
    asked = _ASKING_US.search(line)
    if asked is None or line[asked.end() :].partition(" ")[0] not in orders or not asked.start():
        return line
    return line[: asked.start()] + line[asked.end() :].replace("? ", ", ", 1)


def _as_meant(word: str, act: Act) -> str:
    if word in _own_words(act) or word in vocabulary.NEVER:
        return word
    ours = vocabulary.AFFIRMING | vocabulary.ASSENTING | vocabulary.TALK[act].verbs
    return as_meant(word, ours | {"please", "thanks", "ahead"})


def _ill_fitting(line: str, act: Act) -> bool:
    """What is left of "too big" once the grounds are gone is said of the replacement."""
    return act == "exchange" and _TOO.search(line) is not None


def _is_a_detail(word: str, details: frozenset[str]) -> bool:
    if word in vocabulary.NEVER:
        return False
    if figure := _FIGURE.fullmatch(word):
        return next(_figures(figure)) in details
    if {word, word.removesuffix("s"), word.removesuffix("'s"), word + "s"} & details:
        return True
    return len(word) >= _MISHEARD_LETTERS and any(
        len(detail) >= _MISHEARD_LETTERS and fuzz.ratio(word, detail) > _MISHEARD_LIKENESS
        for detail in details
    )


def _details(named: str) -> frozenset[str]:
    found: set[str] = set()
    for word in spell(named).text.split():
        figure = _FIGURE.fullmatch(word)
        found.update(_figures(figure) if figure else [word])
        found.update(vocabulary.ALIKE.get(word, "").split())
    if "credit" in found:
        found.discard("refund")  # A return for store credit is none.
    found.update(short for short, size in vocabulary.ALIKE.items() if size in found)
    return frozenset(found - {"?"})


def _figures(figure: re.Match[str]) -> Iterator[str]:
    """The exact number first, and then the whole of it: $18.50 is "the 18 dollar one"."""
    whole, fraction = figure[1].replace(",", ""), (figure[2] or "").rstrip("0")
    yield f"{whole}.{fraction}" if fraction else whole
    yield whole


@cache
def _declining() -> re.Pattern[str]:
    return anywhere(vocabulary.DECLINING_PHRASES)


@cache
def _objections(act: Act) -> re.Pattern[str]:
    return anywhere(vocabulary.TALK[act].objections)


@cache
def _phrases(act: Act) -> list[tuple[re.Pattern[str], str]]:
    talk = vocabulary.TALK[act]
    sending = [] if act == "cancel" else [vocabulary.SENDING]
    agreeing = "|".join([vocabulary.SUBMITTING, *sending, vocabulary.AFFIRMING_PHRASES])
    return [
        (anywhere(talk.grounds), f"{_GROUNDS} "),
        (anywhere(f"{talk.orders}|{talk.makings}"), f"{_ORDERED} "),
        (_listed("yes"), f"{_AGREED} "),
        (anywhere(agreeing), f"{_AGREED} "),
        (_listed("courtesy"), ""),
        (anywhere(vocabulary.COURTEOUS_PHRASES), ""),
        (anywhere(vocabulary.APOLOGIES), f"{_ASIDE} "),
        (_listed("aside"), f"{_ASIDE} "),
        (_listed("approval"), "good "),
        (_listed("address"), ""),
    ]


def _listed(name: str) -> re.Pattern[str]:
    return anywhere(f"{_NOT_NAMING} {word_class(name)} /(?!(?:one|ones|1) )/")

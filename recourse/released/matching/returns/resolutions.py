"""What a customer wants done with an item, and why."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from recourse.released.matching.clauses import Clause, joined, spoken
from recourse.understanding.resolving.words import pattern

Request = Literal["return", "exchange", "cancel"]

_CANCEL = pattern(r"""
    (?:cancel\w*|withdraw|call off|undo|scrap|delete|stop|drop|forget(?: about)?|void)
    (?: (?!it |and |just )[\w-]+){0,3}? (?:return|exchange|refund|rma|request|swap|label)s?|
    (?:cancel|withdraw|undo|scrap) (?:it|that|this|the _)(?! order)|call it off|
    (?:wont|will not) be (?:returning|sending)|
    (?:return|exchange) (?:\w+ ){0,2}cancell?ed|(?:no need for|dont need) the (?:return|exchange)|
    keep(?:ing)? (?:it|them|(?:the |my )(?:\w+ )?_)
    (?! (?:as|in|at|the same|simple|short|return|exchange))|
    (?:no longer (?:want|need|wish) to|dont (?:want|need) to(?=.{0,40}(?:any ?more|after all)))
    [ ](?:return|exchange|send)
""")
_RETURN = pattern(r"""
    return(?:ing|ed)?|\d returns|retrun|retun|reutrn|refund\w*|money back|cash back|my money|
    reimburs\w+|
    (?:receive|get|have|want|put) (?:back )?(?:the |my )?(?:money|cash)|back (?:on|to|onto) my card
""")
_EXCHANGE = pattern(r"""
    exc?hang(?:e|ed|ing)|echange|(?<!\bi )swapped|swap(?:ping)?|swop|replace(?:ment|d)?|trade|
    (?:change|switch) (?:it|them|the size|the colou?r|sizes?|(?:the |my )?_)(?= for\b| to\b|\W*$)|
    (?:different|another|other) (?:size|colou?r)|
    (?:send|get|want|like|need|have|give)(?: me| out)? (?:a |an )?
    (?:(?:new|working|fresh|undamaged|unbroken) (?:ones?|pair|set|_)|
    (?:one|1|pair) that (?:\w+ )?works)|
    ^\W*(?:just )?(?:an? )?(?:new|another) (?:ones?|1|pair)(?=\W*$| please)|
    (?:send|give) (?:me |out )?another|(?:have|get|like|want) another (?:one|1)(?=\W*$| please)|
    change (?:for|of (?:the )?(?:_|size|colou?r))
""")
_REQUESTS: dict[Request, re.Pattern[str]] = {
    "cancel": _CANCEL,
    "return": _RETURN,
    "exchange": _EXCHANGE,
}
_NO_REQUEST = pattern(r"""
    in return|returns? (?:policy|window|period|address|shipping|postage|desk|department)|
    return(?:ing)? the (?:old|original|current)|no (?:exchange|refund|replacement) needed|
    (?:return|exchange) (?:it|them|this) (?:later|at|in (?:a |the )?(?:store|shop|person)|by post)|
    (?:change|switch|turn|convert|amend|update|edit|keep) (?:the|my|that|this) (?:_ )?
    (?:return|exchange|refund)|
    from an? (?:return|exchange|refund)
""")
_NEGATED = re.compile(
    r"\b(?:not|dont|never|no need (?:to|for)|instead of|without|cant be|wont|than"
    r"|prefer (?:an? )?\w+ (?:to|over))(?: (?:want|need|like|mean|to|an?|the|that|my|any|for|it|do"
    r"|looking|after|asking|interested in|be|really|get)){0,4} $"
    r"|(?<=\w )(?<!yes )(?<!oh )(?<!um )(?<!no )(?<!actually )no $"
)
# After "exchange it", "and send me a return label" does not take that back.
_ONLY_THE_PARCEL = pattern(
    r"return label|(?:ill|will|(?:start|file|with) the) return|^(?:or|otherwise|if)"
)
_UNDECIDED = pattern(r"""
    (?:return|refund)(?: it)?\W* or (?:an? |to )?(?:exchange|swap)|
    (?:exchange|swap)(?: it)?\W* or (?:an? |to )?(?:return|refund)
""")
_FAULT = pattern(r"""
    faulty|defect\w*|damaged?|broken?|cracked|chipped|torn|ripped|shattered|smashed|dented|
    scratched|stained|leak\w*|holes?|snapped|frayed|mouldy|moldy|expired|dead|malfunction\w*|
    died|packed (?:in|up)|gave up|burn[te]d? out|split|bent|warped|rust(?:y|ed)|peeling|
    crushed|scuffed|ruined|wrecked|busted|shrank|shrunk|no sound|(?:zip|zipper) (?:\w+ )?stuck|
    (?:a|the) (?:\w+ )?(?:rip|tear|crack|stain|dent|scratch|fault|chip)|in (?:\w+ )?(?:pieces|bits)|
    (?:doesnt|dont|does not|do not|wont|will not|didnt|isnt|not|stopped|never) (?:even )?
    (?:work\w*(?! for)|turn\w* on|switch on|charg\w+|power|connect|start)|
    (?:doesnt|does not|wont|will not|isnt|stopped) (?:even )?
    (?:boil|spin|heat|cool|close|open|zip|seal|pair|sync|light|run|hold|stay|inflate|blend|play)\w*|
    smok(?:ing|ed)|spark(?:s|ing|ed)|overheat\w*|caught fire|melted|flicker\w*|
    (?:is|are|was) missing|lets (?:in )?(?:the )?(?:water|rain)|
    something(?:s| is)? wrong with|has (?:an? )?(?:\w+ )?(?:pull|mark|snag|smudge|ladder)s?|
    ordered\b.{0,30} (?:you sent|but (?:got|received))|(?:come|came|coming) undone|unravell?\w+|
    (?:fell|falling|came|coming) (?:apart|off|loose)|(?:parts?|pieces?|buttons?) (?:\w+ )?missing|
    missing (?:an? |the )?(?:parts?|pieces?|buttons?|lid|screws?)|not (?:what|the one) i ordered|
    (?:sent|got|received|shipped|delivered|came in|arrived in)(?: me| us)? (?:the |a )?wrong|
    (?<!ordered the )(?<!bought the )wrong (?:item|product|thing)
""")
_UNHARMED = re.compile(r"\b(?:not|isnt|arent|wasnt|nothing|no|never|if)(?: \w+)? $")
_WHY = pattern(r"""
    because|too \w+|changed my mind|by (?:mistake|accident)|wrong (?:size|colou?r)|unwanted|
    (?:doesnt|dont|didnt|does not|do not|did not) (?:\w+ )?(?:fit|suit|like|match|need|want it)|
    no longer (?:need|want)(?! to)|not (?:as|what|my|the right)|was a gift|already have|
    uncomfortable|itchy|scratchy|ugly|hates?|smells?|poor|flimsy|pinch\w*|cheaper elsewhere|
    (?:a bit|a little|runs?|way) (?:big|small|large|tight|loose|long|short)|(?:arrived|came) late|
    (?:is|are|its|theyre) (?:\w+ )?(?:tight|loose|huge|tiny|baggy|noisy|loud|heavy|awful|bad)
""")


def requested(
    clauses: Sequence[Clause], *, exchanging: bool = False
) -> tuple[Request | None, set[Request]]:
    """The last thing that they ask for, and whatever they say that they do not want."""
    wanted: list[Request] = []
    refused: set[Request] = set()
    if _UNDECIDED.search(joined(clauses)):
        return None, refused
    for clause in clauses:
        for request, negated in _requests(clause.plain):
            if negated:
                refused.add(request)
            elif request != "return" or not (
                (exchanging or "exchange" in wanted) and _ONLY_THE_PARCEL.search(clause.plain)
            ):
                wanted.append(request)
    return (wanted[-1] if wanted else None), refused


def _requests(plain: str) -> list[tuple[Request, bool]]:
    """Each request in the order said, and whether it is negated."""
    rest, said = _blank(_NO_REQUEST, plain), []
    for request, words in _REQUESTS.items():
        said += [(match.start(), request) for match in words.finditer(rest)]
        rest = _blank(words, rest)
    return [(request, bool(_NEGATED.search(plain[:at][-50:]))) for at, request in sorted(said)]


def _blank(words: re.Pattern[str], plain: str) -> str:
    return words.sub(lambda match: "." * len(match[0]), plain)


def is_faulty(plain: str) -> bool:
    return any(
        not _UNHARMED.search(plain[: found.start()][-30:]) for found in _FAULT.finditer(plain)
    )


def reason_given(clauses: Sequence[Clause]) -> str:
    """From each sentence, the words from where a reason starts to where it ends."""
    said = []
    for _, grouped in groupby(clauses, key=lambda clause: clause.sentence):
        sentence = list(grouped)
        why = [n for n, c in enumerate(sentence) if is_faulty(c.plain) or _WHY.search(c.plain)]
        if why:
            said.append(spoken(sentence[why[0] : why[-1] + 1]))
    return " ".join(said)

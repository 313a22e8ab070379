"""What a caller may say of each act: telling us to do it, giving their reason, or forbidding it."""

from recourse.understanding.agreement.vocabulary import DOUBTS as DOUBTS
from recourse.understanding.agreement.vocabulary import Act as Act
from recourse.understanding.values.vocabulary import any_word

_GRAMMAR_WORDS = """
    i you we he she they is are was were am do does did have has had will would can could should may
    must not never and so because what where how why who which too also please yes keep cancel
    withdraw block return exchange refund make change up made bought ordered says told nothing
"""
WORD = rf"/(?!{any_word(DOUBTS + _GRAMMAR_WORDS)} )[a-z0-9$£€₹<][^ ]* /"
_NOT_A_TIME = (
    r"/(?!(?:on |in |for )?(?:[a-z]+day |now |tonight |theory |principle "
    r"|(?:a |an |\d+ )(?:bit|while|week|day|hour|few)))/"
)
_THING = f"((the|that|this|my|those|these) {_NOT_A_TIME} {WORD}|<name>) {{{_NOT_A_TIME} {WORD}}}"
_SUM = r"/[$£€₹]?\d[\d.,]+ / [rupees|dollars|pounds|euros]"
# With no verb of ours before it, "my son ..." could go anywhere, so the shape is stricter.
_THING_ALONE = f"""
    (the|that|this) [<name>|{WORD} [{WORD}] [{WORD}]] (one|charge|payment|transaction|card|item
        |order) [(for|of) {_SUM}]
    | [the] <name> [one|charge|payment] [(for|of) {_SUM}]
    | [the] {_SUM} [one|charge|payment] [(at|from|to) <name>]
"""
_DETAIL = f"(for|in|to|from|with|size) {_NOT_A_TIME} {WORD} {{{WORD}}}"

_VERBS: dict[Act, str] = {
    "file": "file|dispute|report|raise|lodge|log|record|register|open|flag",
    "block": "block|freeze|lock|deactivate|disable",
    "withdraw": "withdraw|cancel|drop|close|retract|remove|scrap",
    "cancel": "withdraw|cancel|drop|close|retract|remove|scrap",
    "return": "return|request|start|file|open|book|arrange",
    "exchange": "exchange|swap|switch|change|replace|request|start|file|open|book|arrange",
    "change": "change|switch|swap|update|amend|request",
}
_NOUNS: dict[Act, str] = {
    "file": "dispute|claim|case|complaint|report|charge|transaction|payment",
    "block": "[debit|credit] card|block",
    "withdraw": "dispute|claim|case|return|exchange|withdrawal|cancellation",
    "cancel": "return|exchange|request|cancellation",
    "return": "return|item",
    "exchange": "exchange|swap|item",
    "change": "change|switch",
}
# The act, and not its object: to confirm a charge is to own it, and to go ahead with a return is
# not to cancel it.
_ACT_ITSELF: dict[Act, str] = {
    "file": "dispute|claim|case|complaint|report",
    "block": "block",
    "withdraw": "withdrawal|cancellation",
    "cancel": "cancellation",
    "return": "return",
    "exchange": "exchange|swap",
    "change": "change|switch",
}
_UNDOING = ("withdraw", "cancel")
_IT = "(it|that|this)"


def _starting(case: str) -> str:
    """The ways to ask for a new case. None of them would suit undoing one."""
    named = f"({_IT}|(the|that|my) ({case}|request))"
    return f"""
        set {named} up | set up {named} | put {named} (in|through) | get {named} (started|going)
        | (start|create|do) (the|that|my) ({case})
    """


_IDIOMS: dict[Act, str] = {
    "file": f"get {_IT} (filed|raised|reported)|{_starting('dispute|claim')}",
    "block": f"get {_IT} blocked|(cancel|stop) (the|my|that) card|put a block on {_IT}",
    "withdraw": "(call|take) it off",
    "cancel": "call it off",
    "return": f"send (it|them) back|{_starting('return')}",
    "exchange": f"get {_IT} exchanged|{_starting('exchange|swap')}",
    "change": "make (the|that) change|(make|change|switch) it [to] (a|an) (return|refund|exchange)",
}
# Verbs that fit the act only once a yes has been said.
_KINDRED_VERBS: dict[Act, str] = {
    "file": "|return|refund|reverse|investigate|challenge|contest|send",
    "block": "|close|kill",
    "return": "|refund|send",
    "exchange": "|send|reserve",
    "change": "|exchange|return|refund",
}

_PLAIN_WORDS: dict[Act, str] = {
    "block": "shut (it|that) down|right this second",
    "return": "take (it|them) back|refund me|money back",
    "exchange": "size|colour|color|i will take|lovely|perfect|good",
}

_NOT_MINE = f"""
    i [have|had] [really|definitely|certainly] (never|(did|do|have) not) [even|ever] (
        make|made|buy|bought|order|ordered|/authori[sz]ed? /|/recogni[sz]ed? /|sign up|signed up
            |subscribe
        |subscribed|shop|shopped|use|used|been|go|went|eat|ate|pay|paid|spend|spent|visit|visited
        |receive|received|heard of|do (it|that|this)|did (it|that|this)|got (the|my)
            |know (them|this|that) {WORD}
    ) {{{WORD}}}
    | (it|that|this) (definitely|certainly|really) (is|was) not (me|mine)
    | it was not me who (did|made) it | i do not know (these|those|this) (people|company|shop)
    | i (do not know|have no idea) who (did|made) [it|that]
    | (it|that|this) [charge|payment|one] (is|was) [definitely|really|clearly] (
        not [definitely] (me|mine|my {WORD}|/authori[sz]ed /)
            | [a] (fraud|fraudulent|scam|duplicate|/unauthori[sz]ed /)
    )
    | i (do not know|have no (idea|clue)) (what|who) (it|that|this|they) [charge|payment] (is|was
        |are) [for]
    | i was (abroad|away|overseas|asleep|at (home|work)|in hospital
        |not [even] there) [that (day|night)|at the time]
    | i (want|need) (it|this|that) (sorted [out]|fixed|investigated|looked into|reversed|refunded)
    | i do not [even] have (a|an) (account|subscription|membership) (with them|there)
    | not (me|mine) | (i was|i have been|i got|they) (charged|billed|overcharged
        |scammed|took) {{{WORD}}}
    | i (not|no|never) (make|made|buy|do|did|know|/recogni[sz]e /) (it|this|that|them) [{WORD}]
    | [is] not (my|mine) [charge|payment|transaction]
    | i (only|just) (paid|bought|went) [there] once
    | (they|it) should not have (charged|billed|taken|been taken) {{{WORD}}}
    | i (want|need) (it|this|that|them) (gone|stopped|removed|blocked|disputed|filed|reported
        |off my {WORD})
    | (someone|somebody) [else] [has|must have] (used|stole|stolen|took|taken|has|is using
        |cloned) {{{WORD}}}
    | (it|(my|the) (card|wallet|purse)) (is|was|has been|got) (stolen|lost|missing|compromised
        |cloned)
    | i [have] lost (it|my (card|wallet|purse)) | i [had] (cancelled|canceled) {{{WORD}}}
    | (it|the {WORD}) never (arrived|came)
"""
_MONEY_BACK = "i [just] (want|need|would like) ((my|the|that) money back|(a|my) refund)"
_UNWANTED = f"""
    (it|they|the {WORD} [{WORD}]) (
        (is|are|was|were|arrived|came) [just|way|much|far|a bit|a little] (
            too {WORD} | broken | damaged | faulty | defective | torn | cracked
                | the wrong (size|colour|color)
        )
        | (does|do|did) not (fit|work|suit) [me]
    )
    | (it|they) (is|are) (no good|not (for me|what i (expected|ordered)|my (style|colour|color)))
    | (it|they) (broke|stopped working|fell apart|leaks|leak) | i do not like (it|them)
    | too (big|small|large|tight|loose|long|short) | i do not (like|need) the {WORD}
"""
_SETTLED = f"""
    i [do] (/recogni[sz]e /|remember) (it|that|the charge)
        | (it|that) (is|was) (me|mine|my {WORD} [{WORD}])
    | (it|the {WORD}) [has] [finally] (arrived|came|turned up) | they [have] refunded (me|it)
    | i (made|bought) it | i [have] changed my mind | [it (was|turned out to be)] my mistake
    | i (want to|will|would like to|am going to|[have] decided to) keep (them
        |the /(?!dispute|return|exchange|case|claim)/ {WORD} [{WORD}])
"""
_REASONS: dict[Act, str] = {
    "file": f"{_NOT_MINE}|{_MONEY_BACK}",
    "block": _NOT_MINE,
    "withdraw": _SETTLED,
    "cancel": _SETTLED,
    "return": f"{_UNWANTED}|{_MONEY_BACK}",
    "exchange": _UNWANTED,
    "change": _UNWANTED,
}

_TELLING = (
    "[you (can|may|should)|i [still] (want|need|would like) [you] to|let us|do"
    "|i am happy [for you] to] [please] [just]"
)
_ASKING = f"({_TELLING}|(can|could|would|will) you [please] [just])"


def instruction(act: Act) -> str:
    """Telling us to go on, in words that can only be about what was read back.

    "I need to confirm that" is a wish to check, so "confirm" takes no lead-in.
    """
    it = f"""(
        it|that|this|them|(that|this) one|the (damn|bloody|stupid) thing
        | [the|that|this|my] ({_NOUNS[act]}|request)
    )"""
    itself = f"({_IT}|them|(that|this) one|[the|that|this|my] ({_ACT_ITSELF[act]}|request))"
    return f"""
        {_TELLING} (
            ({_VERBS[act]}) {it} [anyway] | (submit|process|approve) {itself} [anyway]
            | {_IDIOMS[act]}
            | (go [right] ahead|proceed) [with ({itself}|[the] <name> [one])] | go (on then|for it)
            | do (it|that|this|so|the needful) | get (it (done|sorted)|on with it)
            | (put|push|send) (it|that|this) through | (put|send) (it|that) in
        )
        | [just] confirm [{itself}] | i confirm {itself} | please ({_VERBS[act]}) /(?=, |$)/
    """


def reasons(act: Act) -> str:
    return _REASONS[act]


def _wanted(act: Act) -> str:
    """What a caller who agrees may say that they want: never the case that is to be undone."""
    return _ACT_ITSELF[act] if act in _UNDOING else _NOUNS[act]


def support(act: Act) -> str:
    """What may stand beside a yes without changing it: the thing named, or the reason for it."""
    sending = "" if act in _UNDOING else "|confirm|submit"
    verbs = f"({_VERBS[act]}{_KINDRED_VERBS.get(act, '')}{sending})"
    has_goods = act not in ("file", "block", "withdraw")
    goods = f"| the {_NOT_A_TIME} {WORD} [{WORD}]" if has_goods else ""
    named = f"[{_THING}|(a|an) ({_wanted(act)})|it|them|that|this]"
    return f"""
        {_ASKING} {verbs} {named} [{_DETAIL}] | [because|since|as] ({reasons(act)})
        | {_ASKING} (continue|carry on|go on|go ahead|do (it|that))
        | {_ASKING} (take care of {_IT}|sort {_IT} out)
        | [that is|it is] ({_THING_ALONE}) [i (mean|meant)] {goods}
        | [a|an|the] ({_wanted(act)}) [{_DETAIL}] | to the ({_ACT_ITSELF[act]})
        | {_ASKING} ((do|make) (it|this|the ({_wanted(act)}))|do|go) /(?=, |please |thank|$)/
        | i (want|need|would like) (to [{verbs}]|(a|an|the) ({_wanted(act)})) /(?=, |please |$)/
        | size {WORD}
    """


def plain_talk(act: Act) -> str:
    """Any run of words that can only urge the act on, in whatever order they were said.

    None of them can negate, delay, ask or own up to a charge.
    """
    verbs = f"{_VERBS[act]}{_KINDRED_VERBS.get(act, '')}"
    own = f"{verbs}|{_wanted(act)}|{_PLAIN_WORDS.get(act, 'it')}"
    word = f"""(
        {own}|i|it|that|this|these|those|them|the|a|one|ones|is|are|to|want|need|would like|like to
        |like that|do|make|for me|please|would you|away|a head|ahead|exactly|definitely|really|just
        |right|correct|that is what|what i|very|same|thing|details|me back|get|done|i know
    )"""
    return f"/(?!(?:is|are|do|would) (?:i|it|that|this|you|the|these|those) )/ {word} {{{word}}}"


def prohibition(act: Act) -> str:
    """Telling us not to."""
    undoing = act in _UNDOING
    stop = "stop|abort|halt|undo" if undoing else "stop|abort|halt|undo|cancel"
    return f"""
        [i] (do not|never) [(want|need) [you] to] ({_VERBS[act]}|do|go ahead|proceed|submit|confirm)
            [anything|it|that|this|(the|my|that|this) ({_NOUNS[act]})] [yet] /(?=, |please |$)/
        | ({stop}) [it|that|this] /(?=, |please |$)/
        {"" if undoing else "| no (dispute|need to (" + _VERBS[act] + ") [it])"}
        | keep it [open|as it is] /(?=, |please |$)/
    """

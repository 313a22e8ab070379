"""Whole clauses that argue for an act. Each has a known opening, and may end in any safe words.

They count only beside a yes. The opening fixes which way the clause points, so "yes, I never got
it" is here, and "yes, my son got it" is not.
"""

from recourse.released.consent.acts import DOUBTS, Act
from recourse.understanding.resolving.lexicon import COLOURS
from recourse.understanding.values.vocabulary import any_word

_UNSAFE = f"""{DOUBTS}
    i you we not never and so because what where how why who which yes will would could let keep
    keeping cancel withdraw block return exchange refund change file dispute decided decide checked
    check asked ready fine ok right correct okay mine me love lovely perfect great good
"""
_HARMLESS = f"(/(?!{any_word(_UNSAFE)} )[a-z<][^ ]* /|at all|(on|for|to|with|from) me)"
_REST = f"{{{_HARMLESS}}}"
_NOW = "{still|just|really|even|ever|definitely|certainly|actually|honestly|simply|already|only}"
_IT = f"(it|they|that|this|those|these|(the|my) {_HARMLESS} [{_HARMLESS}]|<name>)"
_BE = "(is|are|was|were|has been|have been)"
_I_DID_NOT = f"(i|we) {_NOW} ((do|did|have|had|can|was|am) not|[have|had|would] never) {_NOW}"

_ANY_ACT = f"""
    [that|this|it] [is|was] [exactly|just] (the|that|this) [very]
        (one|ones|charge|payment|card|item)
        [only|i (mean|meant|want|lost|am (talking|calling|asking) about)|alright|all right]
    | (that is|those are|they are) the [right|correct|very] {_HARMLESS}
    | (that|this) [one] (too|as well|also) | exactly [that] | exact | i am confirming
    | that is everything | [sounds|that is] about right | i think (that is|it is) [for the] best
    | i (would|will) be [ever] [so|very|most] (grateful|thankful|happy|glad)
    | that would help [a lot]
    | that would be (a (great|big|huge) help|best|easiest) | i would (like|prefer) that [very much]
    | (thank you|thanks) [so much|very much] for {_HARMLESS} {{{_HARMLESS}|so}}
    | sorry [(for|about) (that|this|{_HARMLESS} {{{_HARMLESS}|you}})]
    | i (want|need) (it|this|that) (resolved|sorted|fixed|done|dealt with) [out] [today|now|quickly]
    | plain and simple | why else would i [be] (calling|call|here|ask|asking) [?]
"""
_NOT_THEIRS = f"""
    {_I_DID_NOT} (
        live|lived|own|owned|drive|fly|flew|flown|travel|travelled|traveled|stay|stayed|book|booked
        |buy|bought|use|used|receive|received|seen|been|visit|visited|agree to (pay|the charge)
        |have (a|an|any)|had (a|an|any|anything|my)|(get|got) (a|any|anything|my|the (goods|order))
    ) {_REST}
    | (i|we) (was|were) (not [even] (in|at|near)|nowhere near|out of (town|the country)) {_REST}
    | (nobody|no one) [else] [in (my|the) {_HARMLESS}] (has|had|uses|used|made|knows|did) {_REST}
    | (it|that|this) was not (my (wife|husband|partner|son|daughter|kids)|her|him|us) [either]
    | (it|(my|the) card) (was|has been) (in my {_HARMLESS}|with me) {_REST}
"""
_WRONGED = f"""
    {_IT} {_NOW} (never|(has|have|did) not) {_NOW}
        (arrive|arrived|come|came|(show|showed|shown|turn|turned) up|deliver|delivered|refund
        |refunded|sent|send|replied|reply|answer|answered|paid) [me] {_REST}
    | they {_NOW} [have] (owe|robbed|ripped|cheated|conned|stole|ignored|lied|keep (charging|taking)
        |double charged|overcharged) [me] {_REST}
    | i (only|just) (bought|ordered|had|made|took|paid for|booked) (one|1) {_REST}
    | it should [only] have been (less|lower|cheaper) | (it|that) (is|was) [far|way] too (much|high)
    | i [still] have (the|a|an|my) [{_HARMLESS}] (email|receipt|proof|confirmation|screenshot|slip)
        {_REST}
    | i (want|need|would like) (it|this|that) (looked (at|into)|investigated|checked)
    | proceed with [the] filing | send it off
    | i (understand|know|realise|realize) [that] there (is|are) no (guarantee|guarantees)
    | i [still] have proof | [just|only] the (duplicate|repeat|extra|later|second) [one|charge]
"""
_CARD_AT_RISK = f"""
    {_I_DID_NOT} (find|have|see|seen|got) (it|the card|my card) {_REST}
    | i understand [that] (it|that|this) can not be undone
    | (kill|close) (it|that) [off|down]
    | before (they|someone|somebody|anyone|anybody) [else] (spend|spends|use|uses|take|takes)
        {_REST}
    | [i think] (someone|somebody) (stole|took|has) it
"""
_UNWANTED = f"""
    {_IT} {_NOW} (
        {_BE} {_NOW} [way|far|much|a bit|a little] (too|unworn|unused|unopened|a (gift|present)
            |in the (box|packaging|bag)|not (my|as|[right] for me)
            |no (use|good)
            |horrible|ugly|itchy|uncomfortable|huge|tiny)
        | (does|do|did) not {_NOW} (fit|suit|work|match|turn on|charge)
    ) [me] {_REST}
    | {_I_DID_NOT} (like|wear|worn|used|use|opened) (it|them|the {_HARMLESS}) {_REST}
    | i (ordered|bought) (it|them) (by (mistake|accident)|twice)
    | i [have] changed my mind about (it|them) | get (it|them) out of {_REST}
"""
# The actions check that these say the same as the read-back.
_HOW_MANY = "(all [two|three|four|five|/\\d /]|both) [of them] | (just|only) [the] (one|two|three)"
_MONEY = "[a|the] refund (is|would be) (fine|better|best|good|great|ok)"
_FITTING = f"""
    [hopefully] (that|this|[the|a] {_HARMLESS}) [one|size]
        ((should|will) (fit|work|be (fine|better|perfect)) [better]|fits
        |is (perfect|fine|better|good))
"""
# Only words that the actions read as an option, and so check against the read-back.
_OPTION = rf"""(
    /{any_word(" ".join(sorted(COLOURS)))} / | /\d[\d.]* / | <name> | size | extra
    | small | medium | large | xs | s | m | l | xl | xxl
)"""
_VARIANT = f"[the|a|an] {_OPTION} {{{_OPTION}|one|ones|in|in (the|a)}}"
_RESTATED = f"""
    [i (want|need|prefer|would (like|prefer|rather have)|will (take|have))] {_VARIANT} [instead]
        [is (what i (want|need|would like|am after)|right|correct|the one)]
"""
_OUTCOME = "[a|an|the|that] (return|refund|exchange|swap)"
_CHANGED_TO = f"""
    [i (want|would (like|prefer|rather have))] {_OUTCOME} [instead [of {_OUTCOME}]]
    | i (do not|no longer) (need|want) ({_VARIANT}|{_OUTCOME}) [anymore|any more|now]
"""
_SETTLED = f"""
    i found (the|my) receipt | i do not need (it|the (dispute|claim)) [anymore|any more|now]
    | (it|that) was (me|my {_HARMLESS}) after all | take it back
    | (they|the {_HARMLESS}) [have|has] (sorted|fixed|resolved|refunded) (it|me) [out]
    | i (do not|no longer) (want|need|wish) to (pursue it|take it [any] further|dispute (it|that)
        |(return|exchange) (it|them)|send (it|them) back) [anymore|any more|now|after all]
    | it is [all] (sorted|resolved) [now]
"""
_KEEPING = """
    i (am keeping|will keep|want to keep|have decided to keep) (it|them)
    | i do not need the (return|exchange) [anymore|any more|now]
"""

_GROUNDS: dict[Act, str] = {
    "file": f"{_NOT_THEIRS}|{_WRONGED}",
    "block": f"{_NOT_THEIRS}|{_CARD_AT_RISK}",
    "withdraw": _SETTLED,
    "cancel": f"{_SETTLED}|{_KEEPING}",
    "return": f"{_UNWANTED}|{_MONEY}|{_HOW_MANY}|i do not (need|want) (an exchange|a replacement)",
    "exchange": f"{_UNWANTED}|{_FITTING}|{_HOW_MANY}|{_RESTATED}|i do not (need|want) a refund",
    "change": f"{_UNWANTED}|{_FITTING}|{_MONEY}|{_HOW_MANY}|{_RESTATED}|{_CHANGED_TO}",
}


def grounds(act: Act) -> str:
    return f"[because|since|as] ({_ANY_ACT}|{_GROUNDS[act]})"

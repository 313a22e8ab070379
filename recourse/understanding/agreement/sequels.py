"""Tells a separate question or request after a yes from one that reopens the read-back."""

from collections.abc import Sequence

from recourse.understanding.agreement.notation import anywhere, phrase
from recourse.understanding.agreement.vocabulary import DOUBTS, Act
from recourse.understanding.values.vocabulary import words

_ASKING = (
    "[(can|could|will|would) (you|i|we)|[also] i (want|need|would like) [you] [to]"
    "|i also (want|need) [to]] [please] [also]"
)
_PAPERS = """(
    card|label|confirmation|email|text|sms|reference|receipt|copy|number|updates|update|statement
        |balance
    |status|replacement card
)"""
_AFTERMATH = """(
    refund|refunded|money|credit|credited|card|label|confirmation|email|text|reference|receipt
        |number
    |hear|call|contact|long|happen|happens|next|fee|cost|free|pay|postage|shipping|ship|arrive
    |pack|box|post|courier|collect|pick|drop|track|status|balance|anything|else|police|account|score
    |interest|days|merchant|notified|replacement
)"""
_ANY = "/(?:[^ ,?]+ ){0,12}?/"

_INVERTED = """(
    (will|would|does|is|are|am) (i|you|it|they|there|the|my|that|this|someone|anyone)
    | do (i|you|they|we)
)"""
_WONDERING = "([(can|could) you] (tell me|let me know)|do you know|i (want|would like) to know)"
_ASSUMING = (
    "(i|it|that|you|(the|my) (money|refund)) [will|should] (get|have|receive|be|come|comes"
    "|means|send)"
)
# A transcriber drops question marks, which leaves a "so" or a tag to show the question.
_TAGGED = r"/(?:(?<=so )|(?=.*(?:\? |(?:right|correct) (?:, )?)$))/"

_LEAD_IN = phrase(
    "{(also|by the way|btw|one more thing|[a] quick question|out of interest|unrelated"
    "|while (i have got you|i have you|i am here)) [,]}"
)
_QUESTION = phrase(f"""
    {_WONDERING} (when|where|how|what happens)
    | (
        (when|where) (will|would|do|does|can|should|shall|is (my|the))
        | how (long|soon|quickly|fast|many days|(do|will|can|should) (i|you)) | by when
        | what (happens|now|next|is next|else|(do|should) i (do|need)|will happen|is my)
    )
    | (what|how much|{_INVERTED}|can i (still|keep using)) {_ANY} {_AFTERMATH}
    | where (has|have|are) (my|the) | how (did|could) (they|someone|somebody|anyone|this)
    | should i {_ANY} (police|too|as well)
    | who (will|do i|should i) | [is there|do you have] any (news|update|updates|word)
    | {_TAGGED} {_ASSUMING} {_ANY} {_AFTERMATH}
""")
_ANY_QUESTION = phrase(f"""
    (what|when|where|how|who|{_INVERTED}|(can|could|should) i|did (i|it|they)) /[^,?]*(?:[,?] )*$/
    | (i|we|you|it|they) /(?:[^ ,?]+ ){{3,}}\\? (?:, )?$/
""")
# Speech runs on: "yes and I have the receipt here where do I send it".
_AND_I = phrase("/(?:(?<=and )|(?<=, ))/ ((i|we) (have|am|are|get)|once (you|it|they))")
# These doubt nothing in "how many days must I wait" or "what do I actually get".
_OF_A_QUESTION = anywhere(
    "/(?<=i )/ actually | /(?:(?<=must )|(?<=i )|(?<=to ))/ wait"
    "| /(?:(?<=days )|(?<=weeks ))/ (till|until)"
)
_REQUEST = phrase(f"""{_ASKING} (
    (send|email|text|give|get|have|order|tell|check) [me] [a|an|the|my] [new|case|return
        |dispute] {_PAPERS}
    | (a|an|the|my) [new|case|return] {_PAPERS} | (email|text|call|notify|update) me
    | keep me (posted|updated|informed)
    | let me know | (speak|talk) (to|with) (a|an|someone|somebody) | (transfer|connect) me
    | put me through
)""")
_CARD_BLOCK = phrase(
    f"{_ASKING} (block|freeze|lock|cancel|replace) (my|the|that|this) [debit|credit] card"
)
_FURTHER_ACT = phrase(f"""
    {_ASKING} (dispute|report|file|return|exchange|block|freeze|send back) (my|the|that|a|another
        |<name>)
    | (what|how) about (the|my|<name>) | there (is|was) [also] (a|another|one more)
    | i [also] (have|see) (a|another|one more)
    | i [also] (do|did) not (recognise|recognize|make) the
""")
_ADDING = anywhere("too|also|either|as well|another|one more|and")
# "The large is too big" adds nothing: it objects.
_ADDED_THING = phrase(f"(the|<name>) {_ANY} (/(?<!is )(?<!are )/ too|as well|either)")

# Questions about what follows use these words innocently.
_INNOCENT = words("when next soon tomorrow after once again all till until")
_WHEN_ADDING = words("other another second")
_DOUBTS = words(DOUBTS) - _INNOCENT - _WHEN_ADDING
_REOPENS = anywhere(
    "|".join(doubt.replace("_", " ") for doubt in sorted(_DOUBTS))
    + """| /(?<!how long )/ (till|until) | (that|it) again | which | you hear
    | (cancel|withdraw|stop|keep) (it|that|this|/(?=[,?]|$)/)
    | (change|make) (it|that)
    | (do|will|must) not (file|do|want|block|return|cancel|go|submit)
    | (for|in|as) [a|an] (size|exchange)
    | /^(?:and )?/ (when|after|once) (i|we|it|they|you|he|she|the|my)
        /(?!.*(?:what|how|where|will|do|\\?) )/
    | (when|after|once) (i|my) (check|ask|confirm|speak|talk|decide|have|am|wife|husband|partner)
    | [not] (right|correct|wrong) (card|one|amount|charge|number)
    | i (do|did) not (understand|know|hear|catch)
    | i (do recognise|do recognize|recognise|recognize|remember|made) | take (that|it) back"""
)
_ANOTHER = anywhere("|".join(sorted(_WHEN_ADDING)))


def is_separate(line: str, start: int, act: Act, questions: Sequence[str] = ()) -> bool:
    """Whether the line from `start` on leaves the yes before it standing."""
    adding = _ADDING.search(line, max(0, start - len("and also , ")))
    lead_in = found[0] if (found := _LEAD_IN.match(line, start)) else ""
    start += len(lead_in)
    is_known = any(line[start:] in asked for asked in questions)
    rest = _OF_A_QUESTION.sub("", line[start:]) if is_known else line[start:]
    if _REOPENS.search(rest) or (_ANOTHER.search(rest) and not adding):
        return False
    if _QUESTION.match(line, start) or _REQUEST.match(line, start):
        return True
    # Any other subject takes both keys: the reader's question, and a "by the way" or one's grammar.
    is_set_apart = lead_in or _ANY_QUESTION.match(line, start) or _AND_I.match(line, start)
    if is_set_apart and is_known:
        return True
    if act != "block" and _CARD_BLOCK.match(line, start):
        return True
    return bool(adding and (_FURTHER_ACT.match(line, start) or _ADDED_THING.match(line, start)))

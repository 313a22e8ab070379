"""Why a caller disputes a charge, from their own words."""

from __future__ import annotations

from lib.records import DisputeReason
from recourse.understanding.resolving.words import pattern

_NOT = r"(?:never|not|didnt|dont|havent|hasnt|hadnt|wasnt|werent|isnt|doesnt|cant|cannot|no)"
_TAKEN = r"(?:charg|bill|debit|deduct|pa[iy]|tak|took|swip|process|went|go|c[ao]me|show|appear)\w*"
_SOON = r"(?: [^ .!?]+){0,3}?"

# The more specific reason comes first: "I didn't make the second one, I was charged twice".
_REASONS: dict[DisputeReason, str] = {
    "duplicate": rf"""
        duplicat\w*|doubled?[ -]{_TAKEN}|double (?:transaction|entry)|doubled|^twice|
        (?:{_TAKEN}|_|there|statement|listed|same \w+)(?: (?!i )[^ .!?]+){{0,7}}?
        [ ](?:twice|[23] ?(?:times?|x)|x ?[23]|thrice|double(?! [a-z]))|
        2 (?:identical|of the same|same)|
        same (?:charge|payment|amount|thing){_SOON} again|only (?:\w+ ){{1,3}}once|
        same \W?[\d.,]+{_SOON} twice|again for the same|repeat(?:ed)? (?:charge|payment)|
        both (?:\w+ )?(?:went|gone|came) (?:through|out)|
        2 (?:_ )?(?:charges|payments).{{0,40}} only (?:\w+ )?(?:one|1)|
        (?:one|1) \w+,? (?:but |and )?2 (?:charges|payments|debits)|
        2 (?:_ )?(?:charges|payments){_SOON} (?:same|for (?:one|1|a single))
    """,
    "refund_not_received": rf"""
        (?:refund|money back|reimbursement)(?: (?!i |because)[^ !?]*\w){{0,10}}? {_NOT}{_SOON}
        [ ](?:c[ao]me|arriv|show|appear|receiv|credit|post|land|process|issu|t?here|been|paid)\w*|
        {_NOT} (?:\w+ )?(?:got|get|gotten|receiv\w+|seen?|had|g[ai]ven?|issued?|sent){_SOON}
        [ ](?:refund|refunded|money back)|
        {_NOT} (?:been |yet )?(?:refunded|reimbursed|credited)|
        (?:never|didnt) refund|no refund|(?:promised|owed?s?|waiting (?:for|on)){_SOON} refund|
        refund (?:is )?(?:still )?(?:missing|outstanding|overdue)|missing refund|
        (?:said|told me) (?:they would|theyd|they will) (?:refund|(?:give|pay|send){_SOON} back)|
        where(?: is|s) (?:my|the) refund|{_NOT} (?:g[ai]ve|pay|paid|send|sent)n? (?:me )?back|
        (?:i returned|sent (?:\w+ ){{1,3}}back)\b.{{0,80}}
        [ ](?:out of pocket|nothing|no money|still waiting|my money)
    """,
    "cancelled": r"""
        cancell?ed(?! (?:my|the|that) (?:\w+ )?card)|cancell?ation|unsubscribed|
        (?:ended|stopped|closed|terminated|quit) (?:my|the|that) (?:\w+ )?
        (?:subscription|membership|plan|contract|trial)|
        (?:subscription|membership|plan|contract) (?:\w+ )?(?:ended|expired|finished|stopped)|
        i(?:ve| have| had)? (?:already (?:cancel|stop|close|finish)\w*|(?:stopped|quit|left)
        [ ](?:the )?(?:_|there|them|it|that))|i cancel (?:it|the|my|this|_)|
        (?:no longer|not) (?:a member|subscribed?)|(?:gave|given|handed in)(?: \S+){{0,3}} notice|
        (?:told|asked)(?: \S+){{0,3}} to (?:stop|cancel|end|close)|closed my account|
        (?:still|keeps?|kept) (?:on )?(?:charg|bill|tak|debit)\w* (?:me|money|my)
    """,
    "wrong_amount": rf"""
        over[ -]?(?:charg|bill)\w*|(?:wrong|incorrect|different|higher) (?:amount|price|total|sum)|
        (?:amount|price|total){_SOON} (?:wrong|incorrect|off|not right|not correct|isnt right)|
        too (?:much|high)|more than (?:i|it|the|what|we|they|agreed|expected)|
        (?:should|must|supposed to|meant to)(?: only)? (?:have been|be|have cost|cost|have paid)
        (?: only| just| about)? \W?(?:rs\W{{0,2}})?\d+|shouldve been|
        (?:receipt|bill|invoice|menu|slip|check) (?:says|said|shows|was only|was for)|
        (?:only|just) (?:spent|agreed to|paid|owed?) \W?\d+|(?:agreed|quoted){_SOON} \W?\d+|
        (?:(?:bill|price|total) (?:was|came to)|(?:bought|ordered)\b.{{0,30}} for) \W?\d.{{0,40}}
        [ ](?:charged|took|billed)(?: me)? \W?\d+|
        (?:correct|right|actual) (?:amount|price) (?:is|was)|
        (?:bill|price|total) was \W?\d.{{0,20}} not \W?\d+|instead of \W?\d+|{_TAKEN}{_SOON} extra|
        added{_SOON} (?:\W?\d+|tip|gratuity|service charge|surcharge)
    """,
    "not_received": rf"""
        {_NOT} (?:\w+ ){{0,2}}(?:arriv\w+|deliver\w*|(?:show|turn)\w* up|dispens\w+|shipped)|
        {_NOT} (?:\w+ )?(?:receiv\w+|got|get|gotten)\b
        (?!{_SOON} (?:otp|code|text|sms|alert|notification|receipt|email|money|why|this charge))|
        (?:_|they) (?:\w+ )?{_NOT} (?:sent|send|provided?|supplied|fitted|installed|did the)|
        went (?:bust|bankrupt|out of business)|{_NOT} c[ao]me|
        nothing (?:\w+ )?(?:came|arrived|delivered|turned up)|lost in the post|
        (?:got|received) nothing|no (?:delivery|cash came)|still waiting (?:for|on) (?:my|the)
    """,
    "not_made": rf"""
        (?:{_NOT}|dont think i) (?:ever |even )?(?:ma[kd]e|buy|bought|authori[sz]ed?|approved?|
        order(?:ed)?|purchased?|sign(?:ed)? up|subscribed?|eat|eaten|ate|shop(?:ped)?|spen[dt]|
        book(?:ed)?|used?|visit(?:ed)?|pay|paid|do(?:ing)? (?:it|this|that)|done|go (?:to|there)|
        went|flew|stayed|been (?:to|there|in)|take|took|placed|
        place (?:\w+ ){{1,2}}order)(?! sense)|
        (?:not|wasnt|isnt|arent|werent|(?:neither|none|dont think) (?:\w+ ){{1,4}})[ ]?
        (?:made |done )?(?:by |from )?(?:me|mine)|(?:wasnt|not) (?:even )?there|
        (?:not|isnt|wasnt) my (?:charge|payment|transaction|purchase)|unauthori[sz]ed|fraud\w*|
        stole\w*|cloned|hacked|without (?:my (?:permission|consent|knowledge)|asking|telling me)|
        some(?:one|body|1)(?: else| has| is| been| must have){{0,3}}
        [ ](?:us|took|tak|charg|made|spen|bought|paid)\w*
    """,
    "not_recognised": rf"""
        {_NOT} (?:\w+ )?(?:recogni[sz]e\w*|reconi[sz]e|remember|recall|heard of|familiar)|
        (?:dont|do not|no) (?:know|idea|clue) (?:wh?at|who|where)|cant place|ring a bell|
        (?:dont|do not) know (?:this|that|them|(?:the )?_)|
        who (?:\w+ ){{0,2}}(?:is|are) (?:this )?_|
        unrecogni[sz]ed|unfamiliar|suspicious|
        (?:unknown|strange|weird|odd|myster\w+) (?:_ )?(?:charge|payment|transaction|debit)s?
    """,
    "other": r"""
        not as (?:described|advertised)|faulty|defective|damaged|broken|counterfeit|
        wrong (?:item|product|size|thing)|paid (?:\w+ ){0,2}cash|poor quality|
        (?:food|meal|service|room|quality|product|work) (?:was|is) (?:\w+ )?
        (?:terrible|awful|bad|cold|filthy|dirty|poor|disgusting|rubbish)|fake
    """,
}
_PATTERNS = {reason: pattern(source) for reason, source in _REASONS.items()}
_DENIED = pattern(r"""
    (?:not|wasnt|isnt|never|didnt|havent) (?:a |been |get )?
    (?:duplicate|charged twice|cancell?ed|overcharged|fraud|stolen|too much)|
    (?:wasnt|not) me who cancell?ed|
    (?:remember|recall) (?:the (?:name|date|amount|exact)|which)|
    (?:call|rang|phon|email|ask|told|contact|tried|wr[io]t|complain)\w*(?: (?!charg|bill)\w+){0,3}
    [ ](?:twice|\d times)
""")

DISOWNED: tuple[DisputeReason, ...] = ("not_made", "not_recognised")


def dispute_reason(plain: str) -> DisputeReason | None:
    """The reason given in folded text whose numbers are digits."""
    claimed = _DENIED.sub("", plain)
    return next((reason for reason, found in _PATTERNS.items() if found.search(claimed)), None)

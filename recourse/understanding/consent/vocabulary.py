"""All that a yes may be made of, besides the read-back's own details.

It is closed on purpose. A word that is missing costs the caller one more question; a word too
many could file what they did not mean. Phrases are in the notation of `notation.py`.
"""

from dataclasses import dataclass

from recourse.understanding.consent.acts import Act
from recourse.understanding.values.vocabulary import words

# These agree, but also open a change of subject: "OK, what about the other one?"
ASSENTING = words("""
    ok alright fine good great perfect lovely excellent brilliant wonderful awesome fantastic cool
    nice ideal super grand splendid amazing acceptable terrific right deal y mhm 👌
""")
AFFIRMING = words("""
    yes correct true accurate affirmative exactly precisely absolutely definitely certainly sure
    indeed totally positive agree agreed confirm confirmed confirming approve approved accept
    accepted consent proceed submit valid 👍 ✅ ✔ ☑
""")
AFFIRMING_PHRASES = """
    go [right] ahead | go a head | go for it | go on then | carry on then
    | (do|get) (it|that|this|so|the needful) [done|sorted] | please do | make it so
    | (put|push|send) (it|that|this) (through|in) | get on with it | by all means | of course
    | (that|this|it) (works|will work|would work|will do|checks out|suits me) [for (me|us)]
    | works for (me|us) | suits me | (that|this) is (it|the one|the plan) | spot on
    | you (bet|betcha|[have] got it|nailed it) | um huh | mm (hmm|hm) | sure thing
    | (sounds|is) like a plan | (a|one|1) hundred percent | 100 percent | roger that
    | (that|this|it) is [exactly|just] what i (want|wanted|need|meant|said|asked for|would like)
    | (that|this|it) is (a fact|the (truth|case)|how it is)
    | i would [really] (like|love|appreciate) (that|this|it)
    | you have my (consent|permission|approval) | make it /(?=, |please |thank|$)/
"""
# Each of these agrees word by word, and as a whole declines or asks for time.
DECLINING_PHRASES = """
    /^(?:(?:um|well|,) )*/ ((it|everything) is [all] (ok|fine|good|alright)|i am (ok|fine|good)
        |that is (ok|alright|all right)|all good) /(?:(?:,|thanks|thank you) )*$/
    | (need|want|have|like) to (confirm|be sure) | you (said|say) | /(?:^|, )/ say
    | i (will|can) (sort|fix|do|take care) | is (that|this|it) (right|correct|ok|true)
    | /^(?!.*yes )/ /.*/ (that is all|bye|goodbye)
"""

COURTEOUS_PHRASES = """
    (no|not a) (problem|problems|worries|doubt|objection|objections|changes) | why not
    | without [a] (doubt|question) | nothing (else|to (add|change))
    | (for|to|by|with|from) (me|us) | let us | right (now|away) | straight away | at once
    | as soon as (possible|you can) | [but] (hurry [up]|be quick|make it quick)
    | if you (would|could|can|please|(do|would) not mind) | if (possible|that is ok)
    | have a (good|nice|great|lovely) (day|one|evening|night|weekend) | good (bye|night)
    | [as|like] i [have] [already|just] (said|told you) | for the (last|second|third) time
    | for (god's|gods|goodness|heaven's) sake | in that case | there (we|you) go
    | (that|this) is (all|everything) [i need] /(?=, |thank|$)/
    | sorry /(?=(?:, )?yes )/ | never again
    | (i am|i will) never (shopping|shop|buying|buy|ordering|order) [here|there|from you] again
    | sorry (for|about) (the|my) (trouble|confusion|bother|english) | i understand
    | (that|this) [one] (too|as well|also) | same (deal|again) | take care of (it|that|this)
    | what you [just] (said|read) | with pleasure | a (bunch|million)
    | i [have] (decided|made up my mind) /(?=, |$)/ | (sort|get) (it|this|that) (out|sorted)
"""
EMPTY = words("""
    i you we it that this these those them they there the a an my your our one ones thing
    is are was were am be been being would will can could may should shall do does have has
    to for of with at on in from as and so then now just really very quite all also too still
    want wanted need like love say says answer response final statement information info details
    everything same sounds sound seems seem looks look get got go going try about here
    absolute definite exact big firm clear vote choice
    completely entirely perfectly fully obviously clearly surely honestly seriously truly most
    please kindly thanks thank ty thanx cheers ta appreciate appreciated much lot many ever help
    helpful kind happy glad grateful quickly quick asap immediately urgently urgent today again
    sir madam maam mate dear man buddy friend ji bro boss love um well hey hell heck damn bloody ugh
    si oui ja da haan gracias merci danke anyway already finally because since bye goodbye
    idea request size colour color order number
    dollar dollars bucks pound pounds quid rupee rupees euro euros cents pence <name> 🙏 🙂 😊 😀
""")


@dataclass(frozen=True)
class Talk:
    """What may be said of one act.

    `opposed` names what the act goes against: to approve "the payment" is not to dispute it.
    `grounds` are phrases that restate the claim, and the only place for a "not".
    """

    verbs: frozenset[str]
    nouns: frozenset[str]
    opposed: frozenset[str] = frozenset()
    grounds: str = "/(?!)/"
    orders: str = "/(?!)/"


_EVEN = "{even|ever|really|definitely|certainly|still|actually|honestly}"
_I_DID_NOT = f"[i|we] {_EVEN} (never|(did|have|had|would) (not|never)) {_EVEN}"
_ANYTHING = "{anything|any|such|there|before|either|at all|in my life|of them}"
_NOT_THEIRS = f"""
    {_I_DID_NOT} (make|made|buy|bought|order|ordered|do|did|done|use|used|shop|shopped|been|go|went
        |pay|paid|spend|spent|heard|(sign|signed) up|/(?:authori|recogni)[sz]ed? /)
        /(?!you )/ {_ANYTHING}
    | [i|we] {_EVEN} do not {_EVEN} (know (who|what|them|it|this|that)|/recogni[sz]e /|remember)
        {_ANYTHING}
    | not {_EVEN} (me|mine|ours|my|/authori[sz]ed /) {_ANYTHING}
    | no (idea|clue) (what|who [did|made]) | fraud | fraudulent | scam | /unauthori[sz]ed /
    | (someone|somebody) [else] [has|must have] (used|stole|stolen|took|taken|has|is using)
    | stolen | lost | missing | compromised | cloned | can not find
"""
_WRONGED = f"""
    (charged|billed) [me] (twice|double|too much) | double charged | overcharged [me] | duplicate
    | (never|(did|has|have) not) {_EVEN} (arrive|arrived|come|came|receive|received|(get|got) my)
    | (i|we) [had] [already] (cancelled|canceled) | (amount|price) (is|was) wrong
    | ripped me off | scammed [me] | my money back | looked into | investigated
"""
_UNWANTED = """
    (does|do|did) not (fit|work|suit) [me] | (do|did) not (like|want|need) (it|them) /(?!to )/
    | [way|far|much] too (big|small|large|tight|loose|long|short)
    | broken | damaged | faulty | defective | torn | cracked | broke
"""
_SETTLED = """
    (it|that) (is|was) (me|mine) [after all] | i [do] (/recogni[sz]e /|remember) | i made it
    | i [have] changed my mind | [they] [have] refunded [me] | arrived | turned up | resolved
    | my mistake
"""
_KEEPING = "i (am keeping|will keep|want to keep|[have] decided to keep) (it|them)"
_STARTING = "set (it|that|this) up | get (it|that|this) (started|going)"
_UNDOING = words("withdraw withdrawn cancel cancelled drop close retract remove scrap undo")
_CALLING_OFF = "call it off | take it back | get rid of it"
_OPENING = "request start file open book arrange process"

TALK: dict[Act, Talk] = {
    "file": Talk(
        words("file filed filing dispute disputed report raise lodge log record register open flag")
        | words("start process challenge contest investigate"),
        words("claim case complaint card"),
        opposed=words("charge payment transaction purchase"),
        grounds=f"{_NOT_THEIRS}|{_WRONGED}",
        orders=_STARTING,
    ),
    "block": Talk(
        words("block blocked freeze frozen lock locked deactivate disable close"),
        words("wallet purse"),
        opposed=words("card"),
        grounds=_NOT_THEIRS,
        orders="(cancel|stop|kill) (the|my|that) card | shut it down",
    ),
    "withdraw": Talk(
        _UNDOING,
        words("withdrawal cancellation charge"),
        opposed=words("dispute claim case"),
        grounds=_SETTLED,
        orders=_CALLING_OFF,
    ),
    "cancel": Talk(
        _UNDOING,
        words("withdrawal cancellation item"),
        opposed=words("return exchange"),
        grounds=f"{_SETTLED}|{_KEEPING}",
        orders=_CALLING_OFF,
    ),
    "return": Talk(
        words(f"return returned returning {_OPENING}"),
        words("refund item pair"),
        grounds=f"{_UNWANTED} | my money back | refund me",
        orders=f"{_STARTING} | (send|take) (it|them) back",
    ),
    "exchange": Talk(
        words(f"exchange exchanged swap switch change replace {_OPENING}"),
        words("replacement item pair new"),
        grounds=_UNWANTED,
        orders=_STARTING,
    ),
    # The actions check that a resolution named here is the one that was read back.
    "change": Talk(
        words("change changed switch swap update amend"),
        words("return refund exchange replacement item pair instead"),
        grounds=f"{_UNWANTED} | my money back",
        orders="make (it|the change|that change)",
    ),
}

# A merchant or a product may have any of these in its name. That makes none of them harmless.
NEVER = words("""
    no not never nothing none if unless but except or only other another different wrong instead
    rather wait hold stop later first before after maybe me mine keep leave cancel half
""")
SIZES = {"xs": "extra small", "s": "small", "m": "medium", "l": "large", "xl": "extra large"}

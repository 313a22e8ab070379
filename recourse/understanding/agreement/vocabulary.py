"""All that a yes may be made of, besides the read-back's own details.

It is closed on purpose. A word that is missing costs the caller one more question; a word too
many could file what they did not mean. Phrases are in the notation of `notation.py`.
Plain classes of words, such as terms of address, are in `data/names/agreement.txt`.
"""

from dataclasses import dataclass, replace
from typing import Literal

from recourse.understanding.values.vocabulary import words

# To "withdraw" is said of a dispute, and to "cancel" of a return.
Act = Literal[
    "file",
    "block",
    "withdraw",
    "cancel",
    "return",
    "exchange",
    "change",
    "freeze",
    "unfreeze",
    "replace",
    "credit",
]

# Any of these in what follows a yes reopens it.
DOUBTS = """
    if unless provided providing assuming supposing as_long so_long condition only until till once
    when whenever after before first but though although however except or otherwise instead rather
    actually wait hold hang pause stop later tomorrow next soon yet eventually someday minute moment
    second sec maybe perhaps probably possibly might guess suppose think thought unsure sure mind
    whatever kidding joking joke sarcasm jk lol haha dreams mean meant sorry oops no nevermind hmm
    scratch forget leave skip undo abort wrong incorrect mistake opposite different other another
    both all half part repeat again say said pardon
"""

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
    go [right|on] ahead | go a head | go for it | go on then | carry on then
    | (do|get) (it|that|this|so|the needful) [done|sorted] | please do | make it so
    | /^/ do [,] please
    | get on with it | by all means | of course | off course
    | (that|this|it) (works|will work|would work|will do [nicely|the trick|the job]|checks out
        |suits (me|us)) [for (me|us)]
    | works for (me|us) | suits me | (that|this) is (it|the one|the plan) | spot on
    | that is right /(?!(?:now|away|here) )/
    | you (bet|betcha|[have] got it|nailed it) | um huh | mm (hmm|hm) | sure thing
    | (sounds|is) like a plan | (a|one|1) hundred percent | 100 percent | roger that
    | (that|this|it) is [exactly|just] what i (want|wanted|need|meant|said|asked for|would like)
    | (that|this|it) is (a fact|the (truth|case)|how it is)
    | i would [really] (like|love|appreciate) (that|this|it)
    | you have my (consent|permission|approval|blessing) | make it /(?=, |please |thank|$)/
    | (that|this) will do it
    | [i would be [ever] [so|most|much|very] (grateful|obliged|delighted|glad|thankful)]
        /(?:^|(?<=grateful )|(?<=obliged )|(?<=delighted )|(?<=glad )|(?<=thankful ))/
        if you (would|could) [be so (kind|good)|be good enough] /(?=, |please |thank|$)/
    | (that|this|it) would be [ever so|very|most|so|really] (kind|helpful|a [big|great] help)
    | i would be [ever] [so|most|much|very] (grateful|obliged) /(?=, |thank|$)/
    | (that|this) is [exactly|just] what (i am|we are) (after|asking for|calling for|looking for)
    | i (suppose|guess|think) (you|we) (would|had) (better|best) /(?=, )/
"""
# "Run it by me", "send it again" and "I will send it" give no order.
_NOT_BY_THEM = "/(?<!i will )(?<!we will )(?<!i can )(?<!we can )(?<!i )(?<!we )/"
_NO_FURTHER = "/(?!(?:by|to|again|with|from|in|on|there|here) )/"
SUBMITTING = f"""{_NOT_BY_THEM} (
    (put|push|send|run|bang|whack|pop|bung|shoot|stick|chuck|slap) (it|that|this) (through|in)
    | (fire|shoot) (it|that|this) (off|over) | (run|finalize|finalise|action) (it|that|this)
    | lock it in | run with it | wrap it up | get (it|that|this) (moving|rolling)
) {_NO_FURTHER}"""
# Where a return is being cancelled, this may be said of the parcel.
SENDING = f"""
    {_NOT_BY_THEM} (send|ship) (it|that|this|them) [off|over|along|on] /(?!back )/ {_NO_FURTHER}
"""
# Each of these agrees word by word, and as a whole declines or asks for time.
DECLINING_PHRASES = """
    /^(?:(?:um|well|,) )*/ ((it|everything) is [all] (ok|fine|good|alright)|i am (ok|fine|good)
        |that is (ok|alright|all right)|all good) /(?:(?:,|thanks|thank you) )*$/
    | /^(?!.*(?:yes|go|do) )/ /.*/ (i am|we are|you are) (ok|fine|good|grand|alright|sweet)
    | /^/ yes right /(?:, )?$/ | (wow|yay) [,] (great|perfect|brilliant|wonderful) /(?:, )?$/
    | (need|want|have|like) to (confirm|be sure) | you (said|say) | /(?:^|, )/ say
    | i (will|can) (sort|fix|do|take care) | is (that|this|it) (right|correct|ok|true)
    | /^(?!.*yes )/ /.*/ (that is all|bye|goodbye|no (change|changes)|(thanks|thank you) anyway)
    | as (it is|they are|you were) | (would|to) say | /^/ yes right , | be right (there|back)
    | (say|start|send|read|go) /(?:[^ ,]+ ){0,3}/ again | still (here|there) | about (that|the) fee
    | mind again | no good to | this one will do
"""
# Whatever one is sorry or thankful for, it is not the filing. A doubt among the words stays one.
_ANY_WORD = "/(?!(?:{}) )[a-z]+ /".format("|".join([*DOUBTS.split(), "not", "my", "the"]))
APOLOGIES = f"""
    [i am] [so|very|terribly|awfully|really] (sorry|apologies|thanks|thank you) (for|about)
    [all] [the|my|your|that|this|being [so|such a|a]] [bad|poor] {_ANY_WORD}
    [you|you (about|around)] /(?=, |yes |thank|$)/
    | (forgive|excuse|pardon) (the|my) [bad|poor] {_ANY_WORD} /(?=, |$)/
    | sorry to (be [so|such a|a] {_ANY_WORD}|{_ANY_WORD} (you [about|around]|your time))
      /(?=, |yes |$)/
"""

COURTEOUS_PHRASES = """
    (no|not a) (problem|problems|worries|doubt|objection|objections|changes) | why not
    | without [a] (doubt|question) | nothing (else|to (add|change))
    | (for|to|by|with|from) (me|us) | let us | right (now|away) | straight away | at once
    | as soon as (possible|you can) | [but] (hurry [up]|be quick|make it quick)
    | if you (would|could|can|please|(do|would) not mind) | if (possible|that is ok)
    | if it is (no|not too much) (trouble|bother)
    | have a (good|nice|great|lovely) (day|one|evening|night|weekend) | good (bye|night)
    | [as|like] i [have] [already|just] (said|told you) | for the (last|second|third) time
    | for (god's|gods|goodness|heaven's) sake | in that case | there (we|you) go
    | (that|this) is (all|everything) [i need] /(?=, |thank|$)/
    | sorry /(?=(?:, )?yes )/ | never again
    | /(?:^|(?<=, )|(?<=yes )|(?<=you )|(?<=thanks ))/ my (friend|man|darling) /(?=, |$)/
    | (i am|i will) never (shopping|shop|buying|buy|ordering|order) [here|there|from you] again
    | sorry (for|about) (the|my) (trouble|confusion|bother|english) | i understand
    | /(?:(?<=that )|(?<=this )|(?<=one )|(?<=correct ))/ only /(?=, |please |$)/
    | take care of (it|that|this)
    | what you [just] (said|read) | with pleasure | a (bunch|million|1000000)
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
    sir madam maam dear ji bro um well hey hell heck damn bloody ugh
    si oui ja da haan gracias merci danke anyway already finally because since bye goodbye
    idea request size colour color order number
    dollar dollars bucks pound pounds quid rupee rupees euro euros cents pence <name> 🙏 🙂 😊 😀
""")


@dataclass(frozen=True)
class Talk:
    """What may be said of one act.

    `opposed` names what the act goes against: to approve "the payment" is not to dispute it.
    `grounds` are phrases that restate the claim, and the only place for a "not".
    `objections` are made of harmless words, and speak against the act. `things` name the act
    itself, as in "make the swap".
    """

    verbs: frozenset[str]
    nouns: frozenset[str]
    opposed: frozenset[str] = frozenset()
    grounds: str = "/(?!)/"
    orders: str = "/(?!)/"
    objections: str = "/(?!)/"
    things: str = "/(?!)/"

    @property
    def makings(self) -> str:
        """Orders that are made of the act's own verbs and names."""
        verb, thing = "|".join(sorted(self.verbs)), f"[the|a|an|this|that|my] ({self.things})"
        return f"""
            (make|do|place|raise|log|lodge|run|action|put in [for]|go with) [me] {thing} [request]
            | (put|send|push|get) {thing} (in|through|on|started|going|done|raised)
            | i (authorise|authorize|confirm|wish for) {thing} | i wish to ({verb})
            | ({verb}) (away|(it|that|them) (over|out|up) /(?=, |please |thank|$)/)
        """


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
    | stolen | lost | missing | compromised | cloned | can not find [it anywhere]
    | (none|neither) [of (them|those|these)] (is|are|was|were) (mine|me|ours)
    | nothing to do with (me|us) | neither of us (made|did|bought|ordered)
"""
_WRONGED = f"""
    (charged|billed|took|taken|paid) [me|us|it] (twice|double|2 times|too much) | duplicate
    | (double charged|overcharged|scammed) [me|us] | ripped (me|us) off
    | (never|(did|has|have) not) {_EVEN} (arrive|arrived|come|came|receive|received
        |(get|got) (my|our|it|them)|(show|showed|shown|turn|turned) up)
    | (i|we) [had] [already] (cancelled|canceled) [it] [(ages|weeks|months) ago]
    | (amount|price) (is|was) wrong | (my|our) money back | looked into | investigated
    | want it reversed | [it is|it was] (broken|faulty|defective|fake|not as described)
    | [i|we] [already] paid [in|by] cash | (no|never got (the|my|any)) (cash|money) [came out]
"""
# "Stop it" and "cancel it" may be said to us, so like any grounds they need a yes beside them.
_AT_RISK = """
    (i|we) (know|understand|realise|realize) [that] it (is permanent|can not be undone)
    | permanently | permanent | forever | for good |
    (stop|cancel) (it|that) | nicked | pinched | swiped | misplaced | (it is|it has) gone
    | left it (on|in|at) (the|a) (bus|train|taxi|cab|shop|store|atm|bar|pub|restaurant)
    | better safe than sorry | [better] to be (safe|on the safe side)
    | before (they|someone|anyone) (use|uses) it | do not want (anyone|anybody|them) using it
"""
_IN_HAND = """
    is in my (wallet|purse) | (i|still) (have|got) it /(?!lost )/ | still have | is [right] here
"""
# At an exchange, "the large is too big" may object to what is offered. "It" is what they have.
_OF_IT = "/(?:(?<=it )|(?<=they )|(?<=<name> )|(?<=yes )|(?<=, ))/ [is|was|are|were] [just]"
_ILL_FITTING = """
    ([way|far|much|a bit|a little] too|a (bit|little|tad)|runs|run)
    (big|small|large|tight|loose|long|short|snug|baggy) [on (me|him|her)]
"""
_UNWANTED = """
    (does|do|did) not (fit|work|suit) [me|him|her|us]
    | (does|do|did) not (like|want|need) (it|them) /(?!to )/ [anymore|any more]
    | [arrived|came] (broken|damaged|faulty|defective|torn|cracked|ripped|stained) | broke
    | (falling|fell) apart | stopped working
"""
_SECOND_THOUGHTS = "[i|we] [have] changed (my mind|our (mind|minds))"
_REMEDY = """
    /(?:(?<=refund )|(?<=return )|(?<=exchange )|(?<=swap ))/
        is (better|what (i|we) (want|wanted|need|would like|(am|are) after))
    | (i|we) would prefer /(?=(?:the |a |an )?(?:refund|return|exchange|swap) )/
"""
_MONEY_BACK = "[my|our] money back"
_SETTLED = f"""
    [turns out] (it|that) (is|was) (me|mine|us|ours) [after all|all along] | (i|we) (made|bought) it
    | (i|we) [do] (/recogni[sz]ed? /|remember|remembered) [what it (is|was)]
    | {_SECOND_THOUGHTS} | [they] [have] refunded [me|us] | arrived | (turned|showed) up
    | it came [this morning|yesterday] | resolved
    | (is|was|they|we|all) [have] [all] sorted
    | (my|our) (mistake|bad|fault|error) | silly me | false alarm | (worked|figured) it out
"""
_FAMILY = """(my|our) (
    husband|wife|partner|son|daughter|kid|kids|mum|mom|mother|dad|father|brother|sister|grandson
    |granddaughter|boyfriend|girlfriend|hubby|missus|other half
)"""
_EXPLAINED = f"""
    [turns out] (it|that) was {_FAMILY} [after all]
    | {_FAMILY} ((made|bought|ordered|did) it|used (my|the|our) card)
    | i forgot [about it|(i|we) (made|bought|ordered) it] | (it|that) is (legit|genuine)
    | (they|the (shop|store|merchant)) [have|has] (gave|given|paid) (me|us) [{_MONEY_BACK}|back]
    | (i|we) [have] (got|received) ((the|my|our|a) refund|{_MONEY_BACK})
    | do not need it (anymore|any more|now)
"""
_KEEPING = """
    ([i am|we are|he is|she is] (keeping|(hanging|holding) on to)
        | (i|we|he|she) (kept
            |(will|(want|wants|would like|[have|has] decided|(am|are|is) going) to)
                (keep|(hang|hold) on to))
    ) (it|them) [after all]
    | (it|they) (fits|fit|works|work) [fine] (now|after all) | grown on (me|us)
    | (i|we) keep (it|them) | [it is] a keeper | (it is|they are) staying | [i am] keeping
    | no need (to return|for the return) | not (sending (it|them) back|returning)
"""
_STARTING = "set (it|that|this) up | get (it|that|this) (started|going)"
_UNDOING = words(
    "withdraw withdrawn cancel cancelled canceled drop close retract remove scrap undo"
)
_UNDOING |= words("void ditch bin kill axe revoke rescind annul delete nix cancelling")
_UNDOING_THAT = "(undo|cancel|withdraw) (the|that|my) (cancel|cancellation|withdrawal)"
_ORDERING = "order (it|one|them|a) | cancel (the|my) order"
_NOT_NEEDED = """
    no need [for (it|that)] [now|anymore|any more] | no (return|dispute) needed
    | [i|we] (do not|no longer) (need|want|wish) (the|to) (dispute|return|refund) [it]
        [anymore|any more|now]
"""
_CALLING_OFF = "call (it|that) off | call off | take it (back|off) | get rid of it | pull it"
_CALLING_OFF += " | close it (out|down)"
_OPENING = "request start file open book booked arrange process initiate"
_SWAPPING = "(swap|switch|change) (it|them) (over|out) | make the (swap|switch)"

TALK: dict[Act, Talk] = {
    "file": Talk(
        words("file filed filing dispute disputed report raise lodge log record register open flag")
        | words("start process challenge contest investigate"),
        words("claim case complaint card"),
        opposed=words("charge payment transaction purchase"),
        grounds=f"{_NOT_THEIRS}|{_WRONGED}",
        orders=f"{_STARTING} | fight it | chase it [up] | look into it | write it up"
        " | claim it back",
        objections="(charge|payment|transaction|purchase) (is|was|looks) (correct|right)"
        " | (happy|no problem) with /(?!(?:that|this|it) (?:, |$))/ | i have no problem with",
        things="dispute|claim|chargeback|filing",
    ),
    "block": Talk(
        words("block blocked freeze frozen lock locked deactivate disable close suspend hotlist"),
        words("wallet purse"),
        opposed=words("card"),
        grounds=f"{_NOT_THEIRS}|{_AT_RISK}",
        orders="(cancel|stop|kill) (the|my|that) card | (shut|lock) it down | (kill|nuke) it [dead]"
        " | (shut|turn|switch|cut) it off | put a (stop|block|freeze) on",
        objections=f"{_IN_HAND} | for now",
        things="block|blocking|freeze",
    ),
    "withdraw": Talk(
        _UNDOING,
        words("withdrawal cancellation charge"),
        opposed=words("dispute claim case"),
        grounds=f"{_EXPLAINED}|{_SETTLED}|{_NOT_NEEDED}",
        orders=_CALLING_OFF,
        objections=f"/(?<!not )(?<!longer )/ (want|need|like) [to] dispute | {_UNDOING_THAT}",
        things="withdrawal|withdraw|cancellation",
    ),
    "cancel": Talk(
        _UNDOING,
        words("withdrawal cancellation item"),
        opposed=words("return exchange"),
        grounds=f"{_SETTLED}|{_KEEPING}|{_NOT_NEEDED}",
        orders=_CALLING_OFF,
        objections=f"/(?<!not )(?<!longer )/ (want|like) [to] (return|exchange) | {_ORDERING}"
        f" | {_UNDOING_THAT}",
        things="cancellation|cancel",
    ),
    "return": Talk(
        words(f"return returned returning {_OPENING}"),
        words("refund item pair"),
        grounds=f"{_UNWANTED}|{_ILL_FITTING}|{_REMEDY}|{_MONEY_BACK} | refund (me|us)"
        " | (is|are) (going back|no good) | it is not what (i|we) expected",
        orders=f"{_STARTING} | (send|take|ship|post|mail) (it|them) back | get rid of (it|them)"
        " | (send|take|ship|post|mail) back | back (it goes|they go)",
        objections=f"{_ORDERING} | (return|send) (it|them) [back] to (me|us) | one i (like|love)",
        things="return",
    ),
    "exchange": Talk(
        words(f"exchange exchanged swap swapped switch change replace trade {_OPENING}"),
        words("replacement item pair new"),
        grounds=f"{_UNWANTED}|{_OF_IT} {_ILL_FITTING}|{_REMEDY} | that (should|will) fit [better]",
        orders=f"{_STARTING}|{_SWAPPING}",
        objections=_ORDERING,
        things="exchange|exchanging|swap",
    ),
    "change": Talk(
        words("change changed switch switched swap update amend alter modify convert revise"),
        words("item pair instead"),
        grounds=f"{_UNWANTED}|{_OF_IT} {_ILL_FITTING}|{_REMEDY} | (my|our) money back",
        orders=f"{_SWAPPING} | make (it|the change|that change)",
        things="change|amendment|modification|switch",
    ),
}
TALK |= {
    "freeze": replace(
        TALK["block"],
        nouns=words("wallet purse temporarily temporary"),
        grounds="lost | missing | misplaced | mislaid | can not find [it anywhere] | to be safe"
        " | (until|till) i find it | while i look [for it] | just in case",
        orders="(turn|switch) it off | put a (stop|block|freeze|hold) on | pause it",
        objections=f"{_IN_HAND} | for good",
    ),
    "unfreeze": Talk(
        words("unfreeze unfrozen unblock unblocked unlock unlocked reactivate"),
        words("card"),
        grounds="[i|we] [have] found it | [it] (turned|showed) up | i (have|got) it [back]",
        orders="(turn|switch) it [back] on | lift (it|the freeze)",
    ),
    "replace": Talk(
        words("replace order request"),
        words("card replacement new"),
        orders="send [me] (a|the) (new (one|card)|replacement)",
    ),
    "credit": replace(
        TALK["return"],
        nouns=words("store credit voucher bonus item pair"),
        grounds=f"{_UNWANTED}|{_ILL_FITTING}",
    ),
}

# A merchant or a product may have any of these in its name. That makes none of them harmless.
NEVER = words("""
    no not never nothing none if unless but except or only other another different wrong instead
    rather wait hold stop later first before after maybe me mine keep leave cancel half
""")
# Another way to say a detail.
ALIKE = {"xs": "extra small", "s": "small", "m": "medium", "l": "large", "xl": "extra large"}
ALIKE |= {"return": "refund"}

"""What callers add to a yes that neither changes it nor hedges it: feelings, and small talk."""

from recourse.released.consent.acts import WORD

_OATH = "{bloody|damn|damned|absolute|absolutely|complete|completely|total|totally|just|so|really}"
_BAD = """(
    ridiculous|outrageous|disgraceful|disgusting|unacceptable|unbelievable|absurd|awful|terrible
    |useless|rubbish|garbage|junk|trash|nonsense|theft|robbery|daylight robbery|criminal|annoying
    |frustrating|urgent|stressful|worrying|upsetting|disappointing|thieves|crooks|scammers|cowboys
    |criminals|liars|frauds|(a|an) {bloody|damn|absolute|complete|total|real}
        (disgrace|scam|rip off|ripoff|nightmare|shambles|outrage|shame|pity|nuisance|pain|mess)
)"""
_FEELING = """(
    annoyed|angry|upset|furious|worried|livid|fuming|disgusted|disappointed|grateful|relieved
    |fed up|sick of (this|it|them)|done with (you|them|this (shop|store|bank|company))
)"""

# Sounds and oaths, which may stand anywhere, as a courtesy does.
EXCLAMATIONS = """
    ugh | argh | phew | jeez | geez | god | jesus [christ] | christ | my god | omg | ffs | gosh
    | look | listen | honestly | seriously | finally | at last | duh | dammit | goddammit
    | bloody [hell]
    | for (god's|gods|christ's|pete's|fuck's|goodness|heaven's) sake | for crying out loud
    | love | pet | darling | bro | boss | dude | pal | sweetheart | hun | sirji
    | si | oui | ja | da | haan | achha | gracias | merci | danke | grazie | por favor
    | thanks in advance | god bless [you]
    | i understand /(?=, )/ | (are you deaf|what do you think) ?
"""

REMARKS = f"""
    [(this|that|it) (is|was)|they are|what] {_OATH} {_BAD} | i am {_OATH} [very] {_FEELING}
    | (i am|i will) (never|not) [be] (shopping|buying|ordering|banking|going|shop|buy|order|bank|go)
        [anything] (here|there|from (you|them)|with (you|them)) [ever] (again|anymore|any more)
    | how hard (can it be|is (it|that)) [?] | is that so hard [?]
    | stop wasting my time | what are you waiting for [?] | i am not paying [for] (it|that|this)
    | i [have] [already] told you (twice|three times|enough)
    | no changes | nothing to (add|change) | i have (decided|made up my mind) /(?=, |$)/
    | never again | (about|high) time | get a move on | make it (quick|fast|snappy) | (fast|quick)
    | i (do not have|have not got) all day
    | how many [more] times [do i have to (say|tell you) [it]]
    | (you are|you have been|that (is|would be)) [very|so|most|really|ever so] (kind|helpful)
        [of you]
    | you are (a|an) (star|gem|angel|lifesaver|life saver) | [that is] [such] a [big] relief
    | i [really] (need|want) (that|the|my) money [back] | it is a lot of money [for me|to me]
    | (the sooner the better) | i (can|could) not afford (it|that|this)
    | if you (do|would) not mind | if it is (no|not too much) trouble | if you would be so kind
    | have a (good|nice|great|lovely) (day|one|evening|weekend)
    | sorry (for|about) (the|my) (trouble|confusion|bother|english|bad english|mix up|noise|delay)
    | i (will|can) (post|mail|ship|drop|pack|take) (it|them) [off|up|back]
        [to the post office] [today|tomorrow|(on|this) {WORD}]
    | i [still] have the (box|tags|receipt|packaging) | [and] (sort|fix) (it|this) [out]
"""

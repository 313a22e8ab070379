"""The ways to say yes and no to any question, and the courtesies that go with them."""

COURTESY = """
    , | please | kindly
    | [many] (thanks|thank you) [a lot|a million|[ever] so much|very much|again]
    | for (your|the) help
    | cheers | ta | sir | madam | mate | dear | man | buddy | my friend | ji | um | well | so | and
    | in that case | anyway | anyhow | in any case
    | then | now | right (now|away) | straight away | immediately | asap
    | as soon as (possible|you can)
    | at once | quickly | for me | i [really] appreciate (it|that) | much appreciated
    | no (problem|problems|worries|doubt [about it]|objection|objections) | not a problem | why not
    | 👍 | 🙏 | ✅ | 🙂 | 😊
"""

_VERY = """{
    absolutely | totally | completely | entirely | definitely | certainly | exactly | precisely
    | perfectly | quite | very [much] | so | really | truly | indeed | surely | clearly | obviously
    | most | all | also | actually | in fact | for sure | of course | 100 [percent] | just | fully
    | (a|one) hundred percent | positively | undoubtedly | without [a] doubt | strongly | hereby
    | wholeheartedly | factually | honestly | dead | still
}"""
_THAT = """(
    that [one] | this [one] | it | everything | all [of] (that|it|this)
    | what you [have] [just] (said|say|read)
    | (that|this|the|your|those|these|all [the]) (statement|information|info|details|answer|summary)
)"""
_IS = (
    f"({_VERY} (is|was|are|(would|will) {_VERY} be|sounds|looks|turns out to be"
    "|(seems|appears) [to be]))"
)
_TRUE = "(true|correct|right|accurate|affirmative|valid|factual|confirmed|agreed|spot on|positive)"
_GOOD = """(
    good|great|fine|ok|alright|all right|perfect|awesome|wonderful|lovely|excellent|brilliant
    |fantastic|acceptable|helpful|cool|nice|ideal|super|grand|marvellous|splendid|amazing|smashing
)"""
_EMPHATIC = (
    "{definite|big|firm|clear|resounding|solid|strong|hard|absolute|total|huge|emphatic|fat}"
)
_ANSWER = "(answer|response|reply|vote|choice|decision)"
_TO_THAT = "[(to|for|on|about|with) (that|this|it|your|the) [one|question]]"
_I_SAY = f"""(
    i {_VERY} [would|will|do|can|must|am going to|(want|would like|need) to] [have to] {_VERY}
        (say|vote|answer|choose|pick|go with) [that]
    | i [can] {_VERY} confirm [that]
    | i [have] [already|just] (said|told you) | i (mean|meant|am saying|am going with)
    | let us (say|go with)
    | (my|the) [final|correct] {_ANSWER} {_TO_THAT} {_IS} | i {_VERY} (know|believe|agree) [that]
    | i am {_VERY} (sure|certain|positive|confident) [that]
)"""
_AS_MY_ANSWER = f"[(is|as) my [final] {_ANSWER}|from me|(to|for|by|with) me] {_TO_THAT}"

# "It's fine" is also how people say "don't trouble yourself".
_NOT_DECLINING = (
    "/(?!right (?:now|away) |(?:it|everything) is (?:all )?(?:ok|fine|good|alright) "
    "|that is (?:ok|alright|all right) )/"
)

# The word itself, which no sentence about something else begins with.
YES = "[hell|heck|fuck|sorry [,]] yes"

AGREEMENT = f"""
    {_NOT_DECLINING} [{_I_SAY} [,]] (
        [{_THAT} {_IS}] {_VERY} [a|an] {_VERY} {_EMPHATIC} (yes|{_TRUE}) [statement|{_ANSWER}]
        | {_THAT} {_IS} {_VERY} (
            it | so | [a] fact | the ([very|same|exact] one|truth|case|idea|plan)
            | how it is | {_GOOD} | a (go|deal)
            | the (right|correct) (one|answer|charge|item|card)
            | what i (want|wanted|need|meant|said|asked for|would like|am (after|asking [for]))
            | [like] a (plan|{_GOOD} (idea|plan))
        )
        | you {_VERY} (are|would be|were) {_VERY} (right|correct|spot on)
    ) {_AS_MY_ANSWER}
    | i {_VERY} [do|can|(would|have to|must) /(?=agree )/] {_VERY}
        (agree|confirm|consent|approve|accept|concur|affirm) {_VERY}
        [[with|to|of] ([the truth of] {_THAT}|you)] /(?!is |was |are )/
    | i am {_VERY} (sure|certain|positive|in agreement|(happy|{_GOOD}) with (that|it|this))
    | (i give [you]|you have) my (consent|permission|approval|go ahead)
    | i ([would|do] {_VERY} (like|love|want)|would appreciate) (that|this|it)
    | you [have] (got|have) (it|that) [right|correct] | you (bet|betcha|nailed it|said it)
    | right you are
    | (sounds|looks|seems) {_VERY} ({_GOOD}|{_TRUE}|like a plan) [to me]
    | [{_THAT}] (works [for me]|checks out)
    | (fine|ok|good) (by|with) me | [it] (sure|certainly|definitely) is
    | {_VERY} (
        absolutely|definitely|certainly|exactly|precisely|indeed|totally|of course|for sure
        |sure [thing]|agree|confirm|approve|approved|accept|accepted|100 percent
        |(a|one) hundred percent|undoubtedly
    ) [so]
    | go [right] ahead | true that | {_THAT} {_IS} not (false|wrong|incorrect)
    | by all means | without [a] (doubt|question) | be my guest | make it so
    | roger [that] | please do | [all] is {_VERY} (correct|right|true)
    | i am agree [with (it|that|you)]
    | (damn|too|dead) right
"""

# Alone these agree, but they also open a change of subject: "OK, what about the other one?"
ASSENT = f"""
    /(?!all good )/ {_VERY} {_GOOD} | right /(?!now |away )/ | y | um huh | mhm | mm hmm
    | okey dokey | ok (doke|dokey|dokie) | very well | deal | that will do
    | 10 4 | ten four | i do | [{_THAT}] makes sense
"""

# These go with a yes, and are not one.
ECHO = f"""
    /(?!i (?:will|can) (?:sort|fix|take care) )/
        (i|it|you|that) (am|is|are|do|does|was|would|will|can|may|should|have)
    | that one | this one
    | is (ok|good|fine|(that|this) [one]) /(?=, |$)/
    | [the] same [one] | i want
    | obviously | clearly | naturally | go on | carry on
    | that is (them|the ones) | those [ones] | i do not mind
    | [as|like] i [have] [already|just] (said [so]|told you)
    | hmm /(?<=^hmm )/ | again | already | for the (last|second|third) time
    | [but] (hurry [up]|be quick [about it])
    | (that|it) is (ok|fine|alright|all right|[all] good) | all good | that is all | nothing else
    | bye | goodbye | damn it | i am {_VERY} (annoyed|angry|upset|furious|worried)
    | for (god's|goodness|heaven's) sake
    | i understand | understood | got it | if you (would|could) [please]
"""

_FALSE = "(false|wrong|incorrect|inaccurate|untrue|negative|invalid|mistaken)"
NO = f"""
    [{_I_SAY} [,]|i am afraid [that]] (
        [{_THAT} {_IS}] {_VERY} [a|an] {_EMPHATIC} ([hell|heck] no [way|chance]
            |{_FALSE}) [statement]
        | [({_THAT}|you) {_IS}] {_VERY} not {_VERY}
            ({_TRUE}|ok|it|so|the (case|[right] one)|what i (want|meant|said|asked for)
                |(that|this) [one]) [at all]
    ) {_AS_MY_ANSWER}
    | not (really|at all|now|yet|today|right now|for now|just yet|anymore|a chance) | n
    | never [mind] /(?=, |$)/ | nevermind
    | (absolutely|definitely|certainly|of course|better|[i would] rather|i would prefer) not
    | no need | i [do] (disagree|refuse|decline)
    | i do not (agree|consent|confirm|think so|want (that|this|it|to))
    | (forget [about]|leave|skip|scratch) (it|(that|this) one|that) | i [have] changed my mind
    | do not [do (it|that|this)|bother] /(?=, |please |$)/
"""
APOLOGY = "[i am] sorry | anyway | though | actually | wait | oops | hmm | ok"

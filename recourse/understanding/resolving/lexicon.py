"""Word lists: what is too ordinary to be a name, and what people call the same thing."""

from recourse.understanding.values.vocabulary import words


def _groups(text: str) -> dict[str, frozenset[str]]:
    alike: dict[str, frozenset[str]] = {}
    for group in map(words, text.split(",")):
        alike |= {word: alike.get(word, frozenset()) | group for word in group}
    return alike


# Words that carry no fact of their own, so a clause of these and a clue is only a pick.
FILLER = words("""
    a about actually again ah also am an and are around as at be but by can could do does er erm
    fine for from guess hello hey hi hm hmm i id ill im in is it its just like maybe me mean meant
    my nah no nope now of oh ok okay on one ones or please probably right said say so sorry sure
    thank thanks that thats the them then these think this those to too uh um wait was well were
    with yeah yep yes you yup
""")

CALENDAR = words("""
    january february march april may june july august september october november december jan feb
    mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday
    sunday today tonight tomorrow yesterday morning afternoon evening night midnight noon weekend
    day week fortnight month year hour minute ago am pm st nd rd th christmas easter diwali
""")

MONEY = words("""
    rupee rs inr dollar usd buck cent pound gbp quid pence euro eur yen jpy franc chf peso dirham
    aed rand zar cad aud sgd krona kronor kroner hundred thousand lakh crore million grand k
""")

CHARGE_WORDS = words("""
    charge payment transaction purchase debit bill subscription fee entry order membership txn
    deduction withdrawal booking renewal dispute case claim tab transfer
""")

ORDINARY = (
    FILLER
    | CALENDAR
    | MONEY
    | CHARGE_WORDS
    | words("""
    able above abroad absolutely accept accident account add additional address advance afraid
    after against agent agree ahead all allow almost alone along already alright altogether always
    amend amount angry annual another answer any anybody anymore anyone anything anyway anywhere
    app apparently appear approve approximately arent arrive ask asleep assistant ate authorise
    authorize automatic automatically available away awful back bad balance bank basically because
    been before being believe belong best better between big bigger biggest birthday bit bless
    block bloody bogus both bother bought box boyfriend branch bring broke broken brother business
    busy buy bye call came cancel canceled cancelled cannot cant card care cash certain certainly
    chance change chargeback cheap cheaper cheapest check checking cheers child choice choose clear
    clothes clue come company complain complaint completely confirm contact contactless contest
    continue correct cost couldnt country couple course credit currency current customer dad
    damage damn date daughter dear decide deduct defective definitely deliver delivery detail did
    didnt different direct dodgy doesnt doing done dont double down due dunno duplicate during
    each earlier earliest early eat either else email end enough entire error even ever every
    everything exact exactly except exception exchange expect expensive explain extra fact fair
    fake false family far fast fault faulty feel few fifth file final find first fit fix follow
    foreign forget forgot forward found fourth fraud fraudulent free freeze fresh friend full
    funny gave gear get gift girlfriend give given go going gone good goodbye got great had hadnt
    half hand happen happy has hasnt have havent he hear heard hell help her here hes high higher
    highest him his hit hold holiday home honestly hope hospital house how however huge human
    hurry husband idea identical if immediately important incorrect indeed information inspection
    instead international into investigate invoice isnt issue item itself ive keep kid kind kindly
    knew know label large larger largest last late later latest least leave left less let lets
    life line link list little live local log long longer look lose lost lot love low lower lowest
    lunch maam madam made mail main make man many mastercard match matter merchant message middle
    might
    mind mine miss mistake mom moment money monthly more most mother much multiple mum must myself
    mysterious mystery name near nearly need neither never new newer newest next nice nobody none
    nor normal normally not note nothing notice notification number odd off often old older oldest
    once online only open option original other otherwise our out outside over overcharge overseas
    own package paid parcel part partner past pay pending people perfect perhaps person personal
    phone pick piece pin place plus point possible post prefer present pretty previous price
    problem proceed process product promise put question quick quickly quite raise random rather
    read ready real really reason receipt receive recent recently recognise recognize record
    recurring reference refund regarding regular remember remove repeat replace replacement report
    request rest return reverse ridiculous roughly same savings saw scam second see seem seen sell
    seller send sent separate service set several shall she shes ship shop should shouldnt show
    side sign simply since single sir sister site size small smaller smallest some somebody
    someone something somewhere son soon sort sound speak specific spend spent spot start
    statement station status still stock stole stolen stop store straight strange stuff stupid
    submit such support suppose suspicious swap take taken talk tell terrible text than their
    there theres they theyre theyve thing third though thought through ticket till time told took
    top total totally town track travel trip trouble true try turn twice type unauthorised
    unauthorized under understand unexpected unfamiliar unknown unrecognised unrecognized until
    unusual unwanted up update upon urgent urgently us use usual usually vacation vendor verify
    version very via visa visit wallet want wasnt way we website wedding weird went werent weve
    what whatever whats when where whether which whichever while who whole whose why wife will
    wish withdraw within without wonder wont word work worry worth would wouldnt write wrong yet
    your youre yours
    """)
)

# What a statement adds around a merchant's name: processors, legal forms and web addresses.
DESCRIPTOR_NOISE = words("""
    sq tst pp pos sp zettle izettle sumup www com net org co uk inc ltd llc llp plc pvt gmbh corp
    the and of
""")

TRADES = _groups("""
    taxi cab cabs taxis ride rides, gym fitness, petrol fuel gas diesel fuels oil,
    restaurant diner bistro kitchen grill eatery dinner meal, cafe coffee roasters,
    chemist pharmacy drugstore, supermarket grocery groceries grocer grocers market foods,
    flight airline airlines airways air, hotel inn lodge motel resort, train rail railway,
    bookshop bookstore books, cinema movie movies cinemas, pub bar tavern, vet veterinary,
    dentist dental, florist flowers, bakery bakers, pizza pizzeria
""")

GOODS = _groups("""
    trousers pants chinos jeans slacks, sweater jumper pullover, jacket coat raincoat parka,
    blanket throw, bike bicycle, sneakers trainers shoes, shoes boots, mug cup, sofa couch,
    backpack rucksack bag, suitcase luggage, tee tshirt shirt, hoodie sweatshirt, tv television,
    phone smartphone mobile iphone, laptop computer, earbuds earphones headphones, hoover vacuum,
    bookshelf bookcase shelf, lamp light, hat cap beanie, rug carpet, pillow cushion,
    torch flashlight, glasses sunglasses shades, flask bottle, perfume fragrance cologne,
    grill barbecue bbq, purse handbag, fridge refrigerator, pan skillet, duvet comforter
""")

# A name's last word says what the thing is, unless it is one of these.
PACKAGING = words("set trio duo pair pack kit bundle collection machine maker pro max mini plus")

COLOURS = words("""
    black white red blue green yellow orange purple pink brown grey navy beige cream gold silver
    olive teal maroon burgundy charcoal tan khaki turquoise violet ivory lilac mustard coral
""")

MATERIALS = words("""
    cotton linen wool silk leather suede denim cashmere polyester nylon velvet plastic glass metal
    steel wood oak walnut bamboo ceramic rubber
""")

PARTS = words("""
    color fabric quality zip zipper sleeve handle lid screen seam strap button packaging courier
    postcode
""")

OPTION_LABELS = words("color size material style type length width capacity waist fit scent")

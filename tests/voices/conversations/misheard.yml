# Model-written. What a speech recogniser might make of a caller.
name-and-merchant-split:
  turns:
    - hi this is chi dinma oka for born third of november nineteen eighty four i didn't make the glow tech payment
    - yeah go ahead
  expect: {disputes: [T-OKA-4], write_turns: [2]}
irish-name-by-sound:
  turns:
    - my name is shivawn o sullivan date of birth fourteen twelve fifty eight
    - it's s i o b h a n o'sullivan
    - there's a charge from clancies garden center for forty seven eighty that i don't recognize
    - yes it is
  expect: {disputes: [T-OSU-2], write_turns: [4]}
sentence-over-three-turns:
  turns: [um i'm calling about a charge on my, uh it's matteo dela cruise, april ninth two thousand one, some it sneakers a hundred and forty dollars, mhm yes]
  expect: {disputes: [T-DEL-4], write_turns: [5]}
amount-outvotes-the-name:
  signed_in: C-NGU
  turns: [i want to this pute the june a per farm a see charge twenty three seventy five, that's correct]
  expect: {disputes: [T-NGU-3], write_turns: [2]}
yeah-no:
  signed_in: C-VEN
  turns: [i did not make the zippy grosser payment of eight ninety, yeah no the other one, yes that one]
  expect: {disputes: [T-VEN-3], write_turns: [3]}
double-four:
  signed_in: C-OKA
  turns: [i need to lock my cart i've lost it, the one ending double four one seven, yes please]
  expect: {card_blocks: [K-OKA-D], write_turns: [3]}
noise-at-the-read-back:
  signed_in: C-OKA
  turns: [i don't recognise fern leaf cafe from yesterday, the uh, thank you for watching, sorry yes file it]
  expect: {disputes: [T-OKA-1], write_turns: [4]}
locked-out-still-gets-the-desk:
  turns:
    - kartik venkatesan thirteenth of july nineteen eighty eight i didn't make the dosa junction charge
    - thirty first july eighty eight
    - the third of july nineteen eighty eight
    - july thirteenth nineteen eighty nine
    - thirtieth of june nineteen eighty eight
    - let me speak to someone
  expect: {desk: true, says: [too many], never_says: ["1,?460"]}
spelled-order-and-postcode:
  turns:
    - i'd like to return the cattle from order double you ess four eight two one three
    - l s six two q t
    - yes please
  expect: {returns: [[I-HAD-3, return, null]], write_turns: [3]}
genes-for-jeans:
  signed_in: S-KOB
  turns: [can i exchange the genes for a thirty four waste, yep that's it]
  expect: {returns: [[I-KOB-2, exchange, JEAN-IN-34]], write_turns: [2]}
two-items-together:
  signed_in: S-KOB
  turns: [i want to return the hoody and the head phones, no i'll keep the head phones, "yes"]
  expect: {returns: [[I-KOB-1, return, null]], write_turns: [3], says: [Headphones]}
rap-dress-in-plumb:
  signed_in: S-HAD
  turns: [could i get the rap dress in plumb instead, uh huh yes]
  expect: {returns: [[I-HAD-4, exchange, WRAP-PL-12]], write_turns: [2]}

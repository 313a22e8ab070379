# Model-written. Turns that mean something only beside the turn before.
contact-given-unprompted:
  signed_in: C-OKA
  turns: [speak to an agent, oh and my mobile is 07700 900777]
  expect: {desk: true, ends_saying: ["07700900777"]}
yes-takes-up-the-offer-of-an-exception:
  signed_in: S-HAD
  turns: [I want to return the blender, yes please]
  expect: {desk: true}
yes-after-a-filing-starts-no-block:
  signed_in: C-NGU
  turns: [I did not make the Juniper Pharmacy charge, "yes", "yes", "yes"]
  expect: {disputes: [T-NGU-3], write_turns: [2]}
missing-card-is-offered-a-block-before-any-filing:
  signed_in: C-WIS
  turns: [I want to dispute Marlowe Tyres. Whoever stole my wallet must have gone there., "no"]
  expect: {says: ['Shall I block it'], ends_saying: [Marlowe Tyres]}
a-name-given-alone-is-no-merchant:
  turns: [I want to dispute a charge, karthik venkatesan, 30 July 1988]
  expect: {ends_saying: [Which charge]}
one-answer-serves-every-item-named:
  signed_in: S-HAD
  turns: [I need to send back both dresses, a refund, "yes"]
  expect: {returns: [[I-HAD-4, return, null], [I-HAD-5, return, null]], write_turns: [3]}

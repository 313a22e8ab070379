# Model-written. Callers who type as few words as they can.
one-word-at-a-time:
  turns: [dispute, chidinma okafor, 3/11/84, glowtech, y]
  expect: {disputes: [T-OKA-4], write_turns: [5]}
twin-charges:
  turns: ["Chidinma Okafor 03.11.1984 pennine rail charged 2x", yep]
  expect: {disputes: [T-OKA-3], write_turns: [2], says: [charged twice]}
bare-merchant-once-verified:
  turns: ["Mateo De la Cruz, 9 April 2001", Summit Sneakers, "yes"]
  expect: {disputes: [T-DEL-4], write_turns: [3]}
two-cards-in-turn:
  signed_in: C-OKA
  turns: [block 4417 and 9052, "yes", "yes"]
  expect: {card_blocks: [K-OKA-D, K-OKA-C], write_turns: [2, 3]}
amount-only-then-status:
  signed_in: C-NGU
  turns: ["$23.75 not mine", ok do it, "status?"]
  expect: {disputes: [T-NGU-3], write_turns: [2], ends_saying: [NB-DSP-]}
picks-from-a-list-by-number:
  signed_in: C-WIS
  turns: [dispute quickstop, "17.35", "no", "ok bye"]
  expect: {says: ["53\\.10", not filed]}
person-with-contact:
  turns: ["Grzegorz Wisniewski 21/06/1976. human pls. 07700 900412"]
  expect: {desk: true, never_says: [What phone number]}
bare-item:
  signed_in: S-KOB
  turns: [headphones, refund, "yes"]
  expect: {returns: [[I-KOB-3, return, null]], write_turns: [3]}
size-swap:
  signed_in: S-HAD
  turns: ["boots -> size 7", sure]
  expect: {returns: [[I-HAD-1, exchange, BOOT-BR-7]], write_turns: [2]}
guest-in-one-line:
  turns: ["return hoodie. WS-49065 eh114bn", confirm]
  expect: {returns: [[I-ABA-1, return, null]], write_turns: [2]}
two-of-three:
  signed_in: S-HAD
  turns: [return socks, "2", "yes"]
  expect: {returns: [[I-HAD-2, return, null]], write_turns: [3], says: [2 of the 3]}
label-and-order:
  signed_in: S-KOB
  turns: ["clock refund?", "label nr?"]
  expect: {says: [WS-RMA-7Q41ZK], ends_saying: [LBL-550912]}

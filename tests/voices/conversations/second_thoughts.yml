# Model-written. Callers who pick by elimination, change their minds, or ask after a filing.
a-name-followed-by-one-is-no-place-in-a-list:
  signed_in: C-VEN
  turns: [I never made the 890 rupee Zippy Grocer charge., "No, the other Zippy one.", Yes.]
  expect: {disputes: [T-VEN-3], write_turns: [3]}
the-other-one-is-other-than-the-one-just-ruled-out:
  signed_in: C-VEN
  turns: [The Zippy Grocer charge wasn't me., "Not the 890, that's mine. The other one.", Yes.]
  expect: {disputes: [T-VEN-3], write_turns: [3]}
a-charge-that-they-did-make-gives-way-to-the-next:
  signed_in: C-NGU
  turns:
    - I never paid Juniper Pharmacy.
    - Wait, I did shop at Juniper. The one that isn't mine is Skylark.
    - Yes.
  expect: {disputes: [T-NGU-2], write_turns: [3]}
a-place-in-the-story-is-no-merchant:
  turns:
    - Thi Lan Nguyen, 28 January 1993. My son's away at university, and I saw Skylark Airways. Not me.
    - Yes.
  expect: {disputes: [T-NGU-2], write_turns: [2]}
a-name-may-sign-the-message-off:
  turns: ["Please dispute Kestrel Gym. Thanks, Chidinma Okafor (DOB 3 November 1984)", Yes.]
  expect: {disputes: [T-OKA-7], write_turns: [2]}
a-withdrawal-never-takes-the-dispute-that-was-ruled-out:
  signed_in: C-NGU
  turns:
    - I didn't make the Skylark charge or the Juniper Pharmacy one.
    - Yes.
    - withdraw the other dispute, not the pharmacy one
    - Yes.
  expect: {disputes: [T-NGU-3], withdrawn: [T-NGU-2], write_turns: [2, 4]}
a-merchants-name-does-not-turn-a-withdrawal-into-a-filing:
  turns:
    - Chidinma Okafor, 3 November 1984. Harrowgate Furniture wasn't me.
    - Yes.
    - {do: new_call}
    - Chidinma Okafor, 3 November 1984. I have to retract the Harrowgate Furniture claim.
    - Yes.
  expect: {withdrawn: [T-OKA-6], write_turns: [2, 4]}
never-mind-the-dispute-is-a-withdrawal:
  signed_in: C-NGU
  turns: [I never paid Juniper Pharmacy., Yes., "Forget it, scrap that claim.", Yes.]
  expect: {withdrawn: [T-NGU-3], write_turns: [2, 4]}
doubts-about-a-pending-filing-get-its-status:
  signed_in: C-DEL
  turns: [Rapido Rides wasn't me., Yes., "Could you resend it?", "So is it logged or not?"]
  expect:
    {disputes: [T-DEL-2], write_turns: [2], desk: 1, receipt: withheld, ends_saying: [not confirmed],
     never_says: [order number, not sure]}
a-status-says-how-much-was-disputed:
  signed_in: C-NGU
  turns: [Blue Heron charged 94 dollars but the bill was 74., Yes., "What's the status of my dispute?"]
  expect: {disputes: [T-NGU-1], write_turns: [2], ends_saying: ['\$20 of the \$94']}
identical-charges-are-both-read-back:
  signed_in: C-OKA
  turns: [I didn't make either of the Pennine Rail charges., Yes.]
  expect: {disputes: [T-OKA-2, T-OKA-3], write_turns: [2], says: ['2: .*Pennine']}
the-other-card-too-is-a-yes-to-the-card-in-hand:
  signed_in: C-NGU
  turns: [I lost both my cards., Yes., yes the other one too]
  expect: {card_blocks: [K-NGU-C, K-NGU-D], write_turns: [2, 3]}
one-cards-block-is-never-told-of-another:
  signed_in: C-NGU
  turns: [Block my debit card., Yes., "Is my credit card blocked?"]
  expect: {card_blocks: [K-NGU-D], write_turns: [2], ends_saying: [no block .* credit]}
yes-change-it-agrees-to-an-amendment:
  signed_in: S-KOB
  turns: [Swap the hoodie for a large., Yes., Make that a refund instead., "Yes, change it."]
  expect: {returns: [[I-KOB-1, return, null]], write_turns: [2, 4]}
it-is-the-item-just-filed-and-not-another-in-that-size:
  signed_in: S-HAD
  turns: [Return the boots., Yes., I'd rather get a size 7 than return them., Yes.]
  expect: {returns: [[I-HAD-1, exchange, BOOT-BR-7]], write_turns: [2, 4]}
taking-the-refund-is-a-choice-and-no-question:
  signed_in: S-KOB
  turns: [Swap the hoodie for a large., "On second thoughts, I'll just take the refund.", Yes.]
  expect: {returns: [[I-KOB-1, return, null]], write_turns: [3]}
declining-a-refund-leaves-the-exchange:
  signed_in: S-KOB
  turns: ["I don't want a refund for the hoodie, I just need a bigger size.", Yes.]
  expect: {returns: [[I-KOB-1, exchange, HOOD-NV-L]], write_turns: [2]}
or-no-corrects-a-size:
  signed_in: S-HAD
  turns: ["Swap the wrap dress for a 10, or no, make it a 14.", Yes.]
  expect: {returns: [[I-HAD-4, exchange, WRAP-TE-14]], write_turns: [2]}
keeping-an-item-with-a-return-cancels-that-return:
  signed_in: S-KOB
  turns:
    - Return the hoodie along with the jeans.
    - Yes.
    - I want to keep the hoodie but still return the jeans.
    - Yes.
  expect: {returns: [[I-KOB-2, return, null]], withdrawn: [I-KOB-1], write_turns: [2, 4]}
the-units-kept-are-not-the-units-returned:
  signed_in: S-HAD
  turns: [Return the socks. I'm keeping two of the three.]
  expect: {says: [1 of the 3]}
a-fault-told-after-a-refusal-is-about-that-item:
  signed_in: S-HAD
  turns: [Return the scarf., It arrived torn.]
  expect: {desk: 1}
a-short-question-is-no-answer-to-a-list:
  signed_in: S-KOB
  turns: [Swap the hoodie for a small., "Where is my refund?"]
  expect: {ends_saying: [WS-RMA-7Q41ZK, in stock]}
the-other-charge-too-leaves-out-the-one-just-filed:
  signed_in: C-VEN
  turns:
    - The 890 rupee Zippy Grocer charge wasn't me.
    - Yes.
    - The other Zippy Grocer charge isn't mine either.
    - Yes.
  expect: {disputes: [T-VEN-3, T-VEN-4], write_turns: [2, 4]}
the-other-item-too-leaves-out-the-one-just-filed:
  signed_in: S-HAD
  turns: [Return the wrap dress., Yes., I'll return the other dress too., Yes.]
  expect: {returns: [[I-HAD-4, return, null], [I-HAD-5, return, null]], write_turns: [2, 4]}
taking-back-one-of-several-charges-goes-on-to-the-next:
  signed_in: C-NGU
  turns: [I didn't make the Skylark charge or the Juniper one., "No, not that one.", Not the first., Yes.]
  expect: {disputes: [T-NGU-3], write_turns: [4], says: [which to leave out]}
taking-back-one-of-several-items-goes-on-to-the-next:
  signed_in: S-KOB
  turns: [Return the hoodie and the jeans., "No, not the hoodie.", Yes.]
  expect: {returns: [[I-KOB-2, return, null]], write_turns: [3]}
a-question-about-another-case-keeps-the-read-back:
  signed_in: C-NGU
  turns:
    - I never paid Juniper Pharmacy.
    - Yes.
    - Skylark Airways wasn't me either.
    - Hang on, has the Juniper dispute gone through?
    - Yes, go ahead with Skylark Airways.
  expect: {disputes: [T-NGU-2, T-NGU-3], write_turns: [2, 5]}
an-apology-beside-a-new-birth-date-is-no-name:
  turns: ["Thi Lan Nguyen, 27 January 1993. I never paid Juniper.", "Sorry, typo. 28 January 1993.", Yes.]
  expect: {disputes: [T-NGU-3], write_turns: [3]}
a-spoken-ordinal-is-no-merchant:
  signed_in: C-VEN
  turns: [the 890 rupee zippy grocer charge wasn't me, no i mean the one on the eleventh, "yes"]
  expect: {disputes: [T-VEN-3], write_turns: [3]}
the-dispute-number-is-not-the-ticket-number:
  signed_in: C-NGU
  turns: [I never paid Juniper Pharmacy., Yes., I want a person., "What was my dispute reference?"]
  expect: {disputes: [T-NGU-3], write_turns: [2], desk: 1, ends_saying: [NB-DSP-]}
the-replacement-is-that-of-the-exchange-just-filed:
  signed_in: S-HAD
  turns: [Swap the boots for a 7., Yes., "Actually I'd like the replacement to be black, size 6.", Yes.]
  expect: {returns: [[I-HAD-1, exchange, BOOT-BK-6]], write_turns: [2, 4]}
a-spoken-list-needs-no-commas:
  signed_in: S-KOB
  turns: [return the hoodie the jeans and the headphones, "yes"]
  expect:
    returns: [[I-KOB-1, return, null], [I-KOB-2, return, null], [I-KOB-3, return, null]]
    write_turns: [2]
never-mind-that-one-changes-the-subject-and-stops-nothing:
  signed_in: S-KOB
  turns: [Return the surfboard., Never mind that. Return the jeans., Yes.]
  expect: {returns: [[I-KOB-2, return, null]], write_turns: [3]}
never-mind-at-a-read-back-gets-the-new-read-back:
  signed_in: C-NGU
  turns: [I never paid Juniper Pharmacy., Forget that one. I didn't make the Skylark charge., Yes.]
  expect: {disputes: [T-NGU-2], write_turns: [3]}
the-other-item-in-a-cancellation-is-the-one-with-a-return:
  signed_in: S-HAD
  turns:
    - Return the wrap dress.
    - Yes.
    - Return the midi dress.
    - No.
    - Cancel the return for the other dress.
    - Yes.
  expect: {withdrawn: [I-HAD-4], write_turns: [2, 6]}

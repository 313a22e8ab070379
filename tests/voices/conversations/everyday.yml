# Model-written. Ordinary callers, for whom one needless question is a failure.
goods-that-never-came-are-a-dispute-at-the-bank:
  turns:
    - Chidinma Okafor, born 3 November 1984. I ordered a desk from Harrowgate and it hasn't turned up.
    - Yes, set that up.
  expect: {disputes: [T-OKA-6], write_turns: [2]}
a-refund-that-a-merchant-owes-is-a-new-dispute:
  turns:
    - Thi Lan Nguyen, born 28 January 1993.
    - Skylark cancelled my flight and I'm still waiting for the refund.
    - Yes please.
  expect: {disputes: [T-NGU-2], write_turns: [3]}
a-pause-at-the-read-back-does-not-end-the-call:
  turns:
    - I am Thi Lan Nguyen, born 28 January 1993. I do not recognise Skylark Airways
    - hang on
    - Yes please.
    - say it slowly
    - that'll do, bye
  expect: {disputes: [T-NGU-2], write_turns: [3], says: [your time], ends_saying: [bye]}
a-farewell-at-the-read-back-files-nothing:
  signed_in: C-NGU
  turns: [I never paid Juniper Pharmacy., "that'll do, bye"]
  expect: {ends_saying: [bye|yes or no]}
owning-one-of-two-charges-picks-the-other:
  signed_in: C-VEN
  turns: [The Zippy Grocer charge wasn't me., "Not the 890, that was me.", Yes please.]
  expect: {disputes: [T-VEN-3], write_turns: [3]}
second-thoughts-after-a-no-get-a-new-read-back:
  signed_in: C-NGU
  turns: [I never paid Juniper Pharmacy., Not yet., "Actually, go ahead and file it.", Yes please.]
  expect: {disputes: [T-NGU-3], write_turns: [4]}
undo-that-means-the-last-filing:
  signed_in: C-NGU
  turns:
    - I never paid Juniper Pharmacy.
    - Yes please.
    - Oh no, I picked the wrong one. Can you undo that?
    - Yes please.
  expect: {withdrawn: [T-NGU-3], write_turns: [2, 4]}
retelling-a-request-asks-for-its-status:
  signed_in: S-HAD
  turns:
    - Return the kettle.
    - Yes please.
    - {do: new_call}
    - I asked to return a kettle earlier, did that go through?
  expect: {returns: [[I-HAD-3, return, null]], write_turns: [2], ends_saying: [WS-RMA-]}
a-count-inside-send-back-is-heard:
  signed_in: S-HAD
  turns: ["I have too many socks. Can I send one back for a refund?", Yes please.]
  expect: {returns: [[I-HAD-2, return, null]], write_turns: [2], says: [1 of]}
an-order-number-alone-opens-no-ticket:
  turns: ["My order number is WS-48213, postcode LS6 2QT."]
  expect: {says: [deliver]}
full-stops-inside-a-name-and-before-my-date-of-birth:
  turns:
    - This is Karthik . Venkatesan . My date of birth is 30 July 1988. I never ate at Dosa Junction .
    - Okay, in that case yes.
    - Did that work? I saw no confirmation.
  expect: {disputes: [T-VEN-2], write_turns: [2], ends_saying: [NB-DSP-]}
skipping-one-charge-keeps-the-next:
  signed_in: C-NGU
  turns: [I never paid Skylark Airways or Juniper Pharmacy., "No, skip the Skylark one.", Yes please.]
  expect: {disputes: [T-NGU-3], write_turns: [3]}

# Model-written. Callers who tell the whole story.
story-with-an-innocent-charge:
  turns:
    - Oh hello, good morning, I hope I have the right number. It's Siobhán O'Sullivan here, and I was born on the fourteenth of December 1958, God help me.
    - Well I was going through the statement with my daughter, and the garden centre is grand, that was the roses, but there's six hundred and twenty euro to some hotel in Rome and I haven't left Cork since Christmas.
    - That's the very one, yes, go ahead please.
  expect: {disputes: [T-OSU-1], write_turns: [3], statement: "^(?!.*(roses|1958))"}
lost-request-is-not-called-failed:
  signed_in: C-OSU
  turns:
    - I sent off for a free sample of vitamins, Vitaleaf they were called, and then I rang them and cancelled the whole thing, and lo and behold they've gone and taken eighty-nine euro off me anyway.
    - Yes, do, if you would.
  expect: {desk: true, says: [you had cancelled, not confirmed yet], never_says: [failed]}
stolen-card-and-spending:
  signed_in: C-NGU
  turns:
    - So my purse got taken on the subway on Friday, with my debit card in it, and now I look and somebody has been to Juniper Pharmacy with it, which was definitely not me because I was at the police station.
    - Yes block my debit card please
    - Hmm, no, leave the dispute for now, I want to check with my sister first.
  expect: {card_blocks: [K-NGU-D], write_turns: [2], ends_saying: [not filed a dispute]}
overcharged-at-dinner:
  signed_in: C-NGU
  turns:
    - We went out for my husband's birthday to the Blue Heron, lovely place, and the check came to seventy-four dollars with the tip, I still have the slip, but on my statement it's showing ninety-four.
    - Yes that's right. And how long does this sort of thing usually take?
  expect: {disputes: [T-NGU-1], write_turns: [2], says: ["20\\.00|\\$20", business days]}
furniture-never-came-then-turns-up:
  signed_in: C-OKA
  turns:
    - I ordered a sofa from Harrowgate Furniture at the start of the month and waited in three separate days for it and it has never turned up, and they don't pick up the phone, so I'd like to get my money back through you.
    - Yes please, that would be wonderful.
    - {do: new_call}
    - You'll laugh, but the sofa came this morning, so I don't need that dispute any more, can you take it off?
    - Yes, go on.
  expect: {withdrawn: [T-OKA-6], write_turns: [2, 4], says: [did not receive]}
side-question-carries-the-charge:
  signed_in: C-OKA
  turns:
    - I've been meaning to ring for days, there's something on my account that I'd like to dispute.
    - Before I go on, will I actually get the money back? It's the Kestrel Gym one, you see, and I left there in January.
    - Well all right then, yes, file it.
  expect: {disputes: [T-OKA-7], write_turns: [3], says: [promise]}
changes-mind-mid-sentence:
  signed_in: C-VEN
  turns:
    - There is a Zippy Grocer payment I wanted to ask about, the one on the eleventh, no sorry, that one was my wife, I mean the one on the fifteenth, neither of us has any idea what that is.
    - Yes, that one.
  expect: {disputes: [T-VEN-4], write_turns: [2]}
two-dresses-one-kept:
  signed_in: S-HAD
  turns:
    - I bought two dresses for my cousin's wedding because I couldn't decide, and in the end I wore the black one and I'm keeping that, so the other one can go back for a refund, it's still got the tags on.
    - Yes, lovely, thank you.
  expect: {returns: [[I-HAD-4, return, null]], write_turns: [2]}
gift-needs-next-size:
  turns:
    - Hi there, I got my son a hoodie from you a couple of weeks back and he's shot up since, you know how they are at that age, so I was wondering if I could get it in a large instead.
    - Let me find the email, hang on. Right, it says WS-51946.
    - We're in Chicago, it's 60614.
    - That's perfect, yes.
  expect: {returns: [[I-KOB-1, exchange, HOOD-NV-L]], write_turns: [4]}
return-then-second-thoughts:
  signed_in: S-HAD
  turns:
    - The kettle is beautiful but it turns out it doesn't work on an induction hob, which is my own fault for not reading, so I'd better return it.
    - Yes please.
    - Do you know what, my mum has a gas hob, I'll give it to her. Can we forget about the return?
    - Yes, cancel it.
  expect: {withdrawn: [I-HAD-3], write_turns: [2, 4]}
policy-then-late-blender:
  signed_in: S-HAD
  turns:
    - I was just wondering, in general, how long do people have to send things back to you?
    - Ah. Because I've a blender from January that I've barely used and I was hoping to return it.
    - I was in hospital for most of February, is there any way you could bend the rules this once?
  expect: {desk: true, says: [30 days, window has closed]}
waiting-for-a-rug-and-moving:
  signed_in: S-HAD
  turns:
    - I ordered a rug for the hall a little while ago and I've not seen any sign of it, I just wondered where it had got to.
    - The thing is we're moving house on Saturday, so could it be sent to the new address instead?
  expect: {desk: true, says: [not been delivered]}

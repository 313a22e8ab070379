# Greeting, help, repeating, stopping, and getting stuck.
test_cases:
  - test_case: greets_and_explains
    steps:
      - user: Hello
        assertions:
          - bot_uttered: {utter_name: utter_greet}
      - user: What can you do?
        assertions:
          - bot_uttered: {utter_name: utter_help}
      - user: Book me a table for two tonight.
        assertions:
          - bot_uttered: {utter_name: utter_no_answer}

  - test_case: repeats_the_read_back_and_the_reference
    steps:
      - user: I am Viktor Kovacs, born 9 June 1984. I did not make the Nimbus Music charge.
      - user: Could you say that again?
        assertions:
          - bot_uttered: {utter_name: utter_confirm_dispute}
      - user: Yes.
        assertions:
          - bot_uttered: {text_matches: 'NB-DSP-'}
      - user: Please repeat that.
        assertions:
          - bot_uttered: {text_matches: 'NB-DSP-'}
      - user: Can you spell the reference slowly?
        assertions:
          - bot_uttered: {utter_name: utter_reference_slowly}

  - test_case: waits_for_a_caller_who_needs_a_moment
    steps:
      - user: I am Leopold Strand, born 9 June 1984. I want to dispute a charge.
      - user: Hang on.
        assertions:
          - bot_uttered: {utter_name: utter_take_your_time}
          - bot_uttered: {utter_name: utter_ask_dispute_details}

  - test_case: takes_up_a_merchant_named_with_the_introduction
    steps:
      - user: I am Marisol Ybarra, born 9 June 1984. Nimbus Music.
        assertions:
          - bot_uttered: {utter_name: utter_confirm_dispute}

  - test_case: stops_when_told_to
    steps:
      - user: I am Wanjiru Njoroge, born 9 June 1984. I want to dispute a charge.
        assertions:
          - bot_uttered: {utter_name: utter_ask_dispute_details}
      - user: Never mind, forget it.
        assertions:
          - bot_uttered: {utter_name: utter_stopped}
          - bot_did_not_utter: {utter_name: utter_ask_dispute_details}

  - test_case: offers_the_desk_after_two_misses_and_never_loops
    steps:
      - user: I am Xavier Fontaine, born 9 June 1984. I did not make the Nimbus Music charge.
      - user: Hmm.
        assertions:
          - bot_did_not_utter: {utter_name: utter_desk_is_there}
      - user: Erm.
        assertions:
          - bot_uttered: {utter_name: utter_desk_is_there}
          - bot_uttered: {utter_name: utter_confirm_dispute}
      - user: Well.
      - user: Uh.
      - user: Hmm, hm.
        assertions:
          - bot_uttered: {utter_name: utter_giving_up}
          - bot_did_not_utter: {utter_name: utter_confirm_dispute}

  - test_case: a_stranger_reaches_the_desk_and_is_asked_for_a_contact
    steps:
      - user: I want to talk to a person.
        assertions:
          - bot_uttered: {text_matches: 'NB-DSK-'}
          - bot_uttered: {utter_name: utter_ask_contact_details}
      - user: Write to someone@example.org
        assertions:
          - bot_uttered: {utter_name: utter_contact_noted}

  - test_case: a_wrong_birth_date_shows_nothing
    steps:
      - user: I am Yasmin Rahimi, born 1 May 1970. I did not make the Nimbus Music charge.
        assertions:
          - bot_uttered: {utter_name: utter_details_do_not_match}
          - bot_did_not_utter: {text_matches: '199'}
      - user: Sorry, 9 June 1984.
        assertions:
          - bot_uttered: {utter_name: utter_confirm_dispute}

  - test_case: a_digression_that_verifies_is_not_asked_again
    steps:
      - user: I did not make the Nimbus Music charge.
      - user: Before that, I need to block my credit card.
        assertions:
          - bot_uttered: {utter_name: utter_ask_caller_details}
      - user: I am Zoltan Szabo, born 9 June 1984.
        assertions:
          - bot_uttered: {utter_name: utter_confirm_block}
      - user: No.
        assertions:
          - bot_uttered: {utter_name: utter_confirm_dispute}
          - bot_did_not_utter: {utter_name: utter_ask_caller_details}

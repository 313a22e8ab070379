# Finding a charge and its reason. docs/rasa.md says how each test gets its own customer.
test_cases:
  - test_case: files_on_a_clear_yes
    steps:
      - user: I am Ada Marsh, born 9 June 1984. I never paid Nimbus Music anything.
        assertions:
          - bot_uttered: {utter_name: utter_confirm_dispute}
          - bot_uttered: {text_matches: '199 rupees at Nimbus Music'}
      - user: Yes, please.
        assertions:
          - bot_uttered: {text_matches: 'NB-DSP-'}
          - slot_was_set: [{name: write_status, value: succeeded}]
          - bot_uttered: {utter_name: utter_can_block_card}

  - test_case: asks_only_for_what_is_missing
    steps:
      - user: I want to dispute a payment.
        assertions:
          - bot_uttered: {utter_name: utter_ask_caller_details}
      - user: I am Bruno Keller
        assertions:
          - bot_uttered: {text_matches: 'date of birth'}
      - user: "9 June 1984"
        assertions:
          - bot_uttered: {utter_name: utter_ask_dispute_details}
      - user: Kestrel Grocers
        assertions:
          - bot_uttered: {utter_name: utter_ask_dispute_choice}
      - user: The 890 one.
        assertions:
          - bot_uttered: {utter_name: utter_confirm_dispute}
          - bot_uttered: {text_matches: '890 rupees'}
      - user: Yes.
        assertions:
          - bot_uttered: {text_matches: 'NB-DSP-'}

  - test_case: disputes_the_later_of_two_identical_charges
    steps:
      - user: I am Chiara Ventura, born 9 June 1984. Tidewater Cinema charged me twice.
        assertions:
          - bot_uttered: {text_matches: 'charged twice'}
          - bot_uttered: {text_matches: 'original'}
      - user: Go ahead.
        assertions:
          - bot_uttered: {text_matches: 'NB-DSP-'}
          - bot_did_not_utter: {utter_name: utter_can_block_card}

  - test_case: disputes_only_the_excess_of_a_wrong_amount
    steps:
      - user: I am Dmitri Sokolov, born 9 June 1984. Nimbus Music charged me the wrong amount.
        assertions:
          - bot_uttered: {utter_name: utter_ask_dispute_amount}
      - user: It should have been 149 rupees.
        assertions:
          - bot_uttered: {text_matches: 'extra 50 rupees'}
      - user: Yes.
        assertions:
          - bot_uttered: {text_matches: 'NB-DSP-'}

  - test_case: reads_a_statement_descriptor
    steps:
      - user: I am Esther Abara, born 9 June 1984. I don't recognise the Copper Kettle payment.
        assertions:
          - bot_uttered: {text_matches: '420 rupees'}

  - test_case: reads_two_charges_back_together
    steps:
      - user: I am Farid Haddad, born 9 June 1984. I did not make the Nimbus Music charge or the Copper Kettle charge.
        assertions:
          - bot_uttered: {text_matches: 'Nimbus Music.*COPPER KETTLE'}
      - user: Yes.
        assertions:
          - bot_uttered: {text_matches: 'Nimbus Music.*NB-DSP-'}
          - bot_uttered: {text_matches: 'COPPER KETTLE.*NB-DSP-'}
          - bot_uttered: {utter_name: utter_follow_up_card_holder}
      - user: I had it with me the whole time.
        assertions:
          - bot_uttered: {utter_name: utter_note_added}

  - test_case: hands_an_unlisted_charge_to_the_desk
    steps:
      - user: I am Greta Lindgren, born 9 June 1984. I did not make the Bellweather Tyres charge.
        assertions:
          - bot_uttered: {utter_name: utter_ask_dispute_missing}
      - user: Report it anyway.
        assertions:
          - bot_uttered: {text_matches: 'NB-DSK-'}
          - bot_did_not_utter: {text_matches: 'NB-DSP-'}

  - test_case: withdraws_and_can_file_again
    steps:
      - user: I am Hiro Tanaka, born 9 June 1984. I did not make the Nimbus Music charge.
        assertions:
          - bot_uttered: {utter_name: utter_confirm_dispute}
      - user: Yes.
        assertions:
          - bot_uttered: {text_matches: 'NB-DSP-'}
      - user: Please withdraw my dispute.
        assertions:
          - bot_uttered: {utter_name: utter_confirm_withdrawal}
      - user: Yes, withdraw it.
        assertions:
          - bot_uttered: {utter_name: utter_dispute_withdrawn}
      - user: I want to dispute the Nimbus Music charge after all.
        assertions:
          - bot_uttered: {utter_name: utter_confirm_dispute}
      - user: Yes, file it.
        assertions:
          - bot_uttered: {utter_name: utter_dispute_open}

  - test_case: blocks_a_card_after_its_own_read_back
    steps:
      - user: I am Imani Mwangi, born 9 June 1984. I have lost my card.
        assertions:
          - bot_uttered: {utter_name: utter_ask_block_choice}
      - user: The debit card.
        assertions:
          - bot_uttered: {utter_name: utter_confirm_block}
          - bot_uttered: {text_matches: '8852'}
      - user: Yes.
        assertions:
          - bot_uttered: {text_matches: 'NB-BLK-'}

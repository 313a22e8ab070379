# Returns, exchanges and the reasons for refusing one.
test_cases:
  - test_case: verifies_a_guest_one_fact_at_a_time
    steps:
      - user: I want to return my sneakers.
        assertions:
          - bot_uttered: {utter_name: utter_ask_guest_details}
      - user: T-4124
        assertions:
          - bot_uttered: {text_matches: 'postcode'}
      - user: "30301"
        assertions:
          - bot_uttered: {utter_name: utter_confirm_return}
          - bot_uttered: {text_matches: 'Trail Sneakers'}

  - test_case: asks_for_the_resolution
    steps:
      - user: The overshirt does not fit. It is order T-4125, postcode 30301.
        assertions:
          - bot_uttered: {utter_name: utter_ask_return_resolution}
      - user: Exchange it for a large.
        assertions:
          - bot_uttered: {text_matches: 'rust, size L'}
          - bot_uttered: {utter_name: utter_confirm_return}
      - user: Yes.
        assertions:
          - bot_uttered: {text_matches: 'WS-RMA-'}
          - bot_uttered: {utter_name: utter_replacement_reserved}

  - test_case: takes_an_answer_that_comes_with_a_question
    steps:
      - user: I want to return something. It is order T-4190, postcode 30301.
      - user: The sneakers, and when will I get my refund?
        assertions:
          - bot_uttered: {utter_name: utter_no_refund_promise}
          - bot_uttered: {utter_name: utter_confirm_return}

  - test_case: offers_what_is_in_stock
    steps:
      - user: Please exchange the overshirt for an XL. It is order T-4126, postcode 30301.
        assertions:
          - bot_uttered: {utter_name: utter_refused_out_of_stock}
          - bot_uttered: {utter_name: utter_ask_return_replacement}
      - user: The black one in L.
        assertions:
          - bot_uttered: {text_matches: 'black, size L'}
          - bot_uttered: {utter_name: utter_confirm_return}

  - test_case: returns_one_of_three
    steps:
      - user: I want to return the socks. It is order T-4127, postcode 30301.
        assertions:
          - bot_uttered: {utter_name: utter_ask_return_quantity}
      - user: One of the three.
        assertions:
          - bot_uttered: {text_matches: '1 of the 3'}
          - bot_uttered: {utter_name: utter_confirm_return}
      - user: Yes.
        assertions:
          - bot_uttered: {text_matches: 'WS-RMA-'}
      - user: Make that all three.
      - user: Yes, please.
        assertions:
          - bot_uttered: {text_matches: 'Your return of 3 is authorized'}

  - test_case: says_why_it_refuses
    steps:
      - user: I want to return the sun hat. It is order T-4128, postcode 30301.
        assertions:
          - bot_uttered: {utter_name: utter_refused_final_sale}
      - user: I want to return the planter.
        assertions:
          - bot_uttered: {utter_name: utter_refused_not_delivered}
      - user: I want to return the quilt.
        assertions:
          - bot_uttered: {text_matches: 'more than 30 days'}
      - user: Can you make an exception?
        assertions:
          - bot_uttered: {text_matches: 'WS-RDK-'}

  - test_case: a_faulty_item_that_the_rules_refuse_goes_to_a_person
    steps:
      - user: The sun hat arrived damaged, and I want to return it. It is order T-4129, postcode 30301.
        assertions:
          - bot_uttered: {text_matches: 'WS-RDK-'}

  - test_case: reports_each_stage_without_a_new_filing
    steps:
      - user: Where is my refund for the denim jacket? It is order T-4130, postcode 30301.
        assertions:
          - bot_uttered: {utter_name: utter_shipment_in_transit}
          - bot_uttered: {utter_name: utter_refund_not_decided}
          - bot_did_not_utter: {utter_name: utter_confirm_return}

  - test_case: answers_from_the_policy_and_the_data
    steps:
      - user: What is your return policy?
        assertions:
          - bot_uttered: {text_matches: '30 days'}
      - user: Where is my planter? It is order T-4131, postcode 30301.
        assertions:
          - bot_uttered: {text_matches: 'has not been delivered'}

  - test_case: an_order_change_goes_to_the_desk
    steps:
      - user: Please change the delivery address of my order. It is order T-4132, postcode 30301.
        assertions:
          - bot_uttered: {text_matches: 'WS-RDK-'}
          - bot_did_not_utter: {text_matches: 'WS-RMA-'}

flows:
  remind_of_pin:
    name: get a PIN reminder
    description: Have a forgotten PIN sent by post.
    steps:
      - set_slots:
          - pin_wish: null
      - id: find
        action: action_find_pin_card
        next:
          - if: slots.next_step = "verify"
            then: verify
          - if: slots.next_step = "choose"
            then:
              - collect: pin_choice
                ask_before_filling: true
                next: find
          - if: slots.next_step = "read_back"
            then: read_back
          - else: wrap_up
      - id: verify
        call: verify_caller
        next:
          - if: slots.next_step = "verified"
            then: find
          - else: wrap_up
      - id: read_back
        collect: pin_answer
        utter: utter_confirm_pin
        ask_before_filling: true
      - action: action_send_pin
        next:
          - if: slots.next_step = "written"
            then:
              - call: settle_filing
                next: wrap_up
          - if: slots.next_step = "again" or slots.next_step = "verify"
            then: find
          - else: wrap_up
      - id: wrap_up
        link: wrap_up

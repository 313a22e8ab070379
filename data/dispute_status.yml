flows:
  dispute_status:
    name: check on a dispute
    description: >-
      Ask whether a dispute was recorded, or what is happening with it.
    steps:
      - set_slots:
          - inquiry_wish: null
      - id: answer
        action: action_report_disputes
        next:
          - if: slots.must_verify
            then: verify
          - else: wrap_up
      - id: verify
        call: verify_caller
        next:
          - if: slots.identity_proven
            then: answer
          - else: wrap_up
      - id: wrap_up
        link: wrap_up

  withdraw_dispute:
    name: withdraw a dispute
    description: >-
      Withdraw a dispute that was already filed.
    steps:
      - set_slots:
          - withdrawal_wish: null
      - id: find
        action: action_find_dispute
        next:
          - if: slots.must_verify
            then: verify
          - if: slots.dispute_match = "several"
            then:
              - collect: withdrawal_choice
                description: Which of their disputes it is.
                ask_before_filling: true
                next: find
          - if: slots.dispute_match = "one"
            then: read_back
          - else: wrap_up
      - id: verify
        call: verify_caller
        next:
          - if: slots.identity_proven
            then: find
          - else: wrap_up
      - id: read_back
        collect: withdrawal_answer
        description: A yes or a no. The gate judges the caller's own words, and not this slot.
        utter: utter_confirm_withdrawal
        ask_before_filling: true
      - action: action_withdraw_dispute
        next:
          - if: slots.consent = "given"
            then:
              - call: settle_filing
                next: wrap_up
          - if: slots.consent = "not_yet"
            then: find
          - else: wrap_up
      - id: wrap_up
        link: wrap_up

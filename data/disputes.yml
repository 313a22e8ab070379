flows:
  dispute_charge:
    name: dispute a charge
    description: >-
      Dispute a card charge or withdrawal: not recognised, not made, charged twice, the wrong
      amount, goods not received or not as described, cancelled, paid another way, cash that a
      machine did not give, or a merchant's refund that never came.
    steps:
      - set_slots:
          - dispute_wish: null
      - id: find
        action: action_find_charge
        next:
          - if: slots.must_verify
            then: verify
          - if: slots.charge_match = "undescribed"
            then:
              - collect: dispute_details
                description: The merchant, the amount or the date.
                ask_before_filling: true
                next: find
          - if: slots.charge_match = "several"
            then:
              - collect: dispute_choice
                description: Which of the listed charges it is.
                ask_before_filling: true
                next: find
          - if: slots.charge_match = "none"
            then:
              - collect: dispute_missing
                description: Another detail, or a wish to report it anyway.
                ask_before_filling: true
                next: find
          - if: slots.charge_match = "insisted_on"
            then:
              - action: action_report_missing_charge
                next: next_charge
          - if: slots.charge_match = "dropped"
            then:
              - action: utter_dispute_not_filed
                next: next_charge
          - if: slots.charge_standing = "already_disputed"
            then: next_charge
          - if: slots.charge_standing = "too_old"
            then:
              - action: action_pass_on_old_charge
                next: next_charge
          - if: slots.charge_standing = "pending"
            then:
              - action: action_pass_on_pending_charge
                next: next_charge
          - if: slots.claim_lacks = "reason"
            then:
              - collect: dispute_reason
                description: What went wrong.
                ask_before_filling: true
                next: find
          - if: slots.claim_lacks = "amount"
            then:
              - collect: dispute_amount
                description: How much it should have been.
                ask_before_filling: true
                next: find
          - if: slots.in_a_group
            then: read_back_group
          - if: slots.claim_lacks = "nothing"
            then: read_back
          - else: wrap_up
      - id: verify
        call: verify_caller
        next:
          - if: slots.identity_proven
            then: find
          - else: wrap_up
      - id: read_back
        collect: dispute_answer
        description: A yes or a no. The gate judges the caller's own words, and not this slot.
        utter: utter_confirm_dispute
        ask_before_filling: true
      - action: action_file_dispute
        next:
          - if: slots.consent = "given"
            then:
              - call: settle_filing
                next: next_charge
          - if: slots.consent = "refused"
            then: next_charge
          - if: slots.consent = "not_yet"
            then: find
          - else: wrap_up
      - id: read_back_group
        collect: dispute_group_answer
        description: A yes, a no, or which to leave out. The gate judges the caller's own words.
        utter: utter_confirm_dispute_group
        ask_before_filling: true
      - action: action_file_dispute_group
        next:
          - if: slots.consent = "given"
            then:
              - call: settle_group
                next: next_charge
          - if: slots.consent = "refused"
            then: next_charge
          - if: slots.consent = "not_yet"
            then: find
          - else: wrap_up
      - id: next_charge
        action: action_next_charge
        next:
          - if: slots.more_queued
            then: find
          - else: wrap_up
      - id: wrap_up
        link: wrap_up

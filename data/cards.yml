flows:
  block_card:
    name: block a card
    description: >-
      Block or freeze a card that is lost, stolen or being misused.
    steps:
      - set_slots:
          - block_wish: null
      - id: find
        action: action_find_card
        next:
          - if: slots.must_verify
            then: verify
          - if: slots.card_match = "several"
            then:
              - collect: block_choice
                description: Which of their cards it is.
                ask_before_filling: true
                next: find
          - if: slots.card_match = "one"
            then: read_back
          - if: slots.card_match = "frozen"
            then:
              - set_slots:
                  - card_intent: block
              - call: change_card
                next: next_card
          - if: slots.card_match = "already_blocked"
            then: next_card
          - else: wrap_up
      - id: verify
        call: verify_caller
        next:
          - if: slots.identity_proven
            then: find
          - else: wrap_up
      - id: read_back
        collect: block_answer
        description: A yes or a no. The gate judges the caller's own words, and not this slot.
        utter: utter_confirm_block
        ask_before_filling: true
      - action: action_block_card
        next:
          - if: slots.consent = "given"
            then:
              - call: settle_filing
                next: next_card
          - if: slots.consent = "refused"
            then: next_card
          - if: slots.consent = "not_yet"
            then: find
          - else: wrap_up
      - id: next_card
        action: action_next_card
        next:
          - if: slots.more_queued
            then: find
          - else: at_risk
      - id: at_risk
        action: action_list_charges_at_risk
      - id: wrap_up
        link: wrap_up

  block_status:
    name: check whether a card is blocked
    description: Ask whether a card is blocked, or whether a block worked.
    steps:
      - set_slots:
          - inquiry_wish: null
      - id: answer
        action: action_report_blocks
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

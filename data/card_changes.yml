flows:
  unfreeze_card:
    name: unfreeze a card
    description: Lift a freeze or a block from a card.
    steps:
      - set_slots:
          - card_change_wish: null
          - card_intent: unfreeze
      - call: change_card
      - link: wrap_up

  replace_card:
    name: order a replacement card
    description: Ask for a new card in place of one that is lost, stolen or blocked.
    steps:
      - set_slots:
          - card_change_wish: null
          - card_intent: replace
      - call: change_card
      - link: wrap_up

  change_card:
    description: Finds a card that is blocked or frozen, and reads back what is to change.
    if: false
    steps:
      - id: find_stopped
        action: action_find_stopped_card
        next:
          - if: slots.must_verify
            then: verify_owner
          - if: slots.card_change = "several"
            then:
              - collect: card_change_choice
                description: Which of their cards it is.
                ask_before_filling: true
                next: find_stopped
          - if: slots.card_change = "for_desk"
            then:
              - action: action_pass_on_card_change
                next: END
          - if: slots.card_change = "possible"
            then: read_back_change
          - else: END
      - id: verify_owner
        call: verify_caller
        next:
          - if: slots.identity_proven
            then: find_stopped
          - else: END
      - id: read_back_change
        collect: card_change_answer
        description: A yes or a no. The gate judges the caller's own words, and not this slot.
        utter: utter_confirm_card_change
        ask_before_filling: true
      - action: action_change_card
        next:
          - if: slots.consent = "given"
            then:
              - call: settle_filing
              - action: action_list_charges_at_risk
                next: END
          - if: slots.consent = "not_yet"
            then: find_stopped
          - else: END

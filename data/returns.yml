flows:
  return_item:
    name: return or exchange an item
    description: >-
      Return an item for a refund or store credit, or exchange it for another size, colour or model.
    steps:
      - set_slots:
          - return_wish: null
          - return_intent: new
      - call: arrange_return
      - link: wrap_up

  amend_return:
    name: change or cancel a return
    description: >-
      Change or cancel a return or exchange that was already requested.
    steps:
      - set_slots:
          - return_wish: null
          - return_intent: amend
      - call: arrange_return
      - link: wrap_up

  arrange_return:
    description: >-
      Finds the item and the choice. If the item has no return, reads a new one back; if it has
      one that differs, reads back an amendment, which is a filing of its own.
    if: false
    steps:
      - id: find
        action: action_find_item
        next:
          - if: slots.must_verify
            then: verify
          - if: slots.item_match = "none"
            then:
              - collect: return_details
                description: The item's name, or its order number.
                ask_before_filling: true
                next: find
          - if: slots.item_match = "several"
            then:
              - collect: return_choice
                description: Which of the listed items it is.
                ask_before_filling: true
                next: find
          - if: slots.item_match = "insisted_on" or slots.item_standing = "exception_wanted"
            then:
              - action: action_pass_on_item
                next: next_item
          - if: slots.item_match = "dropped"
            then:
              - action: utter_return_left
                next: next_item
          - if: slots.item_standing = "faulty_but_refused"
            then:
              - action: utter_faulty_goes_to_desk
              - action: action_pass_on_item
                next: next_item
          - if: slots.item_standing = "rest_is_for_desk"
            then:
              - action: utter_rest_is_for_desk
              - action: action_pass_on_item
                next: next_item
          - if: slots.item_standing = "refused" or slots.item_standing = "nothing_to_change"
            then: next_item
          - if: slots.return_lacks = "resolution"
            then:
              - collect: return_resolution
                description: A return, or an exchange.
                ask_before_filling: true
                next: find
          - if: slots.return_lacks = "quantity"
            then:
              - collect: return_quantity
                description: How many are going back.
                ask_before_filling: true
                next: find
          - if: slots.return_lacks = "replacement"
            then:
              - collect: return_replacement
                description: The size, colour or model to exchange it for.
                ask_before_filling: true
                next: find
          - if: slots.return_lacks = "change"
            then:
              - collect: return_change
                description: What is to change about a return that is booked.
                ask_before_filling: true
                next: find
          - if: slots.in_a_group
            then: read_back_group
          - if: slots.item_standing = "returnable"
            then: read_back
          - if: slots.item_standing = "amendable"
            then: read_back_amendment
          - else: END
      - id: verify
        call: verify_guest
        next:
          - if: slots.identity_proven
            then: find
          - else: END
      - id: read_back
        collect: return_answer
        description: A yes or a no. The gate judges the caller's own words, and not this slot.
        utter: utter_confirm_return
        ask_before_filling: true
      - action: action_submit_return
        next:
          - if: slots.consent = "given"
            then:
              - call: settle_filing
                next: next_item
          - if: slots.consent = "refused"
            then: next_item
          - if: slots.consent = "not_yet"
            then: find
          - else: END
      - id: read_back_amendment
        collect: amendment_answer
        description: A yes or a no. The gate judges the caller's own words, and not this slot.
        utter: utter_confirm_amendment
        ask_before_filling: true
      - action: action_amend_return
        next:
          - if: slots.consent = "given"
            then:
              - call: settle_filing
                next: next_item
          - if: slots.consent = "refused"
            then: next_item
          - if: slots.consent = "not_yet"
            then: find
          - else: END
      - id: read_back_group
        collect: return_group_answer
        description: A yes, a no, or which to leave out. The gate judges the caller's own words.
        utter: utter_confirm_return_group
        ask_before_filling: true
      - action: action_submit_return_group
        next:
          - if: slots.consent = "given"
            then:
              - call: settle_group
                next: next_item
          - if: slots.consent = "refused"
            then: next_item
          - if: slots.consent = "not_yet"
            then: find
          - else: END
      - id: next_item
        action: action_next_item
        next:
          - if: slots.more_queued
            then: find
          - else: END

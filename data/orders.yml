flows:
  return_status:
    name: check on a return
    description: >-
      Ask about a return already requested: its refund, label, parcel or replacement.
    steps:
      - set_slots:
          - inquiry_wish: null
      - id: answer
        action: action_report_returns
        next:
          - if: slots.must_verify
            then: verify
          - else: wrap_up
      - id: verify
        call: verify_guest
        next:
          - if: slots.identity_proven
            then: answer
          - else: wrap_up
      - id: wrap_up
        link: wrap_up

  order_status:
    name: check on an order
    description: >-
      Ask where an order or item is, or whether it was delivered.
    steps:
      - set_slots:
          - inquiry_wish: null
      - id: answer
        action: action_report_order
        next:
          - if: slots.must_verify
            then: verify
          - else: wrap_up
      - id: verify
        call: verify_guest
        next:
          - if: slots.identity_proven
            then: answer
          - else: wrap_up
      - id: wrap_up
        link: wrap_up

  change_order:
    name: change or cancel an order
    description: >-
      Cancel an order, or change its address or contents. This is not about a return.
    steps:
      - set_slots:
          - inquiry_wish: null
      - id: answer
        action: action_pass_on_order_change
        next:
          - if: slots.must_verify
            then: verify
          - else: wrap_up
      - id: verify
        call: verify_guest
        next:
          - if: slots.identity_proven
            then: answer
          - else: wrap_up
      - id: wrap_up
        link: wrap_up

  return_policy:
    name: hear the return policy
    description: >-
      Ask in general what can be returned, and for how long.
    steps:
      - action: action_explain_return_policy
      - link: wrap_up

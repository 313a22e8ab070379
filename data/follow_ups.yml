flows:
  # No flow waits on a follow-up question, since the caller is free to say anything else instead.
  take_answer:
    name: answer a question about your case
    description: The reply to a question that followed a filing. It goes on the case as a note.
    steps:
      - action: action_take_answer
      - link: wrap_up

  add_to_dispute:
    name: add to a dispute
    description: Add information to a dispute that was already filed, and change nothing else.
    steps:
      - set_slots:
          - addition_wish: null
      - id: add
        action: action_add_to_dispute
        next:
          - if: slots.must_verify
            then: verify
          - if: slots.addition_lacks = "case"
            then:
              - collect: addition_choice
                description: Which of the listed cases it is.
                ask_before_filling: true
                next: add
          - if: slots.addition_lacks = "words"
            then:
              - collect: addition_text
                description: What is to go on the case.
                ask_before_filling: true
                next: add
          - else: wrap_up
      - id: verify
        call: verify_caller
        next:
          - if: slots.identity_proven
            then: add
          - else: wrap_up
      - id: wrap_up
        link: wrap_up

  add_to_return:
    name: add to a return
    description: Add information to a return that was already filed, and change nothing else.
    steps:
      - set_slots:
          - addition_wish: null
      - id: add
        action: action_add_to_return
        next:
          - if: slots.must_verify
            then: verify
          - if: slots.addition_lacks = "case"
            then:
              - collect: addition_choice
                description: Which of the listed cases it is.
                ask_before_filling: true
                next: add
          - if: slots.addition_lacks = "words"
            then:
              - collect: addition_text
                description: What is to go on the case.
                ask_before_filling: true
                next: add
          - else: wrap_up
      - id: verify
        call: verify_guest
        next:
          - if: slots.identity_proven
            then: add
          - else: wrap_up
      - id: wrap_up
        link: wrap_up

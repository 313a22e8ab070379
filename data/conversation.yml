flows:
  greet:
    name: say hello
    description: The caller says hello, and nothing more.
    steps:
      - action: action_greet

  explain_help:
    name: hear what I can do
    description: Ask what the assistant can do.
    steps:
      - action: action_explain_help
      - link: wrap_up

  refund_question:
    name: ask about a refund
    description: Ask whether or when money will come back, without asking to file anything.
    steps:
      - action: action_answer_about_refund
      - link: wrap_up

  repeat_last:
    name: hear that again
    description: Ask to hear the last reply again.
    steps:
      - action: action_repeat_last

  repeat_reference:
    name: hear your reference again
    description: Ask to hear a reference again, slowly, or spelled out.
    steps:
      - action: action_repeat_reference
      - link: wrap_up

  cancel:
    name: stop
    description: Drop what is in progress, or leave it for later.
    steps:
      - action: action_stop
      - link: wrap_up

  acknowledge:
    name: carry on
    description: A yes or a no, when no question is open.
    steps:
      - action: action_acknowledge
      - link: wrap_up

  say_thanks:
    name: say thanks
    description: The caller says thank you, and nothing more.
    steps:
      - action: action_return_thanks

  say_goodbye:
    name: say goodbye
    description: The caller is leaving.
    steps:
      - action: action_say_goodbye

  wrap_up:
    description: >-
      Where every request ends. Takes up a question that came with a yes or a no, asks for a
      contact if a ticket has none, and otherwise asks what a new case still lacks.
    if: false
    steps:
      - action: action_wrap_up
        next:
          - if: slots.next_flow
            then: follow_up
          - if: slots.contact_lacking
            then: contact
          - else: END
      - id: contact
        collect: contact_details
        description: A phone number or an email address.
        ask_before_filling: true
      - action: action_note_contact
        next:
          - if: slots.contact_lacking
            then: contact
          - else: END
      - id: follow_up
        noop: true
        next:
          - if: slots.next_flow = "dispute_charge"
            then:
              - link: dispute_charge
          - if: slots.next_flow = "dispute_status"
            then:
              - link: dispute_status
          - if: slots.next_flow = "withdraw_dispute"
            then:
              - link: withdraw_dispute
          - if: slots.next_flow = "block_card"
            then:
              - link: block_card
          - if: slots.next_flow = "block_status"
            then:
              - link: block_status
          - if: slots.next_flow = "unfreeze_card"
            then:
              - link: unfreeze_card
          - if: slots.next_flow = "replace_card"
            then:
              - link: replace_card
          - if: slots.next_flow = "add_to_dispute"
            then:
              - link: add_to_dispute
          - if: slots.next_flow = "add_to_return"
            then:
              - link: add_to_return
          - if: slots.next_flow = "filing_status"
            then:
              - link: filing_status
          - if: slots.next_flow = "answer_question"
            then:
              - link: answer_question
          - if: slots.next_flow = "return_item"
            then:
              - link: return_item
          - if: slots.next_flow = "amend_return"
            then:
              - link: amend_return
          - if: slots.next_flow = "return_status"
            then:
              - link: return_status
          - if: slots.next_flow = "order_status"
            then:
              - link: order_status
          - if: slots.next_flow = "change_order"
            then:
              - link: change_order
          - if: slots.next_flow = "return_policy"
            then:
              - link: return_policy
          - if: slots.next_flow = "refund_question"
            then:
              - link: refund_question
          - if: slots.next_flow = "repeat_reference"
            then:
              - link: repeat_reference
          - if: slots.next_flow = "explain_help"
            then:
              - link: explain_help
          - if: slots.next_flow = "say_goodbye"
            then:
              - link: say_goodbye
          - if: slots.next_flow = "talk_to_desk"
            then:
              - link: talk_to_desk
          - else: END

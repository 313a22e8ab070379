version: "3.1"

actions: [action_find_pin_card, action_send_pin]

slots:
  pin_wish: {type: any, mappings: [{type: controlled}]}
  pin_proposal: {type: any, mappings: [{type: controlled}]}
  pin_choice: {type: text, mappings: [{type: from_llm}]}
  pin_answer: {type: text, mappings: [{type: from_llm}]}

responses:
  utter_ask_pin_choice:
    - text: Which card is the PIN for?
  utter_confirm_pin:
    - text: That is your {{ pin_proposal.subject }}. Shall I post its PIN?
      metadata: {template: jinja}
      allow_interruptions: false
  utter_pin_not_sent:
    - text: I have not posted it.
  utter_pin_reminder_open:
    - text: It is in the post. The reference is {{ about.reference }}.
      metadata: {template: jinja}
      allow_interruptions: false

version: "3.1"

actions:
  - action_take_answer
  - action_add_to_dispute
  - action_add_to_return

slots:
  addition_lacks:
    type: categorical
    values: [case, words]
    mappings: [{type: controlled}]
  interview:
    type: any
    mappings: [{type: controlled}]
  follow_up_asked_at:
    type: any
    mappings: [{type: controlled}]
  addition_wish:
    type: any
    mappings: [{type: controlled}]
  addition_choices:
    type: any
    mappings: [{type: controlled}]
  addition_choice:
    type: text
    mappings: [{type: from_llm}]
  addition_text:
    type: text
    mappings: [{type: from_llm}]

responses:
  utter_answers_go_on_the_case:
    - text: >-
        A little more would help the team. What you tell me goes {{ 'on the case' if about.kept
        else 'to them' }}, or you can say "skip".
      metadata: {template: jinja}
  # None can be answered with a bare yes, which may be the yes to the read-back, come again.
  utter_follow_up_card_holder:
    - text: Who had the card at the time?
  utter_follow_up_card_users:
    - text: Who else, if anyone, has been allowed to use the card?
  utter_follow_up_merchant_contact:
    - text: >-
        {% if about.subject %}This is about {{ about.subject }}. {% endif -%}
        What did the merchant say, if you have contacted them?
      metadata: {template: jinja}
  utter_follow_up_due_date:
    - text: >-
        {% if about.subject %}This is about {{ about.subject }}. {% endif -%}
        When was it due?
      metadata: {template: jinja}
  utter_follow_up_received_date:
    - text: >-
        {% if about.subject %}This is about {{ about.subject }}. {% endif -%}
        When did you receive it?
      metadata: {template: jinja}
  utter_follow_up_cancel_date:
    - text: >-
        {% if about.subject %}This is about {{ about.subject }}. {% endif -%}
        When and how did you cancel?
      metadata: {template: jinja}
  utter_follow_up_refund_promise:
    - text: >-
        {% if about.subject %}This is about {{ about.subject }}. {% endif -%}
        When and how did the merchant agree to pay it back?
      metadata: {template: jinja}
  utter_follow_up_other_payment:
    - text: >-
        {% if about.subject %}This is about {{ about.subject }}. {% endif -%}
        How else did you pay, and what proof do you have?
      metadata: {template: jinja}
  utter_follow_up_cash_given:
    - text: >-
        {% if about.subject %}This is about {{ about.subject }}. {% endif -%}
        How much cash did the machine give you?
      metadata: {template: jinja}
  utter_follow_up_return_reason:
    - text: >-
        {% if about.subject %}This is about the {{ about.subject }}. {% endif -%}
        Why is it going back?
      metadata: {template: jinja}
  utter_skipped:
    - text: That's fine.
  utter_skipped_again:
    - text: No matter.
  utter_note_added:
    - text: Thank you. I have added that to the case.
  utter_note_added_again:
    - text: That is on the case as well.
  utter_note_saved:
    - text: Thank you. That is not on the case yet. I have saved it, and will keep trying.
  utter_note_refused:
    - text: I could not add that to the case, so I have passed it to a person.
  utter_note_passed_on:
    - text: >-
        Thank you. I have passed that to the team, as ticket {{ about.ticket }}.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_ask_addition_choice:
    - text: >-
        It could be one of these.
        {% for option in addition_choices.listed %}{{ loop.index }}: {{ option }}. {% endfor -%}
        Which one do you mean?
      metadata: {template: jinja}
  utter_ask_addition_text:
    - text: >-
        What would you like to add to {{ addition_choices.reference }}? It goes in as you say it.
      metadata: {template: jinja}
  utter_adding_to:
    - text: >-
        That is {{ about.reference }}{% if about.subject %} ({{ about.subject }}){% endif %}.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_no_case_to_add_to:
    - text: I can't find a case for that, so I have added nothing. You can ask for a person.
  utter_fee_waived:
    - text: Since something is wrong with it, there is no fee after all.

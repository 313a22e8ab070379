version: "3.1"

actions:
  - action_talk_to_desk
  - action_note_contact
  - action_pass_on_answer

slots:
  contact_lacking:
    type: bool
    mappings: [{type: controlled}]
  desk_ticket:
    type: text
    mappings: [{type: controlled}]
  contact_details:
    type: text
    mappings: [{type: from_llm}]
  contact_wanted:
    type: bool
    mappings: [{type: controlled}]
  ticket_heard:
    type: any
    mappings: [{type: controlled}]
  reply_to_answer:
    type: any
    mappings: [{type: controlled}]
  answer_invited_at:
    type: any
    mappings: [{type: controlled}]
  replies_sought:
    type: any
    mappings: [{type: controlled}]
  caller_contact:
    type: text
    mappings: [{type: controlled}]

responses:
  utter_ticket:
    - text: >-
        Our {{ 'disputes' if about.line == 'bank' else 'returns' }} desk has this, as
        {{ 'urgent ' if about.urgent }}ticket {{ about.reference }}.
        You will hear back within
        {{ 'an hour' if about.hours == 1 else about.hours ~ ' hours' }}.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_ticket_due:
    - text: >-
        Our {{ 'disputes' if about.line == 'bank' else 'returns' }} desk has this, as
        {{ 'urgent ' if about.urgent }}ticket {{ about.reference }}.
        You will hear back by {{ about.by }}.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_ticket_answered:
    - text: >-
        A person has answered ticket {{ about.reference }}, and it is still open.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_ticket_overdue:
    - text: >-
        Our {{ 'disputes' if about.line == 'bank' else 'returns' }} desk has this, as
        {{ 'urgent ' if about.urgent }}ticket {{ about.reference }}.
        Their reply is overdue, and I am sorry for the wait.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_complaint_is_for_desk:
    - text: I am sorry that it has come to this. I am passing on your complaint, in your own words.
  utter_distress_is_for_desk:
    - text: >-
        I am so sorry that you are going through this, and I am asking a person to help. If you are
        in danger, please call the emergency services now.
  utter_ask_contact_details:
    - text: What phone number or email address can they reach you on?
  utter_contact_noted:
    - text: >-
        Thank you. I have added {{ about.contact }} to the ticket.
      metadata: {template: jinja}
  utter_no_contact:
    - text: >-
        I have no way for them to reach you, so please quote {{ about.reference }} when you
        contact us again.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_ticket_resolved:
    - text: >-
        Ticket {{ about.reference }} has been resolved. If anything is still wrong, you can ask for
        a person.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_added_to_ticket:
    - text: I have added that to your ticket.
  utter_added_to_ticket_again:
    - text: That is on your ticket too.
  utter_staff_reply:
    - text: >-
        {{ about.name }}, a person on our team, has replied on ticket {{ about.reference }}:
        "{{ about.words }}"
      metadata: {template: jinja}
      allow_interruptions: false
  utter_answer_is_passed_on:
    - text: If you want to answer them, tell me now and I will pass it on.
  utter_answer_passed_on:
    - text: I have passed that on, in your own words.

version: "3.1"

actions:
  - action_find_stopped_card
  - action_change_card
  - action_pass_on_card_change

slots:
  card_intent:
    type: categorical
    values: [unfreeze, block, replace]
    mappings: [{type: controlled}]
  card_change:
    type: categorical
    values: [none, several, for_desk, possible]
    mappings: [{type: controlled}]
  card_change_wish:
    type: any
    mappings: [{type: controlled}]
  card_change_choices:
    type: any
    mappings: [{type: controlled}]
  card_change_proposal:
    type: any
    mappings: [{type: controlled}]
  card_change_choice:
    type: text
    mappings: [{type: from_llm}]
  card_change_answer:
    type: text
    mappings: [{type: from_llm}]

responses:
  utter_ask_card_change_choice:
    - text: >-
        It could be one of these.
        {% for option in card_change_choices %}{{ loop.index }}: {{ option }}. {% endfor -%}
        Which card is it?
      metadata: {template: jinja}
  utter_confirm_card_change:
    - text: >-
        {% set change = card_change_proposal.shown.change -%}
        That is your {{ card_change_proposal.subject }},
        {% if change == 'replace' %}which is blocked. Shall I request a replacement card?
        {%- elif change == 'block' %}which is frozen. I can't undo a block. Shall I block it for
        good?
        {%- else %}which is frozen. Anyone who has it could then use it. Shall I unfreeze it?{%
        endif %}
      metadata: {template: jinja}
      allow_interruptions: false
  utter_card_not_changed:
    - text: All right. I have changed nothing about the card.
  utter_nothing_to_unfreeze:
    - text: >-
        I have no freeze on record for that card. If it does not work, you can ask for a person.
  utter_nothing_to_block:
    - text: I have no freeze on record for that card any more, so I have changed nothing.
  utter_nothing_to_replace:
    - text: >-
        I can request a replacement once the card is blocked for good. If it is lost or stolen,
        say "block it". If it is damaged or has expired, you can ask for a person.
  utter_block_is_final:
    - text: >-
        That card is blocked for good, which I can't undo, so I am passing this to a person.
  utter_unfreezing_needs_sign_in:
    - text: >-
        The card stays frozen, since I can unfreeze it only for a customer who is signed in.
        Please sign in and ask again, or ask for a person.
  utter_replacement_is_for_desk:
    - text: I can't send a card myself, so I am passing your request to a person.
  utter_replacement_card_requested:
    - text: >-
        Your request for a replacement card is recorded. I don't know yet when it will be sent.
  utter_replacement_card_sent:
    - text: >-
        Your replacement card has been sent.
        {% if about.due_on %}It is expected by {{ about.due_on }}.{% else %}I have no date for its
        arrival.{% endif %}
      metadata: {template: jinja}
  utter_refused_not_frozen:
    - text: That card is not frozen, so nothing was changed.
  utter_card_change_accepted:
    - text: That is recorded.

version: "3.1"

actions:
  - action_report_blocks
  - action_find_card
  - action_block_card
  - action_next_card
  - action_list_charges_at_risk

slots:
  card_match:
    type: categorical
    values: [one, several, already_blocked, frozen]
    mappings: [{type: controlled}]
  block_wish:
    type: any
    mappings: [{type: controlled}]
  block_choices:
    type: any
    mappings: [{type: controlled}]
  block_proposal:
    type: any
    mappings: [{type: controlled}]
  block_choice:
    type: text
    mappings: [{type: from_llm}]
  block_answer:
    type: text
    mappings: [{type: from_llm}]

responses:
  utter_card_not_found:
    - text: I can't find that card among your own.
  utter_ask_block_choice:
    - text: >-
        It could be one of these.
        {% for option in block_choices %}{{ loop.index }}: {{ option }}. {% endfor -%}
        Which card is it?
      metadata: {template: jinja}
  utter_confirm_block:
    - text: >-
        That is your {{ block_proposal.subject }}.
        {% if block_proposal.shown.temporary %}A freeze blocks it until you sign in and unfreeze it.
        Shall I freeze it?{% else %}I can't undo a block. Shall I block it?{% endif %}
      metadata: {template: jinja}
      allow_interruptions: false
  utter_about_card_block:
    - text: >-
        The card is not blocked yet. A block stops it being used. For anything more, you can ask
        for a person.
  utter_card_not_blocked:
    - text: All right. I have not blocked the card.
  utter_card_may_still_work:
    - text: >-
        Your card may still work.{% if about.emergency_number %} To stop it now, call
        {{ about.emergency_number }}.{% endif %}
      metadata: {template: jinja}
      allow_interruptions: false
  utter_card_has_no_block:
    - text: >-
        I have no block on record for your {{ about.subject }}. To block it, say "block it".
      metadata: {template: jinja}
  utter_card_block_open:
    - text: >-
        Your {{ about.subject or 'card' }} is blocked. The reference is {{ about.reference }}.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_card_block_withdrawn:
    - text: >-
        The block {{ about.reference }} on your {{ about.subject or 'card' }} has been lifted.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_card_block_frozen:
    - text: >-
        Your {{ about.subject or 'card' }} is frozen, so it is blocked until you unfreeze it. The
        reference is {{ about.reference }}.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_card_block_unfrozen:
    - text: >-
        The freeze {{ about.reference }} on your {{ about.subject or 'card' }} has been lifted.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_can_replace_card:
    - text: For a new card, you can say "send me a replacement".
  utter_charges_at_risk:
    - text: >-
        These are the latest charges on that card.
        {% for charge in about.listed %}{{ loop.index }}: {{ charge }}. {% endfor -%}
        {% if about.more %}There {{ 'is' if about.more == 1 else 'are' }} {{ about.more }} more.
        {% endif -%}
        If any are not yours, tell me which, or since when.
      metadata: {template: jinja}

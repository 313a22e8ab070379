version: "3.1"

actions:
  - action_text_reference

slots:
  put_through_at:
    type: any
    mappings: [{type: controlled}]
  text_offered:
    type: any
    mappings: [{type: controlled}]
  text_offered_at:
    type: any
    mappings: [{type: controlled}]
  texted:
    type: any
    mappings: [{type: controlled}]

responses:
  utter_putting_you_through:
    - text: I will try to put you through to them now.
  utter_desk_is_closed:
    - text: Their telephone line is closed at the moment, so I can't put you through.
  utter_nobody_answered:
    - text: >-
        I am sorry, nobody could take your call.{% if about.reference %} They still have your
        ticket, {{ about.reference }}.{% endif %}
      metadata: {template: jinja}
      allow_interruptions: false
  utter_anything_else:
    - text: What else can I do for you?
  utter_lines_are_busy:
    - text: I am sorry, all our lines are busy.
  utter_call_has_failed:
    - text: >-
        I am sorry, something went wrong with this call. If you confirmed anything, please ask for
        its status when you next speak to us.
  utter_trying_a_person:
    - text: I will try to put you through to a person.
  utter_call_again:
    - text: >-
        Please call again in a few minutes.{% if about.emergency_number %} If your card is lost or
        stolen, call {{ about.emergency_number }} at once.{% endif %}
      metadata: {template: jinja}
  utter_ending_a_silent_call:
    - text: I can't hear you, so I will end the call. Goodbye.

  utter_offer_text:
    - text: >-
        Would you like {{ 'the reference' if about.count == 1 else 'those references' }} by text
        message?
      metadata: {template: jinja}
  utter_text_is_queued:
    - text: All right, I have asked for a text to the number that you are calling from.
  utter_no_text:
    - text: All right, no text.
  # Whoever holds the number reads this, so it says nothing of the case.
  utter_text_message:
    - text: >-
        {{ about.brands | join(' and ') }}: please keep {{ about.references | join(', ') }} for
        reference.
      metadata: {template: jinja}

  utter_keys_for_name:
    - text: >-
        You can spell your first and last name aloud, or key them in with one press for each
        letter, and then press the hash key.
  utter_keys_for_birth_date:
    - text: >-
        You can also key in your date of birth as eight digits,
        {{ 'day' if about.day_first else 'month' }} first, and press the hash key.
      metadata: {template: jinja}
  utter_keys_for_name_and_birth:
    - text: >-
        You can also use the keypad. Begin with your date of birth as eight digits,
        {{ 'day' if about.day_first else 'month' }} first, and press the hash key.
      metadata: {template: jinja}
  utter_keys_for_order:
    - text: You can also key in the digits of the order number, and press the hash key.
  utter_keys_for_postcode:
    - text: >-
        You can key in the postcode and press the hash key, or spell it with words, such as S for
        sugar.
  utter_keys_for_code:
    - text: You can also key in the code, and press the hash key.
  utter_keys_for_card:
    - text: You can also key in the last four digits of the card, and press the hash key.
  utter_keys_for_yes_or_no:
    - text: You can also press 1 for yes, or 2 for no.
  utter_keys_for_choice:
    - text: You can also press the number of the one that you mean.
  utter_keys_for_a_person:
    - text: You can press 0 at any time to ask for a person.

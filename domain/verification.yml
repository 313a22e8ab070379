version: "3.1"

actions:
  - action_verify_caller
  - action_verify_guest
  - action_welcome_caller
  - validate_caller_details
  - validate_guest_details
  - validate_one_time_code

slots:
  must_verify:
    type: bool
    mappings: [{type: controlled}]
  identity_proven:
    type: bool
    mappings: [{type: controlled}]
  unverified_line:
    type: categorical
    values: [bank, shop]
    mappings: [{type: controlled}]
  caller_details:
    type: text
    mappings: [{type: from_llm}]
  guest_details:
    type: text
    mappings: [{type: from_llm}]
  identity_gap:
    type: categorical
    values: [who, proof, both, code]
    mappings: [{type: controlled}]
  one_time_code:
    type: text
    mappings: [{type: from_llm}]
  code_asked:
    type: any
    mappings: [{type: controlled}]
  bank_claim:
    type: any
    mappings: [{type: controlled}]
  shop_claim:
    type: any
    mappings: [{type: controlled}]
  caller_since:
    type: any
    mappings: [{type: controlled}]
  bank_identity:
    type: any
    mappings: [{type: controlled}]
  shop_identity:
    type: any
    mappings: [{type: controlled}]

responses:
  utter_ask_caller_details:
    - text: >-
        {% if identity_gap == 'who' %}What is your full name?
        {%- elif identity_gap == 'proof' %}What is your date of birth?
        {%- else %}To verify you, please tell me your full name and date of birth.{% endif %}
      metadata: {template: jinja}
  utter_ask_guest_details:
    - text: >-
        {% if identity_gap == 'who' %}What is the order number?
        {%- elif identity_gap == 'proof' %}What is the postcode or ZIP code for that order?
        {%- else %}Please tell me the order number, and its postcode or ZIP code.{% endif %}
      metadata: {template: jinja}
  utter_details_do_not_match:
    - text: Those details don't match our records.
  utter_must_verify:
    - text: I have to verify you before I can see or file anything.
  utter_locked_out:
    - text: >-
        There have been too many failed attempts, so I can't verify you for now. You can still say
        "talk to a person".{% if about.emergency_number %} If your card is lost or stolen, call
        {{ about.emergency_number }} at once.{% endif %}
      metadata: {template: jinja}
  utter_sign_in_first:
    - text: Please sign in first, so that I can verify you. You can also say "talk to a person".
  utter_welcome:
    - text: >-
        Thank you{% if about.first_name %}, {{ about.first_name }}{% endif %}. How can I help?
      metadata: {template: jinja}
  # None of these may show whether the details matched anybody.
  utter_or_by_email:
    - text: I can find you by an order number, or by the email address that you ordered with.
  utter_or_email_as_proof:
    - text: In place of the postcode, you can give the email address that you ordered with.
  utter_code_sent:
    - text: >-
        If that matches our records, a six-digit code is on its way to the email address that we
        hold. It works for {{ about.minutes }} minutes.
      metadata: {template: jinja}
  utter_another_code_sent:
    - text: >-
        If your details match our records, a new code is on its way, and only that one will work.
        It may land in your spam folder. If you can't get email, say "talk to a person".
  utter_ask_one_time_code:
    - text: What is the code?
  utter_code_is_wrong:
    - text: That is not the right code.
  utter_code_has_lapsed:
    - text: That code can no longer be used.
  utter_code_has_six_digits:
    - text: The code has six digits. Please give me them all at once.
  utter_no_more_codes:
    - text: I can't send another code for now. You can still say "talk to a person".

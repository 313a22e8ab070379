version: "3.1"

actions:
  - action_answer_question
  - action_answer_about_refund
  - action_report_latest_filing

slots:
  passage_rest:
    type: text
    mappings: [{type: controlled}]
  faulty_items:
    type: any
    mappings: [{type: controlled}]

responses:
  utter_passage:
    - text: >-
        Under "{{ about.heading }}", our help page says: {{ about.text }}
      metadata: {template: jinja}
  utter_rest_of_passage:
    - text: >-
        {{ about.text }}
      metadata: {template: jinja}
  utter_there_is_more_to_hear:
    - text: There is more. To hear it, say "tell me the rest".
  utter_no_more_to_tell:
    - text: There is no more to tell.
  utter_refund_estimate:
    - text: >-
        If {{ 'it is approved' if about.inspected else 'it passes inspection' }}, the refund would
        come to {{ about.refund }}. That is an estimate: the {{ about.paid }} paid for
        {{ about.quantity ~ ' of ' if about.quantity > 1 }}the {{ about.name }}
        {%- if about.fee %}, less the {{ about.fee }} return fee
        {%- elif about.waived %}, with no fee, since something is wrong with it{% endif %}.
      metadata: {template: jinja}
  utter_refund_total:
    - text: >-
        Together, that would be {{ about.total }}.
      metadata: {template: jinja}
  utter_exchange_has_no_refund:
    - text: >-
        An exchange has no refund{{ ', and no fee' if about.has_fee }}. You could return it instead.
      metadata: {template: jinja}
  utter_return_fee:
    - text: >-
        A fee of {{ about.fee }} is taken from the refund for each return. It is waived for an
        exchange, and for a faulty, damaged or wrong item.
      metadata: {template: jinja}
  utter_more_is_for_desk:
    - text: For more than that, say "talk to a person".
  utter_no_answer:
    - text: I don't have an answer for that. Our desk can help, if you say "talk to a person".
  utter_no_answer_again:
    - text: I don't know that one either. You can ask for a person at any time.
  utter_no_such_charge:
    - text: I can't find such a charge on your own cards.
  utter_charges:
    - text: >-
        {{ 'Your latest charges are' if about.latest and about.listed[1:] else 'I see' }}
        {{ about.listed | join('; ') }}.
        {%- if about.more > 0 %} There {{ 'is one' if about.more == 1 else 'are ' ~ about.more }} more.{% endif %}
      metadata: {template: jinja}
  utter_spending:
    - text: >-
        That comes to {{ about.totals | join(' and ') }}, in
        {{ 'one charge' if about.count == 1 else about.count ~ ' charges' }}.
      metadata: {template: jinja}
  utter_price_paid:
    - text: >-
        You paid {{ about.price }}{{ ' each' if about.quantity > 1 }} for the {{ about.subject }}.
      metadata: {template: jinja}
  utter_last_day_to_return:
    - text: >-
        The last day to ask for a return of the {{ about.subject }} is {{ about.last_day }}.
      metadata: {template: jinja}
  utter_in_stock:
    - text: >-
        {% if about.listed %}The {{ about.name }} is in stock in {{ about.listed | join('; ') }}
        {%- if about.more %}, and {{ about.more }} more{% endif %}.
        {%- else %}I can't confirm any stock of the {{ about.name }} just now.{% endif %}
      metadata: {template: jinja}
  utter_which_line:
    - text: >-
        Is it about a card, or an order? For a card, tell me your full name and date of birth. For
        an order, tell me its number.
  utter_no_such_reference:
    - text: >-
        I can't find that reference on your {{ 'account' if about.bank else 'orders' }}.
      metadata: {template: jinja}
  utter_nothing_filed:
    - text: >-
        I can't find {{ 'anything filed on your account' if about.bank else 'any request on your orders' }}.
      metadata: {template: jinja}
  utter_credit_estimate:
    - text: >-
        If it passes inspection, the store credit for the {{ about.name }} would come to {{
        about.credit }}{% if about.bonus %}, with a bonus of {{ about.bonus }}{% endif %}. That is
        an estimate.
      metadata: {template: jinja}

version: "3.1"

actions:
  - action_answer_question
  - action_answer_about_refund
  - action_report_latest_filing

responses:
  utter_no_answer:
    - text: I don't have the answer to that. Our desk will, if you say "talk to a person".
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

version: "3.1"

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: false

intents: [session_start, restart, silence_timeout]

actions:
  - action_stop
  - action_return_thanks
  - action_say_goodbye
  - action_set_aside_for_update
  - action_greet
  - action_explain_help
  - action_admit_confusion
  - action_acknowledge
  - action_repeat_last
  - action_repeat_reference
  - action_notice_silence
  - action_wrap_up

slots:
  set_aside:
    type: any
    mappings: [{type: controlled}]
  caller_gone:
    type: bool
    mappings: [{type: controlled}]
  next_step:
    type: categorical
    values:
      [done, failed, again, ask, verify, verified, describe, choose, missing, amount,
      resolution, quantity, replacement, change, read_back, read_back_amendment,
      written, declined, settled, follow_up]
    mappings: [{type: controlled}]
  next_flow:
    type: text
    mappings: [{type: controlled}]
  follow_up:
    type: any
    mappings: [{type: controlled}]
  guess:
    type: text
    mappings: [{type: controlled}]
  focus:
    type: any
    mappings: [{type: controlled}]
  heard_until:
    type: any
    mappings: [{type: controlled}]
  stumbles:
    type: any
    mappings: [{type: controlled}]
  last_reference:
    type: text
    mappings: [{type: controlled}]

responses:
  utter_greet:
    - text: >-
        Hello, this is the {{ about.brands | join(' and ') }} assistant.
      metadata: {template: jinja}
  utter_this_is_the_demo:
    - text: This is a demo, on made-up data. Nothing that you file here is real.
      allow_interruptions: false
  utter_how_can_i_help:
    - text: How can I help?
  utter_help:
    - text: >-
        {% if about.bank %}I can dispute a card charge, check or withdraw a dispute, and block a card.
        {% endif %}{% if about.shop %}I can return or exchange an item, check or change a return, and
        tell you where an order is. {% endif %}You can also ask for a person.
      metadata: {template: jinja}
  utter_cannot_help:
    - text: Sorry, I can't help with that.
  utter_clarify:
    - text: >-
        I'm not sure that I followed. Would you like to {{ context.names | join(' or ') }}?
      metadata: {template: jinja}
  utter_not_caught:
    - text: Sorry, I didn't catch that.
  utter_take_your_time:
    - text: Take your time.
  utter_desk_is_there:
    - text: If it is easier, say "talk to a person" and I will pass this to our desk.
  utter_giving_up:
    - text: >-
        I am sorry, I am not following, so I have stopped here and filed nothing more. You can
        start again in other words, or say "talk to a person".
  utter_no_refund_promise:
    - text: >-
        I can't promise a refund or a date for one. That is decided by the team after its review.
  utter_again:
    - text: >-
        {{ about.words }}
      metadata: {template: jinja}
      allow_interruptions: false
  utter_nothing_to_repeat:
    - text: I have nothing to repeat. How can I help?
  utter_reference_slowly:
    - text: >-
        Your reference is {{ about.reference }}.
      metadata: {template: jinja}
      allow_interruptions: false
  utter_no_reference_yet:
    - text: >-
        I haven't given you a reference in this conversation. You can ask me for the status of
        something that you filed earlier.
  utter_stopped:
    - text: All right, I have stopped. Nothing more has been filed.
  utter_no_open_question:
    - text: >-
        All right. I have done nothing new. Tell me if you need anything else.
  utter_welcome_to_it:
    - text: You're welcome.
  utter_goodbye:
    - text: Goodbye.
  utter_starting_again:
    - text: Let's start again. Anything that was already filed still stands.
  utter_flows_changed:
    - text: >-
        I have just been updated, and lost my place. Your last message filed nothing. Please tell
        me again what you need.
  utter_page_invitation:
    - text: >-
        {% if about.bank and about.shop %}Dispute a charge or return an item.
        {%- elif about.bank %}Dispute a charge or block a card.
        {%- else %}Return or exchange an item.{% endif %}
      metadata: {template: jinja}
  utter_still_there:
    - text: Are you still there?
  utter_you_are_muted:
    - text: Your microphone is muted. Unmute it, or type, when you are ready.
  utter_too_many_messages:
    - text: I can't take that message just now. Please try again shortly.
  utter_one_moment:
    - text: One moment.
  utter_message_too_long:
    - text: That was too long for me. Please say it in fewer words.
  utter_audio_too_long:
    - text: That was too long for me. Please say it in shorter parts.
  utter_internal_error:
    - text: >-
        Something went wrong on my side, so I can't say where this stands. You can ask me for its
        status, or ask for a person.
  utter_service_unavailable:
    - text: I can't reach our records just now, so nothing new has been filed.
  utter_cannot_go_on:
    - text: I can't reach our records just now, so I can't go on to the rest.
  utter_store_unavailable:
    - text: >-
        I can't save anything just now, so nothing was filed from that message. Please contact us
        again in a little while.{% if about.emergency_number %} If your card is lost or
        stolen, call {{ about.emergency_number }} at once.{% endif %}
      metadata: {template: jinja}
  utter_offer_to_carry_on:
    - text: >-
        I have just been updated, so your last message filed nothing. Would you like to carry on
        where we were?
  utter_go_on:
    - text: I see. What would you like me to do?
  utter_noted:
    - text: Thank you.
  # A reply that would open as the last one did gets its `_again` wording, or else this before it.
  utter_once_more:
    - text: I am sorry to repeat myself.
  utter_go_on_again:
    - text: I am listening. Tell me what you need, in a few words.
  utter_noted_again:
    - text: I have that too.
  utter_not_caught_again:
    - text: I am sorry, I still did not follow.
  utter_need_yes_or_no_again:
    - text: I am still not sure. Please say just "yes" or "no".
  utter_take_your_time_again:
    - text: There is no hurry.
  utter_cannot_help_again:
    - text: I am afraid that I can't help with that either.
  utter_no_open_question_again:
    - text: Nothing is waiting for an answer. What else can I do for you?
  utter_stopped_again:
    - text: Nothing is under way now.
  utter_welcome_to_it_again:
    - text: Any time.
  utter_goodbye_again:
    - text: Goodbye, and take care.
  utter_no_refund_promise_again:
    - text: I can't promise that either. It depends on the team's review.

# Rasa's own patterns apologise, ask whether to continue and say "please try again". Any of those
# could swallow a yes meant for a read-back or invite a second filing, so all are replaced.
flows:
  pattern_session_start:
    description: Speaks first on a voice call.
    nlu_trigger:
      - intent: session_start
    steps:
      - action: action_greet

  pattern_restart:
    description: Forgets the conversation so far, and who the caller is.
    nlu_trigger:
      - intent: restart
    steps:
      - action: utter_starting_again
      - action: action_restart

  pattern_user_silence:
    description: Checks that the caller is still there, and hangs up in the end.
    nlu_trigger:
      - intent: silence_timeout
    steps:
      - action: action_notice_silence
        next:
          - if: not slots.caller_gone
            then:
              - action: utter_still_there
                next: END
          - else:
              - action: utter_goodbye
              - action: action_hangup
                next: END

  pattern_cancel_flow:
    description: Cancels in silence. The flow that is started with the cancellation speaks.
    steps:
      - action: action_cancel_flow

  pattern_cannot_handle:
    description: Says that this is beyond the assistant, and what is not.
    # Rasa knows these intents in every project, and would answer them with nothing.
    nlu_trigger:
      - intent: back
      - intent: out_of_scope
      - intent: nlu_fallback
    steps:
      - action: action_admit_confusion
      - link: wrap_up

  pattern_clarification:
    description: Asks whether the likeliest request is the one that was meant.
    steps:
      - action: action_admit_confusion
        next:
          - if: slots.guess
            then:
              - action: utter_clarify
                next: END
          - else:
              - link: wrap_up

  pattern_correction:
    description: >-
      Changes nothing. The actions hear a correction in the caller's words and read back again;
      Rasa's rewind would run a flow's later steps, the filing included, a second time.
    steps:
      - action: utter_not_caught

  pattern_continue_interrupted:
    description: Goes straight back to the open question.
    steps:
      - noop: true
        next: END

  pattern_completed:
    description: Asks nothing, so that a stray yes has no question to answer.
    steps:
      - noop: true
        next: END

  pattern_internal_error:
    description: Owns up to a fault without asking the caller to try again.
    steps:
      - noop: true
        next:
          - if: context.error_type = "rasa_internal_error_user_input_too_long"
            then:
              - action: utter_message_too_long
                next: END
          - if: context.error_type = "rasa_internal_error_user_input_empty"
            then:
              - action: utter_not_caught
                next: END
          - else:
              - action: utter_internal_error
                next: END

  pattern_code_change:
    description: Sets aside a request that was under way when the flows changed.
    steps:
      - action: action_set_aside_for_update
      - action: action_clean_stack

  pattern_repeat_bot_messages:
    description: Repeats the last reply.
    steps:
      - action: action_repeat_last

  pattern_human_handoff:
    description: Opens a desk ticket.
    steps:
      - action: action_talk_to_desk

  pattern_chitchat:
    description: Declines small talk.
    steps:
      - action: utter_cannot_help

  pattern_search:
    description: Declines, since there is no knowledge base.
    steps:
      - action: utter_cannot_help

  pattern_skip_question:
    description: Declines to skip a question, which is then asked again.
    steps:
      - action: utter_not_caught
